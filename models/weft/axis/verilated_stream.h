#pragma once

#include <cstring>

#include "weft/axis/stream_pins.h"
#include "weft/cosim/verilated_block.h"

namespace weft {

/// The members of a Verilated class that are one stream's signals.
struct StreamSignals {
  std::uint8_t* valid;
  std::uint8_t* ready;
  std::uint8_t* last;
  std::uint8_t* data;
  std::uint8_t* keep;  ///< null if the stream has none, as one of a single byte may
};

struct BlockSignals {
  std::uint8_t* clock;
  std::uint8_t* reset;
  bool resets_when_high;
  StreamSignals in;
  StreamSignals out;
};

/// The size of the member that Verilator gives a port of so many bytes.
constexpr std::size_t port_size(std::size_t bytes) {
  return bytes <= 2 ? bytes : (bytes + 3) / 4 * 4;
}

inline VerilatedContext& untraced_context() {
  static auto* const context = new SingleThreadedContext;
  return *context;
}

template <class Block>
class VerilatedStream final : public StreamPins {
 public:
  /// `bind` sets the block's straps and finds its signals.
  template <class Bind>
  VerilatedStream(const TraceScope* scope, Bind bind)
      : context_(scope != nullptr ? scope->context : untraced_context()),
        block_(enter_context(), scope != nullptr ? scope->name.c_str() : "block"),
        signals_(bind(block_)) {
    constexpr int kResetCycles = 16;
    if (scope != nullptr) scope->add(block_);
    context_.fatalOnError(false);
    *signals_.in.valid = *signals_.out.ready = 0;
    *signals_.reset = signals_.resets_when_high;
    for (int cycle = 0; cycle < kResetCycles; ++cycle) {
      evaluate(false);
      evaluate(true);
    }
    *signals_.reset = !signals_.resets_when_high;
  }

  ~VerilatedStream() override { enter_context(); }

  bool settle(const StreamBeat& in, StreamBeat& out, bool out_ready) override {
    *signals_.in.valid = in.valid;
    *signals_.in.last = in.last;
    std::memcpy(signals_.in.data, in.data.data(), in.data.size());
    if (signals_.in.keep != nullptr) std::memcpy(signals_.in.keep, in.keep.data(), in.keep.size());
    *signals_.out.ready = out_ready;
    evaluate(false);
    out.valid = *signals_.out.valid != 0;
    out.last = *signals_.out.last != 0;
    std::memcpy(out.data.data(), signals_.out.data, out.data.size());
    out.keep[0] = 1;
    if (signals_.out.keep != nullptr)
      std::memcpy(out.keep.data(), signals_.out.keep, out.keep.size());
    return *signals_.in.ready != 0;
  }

  void raise_clock() override { evaluate(true); }
  bool has_stopped() const override { return has_stopped_; }

 private:
  // Verilator's library looks there for scopes, and reports errors there.
  VerilatedContext* enter_context() {
    Verilated::threadContextp(&context_);
    return &context_;
  }

  // Blocks share a context, so each takes its own stop out of it.
  void evaluate(bool clock) {
    if (has_stopped_) return;
    enter_context();
    *signals_.clock = clock;
    block_.eval();
    has_stopped_ = context_.gotFinish();
    if (has_stopped_) context_.gotFinish(false);
  }

  VerilatedContext& context_;
  Block block_;
  BlockSignals signals_;
  bool has_stopped_ = false;
};

}  // namespace weft
