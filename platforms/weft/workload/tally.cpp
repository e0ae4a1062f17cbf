#include "weft/workload/tally.h"

#include <algorithm>

namespace weft::workload {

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
  for (std::size_t axis = 0; axis < exposed_by_axis.size(); ++axis)
    exposed_by_axis[axis] += other.exposed_by_axis[axis];
  timeline.insert(timeline.end(), other.timeline.begin(), other.timeline.end());
  token_times.absorb(other.token_times);
  request_times.absorb(other.request_times);
  batched += other.batched;
  for (const auto& [number, so_far] : other.open) add(number, so_far.first, so_far.second);
}

}  // namespace weft::workload
