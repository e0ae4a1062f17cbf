#include "weft/adapter/queue_context.h"

#include "weft/packet/ip.h"
#include "weft/packet/rnr_timer.h"

namespace weft {

QueueContext::QueueContext(AdapterParts& parts, std::uint32_t handle, const weft_qp_command& setup,
                           Completions send_cq, Completions receive_cq,
                           std::shared_ptr<SharedReceiveQueue> srq)
    : parts_(parts),
      handle_(handle),
      setup_(setup),
      sends_{{setup.send_ring, setup.send_entries, setup.send_stride}, std::move(send_cq)},
      receives_{{setup.receive_ring, setup.receive_entries, setup.receive_stride},
                std::move(receive_cq)},
      srq_(std::move(srq)) {
  if (srq_) ++srq_->users;
  ++sends_.cq->users;
  ++receives_.cq->users;
  parts.transfers.warm(handle);
}

std::shared_ptr<QueueContext> QueueContext::renewed() const {
  return std::make_shared<QueueContext>(parts_, handle_, setup_, sends_.cq, receives_.cq, srq_);
}

void QueueContext::soon(void (QueueContext::*work)()) {
  parts_.later.add(parts_.now(), [self = shared_from_this(), work] { ((*self).*work)(); });
}

QueuePair* QueueContext::open(QueuePairConfig config) {
  config.completions = &parts_.transport_done;
  config.context = parts_.by_context.size();
  if (parts_.nic.contexts().contains(config)) return nullptr;
  parts_.by_context.push_back(this);
  return &parts_.nic.create_queue_pair(config);
}

weft_outcome QueueContext::connect(const weft_connection& connection) {
  const NicConfig& nic = parts_.nic.config();
  const std::uint32_t mtu = connection.mtu != 0 ? connection.mtu : nic.mtu;
  if (state_ != WEFT_STATE_CREATED) return WEFT_OUTCOME_BAD_STATE;
  if (connection.port >= parts_.nic.nameable_ports() || connection.lane >= parts_.nic.lanes() ||
      mtu < 8 || mtu > nic.mtu || connection.psn >= kPsnModulus ||
      connection.to_aggregation > (is(WEFT_KIND_DATAGRAMS) || is(WEFT_KIND_UNRELIABLE) ? 0 : 1))
    return WEFT_OUTCOME_BAD_ARGUMENT;
  QueuePairConfig config{.port = static_cast<std::uint16_t>(connection.port),
                         .peer = connection.peer,
                         .number = connection.number,
                         .lane = static_cast<std::uint8_t>(connection.lane),
                         .segment_bytes = connection.to_aggregation != 0 ? mtu : 0,
                         .peer_number = connection.peer_number,
                         .mtu = mtu,
                         .not_ready_delay = connection.not_ready_ns * 1_ns,
                         .datagrams = is(WEFT_KIND_DATAGRAMS),
                         .is_unreliable = is(WEFT_KIND_UNRELIABLE)};
  if (!config.datagrams && config.segment_bytes == 0) {
    config.first_psn = connection.psn;
    if (parts_.round_trips) config.round_trip = parts_.round_trips(config.port, config.peer);
  }
  requests_ = open(config);
  if (requests_ == nullptr) return WEFT_OUTCOME_IN_USE;
  datagram_key_ = connection.key;
  state_ = WEFT_STATE_CONNECTED;
  for (std::uint32_t blank = 0; is(WEFT_KIND_BARE_NOTICES) && blank < 2 * nic.queue_depth; ++blank)
    (void)parts_.nic.post_receive(*requests_, {});
  advance();
  return WEFT_OUTCOME_DONE;
}

weft_outcome QueueContext::start(const weft_sending& sending) {
  if (state_ != WEFT_STATE_CONNECTED) return WEFT_OUTCOME_BAD_STATE;
  if (sending.psn >= kPsnModulus) return WEFT_OUTCOME_BAD_ARGUMENT;
  first_psn_ = sending.psn;
  ContextTable::start_at(*requests_, sending.psn);
  return begin_sending(sending);
}

weft_outcome QueueContext::resume(const weft_sending& sending) {
  if (state_ != WEFT_STATE_DRAINED && state_ != WEFT_STATE_SEND_FAILED)
    return WEFT_OUTCOME_BAD_STATE;
  if (state_ == WEFT_STATE_SEND_FAILED)
    sends_to_flush_ = sends_rung_ - sends_.ended - sends_.fetched.size();
  return begin_sending(sending);
}

weft_outcome QueueContext::begin_sending(const weft_sending& sending) {
  if (sending.retries > 1000 || (sending.timeout_ns > 0 && sending.timeout_ns < 1000))
    return WEFT_OUTCOME_BAD_ARGUMENT;
  if (sending.timeout_ns > 0)
    requests_->sender.set_limits(
        {sending.timeout_ns * 1_ns, sending.retries, sending.not_ready_retries});
  max_reads_ = std::clamp(sending.reads, 1U, parts_.config.max_reads);
  state_ = WEFT_STATE_STARTED;
  advance();
  return WEFT_OUTCOME_DONE;
}

weft_outcome QueueContext::drain(bool raises_event) {
  if (state_ != WEFT_STATE_STARTED) return WEFT_OUTCOME_BAD_STATE;
  state_ = WEFT_STATE_DRAINING;
  drain_end_ = sends_rung_;
  reports_drained_ = raises_event;
  advance();
  return WEFT_OUTCOME_DONE;
}

weft_outcome QueueContext::modify(const weft_modification& change) {
  if (requests_ == nullptr) return WEFT_OUTCOME_BAD_STATE;
  switch (change.attribute) {
    case WEFT_ATTRIBUTE_RNR_TIMER:
      if (change.value >= kRnrTimerCodes) return WEFT_OUTCOME_BAD_ARGUMENT;
      requests_->config.not_ready_delay = rnr_timer_ns(change.value) * 1_ns;
      break;
    case WEFT_ATTRIBUTE_KEY:
      datagram_key_ = change.value;
      break;
    case WEFT_ATTRIBUTE_RESPONDER_READS:
      responder_reads_ = std::min(change.value, parts_.config.max_reads);
      break;
    case WEFT_ATTRIBUTE_REPORT_ESTABLISHED:
      reports_established_ = change.value != 0;
      break;
    default:
      return WEFT_OUTCOME_BAD_ARGUMENT;
  }
  return WEFT_OUTCOME_DONE;
}

QueuePair* QueueContext::responses() {
  if (responses_ != nullptr) return responses_;
  QueuePairConfig config = requests_->config;
  config.number += ip::kQueuePairs;  // which is the same number on the wire
  config.peer_number = requests_->connection.number + ip::kQueuePairs;
  config.first_psn = 0;
  config.carries_responses = true;
  responses_ = open(config);
  if (responses_ == nullptr) {
    fail(WEFT_EVENT_QP_FATAL);
  } else {
    responses_->sender.set_limits(requests_->sender.limits());
  }
  return responses_;
}

void QueueContext::release(QueuePair*& pair) {
  if (pair == nullptr) return;
  parts_.by_context[pair->config.context] = nullptr;
  parts_.nic.close(*std::exchange(pair, nullptr));
}

void QueueContext::disconnect() {
  state_ = WEFT_STATE_FAILED;
  release(requests_);
  release(responses_);
  for (QueuePair*& pair : by_service_level_) release(pair);
}

void QueueContext::fail() {
  if (!is_live()) return;
  disconnect();
  soon(&QueueContext::advance);
  if (srq_) soon(&QueueContext::report_last_wqe);
}

// The event follows the CQEs of what it had taken.
void QueueContext::report_last_wqe() {
  if (is_closed_) return;
  begin_receives();
  parts_.interrupts.raise(WEFT_EVENT_LAST_WQE, handle_);
}

void QueueContext::fail(weft_event cause) {
  if (is_live()) parts_.interrupts.raise(cause, handle_);
  fail();
}

void QueueContext::close() {
  disconnect();
  is_closed_ = true;
  parts_.note_sends(-std::int64_t{sends_.posted - sends_.ended});
  --sends_.cq->users;
  --receives_.cq->users;
  if (srq_) --srq_->users;
}

void QueueContext::advance() {
  if (is_closed_) return;
  end_sends();
  if (state_ == WEFT_STATE_STARTED || state_ == WEFT_STATE_DRAINING) begin_sends();
  begin_receives();
  fetch(sends_);
  fetch(receives_);
}

void QueueContext::end_oldest(Ring& ring, weft_completion cqe, bool is_reported) {
  cqe.id = ring.fetched.pop().head.id;
  const std::uint32_t index = ring.ended++;
  cqe.count = srq_ && &ring == &receives_ ? srq_->taken() : ring.ended;
  cqe.context = setup_.context;
  if (cqe.status != WEFT_STATUS_OK && cqe.status != WEFT_STATUS_FLUSHED) ++parts_.counters.errors;
  if (parts_.observer != nullptr) {
    parts_.observer->on_end({handle_, index, cqe, ring.cq->handle(),
                             is_reported ? std::optional(ring.cq->added()) : std::nullopt});
  }
  if (is_reported) ring.cq->add(cqe);
}

void QueueContext::add_piece(const weft_segment& segment, std::uint32_t domain,
                             std::uint32_t access, Transfer& transfer) {
  const auto bus_address = parts_.keys.translate(segment, domain, access);
  transfer.succeeded &= bus_address.has_value();
  if (!bus_address) return;
  transfer.pieces.push_back({*bus_address, segment.bytes});
  transfer.after_fill =
      std::max(transfer.after_fill,
               parts_.transfers.need_pages(segment.key, segment.address, segment.bytes));
}

void QueueContext::locate(Locator place, bool writes, std::uint32_t bytes, Transfer& transfer) {
  transfer.after_fill = parts_.transfers.need_context(handle_);
  if (bytes == 0) return;
  if (place.space == Locator::Space::Value) {
    if (transfer.data != nullptr) std::memcpy(transfer.data, &place.address, sizeof place.address);
    return;
  }
  if (place.space == Locator::Space::Keyed) {
    const weft_access access = writes ? WEFT_ACCESS_REMOTE_WRITE : WEFT_ACCESS_REMOTE_READ;
    transfer.succeeded = (access_ & access) != 0;
    if (transfer.succeeded)
      add_piece({place.address, bytes, place.key}, setup_.domain, access, transfer);
    return;
  }

  const Ring& ring = place.space == Locator::Space::SendList ? sends_ : receives_;
  transfer.succeeded = ring.has(place.key) && place.address + bytes <= ring.at(place.key).bytes;
  if (!transfer.succeeded) return;
  const Wqe& wqe = ring.at(place.key);
  if (wqe.inline_bytes && transfer.data != nullptr)
    std::memcpy(transfer.data, wqe.inline_bytes.bytes().data() + place.address, bytes);
  const std::uint32_t domain = srq_ && &ring == &receives_ ? srq_->domain() : setup_.domain;
  std::uint64_t skip = place.address;
  for (const weft_segment& segment : wqe.segments) {
    const std::uint64_t skipped = std::min<std::uint64_t>(skip, segment.bytes);
    const auto part =
        static_cast<std::uint32_t>(std::min<std::uint64_t>(bytes, segment.bytes - skipped));
    if (part > 0)
      add_piece({segment.address + skipped, part, segment.key}, domain,
                writes ? WEFT_ACCESS_LOCAL_WRITE : 0, transfer);
    skip -= skipped;
    bytes -= part;
  }
  if (!transfer.succeeded) transfer.pieces.clear();
}

void QueueContext::on_transport_done(const Completion& done) {
  if (done.is_receive) {
    on_receive_done(done);
  } else if (done.id != kResponseId) {
    on_send_done(done);
  } else {
    on_response_done(done.failure);
  }
  advance();
}

}  // namespace weft
