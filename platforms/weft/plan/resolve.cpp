#include "weft/plan/bill/bill.h"
#include "weft/plan/checks/checks.h"
#include "weft/plan/chips/chips.h"
#include "weft/plan/facts.h"
#include "weft/plan/faults/faults.h"
#include "weft/plan/network/network.h"
#include "weft/plan/policies/policies.h"
#include "weft/plan/synthetic/synthetic.h"
#include "weft/plan/workload/programs.h"
#include "weft/plan/workload/workload.h"

namespace weft::plan {

Scenario resolve(const scenario::Document& document, const std::optional<Programs>& programs) {
  Scenario scenario{.name = document.name(),
                    .document = std::make_shared<scenario::Document>(document),
                    .runs_programs = programs.has_value()};
  Resolver keys(document, scenario);
  if (programs) make_room_for_programs(keys, *programs);
  scenario.traits = choose_policies(keys, scenario.settings);

  // What there is, and what it is to do.
  plan_stages(keys, scenario.settings.switches);
  plan_network(keys);
  resolve_workload(keys);
  check_amount_of_work(keys);  // now, because routes can take seconds
  resolve_front_end(keys);
  resolve_bill(keys);
  resolve_rtl_links(keys);
  plan_datapath(keys, scenario);
  check_rtl_links(keys);
  check_transport(keys, scenario);
  exclude_other_policies_keys(keys, scenario.settings);

  // What follows from how long a packet takes.
  const Scale& scale = scenario.scale = scale_of(scenario);
  size_queues(keys, scenario, scale);
  plan_recovery(keys, scale);
  size_workload(keys);
  size_synthetic(keys);
  size_chips(keys, scenario, facts_of(scenario, scale));

  check_feasible(keys);
  warn_of_misconfiguration(keys, scenario);
  engineer_traffic(keys);
  check_loose_timing(keys, scenario);
  scenario.keys = keys.in_effect();
  return scenario;
}

}  // namespace weft::plan
