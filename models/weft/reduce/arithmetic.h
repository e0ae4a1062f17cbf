#pragma once

#include <cstdint>
#include <span>

#include "weft/packet/reduction.h"

namespace weft {

/// Combines equally long vectors element by element, in the order given, as one engine does:
/// narrow floats widen to FP32 and narrow once at the end. `result` may be one of the operands.
/// Throws ConfigError for an undefined reduction, or for lengths that do not fit.
void reduce(Reduction reduction, std::span<const std::span<const std::uint8_t>> operands,
            std::span<std::uint8_t> result);

// As in NCCL, a host scales the operands or the sum of an avg or a mulsum, and of nothing else.

/// A float's avg multiplies each input by 1 / ranks, rounded to its type, so that the sum cannot
/// overflow. A mulsum doubles the inputs of odd ranks, as nccl-tests has it.
void scale_input(Reduction reduction, std::uint32_t rank, std::uint32_t ranks,
                 std::span<std::uint8_t> input);

/// An integer's avg divides the wrapped sum, towards zero.
void scale_result(Reduction reduction, std::uint32_t ranks, std::span<std::uint8_t> sum);

}  // namespace weft
