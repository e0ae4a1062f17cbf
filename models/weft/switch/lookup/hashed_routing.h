#pragma once

#include "weft/switch/routing.h"

namespace weft {

/// CRC-32 of the addresses, protocol and ports as they stand on the wire, and then of the
/// destination queue pair if asked.
std::uint32_t header_hash(Protocol protocol, const Packet& packet, bool with_queue_pair);

/// ECMP. Each switch salts the hash, or every tier would make the same choice.
class HashedRouting : public Routing {
 public:
  explicit HashedRouting(const RoutingContext& context)
      : table_(context.table),
        remote_(context.remote),
        protocol_(context.protocol),
        with_queue_pair_(context.config.hashes_queue_pair),
        salt_(context.seed.value) {}

  RoutingTraits traits() const override {
    RoutingTraits traits = RoutingTraits::reading_nothing();
    traits.reads_hash = traits.keeps_order = traits.is_stateless = true;
    return traits;
  }
  std::uint16_t pick(const Packet& packet, std::uint16_t group) override;

 protected:
  const ForwardingTable& table_;

 private:
  std::uint16_t pick_with_remote(const Packet& packet, std::uint16_t group) const;

  const RemoteQueues* remote_;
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
