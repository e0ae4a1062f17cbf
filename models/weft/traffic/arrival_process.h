#pragma once

#include "weft/core/random.h"
#include "weft/traffic/synthetic_traffic.h"

namespace weft {

/// The times at which packets arrive at one source, all of them at the start of a slot.
///
/// A source that is held back reads these times late. So its queue is the part of the stream that
/// it has not read yet, and takes no memory.
class ArrivalProcess {
 public:
  ArrivalProcess(const SyntheticTraffic& traffic, Rate rate, Seed seed)
      : slot_(traffic.slot_at(rate)), random_(seed) {
    const double slots_a_packet = to_ps(traffic.packet_time(rate)) / to_ps(slot_);
    mean_gap_ = to_ps(slot_) * slots_a_packet / traffic.load;
    if (traffic.burst == 0) {
      between_packets_ = Geometric(slots_a_packet / traffic.load - 1);
    } else {
      between_packets_ = Geometric(slots_a_packet - 1);
      between_bursts_ = Geometric(traffic.burst * slots_a_packet * (1 / traffic.load - 1));
      ends_burst_ = 1 / traffic.burst;
    }
    next_ = slot_ * (between_packets_.draw(random_) + between_bursts_.draw(random_));
  }

  Time next() const { return next_; }

  /// Whether the next packet follows another of the same burst.
  bool is_in_burst() const { return is_in_burst_; }

  void advance() {
    is_in_burst_ = ends_burst_ < 1 && !random_.chance(ends_burst_);
    next_ += slot_ * (1 + between_packets_.draw(random_));
    if (!is_in_burst_) next_ += slot_ * between_bursts_.draw(random_);
  }

  /// The expected number of packets that have arrived and are still unread.
  std::uint64_t backlog(Time now) const {
    return static_cast<std::uint64_t>(to_ps(std::max(now - next_, 0_ps)) / mean_gap_);
  }

 private:
  /// The failures before a Bernoulli trial succeeds, in one draw.
  class Geometric {
   public:
    explicit Geometric(double mean = 0) : scale_(mean > 0 ? -1 / std::log1p(1 / mean) : 0) {}

    std::int64_t draw(RandomStream& random) const {
      return scale_ == 0 ? 0 : static_cast<std::int64_t>(scale_ * std::log(1 - random.uniform()));
    }

   private:
    double scale_;
  };

  Time slot_;
  RandomStream random_;
  Geometric between_packets_;  // idle slots
  Geometric between_bursts_;
  double ends_burst_ = 1;  // the chance, after each packet
  double mean_gap_ = 0;    // in picoseconds
  Time next_{0};
  bool is_in_burst_ = false;
};

}  // namespace weft
