#include "weft/adapter/cqe_ring.h"

namespace weft {
namespace {

bool is_after(std::uint32_t count, std::uint32_t other) {
  return static_cast<std::int32_t>(count - other) > 0;
}

}  // namespace

void CqeRing::add(const weft_completion& entry) {
  if (!is_open_) return;
  held_.push(entry);
  write_held();
  if (!held_.empty() || made_ - taken_ > setup_.entries / 2) read_record(!held_.empty());
}

void CqeRing::write_held() {
  while (!held_.empty() && !is_full()) {
    weft_completion entry = held_.pop();
    entry.time = parts_.now() / 1_ns;
    entry.phase = 1 - made_ / setup_.entries % 2;
    const bool solicits =
        (entry.flags & WEFT_FLAG_SOLICITED) != 0 || entry.status != WEFT_STATUS_OK;
    ++parts_.counters.completions;
    parts_.transfers.store(setup_.ring + made_++ % setup_.entries * sizeof entry, &entry,
                           sizeof entry,
                           [this, self = shared_from_this(), solicits](const Transfer& write) {
                             if (!write.succeeded) return break_down();
                             ++written_;
                             if (solicits) last_solicited_ = written_;
                             parts_.last_completion = parts_.now();
                             consider_event();
                           });
  }
}

// Only a read that follows the ring's last write can show an overrun.
void CqeRing::read_record(bool decides) {
  if (std::exchange(is_reading_, true)) return;
  const auto read = [this, self = shared_from_this(), decides] {
    if (!is_open_) return;
    parts_.transfers.fetch({setup_.record, sizeof taken_}, 0,
                           [this, self, decides](const Transfer& record) {
                             is_reading_ = false;
                             if (!is_open_) return;
                             if (record.succeeded)
                               note_taken(load<std::uint32_t>(record.own_data.bytes()));
                             if (decides && is_full()) return break_down();
                             write_held();
                             if (!held_.empty()) read_record(true);
                           });
  };
  decides ? parts_.transfers.after_all(read) : read();
}

void CqeRing::note_taken(std::uint32_t taken) {
  if (made_ - taken <= made_ - taken_) taken_ = taken;
}

void CqeRing::break_down() {
  if (!std::exchange(is_open_, false)) return;
  held_ = {};
  ++parts_.counters.overruns;
  parts_.interrupts.raise(WEFT_EVENT_CQ_OVERRUN, handle_);
  on_broken_();
}

void CqeRing::arm(std::uint32_t taken, bool solicited_only) {
  armed_ = std::max(armed_, solicited_only ? Armed::Solicited : Armed::Any);
  armed_at_ = taken;
  consider_event();
}

void CqeRing::consider_event() {
  if (!is_open_ || armed_ == Armed::No ||
      !is_after(armed_ == Armed::Any ? written_ : last_solicited_, armed_at_))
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
