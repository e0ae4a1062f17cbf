#pragma once

#include <boost/intrusive/slist.hpp>

#include "weft/packet/packet.h"

namespace weft {

/// First in, first out. It owns its packets and allocates nothing.
class PacketQueue {
 public:
  PacketQueue() = default;
  PacketQueue(PacketQueue&& other) noexcept : list_(std::move(other.list_)) {}
  PacketQueue& operator=(PacketQueue&& other) noexcept {
    list_.swap(other.list_);
    return *this;
  }
  ~PacketQueue() { list_.clear_and_dispose(RecyclePacket{}); }

  bool empty() const { return list_.empty(); }
  Packet& front() { return list_.front(); }
  const Packet& front() const { return list_.front(); }

  /// Walks the queue.
  std::size_t count() const { return list_.size(); }
  auto begin() const { return list_.begin(); }
  auto end() const { return list_.end(); }

  void push(PacketPtr packet) { list_.push_back(*packet.release()); }
  PacketPtr pop() {
    PacketPtr packet(&list_.front());
    list_.pop_front();
    prefetch(list_.begin());
    return packet;
  }

  /// Prefetches the first and the last packet.
  void prefetch() const {
    if (empty()) return;
    __builtin_prefetch(&list_.front());
    __builtin_prefetch(&list_.back());
  }

  /// For a caller that reads each new front as soon as it has popped the last.
  void prefetch_second() const {
    if (!empty()) prefetch(std::next(list_.begin()));
  }

 private:
  using List = boost::intrusive::slist<Packet, boost::intrusive::cache_last<true>,
                                       boost::intrusive::linear<true>,
                                       boost::intrusive::constant_time_size<false>>;

  // A queued packet has usually left the cache, and these misses would be most of a run's time.
  void prefetch(const List::const_iterator& position) const {
    if (position != list_.end()) __builtin_prefetch(&*position);
  }

  List list_;
};

}  // namespace weft
