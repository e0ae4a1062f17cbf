#pragma once

#include "weft/switch/mmu/admission.h"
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
  SharedBuffer* shared_buffer() { return may_drop_ ? &pool_ : nullptr; }
  bool is_lossy(std::uint16_t port, unsigned lane) const { return has_lane(lossy_.at(port), lane); }
  const BufferPool& pool() const { return pool_; }

  /// Stores a packet that has arrived, and may trim it. False if it is dropped instead.
  bool admit(Packet& packet, std::uint16_t ingress, std::uint16_t output);
  void count_drop(DropReason reason);

  /// Stores a packet that no port is charged for.
  void store_uncharged(Packet& packet) {
    packet.holder = kUncharged;
    pool_.store(packet.wire_bytes);
  }

  void enqueue(std::uint16_t port, const Packet& packet) {
    if (tracks_queues_) pool_.enqueue(port, packet);
  }
  void dequeue(std::uint16_t port, const Packet& packet) {
    if (tracks_queues_) pool_.dequeue(port, packet);
  }

  /// These may set ECN, by the depth of the queue that the packet has just left.
  void mark_at_egress(Packet& packet, std::uint16_t port, bool held_back);
  void mark_at_voq(Packet& packet, std::uint64_t depth);

  static bool holds(const Departure& packet) {
    return packet.holder < kNoPort || packet.holder == kUncharged;
  }
  void free(const Departure& packet) {
    pool_.free(packet.wire_bytes);
    if (packet.holder != kUncharged)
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
  void add_policy_counters(OwnCounters& sums) const {
    admission_policies().add_counters(admission_name_, admission_.get(), sums);
  }

 private:
  static constexpr std::uint32_t kUncharged = Packet::kNoHolder - 1;

  std::optional<DropReason> screen(Packet& packet, std::uint16_t ingress, std::uint16_t output);
  bool trim(Packet& packet);

  SwitchParts& chip_;
  bool may_drop_;
  bool tracks_queues_;  // only drops and marks depend on their depths
  bool is_scheduled_;
  BufferPool pool_;
  std::vector<LaneMask> lossy_;  // by ingress port
  std::unique_ptr<Admission> admission_;
  const Resilience& resilience_;
  const ForwardingTable& table_;
  Wred wred_;
  std::uint64_t consumed_ = 0;
  std::string admission_name_;
};

}  // namespace weft
