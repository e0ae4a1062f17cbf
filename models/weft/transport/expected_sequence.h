#pragma once

#include <utility>

#include "weft/transport/sequence.h"

namespace weft {

/// The sequence state of a reliable connection's receiving side.
class ExpectedSequence {
 public:
  explicit ExpectedSequence(std::uint64_t first = 0) : next_(first) {}

  std::uint64_t next() const { return next_; }

  /// Negative for a duplicate, and positive for a packet that is ahead of an earlier one.
  std::int32_t distance(std::uint32_t psn) const { return psn_distance(next_, psn); }

  /// A gap earns one NAK and then silence. True if that NAK is still to be sent.
  bool claim_nak() { return !std::exchange(nak_sent_, true); }

  /// True if this closes a gap that was reported, which the sender should hear of at once.
  bool advance(std::uint32_t psns = 1) {
    next_ += psns;
    return std::exchange(nak_sent_, false);
  }

 private:
  std::uint64_t next_;
  bool nak_sent_ = false;
};

}  // namespace weft
