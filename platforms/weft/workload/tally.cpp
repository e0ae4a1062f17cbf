#include "weft/workload/tally.h"

#include <algorithm>
#include <bit>
#include <cmath>

namespace weft::workload {

void Durations::add(Time time) {
  constexpr int kBitsKept = 11;
  const auto picos = static_cast<std::uint64_t>(time.count());
  const int dropped = std::max(static_cast<int>(std::bit_width(picos)) - kBitsKept, 0);
  ++counts_[Time(picos | ((std::uint64_t{1} << dropped) - 1))];
  ++count_;
  sum_ += picos;
  max_ = std::max(max_, time);
}

void Durations::absorb(const Durations& other) {
  for (const auto& [top, count] : other.counts_) counts_[top] += count;
  count_ += other.count_;
  sum_ += other.sum_;
  max_ = std::max(max_, other.max_);
}

Time Durations::quantile(double share) const {
  const double needed = std::ceil(share * static_cast<double>(count_) - 1e-9);
  std::uint64_t passed = 0;
  for (const auto& [top, count] : counts_) {
    passed += count;
    if (static_cast<double>(passed) >= needed) return std::min(top, max_);
  }
  return max_;
}

void Tally::add(std::uint64_t number, const Part& part, std::uint64_t count) {
  const auto entry = open.try_emplace(number, part, 0).first;
  Interval& whole = entry->second.first.span;
  whole = {std::min(whole.start, part.span.start), std::max(whole.end, part.span.end)};
  if ((entry->second.second += count) < part.parts) return;
  times.add(whole.end - (part.follows ? std::max(whole.start, last_end) : whole.start));
  first_end = std::min(first_end, whole.end);
  last_end = std::max(last_end, whole.end);
  tokens += part.tokens;
  open.erase(entry);
}

void Tally::absorb(const Tally& other) {
  times.absorb(other.times);
  first_end = std::min(first_end, other.first_end);
  last_end = std::max(last_end, other.last_end);
  tokens += other.tokens;
  computing += other.computing;
  exposed += other.exposed;
  for (const auto& [number, so_far] : other.open) add(number, so_far.first, so_far.second);
}

}  // namespace weft::workload
