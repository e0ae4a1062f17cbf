#include "weft/adapter/shared_receive_queue.h"

namespace weft {

void SharedReceiveQueue::ring(std::uint32_t count) {
  ++parts_.counters.doorbells;
  if (!ring_.is_news(count)) return;
  if (!ring_.has_room_for(count)) return fail();
  ring_.posted = count;
  while (const auto piece = ring_.next_fetch(ring_.entries)) {
    parts_.transfers.fetch(*piece, 0, [this, self = shared_from_this()](const Transfer& read) {
      if (ring_.is_broken) return;
      if (!read.succeeded) return fail();
      for (auto rest = read.own_data.bytes(); !rest.empty(); rest = rest.subspan(ring_.stride))
        ring_.fetched.push(Wqe::read_receive(rest.first(ring_.stride), {parts_.keys, domain_}));
    });
  }
}

std::optional<Wqe> SharedReceiveQueue::take() {
  if (ring_.is_broken || ring_.fetched.empty()) return std::nullopt;
  if (ring_.posted - ++ring_.ended < limit_) {
    limit_ = 0;
    parts_.interrupts.raise(WEFT_EVENT_SRQ_LIMIT, handle_);
  }
  return ring_.fetched.pop();
}

void SharedReceiveQueue::fail() {
  close();
  parts_.interrupts.raise(WEFT_EVENT_SRQ_FATAL, handle_);
}

}  // namespace weft
