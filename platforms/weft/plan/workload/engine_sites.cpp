#include "weft/plan/workload/engine_sites.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "weft/core/quantity.h"
#include "weft/core/text.h"
#include "weft/plan/resolver.h"

namespace weft::plan {
namespace {

void check_switch_patterns(Resolver& resolver, const std::vector<EngineSite>& sites) {
  constexpr std::size_t kMaxNamed = 8;
  std::vector<std::string> names;
  names.reserve(sites.size());
  for (const EngineSite& site : sites)
    names.push_back(resolver.scenario.graph.switches[site.switch_index].name);
  for (const std::string& pattern : resolver.settings.engines.switches) {
    const auto is_match = [&](const std::string& name) {
      return scenario::names_switch(pattern, name);
    };
    if (std::ranges::any_of(names, is_match)) continue;
    std::ranges::sort(names);
    names.erase(std::unique(names.begin(), names.end()), names.end());
    if (names.size() > kMaxNamed) names.erase(names.begin() + kMaxNamed - 1, names.end() - 1);
    resolver.fail(scenario::kEngineSwitchesKey,
                  fmt::format("{} matches no switch of an aggregation tree, such as {}",
                              quote(pattern), one_of(names)));
  }
}

void check_datapath(Resolver& resolver, const RtlDesign& design) {
  const EngineConfig& wanted = resolver.settings.engines.datapath;
  const auto refuse = [&](std::string_view key, std::string_view has) {
    resolver.fail(key,
                  fmt::format("the RTL is built with {}; the C++ engine takes any value", has));
  };
  if (wanted.width != design.width)
    refuse("reduction.width", "a width of " + format_size(design.width));
  if (wanted.depth != design.depth)
    refuse("reduction.depth", fmt::format("a depth of {}", design.depth));
  if (wanted.slots > design.slots) refuse("reduction.slots", count_of(design.slots, "slot"));
  for (const workload::Collective& coll : resolver.scenario.workload.collectives) {
    if (coll.offloads.empty() || coll.offloads.front().segment_bytes <= design.slot_bytes) continue;
    resolver.fail("nic.mtu", fmt::format("a packet must fit a slot of {}, which holds {}",
                                         design.name, format_size(design.slot_bytes)));
  }
}

void check_fan_ins(Resolver& resolver, const std::vector<EngineSite>& sites) {
  const scenario::EngineSettings& engines = resolver.settings.engines;
  const RtlDesign& design = engines.design();
  std::map<std::uint32_t, std::string> lacking;  // with the first switch that needs it
  for (const EngineSite& site : sites) {
    const std::string& name = resolver.scenario.graph.switches[site.switch_index].name;
    if (engines.kind_at(name) != scenario::EngineKind::Model && !design.has_fan_in(site.children))
      lacking.emplace(site.children, name);
  }
  if (lacking.empty()) return;
  std::string needs;
  std::string fan_ins;
  for (const auto& [children, name] : lacking) {
    needs += fmt::format("{} has {}, ", name, count_of(children, "child", "children"));
    fan_ins += fmt::format("{} ", children);
  }
  resolver.fail(scenario::kEngineKey,
                fmt::format("{0}but {1} is built for {2}; add {3}to CHILDREN in "
                            "weft_add_rtl_engine({1} ...), or narrow {4}",
                            needs, design.name, fmt::join(design.fan_ins, ", "), fan_ins,
                            scenario::kEngineSwitchesKey));
}

}  // namespace

std::vector<EngineSite> engine_sites(const Scenario& scenario) {
  std::vector<EngineSite> sites;
  for (std::uint32_t tree = 0; tree < scenario.trees.size(); ++tree) {
    for (const topology::TreeNode& node : scenario.trees[tree].nodes)
      sites.push_back({node.switch_index, tree, static_cast<std::uint32_t>(node.children.size())});
  }
  return sites;
}

void resolve_engines(Resolver& resolver) {
  scenario::EngineSettings& engines = resolver.settings.engines;
  if (find_rtl_design(engines.engine) != nullptr) {
    resolver.exclude({scenario::kDesignKey}, scenario::kEngineKey,
                     "when reduction.engine names a design");
  }
  const RtlDesign& design = engines.design();
  resolver.derive("reduction.width", engines.datapath.width, design.width);
  resolver.derive("reduction.depth", engines.datapath.depth, design.depth);
  resolver.derive("reduction.slots", engines.datapath.slots, design.slots);
  if (!std::has_single_bit(engines.datapath.width))
    resolver.fail("reduction.width", "must be a power of two");
  if (engines.engine == "model") {
    return resolver.exclude({scenario::kEngineSwitchesKey}, scenario::kEngineKey,
                            "when every engine is the C++ one");
  }
  const std::vector<EngineSite> sites = engine_sites(resolver.scenario);
  check_switch_patterns(resolver, sites);
  check_datapath(resolver, design);
  check_fan_ins(resolver, sites);
  if (engines.engine == "lockstep" && !resolver.settings.nic.carries_payload) {
    resolver.warn(scenario::kEngineKey,
                  "without sim.payload: true, lockstep compares cycles but no bits");
  }
}

}  // namespace weft::plan
