#include "weft/switch/mmu/mmu.h"

namespace weft {

// Cuts a packet to its headers and moves it to the priority of trimmed packets, if that is allowed.
// Its ingress port gets its space back at once.
bool Mmu::trim(Packet& packet, std::uint16_t slice) {
  const TrimConfig& config = chip_.config.trimming;
  if (!config.enabled || packet.trim != Trim::Allowed) return false;
  ++chip_.counters.trims;
  release(packet);
  packet.withhold_payload();
  packet.trim = table_.is_last_hop(packet.destination) ? Trim::DoneAtLastHop : Trim::Done;
  packet.lane = static_cast<std::uint8_t>(config.lane);
  packet.wire_bytes =
      static_cast<std::uint16_t>(std::min<std::uint32_t>(packet.wire_bytes, config.bytes));
  store_uncharged(packet, slice);
  return true;
}

}  // namespace weft
