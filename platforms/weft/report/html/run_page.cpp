#include <map>

#include "weft/report/html/load_map.h"
#include "weft/report/html/page.h"
#include "weft/report/html/page_data.h"
#include "weft/report/text/summary.h"
#include "weft/results/json.h"

namespace weft::report {
namespace {

namespace json = boost::json;
using plan::Scenario;
using results::Results;

constexpr std::size_t kMaxRunRows = 64;
constexpr std::size_t kQuantiles = 200;
constexpr std::size_t kSketchQuantiles = 50;
constexpr std::size_t kSketchSteps = 100;

json::object faults_data(const Scenario& scenario, const Results& results) {
  std::size_t index = 0;
  return first_of(scenario.faults.listed, kMaxRunRows, [&](const plan::Fault& fault) {
    const std::vector<results::FaultCost>& costs = results.faults;
    const results::FaultCost cost = index < costs.size() ? costs[index++] : results::FaultCost{};
    return json::object{{"at_ns", to_ns(fault.at)},
                        {"target", fault.target},
                        {"state", scenario::kFaultStateNames[static_cast<int>(fault.state)]},
                        {"reroute_ns", results::nanoseconds(cost.reroute)},
                        {"recovery_ns", results::nanoseconds(cost.recovery)},
                        {"lost_bytes", json::value_from(cost.lost_bytes)}};
  });
}

json::array keys_with_origins(const Scenario& scenario) {
  constexpr std::string_view kOrigins[] = {"default", "published", "assumed", "derived", "given"};
  std::map<std::string_view, const plan::ResolvedKey*> resolved;
  for (const plan::ResolvedKey& entry : scenario.keys) resolved[entry.key] = &entry;
  json::array keys = keys_data(results::config_json(scenario));
  for (json::value& item : keys) {
    const plan::ResolvedKey& entry = *resolved.at(item.at("key").get_string());
    item.get_object()["origin"] = kOrigins[static_cast<int>(entry.origin)];
    item.get_object()["basis"] = entry.basis;
  }
  return keys;
}

}  // namespace

std::string run_page(const Scenario& scenario, const Results& results) {
  json::object data{{"page", "run"},
                    {"name", scenario.name},
                    {"fabric", scenario.settings.fabric},
                    {"topology", scenario.topology_summary},
                    {"workload", scenario.workload_summary},
                    {"status", results::kStatusNames[static_cast<int>(results.status)]},
                    {"finish_ns", to_ns(results.finish)}};
  data["is_loose"] = !results.has_moved_packets();
  data["why"] = json::value_from(results.why);
  data["synthetic"] = json::value_from(results.synthetic);
  data["totals"] = results::totals_json(results.totals);
  data["mentions"] = sentences_data(mention_totals(results.totals));
  data["problems"] = sentences_data(results.problems);
  data["incidents"] = first_of(results.incidents, kMaxRunRows);
  data["fallbacks"] = sentences_data(results.fallbacks);
  std::vector<std::string> warnings = scenario.warnings;
  warnings.insert(warnings.end(), results.caveats.begin(), results.caveats.end());
  data["warnings"] = sentences_data(warnings);
  data["notes"] = sentences_data(scenario.notes);
  data["map"] = load_map(scenario, results);
  data["over_time"] = time_curves(results);
  data["latency"] = first_of(results.latency, kMaxRunRows);
  data["completion"] = completion_curve(results, kQuantiles);
  data["goodput"] = goodput_curve(results, kQuantiles);
  data["bandwidth"] = bandwidth_curves(results);
  data["collectives"] = first_of(results.collectives, kMaxRunRows);
  data["jobs"] = first_of(results.jobs, kMaxRunRows);
  data["programs"] = first_of(results.programs, kMaxRunRows);
  data["faults"] = faults_data(scenario, results);
  results::add_bill_json(data, scenario);
  results::add_chips_json(data, scenario, results);
  data["keys"] = keys_with_origins(scenario);
  return html_page(data);
}

json::value sketch(const Results& results) {
  return json::object{{"completion", completion_curve(results, kSketchQuantiles)},
                      {"delivered", delivery_curve(results, kSketchSteps)}};
}

}  // namespace weft::report
