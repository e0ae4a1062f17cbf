#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <set>

#include "weft/scenario/presets.h"
#include "weft/sweep/sweep.h"

namespace weft::sweep {
namespace {

using results::Sweep;

/// Lists each fabric's trait, at the first place in the grid where the fabric alone changes it.
std::string differences(const Sweep& sweep, std::size_t fabric_axis,
                        const std::function<std::string(std::size_t point)>& trait_of) {
  using Traits = std::map<std::string, std::vector<std::string>>;
  std::map<std::vector<std::string>, Traits> by_other_values;
  for (const Sweep::Group& group : sweep.groups) {
    std::vector<std::string> others = group.values;
    others[fabric_axis].clear();
    for (const std::size_t point : group.points) {
      const std::string trait = trait_of(point);
      if (trait.empty()) continue;
      by_other_values[others][trait].push_back(group.values[fabric_axis]);
      break;
    }
  }
  for (const auto& [others, traits] : by_other_values) {
    if (traits.size() < 2) continue;
    std::vector<std::string> parts;
    for (const auto& [trait, fabrics] : traits)
      parts.push_back(fmt::format("{} on {}", trait, fmt::join(fabrics, ", ")));
    return fmt::to_string(fmt::join(parts, "; "));
  }
  return "";
}

/// The scenario's keys that a fabric would otherwise choose, itself or through its chips.
std::vector<std::string> fixed_keys(const Sweep& sweep, const scenario::Document& base) {
  std::vector<std::string> keys;
  for (const auto& entry : base.entries()) {
    const std::string& key = entry.first;
    const auto sets_it = [&](const scenario::Preset& preset) {
      return preset.find(key) != nullptr;
    };
    const auto varies_it = [&](const Sweep::Axis& axis) {
      return key == axis.key || key.starts_with(axis.key + ".");
    };
    if (std::ranges::any_of(sweep.axes, varies_it)) continue;
    if (key == "link.rate" || std::ranges::any_of(scenario::presets(), sets_it))
      keys.push_back(key);
  }
  return keys;
}

void add_fabric_notes(std::vector<std::string>& notes, const Sweep& sweep, std::size_t axis,
                      const std::vector<results::Measures>& measures,
                      const scenario::Document& base) {
  const std::size_t rate = sweep.index_of("host_Gbps");
  const std::string rates = differences(sweep, axis, [&](std::size_t point) {
    const std::optional<double>& value = sweep.points[point].figures[rate];
    return value ? fmt::format("{} Gb/s", *value) : "";
  });
  if (!rates.empty()) {
    notes.push_back(
        fmt::format("The fabrics differ in link rate. A host has {}. To compare them at one rate, "
                    "set link.rate.",
                    rates));
  }
  const std::string algorithms =
      differences(sweep, axis, [&](std::size_t point) { return measures[point].algorithms; });
  if (!algorithms.empty())
    notes.push_back(fmt::format("The fabrics ran different algorithms: {}.", algorithms));
  if (const std::vector<std::string> keys = fixed_keys(sweep, base); !keys.empty()) {
    notes.push_back(fmt::format("The scenario sets {}, in place of each fabric's own choice.",
                                fmt::join(keys, ", ")));
  }
}

bool work_differs(const Sweep& sweep) {
  const std::size_t hosts = sweep.index_of("hosts");
  std::set<double> counts;
  for (const Sweep::Point& point : sweep.points) {
    if (const std::optional<double>& count = point.figures[hosts]) counts.insert(*count);
  }
  return counts.size() > 1 || sweep.varies("workload.size");
}

}  // namespace

std::vector<std::string> sweep_notes(const Sweep& sweep,
                                     const std::vector<results::Measures>& measures,
                                     const scenario::Document& base) {
  std::vector<std::string> notes;
  for (std::size_t axis = 0; axis < sweep.axes.size(); ++axis) {
    if (sweep.axes[axis].key == "fabric" && sweep.axes[axis].values.size() > 1)
      add_fabric_notes(notes, sweep, axis, measures, base);
  }
  const bool by_bandwidth = sweep.figures[sweep.headline].name == "busbw_GBps";
  if (!by_bandwidth && !sweep.is_synthetic() && work_differs(sweep))
    notes.emplace_back(
        "The points differ in size or in hosts, so a shorter time may only mean less work.");
  const auto ran_sharp = [](const results::Measures& point) { return point.algorithms == "sharp"; };
  if (by_bandwidth && std::ranges::any_of(measures, ran_sharp))
    notes.emplace_back(
        "Bus bandwidth counts what a ring would send, so with SHARP it can pass the link rate.");
  if (sweep.is_comparison && sweep.seeds.size() == 1 && sweep.groups.size() > 1 && sweep.best)
    notes.emplace_back("This is one seed; --seeds 5 shows how far chance moves the figures.");
  return notes;
}

}  // namespace weft::sweep
