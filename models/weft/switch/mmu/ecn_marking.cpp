#include "weft/switch/mmu/mmu.h"

namespace weft {

void Mmu::mark_at_egress(Packet& packet, std::uint16_t port, bool held_back) {
  if (!tracks_queues_ || packet.ecn != Ecn::Capable || packet.is_trimmed()) return;
  // Where credits cover every lane, a port that waited for them is a victim of congestion further
  // on. Only the root of the congestion marks.
  if (held_back && !may_drop_) return;
  if (!wred_.fires(queue_bytes(port, packet.lane), packet.lane)) return;
  if (is_scheduled_) return;  // its VOQs mark instead
  if (!chip_.config.marking.at_last_hop && table_.is_last_hop(packet.destination)) return;
  packet.ecn = Ecn::Marked;
  ++chip_.counters.marks;
}

void Mmu::mark_at_voq(Packet& packet, std::uint64_t depth) {
  if (packet.ecn != Ecn::Capable || !wred_.fires(depth, packet.lane)) return;
  packet.ecn = Ecn::Marked;
  ++chip_.counters.marks;
}

}  // namespace weft
