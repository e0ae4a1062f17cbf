#include "weft/report/text/summary.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <set>

#include "weft/core/quantity.h"
#include "weft/core/text.h"

namespace weft::report {
namespace {

using plan::Origin;
using plan::Scenario;

template <class Format, class Value>
std::string span_of(const std::set<Value>& values, Format format) {
  const std::string min = format(*values.begin());
  return values.size() == 1 ? min : min + " to " + format(*values.rbegin());
}

std::string readable_rate(Rate rate) {
  std::string text = format_rate(rate);
  return text.insert(text.find_first_not_of("0123456789."), " ");
}

std::string transport_of(const Scenario& scenario) {
  const scenario::Settings& settings = scenario.settings;
  const NicTraits& nic = scenario.traits.nic;
  std::string text(nic.transport.title);
  if (text.empty()) text = settings.nic.placement + " placement";
  if (nic.sprays) text += ", " + settings.nic.uet.spraying + " spraying";
  if (nic.has_congestion_control) text += ", " + settings.nic.congestion.scheme;
  if (settings.driver.queue_pairs > 1)
    text += ", " + count_of(settings.driver.queue_pairs, nic.transport.connection_name);
  if (settings.driver.clear_to_send) text += ", clear-to-send";
  if (scenario.format().security_header > 0) text += ", encrypted";
  if (settings.nic.multiplane) text += ", multiplane";
  return text;
}

Table heading(const Scenario& scenario) {
  const scenario::Settings& settings = scenario.settings;
  std::set<Rate> rates;
  std::set<Time> latencies;
  std::set<double> losses;
  for (const topology::Cable& cable : scenario.graph.cables) {
    rates.insert(scenario.rate_of(cable));
    latencies.insert(scenario.latency_of(cable));
    losses.insert(scenario.loss_of(cable));
  }
  const std::string switches =
      scenario.graph.switches.empty()
          ? ""
          : fmt::format("{} ({} routing), ", settings.switch_chip, settings.switches.routing);
  Table table;
  const std::string hosts = scenario.is_synthetic()
                                ? "sources and sinks in place of NICs"
                                : fmt::format("{} ({})", settings.nic_chip, transport_of(scenario));
  table.add({"Fabric", fmt::format("{}: {}{}", settings.fabric, switches, hosts)});
  table.add({"Topology", scenario.topology_summary});
  table.add({"Links",
             fmt::format(
                 "{}, {}{}", span_of(rates, readable_rate), span_of(latencies, readable_time),
                 *losses.rbegin() > 0
                     ? ", loss " + span_of(losses, [](double loss) { return fmt::to_string(loss); })
                     : "")});
  if (settings.host.has_pcie())
    table.add(
        {"Hosts",
         fmt::format("PCIe Gen{} x{}{}", settings.host.pcie.generation, settings.host.pcie.lanes,
                     settings.driver.staging.is_direct ? "" : ", staging through host memory")});
  if (const auto& front = scenario.front_end)
    table.add({"Front end",
               fmt::format("{} at {}, on a {}", front->settings.fabric,
                           readable_rate(front->settings.link.rate), front->topology_summary)});
  table.add({"Workload", scenario.workload_summary});
  add_job_list(table, scenario);
  for (const std::string& note : scenario.notes) table.add({"Note", note});
  return table;
}

void add_nic_stages(Table& table, const NicConfig& nic) {
  const NicStages stages = nic.stage_cycles();
  for (const NicPath path : {NicPath::Send, NicPath::Receive}) {
    table.add({"Note", fmt::format("a NIC {} in {}, or {}: {}",
                                   path == NicPath::Send ? "sends" : "receives",
                                   readable_time(nic.latency_of(path)),
                                   count_of(stages.sum(path), "cycle"), stages.describe(path))});
  }
}

template <class Value, class Format>
std::string spread_of(std::vector<Value> values, Format format) {
  std::sort(values.begin(), values.end());
  if (values.size() == 1) return format(values.front());
  return fmt::format("least {}, median {}, most {}", format(values.front()),
                     format((values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2),
                     format(values.back()));
}

void add_flows(Table& table, const std::vector<results::Flow>& flows) {
  std::vector<Time> times;
  std::vector<double> goodputs;
  for (const results::Flow& flow : flows) {
    if (!flow.start || !flow.finish) continue;
    times.push_back(*flow.finish - *flow.start);
    goodputs.push_back(8 * static_cast<double>(flow.bytes) / to_ns(times.back()));
  }
  if (times.size() < flows.size()) {
    table.add({"Finished", fmt::format("{} of {}", readable_count(times.size()),
                                       count_of(flows.size(), "flow"))});
  }
  if (times.empty()) return;
  table.add({"Flow time", spread_of(times, readable_time)});
  table.add({"Goodput", spread_of(goodputs, readable_goodput)});
}

void add_window(Table& table, const Scenario& scenario, const results::Window& window) {
  table.add({"Window", fmt::format("from {} to {}", readable_time(window.from),
                                   readable_time(window.until))});
  std::vector<double> goodputs;
  double sum = 0;
  for (const std::uint64_t bytes : window.flow_bytes) {
    sum +=
        goodputs.emplace_back(8 * static_cast<double>(bytes) / to_ns(window.until - window.from));
  }
  if (!goodputs.empty())
    table.add({"", fmt::format("flows: {}; together {}", spread_of(goodputs, readable_goodput),
                               readable_goodput(sum))});
  if (window.switches.empty()) return;
  results::Window::Switch sums;
  for (const results::Window::Switch& chip : window.switches) {
    sums.pauses_sent += chip.pauses_sent;
    sums.ecn_marks += chip.ecn_marks;
  }
  const auto deepest =
      std::ranges::max_element(window.switches, {}, &results::Window::Switch::deepest_queue);
  table.add({"", fmt::format("switches: {}, {}; the deepest queue was {} at {}",
                             count_of(sums.ecn_marks, "mark"), count_of(sums.pauses_sent, "pause"),
                             readable_size(deepest->deepest_queue),
                             scenario.graph.switches[deepest - window.switches.begin()].name)});
}

void add_bottlenecks(Table& table, const std::vector<results::Bottleneck>& bottlenecks) {
  std::map<std::string, std::size_t> pairs;
  for (const results::Bottleneck& item : bottlenecks) ++pairs[item.place.value_or("no switch")];
  if (pairs.empty()) return;
  const auto max =
      std::ranges::max_element(pairs, {}, [](const auto& item) { return item.second; });
  table.add({"CSIG", fmt::format("tags name {} as the bottleneck of {} of {}", max->first,
                                 readable_count(max->second),
                                 count_of(bottlenecks.size(), "pair of hosts", "pairs of hosts"))});
}

std::string detail_line(const results::Detail& detail) {
  if (detail.is_whole())
    return "loose: every packet was simulated, as transfers contend or more than links' rates "
           "matter";
  return fmt::format("loose: {} skipped as bursts, {} reused, {} simulated{}",
                     count_of(detail.skipped, "packet"), readable_count(detail.reused),
                     readable_count(detail.simulated),
                     detail.samples > 0 ? " in " + count_of(detail.samples, "sample") : "");
}

std::string packets_line(const Scenario& scenario, const Totals& totals) {
  std::string line =
      fmt::format("{} data, {} out of order, {} dropped, {} resent",
                  readable_count(totals.data_packets), readable_count(totals.out_of_order),
                  readable_count(totals.drops), readable_count(totals.retransmits));
  if (scenario.is_synthetic())
    line = fmt::format("{} sent, {} dropped", readable_count(totals.data_packets),
                       readable_count(totals.drops));
  // Programs set their own timeouts.
  const std::string rto =
      scenario.runs_programs
          ? ""
          : fmt::format(" of {} (nic.timeout)", readable_time(scenario.settings.nic.retry.timeout));
  for (const std::string& mention : mention_totals(totals, rto)) line += ", " + mention;
  return line;
}

std::string run_line(const results::Results& results) {
  std::string line = fmt::format("{:.2f} s of CPU, {} MiB", results.cpu_seconds,
                                 readable_count(results.peak_rss_bytes / 1_MiB));
  if (results.processes > 1) {
    line += fmt::format(" in the largest of {} processes, {:.2f} s by the clock", results.processes,
                        results.wall_seconds);
  }
  return results.rtl_cycles > 0 ? line + ", " + count_of(results.rtl_cycles, "RTL cycle") : line;
}

void add_rtl_links(Table& table, const Scenario& scenario,
                   const std::vector<results::RtlBlock>& blocks) {
  for (const auto& [link, counters] : blocks) {
    std::string line = fmt::format("{} from {}: {}", scenario.settings.rtl_link.design_name, link,
                                   count_of(counters.frames_in, "frame"));
    for (const auto& [count, what] :
         {std::pair(counters.marked, "marked"), std::pair(counters.rewritten, "rewritten"),
          std::pair(counters.damaged, "damaged"), std::pair(counters.dropped, "dropped"),
          std::pair(counters.duplicated, "duplicated")}) {
      if (count > 0) line += fmt::format(", {} {}", readable_count(count), what);
    }
    if (counters.frames_out > 0) {
      const bool varies = counters.min_latency < counters.max_latency;
      line +=
          fmt::format("; latency {}{}", varies ? readable_count(counters.min_latency) + " to " : "",
                      count_of(counters.max_latency, "cycle"));
    }
    table.add({"RTL link", line});
  }
}

std::string keys_from(const Scenario& scenario, Origin origin, std::string_view title) {
  Table table;
  for (const plan::ResolvedKey& entry : scenario.keys) {
    if (entry.origin != origin) continue;
    std::string value = printable(to_text(entry.value));
    if (entry.key == scenario::kFlowsKey) value = count_of(scenario.workload.flows.size(), "flow");
    if (scenario.lists.contains(entry.key))
      value = count_of(scenario.lists.at(entry.key).size(), "entry", "entries");
    table.add({entry.key, value, entry.basis});
  }
  const std::string rows = table.text(2);
  return rows.empty() ? "" : fmt::format("\n{}\n{}", title, rows);
}

}  // namespace

std::string readable_goodput(double gigabits) {
  return fmt::format("{:.{}f} Gb/s", gigabits, gigabits < 10 ? 3 : 1);
}

std::vector<std::string> mention_totals(const Totals& totals, const std::string& after_timeouts) {
  auto rows = std::to_array(kTotals);
  std::ranges::stable_sort(rows, {}, [](const auto& row) { return row.mention.position; });
  std::vector<std::string> mentions;
  for (const auto& [field, name, mention] : rows) {
    if (mention.one.empty() || totals.*field == 0) continue;
    mentions.push_back(count_of(totals.*field, mention.one, mention.many) +
                       (field == &Totals::timeouts ? after_timeouts : ""));
  }
  return mentions;
}

std::string run_summary(const Scenario& scenario, const results::Results& results) {
  Table table = heading(scenario);
  table.add({});
  const bool complete = results.status == results::Status::Complete;
  table.add({"Result", complete
                           ? "complete in " + readable_time(results.finish) +
                                 (scenario.runs_programs ? " of simulated time" : "")
                           : fmt::format("{}; the last operation to finish did so at {}",
                                         results::kStatusNames[static_cast<int>(results.status)],
                                         readable_time(results.finish))});
  if (results.front_end) {
    table.add({"", fmt::format("the front end took {}; all below but the jobs is the back end's",
                               readable_time(results.front_end->finish))});
  }
  add_why(table, results.why);
  if (results.synthetic) add_synthetic(table, *results.synthetic, results.why);
  add_programs(table, results.programs);
  add_flows(table, results.flows);
  add_jobs(table, results.jobs);
  add_collectives(table, scenario, results.collectives);
  if (complete && !results.flows.empty() && scenario.settings.nic.carries_payload)
    table.add({"Data", "every byte arrived intact"});
  if (results.detail) table.add({"Detail", detail_line(*results.detail)});
  if (results.has_moved_packets()) table.add({"Packets", packets_line(scenario, results.totals)});
  add_rtl_links(table, scenario, results.rtl_links);
  if (results.totals.scale_up_bytes > 0) {
    table.add({"Servers", fmt::format("{} of {} stayed on scale-up links",
                                      readable_size(results.totals.scale_up_bytes),
                                      readable_size(results.totals.delivered_bytes))});
  }
  if (!results.synthetic) add_latency(table, results.latency);
  add_bottlenecks(table, results.bottlenecks);
  if (results.window) add_window(table, scenario, *results.window);
  for (const std::string& fallback : results.fallbacks) table.add({"Fallback", fallback});
  add_faults(table, scenario, results);
  for (const results::Incident& incident : results.incidents)
    table.add({"Incident", incident.description});
  add_chips(table, scenario);
  add_bill(table, scenario);
  if (complete && results.has_moved_packets())
    table.add({"Audit", "every packet, cell, credit and slot is accounted for"});
  table.add({"Run", run_line(results)});
  return table.text();
}

std::string bench_heading(const Scenario& largest) {
  Table table = heading(largest);
  table.add(
      {"Note",
       "the workload above is the last row's; in place and out of place are taken to be the same"});
  return table.comment();
}

std::string check_summary(const Scenario& scenario) {
  Table table = heading(scenario);
  add_nic_stages(table, scenario.settings.nic);
  const bool listed = scenario.lists.contains(scenario::kCollectivesKey);
  for (std::size_t index = 0; listed && index < scenario.lists.at(scenario::kCollectivesKey).size();
       ++index) {
    table.add({std::to_string(index + 1), describe(scenario.workload.collectives[index])});
  }
  return fmt::format("{} is valid.\n\n", printable(scenario.name)) + table.text() +
         bill_section(scenario) + chips_section(scenario) +
         keys_from(scenario, Origin::Given, "Read") +
         keys_from(scenario, Origin::Derived, "Derived") +
         keys_from(scenario, Origin::Published, "Published") +
         keys_from(scenario, Origin::Assumed, "Assumed") +
         keys_from(scenario, Origin::Default, "Defaults");
}

}  // namespace weft::report
