#pragma once

#include <map>

#include <boost/container/flat_set.hpp>
#include "weft/cycle/partition.h"
#include "weft/link/link_port.h"
#include "weft/mpi/team.h"
#include "weft/runtime/run_state.h"
#include "weft/switch/resilience/fault_protocol.h"

namespace weft::mpi {
class Packer;
class Unpacker;
}  // namespace weft::mpi

namespace weft::cycle {

/// Where one process's part of a fabric meets the others. It holds what crosses until exchange().
class ProcessBoundary final : private runtime::OtherProcesses {
 public:
  /// What the processes tell each other at an exchange.
  struct Status {
    Time next = kNever;  ///< the time of the next event
    bool stops = false;
    bool reports = false;  ///< a progress report is due
  };

  /// Throws ConfigError if the fabric cannot be split so.
  ProcessBoundary(runtime::RunState& run, mpi::Team& team, const Partition& partition);
  ~ProcessBoundary();

  /// Stands in for the far end of a cable that leaves the process.
  void cut(const topology::End& end, LinkPort& port, Domain& domain);
  void add_listener(Domain& host) { domains_.insert(&host); }

  /// For fault notifications: the socket that stands in for another process's switch, and that of a
  /// switch here.
  FaultTargetSocket& far_switch(std::uint32_t chip);
  void add_switch(std::uint32_t chip, FaultTargetSocket& socket) { own_switches_[chip] = &socket; }

  /// The minimum time that anything takes to cross between any two processes.
  Time latency() const { return latency_; }

  /// Fences the domains that other processes can reach.
  void set_fence(Time time);

  /// Delivers all that has crossed. Returns the minimum `next` of all processes, and their flags
  /// ORed.
  Status exchange(Status own);

 private:
  class Stub;
  class FarSwitch;
  enum class Kind : std::uint8_t { End, Frame, Fault, Signal, Progress };
  struct FrameHead {
    Time first_byte{0};
    Time duration{0};
    std::uint32_t cable = 0;
    LinkPhase phase{};
    CreditUpdate credits;
    Pause pause;
    LinkSignal signal;
    RetryMark retry;
    std::uint32_t payload_bytes = 0;
  };

  struct Leaving {
    std::uint32_t process = 0;
    FrameHead head;
    PacketPtr packet;
  };

  void send_signal(Time at, std::uint32_t host, std::uint32_t trigger) override;
  void send_progress(std::uint32_t collective, std::uint64_t finished,
                     std::uint64_t started) override;
  mpi::Packer open_message(std::uint32_t process, Kind kind, Time at);
  void pack_frames();
  void deliver(Kind kind, mpi::Unpacker& message);
  void deliver_frame(mpi::Unpacker& message);

  runtime::RunState& run_;
  mpi::Team& team_;
  const Partition& partition_;
  KernelClock kernel_;
  Time latency_ = kNever;
  Time earliest_sent_ = kNever;
  std::vector<Leaving> leaving_;
  mpi::Team::Parcels outgoing_;
  mpi::Team::Parcels incoming_;
  std::vector<std::unique_ptr<Stub>> stubs_;
  std::vector<LinkPort*> port_of_cable_;
  boost::container::flat_set<Domain*> domains_;
  std::map<std::uint32_t, std::unique_ptr<FarSwitch>> far_switches_;
  std::map<std::uint32_t, FaultTargetSocket*> own_switches_;
};

}  // namespace weft::cycle
