#include "weft/workload/readers/fields.h"

#include <charconv>
#include <cmath>

#include "weft/core/quantity.h"
#include "weft/core/text.h"

namespace weft::readers {

std::string over_limit(std::uint64_t limit, std::string_view thing, std::string_view things) {
  return "more than the limit of " + count_of(limit, thing, things);
}

std::optional<double> to_number(std::string_view word) {
  if (word.starts_with('+')) word.remove_prefix(1);
  double value = 0;
  const char* const last = word.data() + word.size();
  const auto [end, error] = std::from_chars(word.data(), last, value);
  if (error != std::errc{} || end != last || !std::isfinite(value)) return std::nullopt;
  return value;
}

double read_number(std::string_view word, std::string_view what, const Location& where) {
  const std::optional<double> value = to_number(word);
  if (value && *value >= 0) return *value;
  throw InputError(where, "{}: {} is not a number of 0 or more", what, quote(word));
}

std::vector<std::string> columns_of(const LineReader& line) {
  std::string text(line.before_comment());
  // Spreadsheets separate with semicolons where the decimal mark is a comma.
  const char comma = text.find(';') == std::string::npos ? ' ' : '.';
  for (char& letter : text) {
    if (letter == ',') letter = comma;
    if (letter == ';' || letter == '"' || letter == '\t') letter = ' ';
  }
  std::vector<std::string> columns;
  for (const std::string_view column : split(text, ' ')) {
    if (!column.empty()) columns.emplace_back(column);
  }
  return columns;
}

std::uint64_t checked_size(std::uint64_t bytes, const Location& where) {
  if (bytes <= workload::kLargestTransfer) return bytes;
  throw InputError(where, "a size of {} is over the limit of {}", readable_size(bytes),
                   readable_size(workload::kLargestTransfer));
}

Time checked_time(double count, Time unit, const Location& where) {
  const double picos = count * static_cast<double>(unit.count());
  if (picos <= static_cast<double>(workload::kLatestStart.count()))
    return Time(std::llround(picos));
  throw InputError(where, "a time of {:g} s is over the limit of {}", picos / 1e12,
                   readable_time(workload::kLatestStart));
}

std::uint32_t checked_ranks(std::uint64_t ranks, const Options& options, const Location& where) {
  if (ranks == 0) throw InputError(where, "there must be at least one rank");
  if (ranks > kMaxRanks) throw InputError(where, over_limit(kMaxRanks, "rank"));
  if (options.ranks && *options.ranks != ranks) {
    throw InputError(where, "this is for {}, but workload.ranks is {}", count_of(ranks, "rank"),
                     *options.ranks);
  }
  return static_cast<std::uint32_t>(ranks);
}

void check_total_time(const workload::Trace::Script& script) {
  Time total{0};
  for (const workload::Step& step : script.steps) {
    total += step.duration;
    if (total > workload::kLatestStart) {
      throw InputError({script.source}, "a rank computes for longer than the limit of " +
                                            readable_time(workload::kLatestStart));
    }
  }
}

}  // namespace weft::readers
