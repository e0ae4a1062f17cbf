#pragma once

#include "weft/nic/cqe/completion_queue.h"

namespace weft {

struct QueuePairConfig {
  std::uint16_t port = 0;  ///< the first, on a multiplane NIC
  Address peer = 0;
  std::uint32_t number = 0;  ///< unique between the two addresses
  std::uint8_t lane = 0;
  std::uint32_t first_psn = 0;
  CompletionQueue* completions = nullptr;
  std::uint64_t context = 0;  ///< copied into each completion

  /// For a connection to an aggregation node: the payload of one segment. Its ACKs use lane 0.
  std::uint32_t segment_bytes = 0;

  Time round_trip = 10_us;  ///< unloaded, which sizes congestion windows and timeouts

  std::optional<std::uint32_t> peer_number;  ///< if the other end has a number of its own
  std::uint32_t mtu = 0;                     ///< if it is below the NIC's
  Time not_ready_delay{0};                   ///< what its NAKs ask of a sender
  bool datagrams = false;          ///< unreliable sends of one packet, to and from any peer
  bool carries_responses = false;  ///< to the reads and atomics of a front end's other connection
  bool is_unreliable = false;      ///< UC: a message that loses a packet is dropped

  /// Whatever has no ACKs, and the edges of trees, have one plane, no scoreboard and no congestion
  /// control.
  bool is_plain() const { return segment_bytes != 0 || datagrams || is_unreliable; }
};

}  // namespace weft
