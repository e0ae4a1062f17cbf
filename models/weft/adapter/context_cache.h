#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <list>

namespace weft {

/// Fully associative, and replaces the least recently used. It holds no contents, only which read
/// brings each line in.
class ContextCache {
 public:
  explicit ContextCache(std::size_t capacity) : capacity_(capacity) {}

  /// Returns the number of the read that fills the line, which is `fill` after a miss.
  std::uint64_t touch(std::uint64_t tag, std::uint64_t fill) {
    const auto [entry, is_miss] = lines_.try_emplace(tag);
    if (is_miss) entry->second = by_age_.insert(by_age_.end(), {tag, fill});
    by_age_.splice(by_age_.begin(), by_age_, entry->second);
    if (by_age_.size() > capacity_) {
      lines_.erase(by_age_.back().tag);
      by_age_.pop_back();
    }
    return by_age_.front().fill;
  }

 private:
  struct Line {
    std::uint64_t tag = 0;
    std::uint64_t fill = 0;
  };

  std::size_t capacity_;
  std::list<Line> by_age_;
  boost::unordered_flat_map<std::uint64_t, std::list<Line>::iterator> lines_;
};

}  // namespace weft
