#include "weft/cycle/measure/sampler.h"

#include <numeric>

#include "weft/analysis/why.h"
#include "weft/cycle/measure/measure.h"
#include "weft/mpi/share.h"
#include "weft/runtime/runner.h"

namespace weft::cycle {
namespace {

using results::Recording;
using topology::End;

constexpr std::size_t kMaxSteps = 256;
constexpr std::size_t kMinSteps = 32;
constexpr std::size_t kMaxPortSteps = std::size_t{1} << 21;
constexpr std::size_t kMaxFlows = 32;
constexpr std::size_t kMaxPorts = 64;

constexpr std::pair<std::uint64_t Totals::*, Recording::Series Recording::*> kCounts[] = {
    {&Totals::delivered_bytes, &Recording::delivered_bytes},
    {&Totals::pauses, &Recording::pauses},
    {&Totals::ecn_marks, &Recording::ecn_marks},
    {&Totals::drops, &Recording::drops},
    {&Totals::trims, &Recording::trims},
    {&Totals::retransmits, &Recording::retransmits}};

/// Starts from a lower bound on the run's time, so that few steps have to be merged later.
Time first_step(const plan::Scenario& scenario, std::size_t steps) {
  const std::uint64_t ports = std::max<std::uint64_t>(scenario.routes.first_address.back(), 1);
  Rate fastest = scenario.settings.link.rate;
  if (!scenario.graph.scale_up.server_of_host.empty())
    fastest = std::max(fastest, scenario.settings.server.link.rate);
  const Time min =
      fastest.time_for(static_cast<std::uint64_t>(bytes_moved(scenario.workload)) / ports);
  Time step = 10_ns;
  while (2 * step * static_cast<std::int64_t>(steps) <= min) step *= 2;
  return step;
}

float share(double nanoseconds, Time whole) {
  return whole > 0_ps ? static_cast<float>(std::clamp(nanoseconds / to_ns(whole), 0.0, 1.0)) : 0;
}

/// Takes ports in turn from three rankings: the busiest, the most stalled and the deepest queues.
std::vector<std::size_t> ports_to_show(const std::vector<Recording::Load>& loads) {
  const std::function<double(const Recording::Load&)> measures[] = {
      [](const Recording::Load& load) { return load.busy; },
      [](const Recording::Load& load) { return load.stalled; },
      [](const Recording::Load& load) { return static_cast<double>(load.deepest_queue); }};
  std::vector<std::vector<std::size_t>> rankings;
  for (const auto& measure : measures) {
    std::vector<std::size_t>& order = rankings.emplace_back(loads.size());
    std::iota(order.begin(), order.end(), 0);
    std::erase_if(order, [&](std::size_t port) { return measure(loads[port]) <= 0; });
    std::ranges::stable_sort(order, std::greater(),
                             [&](std::size_t port) { return measure(loads[port]); });
  }
  std::vector<std::size_t> chosen;
  for (std::size_t place = 0; place < kMaxPorts; ++place) {
    for (const std::vector<std::size_t>& order : rankings) {
      if (place < order.size() && chosen.size() < kMaxPorts &&
          std::find(chosen.begin(), chosen.end(), order[place]) == chosen.end())
        chosen.push_back(order[place]);
    }
  }
  return chosen;
}

}  // namespace

Sampler::Sampler(Platform& platform, bool keeps_spans)
    : platform_(platform),
      max_steps_(std::clamp(kMaxPortSteps / (platform.run.scenario.graph.cables.size() + 1) / 4 * 2,
                            kMinSteps, kMaxSteps)),
      step_(first_step(platform.run.scenario, max_steps_)),
      flow_bytes_(platform.run.flows.size()) {
  platform.for_each_port(
      [this](std::size_t index, const End&, const LinkPort&) { ports_.push_back(index); });
  port_times_.resize(ports_.size());
  const std::size_t followed = std::min(flow_bytes_.size(), kMaxFlows);
  for (std::size_t index = 0; index < followed; ++index)
    flows_.push_back(static_cast<std::uint32_t>(index * flow_bytes_.size() / followed));
  counts_.resize(std::size(kCounts) + followed);
  if (!keeps_spans) return;
  runtime::keep_spans(platform.run);
  follow_packets(platform);
}

Time Sampler::next() const {
  return is_done_ ? kNever : step_ * static_cast<std::int64_t>(steps_.size() + 1);
}

void Sampler::Step::absorb(const Step& later) {
  for (std::size_t index = 0; index < counts.size(); ++index) counts[index] += later.counts[index];
  for (std::size_t index = 0; index < ports.size(); ++index) {
    ports[index].busy_ns += later.ports[index].busy_ns;
    ports[index].stalled_ns += later.ports[index].stalled_ns;
    ports[index].queue_bytes = std::max(ports[index].queue_bytes, later.ports[index].queue_bytes);
  }
}

std::vector<double> Sampler::read_counts() {
  std::vector<double> sent;
  for (const std::uint32_t index : flows_) {
    const results::Flow& flow = platform_.run.flows[index];
    const auto& source = platform_.hosts[flow.source];
    if (source && flow.start && !flow.finish) source->carrier().report_progress(flow_bytes_);
    sent.push_back(static_cast<double>(source && flow.finish ? flow.bytes : flow_bytes_[index]));
  }
  const Totals totals = totals_so_far(platform_);
  std::vector<double> counts;
  for (const auto& [total, series] : kCounts) counts.push_back(static_cast<double>(totals.*total));
  for (const double bytes : mpi::combine_each(platform_.team, sent, std::plus()))
    counts.push_back(bytes);
  return counts;
}

Sampler::Step Sampler::take_step(Time now) {
  Step step{read_counts()};
  for (std::size_t index = 0; index < counts_.size(); ++index) {
    step.counts[index] = std::max(step.counts[index] - counts_[index], 0.0);
    counts_[index] += step.counts[index];
  }
  step.ports.reserve(port_times_.size());
  platform_.for_each_port([&](std::size_t, const End& end, const LinkPort& port) {
    const PortTimes times = port.times(now);
    const auto [busy, stalled] =
        std::exchange(port_times_[step.ports.size()], {times.busy, times.stalled});
    const std::uint64_t queue =
        end.kind == topology::NodeKind::Switch
            ? platform_.switches[end.node]->queues().take_recent_watermark(end.port)
            : 0;
    step.ports.push_back({static_cast<float>(to_ns(times.busy - busy)),
                          static_cast<float>(to_ns(times.stalled - stalled)),
                          static_cast<float>(queue)});
  });
  return step;
}

void Sampler::read(Time now) {
  if (steps_.size() == max_steps_) {
    for (std::size_t pair = 0; pair < max_steps_ / 2; ++pair) {
      steps_[2 * pair].absorb(steps_[2 * pair + 1]);
      std::swap(steps_[pair], steps_[2 * pair]);
    }
    steps_.resize(max_steps_ / 2);
    step_ *= 2;
    if (now < next()) return;
  }
  steps_.push_back(take_step(now));
  // Timers may run on for far longer than the workload did.
  const auto is_sending = [](TrafficGenerator* generator) { return !generator->is_stopped(); };
  const auto is_running = [](Host* host) { return !host->runner().finished(); };
  const bool is_draining = platform_.run.scenario.is_synthetic() && packets_outstanding() > 0;
  is_done_ = !mpi::any(
      platform_.team, std::ranges::any_of(platform_.own_hosts, is_running) ||
                          std::ranges::any_of(platform_.own_generators, is_sending) || is_draining);
}

Recording Sampler::report(const results::Results& results) {
  Recording recording{.step = step_, .end = results.finish};
  if (results.status != results::Status::Complete)
    recording.end = std::max(recording.end, step_ * static_cast<std::int64_t>(steps_.size()));
  if (steps_.empty()) recording.step = std::max(recording.end, step_);
  steps_.push_back(take_step(recording.end));
  while (steps_.size() > 1 &&
         recording.step * static_cast<std::int64_t>(steps_.size() - 1) >= recording.end) {
    steps_[steps_.size() - 2].absorb(steps_.back());
    steps_.pop_back();
  }
  for (const std::uint32_t flow : flows_) recording.flows.push_back({flow});
  for (const Step& step : steps_) {
    const double* count = step.counts.data();
    for (const auto& [total, series] : kCounts)
      (recording.*series).push_back(static_cast<float>(*count++));
    for (Recording::FlowRate& flow : recording.flows)
      flow.bytes.push_back(static_cast<float>(*count++));
    float deepest = 0;
    for (const PortStep& port : step.ports) deepest = std::max(deepest, port.queue_bytes);
    recording.deepest_queue_bytes.push_back(deepest);
  }
  recording.deepest_queue_bytes =
      mpi::combine_each(platform_.team, recording.deepest_queue_bytes, std::ranges::max);
  add_loads(recording);
  add_ports(recording);
  recording.stages = gather_packet_ways(platform_);
  runtime::take_spans(platform_.run, platform_.team, recording);
  return recording;
}

void Sampler::add_loads(Recording& recording) {
  std::vector<std::pair<std::size_t, Recording::Load>> own;
  platform_.for_each_port([&](std::size_t index, const End& end, const LinkPort& port) {
    const PortTimes times = port.times(recording.end);
    own.push_back(
        {index,
         {share(to_ns(times.busy), recording.end), share(to_ns(times.stalled), recording.end),
          end.kind == topology::NodeKind::Switch
              ? platform_.switches[end.node]->queues().watermark(end.port)
              : 0}});
  });
  recording.loads.resize(2 * platform_.run.scenario.graph.cables.size());
  for (const auto& part : mpi::gather(platform_.team, std::move(own))) {
    for (const auto& [index, load] : part) recording.loads[index] = load;
  }
}

void Sampler::add_ports(Recording& recording) {
  const topology::Graph& graph = platform_.run.scenario.graph;
  for (const std::size_t index : mpi::broadcast(platform_.team, ports_to_show(recording.loads))) {
    const topology::Cable& cable = graph.cables[index / 2];
    const End& end = index % 2 == 0 ? cable.a : cable.b;
    Recording::Port port{analysis::link_name(graph, end)};
    const auto place = std::ranges::lower_bound(ports_, index) - ports_.begin();
    Time left = recording.end;
    for (const Step& step : steps_) {
      if (!platform_.is_here(end)) break;
      const Time length = &step == &steps_.back() ? left : recording.step;
      left -= length;
      port.busy.push_back(share(step.ports[place].busy_ns, length));
      port.stalled.push_back(share(step.ports[place].stalled_ns, length));
      port.queue_bytes.push_back(step.ports[place].queue_bytes);
    }
    std::vector<Recording::Port> parts = mpi::gather(platform_.team, std::move(port));
    if (!parts.empty())
      recording.ports.push_back(std::move(parts[platform_.split.process_of(end)]));
  }
}

}  // namespace weft::cycle
