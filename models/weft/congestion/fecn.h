#pragma once

#include <algorithm>

#include "weft/congestion/congestion_control.h"

namespace weft {

/// InfiniBand's congestion control at the source. Each BECN raises an index into a table of gaps
/// between packets, and a timer lowers it. The table is linear.
class Fecn final : public CongestionControl {
 public:
  static constexpr unsigned kTraits = feedback::kBecns;
  static constexpr std::string_view kKeys[] = {"fecn."};
  static void derive(CongestionConfig& config, const FabricFacts& facts, Defaults& defaults);

  explicit Fecn(const CongestionContext& context) : config_(context.config.fecn) {}

  CongestionSignals signals() const override { return {CongestionSignals::Marks::Notified}; }
  Time next_increase() const override { return due_; }

  void advance(Time now) override {
    if (now < due_) return;
    const std::int64_t periods = (now - due_) / config_.timer + 1;
    set_index(index_ - periods);
    due_ = index_ == 0 ? kNever : due_ + periods * config_.timer;
  }

  void on_notification(Time now) override {
    if (index_ == 0) due_ = now + config_.timer;
    set_index(index_ + config_.increase);
  }

 private:
  void set_index(std::int64_t index) {
    index_ = std::clamp<std::int64_t>(index, 0, config_.limit);
    pace_ = 1 / (1 + config_.step * static_cast<double>(index_));
  }

  const FecnConfig& config_;
  std::int64_t index_ = 0;
  Time due_ = kNever;
};

}  // namespace weft
