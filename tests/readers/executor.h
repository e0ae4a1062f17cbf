#pragma once

#include "weft/workload/collectives/methods.h"

namespace weft::test {

struct Execution {
  std::uint64_t wrong_bytes = 0;
  std::uint64_t checked_bytes = 0;
  std::uint64_t written_bytes = 0;
  std::uint64_t writes = 0;
  Time delays{0};
};

/// Runs one call on plain memory. The seed picks the order in which ranks join and operations take
/// effect. The sums are of fp32. Throws std::logic_error if the method breaks its own promises.
Execution execute(const workload::CustomAlgorithm& algorithm, std::uint64_t bytes,
                  std::uint64_t slice_bytes, Seed seed);

}  // namespace weft::test
