#pragma once

#include <algorithm>
#include <functional>
#include <tuple>
#include <vector>

#include "weft/core/calendar.h"

namespace weft {

/// Any number of timed items behind one timer, for events off the packet path.
template <class Item>
class EventQueue {
 public:
  EventQueue(Calendar& calendar, Phase phase, std::function<void(Item)> handle)
      : timer_(calendar, phase, [this] { fire(); }), handle_(std::move(handle)) {}

  Time now() const { return timer_.now(); }
  bool empty() const { return heap_.empty(); }

  /// Items of one instant come out in the order they were added.
  void add(Time time, Item item) { add_ranked(time, added_++, std::move(item)); }

  /// For items from other domains, whose order must not depend on which domain ran first.
  void add_ranked(Time time, std::uint64_t rank, Item item) {
    heap_.push_back({time, rank, std::move(item)});
    std::push_heap(heap_.begin(), heap_.end(), kLater);
    timer_.no_later_than(time);
  }

 private:
  struct Entry {
    Time time;
    std::uint64_t rank;
    Item item;
  };

  // An object, which the heap's algorithms inline, as they do not a function.
  static constexpr auto kLater = [](const Entry& a, const Entry& b) {
    return std::tie(a.time, a.rank) > std::tie(b.time, b.rank);
  };

  void fire() {
    std::pop_heap(heap_.begin(), heap_.end(), kLater);
    Item item = std::move(heap_.back().item);
    heap_.pop_back();
    if (!heap_.empty()) timer_.at(heap_.front().time);
    handle_(std::move(item));
  }

  Timer timer_;
  std::function<void(Item)> handle_;
  std::vector<Entry> heap_;
  std::uint64_t added_ = 0;
};

}  // namespace weft
