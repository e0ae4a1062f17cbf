#pragma once

#include <algorithm>
#include <bit>
#include <utility>

#include "weft/packet/packet.h"
#include "weft/transport/sequence.h"

namespace weft {

/// What a receiver has still to tell its sender of packets that came early: one ACK's worth.
class ArrivalReport {
 public:
  static constexpr std::uint64_t kSpan = 64;

  /// False if the packet is too far from the others, which must be reported first.
  bool has_room_for(std::uint64_t sequence) const {
    if (bitmap_ == 0) return true;
    const std::uint64_t last = base_ + std::bit_width(bitmap_) - 1;
    return std::max(last, sequence) - std::min(base_, sequence) < kSpan;
  }

  void add(std::uint64_t sequence) {
    if (bitmap_ == 0) base_ = sequence;
    if (sequence < base_) bitmap_ <<= std::exchange(base_, sequence) - sequence;
    bitmap_ |= std::uint64_t{1} << (sequence - base_);
  }

  /// Drops what a cumulative ACK for `sequence` will say anyway.
  void forget_before(std::uint64_t sequence) {
    if (bitmap_ == 0 || sequence <= base_) return;
    bitmap_ = sequence - base_ < kSpan ? bitmap_ >> (sequence - base_) : 0;
    if (bitmap_ == 0) return;
    base_ = sequence + std::countr_zero(bitmap_);
    bitmap_ >>= base_ - sequence;
  }

  void move_into(Packet& acknowledgement) {
    acknowledgement.selective_psn = wire_psn(base_) & (kPsnModulus - 1);
    acknowledgement.selective = std::exchange(bitmap_, 0);
  }

 private:
  std::uint64_t base_ = 0;
  std::uint64_t bitmap_ = 0;
};

}  // namespace weft
