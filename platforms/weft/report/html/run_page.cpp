#include <map>

#include "weft/report/html/curves.h"
#include "weft/report/html/html.h"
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

json::object why_data(const results::Why& why) {
  json::array limits;
  for (const results::Limit& limit : why.limits) limits.push_back(limit_data(limit));
  return {{"ideal_ns", to_ns(why.ideal)},
          {"ideal_basis", why.ideal_basis},
          {"achieved", or_null(why.achieved)},
          {"limits", std::move(limits)}};
}

json::object hop_data(const results::Hop& hop) {
  return {{"name", hop.name},
          {"crossings", rounded(hop.crossings)},
          {"pipeline", to_ns(hop.pipeline)},
          {"serialisation", to_ns(hop.serialisation)},
          {"queue", to_ns(hop.queue)},
          {"wire", to_ns(hop.wire)}};
}

json::object collective_data(const results::Collective& item) {
  const bool has_rate = item.time && item.bytes > 0;
  return {{"kind", item.kind},
          {"algorithm", item.algorithm},
          {"job", or_null(item.job)},
          {"ranks", item.ranks},
          {"bytes", item.bytes},
          {"calls", item.calls},
          {"time_ns", nanoseconds(item.time)},
          {"algbw", has_rate ? json::value(item.algorithm_bandwidth()) : json::value()},
          {"busbw", has_rate ? json::value(item.bus_bandwidth()) : json::value()},
          {"wrong", or_null(item.wrong)}};
}

json::object job_data(const results::Job& job) {
  const auto time = [&](Time results::Job::Times::*field) {
    return job.times ? nanoseconds(*job.times.*field) : json::value();
  };
  return {{"name", job.name},
          {"kind", job.kind},
          {"ranks", job.hosts.size()},
          {"measure", job.measure},
          {"count", job.count},
          {"mean_ns", time(&results::Job::Times::mean)},
          {"median_ns", time(&results::Job::Times::median)},
          {"p99_ns", time(&results::Job::Times::p99)},
          {"most_ns", time(&results::Job::Times::max)},
          {"compute_ns", nanoseconds(job.computing)},
          {"exposed_ns", nanoseconds(job.exposed)},
          {"tokens", or_null(job.tokens_a_second)},
          {"slowdown", or_null(job.slowdown())}};
}

json::object program_data(const results::Program& program) {
  return {{"command", program.command},
          {"exit_status", or_null(program.exit_status)},
          {"requests", program.requests},
          {"bytes", program.bytes},
          {"errors", program.errors}};
}

json::object incident_data(const results::Incident& incident) {
  return {{"kind", incident.kind},
          {"at_ns", nanoseconds(incident.time)},
          {"description", incident.description}};
}

json::object faults_data(const Scenario& scenario, const Results& results) {
  std::size_t index = 0;
  return first_of(scenario.faults.listed, kMaxRunRows, [&](const plan::Fault& fault) {
    const std::vector<results::FaultCost>& costs = results.faults.costs;
    const results::FaultCost cost = index < costs.size() ? costs[index++] : results::FaultCost{};
    return json::object{{"at_ns", to_ns(fault.at)},
                        {"target", fault.target},
                        {"state", scenario::kFaultStateNames[static_cast<int>(fault.state)]},
                        {"reroute_ns", nanoseconds(cost.reroute)},
                        {"recovery_ns", nanoseconds(cost.recovery)},
                        {"lost_bytes", or_null(cost.lost_bytes)}};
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
  data["is_loose"] = scenario.is_loose();
  data["why"] = why_data(results.why);
  data["totals"] = results::totals_json(results.totals);
  data["mentions"] = sentences_data(mention_totals(results.totals));
  data["problems"] = sentences_data(results.problems);
  data["incidents"] = first_of(results.incidents, kMaxRunRows, incident_data);
  data["fallbacks"] = sentences_data(results.fallbacks);
  std::vector<std::string> warnings = scenario.warnings;
  warnings.insert(warnings.end(), results.caveats.begin(), results.caveats.end());
  data["warnings"] = sentences_data(warnings);
  data["notes"] = sentences_data(scenario.notes);
  data["map"] = load_map(scenario, results);
  data["over_time"] = time_curves(results);
  data["latency"] = first_of(results.latency, kMaxRunRows, hop_data);
  data["completion"] = completion_curve(results, kQuantiles);
  data["goodput"] = goodput_curve(results, kQuantiles);
  data["bandwidth"] = bandwidth_curves(results);
  data["collectives"] = first_of(results.collectives, kMaxRunRows, collective_data);
  data["jobs"] = first_of(results.jobs, kMaxRunRows, job_data);
  data["programs"] = first_of(results.programs, kMaxRunRows, program_data);
  data["faults"] = faults_data(scenario, results);
  results::add_bill_json(data, scenario);
  data["keys"] = keys_with_origins(scenario);
  return html_page(data);
}

json::value sketch(const Scenario& /*scenario*/, const Results& results) {
  return json::object{{"completion", completion_curve(results, kSketchQuantiles)},
                      {"delivered", delivery_curve(results, kSketchSteps)}};
}

}  // namespace weft::report
