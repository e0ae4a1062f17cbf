#include "weft/results/json.h"

#include <rapidjson/prettywriter.h>
#include <rapidjson/reader.h>

#include <boost/json/array.hpp>
#include <boost/json/serialize.hpp>
#include <boost/json/value.hpp>

#include "weft/core/quantity.h"
#include "weft/plan/network/media.h"

namespace weft::results {
namespace {

namespace json = boost::json;

json::array listed_flows(const std::vector<workload::Flow>& flows) {
  json::array list;
  for (const workload::Flow& flow : flows) {
    list.push_back(json::object{{"src", flow.source},
                                {"dst", flow.destination},
                                {"size", format_size(flow.bytes)},
                                {"start", format_time(flow.start)},
                                {"lane", flow.lane}});
    if (flow.is_read) list.back().as_object()["read"] = true;
  }
  return list;
}

json::value value_of(const plan::Scenario& scenario, const plan::ResolvedKey& entry) {
  if (entry.key == scenario::kFlowsKey) return listed_flows(scenario.workload.flows);
  const auto records = scenario.lists.find(entry.key);
  if (records == scenario.lists.end()) return json::value_from(entry.value);
  json::array list;
  for (const auto& fields : records->second) {
    json::object record;
    for (const auto& [key, value] : fields) record[key] = json::value_from(value);
    list.push_back(std::move(record));
  }
  return list;
}

json::object window_json(const topology::Graph& graph, const Window& window) {
  json::array switches;
  for (const Window::Switch& chip : window.switches) {
    switches.push_back(json::object{{"name", graph.switches[switches.size()].name},
                                    {"pauses_sent", chip.pauses_sent},
                                    {"pauses_received", chip.pauses_received},
                                    {"ecn_marks", chip.ecn_marks},
                                    {"deepest_queue_bytes", chip.deepest_queue}});
  }
  return {{"from_ns", to_ns(window.from)},
          {"until_ns", to_ns(window.until)},
          {"flow_bytes", json::value_from(window.flow_bytes)},
          {"switches", std::move(switches)}};
}

json::object media_json(const plan::MediaTotals& totals) {
  json::object cables;
  for (std::size_t medium = 0; medium < totals.cables.size(); ++medium)
    cables[std::string(scenario::kMediumNames[medium])] = totals.cables[medium];
  return {{"cables", std::move(cables)},
          {"watts", totals.watts},
          {"hours_between_failures", json::value_from(totals.hours_between_failures)}};
}

json::array links_of(const topology::Graph& graph, const plan::Fault& fault) {
  json::array links;
  for (const std::uint32_t index : fault.cables) {
    const topology::Cable& cable = graph.cables[index];
    links.push_back(json::array{graph.node(cable.a).name, graph.node(cable.b).name});
  }
  return links;
}

void add_faults_json(json::object& all, const plan::Scenario& scenario, const Results& results) {
  const plan::FaultPlan& plan = scenario.faults;
  if (plan.listed.empty()) return;
  json::array faults;
  for (std::size_t index = 0; index < results.faults.size(); ++index) {
    const plan::Fault& fault = plan.listed[index];
    const FaultCost& cost = results.faults[index];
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

json::array rtl_links_json(const std::vector<RtlBlock>& blocks) {
  json::array list;
  for (const auto& [link, counters] : blocks) {
    list.push_back(json::object{{"link", link},
                                {"frames_in", counters.frames_in},
                                {"frames_out", counters.frames_out},
                                {"marked", counters.marked},
                                {"rewritten", counters.rewritten},
                                {"damaged", counters.damaged},
                                {"dropped", counters.dropped},
                                {"duplicated", counters.duplicated},
                                {"min_latency_cycles", counters.min_latency},
                                {"max_latency_cycles", counters.max_latency}});
  }
  return list;
}

}  // namespace

json::object totals_json(const Totals& totals) {
  json::object fields;
  for (const Total& total : kTotals) fields[total.name] = totals.*total.field;
  return fields;
}

json::object config_json(const plan::Scenario& scenario) {
  json::object config;
  for (const plan::ResolvedKey& entry : scenario.keys) {
    json::value value = value_of(scenario, entry);
    const std::size_t dot = entry.key.find('.');
    json::value& section = config[entry.key.substr(0, dot)];
    if (dot == std::string::npos) {
      section = std::move(value);
    } else {
      (section.is_null() ? section.emplace_object()
                         : section.as_object())[entry.key.substr(dot + 1)] = std::move(value);
    }
  }
  return config;
}

json::object results_json(const plan::Scenario& scenario, const Results& results) {
  json::object all;
  all["format"] = kFormat;
  all["status"] = std::string(kStatusNames[static_cast<std::size_t>(results.status)]);
  all["finish_ns"] = to_ns(results.finish);
  all["hosts"] = scenario.graph.hosts.size();
  all["switches"] = scenario.graph.switches.size();
  all["links"] = scenario.graph.cables.size();
  if (const auto media = plan::media_totals(scenario); !media.empty())
    all["media"] = media_json(media);
  add_bill_json(all, scenario);
  all["flows"] = json::value_from(results.flows);
  all["collectives"] = json::value_from(results.collectives);
  if (!results.jobs.empty()) all["jobs"] = json::value_from(results.jobs);
  if (results.synthetic) all["synthetic"] = json::value_from(*results.synthetic);
  if (!results.fallbacks.empty()) all["fallbacks"] = json::value_from(results.fallbacks);
  all["totals"] = totals_json(results.totals);
  if (const std::optional<Detail>& detail = results.detail) {
    all["detail"] = {{"simulated_packets", detail->simulated},
                     {"skipped_packets", detail->skipped},
                     {"reused_packets", detail->reused},
                     {"samples", detail->samples}};
  }
  if (results.front_end) {
    all["front_end"] = {{"switches", scenario.front_end->graph.switches.size()},
                        {"links", scenario.front_end->graph.cables.size()},
                        {"finish_ns", to_ns(results.front_end->finish)},
                        {"totals", totals_json(results.front_end->totals)}};
  }
  all["accounting"] = json::value_from(results.accounting);
  if (results.window) all["window"] = window_json(scenario.graph, *results.window);
  if (scenario.settings.switches.csig.enabled) all["csig"] = json::value_from(results.bottlenecks);
  if (scenario.runs_programs) all["programs"] = json::value_from(results.programs);
  if (results.limit) all["limit"] = json::value_from(*results.limit);
  all["why"] = json::value_from(results.why);
  all["latency"] = json::value_from(results.latency);
  add_chips_json(all, scenario, results);
  add_faults_json(all, scenario, results);
  if (!results.rtl_links.empty()) all["rtl_links"] = rtl_links_json(results.rtl_links);
  all["incidents"] = json::value_from(results.incidents);
  all["problems"] = json::value_from(results.problems);
  all["config"] = config_json(scenario);
  json::array warnings(scenario.warnings.begin(), scenario.warnings.end());
  warnings.insert(warnings.end(), results.caveats.begin(), results.caveats.end());
  all["run"] = {{"cpu_s", results.cpu_seconds},
                {"peak_rss_bytes", results.peak_rss_bytes},
                {"rtl_cycles", results.rtl_cycles},
                {"processes", results.processes},
                {"warnings", std::move(warnings)}};
  if (results.wall_seconds > 0) all["run"].as_object()["wall_s"] = results.wall_seconds;
  return all;
}

std::string format_json(const json::value& value) {
  // Boost.JSON cannot indent, and writes 171.3 as 1.713E2.
  const std::string compact = json::serialize(value);
  rapidjson::StringStream in(compact.c_str());
  rapidjson::StringBuffer out;
  rapidjson::PrettyWriter<rapidjson::StringBuffer> writer(out);
  writer.SetIndent(' ', 2);
  if (!rapidjson::Reader().Parse<rapidjson::kParseFullPrecisionFlag>(in, writer))
    throw std::logic_error("the results hold a number that is not finite");
  return std::string(out.GetString()) + "\n";
}

}  // namespace weft::results
