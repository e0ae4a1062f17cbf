#pragma once

#include <cstddef>
#include <span>
#include <utility>
#include <vector>

namespace weft {

/// The memory that most of a domain's events use. In a large fabric it has left the cache by each
/// wake-up, and prefetching all of it at once overlaps the misses.
class WorkingSet {
 public:
  static constexpr std::size_t kLine = 64;

  void add(const void* first, const void* end) {
    ranges_.emplace_back(static_cast<const char*>(first), static_cast<const char*>(end));
    lines_ += ranges_.back().size() / kLine + 1;
  }

  /// Adds an object as far as its static type reaches, without its first `skipped` bytes.
  template <class Object>
  void add_object(const Object& object, std::size_t skipped = 0) {
    const auto* const first = reinterpret_cast<const char*>(&object);
    add(first + skipped, first + sizeof(Object));
  }

  /// Adds memory that `part` points to. Its prefetch() is called after the ranges are prefetched.
  template <class Part>
  void add_beyond(const Part& part) {
    beyond_.push_back({&part, [](const void* own) { static_cast<const Part*>(own)->prefetch(); }});
  }

  std::size_t lines() const { return lines_; }

  void prefetch() const {
    for (const std::span<const char> range : ranges_) {
      for (std::size_t offset = 0; offset < range.size(); offset += kLine)
        __builtin_prefetch(range.data() + offset);
      __builtin_prefetch(range.data() + range.size() - 1);
    }
    for (const auto& [part, fetch] : beyond_) fetch(part);
  }

 private:
  std::vector<std::span<const char>> ranges_;
  std::vector<std::pair<const void*, void (*)(const void*)>> beyond_;
  std::size_t lines_ = 0;
};

}  // namespace weft
