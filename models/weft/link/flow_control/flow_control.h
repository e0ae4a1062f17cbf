#pragma once

#include "weft/core/calendar.h"
#include "weft/core/working_set.h"
#include "weft/link/flow_control/shared_buffer.h"
#include "weft/link/link_config.h"
#include "weft/link/port_counters.h"
#include "weft/link/protocol.h"
#include "weft/packet/packet_queue.h"

namespace weft {

/// What flow control may ask of its port.
class FlowControlHost {
 public:
  /// There are frames to send, and no call from the port is under way.
  virtual void on_frames_due() = 0;

  /// Draws whether the link damages the next frame.
  virtual bool loses_frame() = 0;

 protected:
  ~FlowControlHost() = default;
};

/// The calendar and the host outlive the policy. `port` is valid only in its constructor.
struct FlowControlContext {
  Calendar& calendar;
  const PortConfig& port;
  FlowControlHost& host;
};

struct FlowControlTraits {
  std::string_view network = "ethernet";  ///< as wire::Format::network; empty for any
  bool sends_pauses = false;              ///< on the lanes of PortConfig::lossless
  bool has_credits = false;               ///< on those of PortConfig::credited, or on every lane
  bool covers_every_lane = false;  ///< nothing is ever dropped, and a switch has no shared pool
  std::uint64_t max_credits = 0;   ///< outstanding on a lane; running totals wrap at twice this
};

/// One end of a cable: what it may send, and how it guards its own receive buffer.
class FlowControl {
 public:
  /// The state of one lane once the simulation has ended, in blocks or cells.
  struct LaneAudit {
    std::size_t queued_packets = 0;
    std::uint32_t available = 0;  ///< credits, where there are any
    std::uint32_t grantable = 0;
    std::uint64_t buffered = 0;
  };

  virtual ~FlowControl() = default;

  /// Those of `backlogged` whose first packet may start at `now`.
  virtual LaneMask open_lanes(LaneMask backlogged, const PacketQueue* queues, Time now) = 0;

  /// The next time at which a closed lane could open, given the frames received so far.
  virtual Time next_change(Time now) const = 0;
  virtual void on_sent(unsigned /*lane*/, std::uint32_t /*bytes*/) {}

  /// A packet that on_sent() was told of never reached the wire, because RTL on the link dropped
  /// it.
  virtual void on_unsent(unsigned /*lane*/, std::uint32_t /*bytes*/) {}

  /// The peer's frame, whose last byte arrives at `time`. Returns when it takes effect. Throws
  /// ProtocolError for one that does not belong on this link.
  virtual Time expect(const Frame& frame, LinkPhase phase, Time time) = 0;

  /// Sees each packet in the order of the wire, if watches_wire(). False discards it.
  virtual bool on_wire(const Packet& /*packet*/) { return true; }
  virtual bool watches_wire() const { return false; }

  /// Link-level retry has given up on packets that were sent.
  virtual void on_flush() {}

  /// Charges a packet to the receive buffer. False if there is no room, and nothing is charged.
  virtual bool receive(unsigned lane, std::uint32_t bytes) = 0;
  virtual void release(unsigned lane, std::uint32_t bytes) = 0;

  bool has_frame() const { return frames_due_ != 0; }

  /// Fills in the next frame for the peer, and returns its bytes on the wire.
  virtual std::uint32_t take_frame(Frame& frame, LinkPhase& phase) = 0;

  /// What a lane may still send at `now`; 0 where there are no credits.
  virtual std::uint32_t credits(unsigned /*lane*/, Time /*now*/) { return 0; }

  virtual LaneAudit audit(unsigned /*lane*/) { return {}; }
  virtual void add_counters(PortCounters& /*counters*/, Time /*now*/) const {}

  /// For prefetching: the memory that its own port's events use, and that expect() uses.
  virtual void add_state_to(WorkingSet& state) const { state.add_object(*this); }
  virtual void add_inbox_to(WorkingSet& /*state*/) const {}

 protected:
  LaneMask frames_due_ = 0;  ///< the port calls take_frame() until this is 0
};

using FlowControlPolicies =
    Registry<FlowControl, FlowControlContext, LinkConfig, FlowControlTraits>;
FlowControlPolicies& flow_control_policies();
std::string_view usual_flow_control(Protocol protocol, bool with_credits);

/// The policy that the port names, or the usual one. Throws ConfigError if it does not suit the
/// port.
const FlowControlPolicies::Entry& flow_control_of(const PortConfig& port);

/// Declares link.flow_control, and the keys of the built-in policies.
void declare_flow_control(LinkConfig& link, Parameters& parameters);

}  // namespace weft
