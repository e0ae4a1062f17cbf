#include <fmt/format.h>

#include "weft/plan/policies/policies.h"
#include "weft/switch/egress/scheduler.h"
#include "weft/switch/mmu/admission.h"

namespace weft::plan {
namespace {

/// `needed` is the network that the chip's preset must name.
void check_chip(const scenario::Keys& keys, const scenario::Settings& settings,
                std::string_view key, const std::string& name, std::string_view needed) {
  const std::map<std::string_view, std::string_view> kinds{
      {"infiniband", "an InfiniBand switch"},
      {"ethernet", "an Ethernet switch"},
      {"scheduled", "the leaf of a scheduled fabric"},
      {"cells", "a cell switch"}};
  const std::string& network =
      scenario::preset(scenario::PresetKind::Switch, name).figure("network").value;
  if (network == needed) return;
  const bool by_transport = keys.given("nic.transport") && !keys.given(key);
  keys.fail(by_transport ? "nic.transport" : key,
            fmt::format(
                "{} is {}, and the {} needs {}", name, kinds.at(network),
                by_transport ? "transport " + settings.nic.transport : "fabric " + settings.fabric,
                kinds.at(needed)));
}

FlowControlTraits choose_link_policies(scenario::Keys& keys, LinkConfig& link) {
  const wire::Format& format = wire::format(link.protocol);
  keys.derive("link.scheduler", link.scheduler, usual_scheduler(link.protocol));
  keys.derive("link.flow_control", link.flow_control, usual_flow_control(link.protocol, false));
  const auto check = [&](std::string_view key, const std::string& name, std::string_view network) {
    if (!network.empty() && network != format.network)
      keys.fail(key, fmt::format("{} does not run on {}", name, format.title));
  };
  const FlowControlTraits traits = flow_control_policies().at(link.flow_control).traits;
  check("link.flow_control", link.flow_control, traits.network);
  check("link.scheduler", link.scheduler, scheduling_policies().at(link.scheduler).traits.network);
  return traits;
}

void exclude_missing_features(scenario::Keys& keys, scenario::Settings& settings,
                              const Traits& traits) {
  const wire::Format& format = wire::format(settings.link.protocol);
  const auto unless = [&](bool has_feature, Defaults::List list, std::string_view why) {
    if (!has_feature) keys.exclude(list, "fabric", why);
  };
  const std::string here = fmt::format("on {}", format.title);
  unless(!format.has_priorities, {"link.virtual_lanes"}, here);
  unless(format.has_priorities, {"nic.priority", "nic.control_priority", "dlb.global"}, here);
  unless(format.has_link_retry, {"link.retry", "link.replay_", "link.replays"}, here);
  unless(!traits.flow_control.covers_every_lane,
         {"pfc.", "spine.", "switch.admission", "switch.alpha", "switch.lossy_alpha",
          "switch.reserved", "switch.headroom", "switch.pfc", "switch.queue_limit", "nic.pfc",
          "nic.headroom", "link.cbfc", "link.credit_sync", "switch.config", "switch.pool",
          "switch.lossy_pool", "switch.headroom_pool", "switch.lossy_reserved",
          "switch.ecn_priorities"},
         here);
  unless(traits.flow_control.covers_every_lane, {"link.credit_batch"}, here);
  unless(traits.has_voqs, {"cells."}, "outside a scheduled fabric");
  unless(!traits.has_voqs,
         {"switch.admission", "switch.queue_limit", "switch.lossy_alpha", "switch.ecn_last_hop",
          "link.cbfc", "link.flow_control", "switch.architecture", "switch.slices", "spine.slices",
          "switch.config", "switch.pool", "switch.lossy_pool", "switch.headroom_pool"},
         "in a scheduled fabric");
  if (!traits.nic.transport.carries_collectives)
    keys.set_aside("reduction.", fmt::format("these {} switches do not reduce", format.title));

  // A key that was dropped with a warning still holds what the file said.
  settings.switches.balancing.is_global &= format.has_priorities;
  settings.link.retry.enabled &= format.has_link_retry;
  settings.ethernet.has_credits &= keys.is_in_effect("link.cbfc");
  if (!keys.is_in_effect("link.credit_batch")) settings.link.credit_batch = 0;
  if (!keys.is_in_effect("switch.pool"))
    settings.switches.pool = settings.switches.lossy_pool = settings.switches.headroom_pool = 0;
  if (traits.has_voqs) {
    settings.switches.architecture = SwitchArchitecture::SharedBuffer;
    settings.switches.slices = settings.spines.slices = 1;
  }
  if (!keys.is_in_effect("switch.admission"))
    settings.switches.admission = usual_admission(settings.link.protocol);
  if (!keys.is_in_effect("link.flow_control"))
    settings.link.flow_control = usual_flow_control(settings.link.protocol, false);
}

}  // namespace

Traits choose_policies(scenario::Keys& keys, scenario::Settings& settings) {
  const scenario::Preset& fabric = scenario::preset(scenario::PresetKind::Fabric, settings.fabric);
  const scenario::Figure* const leaves = fabric.find("leaves");
  Traits traits{.routing = routing_traits(settings.switches), .has_voqs = leaves != nullptr};
  traits.nic = choose_nic_policies(keys, settings, traits.routing, traits.has_voqs);
  const Protocol protocol = traits.nic.transport.protocol;
  settings.link.protocol = settings.nic.protocol = protocol;
  const std::string_view network = wire::format(protocol).network;
  check_chip(keys, settings, "switch.chip", settings.switch_chip, leaves ? leaves->value : network);
  traits.flow_control = choose_link_policies(keys, settings.link);
  keys.derive("switch.admission", settings.switches.admission, usual_admission(protocol));
  exclude_missing_features(keys, settings, traits);
  if (keys.is_in_effect("spine.chip") && !settings.spine_chip.empty()) {
    check_chip(keys, settings, "spine.chip", settings.spine_chip,
               leaves ? fabric.figure("spines").value : network);
  }
  // `config` leaves out what the fabric chose, so that it can be run on another fabric.
  for (const char* key :
       {"nic.transport", "link.flow_control", "link.scheduler", "switch.admission"}) {
    if (!keys.given(key)) keys.omit(key);
  }
  return traits;
}

}  // namespace weft::plan
