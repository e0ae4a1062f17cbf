#include "weft/results/json.h"

#include <fmt/format.h>

#include <boost/json/serialize.hpp>
#include <boost/json/value.hpp>

#include "weft/core/quantity.h"
#include "weft/plan/network/media.h"
#include "weft/results/json_values.h"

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
  }
  return list;
}

json::value to_json(const Parameter::Value& value) {
  return std::visit([](const auto& held) { return json::value(held); }, value);
}

json::value value_of(const plan::Scenario& scenario, const plan::ResolvedKey& entry) {
  if (entry.key == scenario::kFlowsKey) return listed_flows(scenario.workload.flows);
  const auto records = scenario.lists.find(entry.key);
  if (records == scenario.lists.end()) return to_json(entry.value);
  json::array list;
  for (const auto& fields : records->second) {
    json::object record;
    for (const auto& [key, value] : fields) record[key] = to_json(value);
    list.push_back(std::move(record));
  }
  return list;
}

json::array flows_json(const std::vector<Flow>& flows) {
  json::array list;
  for (const Flow& flow : flows) {
    list.push_back(json::object{{"src", flow.source},
                                {"dst", flow.destination},
                                {"bytes", flow.bytes},
                                {"start_ns", nanoseconds(flow.start)},
                                {"finish_ns", nanoseconds(flow.finish)}});
  }
  return list;
}

json::array collectives_json(const std::vector<Collective>& collectives) {
  json::array list;
  for (const Collective& item : collectives) {
    const auto if_finished = [&](double value) {
      return item.time ? json::value(value) : json::value();
    };
    list.push_back(json::object{{"kind", item.kind},
                                {"algorithm", item.algorithm},
                                {"tree", or_null(item.tree)},
                                {"type", or_null(item.type)},
                                {"op", or_null(item.op)},
                                {"job", or_null(item.job)},
                                {"ranks", item.ranks},
                                {"bytes", item.bytes},
                                {"calls", item.calls},
                                {"start_ns", nanoseconds(item.start)},
                                {"time_ns", nanoseconds(item.time)},
                                {"algbw_GBps", if_finished(item.algorithm_bandwidth())},
                                {"busbw_GBps", if_finished(item.bus_bandwidth())},
                                {"wrong", or_null(item.wrong)},
                                {"digest", or_null(item.digest)}});
  }
  return list;
}

json::array jobs_json(const std::vector<Job>& jobs) {
  json::array list;
  for (const Job& job : jobs) {
    const auto time = [&](Time Job::Times::*field) {
      return job.times ? nanoseconds(*job.times.*field) : json::value();
    };
    list.push_back(json::object{{"name", job.name},
                                {"kind", job.kind},
                                {"ranks", job.hosts.size()},
                                {"hosts", scenario::format_ranges(job.hosts)},
                                {"start_ns", to_ns(job.start)},
                                {"finish_ns", nanoseconds(job.finish)},
                                {"measure", job.measure},
                                {"count", job.count},
                                {"mean_ns", time(&Job::Times::mean)},
                                {"p50_ns", time(&Job::Times::median)},
                                {"p99_ns", time(&Job::Times::p99)},
                                {"p999_ns", time(&Job::Times::p999)},
                                {"max_ns", time(&Job::Times::max)},
                                {"compute_ns", nanoseconds(job.computing)},
                                {"exposed_ns", nanoseconds(job.exposed)},
                                {"tokens_per_s", or_null(job.tokens_a_second)},
                                {"alone_mean_ns", nanoseconds(job.mean_alone)},
                                {"slowdown", or_null(job.slowdown())}});
  }
  return list;
}

json::object accounting_json(const Accounting& accounting) {
  return {{"packets_made", accounting.packets_made},
          {"packets_received", accounting.packets_received},
          {"packets_dropped", accounting.packets_dropped},
          {"packets_held", accounting.packets_held},
          {"cells_held", accounting.cells_held},
          {"credits_held", accounting.credits_held},
          {"slots_held", accounting.slots_held}};
}

