#include "weft/topology/readers/htsim_file.h"

#include <fmt/format.h>

#include <algorithm>

#include "weft/core/error.h"
#include "weft/core/quantity.h"
#include "weft/core/text.h"

namespace weft::topology {
namespace {

HtsimBlock tier_block(std::uint64_t tier, const Location& start) {
  return {fmt::format("Tier {}", tier),
          start,
          {"Downlink_speed_Gbps", "Downlink_Latency_ns", "Radix_Down", "Radix_Up",
           "Switch_Latency_ns", "Oversubscribed", "Bundle", "Queue_Down", "Queue_Up"}};
}

std::string_view sole_value(const LineReader& line) {
  const std::vector<std::string_view> words = line.words();
  if (words.size() == 1) line.fail("{} has no value; is the file cut off?", quote(words[0]));
  if (words.size() > 2)
    line.fail("{} takes one number, but {} follows it", quote(words[0]), quote(words[2]));
  return words[1];
}

std::string unknown_keyword(std::string_view word, const HtsimBlock& block) {
  const std::string guess = nearest(word, block.known());
  return fmt::format(
      "unknown keyword {}; {}", quote(word),
      guess.empty() ? "expected " + one_of(block.known()) : "did you mean " + guess + "?");
}

}  // namespace

bool HtsimBlock::take(const LineReader& line) {
  const std::string_view word = line.words()[0];
  const auto keyword = std::ranges::find_if(
      known_, [&](const std::string& name) { return equal_ignoring_case(name, word); });
  if (keyword == known_.end()) return false;
  const Setting setting{std::string(sole_value(line)), line.number()};
  if (!settings_.emplace(*keyword, setting).second)
    line.fail("{} was already given on line {}", *keyword, where(*keyword).line);
  return true;
}

Location HtsimBlock::where(const std::string& keyword) const {
  return {start_.source, has(keyword) ? settings_.at(keyword).line : start_.line};
}

template <class Value, class Parse, class Format>
Value HtsimBlock::read(const std::string& keyword, std::string_view unit, Value min, Value max,
                       Parse parse, Format format) const {
  if (!has(keyword))
    fail(keyword, fmt::format("{} has no {}; is the file cut off?", name_, keyword));
  const std::string& text = settings_.at(keyword).value;
  if (text.find_first_not_of("0123456789.eE+-_") != std::string::npos)
    fail(keyword, fmt::format("{}: {} is not a plain number", keyword, quote(text)));
  try {
    const Value value = parse(text + std::string(unit));
    if (value >= min && value <= max) return value;
    fail(keyword, fmt::format("{} must be from {} to {}, not {}", keyword, format(min), format(max),
                              format(value)));
  } catch (const ConfigError& error) {
    fail(keyword, fmt::format("{}: {}", keyword, error.what()));
  }
}

std::uint64_t HtsimBlock::count(const std::string& keyword, std::uint64_t min,
                                std::uint64_t max) const {
  return read(keyword, "", min, max, parse_count, readable_count);
}

Rate HtsimBlock::gigabits(const std::string& keyword, Rate min, Rate max) const {
  return read(keyword, "Gb/s", min, max, parse_rate, format_rate);
}

Time HtsimBlock::nanoseconds(const std::string& keyword, Time min, Time max) const {
  return read(keyword, "ns", min, max, parse_time, format_time);
}

HtsimFile parse_htsim_file(const TextFile& file) {
  HtsimFile parsed{{"the header", file.at(1), {"Nodes", "Tiers", "Podsize"}}};
  std::map<std::uint64_t, HtsimBlock> tiers;
  HtsimBlock* block = nullptr;
  LineReader lines(file);
  while (lines.next_entry()) {
    if (parsed.header.take(lines)) continue;
    const std::string_view keyword = lines.words()[0];
    if (equal_ignoring_case(keyword, "tier")) {
      const std::uint64_t tier = lines.count(sole_value(lines), "Tier");
      if (tier > 2) lines.fail("Tier must be 0, 1 or 2, not {}", tier);
      if (tiers.contains(tier)) lines.fail("Tier {} is described twice", tier);
      block = &tiers.emplace(tier, tier_block(tier, lines.where())).first->second;
    } else if (block != nullptr) {
      if (!block->take(lines)) lines.fail(unknown_keyword(keyword, *block));
    } else if (parsed.warnings.empty()) {
      parsed.warnings.push_back(message_at(
          lines.where(), "skipped {} and any other unknown header line", quote(lines.line())));
    }
  }

  const std::uint64_t count = parsed.header.count("Tiers", 2, 3);
  for (std::uint64_t tier = 0; tier < count; ++tier) {
    if (!tiers.contains(tier)) {
      lines.fail("the file announces {} tiers and ends without Tier {}; is it cut off?", count,
                 tier);
    }
    parsed.tiers.push_back(std::move(tiers.at(tier)));
  }
  if (tiers.size() > count) {
    parsed.warnings.push_back(
        message_at(parsed.header.where("Tiers"), "Tiers is 2, so Tier 2 is ignored, as in htsim"));
  }
  return parsed;
}

}  // namespace weft::topology
