#pragma once

#include <deque>

#include "weft/testbench/ports.h"

namespace weft::testbench {

/// A result that was found right, with what went into it.
struct Transaction {
  std::vector<PortBeat> operands;       ///< by child
  std::vector<std::uint64_t> arrivals;  ///< the cycle at which each went in
  PortBeat result;
};

/// Checks each result against reduce() of the beats that were seen to go in. Throws CheckFailure.
class Scoreboard {
 public:
  explicit Scoreboard(const Shape& shape) : shape_(shape), waiting_(shape.children) {}

  /// Returns the transaction that this edge completes, if any.
  std::optional<Transaction> observe(const Ports& ports, std::uint64_t cycle);
  void reset();

  /// Beats of this child that have gone in and have no result yet.
  std::size_t waiting(std::uint32_t child) const { return waiting_[child].size(); }
  bool result_owed() const;
  bool empty() const;
  void expect_no_leftovers() const;

 private:
  struct Arrival {
    PortBeat beat;
    std::uint64_t cycle = 0;
  };

  Transaction retire(const PortBeat& result);
  void check(const Transaction& transaction) const;

  Shape shape_;
  std::vector<std::deque<Arrival>> waiting_;
};

}  // namespace weft::testbench
