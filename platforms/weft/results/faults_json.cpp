#include <boost/json/array.hpp>
#include <boost/json/value.hpp>

#include "weft/results/json.h"
#include "weft/results/json_values.h"

namespace weft::results {
namespace {

namespace json = boost::json;

json::array links_of(const topology::Graph& graph, const plan::Fault& fault) {
  json::array links;
  for (const std::uint32_t index : fault.cables) {
    const topology::Cable& cable = graph.cables[index];
    links.push_back(json::array{graph.node(cable.a).name, graph.node(cable.b).name});
  }
  return links;
}

}  // namespace

void add_faults_json(json::object& all, const plan::Scenario& scenario, const Results& results) {
  const plan::FaultPlan& plan = scenario.faults;
  if (plan.listed.empty()) return;
  json::array faults;
  for (std::size_t index = 0; index < results.faults.costs.size(); ++index) {
    const plan::Fault& fault = plan.listed[index];
    const FaultCost& cost = results.faults.costs[index];
    faults.push_back(
        json::object{{"at_ns", to_ns(fault.at)},
                     {"state", scenario::kFaultStateNames[static_cast<int>(fault.state)]},
                     {"links", links_of(scenario.graph, fault)},
                     {"reroute_ns", nanoseconds(cost.reroute)},
                     {"time_to_recover_ns", nanoseconds(cost.recovery)},
                     {"goodput_before_Gbps", json::value_from(cost.goodput_before)},
                     {"goodput_during_Gbps", json::value_from(cost.goodput_during)},
                     {"goodput_after_Gbps", json::value_from(cost.goodput_after)},
                     {"goodput_lost_bytes", json::value_from(cost.lost_bytes)}});
  }
  all["faults"] = std::move(faults);
  json::array partitions;
  for (const auto& [from, until, cut_off] : plan.partitions) {
    partitions.push_back(json::object{{"from_ns", to_ns(from)},
                                      {"until_ns", nanoseconds(until)},
                                      {"hosts", json::value_from(cut_off.hosts)},
                                      {"hosts_on_some_ports", json::value_from(cut_off.partly)}});
  }
  all["partitions"] = std::move(partitions);
}

}  // namespace weft::results
