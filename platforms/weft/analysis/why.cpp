#include "weft/analysis/why.h"

namespace weft::analysis {
namespace {

void weigh_library(const workload::TimeSplit& split, Time finish, Bottlenecks& bottlenecks) {
  const auto add = [&](std::string_view resource, Time part, const char* what) {
    bottlenecks.add_work(
        resource, scaled(finish, to_ps(part) / to_ps(std::max(split.total(), 1_ps))), [what] {
          return Bottlenecks::Words{"", what};
        });
  };
  add("gpu", split.gpu, "the GPU: the library's kernel is copying, summing and synchronising");
  add("proxy", split.proxy, "the library: a CPU is passing messages between a GPU and its NIC");
  add("software", split.cpu, "MPI: a core is posting, copying and summing messages");
}

/// Synthetic traffic has no work to finish, and so no ideal time.
void explain_throughput(const runtime::Outcome& outcome, const results::Synthetic& traffic,
                        results::Results& results) {
  if (results.status != results::Status::Complete || results.finish == 0_ps) return;
  Bottlenecks bottlenecks(results.finish, 2 * traffic.unloaded);
  weigh_network(outcome, bottlenecks);
  std::vector<results::Limit>& limits = results.why.limits = bottlenecks.ranked();
  if (traffic.is_saturated) return;
  limits.insert(limits.begin(),
                {"load", "", 1, "the load: the fabric keeps up with its sources (workload.load)"});
}

}  // namespace

std::string link_name(const topology::Graph& graph, const topology::End& from) {
  const topology::Node& node = graph.node(from);
  return (node.ports.size() > 1 ? graph.port_name(from) : node.name) + " to " +
         graph.node(graph.peer(from)).name;
}

Time busiest_link(const runtime::Outcome& outcome) {
  Time max{0};
  outcome.for_each_port([&](const topology::End& end) { max = std::max(max, outcome.busy(end)); });
  return max;
}

void explain_pace(const runtime::Outcome& outcome, results::Results& results) {
  const Time finish = results.finish;
  results.limit = find_host_limit(outcome);
  if (outcome.chips) {
    results.latency = break_down_latency(outcome, *outcome.chips);
    results.switch_blocks = list_switch_blocks(outcome, *outcome.chips);
  }
  if (outcome.synthetic) return explain_throughput(outcome, *outcome.synthetic, results);
  const Ideal ideal = find_ideal(outcome);
  results.why = {ideal.time, ideal.basis};
  if (results.status != results::Status::Complete || finish == 0_ps) return;

  results.why.achieved = to_ns(ideal.time) / to_ns(finish);
  Time one_way{0};
  for (const results::Hop& hop : results.latency)
    one_way += scaled(hop.total() - hop.queue, hop.crossings);
  Bottlenecks bottlenecks(finish, 2 * one_way);
  weigh_network(outcome, bottlenecks);
  weigh_hosts(outcome, results, bottlenecks);
  if (results.collectives.size() == 1 && results.collectives.front().split)
    weigh_library(results.collectives.front().split.value(), finish, bottlenecks);
  bottlenecks.add_stall("workload", ideal.time - ideal.unscheduled, ideal.unscheduled, [] {
    return Bottlenecks::Words{"", "the workload: it offers nothing more until its next start time"};
  });
  results.why.limits = bottlenecks.ranked();
}

}  // namespace weft::analysis
