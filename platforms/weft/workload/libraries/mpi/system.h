#pragma once

#include <optional>
#include <vector>

#include "weft/workload/libraries/mpi/config.h"

namespace weft::libraries::mpi {

enum class Protocol : std::uint8_t { Short, Eager, Rendezvous };
inline constexpr std::string_view kProtocolNames[] = {"short", "eager", "rendezvous"};

/// The time between a core and its NIC that the simulated host does not take by itself.
struct PcieTimes {
  Time doorbell{0};          ///< from a core's store until the NIC has the descriptor
  Time dma_read{0};          ///< the NIC's fetch of a payload
  Time dma_write{0};         ///< until the other core can see a payload
  std::optional<Rate> rate;  ///< both DMAs store and forward the first packet
  std::uint64_t packet = 0;
  Time posting{0};  ///< the part of Costs::send_time that the host does take by itself
};

struct System {
  Config config;
  Costs costs;
  PcieTimes pcie;
  Time server_latency{0};

  Protocol protocol_of(std::uint64_t bytes) const {
    if (bytes >= config.rendezvous_threshold) return Protocol::Rendezvous;
    return bytes <= config.inline_size ? Protocol::Short : Protocol::Eager;
  }
};

/// Where a rank runs.
struct Place {
  std::uint32_t rank = 0;
  std::uint32_t server = 0;
  std::uint32_t neighbours = 1;  ///< the ranks of its server, itself included
  std::uint32_t nic = 0;         ///< the rank whose host has the NIC that it uses
  std::uint32_t slot = 0;        ///< among the ranks that use that NIC
};

struct Communicator {
  System system;
  std::vector<Place> places;  ///< by rank
  std::uint32_t slots = 1;    ///< of the NIC that most ranks share
};

}  // namespace weft::libraries::mpi
