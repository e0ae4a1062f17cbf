#pragma once

#include <boost/unordered/unordered_flat_map.hpp>

#include "weft/core/clock.h"
#include "weft/nic/reorder/tracker_block.h"
#include "weft/tracker/tracker_pins.h"

namespace weft {

/// Puts the Verilated reorder tracker in a NIC.
///
/// The NIC acts on an answer in the call that asks for it. So when the RTL drives the NIC, each
/// command is clocked through to its answer at once. In lockstep the reference drives the NIC,
/// and the RTL gets each command at its own cycle, with others in its pipeline.
class RtlTracker final : public TrackerBlock {
 public:
  /// Told of the first fault, after which every packet is discarded.
  using OnFault = std::function<void(const QueuePair& pair, const std::string& cause)>;

  RtlTracker(TrackerDesign design, Frequency clock, bool is_lockstep, OnFault on_fault)
      : design_(std::move(design)),
        clock_(clock),
        is_lockstep_(is_lockstep),
        on_fault_(std::move(on_fault)) {}

  TrackerAnswer track(QueuePair& pair, const TrackedPacket& packet, Time now) override;
  void close(const QueuePair& pair) override;
  std::uint64_t finish() override;

 private:
  struct Issued {
    const QueuePair* pair = nullptr;
    std::uint32_t psn = 0;
    std::optional<TrackerAnswer> reference;  ///< in lockstep
    std::int64_t due = 0;
  };

  std::optional<std::uint32_t> connection_of(const QueuePair& pair, std::int64_t cycle);
  void issue(const TrackerCommand& command, Issued issued, std::int64_t cycle);
  void clock_edge(bool valid);
  void drain();
  void fail(const QueuePair& pair, const std::string& cause);

  TrackerDesign design_;
  Clock clock_;
  bool is_lockstep_;
  OnFault on_fault_;
  std::unique_ptr<TrackerPins> pins_;  // from the first packet on
  boost::unordered_flat_map<const QueuePair*, std::uint32_t> connections_;
  std::vector<std::uint32_t> closed_;
  TrackerCommand command_;  // on the inputs
  Fifo<Issued> in_flight_;
  TrackerAnswer last_answer_;
  std::int64_t cycle_ = 0;  // of the next edge
  std::uint64_t edges_ = 0;
  bool has_failed_ = false;
};

}  // namespace weft