json::array incidents_json(const std::vector<Incident>& incidents) {
  json::array list;
  for (const Incident& incident : incidents) {
    list.push_back(
        json::object{{"kind", incident.kind},
                     {"at_ns", nanoseconds(incident.time)},
                     {"ports", json::array(incident.ports.begin(), incident.ports.end())},
                     {"description", incident.description}});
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
          {"flow_bytes", json::array(window.flow_bytes.begin(), window.flow_bytes.end())},
          {"switches", std::move(switches)}};
}

json::array bottlenecks_json(const std::vector<Bottleneck>& bottlenecks) {
  json::array list;
  for (const Bottleneck& item : bottlenecks) {
    list.push_back(json::object{{"src", item.source},
                                {"dst", item.destination},
                                {"tags", item.tags},
                                {"bottleneck", or_null(item.place)},
                                {"share", item.share},
                                {"mean", item.mean}});
  }
  return list;
}

json::array programs_json(const std::vector<Program>& programs) {
  json::array list;
  for (const Program& program : programs) {
    list.push_back(json::object{{"command", program.command},
                                {"exit_status", or_null(program.exit_status)},
                                {"requests", program.requests},
                                {"bytes", program.bytes},
                                {"errors", program.errors},
                                {"sending_ns", to_ns(program.sending)},
                                {"between_posts_ns", nanoseconds(program.between_posts)}});
  }
  return list;
}

json::object media_json(const plan::MediaTotals& totals) {
  json::object cables;
  for (std::size_t medium = 0; medium < totals.cables.size(); ++medium)
    cables[std::string(scenario::kMediumNames[medium])] = totals.cables[medium];
  return {{"cables", std::move(cables)},
          {"watts", totals.watts},
          {"hours_between_failures", or_null(totals.hours_between_failures)}};
}

class Printer {
 public:
  std::string take() { return std::move(text_); }

  void print(const json::value& value, std::size_t depth, bool one_line) {
    if (const json::object* object = value.if_object()) {
      print_items('{', '}', *object, depth, one_line, [&](const json::key_value_pair& item) {
        text_ += json::serialize(item.key()) + ": ";
        print(item.value(), depth + 1, one_line);
      });
    } else if (const json::array* array = value.if_array()) {
      print_items('[', ']', *array, depth, one_line,
                  [&](const json::value& item) { print(item, depth + 1, true); });
    } else if (const double* number = value.if_double()) {
      const std::string digits = fmt::format("{}", *number);
      const std::size_t exponent = std::min(digits.find('e'), digits.size());
      const bool has_point = digits.find('.') != std::string::npos;
      text_ += digits.substr(0, exponent) + (has_point ? "" : ".0") + digits.substr(exponent);
    } else {
      text_ += json::serialize(value);
    }
  }

 private:
  template <class Items, class PrintItem>
  void print_items(char open, char close, const Items& items, std::size_t depth, bool one_line,
                   PrintItem print_item) {
    text_ += open;
    bool first = true;
    for (const auto& item : items) {
      if (!std::exchange(first, false)) text_ += one_line ? ", " : ",";
      if (!one_line) new_line(depth + 1);
      print_item(item);
    }
    if (!one_line && !first) new_line(depth);
    text_ += close;
  }

  void new_line(std::size_t depth) { text_.append("\n").append(2 * depth, ' '); }

  std::string text_;
};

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
  all["flows"] = flows_json(results.flows);
  all["collectives"] = collectives_json(results.collectives);
  if (!results.jobs.empty()) all["jobs"] = jobs_json(results.jobs);
  if (!results.fallbacks.empty())
    all["fallbacks"] = json::array(results.fallbacks.begin(), results.fallbacks.end());
  all["totals"] = totals_json(results.totals);
  all["accounting"] = accounting_json(results.accounting);
  if (results.window) all["window"] = window_json(scenario.graph, *results.window);
  if (scenario.settings.switches.csig.enabled) all["csig"] = bottlenecks_json(results.bottlenecks);
  if (scenario.runs_programs) all["programs"] = programs_json(results.programs);
  add_why_json(all, results);
  add_faults_json(all, scenario, results);
  all["incidents"] = incidents_json(results.incidents);
  all["problems"] = json::array(results.problems.begin(), results.problems.end());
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
  Printer printer;
  printer.print(value, 0, false);
  return printer.take() + "\n";
}

}  // namespace weft::results
