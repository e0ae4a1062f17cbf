#pragma once

#include <vector>

#include "weft/packet/packet.h"

/// A connection's number encodes its stripe, lane and kind, so the accepting end needs no
/// handshake.
namespace weft::connection_number {

inline constexpr std::uint32_t kStripeMask = kMaxStripes - 1;
inline constexpr unsigned kLaneShift = 6;
inline constexpr std::uint32_t kUpward = 1U << 10;  ///< keeps the two directions apart
inline constexpr std::uint32_t kTagged = 1U << 11;
inline constexpr std::uint32_t kOffers = 1U << 12;  ///< it carries clear-to-send
inline constexpr unsigned kIndexShift = 13;
static_assert(kMaxStripes == 1U << kLaneShift);

constexpr std::uint8_t lane_of(std::uint32_t number) { return number >> kLaneShift & 0xf; }

constexpr std::uint32_t of_stream(std::uint32_t stream) { return 2 * stream; }

/// Streams have even indices. A write without a stream borrows an odd one from its peer's pool.
class IndexPool {
 public:
  std::uint32_t acquire() {
    if (idle_.empty()) return 2 * made_++ + 1;
    const std::uint32_t index = idle_.back();
    idle_.pop_back();
    return index;
  }
  void release(std::uint32_t index) { idle_.push_back(index); }

 private:
  std::vector<std::uint32_t> idle_;
  std::uint32_t made_ = 0;
};

/// A write's connection number, without the bits for its direction and stripe.
constexpr std::uint32_t of_write(std::uint32_t index, bool is_tagged, std::uint32_t lane) {
  return index << kIndexShift | (is_tagged ? kTagged : 0) | lane << kLaneShift;
}

}  // namespace weft::connection_number
