#include "weft/tracker/rtl_tracker.h"

#include "weft/nic/context/queue_pair.h"
#include "weft/tracker/answer_text.h"

namespace weft {

TrackerAnswer RtlTracker::track(QueuePair& pair, const TrackedPacket& packet, Time now) {
  constexpr TrackerAnswer kDiscard{PsnVerdict::BeyondWindow};
  const std::int64_t cycle = clock_.cycle_at(now) - kTrackerLatency;
  const std::optional<std::uint32_t> connection = connection_of(pair, cycle);
  if (!connection || has_failed_) return kDiscard;
  Issued issued{&pair, packet.psn};
  if (is_lockstep_) issued.reference = pair.reorder.tracker.track(packet);
  issue({*connection, false, packet}, issued, cycle);
  if (issued.reference) return *issued.reference;
  drain();
  // The NIC would take a cumulative PSN that no packet can explain, and then retry for minutes.
  if (last_answer_.advance >= packet.psns + design_.window ||
      last_answer_.expected != wire_psn(pair.reorder.expected.next() + last_answer_.advance)) {
    fail(pair, fmt::format("at cycle {}, for PSN {}, the RTL gave {}, which cannot follow a "
                           "cumulative PSN of {}",
                           cycle_, packet.psn, text_of(last_answer_),
                           wire_psn(pair.reorder.expected.next())));
  }
  return has_failed_ ? kDiscard : last_answer_;
}

// A queue pair takes an entry of the RAM with its first packet, so one that only sends takes none.
std::optional<std::uint32_t> RtlTracker::connection_of(const QueuePair& pair, std::int64_t cycle) {
  if (const auto found = connections_.find(&pair); found != connections_.end())
    return found->second;
  if (connections_.size() == design_.connections) {
    fail(pair, fmt::format("it holds {} connections, and all are in use; set nic.tracker: model, "
                           "or build with a larger -DWEFT_TRACKER_CONNECTIONS",
                           design_.connections));
    return std::nullopt;
  }
  if (!pins_) pins_ = design_.make();
  if (closed_.empty()) closed_.push_back(static_cast<std::uint32_t>(connections_.size()));
  const std::uint32_t connection = connections_[&pair] = closed_.back();
  closed_.pop_back();
  const std::uint32_t psn = wire_psn(pair.config.first_psn);
  issue({connection, true, {.psn = psn}}, {&pair, psn, TrackerAnswer{PsnVerdict::Opened, psn}},
        cycle - 1);
  return connection;
}

void RtlTracker::close(const QueuePair& pair) {
  const auto found = connections_.find(&pair);
  if (found == connections_.end()) return;
  closed_.push_back(found->second);
  connections_.erase(found);
}

std::uint64_t RtlTracker::finish() {
  drain();
  return edges_;
}

// At that cycle, or else at the first free one. The clock stops while the pipeline is empty.
void RtlTracker::issue(const TrackerCommand& command, Issued issued, std::int64_t cycle) {
  while (cycle_ < cycle && !in_flight_.empty()) clock_edge(false);
  cycle_ = std::max(cycle_, cycle);
  issued.due = cycle_ + kTrackerLatency;
  in_flight_.push(issued);
  command_ = command;
  clock_edge(true);
}

void RtlTracker::drain() {
  while (!in_flight_.empty()) clock_edge(false);
}

void RtlTracker::clock_edge(bool valid) {
  const std::optional<TrackerAnswer> answer = pins_->clock(valid, command_);
  ++edges_;
  const bool is_due = ++cycle_ == in_flight_.front().due;
  if (!is_due && !answer) return;
  const Issued oldest = is_due ? in_flight_.pop() : in_flight_.front();
  if (is_due && answer && *answer == oldest.reference.value_or(*answer)) {
    last_answer_ = *answer;
    return;
  }
  const std::string wanted = is_due && oldest.reference
                                 ? "the model gave " + text_of(oldest.reference)
                                 : fmt::format("the answer is due at cycle {}", oldest.due);
  fail(*oldest.pair, fmt::format("at cycle {}, for PSN {}, the RTL gave {}, but {}", cycle_,
                                 oldest.psn, text_of(answer), wanted));
}

void RtlTracker::fail(const QueuePair& pair, const std::string& cause) {
  if (!std::exchange(has_failed_, true)) on_fault_(pair, cause);
}

}  // namespace weft
