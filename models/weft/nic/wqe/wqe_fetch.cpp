#include "weft/nic/wqe/wqe_fetch.h"

#include "weft/nic/context/queue_pair.h"

namespace weft {

WqeFetch::WqeFetch(const sc_core::sc_module_name& name, const NicParts& parts,
                   std::function<void(QueuePair&)> on_fetched)
    : sc_module(name),
      parts_(parts),
      clock_(parts.config.clock),
      latency_(clock_.round_up(parts.config.latency_of(NicPath::Send))),
      timer_(parts.domain.calendar(), Phase::Memory, [this] { fetch(); }),
      on_fetched_(std::move(on_fetched)) {}

void WqeFetch::ring_doorbell(QueuePair& pair, const SendRequest& request) {
  const std::uint64_t end = pair.sends.post(request);
  if (pair.sender.failure() != Failure::None) {
    pair.sends.retire_before(end);
    return pair.complete({.id = request.id, .failure = Failure::Flushed});
  }
  const Time rung = clock_.round_up(parts_.now());
  const Time taken_up = std::max(rung, free_at_);
  waits_.add(taken_up - rung);
  free_at_ = taken_up + parts_.config.message_rate.period();
  ++wqes_;
  doorbells_.push({clock_.round_up(taken_up) + latency_, &pair, end});
  timer_.no_later_than(doorbells_.front().fetched_at);
}

void WqeFetch::fetch() {
  const Doorbell doorbell = doorbells_.pop();
  if (!doorbells_.empty()) timer_.at(doorbells_.front().fetched_at);
  doorbell.pair->sends.on_fetched(doorbell.end);
  on_fetched_(*doorbell.pair);
}

}  // namespace weft
