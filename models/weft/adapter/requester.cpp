#include "weft/adapter/queue_context.h"
#include "weft/driver/driver.h"
#include "weft/packet/ip.h"

/// A queue pair's send ring.
namespace weft {
namespace {

weft_status status_of(Failure failure) {
  constexpr weft_status kByFailure[] = {WEFT_STATUS_OK,
                                        WEFT_STATUS_RETRIES,
                                        WEFT_STATUS_NOT_READY,
                                        WEFT_STATUS_REMOTE_INVALID,
                                        WEFT_STATUS_REMOTE_ACCESS,
                                        WEFT_STATUS_REMOTE_OPERATION,
                                        WEFT_STATUS_LOCAL_PROTECTION,
                                        WEFT_STATUS_FLUSHED};
  return kByFailure[static_cast<std::size_t>(failure)];
}

}  // namespace

void QueueContext::begin_sends() {
  for (; sends_.has(sends_.begun); ++sends_.begun) {
    if (state_ == WEFT_STATE_DRAINING && sends_.begun == drain_end_) return;
    Wqe& wqe = sends_.at(sends_.begun);
    if (wqe.has_ended || (wqe.has(WEFT_FLAG_FENCE) && awaited_.size() > 0) || !has_psns_for(wqe))
      return;
    if (wqe.wants_response()) {
      if (awaited_.size() >= max_reads_ || responses() == nullptr) return;
      awaited_.push(requests_->sends.posted_end(), packets_in(wqe.bytes, requests_->mtu()),
                    sends_.begun);
    }
    QueuePair* const pair = connection_for(wqe);
    if (pair == nullptr) return fail(WEFT_EVENT_QP_FATAL);
    (void)parts_.nic.post_send(*pair, for_transport(wqe, sends_.begun));
  }
}

// A request can be repeated only while the responder takes its PSN for an old one, which is within
// half of all PSNs. Those awaited and one more request each get a quarter.
bool QueueContext::has_psns_for(Wqe& wqe) {
  if (!requests_->shares_psns) return true;
  constexpr std::uint32_t kQuarter = kPsnModulus / 4;
  if (wqe.wants_response() && packets_in(wqe.bytes, requests_->mtu()) > kQuarter) {
    wqe.end(WEFT_STATUS_BAD_LENGTH);
    soon(&QueueContext::advance);
    return false;
  }
  return awaited_.size() == 0 || requests_->sends.posted_end() - awaited_.oldest().psn < kQuarter;
}

QueuePair* QueueContext::connection_for(const Wqe& wqe) {
  if (!is(WEFT_KIND_DATAGRAMS)) return requests_;
  const auto level = static_cast<std::uint32_t>(wqe.service_level());
  by_service_level_.resize(WEFT_SERVICE_LEVELS);
  QueuePair*& pair = by_service_level_[level];
  if (pair != nullptr) return pair;
  QueuePairConfig config = requests_->config;
  config.number += (1 + level) * ip::kQueuePairs;  // which is the same number on the wire
  config.first_psn = first_psn_;
  if (level != 0)
    config.lane =
        static_cast<std::uint8_t>(weft_lane_of(level, parts_.nic.lanes(), parts_.config.data_lane));
  return pair = open(config);
}

SendRequest QueueContext::for_transport(const Wqe& wqe, std::uint32_t index) const {
  constexpr Opcode kOpcodes[] = {Opcode::Send, Opcode::Write, Opcode::Read, Opcode::FetchAdd,
                                 Opcode::CompareSwap};
  const weft_send& head = wqe.head;
  SendRequest send{.id = index,
                   .opcode = kOpcodes[head.opcode - WEFT_OPCODE_SEND],
                   .remote_address = head.remote_address,
                   .bytes = wqe.bytes,
                   .immediate = head.immediate,
                   .local_key = index,
                   .remote_key = head.remote_key,
                   .destination = head.peer,
                   .space = Locator::Space::SendList,
                   .solicits = wqe.has(WEFT_FLAG_SOLICITED),
                   .reserves_psns = head.opcode == WEFT_OPCODE_READ && requests_->shares_psns,
                   .is_global = wqe.has(WEFT_FLAG_GLOBAL) && !is_ethernet(protocol()),
                   .operands = {head.operand, head.compare}};
  if (wqe.wants_response()) send.immediate = std::exchange(send.bytes, 0);
  if (requests_->config.segment_bytes != 0)
    send.aggregation = {wqe.reduction(), head.peer, wqe.has(WEFT_FLAG_WITHHOLD)};
  if (wqe.has(WEFT_FLAG_IMMEDIATE)) {
    send.sends_immediate = send.opcode == Opcode::Send;
    if (send.opcode == Opcode::Write) send.opcode = Opcode::WriteWithImmediate;
  }
  if (send.opcode != Opcode::Send && send.opcode != Opcode::WriteWithImmediate)
    send.solicits = false;  // it consumes no receive WQE
  return send;
}

void QueueContext::on_send_done(const Completion& done) {
  const auto index = static_cast<std::uint32_t>(done.id);
  if (!sends_.has(index) || sends_.at(index).has_ended) return;  // its response overtook its ACK
  Wqe& wqe = sends_.at(index);
  wqe.is_acknowledged = true;
  wqe.status = status_of(done.failure);
  wqe.has_ended = done.failure != Failure::None || !wqe.wants_response();
  if (!wqe.has_ended) watch_responses();
}

Syndrome QueueContext::check_response(const Packet& packet) {
  const std::uint32_t index = packet.remote_key;
  if (!sends_.has(index) || index - sends_.ended >= sends_.begun - sends_.ended)
    return Syndrome::InvalidRequest;
  Wqe& wqe = sends_.at(index);
  if (!wqe.wants_response() || wqe.bytes != packet.message_bytes) return Syndrome::InvalidRequest;
  return has_response_mtu(packet, wqe) ? Syndrome::Ack : Syndrome::SequenceError;
}

// A response that was segmented for another MTU fails its WQE. The responder is not told.
bool QueueContext::has_response_mtu(const Packet& packet, Wqe& wqe) {
  if (fits_mtu(packet)) return true;
  const bool is_only = packet.starts_message() && packet.ends_message();
  wqe.end(is_only || wqe.bytes <= requests_->config.mtu ? WEFT_STATUS_BAD_RESPONSE
                                                        : WEFT_STATUS_BAD_LENGTH);
  soon(&QueueContext::advance);
  return false;
}

void QueueContext::on_response(std::uint32_t index) {
  if (!sends_.has(index) || std::exchange(sends_.at(index).has_ended, true)) return;
  awaited_.pop();
  soon(&QueueContext::advance);
}

// The transport's timer stops once a request is acknowledged, so its response needs another. One
// that the responder must resend gets as long as the responder keeps trying.
void QueueContext::watch_responses(std::uint32_t timeouts) {
  if (std::exchange(watches_responses_, true)) return;
  const RetryLimits limits = requests_->sender.limits();
  const RtoSchedule rto = RtoSchedule::of(limits.timeout, false, limits.is_adaptive);
  const bool repeats = requests_->shares_psns;
  const bool is_last = !repeats || timeouts >= rto.timeouts_allowed(limits.retries);
  const Time wait = repeats ? rto.after(timeouts) : limits.timeout * (limits.retries + 1) * 4;
  parts_.later.add(
      parts_.now() + wait, [this, self = shared_from_this(), heard = responses_->responder.placed,
                            oldest = sends_.ended, timeouts, is_last] {
        watches_responses_ = false;
        if (!is_live() || awaited_.size() == 0) return;
        Wqe& wqe = sends_.fetched.front();
        if (responses_->responder.placed != heard || sends_.ended != oldest || !wqe.is_acknowledged)
          return watch_responses();
        if (!is_last) {
          ++parts_.counters.response_timeouts;
          repeat_request();
          return watch_responses(timeouts + 1);
        }
        wqe.end(WEFT_STATUS_RETRIES);
        advance();
      });
}

void QueueContext::end_sends() {
  for (;;) {
    if (state_ == WEFT_STATE_DRAINING && sends_.ended == drain_end_) {
      state_ = WEFT_STATE_DRAINED;
      if (reports_drained_) parts_.interrupts.raise(WEFT_EVENT_SQ_DRAINED, handle_);
    }
    if (state_ == WEFT_STATE_DRAINED || sends_.fetched.empty() ||
        (is_live() && !sends_.fetched.front().has_ended))
      return;
    if (sends_.begun == sends_.ended) ++sends_.begun;  // it ends without having begun
    const Wqe& wqe = sends_.fetched.front();
    const weft_status status = is_live() ? wqe.status : WEFT_STATUS_FLUSHED;
    if (status == WEFT_STATUS_OK) {
      ++parts_.counters.requests;
      parts_.counters.request_bytes += wqe.bytes;
    }
    parts_.note_sends(-1);
    // A malformed opcode must not pass for a receive's.
    const auto opcode = static_cast<std::uint8_t>(wqe.head.opcode % WEFT_OPCODE_RECEIVED);
    end_oldest(sends_,
               {.bytes = wqe.bytes, .opcode = opcode, .status = static_cast<std::uint8_t>(status)},
               status != WEFT_STATUS_OK || wqe.has(WEFT_FLAG_SIGNALLED));
    if (status == WEFT_STATUS_OK) continue;
    if (!is(WEFT_KIND_DATAGRAMS)) {
      fail();
    } else if (status != WEFT_STATUS_FLUSHED) {
      fail_sends();
    }
  }
}

void QueueContext::fail_sends() {
  state_ = WEFT_STATE_SEND_FAILED;
  for (QueuePair*& pair : by_service_level_) release(pair);
  for (std::uint32_t index = sends_.ended; sends_.has(index); ++index)
    sends_.at(index).end(WEFT_STATUS_FLUSHED);
}

}  // namespace weft
