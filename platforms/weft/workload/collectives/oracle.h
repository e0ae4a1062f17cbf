#pragma once

#include <span>
#include <vector>

#include "weft/core/random.h"
#include "weft/workload/operation.h"

/// The right answer to a reduction, from the host's own arithmetic. It shares no code with the
/// models or the RTL.
namespace weft::workload {

/// An order of combining ranks' inputs. Each step combines its terms from left to right and then
/// narrows once. The last step gives the result.
struct ReductionOrder {
  struct Term {
    bool is_rank = false;
    std::uint32_t index = 0;  ///< a rank, or an earlier step that no other term uses
  };
  std::vector<std::vector<Term>> steps;
};

/// The order in which a ring reduces the segment that starts at `first_rank`.
ReductionOrder ring_reduction_order(std::uint32_t ranks, std::uint32_t first_rank);

/// Counts the elements within `part` whose bits are wrong, over all the vectors in `results`. The
/// expected values come from the inputs at `input_offset`, which defaults to the address of `part`.
std::uint64_t count_wrong(Seed inputs, Reduction reduction, const ReductionOrder& order,
                          Extent part, std::span<const std::span<const std::uint8_t>> results,
                          std::optional<std::uint64_t> input_offset = {});

}  // namespace weft::workload
