#pragma once

#include <algorithm>
#include <vector>

#include "weft/link/flow_control/shared_buffer.h"
#include "weft/link/link_config.h"
#include "weft/switch/switch_config.h"

namespace weft {

/// The cells that an Ethernet port keeps out of the shared pool: reserved space, headroom, and
/// the buffers that credits stand for.
std::uint64_t cells_set_aside(const PortConfig& port, std::uint32_t cell);

/// The packet memory, in cells: the shared pool, and how much each egress queue holds.
class BufferPool : public SharedBuffer {
 public:
  BufferPool(const SwitchConfig& config, std::uint64_t shared_cells, std::size_t ports,
             std::uint32_t lanes)
      : SharedBuffer(config.cell, shared_cells, config.lossless_alpha),
        lanes_(lanes),
        queues_(ports * lanes) {}

  std::uint32_t cells_for(std::uint32_t bytes) const {
    return (bytes + cell_bytes() - 1) / cell_bytes();
  }
  std::uint64_t cells_held() const { return held_; }
  std::uint64_t watermark_bytes() const { return watermark_ * cell_bytes(); }
  std::uint64_t queue_cells(std::size_t port, unsigned lane) const {
    return queues_[port * lanes_ + lane];
  }
  std::uint64_t queue_bytes(std::size_t port, unsigned lane) const {
    return queue_cells(port, lane) * cell_bytes();
  }

  void store(std::uint32_t bytes) {
    held_ += cells_for(bytes);
    watermark_ = std::max(watermark_, held_);
  }
  void free(std::uint32_t bytes) { held_ -= cells_for(bytes); }
  void enqueue(std::size_t port, const Packet& packet) {
    queues_[port * lanes_ + packet.lane] += cells_for(packet.wire_bytes);
  }
  void dequeue(std::size_t port, const Packet& packet) {
    queues_[port * lanes_ + packet.lane] -= cells_for(packet.wire_bytes);
  }

 private:
  std::uint64_t held_ = 0;
  std::uint64_t watermark_ = 0;
  std::uint32_t lanes_;
  std::vector<std::uint32_t> queues_;  // by port and lane
};

}  // namespace weft
