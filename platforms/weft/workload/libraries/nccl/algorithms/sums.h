#pragma once

#include "weft/workload/collectives/methods.h"

namespace weft::libraries::nccl {

/// Writes down the order of a reduction, for the oracle. A GPU adds two operands at a time.
class Sum {
 public:
  using Term = workload::ReductionOrder::Term;

  static Term input(std::uint32_t rank) { return {true, rank}; }

  Term of(std::vector<Term> terms) {
    order_.steps.push_back(std::move(terms));
    return {false, static_cast<std::uint32_t>(order_.steps.size() - 1)};
  }

  /// Of data that enters a chain at its last rank.
  Term up(std::span<const std::uint32_t> chain) {
    Term sum = input(chain.back());
    for (std::size_t place = chain.size() - 1; place-- > 0;) sum = of({input(chain[place]), sum});
    return sum;
  }

  /// Of the aggregation tree that a channel uses on a rail. Its members are the nodes.
  Term by_sharp(const workload::Offload& rail, std::uint32_t channel,
                const std::vector<Term>& members) {
    std::vector<Term> steps;
    for (std::vector<Term> terms : rail.orders[channel % rail.orders.size()].steps) {
      for (Term& term : terms) term = term.is_rank ? members[term.index] : steps[term.index];
      steps.push_back(of(std::move(terms)));
    }
    return steps.back();
  }

  /// `result` is the last step, or a lone input.
  workload::ReductionOrder ending_in(Term result) {
    if (result.is_rank) of({result});
    return std::move(order_);
  }

 private:
  workload::ReductionOrder order_;
};

/// Visits one expectation for a part of each loop.
template <class Loops>
void expect_each_loop(const Loops& loops, std::uint32_t part, workload::Expectation expected,
                      const workload::Method::VisitExpectation& visit) {
  for (std::uint64_t loop = 0; loop < loops.count(); ++loop) {
    expected.extent = loops.part(loop, part);
    expected.input_offset = expected.extent.address;
    if (expected.extent.bytes > 0) visit(expected);
  }
}

}  // namespace weft::libraries::nccl
