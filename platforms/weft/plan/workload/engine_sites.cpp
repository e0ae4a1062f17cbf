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
  if (design.depth != 0 && wanted.depth != design.depth)
    refuse("reduction.depth", fmt::format("a depth of {}", design.depth));
  if (wanted.slots > design.slots) refuse("reduction.slots", count_of(design.slots, "slot"));
  if (wanted.trees > design.trees) refuse("reduction.trees", count_of(design.trees, "tree"));
  for (const workload::Collective& coll : resolver.scenario.workload.collectives) {
    if (coll.offloads.empty()) continue;
    if (coll.kind->reduces && !design.has_type(coll.reduction.type))
      refuse(scenario::kEngineKey, fmt::format("no {}", name_of(coll.reduction.type)));
    if (coll.offloads.front().segment_bytes <= design.slot_bytes) continue;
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

void check_bit_errors(Resolver& resolver) {
  const scenario::EngineSettings& engines = resolver.settings.engines;
  if (!engines.injects_errors()) return;
  const char* const key =
      engines.double_errors > 0 ? "reduction.double_errors" : "reduction.single_errors";
  if (engines.single_errors + engines.double_errors > 1)
    resolver.fail(key, "with reduction.single_errors, it comes to more than 1");
  const OptionalPorts& ports = engines.design().ports;
  if (engines.engine == "model" || (ports.flip && ports.status)) return;
  resolver.fail(key, fmt::format("{} needs the ports operand_flip_i and result_status_o for this",
                                 engines.design().name));
}

void resolve_comparison(Resolver& resolver) {
  scenario::EngineSettings& engines = resolver.settings.engines;
  if (engines.engine != "lockstep") {
    return resolver.exclude({scenario::kCompareKey}, scenario::kEngineKey,
                            "unless reduction.engine is lockstep");
  }
  const RtlDesign& design = engines.design();
  resolver.derive(scenario::kCompareKey, engines.compare,
                  std::string(design.depth == 0 ? "transaction" : "cycle"));
  if (engines.compare == "cycle" && design.depth == 0) {
    resolver.fail(scenario::kCompareKey,
                  fmt::format("{} was given no DEPTH, so it has no cycles to keep", design.name));
  }
}

// Each stage of an engine is wired to a port. A port has one streaming tree at most, so no two of
// those share an engine's bandwidth.
void share_engines(Scenario& scenario) {
  struct Shared {
    std::uint32_t first_tree = 0;
    std::uint32_t trees = 0;
  };
  std::map<std::pair<std::uint32_t, std::vector<std::uint16_t>>, Shared> newest;
  for (std::uint32_t tree = 0; tree < scenario.trees.size(); ++tree) {
    scenario.trees[tree].engines.clear();
    for (const topology::TreeNode& node : scenario.trees[tree].nodes) {
      std::vector<std::uint16_t> ports;
      ports.reserve(node.children.size());
      for (const topology::TreeChild& child : node.children) ports.push_back(child.port);
      Shared& engine = newest[{node.switch_index, std::move(ports)}];
      if (engine.trees++ % scenario.settings.engines.datapath.trees == 0) engine.first_tree = tree;
      scenario.trees[tree].engines.push_back(engine.first_tree);
    }
  }
}

}  // namespace

std::vector<EngineSite> engine_sites(const Scenario& scenario) {
  std::vector<EngineSite> sites;
  for (std::uint32_t tree = 0; tree < scenario.trees.size(); ++tree) {
    auto engine = scenario.trees[tree].engines.begin();
    for (const topology::TreeNode& node : scenario.trees[tree].nodes) {
      sites.push_back(
          {node.switch_index, tree, static_cast<std::uint32_t>(node.children.size()), *engine++});
    }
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
  resolver.derive("reduction.depth", engines.datapath.depth,
                  design.depth != 0 ? design.depth : built_in_design().depth);
  resolver.derive("reduction.slots", engines.datapath.slots, design.slots);
  resolver.derive("reduction.trees", engines.datapath.trees, design.trees);
  share_engines(resolver.scenario);
  resolve_comparison(resolver);
  check_bit_errors(resolver);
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
  if (engines.engine == "lockstep" && !resolver.settings.nic.carries_payload &&
      !resolver.scenario.runs_programs) {
    resolver.warn(scenario::kEngineKey,
                  "without sim.payload: true, lockstep compares cycles but no bits");
  }
}

}  // namespace weft::plan
