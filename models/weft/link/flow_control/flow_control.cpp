#include "weft/link/flow_control/flow_control.h"

#include "weft/core/parameters.h"
#include "weft/link/flow_control/cbfc.h"
#include "weft/link/flow_control/credits.h"
#include "weft/link/flow_control/pfc.h"

namespace weft {

FlowControlPolicies& flow_control_policies() {
  static FlowControlPolicies policies{FlowControlPolicies::entry<Credits>("credits"),
                                      FlowControlPolicies::entry<Pfc>("pfc"),
                                      FlowControlPolicies::entry<Cbfc>("cbfc")};
  return policies;
}

std::string_view usual_flow_control(Protocol protocol, bool with_credits) {
  if (!wire::format(protocol).has_priorities) return "credits";
  return with_credits ? "cbfc" : "pfc";
}

const FlowControlPolicies::Entry& flow_control_of(const PortConfig& port) {
  const LinkConfig& link = port.link;
  const auto& policy = flow_control_policies().at(
      link.flow_control.empty() ? usual_flow_control(link.protocol, port.credited != 0)
                                : link.flow_control);
  link.require_network(policy.name, policy.traits.network);
  if (port.credited != 0 && !policy.traits.has_credits)
    throw ConfigError("the port has credited priorities, but " + policy.name + " has no credits");
  return policy;
}

void declare_flow_control(LinkConfig& link, Parameters& parameters) {
  parameters
      .name("link.flow_control", link.flow_control, flow_control_policies().names(),
            "How a port keeps its peer from overrunning its buffer")
      .derived("credits on InfiniBand; on Ethernet, cbfc with link.cbfc and otherwise pfc");
  Pfc::declare(link.pause, parameters);
}

}  // namespace weft
