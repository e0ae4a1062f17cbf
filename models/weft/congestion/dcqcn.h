#pragma once

#include "weft/congestion/congestion_control.h"

namespace weft {

/// DCQCN's reaction point (Zhu et al., SIGCOMM 2015), as in the paper or as NICs run it. Its timers
/// start at the first CNP.
class Dcqcn final : public CongestionControl {
 public:
  static constexpr unsigned kTraits = feedback::kCnps;
  static constexpr std::string_view kKeys[] = {"dcqcn."};
  static void derive(CongestionConfig& config, const FabricFacts& facts, Defaults& defaults);

  explicit Dcqcn(const CongestionContext& context);

  CongestionSignals signals() const override { return {CongestionSignals::Marks::Notified}; }
  void advance(Time now) override;
  Time next_increase() const override { return rate_due_; }
  void on_sent(std::uint32_t bytes) override;
  void on_notification(Time now) override;

 private:
  bool is_paper() const { return config_.form == DcqcnConfig::Form::Paper; }
  double share(Rate rate) const { return static_cast<double>(rate.bits_per_second) / line_rate_; }
  void update_alpha(Time now);
  void cut(Time now);
  void increase();

  const DcqcnConfig& config_;
  double line_rate_;
  double target_ = 1;
  double alpha_ = 1;
  std::uint32_t timer_stage_ = 0;
  std::uint32_t byte_stage_ = 0;
  std::uint64_t bytes_ = 0;
  Time alpha_due_ = kNever;
  Time rate_due_ = kNever;

  // The NIC's form.
  bool alpha_flag_ = false;
  Time cut_due_ = kNever;
  Time next_cut_{0};
};

}  // namespace weft
