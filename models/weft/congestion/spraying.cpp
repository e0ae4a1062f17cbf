#include "weft/congestion/spraying.h"

#include <algorithm>
#include <array>

namespace weft {
namespace {

/// Every value once a lap, in an order that changes with each.
class Oblivious : public Spraying {
 public:
  explicit Oblivious(const SprayingContext& context)
      : count_(context.entropies), random_(context.seed) {}

  std::uint16_t pick(Time /*now*/) override {
    if (counter_ % count_ == 0) mask_ = static_cast<std::uint32_t>(random_.below(count_));
    return static_cast<std::uint16_t>((counter_++ % count_) ^ mask_);
  }

 private:
  std::uint32_t count_;
  std::uint32_t counter_ = 0;
  std::uint32_t mask_ = 0;
  RandomStream random_;
};

/// The same walk, skipping values that have met trouble.
class Bitmap final : public Oblivious {
 public:
  explicit Bitmap(const SprayingContext& context)
      : Oblivious(context), penalties_(context.entropies) {}

  bool is_path_aware() const override { return true; }

  std::uint16_t pick(Time now) override {
    std::uint16_t entropy = Oblivious::pick(now);
    for (std::size_t skipped = 0; penalties_[entropy] > 0 && skipped < penalties_.size();
         ++skipped) {
      if (skipped == 0) --penalties_[entropy];
      entropy = Oblivious::pick(now);
    }
    return entropy;
  }

  void on_feedback(Time /*now*/, std::uint16_t entropy, Feedback feedback) override {
    constexpr int kPenalties[] = {0, 1, 4, 15};
    penalties_[entropy] = static_cast<std::uint8_t>(
        std::min(penalties_[entropy] + kPenalties[static_cast<int>(feedback)], 15));
  }

 private:
  std::vector<std::uint8_t> penalties_;
};

/// Recycled entropy packet spraying (Bonato et al.): a value that came back unmarked is used once
/// more. After a timeout, which may be a dead path, it tries no new value for a while.
class Reps final : public Spraying {
 public:
  explicit Reps(const SprayingContext& context)
      : count_(context.entropies), random_(context.seed) {}

  bool is_path_aware() const override { return true; }

  std::uint16_t pick(Time now) override {
    if (now >= frozen_until_) {
      frozen_until_ = kNever;
      stored_ = unused_ = 0;
      exploring_ = kExplorations;
    }
    if (exploring_ > 0) {
      --exploring_;
    } else if (unused_ > 0) {
      return ring_[(stored_ - unused_--) % ring_.size()];
    } else if (frozen_until_ != kNever && stored_ > 0) {
      return ring_[reused_++ % std::min<std::uint64_t>(stored_, ring_.size())];
    }
    return static_cast<std::uint16_t>(random_.below(count_));
  }

  void on_feedback(Time now, std::uint16_t entropy, Feedback feedback) override {
    if (feedback == Feedback::TimedOut && frozen_until_ == kNever) frozen_until_ = now + kFreeze;
    if (feedback != Feedback::Clean) return;
    ring_[stored_++ % ring_.size()] = entropy;
    unused_ = std::min<std::uint64_t>(unused_ + 1, ring_.size());
  }

 private:
  static constexpr Time kFreeze = 10_ms;
  static constexpr std::uint32_t kExplorations = 16;

  std::uint32_t count_;
  RandomStream random_;
  std::array<std::uint16_t, 8> ring_{};
  std::uint64_t stored_ = 0;
  std::uint64_t unused_ = 0;
  std::uint32_t reused_ = 0;
  std::uint32_t exploring_ = 0;
  Time frozen_until_ = kNever;
};

}  // namespace

Registry<Spraying, SprayingContext>& spraying_policies() {
  using Policies = Registry<Spraying, SprayingContext>;
  static Policies policies{Policies::entry("none", [](const SprayingContext&) { return nullptr; }),
                           Policies::entry<Oblivious>("oblivious"),
                           Policies::entry<Bitmap>("bitmap"), Policies::entry<Reps>("reps")};
  return policies;
}

std::string_view usual_spraying(bool can_learn) { return can_learn ? "reps" : "oblivious"; }

}  // namespace weft
