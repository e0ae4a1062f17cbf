#include <algorithm>
#include <utility>

#include "weft/core/quantity.h"
#include "weft/core/text.h"
#include "weft/input/words.h"
#include "weft/topology/readers/ibnetdiscover/subnet.h"

namespace weft::topology {
namespace {

struct Generation {
  std::string_view name;
  std::uint64_t megabits_per_lane;
};

constexpr Generation kGenerations[] = {{"SDR", 2'000},    {"DDR", 4'000},   {"QDR", 8'000},
                                       {"FDR10", 10'000}, {"FDR", 13'640},  {"EDR", 25'000},
                                       {"HDR", 50'000},   {"NDR", 100'000}, {"XDR", 200'000}};
constexpr std::uint64_t kWidths[] = {1, 2, 4, 8, 12};

}  // namespace

std::optional<DeviceKind> device_kind(std::string_view word) {
  if (is_any_of(word, {"switch", "sw"})) return DeviceKind::Switch;
  if (is_any_of(word, {"ca", "hca"})) return DeviceKind::Adapter;
  if (equal_ignoring_case(word, "rt")) return DeviceKind::Router;
  return std::nullopt;
}

std::uint16_t port_number(const LineReader& line, std::string_view word) {
  const std::uint64_t number = line.count(word, "port");
  if (number == 0 || number > kMaxSwitchPorts) {
    line.fail("ports count from 1 to at most {}, so {} is out of range",
              readable_count(kMaxSwitchPorts), readable_count(number));
  }
  return static_cast<std::uint16_t>(number);
}

std::optional<Rate> link_rate(const LineReader& line, std::string_view speed) {
  if (speed.find("??") != std::string_view::npos) return std::nullopt;
  const std::size_t times = std::min(speed.find_first_of("xX"), speed.size() - 1);
  for (const Generation& generation : kGenerations) {
    if (!equal_ignoring_case(speed.substr(times + 1), generation.name)) continue;
    for (const std::uint64_t lanes : kWidths) {
      if (speed.substr(0, times) != std::to_string(lanes)) continue;
      return Rate{lanes * generation.megabits_per_lane * 1'000'000};
    }
  }
  std::vector<std::string> names;
  for (const Generation& generation : kGenerations) names.emplace_back(generation.name);
  line.fail("{} is not a link speed: expected 1x, 2x, 4x, 8x or 12x, then {}", quote(speed),
            one_of(names));
}

std::string tidy_description(std::string_view text) {
  std::string tidy;
  for (const char letter : trim(text)) {
    const bool is_blank = letter == ' ' || letter == '\t';
    if (!is_blank || !tidy.ends_with(' ')) tidy += is_blank ? ' ' : letter;
  }
  return tidy;
}

void NoiseFilter::skip(const LineReader& line, std::string_view expected) {
  const std::string start = lower_case(line.line().substr(0, 7));
  const bool from_tool = start == "ibwarn:" || start.starts_with("src/");
  if (!from_tool && !subnet_.defined.empty())
    line.fail("{} is not {}; is the file cut off?", quote(line.line()), expected);
  if (std::exchange(from_tool ? saw_tool_warning_ : saw_preamble_, true)) return;
  subnet_.warnings.push_back(
      from_tool ? message_at(line.where(),
                             "ibnetdiscover printed warnings, so it may have missed nodes: {}",
                             quote(line.line()))
                : message_at(line.where(), "skipped {} and any other text before the first node",
                             quote(line.line())));
}

}  // namespace weft::topology
