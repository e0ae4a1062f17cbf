#pragma once

#include <cstdint>
#include <optional>
#include <stdexcept>
#include <vector>

#include "weft/cosim/engine_pins.h"

/// What the stimulus, the checkers and the coverage all see of a design.
namespace weft::testbench {

using Bytes = std::vector<std::uint8_t>;

/// A design broke a rule. The message begins with the name of the check.
class CheckFailure : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// A header, and every byte of the data port.
struct PortBeat {
  std::uint32_t header = 0;
  Bytes data;
  BitErrors bit_errors;     ///< of an operand
  std::uint8_t status = 0;  ///< of a result

  bool operator==(const PortBeat&) const = default;
};

struct Inputs {
  std::vector<const PortBeat*> operands;  ///< by child; null while its valid is low
  bool result_ready = true;
};

struct Outputs {
  std::vector<bool> operand_ready;
  std::optional<PortBeat> result;
  bool active = false;  ///< also while a result moves

  bool same_handshakes(const Outputs& other) const {
    return operand_ready == other.operand_ready && result == other.result;
  }
};

/// Every port, just before a rising edge.
struct Ports {
  Inputs in;
  Outputs out;

  std::uint32_t children() const { return std::uint32_t(in.operands.size()); }
  bool offered(std::uint32_t child) const { return in.operands[child] != nullptr; }
  bool operand_moves(std::uint32_t child) const {
    return offered(child) && out.operand_ready[child];
  }
  bool result_moves() const { return out.result && in.result_ready; }
  bool result_stalls() const { return out.result && !in.result_ready; }

  bool any_beat_moves() const {
    for (std::uint32_t child = 0; child < children(); ++child) {
      if (operand_moves(child)) return true;
    }
    return result_moves();
  }

  bool clock_may_stop() const { return !out.active && !any_beat_moves(); }
};

/// The design as one run uses it.
struct Shape {
  std::uint32_t children = 0;
  std::uint32_t width = 0;
  std::uint32_t buffered_beats = 0;  ///< for each child
  std::uint32_t timeout = 0;         ///< cycles that the design may take to answer, or to settle
  std::uint32_t trees = 1;
  std::uint32_t types = kEveryType;
  OptionalPorts ports;

  bool has_type(DataType type) const { return (types >> unsigned(type) & 1) != 0; }
};

}  // namespace weft::testbench
