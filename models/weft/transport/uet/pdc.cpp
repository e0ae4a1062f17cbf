#include "weft/transport/uet/pdc.h"

namespace weft {

Pdc::Pdc(EndpointHost& host, const TransportContext& context, const Shared& shared)
    : Endpoint(host),
      config_(context.config.uet),
      calendar_(context.calendar),
      rccc_(shared.rccc),
      pool_(shared.pool),
      keys_(shared.keys),
      lease_{host} {
  for (unsigned plane = 0; rccc_ && plane < host.planes(); ++plane)
    accounts_.push_back(rccc_->open(host, plane));
}

void Pdc::prepare(Packet& packet) {
  packet.has_credit = rccc_ != nullptr;
  if (config_.csig.enabled) config_.csig.insert(packet);
}

void Pdc::on_control(const Packet& packet, unsigned plane) {
  if (pool_ != nullptr && packet.opcode >= Opcode::Close)
    return pool_->on_control(lease_, packet, plane);
  if (!rccc_) return;
  packet.opcode == Opcode::Credit ? Rccc::on_credit(accounts_[plane], packet)
                                  : rccc_->on_demand(accounts_[plane], packet);
}

bool Pdc::wants_ack(const Packet& packet, bool /*opens_gap*/) {
  constexpr std::uint32_t kMinCounted = 1024;
  if (packet.tag != Tag::None) {
    TagTally& tally = tags_[packet.csig.locator];
    tally = {packet.csig.locator, tally.tags + 1,
             tally.sum + config_.csig.value_of(packet.csig.signal)};
  }
  const bool is_first = received_bytes_ == 0;
  received_bytes_ += packet.wire_bytes;
  unanswered_bytes_ += std::max<std::uint32_t>(packet.wire_bytes, kMinCounted);
  const bool is_due = is_first || packet.ack_request || packet.ecn == Ecn::Marked ||
                      unanswered_bytes_ >= config_.ack_bytes;
  if (is_due) unanswered_bytes_ = 0;
  return is_due;
}

void Pdc::fill_ack(Packet& ack, const Packet* cause) {
  if (cause == nullptr) return;
  ack.has_answered = true;
  ack.answered = {cause->psn,
                  static_cast<std::uint32_t>(ceil_div(received_bytes_, wire::kCreditUnit))};
  ack.marks = cause->ecn == Ecn::Marked ? 1 : 0;
  ack.service_time = static_cast<std::uint16_t>(
      std::min<std::int64_t>((calendar_.now() - cause->last_byte) / 128_ns, 0xffff));
  if (cause->is_trimmed() || cause->framing == Framing::Idempotent) return;
  ack.tag = cause->tag;
  ack.tag_signal = cause->tag_signal;
  ack.csig = cause->csig;
}

std::vector<TagTally> Pdc::tags() const {
  std::vector<TagTally> tallies;
  for (const auto& [locator, tally] : tags_) tallies.push_back(tally);
  return tallies;
}

}  // namespace weft
