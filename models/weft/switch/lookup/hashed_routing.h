#pragma once

#include <boost/crc.hpp>

#include "weft/packet/ip.h"
#include "weft/switch/routing.h"

namespace weft {

/// CRC-32 of the addresses, protocol and ports as they stand on the wire, and then of the
/// destination queue pair if asked.
inline std::uint32_t header_hash(Protocol protocol, const Packet& packet, bool with_queue_pair) {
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

/// ECMP. Each switch salts the hash, or every tier would make the same choice.
class HashedRouting : public Routing {
 public:
  explicit HashedRouting(const RoutingContext& context)
      : table_(context.table),
        protocol_(context.protocol),
        with_queue_pair_(context.config.hashes_queue_pair),
        salt_(context.seed.value) {}

  RoutingTraits traits() const override {
    RoutingTraits traits = RoutingTraits::reading_nothing();
    traits.reads_hash = traits.keeps_order = traits.is_stateless = true;
    return traits;
  }
  std::uint16_t pick(const Packet& packet, std::uint16_t group) override {
    const std::vector<std::uint16_t>& ports = table_.groups[group];
    if (ports.size() == 1) return ports.front();
    return ports[RandomStream({salt_ ^ header_hash(protocol_, packet, with_queue_pair_)})
                     .below(ports.size())];
  }

 protected:
  const ForwardingTable& table_;

 private:
  Protocol protocol_;
  bool with_queue_pair_;
  std::uint64_t salt_;
};

/// The exact matches that a controller has installed, and ECMP for all else.
class EngineeredRouting final : public HashedRouting {
 public:
  using HashedRouting::HashedRouting;

  RoutingTraits traits() const override {
    RoutingTraits traits = HashedRouting::traits();
    traits.reads_exact_matches = true;
    return traits;
  }
  std::uint16_t pick(const Packet& packet, std::uint16_t group) override {
    const auto match = table_.exact_matches.find(
        {packet.source, packet.destination, packet.queue_pair % kMaxStripes});
    return match != table_.exact_matches.end() ? match->second : HashedRouting::pick(packet, group);
  }
};

}  // namespace weft
