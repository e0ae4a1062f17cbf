#pragma once

#include <cstdint>
#include <optional>

namespace weft {

/// What flow control sees of a switch's buffer: the pool of cells that its ports draw on once their
/// reserved space is full. Lossless priorities may have a pool apart, and share their headroom.
class SharedBuffer {
 public:
  struct Pools {
    std::uint64_t shared = 0;
    std::optional<std::uint64_t> lossless;
    std::optional<std::uint64_t> headroom;
  };

  std::uint32_t cell_bytes() const { return cell_bytes_; }
  std::uint64_t free_cells(bool is_lossless = false) const {
    return is_lossless ? free_.lossless.value_or(free_.shared) : free_.shared;
  }

  /// The dynamic threshold: the most cells that one port or queue may hold.
  std::uint64_t threshold(double alpha, bool is_lossless = false) const {
    return static_cast<std::uint64_t>(alpha * static_cast<double>(free_cells(is_lossless)));
  }
  std::uint64_t xoff_threshold() const { return threshold(lossless_alpha_, true); }

  void take(std::uint64_t cells, bool is_lossless = false) { pool(is_lossless) -= cells; }
  void give_back(std::uint64_t cells, bool is_lossless = false) { pool(is_lossless) += cells; }

  /// False if the ports' headroom is shared, and has too little left.
  bool take_headroom(std::uint64_t cells) {
    if (free_.headroom.value_or(cells) < cells) return false;
    if (free_.headroom) *free_.headroom -= cells;
    return true;
  }
  void give_back_headroom(std::uint64_t cells) {
    if (free_.headroom) *free_.headroom += cells;
  }

 protected:
  SharedBuffer(std::uint32_t cell_bytes, const Pools& cells, double lossless_alpha)
      : cell_bytes_(cell_bytes), free_(cells), lossless_alpha_(lossless_alpha) {}

 private:
  std::uint64_t& pool(bool is_lossless) {
    return is_lossless && free_.lossless ? *free_.lossless : free_.shared;
  }

  std::uint32_t cell_bytes_;
  Pools free_;
  double lossless_alpha_;
};

}  // namespace weft
