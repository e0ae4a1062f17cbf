#include "weft/switch/lookup/hashed_routing.h"

#include <boost/crc.hpp>
#include <cmath>

#include "weft/packet/ip.h"
#include "weft/switch/resilience/remote_queues.h"

namespace weft {

std::uint32_t header_hash(Protocol protocol, const Packet& packet, bool with_queue_pair) {
  boost::crc_32_type crc;
  const auto add = [&crc](std::uint32_t field, unsigned bytes) {
    while (bytes-- > 0) crc.process_byte(static_cast<std::uint8_t>(field >> 8 * bytes));
  };
  const ip::Ports ports = ip::ports_of(protocol, packet);
  add(ip::address_of(packet.source), 4);
  add(ip::address_of(packet.destination), 4);
  add(ip::protocol_number(protocol), 1);
  add(ports.source, 2);
  add(ports.destination, 2);
  if (with_queue_pair) add(ip::destination_queue_pair(packet.queue_pair), 3);
  return crc.checksum();
}

std::uint16_t HashedRouting::pick(const Packet& packet, std::uint16_t group) {
  const std::vector<std::uint16_t>& ports = table_.groups[group];
  if (ports.size() == 1) return ports.front();
  if (remote_ != nullptr && remote_->is_active() && packet.may_reorder)
    return pick_with_remote(packet, group);
  return ports[RandomStream({salt_ ^ header_hash(protocol_, packet, with_queue_pair_)})
                   .below(ports.size())];
}

// Weighted rendezvous hashing, so that a small change in the weights moves few hashes.
std::uint16_t HashedRouting::pick_with_remote(const Packet& packet, std::uint16_t group) const {
  const std::uint32_t leaf = table_.leaf_of(packet.destination);
  RandomStream draws({salt_ ^ header_hash(protocol_, packet, with_queue_pair_)});
  std::pair best{std::numeric_limits<double>::infinity(), kNoPort};
  for (const std::uint16_t port : table_.groups[group]) {
    const double draw = (static_cast<double>(draws.next() >> 12) + 0.5) * 0x1p-52;
    best = std::min(
        best,
        {std::log2(-std::log(draw)) + remote_->here(port) + remote_->beyond(port, leaf), port});
  }
  return best.second;
}

}  // namespace weft
