#pragma once

#include "weft/switch/mmu/admission.h"
#include "weft/switch/mmu/banks.h"
#include "weft/switch/switch_site.h"

namespace weft {

class Resilience;

enum class DropReason : std::uint8_t { Damaged, NoRoute, Watchdog, QueueFull, Early };

/// The memory management unit. It stores packets in cells, and admits, trims, drops and marks them.
///
/// A stored packet's holder is its ingress port, whose flow control is charged until it is freed.
class Mmu final : public sc_core::sc_module {
 public:
  /// Throws ConfigError if the ports disagree, or set aside more than the buffer holds.
  Mmu(const sc_core::sc_module_name& name, SwitchParts& chip, const SwitchSite& site,
      const ForwardingTable& table, const Resilience& resilience);

  /// False if flow control covers every lane. Each lane then has its own buffer, with no pool.
  bool may_drop() const { return may_drop_; }
  SharedBuffer* shared_buffer(std::uint16_t port) {
    return may_drop_ ? &slices_[slice_of_port_[port]].pool : nullptr;
  }
  bool is_lossy(std::uint16_t port, unsigned lane) const { return has_lane(lossy_.at(port), lane); }
  std::uint32_t cells_for(std::uint32_t bytes) const { return (bytes + cell_ - 1) / cell_; }
  const Occupancy& occupancy() const { return occupancy_; }
  std::uint64_t queue_bytes(std::size_t port, unsigned lane) const {
    return std::uint64_t{occupancy_.queues.at(port, lane)} * cell_;
  }

  /// Books the banks for a packet that arrives, and returns when it may go on.
  Time write(std::uint16_t ingress, const Packet& packet, std::uint32_t cells) {
    if (banks_.empty()) return 0_ps;
    return banks_[slice_of_port_[ingress]].write(chip_.calendar.now(), cells,
                                                 packet.last_byte - packet.first_byte);
  }

  /// Books them for a packet that leaves, and returns when its port may start the next.
  Time read(std::uint16_t egress, const Packet& packet) {
    if (banks_.empty()) return 0_ps;
    return banks_[slice_of(packet.holder).value_or(slice_of_port_[egress])].read(
        chip_.calendar.now(), cells_for(packet.wire_bytes));
  }
  const std::vector<Banks>& banks() const { return banks_; }

  /// Stores a packet that has arrived, and may trim it. False if it is dropped instead.
  bool admit(Packet& packet, std::uint16_t ingress, std::uint16_t output);
  void count_drop(DropReason reason);

  /// Stores a packet that no port is charged for.
  void store_uncharged(Packet& packet, std::uint16_t slice = 0) {
    packet.holder = kUncharged + slice;
    store(packet);
  }

  void enqueue(std::uint16_t port, const Packet& packet) {
    if (tracks_queues_) count_in_queue(port, packet, cells_for(packet.wire_bytes));
  }
  void dequeue(std::uint16_t port, const Packet& packet) {
    if (tracks_queues_) count_in_queue(port, packet, -cells_for(packet.wire_bytes));
  }

  /// Moves a queued packet out of its input's memory, and into the buffers of a crossbar. Its
  /// input's space stays taken until the caller frees what this returns.
  Departure move_to_crossbar(std::uint16_t port, Packet& packet);
  static bool has_crossed(const Departure& packet) { return packet.holder == kInCrossbar; }

  /// These may set ECN, by the depth of the queue that the packet has just left.
  void mark_at_egress(Packet& packet, std::uint16_t port, bool held_back);
  void mark_at_voq(Packet& packet, std::uint64_t depth);

  static bool holds(const Departure& packet) {
    return packet.holder < kNoPort || (packet.holder >= kUncharged && packet.holder <= kInCrossbar);
  }
  void free(const Departure& packet) {
    occupancy_.held -= cells_for(packet.wire_bytes);
    free_ingress(packet);
  }
  void free_ingress(const Departure& packet) {
    if (packet.holder < kNoPort)
      chip_.ports[packet.holder]->release(packet.lane, packet.wire_bytes);
  }

  /// Frees a packet's cells before it has left, if it holds any.
  void release(Packet& packet);

  /// Frees a packet that ends in this switch.
  void consume(PacketPtr packet) {
    ++consumed_;
    release(*packet);
  }
  std::uint64_t packets_consumed() const { return consumed_; }
  void add_policy_counters(OwnCounters& sums) const;

 private:
  // Holders beside ports. The first is followed by one for each slice.
  static constexpr std::uint32_t kUncharged = 0xffff'0000;
  static constexpr std::uint32_t kInCrossbar = Packet::kNoHolder - 1;

  struct Slice {
    BufferPool pool;
    std::unique_ptr<Admission> admission;
  };

  std::optional<std::uint16_t> slice_of(std::uint32_t holder) const {
    if (holder < kNoPort) return slice_of_port_[holder];
    if (holder < kUncharged || holder >= kInCrossbar) return std::nullopt;
    return static_cast<std::uint16_t>(holder - kUncharged);
  }
  void store(const Packet& packet) {
    occupancy_.held += cells_for(packet.wire_bytes);
    occupancy_.watermark = std::max(occupancy_.watermark, occupancy_.held);
  }
  void count_in_queue(std::uint16_t port, const Packet& packet, std::uint32_t cells) {
    occupancy_.queues.at(port, packet.lane) += cells;
    if (!tracks_slices_) return;
    if (const auto slice = slice_of(packet.holder))
      slices_[*slice].pool.own_.at(port, packet.lane) += cells;
  }
  void build_slices(const SwitchSite& site);
  std::optional<DropReason> screen(Packet& packet, std::uint16_t ingress, std::uint16_t output);
  bool trim(Packet& packet, std::uint16_t slice);

  SwitchParts& chip_;
  bool may_drop_;
  bool tracks_queues_;  // only drops and marks depend on their depths
  bool tracks_slices_ = false;
  bool is_scheduled_;
  std::uint32_t cell_;
  Occupancy occupancy_;
  std::vector<std::uint16_t> slice_of_port_;
  std::vector<Banks> banks_;  // by slice, if the buffer is shared
  std::vector<Slice> slices_;
  std::vector<LaneMask> lossy_;  // by ingress port
  const Resilience& resilience_;
  const ForwardingTable& table_;
  Wred wred_;
  std::uint64_t consumed_ = 0;
  std::string admission_name_;
};

}  // namespace weft
