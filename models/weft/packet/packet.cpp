#include "weft/packet/packet.h"

#include <sanitizer/asan_interface.h>

#include <cstring>
#include <vector>

namespace weft {
namespace {

/// Slabs stay until the process ends, so a packet may outlive any model.
class PacketPool {
 public:
  void* take() {
    if (free_.empty()) add_slab();
    void* const memory = free_.back();
    free_.pop_back();
    if (free_.size() >= kAhead) prefetch_packet(free_[free_.size() - kAhead]);
    ASAN_UNPOISON_MEMORY_REGION(memory, sizeof(Packet));
    return memory;
  }

  void give_back(void* memory) {
    ASAN_POISON_MEMORY_REGION(memory, sizeof(Packet));
    free_.push_back(memory);
  }

  std::uint64_t outstanding() const { return slabs_.size() * kPacketsPerSlab - free_.size(); }

 private:
  static constexpr std::size_t kPacketsPerSlab = 1024;
  static constexpr std::size_t kAhead = 3;
  struct alignas(64) Slab {
    std::byte packets[kPacketsPerSlab][sizeof(Packet)];
  };

  void add_slab() {
    slabs_.push_back(std::make_unique<Slab>());
    for (auto& memory : slabs_.back()->packets) give_back(memory);
  }

  std::vector<void*> free_;
  std::vector<std::unique_ptr<Slab>> slabs_;
};

PacketPool& pool() {
  static auto* const instance = new PacketPool;
  return *instance;
}

}  // namespace

void Packet::set_operands(const AtomicOperands& operands) {
  payload = Payload::allocate(sizeof operands);
  std::memcpy(payload.fill().data(), &operands, sizeof operands);
}

AtomicOperands Packet::operands() const {
  AtomicOperands operands;
  if (is_atomic(opcode) && payload) std::memcpy(&operands, payload.bytes().data(), sizeof operands);
  return operands;
}

PacketPtr make_packet() { return PacketPtr(new (pool().take()) Packet); }

PacketPtr copy_packet(const Packet& packet) {
  return PacketPtr(new (pool().take()) Packet(packet));
}

void RecyclePacket::operator()(Packet* packet) const {
  packet->~Packet();
  pool().give_back(packet);
}

std::uint64_t packets_outstanding() { return pool().outstanding(); }

}  // namespace weft
