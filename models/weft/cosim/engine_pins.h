#pragma once

#include <algorithm>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "weft/packet/reduction.h"

namespace weft {

/// `reduce_pkg::header_t`, which travels with every beat on the RTL's ports.
struct BeatHeader {
  static constexpr std::uint32_t kTags = 1024;

  Reduction reduction;
  std::uint32_t bytes = 0;
  bool last = false;
  bool error = false;
  std::uint32_t tag = 0;  ///< below kTags

  constexpr std::uint32_t bits() const {
    return std::uint32_t(reduction.type) | std::uint32_t(reduction.op) << 4 | bytes << 7 |
           std::uint32_t{last} << 20 | std::uint32_t{error} << 21 | tag << 22;
  }
};

/// What crosses a port in one cycle.
struct Beat {
  std::uint32_t header = 0;
  std::uint32_t bytes = 0;
  const std::uint8_t* data = nullptr;
};

/// The ports of `reduce_engine`, or of a module like it, one clock edge at a time.
class EnginePins {
 public:
  virtual ~EnginePins() = default;

  /// Pulses the reset. An engine is also out of reset when it has just been made.
  virtual void reset() = 0;

  virtual bool operand_ready(std::uint32_t child) const = 0;

  /// Raises a child's valid for the next edge only. The data is copied.
  virtual void drive(std::uint32_t child, const Beat& beat) = 0;

  /// The beat on the result port, if it is valid. Its data lasts until the next edge.
  virtual std::optional<Beat> result() const = 0;

  /// High at first, and held until changed.
  virtual void set_result_ready(bool ready) = 0;

  virtual bool active() const = 0;
  virtual void clock_edge() = 0;
};

/// An engine whose clock moves half a period at a time, with every block clocked, for a waveform.
class TracedPins {
 public:
  virtual ~TracedPins() = default;

  /// Raises a child's valid until the clock next rises.
  virtual void drive(std::uint32_t child, const Beat& beat) = 0;

  /// Lets the inputs take effect, with the clock at this level.
  virtual void evaluate(bool clock) = 0;
};

struct TraceScope;
using MakeTraced =
    std::function<std::unique_ptr<TracedPins>(std::uint32_t children, const TraceScope&)>;

/// An input of a user's module that is held at the value of a scenario key.
struct Strap {
  std::string name;
  unsigned bits = 1;
  std::uint64_t value = 0;
};

/// An engine in RTL, as it was built.
struct RtlDesign {
  std::string name;
  std::uint32_t width = 0;
  std::uint32_t depth = 0;
  std::uint32_t slots = 0;
  std::uint32_t slot_bytes = 0;
  std::vector<std::uint32_t> fan_ins;  ///< the counts of children that it has; empty if any
  std::function<std::unique_ptr<EnginePins>(std::uint32_t children)> make;
  MakeTraced make_traced;  ///< in the format that its classes were Verilated for
  MakeTraced make_traced_as_vcd;

  /// Engines take these values as they are made.
  std::shared_ptr<std::vector<Strap>> straps = std::make_shared<std::vector<Strap>>();

  bool has_fan_in(std::uint32_t children) const {
    return fan_ins.empty() || std::find(fan_ins.begin(), fan_ins.end(), children) != fan_ins.end();
  }
};

/// A Verilated class writes one format only. So a design's own classes write FST, and those of a
/// copy write VCD.
inline RtlDesign with_vcd(RtlDesign design, const RtlDesign& copy) {
  design.make_traced_as_vcd = [straps = design.straps, copy](std::uint32_t children,
                                                             const TraceScope& scope) {
    *copy.straps = *straps;
    return copy.make_traced(children, scope);
  };
  return design;
}

}  // namespace weft
