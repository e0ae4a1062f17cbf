#pragma once

#include <map>

#include "weft/testbench/ports.h"

namespace weft::testbench {

/// The engine's registers as their manual page gives them, exact to the cycle.
class RegisterModel {
 public:
  /// For an engine that has just been shared.
  explicit RegisterModel(const Shape& shape);

  /// Compares the outputs as they are before an edge. Throws CheckFailure.
  void check(const EnginePins& pins) const;

  /// `leaving` is the result that moves at this edge.
  void clock_edge(const Apb& apb, const std::optional<Beat>& leaving);

  /// The trees that the next edge flushes.
  std::uint32_t flush() const { return flush_; }

 private:
  std::uint32_t value_of(std::uint32_t address) const;
  void write(std::uint32_t address, std::uint32_t data);

  std::uint32_t trees_;
  std::map<std::uint32_t, std::uint32_t> values_;
  std::optional<Beat> left_;
  std::optional<std::pair<std::uint32_t, std::uint32_t>> read_;  // its address and its value
  std::uint32_t flush_ = 0;
};

}  // namespace weft::testbench
