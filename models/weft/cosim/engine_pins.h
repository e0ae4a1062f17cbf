#pragma once

#include <algorithm>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "weft/reduce/segment.h"

namespace weft {

/// `reduce_pkg::header_t`, which travels with every beat on the RTL's ports.
struct BeatHeader {
  static constexpr std::uint32_t kTags = 1024;
  static constexpr std::uint32_t kError = 1U << 21;

  Reduction reduction;
  std::uint32_t bytes = 0;
  bool last = false;
  bool error = false;
  std::uint32_t tag = 0;  ///< below kTags

  constexpr std::uint32_t bits() const {
    return std::uint32_t(reduction.type) | std::uint32_t(reduction.op) << 4 | bytes << 7 |
           std::uint32_t{last} << 20 | (error ? kError : 0) | tag << 22;
  }
};

/// What crosses a port in one cycle.
struct Beat {
  std::uint32_t header = 0;
  std::uint32_t bytes = 0;
  const std::uint8_t* data = nullptr;
  std::uint32_t tree = 0;
  BitErrors bit_errors;     ///< of an operand
  std::uint8_t status = 0;  ///< of a result
};

/// The inputs of the APB port.
struct Apb {
  bool select = false;
  bool enable = false;
  bool write = false;
  std::uint32_t address = 0;
  std::uint32_t data = 0;
};

/// The ports of `reduce_shared_engine`, or of a module with some of them, one clock edge at a time.
class EnginePins {
 public:
  virtual ~EnginePins() = default;

  /// Pulses the reset. An engine is also out of reset when it has just been made.
  virtual void reset() = 0;

  /// Lets several trees use the engine. Only while it is empty.
  virtual void share() {}

  virtual bool operand_ready(std::uint32_t child, std::uint32_t tree) const = 0;

  /// Raises a child's valid for the next edge only. The data is copied.
  virtual void drive(std::uint32_t child, const Beat& beat) = 0;

  /// The beat on the result port, if it is valid. Its data lasts until the next edge.
  virtual std::optional<Beat> result() const = 0;

  /// High at first, and held until changed.
  virtual void set_result_ready(bool ready) = 0;

  /// These are held until changed. `trees` has a bit for each.
  virtual void set_pause(std::uint32_t /*trees*/) {}
  virtual void set_apb(const Apb& /*apb*/) {}

  virtual std::uint32_t read_data() const { return 0; }
  virtual bool interrupt() const { return false; }
  virtual bool active() const = 0;
  virtual void clock_edge() = 0;
};

/// An engine whose clock moves half a period at a time, with every block clocked, for a waveform.
class TracedPins {
 public:
  virtual ~TracedPins() = default;

  virtual void share() {}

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

/// Which of the ports of `reduce_shared_engine` a design has, beyond those of `reduce_engine`.
struct OptionalPorts {
  bool status = false;
  bool flip = false;
  bool pause = false;
  bool apb = false;
};

inline constexpr std::uint32_t kEveryType = (1U << kDataTypeNames.size()) - 1;

/// An engine in RTL, as it was built.
struct RtlDesign {
  std::string name;
  std::uint32_t width = 0;
  std::uint32_t depth = 0;  ///< 0 if its timing is its own
  std::uint32_t slots = 0;
  std::uint32_t slot_bytes = 0;
  std::uint32_t trees = 1;
  std::uint32_t types = kEveryType;  ///< a bit for each code
  OptionalPorts ports;
  std::vector<std::uint32_t> fan_ins;  ///< the counts of children that it has; empty if any
  std::function<std::unique_ptr<EnginePins>(std::uint32_t children)> make;
  MakeTraced make_traced;  ///< in the format that its classes were Verilated for
  MakeTraced make_traced_as_vcd;

  /// Engines take these values as they are made.
  std::shared_ptr<std::vector<Strap>> straps = std::make_shared<std::vector<Strap>>();

  bool has_type(DataType type) const { return (types >> unsigned(type) & 1) != 0; }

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
