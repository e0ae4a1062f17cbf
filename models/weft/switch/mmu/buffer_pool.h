#pragma once

#include <algorithm>
#include <vector>

#include "weft/link/flow_control/shared_buffer.h"
#include "weft/link/link_config.h"
#include "weft/switch/switch_config.h"

namespace weft {

/// The cells that an Ethernet port keeps out of the shared pool: reserved space, headroom, and
/// the buffers that credits stand for.
std::uint64_t cells_set_aside(const PortConfig& port, const SwitchConfig& chip);

/// The cells of each egress queue.
class QueueCells {
 public:
  QueueCells(std::size_t ports, std::uint32_t lanes) : lanes_(lanes), cells_(ports * lanes) {}

  bool empty() const { return cells_.empty(); }
  std::uint32_t& at(std::size_t port, unsigned lane) { return cells_[port * lanes_ + lane]; }
  std::uint32_t at(std::size_t port, unsigned lane) const { return cells_[port * lanes_ + lane]; }

 private:
  std::uint32_t lanes_;
  std::vector<std::uint32_t> cells_;
};

/// What a whole switch holds, in cells.
struct Occupancy {
  QueueCells queues;
  std::uint64_t held = 0;
  std::uint64_t watermark = 0;
};

/// The packet memory, as the ports of one slice see it. The free cells are the slice's own.
class BufferPool : public SharedBuffer {
 public:
  /// `own` has no ports if the slice is the only one.
  BufferPool(const SwitchConfig& config, const Pools& cells, const Occupancy& chip, QueueCells own)
      : SharedBuffer(config.cell, cells, config.lossless_alpha),
        chip_(chip),
        own_(std::move(own)) {}

  std::uint32_t cells_for(std::uint32_t bytes) const {
    return (bytes + cell_bytes() - 1) / cell_bytes();
  }

  // Of the whole switch.
  std::uint64_t cells_held() const { return chip_.held; }
  std::uint64_t watermark_bytes() const { return chip_.watermark * cell_bytes(); }
  std::uint64_t queue_cells(std::size_t port, unsigned lane) const {
    return chip_.queues.at(port, lane);
  }
  std::uint64_t queue_bytes(std::size_t port, unsigned lane) const {
    return queue_cells(port, lane) * cell_bytes();
  }

  /// The part of a queue that is in this slice.
  std::uint64_t queue_cells_here(std::size_t port, unsigned lane) const {
    return (own_.empty() ? chip_.queues : own_).at(port, lane);
  }

 private:
  friend class Mmu;

  const Occupancy& chip_;
  QueueCells own_;
};

}  // namespace weft
