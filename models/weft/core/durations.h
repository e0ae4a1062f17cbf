#pragma once

#include <bit>
#include <boost/unordered/unordered_flat_map.hpp>

#include "weft/core/units.h"

namespace weft {

/// A histogram of durations in bounded memory. No result depends on the order of adding.
class Durations {
 public:
  void add(Time time, std::uint64_t count = 1) {
    constexpr int kBitsKept = 11;
    const auto picos = static_cast<std::uint64_t>(time.count());
    const int dropped = std::max(static_cast<int>(std::bit_width(picos)) - kBitsKept, 0);
    counts_[picos | ((std::uint64_t{1} << dropped) - 1)] += count;
    count_ += count;
    sum_ += Uint128{picos} * count;
    min_ = std::min(min_, time);
    max_ = std::max(max_, time);
  }
  void absorb(const Durations& other);

  std::uint64_t count() const { return count_; }

  /// These need a count above 0.
  Time mean() const { return Time(static_cast<std::int64_t>(sum_ / count_)); }
  Time min() const { return min_; }
  Time max() const { return max_; }

  /// The smallest duration that this share of the samples do not exceed, or up to 0.1% more.
  Time quantile(double share) const;

  template <class Archive>
  void carry(Archive& archive) {
    archive(counts_, count_, sum_, min_, max_);
  }

 private:
  boost::unordered_flat_map<std::uint64_t, std::uint64_t> counts_;  // by the top of each bin
  std::uint64_t count_ = 0;
  Uint128 sum_ = 0;
  Time min_ = kNever;
  Time max_{0};
};

}  // namespace weft
