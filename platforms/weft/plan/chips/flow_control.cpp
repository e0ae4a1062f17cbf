#include <fmt/format.h>

#include "weft/plan/chips/chips.h"

namespace weft::plan {
namespace {

void check_collectives(const scenario::Keys& keys, const Scenario& scenario) {
  LaneMask needed = 0;
  for (const Tree& tree : scenario.trees) needed |= lane_bit(tree.lane());
  const scenario::EthernetSettings& settings = scenario.settings.ethernet;
  const LaneMask lossless =
      settings.credited | (settings.at_switch.lossless & settings.at_nic.lossless);
  if ((needed & ~lossless) != 0) {
    keys.fail(keys.given("nic.pfc")      ? "nic.pfc"
              : keys.given("switch.pfc") ? "switch.pfc"
                                         : "link.cbfc",
              fmt::format("in-network collectives cannot run on a lossy class, because a "
                          "switch holds operands back until every rank has sent; they use "
                          "priority {}, so give link.cbfc: true or switch.pfc: [{}]",
                          format_priorities(needed), format_priorities(scenario.data_lanes())));
  }
  const auto is_out_of_reach = [&](const topology::Cable& cable) {
    return scenario.latency_of(cable) > settings.reach;
  };
  if (needed != 0 && settings.credited == 0 &&
      std::any_of(scenario.graph.cables.begin(), scenario.graph.cables.end(), is_out_of_reach)) {
    keys.fail("pfc.reach",
              "in-network collectives cannot run on a lossy class, and some cables are beyond "
              "PFC's reach");
  }
}

/// link.cbfc picks the usual policy with credits, unless link.flow_control names one.
void choose_credits_or_pauses(scenario::Keys& keys, Scenario& scenario) {
  constexpr std::string_view kPolicy = "link.flow_control";
  bool& has_credits = scenario.settings.ethernet.has_credits;
  std::string& policy = scenario.settings.link.flow_control;
  if (keys.is_in_effect(kPolicy) && keys.prevails(kPolicy, "link.cbfc")) {
    has_credits = scenario.traits.flow_control.has_credits;
    return keys.omit("link.cbfc");
  }
  keys.derive("link.cbfc", has_credits, !scenario.trees.empty() && !keys.given("switch.pfc"));
  keys.exclude({kPolicy}, "link.cbfc", "beside link.cbfc; give one of them");
  policy = usual_flow_control(scenario.protocol(), has_credits);
  scenario.traits.flow_control = flow_control_policies().at(policy).traits;
}

}  // namespace

void plan_flow_control(scenario::Keys& keys, Scenario& scenario) {
  if (scenario.is_lossless()) return;
  scenario::EthernetSettings& settings = scenario.settings.ethernet;
  choose_credits_or_pauses(keys, scenario);
  keys.derive("switch.pfc", settings.at_switch.lossless, scenario.data_lanes());
  keys.derive("nic.pfc", settings.at_nic.lossless, settings.at_switch.lossless);
  if (settings.has_credits) {
    keys.exclude({"switch.pfc", "nic.pfc"}, "link.cbfc",
                 "with link.cbfc, which takes the place of PFC");
    settings.credited = scenario.data_lanes();
  }
  if (!scenario.traits.flow_control.sends_pauses) {
    keys.exclude({"switch.pfc", "nic.pfc"}, "link.flow_control", "where no pause is sent");
    settings.at_switch.lossless = settings.at_nic.lossless = 0;
  }
  if (scenario.graph.switches.empty()) settings.at_switch.lossless = 0;
  if (settings.at_switch.lossless == 0) {
    keys.exclude({"switch.headroom", "switch.headroom_pool", "switch.alpha", "pfc.watchdog"},
                 "switch.pfc", "where switches have no PFC");
    scenario.settings.switches.watchdog = 0_ps;
  }
  if (settings.at_nic.lossless == 0)
    keys.exclude({"nic.headroom"}, "nic.pfc", "where NICs have no PFC");
  if ((settings.at_switch.lossless | settings.at_nic.lossless) == 0)
    keys.exclude({"pfc."}, "switch.pfc", "without PFC");
  check_collectives(keys, scenario);
  if (!scenario.has_lossy_data() && keys.is_in_effect("switch.admission")) {
    keys.warn("switch.admission",
              "switch.admission judges no data, because all of it is on lossless priorities");
  }
}

}  // namespace weft::plan
