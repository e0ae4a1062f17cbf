#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <set>

#include "weft/core/text.h"
#include "weft/results/sweep.h"

namespace weft::results {
namespace {

using enum Sweep::Figure::Unit;

/// Every sweep has these columns, whatever its workload.
std::vector<Sweep::Figure> usual_figures() {
  return {{"finish_ns", "finish time", Nanoseconds},
          {"ideal_ns", "ideal time", Nanoseconds},
          {"achieved", "fraction of the ideal", Fraction, true},
          {"algbw_GBps", "algorithm bandwidth", GigabytesPerSecond, true},
          {"busbw_GBps", "bus bandwidth", GigabytesPerSecond, true},
          {"flow_mean_ns", "mean flow time", Nanoseconds},
          {"flow_p50_ns", "median flow time", Nanoseconds},
          {"flow_p99_ns", "p99 flow time", Nanoseconds},
          {"flow_max_ns", "longest flow time", Nanoseconds},
          {"job_mean_ns", "job time", Nanoseconds},
          {"job_p99_ns", "p99 job time", Nanoseconds},
          {"job_exposed_ns", "exposed communication", Nanoseconds},
          {"job_tokens_per_s", "tokens a second", Number, true},
          {"job_slowdown", "slowdown", Number},
          {"hosts", "hosts"},
          {"switches", "switches"},
          {"links", "links"},
          {"host_Gbps", "a host's link rate in Gb/s", Number, true}};
}

/// The fields of a result's `synthetic` that are columns.
std::vector<Sweep::Figure> synthetic_figures() {
  return {{"offered", "offered load", Fraction},
          {"accepted", "throughput", Fraction, true},
          {"latency_ns", "mean latency", Nanoseconds},
          {"latency_p50_ns", "median latency", Nanoseconds},
          {"latency_p99_ns", "p99 latency", Nanoseconds},
          {"wait_ns", "mean wait", Nanoseconds},
          {"saturated", "saturated"},
          {"goodput_Gbps", "a port's goodput in Gb/s", Number, true},
          {"packets_per_s", "a port's packets a second", Number, true}};
}

/// One of those, a total, a line of the bill, or a figure of one job among several.
Sweep::Figure other_figure(const std::string& name) {
  for (const Sweep::Figure& figure : synthetic_figures()) {
    if (figure.name == name) return figure;
  }
  Sweep::Figure figure{name, name, name.ends_with("_ns") ? Nanoseconds : Number,
                       name.ends_with("_per_s")};
  std::replace(figure.label.begin(), figure.label.end(), '_', ' ');
  return figure;
}

void add_numbers(Measures& measures, const boost::json::value& fields, const std::string& prefix) {
  for (const auto& field : fields.as_object()) {
    if (field.value().is_number())
      measures.figures.emplace_back(prefix + std::string(field.key()),
                                    field.value().to_number<double>());
  }
}

void add_flows(Measures& measures, const std::vector<Flow>& flows) {
  std::vector<double> times;
  for (const Flow& flow : flows) {
    if (flow.start && flow.finish) times.push_back(to_ns(*flow.finish - *flow.start));
  }
  if (times.empty()) return;
  std::sort(times.begin(), times.end());
  const auto percentile = [&](std::size_t rank) {
    return times[ceil_div(times.size() * rank, std::size_t{100}) - 1];
  };
  const double sum = std::accumulate(times.begin(), times.end(), 0.0);
  measures.figures.insert(measures.figures.end(),
                          {{"flow_mean_ns", sum / static_cast<double>(times.size())},
                           {"flow_p50_ns", percentile(50)},
                           {"flow_p99_ns", percentile(99)},
                           {"flow_max_ns", times.back()}});
}

/// If flows start at set times, the last start decides the finish time more than the fabric does.
bool has_timed_starts(const plan::Scenario& scenario) {
  const auto& flows = scenario.workload.flows;
  return std::any_of(flows.begin(), flows.end(),
                     [&](const workload::Flow& flow) { return flow.start != flows.front().start; });
}

void add_job(Measures& measures, const Job& job, const std::string& prefix) {
  const auto add = [&](const char* name, std::optional<double> value) {
    if (value) measures.figures.emplace_back(prefix + name, *value);
  };
  if (!job.times) return;
  add("mean_ns", to_ns(job.times->mean));
  add("p99_ns", to_ns(job.times->p99));
  if (job.exposed) add("exposed_ns", to_ns(*job.exposed));
  add("tokens_per_s", job.tokens_a_second);
  add("slowdown", job.slowdown());
  if (job.memory) add("memory_share", job.memory->share);
  if (job.forecast) add("days", job.forecast->days);
  if (!job.serving) return;
  add("output_tokens_per_s", job.serving->output_tokens_a_second);
  if (const std::optional<Job::Times>& token = job.serving->token) {
    add("token_mean_ns", to_ns(token->mean));
    add("token_p99_ns", to_ns(token->p99));
  }
}

void add_workload(Measures& measures, const plan::Scenario& scenario, const Results& results) {
  add_flows(measures, results.flows);
  measures.headline = has_timed_starts(scenario) ? "flow_p99_ns" : "finish_ns";
  if (!results.jobs.empty() && results.jobs.front().times) {
    const Job& first = results.jobs.front();
    add_job(measures, first, "job_");
    measures.headline = "job_mean_ns";
    measures.job_time = first.name_of_time();
    if (results.jobs.size() > 1) {
      measures.job_time += " for " + quote(first.name);
      for (const Job& job : results.jobs) add_job(measures, job, "job." + job.name + ".");
    }
  }
  if (results.collectives.size() != 1 || results.collectives.front().bus_bandwidth() == 0) return;
  measures.figures.emplace_back("algbw_GBps", results.collectives.front().algorithm_bandwidth());
  measures.figures.emplace_back("busbw_GBps", results.collectives.front().bus_bandwidth());
  const bool is_all =
      results.flows.empty() && results.jobs.size() <= 1 &&
      (results.jobs.empty() || results.jobs.front().kind == results.collectives.front().kind);
  if (is_all) measures.headline = "busbw_GBps";
}

void add_synthetic(Measures& measures, const boost::json::value& fields) {
  for (const Sweep::Figure& figure : synthetic_figures()) {
    const boost::json::value& value = fields.at(figure.name);
    if (value.is_bool()) measures.figures.emplace_back(figure.name, value.get_bool() ? 1 : 0);
    if (value.is_number()) measures.figures.emplace_back(figure.name, value.to_number<double>());
  }
  const bool has_latency = !fields.at("saturated").as_bool() && fields.at("latency_ns").is_number();
  measures.headline = has_latency ? "latency_ns" : "accepted";
}

/// Over loads, the latency, and over sizes, the throughput. Otherwise latencies compare only if no
/// point is saturated.
std::string synthetic_headline(const Sweep& sweep, const std::set<std::string>& headlines) {
  if (sweep.varies("workload.load") && headlines.contains("latency_ns")) return "latency_ns";
  return headlines.contains("accepted") || sweep.varies("workload.size") ? "accepted"
                                                                         : "latency_ns";
}

}  // namespace

Measures measure(const plan::Scenario& scenario, const Results& results,
                 const boost::json::object& json) {
  Measures measures;
  for (const char* name : {"hosts", "switches", "links"})
    measures.figures.emplace_back(name, json.at(name).to_number<double>());
  const std::uint64_t bits = scenario.rate_of(scenario.graph.hosts.front()).bits_per_second;
  measures.figures.emplace_back("host_Gbps", static_cast<double>(bits) / 1e9);
  if (!results.synthetic) measures.figures.emplace_back("ideal_ns", to_ns(results.why.ideal));
  add_numbers(measures, json.at("totals"), "");
  add_numbers(measures, json.at("bill"), "bill_");
  for (const auto& chip : json.at("chips").as_object()) {
    for (const char* name : {"memory_bits", "area_mm2", "power_w"}) {
      measures.figures.emplace_back(fmt::format("{}_{}", std::string_view(chip.key()), name),
                                    chip.value().at(name).to_number<double>());
    }
  }
  if (results.status != Status::Complete) return measures;

  measures.figures.emplace_back("finish_ns", to_ns(results.finish));
  if (results.why.achieved) measures.figures.emplace_back("achieved", *results.why.achieved);
  results.synthetic ? add_synthetic(measures, json.at("synthetic"))
                    : add_workload(measures, scenario, results);
  std::set<std::string> algorithms;
  for (const Collective& collective : results.collectives) algorithms.insert(collective.algorithm);
  measures.algorithms = fmt::to_string(fmt::join(algorithms, " and "));
  return measures;
}

void add_figures(Sweep& sweep, const std::vector<Measures>& measures) {
  sweep.figures = usual_figures();
  std::map<std::string, std::size_t> columns;
  for (const Sweep::Figure& figure : sweep.figures) columns.emplace(figure.name, columns.size());
  std::set<std::string> headlines;
  std::set<std::string> job_times;
  for (const Measures& point : measures) {
    for (const auto& [name, value] : point.figures) {
      if (columns.emplace(name, columns.size()).second) sweep.figures.push_back(other_figure(name));
    }
    if (!point.headline.empty()) headlines.insert(point.headline);
    if (!point.job_time.empty()) job_times.insert(point.job_time);
  }
  for (std::size_t point = 0; point < measures.size(); ++point) {
    auto& figures = sweep.points[point].figures;
    figures.resize(columns.size());
    for (const auto& [name, value] : measures[point].figures) figures[columns.at(name)] = value;
  }
  if (job_times.size() == 1) {
    sweep.figures[columns.at("job_mean_ns")].label = "mean " + *job_times.begin();
    sweep.figures[columns.at("job_p99_ns")].label = "p99 " + *job_times.begin();
  }
  const bool agree = headlines.size() == 1 && job_times.size() <= 1;
  sweep.headline = columns.at(agree ? *headlines.begin() : "finish_ns");
  if (columns.contains("accepted"))
    sweep.headline = columns.at(synthetic_headline(sweep, headlines));
}

}  // namespace weft::results
