#include "weft/workload/jobs/tag_matcher.h"

namespace weft::workload {

bool TagMatcher::post(std::uint32_t source, std::uint32_t tag, std::uint32_t receive) {
  const bool is_open = source == Step::kAny || tag == Step::kAny;
  auto oldest = unexpected_.end();
  for (auto at = is_open ? unexpected_.begin() : unexpected_.lower_bound({source, tag});
       at != unexpected_.end(); ++at) {
    const bool fits = (source == Step::kAny || at->first.first == source) &&
                      (tag == Step::kAny || at->first.second == tag);
    if (fits && (oldest == unexpected_.end() || at->second < oldest->second)) oldest = at;
    if (!is_open) break;
  }
  if (oldest == unexpected_.end()) {
    posted_.insert({{source, tag}, {clock_++, receive}});
    return false;
  }
  unexpected_.erase(oldest);
  return true;
}

std::optional<std::uint32_t> TagMatcher::arrive(std::uint32_t source, std::uint32_t tag) {
  auto oldest = posted_.end();
  for (const Key& key : {Key{source, tag}, Key{source, Step::kAny}, Key{Step::kAny, tag},
                         Key{Step::kAny, Step::kAny}}) {
    const auto at = posted_.lower_bound(key);
    if (at != posted_.end() && at->first == key &&
        (oldest == posted_.end() || at->second.age < oldest->second.age))
      oldest = at;
  }
  if (oldest != posted_.end()) return posted_.extract(oldest).mapped().receive;
  unexpected_.insert({{source, tag}, clock_++});
  return std::nullopt;
}

std::optional<std::uint32_t> TagMatcher::any_waiting() const {
  if (posted_.empty()) return std::nullopt;
  return posted_.begin()->second.receive;
}

}  // namespace weft::workload
