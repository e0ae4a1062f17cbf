#pragma once

#include "weft/cosim/verilated_block.h"
#include "weft/tracker/tracker_pins.h"

namespace weft {

template <class Block>
class VerilatedTracker final : public TrackerPins {
 public:
  VerilatedTracker() { reset(); }

#if VM_COVERAGE
  ~VerilatedTracker() override {
    context_.coveragep()->forcePerInstance(true);
    context_.coveragep()->write("tracker.dat");
  }
#endif

  std::optional<TrackerAnswer> clock(bool valid, const TrackerCommand& command) override {
    const TrackedPacket& packet = command.packet;
    top_.valid_i = valid;
    top_.open_i = command.open;
    top_.connection_i = static_cast<std::decay_t<decltype(top_.connection_i)>>(command.connection);
    top_.psn_i = packet.psn;
    top_.psns_i = packet.psns;
    top_.window_i = packet.window;
    top_.accept_i = packet.accept;
    top_.ack_request_i = packet.ack_request;
    top_.completes_i = packet.completes;
    pulse_clock(top_);
    if (!top_.valid_o) return std::nullopt;
    return TrackerAnswer{static_cast<PsnVerdict>(top_.verdict_o), top_.expected_o, top_.advance_o,
                         top_.completions_o, top_.acknowledge_o != 0};
  }

  void reset() override { pulse_reset(top_); }

 private:
  SingleThreadedContext context_;
  Block top_{&context_};
};

}  // namespace weft
