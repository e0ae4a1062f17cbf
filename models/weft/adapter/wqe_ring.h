#pragma once

#include "weft/adapter/wqe.h"

namespace weft {

/// A ring of WQEs in host memory, and those that the NIC has read from it.
struct WqeRing {
  bool has(std::uint32_t index) const { return index - ended < fetched.size(); }
  Wqe& at(std::uint32_t index) { return fetched[index - ended]; }
  const Wqe& at(std::uint32_t index) const { return fetched[index - ended]; }

  bool is_news(std::uint32_t count) const {
    return !is_broken && static_cast<std::int32_t>(count - posted) > 0;
  }
  bool has_room_for(std::uint32_t count) const { return count - ended <= entries; }

  /// The next read of the ring, if one is due while the NIC holds at most `depth` WQEs.
  std::optional<Transfer::Piece> next_fetch(std::uint32_t depth) {
    constexpr std::uint32_t kFetchBytes = 4096;
    if (is_broken || asked == posted || asked - ended >= depth) return std::nullopt;
    const std::uint32_t first = asked % entries;
    const std::uint32_t count =
        std::min({posted - asked, entries - first, depth - (asked - ended), kFetchBytes / stride});
    asked += count;
    return Transfer::Piece{base + std::uint64_t{first} * stride, count * stride};
  }

  std::uint64_t base = 0;
  std::uint32_t entries = 0;
  std::uint32_t stride = 0;
  bool is_broken = false;
  std::uint32_t posted = 0;
  std::uint32_t asked = 0;  ///< fetches issued
  std::uint32_t ended = 0;
  Fifo<Wqe> fetched;  ///< from `ended` on
};

}  // namespace weft
