#pragma once

#include "weft/packet/packet.h"

/// The work queue entries (WQEs) that software gives a NIC.
namespace weft {

inline constexpr std::uint32_t kLargestMessage = 1U << 31;

constexpr std::uint32_t packets_in(std::uint32_t bytes, std::uint32_t mtu) {
  return bytes == 0 ? 1 : (bytes - 1) / mtu + 1;
}

/// Where payload is. Without a front end, only the address counts, and it is the bus's.
struct Locator {
  enum class Space : std::uint8_t {
    Keyed,        ///< registered memory
    SendList,     ///< the bytes of the send request that the key counts
    ReceiveList,  ///< or of the receive request
    Value         ///< no memory: the address is the payload
  };

  std::uint64_t address = 0;
  std::uint32_t key = 0;
  Space space = Space::Keyed;
};

/// All after `aggregation` needs a front end at the receiver.
struct SendRequest {
  std::uint64_t id = 0;
  Opcode opcode = Opcode::Write;
  std::uint64_t local_address = 0;
  std::uint64_t remote_address = 0;  ///< for a datagram, the number of its queue pair
  std::uint32_t bytes = 0;
  std::uint32_t immediate = 0;     ///< for a read, which has no bytes of its own, its length
  AggregationRequest aggregation;  ///< on a connection to an aggregation node
  std::uint32_t local_key = 0;
  std::uint32_t remote_key = 0;
  Address destination = 0;  ///< of a datagram
  Locator::Space space = Locator::Space::Keyed;
  bool sends_immediate = false;
  bool solicits = false;
  bool reserves_psns = false;  ///< a read takes one for each packet of its response
  bool is_global = false;      ///< an InfiniBand datagram has a GRH
  AtomicOperands operands;
};

/// A read or an atomic, once all before it is in memory; or a response, once it is too.
struct Notice {
  Opcode opcode = Opcode::Read;
  Locator place;
  std::uint32_t bytes = 0;
  std::uint32_t request_index = 0;
  AtomicOperands operands;
  std::uint32_t psn = 0;
};

/// Consumed by a send, which lands at its address, or by a write with immediate.
struct ReceiveRequest {
  std::uint64_t id = 0;
  std::uint64_t address = 0;
  std::uint32_t bytes = 0;
};

}  // namespace weft
