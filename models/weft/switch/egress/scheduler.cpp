#include "weft/switch/egress/scheduler.h"

#include "weft/core/parameters.h"
#include "weft/switch/egress/ets.h"
#include "weft/switch/egress/vl_arbitration.h"

namespace weft {

SchedulingPolicies& scheduling_policies() {
  static SchedulingPolicies policies{SchedulingPolicies::entry<VlArbiter>("vl-arbitration"),
                                     SchedulingPolicies::entry<EtsScheduler>("ets")};
  return policies;
}

std::string_view usual_scheduler(Protocol protocol) {
  return wire::format(protocol).has_priorities ? "ets" : "vl-arbitration";
}

void declare_scheduling(LinkConfig& link, Parameters& parameters) {
  parameters
      .name("link.scheduler", link.scheduler, scheduling_policies().names(),
            "How a port chooses among its lanes")
      .derived("vl-arbitration on InfiniBand, and ets on Ethernet");
  VlArbiter::declare(link.arbitration, parameters);
  EtsScheduler::declare(link.ets, parameters);
}

}  // namespace weft
