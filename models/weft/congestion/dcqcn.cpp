#include "weft/congestion/dcqcn.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace weft {

void DcqcnConfig::declare(Parameters& parameters) {
  static constexpr std::string_view kForms[] = {"nic", "paper"};
  parameters.choice("dcqcn.form", form, kForms,
                    "The paper cuts at every CNP; in a NIC, a CNP sets flags that timers act on");
  parameters.number("dcqcn.gain", gain, {1e-6, 1}, "g, the weight of new evidence in alpha")
      .derived("the paper's 1/256, or mlx5's 5/1024");
  parameters
      .time("dcqcn.alpha_period", alpha_period, CongestionConfig::kPeriod,
            "Time between updates of alpha")
      .derived("the paper's 55us, or mlx5's 1us");
  parameters.time("dcqcn.cut_period", cut_period, CongestionConfig::kPeriod,
                  "In the NIC's form, the least time between two cuts");
  parameters
      .time("dcqcn.rate_period", rate_period, CongestionConfig::kPeriod, "Time between increases")
      .derived("the paper's 55us, or two unloaded round trips if that is longer");
  parameters
      .size("dcqcn.byte_period", byte_period, {1_KiB, 1024_GiB},
            "Bytes sent that also earn an increase")
      .derived("the paper's 10MB for each 40Gb/s of the link");
  parameters
      .count("dcqcn.fast_steps", fast_steps, {0, 1000},
             "F, the increases that only return towards the target rate")
      .derived("the paper's 5, or mlx5's 1");
  parameters.rate("dcqcn.additive_step", additive_step, "R_AI, a step of the target rate")
      .derived("a thousandth of the link rate, as in the paper");
  parameters.rate("dcqcn.hyper_step", hyper_step, "R_HAI, the step after a long calm")
      .derived("five additive steps in the paper's form, and ten in the NIC's");
  parameters.rate("dcqcn.least_rate", least_rate, "No cut goes below it")
      .derived("a ten-thousandth of the link rate");
}

void Dcqcn::derive(CongestionConfig& config, const FabricFacts& facts, Defaults& defaults) {
  const auto part_of_link = [&](std::uint64_t divisor) {
    return Rate{std::max<std::uint64_t>(facts.fastest_host.bits_per_second / divisor, 1'000'000)};
  };
  DcqcnConfig& dcqcn = config.dcqcn;
  const bool is_paper = dcqcn.form == DcqcnConfig::Form::Paper;
  if (is_paper) defaults.exclude({"dcqcn.cut_period"}, "dcqcn.form", "in the paper's form");
  defaults.derive("nic.notification_gap", config.notification_gap, is_paper ? 50_us : 4_us);
  defaults.derive("dcqcn.gain", dcqcn.gain, is_paper ? 1.0 / 256 : 5.0 / 1024);
  defaults.derive("dcqcn.alpha_period", dcqcn.alpha_period, is_paper ? 55_us : 1_us);
  defaults.derive("dcqcn.rate_period", dcqcn.rate_period,
                  std::clamp(2 * facts.round_trip, 55_us, 1000_ms));
  defaults.derive("dcqcn.byte_period", dcqcn.byte_period,
                  std::max(facts.fastest_host.bytes_in(2_ms), 1_KiB));
  defaults.derive("dcqcn.fast_steps", dcqcn.fast_steps, is_paper ? 5 : 1);
  defaults.derive("dcqcn.additive_step", dcqcn.additive_step, part_of_link(1000));
  defaults.derive(
      "dcqcn.hyper_step", dcqcn.hyper_step,
      std::min(Rate{dcqcn.additive_step.bits_per_second * (is_paper ? 5 : 10)}, 100'000_Gbps));
  defaults.derive("dcqcn.least_rate", dcqcn.least_rate, part_of_link(10'000));
}

Dcqcn::Dcqcn(const CongestionContext& context)
    : config_(context.config.dcqcn),
      line_rate_(static_cast<double>(context.line_rate.bits_per_second)) {}

void Dcqcn::advance(Time now) {
  while (std::min(cut_due_, rate_due_) <= now) {
    if (cut_due_ <= rate_due_) {
      cut(cut_due_);
    } else {
      rate_due_ += config_.rate_period;
      ++timer_stage_;
      increase();
    }
  }
}

void Dcqcn::on_sent(std::uint32_t bytes) {
  if (rate_due_ == kNever || (bytes_ += bytes) < config_.byte_period) return;
  bytes_ = 0;
  ++byte_stage_;
  increase();
}

void Dcqcn::on_notification(Time now) {
  if (is_paper()) {
    cut(now);
    alpha_ += config_.gain * (1 - alpha_);
    alpha_due_ = now + config_.alpha_period;
    return;
  }
  if (alpha_due_ == kNever) alpha_due_ = now + config_.alpha_period;
  update_alpha(now);
  alpha_flag_ = true;
  cut_due_ = std::max(now, next_cut_);
  advance(now);
}

void Dcqcn::update_alpha(Time now) {
  if (now < alpha_due_) return;
  std::int64_t periods = (now - alpha_due_) / config_.alpha_period + 1;
  alpha_due_ += periods * config_.alpha_period;
  if (std::exchange(alpha_flag_, false)) {
    alpha_ += config_.gain * (1 - alpha_);
    --periods;
  }
  alpha_ *= std::pow(1 - config_.gain, static_cast<double>(periods));
}

void Dcqcn::cut(Time now) {
  update_alpha(now);
  // In a NIC, a run of cuts keeps the target that the first of them set.
  if (is_paper() || timer_stage_ > 0) target_ = pace_;
  pace_ = std::max(pace_ * (1 - alpha_ / 2), std::min(share(config_.least_rate), 1.0));
  timer_stage_ = byte_stage_ = 0;
  bytes_ = 0;
  rate_due_ = now + config_.rate_period;
  cut_due_ = kNever;
  next_cut_ = now + config_.cut_period;
}

void Dcqcn::increase() {
  const auto [min, max] = std::minmax(timer_stage_, byte_stage_);
  if (is_paper()) {
    if (max >= config_.fast_steps)
      target_ += share(min > config_.fast_steps ? config_.hyper_step : config_.additive_step);
  } else if (max > config_.fast_steps) {
    target_ += share(max > config_.fast_steps + 1 ? config_.hyper_step : config_.additive_step);
  }
  target_ = std::min(target_, 1.0);
  pace_ = (pace_ + target_) / 2;
  if (pace_ < 1 - 1e-6) return;
  pace_ = 1;
  rate_due_ = kNever;
}

}  // namespace weft
