#include "weft/adapter/queue_context.h"

/// From a doorbell to the WQEs that it announces, which are read from their ring in host memory.
namespace weft {

bool QueueContext::note_posted(Ring& ring, std::uint32_t count) {
  ++parts_.counters.doorbells;
  if (is_closed_ || !ring.is_news(count)) return false;
  if (!ring.has_room_for(count)) {
    fail(WEFT_EVENT_QP_FATAL);
    return false;
  }
  if (&ring == &sends_) parts_.note_sends(count - ring.posted);
  ring.posted = count;
  return true;
}

void QueueContext::ring_sends(std::uint32_t count, std::span<const std::uint8_t> pushed) {
  if (!note_posted(sends_, count)) return;
  if (parts_.observer != nullptr) parts_.observer->on_doorbell(handle_, count);
  const bool is_next = sends_.ended + sends_.fetched.size() + 1 == count;
  if (is_next && state_ == WEFT_STATE_STARTED && pushed.size() >= sizeof(weft_send) &&
      sends_.fetched.size() < parts_.nic.config().queue_depth &&
      parts_.transfers.is_filled(parts_.transfers.need_context(handle_))) {
    ++parts_.counters.pushed;
    ++sends_.asked;
    take(sends_, pushed, true);
  }
  advance();
}

void QueueContext::ring_receives(std::uint32_t count) {
  if (note_posted(receives_, count)) advance();
}

void QueueContext::fetch(Ring& ring) {
  const bool is_send = &ring == &sends_;
  if (is_send && state_ < WEFT_STATE_STARTED) return;
  const std::uint32_t depth = is_send ? parts_.nic.config().queue_depth : ring.entries;
  while (const auto piece = ring.next_fetch(depth)) {
    const auto on_fetched = [this, self = shared_from_this(), &ring](const Transfer& read) {
      if (is_closed_ || ring.is_broken) return;
      ring.is_broken = !read.succeeded;
      if (ring.is_broken) return fail(WEFT_EVENT_QP_FATAL);
      for (auto rest = read.own_data.bytes(); !rest.empty(); rest = rest.subspan(ring.stride))
        take(ring, rest.first(ring.stride));
      advance();
    };
    parts_.transfers.fetch(*piece, parts_.transfers.need_context(handle_), on_fetched);
  }
}

void QueueContext::take(Ring& ring, std::span<const std::uint8_t> entry, bool was_pushed) {
  Wqe::Rules rules{parts_.keys, setup_.domain};
  if (&ring == &receives_) return ring.fetched.push(Wqe::read_receive(entry, rules));
  if (!is_live() || state_ == WEFT_STATE_SEND_FAILED || sends_to_flush_ > 0) {
    if (sends_to_flush_ > 0) --sends_to_flush_;
    return ring.fetched.push(
        {.head = load<weft_send>(entry), .status = WEFT_STATUS_FLUSHED, .has_ended = true});
  }
  rules.datagrams = is(WEFT_KIND_DATAGRAMS);
  rules.aggregates = requests_->config.segment_bytes != 0;
  if (rules.aggregates || rules.datagrams) rules.last_opcode = WEFT_OPCODE_SEND;
  if (is(WEFT_KIND_UNRELIABLE)) rules.last_opcode = WEFT_OPCODE_WRITE;
  rules.writes_only = requests_->is_stateless();
  rules.max_bytes = rules.datagrams ? requests_->config.mtu : kLargestMessage;
  const std::uint32_t index = ring.ended + ring.fetched.size();
  ring.fetched.push(Wqe::read_send(entry, rules));
  if (parts_.observer != nullptr)
    parts_.observer->on_wqe(handle_, index, ring.at(index), was_pushed);
}

}  // namespace weft
