#include "weft/core/durations.h"

#include <cmath>
#include <map>

namespace weft {

void Durations::absorb(const Durations& other) {
  for (const auto& [top, count] : other.counts_) counts_[top] += count;
  count_ += other.count_;
  sum_ += other.sum_;
  min_ = std::min(min_, other.min_);
  max_ = std::max(max_, other.max_);
}

Time Durations::quantile(double share) const {
  const double needed = std::ceil(share * static_cast<double>(count_) - 1e-9);
  std::uint64_t passed = 0;
  for (const auto& [top, count] :
       std::map<std::uint64_t, std::uint64_t>(counts_.begin(), counts_.end())) {
    passed += count;
    if (static_cast<double>(passed) >= needed) return std::min(Time(top), max_);
  }
  return max_;
}

}  // namespace weft
