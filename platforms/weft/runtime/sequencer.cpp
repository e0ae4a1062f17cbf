#include "weft/runtime/sequencer.h"

namespace weft::runtime {

using workload::Join;
using workload::kNoOperation;

Sequencer::Sequencer(RunState& run, std::uint32_t host, Calendar& calendar,
                     workload::OperationGraph& graph, HostMeter& meter,
                     workload::CallMemory* memory, std::function<void(Id)> finish,
                     std::function<void()> run_ready)
    : run_(run),
      work_(run.scenario.workload),
      graph_(graph),
      meter_(meter),
      memory_(memory),
      finish_(std::move(finish)),
      run_ready_(std::move(run_ready)),
      launches_(calendar, Phase::Software,
                [this](Id id) {
                  meter_.overhead.end(launches_.now());
                  expand(id);
                  run_ready_();
                }),
      news_(calendar, Phase::Software, [this](const workload::Membership& member) {
        on_tree_news(member);
        run_ready_();
      }) {
  for (const workload::Membership& member : run.memberships[host]) {
    const workload::Collective& job = work_.collectives[member.group];
    if (!job.fallback) continue;
    const Time latency = run.scenario.settings.sim.control_latency;
    for (const Time delay : {0_ps, latency})
      news_.add(run.scenario.tree_lost_at(job) + delay, member);
  }
}

void Sequencer::step(Id id, const Join& join) {
  if (graph_.is_expanded(id)) return end(join);
  states_[join.collective].waiting.push_back(id);
  start_next(join);
}

void Sequencer::start_next(const Join& join) {
  State& state = states_[join.collective];
  if (state.running != kNoOperation || state.waiting.empty() || state.tree == Tree::Lost) return;
  const Id id = state.running = state.waiting.front();
  state.waiting.erase(state.waiting.begin());
  const std::uint64_t call = state.started++;
  const Time now = launches_.now();
  RunState::Calls& calls = run_.collectives[join.collective];
  calls.first_join = std::min(calls.first_join, now);
  if (work_.collectives[join.collective].calls > 0) tickets_[id] = {join.collective, call, now};
  if (state.tree == Tree::Replaced && call >= calls.started_by_any) return end(join);
  state.joined = now;
  // The CPU enqueues one call after another, without waiting for the GPU.
  const workload::Collective& coll = work_.collectives[join.collective];
  cpu_free_at_ = std::max(cpu_free_at_.value_or(now), coll.start) + coll.enqueue_time;
  const Time launch = std::max(now, *cpu_free_at_) + work_.launch_overhead + coll.kernel_time;
  if (launch == now) return expand(id);
  meter_.overhead.begin(now);
  launches_.add(launch, id);
}

void Sequencer::expand(Id id) {
  const Join join = std::get<Join>(graph_[id]);
  if (run_.replayer != nullptr && run_.replayer->take(id, join))
    return meter_.sending.begin(launches_.now());
  const workload::Collective& coll = work_.collectives[join.collective];
  const State& state = states_[join.collective];
  const bool is_first = state.started == 1;
  const bool is_traced = is_first && coll.is_listed && run_.traces_paths;
  graph_.expand(id, method_of(coll).program(
                        {coll, join.rank, coll.address + (is_first ? 0 : workload::kRepeatsBase),
                         state.joined, launches_.now(), is_first ? memory_ : nullptr,
                         is_traced ? &run_.collectives[join.collective].path : nullptr}));
}

void Sequencer::end(const Join& join) {
  State& state = states_[join.collective];
  state.has_ended = state.tree == Tree::Lost;
  if (state.has_ended) return;
  const Id id = std::exchange(state.running, kNoOperation);
  ++state.finished;
  const workload::Collective& job = work_.collectives[join.collective];
  if (state.tree == Tree::Replaced) {
    graph_.restart(id, Join{job.fallback.value(), join.rank});
    return start_next(join);
  }
  if (const auto entry = tickets_.extract(id)) {
    const Ticket& ticket = entry.mapped();
    meter_.add_span({.kind = HostMeter::Span::Kind::Collective,
                     .subject = ticket.collective,
                     .bytes = work_.collectives[ticket.collective].bytes,
                     .start = ticket.joined,
                     .finish = launches_.now()});
    workload::Tally& tally = run_.collectives[ticket.collective].tally;
    tally.add(ticket.call, {{ticket.joined, launches_.now()}, job.ranks()});
    // A benchmark's earlier calls are its warm-up.
    const workload::Collective& timed = work_.collectives[ticket.collective];
    if (join.rank < timed.timed_ranks && ticket.call + 1 == timed.calls)
      tally.exposed += (launches_.now() - ticket.joined).count();
  }
  finish_(id);
  start_next(join);
}

void Sequencer::on_tree_news(const workload::Membership& member) {
  State& state = states_[member.group];
  RunState::Calls& calls = run_.collectives[member.group];
  if (state.tree == Tree::Sound) {
    state.tree = Tree::Lost;
    calls.hear(state.finished, state.started);
    if (run_.other_processes != nullptr)
      run_.other_processes->send_progress(member.group, state.finished, state.started);
    return;
  }
  state.tree = Tree::Replaced;
  for (std::uint64_t call = calls.finished_by_all; call < state.finished; ++call)
    graph_.add(Join{work_.collectives[member.group].fallback.value(), member.rank});
  const Join join{member.group, member.rank};
  state.has_ended ? end(join) : start_next(join);
}

}  // namespace weft::runtime
