#include "weft/congestion/nscc.h"

#include <algorithm>
#include <cmath>

namespace weft {
namespace {

// The gains are stated for 100 Gb/s and 12 us.
constexpr double kReferenceBytes = 150'000;
constexpr Time kReferenceDelay = 12_us;
constexpr double kProportionalGain = 4;
constexpr double kFairGain = 5;
constexpr double kSteadyGain = 0.15;
constexpr double kFastGain = 0.25;
constexpr double kLargestCut = 0.5;
constexpr double kAveragingWeight = 0.0125;
constexpr double kAdjustPackets = 8;
constexpr double kCoalescedPackets = 6;
constexpr Time kNoDelay = 1_us;

}  // namespace

void NsccConfig::declare(Parameters& parameters) {
  static constexpr std::string_view kDelays[] = {"rtt", "csig"};
  parameters
      .time("nscc.round_trip", round_trip, {1_ns, 10'000_ms},
            "config_rtt, from which the gains are scaled")
      .derived("the unloaded round trip of the longest path");
  parameters.time("nscc.target", target, {1_ns, 10'000_ms}, "The queueing delay to aim at")
      .derived("3/4 of nscc.round_trip with trimming, and otherwise all of it");
  parameters.number("nscc.window", window, {0.01, 100},
                    "The first and largest window, in bandwidth-delay products");
  parameters.number("nscc.gamma", gamma, {0.001, 1},
                    "The share of the excess delay that one cut takes off the window");
  parameters.count("nscc.gate", gate, {0, 30},
                   "Quick adapt acts only if under 1/2^gate of the largest window got through");
  parameters.choice("nscc.delay", delay, kDelays,
                    "Queueing delay is the round trip's excess, or what the CSIG tag says");
  parameters.flag("nscc.last_hop_adapt", adapts_to_last_hop,
                  "Beside RCCC, a trim at the last hop still runs quick adapt, as in htsim; the "
                  "specification leaves that hop to RCCC");
}

void RcccConfig::declare(Parameters& parameters) {
  parameters.count("rccc.quantum", quantum, {1, 1024}, "Full packets that one credit allows");
  parameters.number("rccc.rate", rate, {0.001, 1},
                    "The share of its link that a receiver gives out");
  parameters.number("rccc.window", window, {0.01, 100},
                    "The credit that a sender starts with, and the most that it asks for, in "
                    "bandwidth-delay products");
}

// A longer round trip would hide queueing from the flows that have yet to see an empty path, and
// they would take more than their share.
void Nscc::derive(CongestionConfig& config, const FabricFacts& facts, Defaults& defaults) {
  NsccConfig& nscc = config.nscc;
  nscc.expects_trims = facts.trims;
  defaults.derive("nscc.round_trip", nscc.round_trip,
                  std::min(facts.measured_round_trip(), 10'000_ms));
  defaults.derive("nscc.target", nscc.target,
                  std::max(nscc.round_trip * (facts.trims ? 3 : 4) / 4, 1_ns));
}

Nscc::Nscc(const CongestionContext& context, bool with_credits)
    : config_(context.config.nscc),
      with_credits_(with_credits),
      mtu_(context.packet_bytes),
      bytes_per_pico_(static_cast<double>(context.line_rate.bits_per_second) /
                      (8.0 * kPicosPerSecond)),
      scale_(bytes_per_pico_ * to_ps(config_.round_trip) / kReferenceBytes) {
  // On a very short path the margin would not cover the receiver's service time and its coalescing.
  min_largest_window_ = std::min(config_.window, 1.0) *
                        (bytes_per_pico_ * to_ps(context.round_trip) + kCoalescedPackets * mtu_);
  set_base(config_.round_trip);
  set_window(largest_window_);
}

void Nscc::set_window(double bytes) {
  byte_window_ = std::max(std::min(bytes, largest_window_), mtu_);
}

void Nscc::set_base(Time round_trip) {
  base_ = round_trip;
  largest_window_ = std::max(config_.window * bytes_per_pico_ * to_ps(base_), min_largest_window_);
}

void Nscc::average(Time delay) {
  average_delay_ += kAveragingWeight * (to_ps(delay) - average_delay_);
}

void Nscc::on_delivery(Time now, const Delivery& delivery) {
  const auto bytes = static_cast<double>(delivery.bytes);
  const bool marked = delivery.marks > 0;
  ignored_ += bytes;
  received_ += bytes;
  achieved_ += bytes;
  Time delay(static_cast<std::int64_t>(average_delay_));  // if the copy answered cannot be told
  if (delivery.round_trip) {
    if (*delivery.round_trip < base_) set_base(std::max(*delivery.round_trip, 1_ns));
    const bool uses_tag = config_.delay == NsccConfig::Delay::Tag && delivery.tag;
    delay = uses_tag ? Time(static_cast<std::int64_t>(*delivery.tag * 1e3))
                     : *delivery.round_trip - base_;
    // A long delay without a mark tells of a queue that has already drained.
    average(!marked && delay > config_.target ? base_ / 4 : delay);
  }

  const bool is_severe = !config_.expects_trims && delay > 4 * config_.target;
  if (adapts_quickly(now, marked, is_severe, delivery.bytes_in_flight)) return;
  if (!marked) {
    increase(bytes, delay);
  } else if (delay >= config_.target) {
    decrease(now);
  }
  apply_increase(now);
}

// Returns whether the window has just been set, or the news is still of the time before that.
bool Nscc::adapts_quickly(Time now, bool marked, bool is_severe, std::uint64_t in_flight) {
  bool is_settled = marked && ignored_ < to_ignore_;
  if (!is_settled && (epoch_end_ == kNever || now > epoch_end_)) {
    is_settled = epoch_end_ != kNever && (is_armed_ || is_severe) &&
                 achieved_ < std::ldexp(largest_window_, -static_cast<int>(config_.gate));
    if (is_settled) {
      set_window(achieved_);
      to_ignore_ = static_cast<double>(in_flight);
      ignored_ = 0;
      is_armed_ = false;
    }
    achieved_ = 0;
    epoch_end_ = now + base_ + config_.target;
  }
  if (is_settled) increase_ = received_ = 0;
  return is_settled;
}

void Nscc::increase(double bytes, Time delay) {
  if (delay >= config_.target) {
    increase_ += kFairGain * mtu_ * scale_ * bytes;
    return;
  }
  calm_bytes_ = delay < kNoDelay ? calm_bytes_ + bytes : 0;
  is_fast_ = delay < kNoDelay && (is_fast_ || calm_bytes_ > byte_window_);
  if (is_fast_) return set_window(byte_window_ + kFastGain * scale_ * bytes);
  increase_ += kProportionalGain * mtu_ * scale_ * bytes * to_ps(config_.target - delay) /
               to_ps(kReferenceDelay);
}

void Nscc::decrease(Time now) {
  is_fast_ = false;
  calm_bytes_ = 0;
  const double excess = average_delay_ - to_ps(config_.target);
  if (excess <= 0 || now < next_cut_) return;
  set_window(byte_window_ * std::max(kLargestCut, 1 - config_.gamma * excess / average_delay_));
  next_cut_ = now + base_;
}

void Nscc::apply_increase(Time now) {
  if (adjusted_at_ == kNever) adjusted_at_ = now;
  const bool period_ended = now - adjusted_at_ >= config_.round_trip;
  if (!period_ended && received_ <= kAdjustPackets * mtu_) return;
  set_window(byte_window_ + increase_ / byte_window_ +
             (period_ended ? kSteadyGain * mtu_ * scale_ : 0));
  if (period_ended) adjusted_at_ = now;
  increase_ = received_ = 0;
}

void Nscc::on_trim(Time now, const Loss& loss) {
  average(config_.round_trip);
  ignored_ += static_cast<double>(loss.bytes);
  const bool is_left_to_rccc = with_credits_ && loss.at_last_hop;
  if (is_left_to_rccc && !config_.adapts_to_last_hop) return;
  is_armed_ = true;
  if (!adapts_quickly(now, true, true, loss.bytes_in_flight) && !is_left_to_rccc)
    set_window(byte_window_ - static_cast<double>(loss.bytes));
}

void Nscc::on_loss(Time /*now*/, const Loss& loss) {
  ignored_ += static_cast<double>(loss.bytes);
  set_window(byte_window_ - static_cast<double>(loss.bytes));
}

}  // namespace weft
