#pragma once

#include <cstdint>
#include <memory>
#include <utility>

#include "weft/core/units.h"

namespace weft {

/// A growing ring. Unlike std::deque it owns no memory until used and allocates nothing in steady
/// state, which matters with several for each port and queue pair.
template <class T>
class Fifo {
 public:
  bool empty() const { return size_ == 0; }
  std::uint32_t size() const { return size_; }

  T& operator[](std::size_t index) { return items_[(head_ + index) & (capacity_ - 1)]; }
  const T& operator[](std::size_t index) const { return items_[(head_ + index) & (capacity_ - 1)]; }
  T& front() { return items_[head_]; }
  const T& front() const { return items_[head_]; }
  T& back() { return (*this)[size_ - 1]; }

  void push(T item) {
    if (size_ == capacity_) grow();
    (*this)[size_++] = std::move(item);
  }

  T pop() {
    T item = std::move(front());
    head_ = (head_ + 1) & (capacity_ - 1);
    --size_;
    return item;
  }

  /// Prefetches the oldest items, and the room after the newest.
  void prefetch() const {
    constexpr std::uint32_t kEachLine = (63 + sizeof(T)) / sizeof(T);
    if (capacity_ == 0) return;
    for (std::uint32_t line = 0; line < 3; ++line) {
      __builtin_prefetch(&(*this)[line * kEachLine]);
      __builtin_prefetch(&(*this)[size_ + line * kEachLine]);
    }
  }

 private:
  void grow() {
    const std::uint32_t capacity = capacity_ == 0 ? 2 : 2 * capacity_;
    auto items = std::make_unique<T[]>(capacity);
    for (std::uint32_t index = 0; index < size_; ++index) items[index] = std::move((*this)[index]);
    items_ = std::move(items);
    capacity_ = capacity;
    head_ = 0;
  }

  std::unique_ptr<T[]> items_;
  std::uint32_t capacity_ = 0;
  std::uint32_t head_ = 0;
  std::uint32_t size_ = 0;
};

template <class T>
struct Timed {
  Time time;
  T item;
};

/// Items that take effect at known times, and are pushed in that order. They cost no event.
template <class T>
struct TimedFifo : Fifo<Timed<T>> {
  Time next_time() const { return this->empty() ? kNever : this->front().time; }
  bool is_due(Time now) const { return !this->empty() && this->front().time <= now; }
};

}  // namespace weft
