#pragma once

#include <span>

#include "weft/core/calendar.h"
#include "weft/link/link_config.h"
#include "weft/packet/packet_queue.h"

namespace weft {

/// The queues and the calendar outlive the policy. `link` is valid only in its constructor.
struct SchedulerContext {
  const LinkConfig& link;
  std::span<const PacketQueue> queues;  ///< by lane; Packet::first_byte is a packet's arrival
  const Calendar& calendar;
  Seed seed;
};

struct SchedulerTraits {
  std::string_view network;  ///< as wire::Format::network; empty for any
};

/// Chooses the lane that a port sends from next. A port with only one lane has no scheduler.
class Scheduler {
 public:
  virtual ~Scheduler() = default;

  /// Returns one of `ready`, the lanes with a packet that flow control lets go. It is not empty.
  virtual unsigned pick(LaneMask ready) = 0;

  /// Follows each pick, with the bytes that the packet takes on the wire.
  virtual void charge(std::uint32_t /*bytes*/) {}
};

using SchedulingPolicies = Registry<Scheduler, SchedulerContext, LinkConfig, SchedulerTraits>;
SchedulingPolicies& scheduling_policies();
std::string_view usual_scheduler(Protocol protocol);

/// Declares link.scheduler, and the keys of the built-in policies.
void declare_scheduling(LinkConfig& link, Parameters& parameters);

}  // namespace weft
