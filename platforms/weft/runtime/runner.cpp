#include "weft/runtime/runner.h"

#include <fmt/format.h>

#include "weft/core/quantity.h"
#include "weft/runtime/host_data.h"
#include "weft/workload/programs.h"

namespace weft::runtime {

using topology::NodeKind;

Runner::Runner(RunState& run, std::uint32_t host, Calendar& calendar, Carrier& carrier,
               HostData* data)
    : run_(run),
      host_(host),
      carrier_(carrier),
      data_(data),
      meter_(host),
      flows_(run.flow_index, host),
      sequencer_(
          run, host, calendar, graph_, meter_,
          data != nullptr && run.scenario.settings.nic.carries_payload
              ? static_cast<CallMemory*>(this)
              : nullptr,
          [this](Id id) {
            const std::uint32_t collective = std::get<workload::Join>(graph_[id]).collective;
            if (data_ != nullptr) data_->end_call(run_.scenario.workload.collectives[collective]);
            finish(id);
          },
          [this] { run_ready(); }),
      boot_(calendar, Phase::Software, [this] { boot(); }),
      sleepers_(calendar, Phase::Software,
                [this](Id id) {
                  finish(id);
                  run_ready();
                }),
      remote_signals_(calendar, Phase::Software,
                      [this](RemoteSignal signal) {
                        if (signal.is_tag) return on_arrived(signal.number, 0);
                        count_signal(signal.number);
                        run_ready();
                      }),
      loans_(calendar, Phase::Software, [this](const Loan& loan) { on_loan(loan); }) {
  boot_.at(0_ps);
}

void Runner::boot() {
  const workload::Workload& work = run_.scenario.workload;
  flows_.start(graph_);
  add_collectives(graph_, work, run_.memberships[host_]);
  for (const auto& [index, rank] : run_.job_memberships[host_]) {
    if (!work.runs(index)) continue;
    const workload::Job& job = work.jobs[index];
    jobs_.emplace_back(job.activity->program({job, rank, run_.jobs[index], work.collectives}))
        ->start(graph_);
  }
  run_ready();
}

void Runner::run_ready() {
  if (std::exchange(is_running_, true)) return;
  while (const auto id = graph_.take_ready()) {
    const workload::Operation operation = graph_[*id];  // a copy, as finishing can grow the graph
    meter_.begin(*id, operation, now());
    std::visit([&](const auto& kind) { begin(*id, kind); }, operation);
  }
  is_running_ = false;
}

void Runner::finish(Id id) {
  last_finish_ = now();
  meter_.end(id, graph_[id], last_finish_);
  if (const auto loan = lent_.empty() ? lent_.end() : lent_.find(id); loan != lent_.end()) {
    pass(*loan->second.borrower, loan->second);
    lent_.erase(loan);
  }
  graph_.finish(id, last_finish_);
}

void Runner::borrow_nic(Id id, std::uint32_t lender, const workload::Operation& operation) {
  pass(*run_.runners[lender], {this, id, operation});
}

void Runner::pass(Runner& to, const Loan& loan) {
  to.loans_.add_ranked(now() + run_.scenario.settings.server.link.latency,
                       std::uint64_t{host_} << 32 | loans_passed_++, loan);
}

void Runner::on_loan(const Loan& loan) {
  if (loan.operation) {
    lent_[graph_.add_detached(*loan.operation)] = {loan.borrower, loan.id};
  } else {
    finish(loan.id);
  }
  run_ready();
}

void Runner::begin(Id id, const workload::Write& write) {
  if (write.via && write.via != host_) return borrow_nic(id, *write.via, write);
  if (write.flow) run_.flows[*write.flow].start = now();
  run_.bytes_due += write.extent.bytes - write.request_bytes;
  const bool stays_in_server = run_.scenario.share_server(host_, write.host);
  if (!write.is_read)
    (stays_in_server ? meter_.scale_up_bytes_sent : meter_.fabric_bytes_sent) += write.extent.bytes;
  carrier_.start(id, write);
}

void Runner::begin(Id id, const workload::Aggregate& aggregate) {
  if (carrier_.has_abandoned(aggregate.tree)) return finish(id);
  if (!aggregate.request.withholds_data &&
      run_.scenario.faults.tree_lost_at(aggregate.tree) == kNever)
    meter_.fabric_bytes_sent += aggregate.extent.bytes;
  carrier_.start(id, aggregate);
}

void Runner::on_done(Id id, Failure failure) {
  const auto* const aggregate = std::get_if<workload::Aggregate>(&graph_[id]);
  const bool is_abandoned = aggregate != nullptr && carrier_.has_abandoned(aggregate->tree);
  if (failure != Failure::None && !is_abandoned) {
    failures_[id] = failure;
    return;
  }
  const auto* const write = std::get_if<workload::Write>(&graph_[id]);
  if (write != nullptr && write->flow) run_.flows[*write->flow].finish = now();
  finish(id);
  run_ready();
}

void Runner::begin(Id id, const workload::Receive& receive) {
  if (receive.via && receive.via != host_) return borrow_nic(id, *receive.via, receive);
  mailbox_.expect(receive.tag, receive.bytes, id);
  match(receive.tag);
}

void Runner::on_arrived(std::uint32_t tag, std::uint64_t bytes) {
  mailbox_.arrive(tag, bytes);
  match(tag);
  run_ready();
}

void Runner::on_replayed(Id id) {
  meter_.sending.end(now());
  sequencer_.end(workload::Join(std::get<workload::Join>(graph_[id])));
  run_ready();
}

void Runner::match(std::uint32_t tag) {
  while (const auto receive = mailbox_.take(tag)) finish(*receive);
}

// Whichever domain writes last, the latest write is known by then, and no GPU has run past it by
// the links' latency.
void Runner::begin(Id id, const workload::Notify& notify) {
  const std::uint32_t first = notify.hosts[notify.ranks.front()];
  Time written = now();
  if (notify.writers > 1) {
    const auto entry = run_.counts.try_emplace({first, notify.tag, notify.round}).first;
    auto& [writers, latest] = entry->second;
    written = latest = std::max(latest, written);
    if (++writers < notify.writers) return finish(id);
    run_.counts.erase(entry);
  }
  if (notify.ranks.size() == 1 && first == host_) {
    on_arrived(notify.tag, 0);
    return finish(id);
  }
  const Time arrives = written + run_.scenario.settings.server.link.latency;
  for (const std::uint32_t rank : notify.ranks) {
    run_.runners[notify.hosts[rank]]->remote_signals_.add_ranked(
        arrives, std::uint64_t{1} << 32 | notify.tag, {true, notify.tag});
  }
  finish(id);
}

std::span<std::uint8_t> Runner::bytes(std::uint32_t host, workload::Extent extent) {
  return run_.runners[host]->data_->bytes(extent);
}

void Runner::read_input(std::uint64_t address, std::uint64_t offset,
                        std::span<std::uint8_t> bytes) {
  data_->read_input(address, offset, bytes);
}

void Runner::begin(Id id, const workload::Load& load) {
  if (data_ != nullptr) data_->load(load);
  finish(id);
}

void Runner::begin(Id id, const workload::Copy& copy) {
  if (data_ != nullptr) data_->copy(copy);
  finish(id);
}

void Runner::begin(Id id, const workload::Combine& combine) {
  if (data_ != nullptr) data_->combine(combine);
  finish(id);
}

void Runner::begin(Id id, const workload::Delay& delay) {
  begin(id, workload::Sleep{now() + delay.duration});
}

void Runner::begin(Id id, const workload::Sleep& sleep) {
  if (sleep.until > now()) return sleepers_.add(sleep.until, id);
  finish(id);
}

// Every host that waits on a trigger counts its signals for itself.
void Runner::begin(Id id, const workload::Signal& signal) {
  const Time arrives = now() + run_.scenario.settings.sim.control_latency;
  for (const std::uint32_t listener : run_.flow_index.listeners[signal.trigger]) {
    if (listener == host_) {
      count_signal(signal.trigger);
    } else if (Runner* const runner = run_.runners[listener]) {
      runner->hear_signal(arrives, signal.trigger);
    } else {
      run_.other_processes->send_signal(arrives, listener, signal.trigger);
    }
  }
  finish(id);
}

void Runner::begin(Id id, const workload::Await& await) {
  Trigger& trigger = triggers_[await.trigger];
  if (trigger.signals >= await.signals) return finish(id);
  trigger.waiting.emplace(await.signals, id);
}

void Runner::count_signal(std::uint32_t index) {
  Trigger& trigger = triggers_[index];
  const auto [first, last] = trigger.waiting.equal_range(++trigger.signals);
  for (auto waiter = first; waiter != last; ++waiter) finish(waiter->second);
  trigger.waiting.erase(first, last);
}

std::string Runner::describe(const workload::Operation& operation) const {
  const workload::Workload& work = run_.scenario.workload;
  if (const auto* write = std::get_if<workload::Write>(&operation)) {
    return fmt::format("its write of {} to {}", readable_size(write->extent.bytes),
                       run_.host_name(write->host));
  }
  if (const auto* receive = std::get_if<workload::Receive>(&operation))
    return fmt::format("{} from {}", readable_size(receive->bytes), run_.host_name(receive->host));
  if (const auto* await = std::get_if<workload::Await>(&operation)) {
    const workload::Flow& flow = work.flows[await->flow];
    return fmt::format("trigger {} ({} of {} so far), to start flow {}->{} on line {}",
                       work.trigger_ids[await->trigger], triggers_.at(await->trigger).signals,
                       count_of(await->signals, "signal"), flow.source, flow.destination,
                       flow.line);
  }
  const topology::Graph& graph = run_.scenario.graph;
  return "an answer from the aggregation node of " +
         graph.node(graph.peer({NodeKind::Host, host_, 0})).name;
}

SoftwareState Runner::state(Time finish) const {
  SoftwareState state{.finished = finished(),
                      .lost_work = !failures_.empty(),
                      .sending = meter_.sending.total(finish),
                      .computing = meter_.computing.total(finish),
                      .overhead = meter_.overhead.total(finish),
                      .first_work = meter_.first_work,
                      .last_due = meter_.last_due,
                      .fabric_bytes_sent = meter_.fabric_bytes_sent,
                      .scale_up_bytes_sent = meter_.scale_up_bytes_sent};
  for (const Id id : graph_.running()) {
    if (std::holds_alternative<workload::Join>(graph_[id])) continue;  // it waits for its turn
    const auto failure = failures_.find(id);
    if (failure == failures_.end()) {
      state.waits.push_back(
          fmt::format("{} waits for {}", run_.host_name(host_), describe(graph_[id])));
    } else if (failure->second != Failure::Flushed) {
      state.failures.push_back(fmt::format("{} gave up waiting for {}: {}", run_.host_name(host_),
                                           describe(graph_[id]), weft::describe(failure->second)));
    }
  }
  return state;
}

}  // namespace weft::runtime
