#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "weft/core/socket.h"
#include "weft/core/units.h"

/// The TLM-2.0 protocol by which switches tell their neighbours of faults. A notification crosses
/// in one call of nb_transport_fw, annotated with its time of arrival. The receiver only enqueues
/// it.
namespace weft {

/// The share that is left of the capacity of a port, or of the paths to a leaf. Only 0 is dead.
using Health = std::uint8_t;
inline constexpr Health kFullHealth = 255;

enum class FaultPhase : std::uint8_t {
  InitialHealth,  ///< before the simulation starts, and taking no time
  HealthChange,
  QueueReport
};

struct FaultNotification {
  std::uint16_t port = 0;                             ///< of the switch that receives it
  std::size_t reroutes = 0;                           ///< that its sender had seen
  std::shared_ptr<const std::vector<Health>> health;  ///< of the sender's paths, by leaf
  std::shared_ptr<const std::vector<float>> waits;    ///< by leaf, in a queue report
};

struct FaultProtocol {
  using tlm_payload_type = FaultNotification;
  using tlm_phase_type = FaultPhase;
};

// A switch has one of each, bound to any number of neighbours.
using FaultInitiatorSocket =
    tlm::tlm_initiator_socket<8, FaultProtocol, 0, sc_core::SC_ZERO_OR_MORE_BOUND>;
using FaultTargetSocket =
    tlm::tlm_target_socket<8, FaultProtocol, 0, sc_core::SC_ZERO_OR_MORE_BOUND>;

/// Sends a notification along every cable to a switch, at the given time.
using NotifyNeighbours = std::function<void(FaultNotification, FaultPhase, Time)>;

}  // namespace weft
