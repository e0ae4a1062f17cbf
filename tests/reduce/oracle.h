#pragma once

#include <cstdint>
#include <span>

#include "weft/packet/reduction.h"

namespace weft::test {

/// One element of a reduction, from MPFR or from 128-bit integers. It shares no code with the
/// models.
std::uint64_t oracle(Reduction reduction, std::span<const std::uint64_t> operands);

/// The exception flags of that element, from MPFR's own.
std::uint8_t flags_oracle(Reduction reduction, std::span<const std::uint64_t> operands);

/// An FP32 accumulator as it leaves an engine in a narrower float, from MPFR.
std::uint64_t narrowing_oracle(DataType type, std::uint32_t accumulator);

}  // namespace weft::test
