#pragma once

#include <cstdint>

namespace weft {

/// What flow control sees of a switch's buffer: the pool of cells that its ports draw on once their
/// reserved space is full.
class SharedBuffer {
 public:
  std::uint32_t cell_bytes() const { return cell_bytes_; }
  std::uint64_t free_cells() const { return free_; }

  /// The dynamic threshold: the most cells that one port or queue may hold.
  std::uint64_t threshold(double alpha) const {
    return static_cast<std::uint64_t>(alpha * static_cast<double>(free_));
  }
  std::uint64_t xoff_threshold() const { return threshold(lossless_alpha_); }

  void take(std::uint64_t cells) { free_ -= cells; }
  void give_back(std::uint64_t cells) { free_ += cells; }

 protected:
  SharedBuffer(std::uint32_t cell_bytes, std::uint64_t cells, double lossless_alpha)
      : cell_bytes_(cell_bytes), free_(cells), lossless_alpha_(lossless_alpha) {}

 private:
  std::uint32_t cell_bytes_;
  std::uint64_t free_;
  double lossless_alpha_;
};

}  // namespace weft
