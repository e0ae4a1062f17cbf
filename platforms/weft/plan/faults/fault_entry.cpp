#include "weft/plan/faults/fault_entry.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "weft/core/error.h"
#include "weft/core/quantity.h"
#include "weft/core/text.h"

namespace weft::plan {
namespace {

using topology::Graph;
using FaultPart = FaultEntry::Part;

constexpr Time kLatest = 100'000'000_ms;
constexpr std::uint64_t kMinBitsPerSecond = 1'000'000;

std::vector<FaultPart> matching_cables(const FaultEntry& entry, const Graph& graph,
                                       bool picks_one) {
  std::vector<FaultPart> parts;
  std::map<std::pair<const topology::Node*, const topology::Node*>, std::uint32_t> parallel;
  std::uint32_t max = 0;
  for (std::uint32_t index = 0; index < graph.cables.size(); ++index) {
    const topology::Cable& cable = graph.cables[index];
    if (!entry.link.match(graph, cable)) continue;
    const std::uint32_t place =
        parallel[std::minmax({&graph.node(cable.a), &graph.node(cable.b)}, std::less<>())]++;
    max = std::max(max, place + 1);
    if (!picks_one || place == entry.cable) parts.push_back({FaultPart::Kind::Cable, index});
  }
  if (!parts.empty()) return parts;
  if (max == 0) throw ConfigError(entry.link.no_match(graph));
  throw ConfigError(fmt::format("cable counts from 0, and {} and {} are joined by {}",
                                quote(entry.link.one), quote(entry.link.other),
                                count_of(max, "cable")));
}

std::vector<FaultPart> matching_switches(const FaultEntry& entry, const Graph& graph) {
  std::vector<FaultPart> parts;
  for (std::uint32_t index = 0; index < graph.switches.size(); ++index) {
    if (matches_wildcards(entry.chip, graph.switches[index].name))
      parts.push_back({FaultPart::Kind::Switch, index});
  }
  if (!parts.empty()) return parts;
  throw ConfigError(fmt::format("no switch is named {}; {}", quote(entry.chip),
                                graph.switches.empty()
                                    ? "the topology has none"
                                    : "the last is " + graph.switches.back().name));
}

}  // namespace

void FaultEntry::declare(Parameters& parameters) {
  link.declare(parameters, "link");
  parameters.add({.key = "switch",
                  .unit = "name",
                  .range = "a name",
                  .read = [this](std::string_view text) { chip = trim(text); },
                  .value = [this] { return Parameter::Value(chip); }});
  parameters.count("plane", plane, {0, topology::kMaxHostPorts - 1}, {});
  parameters.number("share", share, {0, 1}, {});
  declare_harm(parameters);
}

void FaultEntry::declare_harm(Parameters& parameters) {
  const auto read_rate = [this](std::string_view text) {
    if (!trim(text).ends_with('%')) {
      rate = parse_rate(text);
      if (rate.bits_per_second < kMinBitsPerSecond) throw ConfigError("the least is 1Mb/s");
      return;
    }
    rate_share = parse_fraction(text);
    if (!(rate_share > 0 && rate_share < 1)) throw ConfigError("must be between 0% and 100%");
  };
  parameters.time("at", at, {0_ps, kLatest}, {});
  parameters.count("cable", cable, {0, topology::kMaxSwitchPorts - 1}, {});
  parameters.choice("state", state, scenario::kFaultStateNames, {});
  parameters.add({.key = "rate",
                  .unit = "rate",
                  .range = "a rate, or a percentage of the link's",
                  .read = read_rate,
                  .value = [this] {
                    return Parameter::Value(rate_share > 0
                                                ? fmt::format("{:.12g}%", 100 * rate_share)
                                                : format_rate(rate));
                  }});
  parameters.number("loss", loss, {0, 1}, {});
  parameters.time("for", duration, {1_ps, kLatest}, {});
  parameters.time("every", every, {1_ps, kLatest}, {});
  parameters.count("count", count, {1, 100'000}, {});
}

void FaultEntry::complete(const Given& given) {
  if (given.count("link") + given.count("switch") + given.count("plane") + given.count("gpu") != 1)
    throw ConfigError("an entry names one of link, switch or plane");
  if (!given.contains("state"))
    throw ConfigError("an entry has no state; expected down, up, flap, slow or corrupt");
  const auto only = [&](std::string_view field, bool applies, std::string_view where) {
    if (given.contains(field) && !applies)
      throw ConfigError(fmt::format("{} has no meaning {}", field, where));
  };
  only("cable", given.contains("link") || given.contains("gpu"), "without link");
  only("share", !given.contains("plane"), "for a plane");
  only("rate", state == scenario::FaultState::Slow, "unless the state is slow");
  only("loss", state == scenario::FaultState::Corrupt, "unless the state is corrupt");
  for (const std::string_view field : {"share", "for", "every", "count"})
    only(field, state != scenario::FaultState::Up, "for the state up");
  if (state == scenario::FaultState::Slow && !given.contains("rate"))
    throw ConfigError("the state slow needs a rate, such as 200G or 25%");
  if (state == scenario::FaultState::Corrupt && loss == 0)
    throw ConfigError("the state corrupt needs a loss above 0, such as 1%");
  if (share == 0) throw ConfigError("share must be above 0");

  if (state == scenario::FaultState::Flap) {
    if (!given.contains("for")) duration = given.contains("every") ? (every + 1_ps) / 2 : 10_us;
    if (!given.contains("every")) every = 2 * duration;
    if (!given.contains("count")) count = 3;
  } else if (given.count("every") + given.count("count") > 0 &&
             given.count("for") + given.count("every") + given.count("count") < 3) {
    throw ConfigError("a fault that repeats needs for, every and count");
  }
  if (every == 0_ps) return;
  if (every <= duration) throw ConfigError("every must be longer than for");
  if (count > (kLatest - at) / every)
    throw ConfigError("it would go on beyond the limit of " + format_time(kLatest));
}

std::vector<FaultPart> FaultEntry::parts(const Graph& graph, const Given& given, Seed seed) const {
  if (given.contains("plane")) {
    if (!topology::cables_of_plane(graph, plane).empty()) return {{FaultPart::Kind::Plane, plane}};
    throw ConfigError(fmt::format(
        "there is no plane {0}: planes count from 0, and plane {0} is a network of its own behind "
        "that port of each host; see topology.planes",
        plane));
  }
  std::vector<FaultPart> all = given.contains("link")
                                   ? matching_cables(*this, graph, given.contains("cable"))
                                   : matching_switches(*this, graph);
  const auto wanted =
      std::max<std::size_t>(std::llround(share * static_cast<double>(all.size())), 1);
  RandomStream random(seed);
  for (std::size_t place = 0; place < wanted; ++place)
    std::swap(all[place], all[place + random.below(all.size() - place)]);
  all.resize(wanted);
  std::sort(all.begin(), all.end());
  return all;
}

std::string FaultEntry::describe(const Graph& graph, const std::vector<FaultPart>& parts) const {
  const FaultPart first = parts.front();
  if (first.kind == FaultPart::Kind::Plane) return fmt::format("plane {}", plane);
  if (first.kind == FaultPart::Kind::Switch) {
    return parts.size() == 1 ? graph.switches[first.index].name
                             : fmt::format("{} of {}", count_of(parts.size(), "switch", "switches"),
                                           printable(chip));
  }
  if (parts.size() > 1) {
    return fmt::format("{} between {} and {}", count_of(parts.size(), "link"), printable(link.one),
                       printable(link.other));
  }
  const topology::Cable& only = graph.cables[first.index];
  return fmt::format("the link from {} to {}", graph.port_name(only.a), graph.port_name(only.b));
}

Rate FaultEntry::slowed(Rate full) const {
  const auto scaled = static_cast<std::uint64_t>(
      std::llround(rate_share * static_cast<double>(full.bits_per_second)));
  return std::min(full, rate_share > 0 ? Rate{std::max(scaled, kMinBitsPerSecond)} : rate);
}

std::vector<std::uint32_t> cables_of(const Graph& graph, FaultPart part) {
  if (part.kind == FaultPart::Kind::Cable) return {part.index};
  if (part.kind == FaultPart::Kind::Plane) return topology::cables_of_plane(graph, part.index);
  std::vector<std::uint32_t> cables;
  for (const topology::Port& port : graph.switches[part.index].ports) cables.push_back(port.cable);
  return cables;
}

}  // namespace weft::plan
