#pragma once

#include "weft/workload/collectives/oracle.h"

namespace weft::workload {

/// Follows an algorithm with symbols in place of data, to learn the order in which it combines.
class Expressions {
 public:
  using Id = std::uint32_t;
  static constexpr Id kUndefined = ~0U;

  /// A rank's input is cut into equal pieces, and this is the symbol for one of them.
  Id input(std::uint32_t rank, std::uint32_t piece);

  /// One step of a ReductionOrder. It is undefined if any term is.
  Id combine(std::span<const Id> terms);
  Id combine(Id first, Id second) { return combine(std::array{first, second}); }

  /// The order in which `value` was combined, if it holds that piece of every rank exactly once.
  /// Otherwise this gives the order of a ring, so that a wrong algorithm fails the data check.
  ReductionOrder order_of(Id value, std::uint32_t ranks, std::uint32_t piece) const;

 private:
  struct Node {
    std::uint32_t first = 0;  // in terms_; or an input's rank
    std::uint32_t terms = 0;
    std::uint32_t piece = 0;
  };

  std::vector<Node> nodes_;
  std::vector<Id> terms_;
};

}  // namespace weft::workload
