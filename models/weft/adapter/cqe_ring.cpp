#include "weft/adapter/cqe_ring.h"

namespace weft {

void CqeRing::add(const weft_completion& cqe) {
  if (!is_open_) return;
  held_.push(cqe);
  write_held();
  if (!held_.empty() || producer_ - consumer_ > setup_.entries / 2)
    read_consumer_index(!held_.empty());
}

void CqeRing::write_held() {
  while (!held_.empty() && !is_full()) {
    weft_completion cqe = held_.pop();
    cqe.time = parts_.now() / 1_ns;
    cqe.phase = 1 - producer_ / setup_.entries % 2;
    const bool solicits = (cqe.flags & WEFT_FLAG_SOLICITED) != 0 || cqe.status != WEFT_STATUS_OK;
    ++parts_.counters.completions;
    const auto on_written = [this, self = shared_from_this(), solicits](const Transfer& write) {
      if (!write.succeeded) return overrun();
      if (parts_.observer != nullptr) parts_.observer->on_cqe(handle_, written_);
      ++written_;
      if (solicits) last_solicited_ = written_;
      parts_.last_completion = parts_.now();
      consider_event();
    };
    parts_.transfers.store(setup_.ring + producer_++ % setup_.entries * sizeof cqe, &cqe,
                           sizeof cqe, on_written);
  }
}

// Reads software's consumer index. Only a read that follows all CQE writes can prove an overrun.
void CqeRing::read_consumer_index(bool checks_overrun) {
  if (std::exchange(is_reading_, true)) return;
  const auto on_read = [this, self = shared_from_this(), checks_overrun](const Transfer& record) {
    is_reading_ = false;
    if (!is_open_) return;
    const auto consumer =
        record.succeeded ? load<std::uint32_t>(record.own_data.bytes()) : consumer_;
    if (producer_ - consumer <= producer_ - consumer_) consumer_ = consumer;
    if (checks_overrun && is_full()) return overrun();
    write_held();
    if (!held_.empty()) read_consumer_index(true);
  };
  const auto read = [this, on_read] {
    if (is_open_) parts_.transfers.fetch({setup_.record, sizeof consumer_}, 0, on_read);
  };
  checks_overrun ? parts_.transfers.after_all(read) : read();
}

void CqeRing::overrun() {
  if (!std::exchange(is_open_, false)) return;
  held_ = {};
  ++parts_.counters.overruns;
  parts_.interrupts.raise(WEFT_EVENT_CQ_OVERRUN, handle_);
  on_broken_();
}

void CqeRing::arm(std::uint32_t consumer, bool solicited_only) {
  armed_ = std::max(armed_, solicited_only ? Armed::Solicited : Armed::Any);
  armed_at_ = consumer;
  consider_event();
}

void CqeRing::consider_event() {
  const std::uint32_t newest = armed_ == Armed::Any ? written_ : last_solicited_;
  if (!is_open_ || armed_ == Armed::No || static_cast<std::int32_t>(newest - armed_at_) <= 0)
    return;
  const bool has_enough = moderation_.count > 0 && written_ - armed_at_ >= moderation_.count;
  if (has_enough || moderation_.period_ns == 0 || parts_.now() >= event_due_) {
    armed_ = Armed::No;
    event_due_ = kNever;
    parts_.interrupts.raise(WEFT_EVENT_COMPLETION, handle_);
  } else if (event_due_ == kNever) {
    event_due_ = parts_.now() + moderation_.period_ns * 1_ns;
    parts_.later.add(event_due_, [self = shared_from_this()] { self->consider_event(); });
  }
}

}  // namespace weft
