#include <algorithm>
#include <boost/unordered/unordered_flat_map.hpp>
#include <map>
#include <set>

#include "weft/workload/collectives/expressions.h"
#include "weft/workload/collectives/slicing.h"

namespace weft::workload {
namespace {

using Action = Move::Action;
using Id = Expressions::Id;

class SymbolicRun {
 public:
  SymbolicRun(const Slicing& slicing, std::uint32_t channel)
      : slicing_(slicing),
        channel_(channel),
        rank_order_(slicing.coll.rank_order[channel]),
        values_(slicing.shape.parts),
        next_(slicing.coll.ranks()) {
    for (std::uint32_t part = 0; part < values_.size(); ++part) {
      if (slicing.part(rank_order_, part).bytes > 0)
        values_[part].assign(next_.size(), Expressions::kUndefined);
    }
    for (std::uint32_t position = 0; position < next_.size(); ++position) {
      plans_.push_back(slicing.plan(rank_order_, position));
      awake_.push_back(position);
    }
  }

  std::vector<ReductionOrder> run() {
    while (!awake_.empty()) {
      const std::uint32_t position = awake_.back();
      awake_.pop_back();
      std::uint32_t& next = next_[position];
      while (next < plans_[position].size() && make(position, plans_[position][next])) ++next;
    }
    std::vector<ReductionOrder> orders(values_.size());
    const Collective& coll = slicing_.coll;
    const auto root = std::ranges::find(rank_order_.ranks, coll.root) - rank_order_.ranks.begin();
    for (std::uint32_t part = 0; part < values_.size(); ++part) {
      if (values_[part].empty()) continue;
      const Data output = coll.kind->output;
      const auto holder = output == Data::RootVector ? root : output == Data::OwnPart ? part : 0;
      orders[part] = expressions_.order_of(values_[part][holder], coll.ranks(), part);
    }
    return orders;
  }

 private:
  /// Makes a move, or returns false if the rank has to wait for another one.
  bool make(std::uint32_t position, const Move& move) {
    for (std::uint32_t part = move.first; part < move.first + move.count; ++part) {
      if (values_[part].empty()) continue;
      Id& value = values_[part][position];
      if (move.action == Action::Load) {
        value = expressions_.input(rank_order_.ranks[position], part);
      } else if (move.action == Action::Send) {
        mail_[{move.peer, move.tag, part}] = value;
        awake_.push_back(move.peer);
      } else if (move.action == Action::Aggregate) {
        return aggregate(position, move);
      } else if (!receive(position, move, part)) {
        return false;
      }
    }
    return true;
  }

  bool receive(std::uint32_t position, const Move& move, std::uint32_t part) {
    const auto found = mail_.find({position, move.tag, part});
    if (found == mail_.end()) return false;
    Id& value = values_[part][position];
    value = move.action == Action::Receive ? found->second
            : move.landing == Move::kInPlace
                ? expressions_.combine(found->second,
                                       expressions_.input(rank_order_.ranks[position], part))
                : expressions_.combine(value, found->second);
    mail_.erase(found);
    return true;
  }

  // The last member to arrive computes the tree's result, and wakes the others.
  bool aggregate(std::uint32_t position, const Move& move) {
    const std::uint32_t first = rank_order_.starts[move.peer];
    const std::uint32_t members = rank_order_.length(move.peer);
    at_tree_[move.peer].insert(position);
    if (at_tree_[move.peer].size() < members) return false;
    const std::vector<ReductionOrder>& orders = slicing_.coll.offloads[move.peer].orders;
    std::vector<Id>& values = values_[move.first];
    std::vector<Id> steps;
    for (const std::vector<ReductionOrder::Term>& step : orders[channel_ % orders.size()].steps) {
      std::vector<Id> terms;
      terms.reserve(step.size());
      for (const ReductionOrder::Term& term : step)
        terms.push_back(term.is_rank ? values[first + term.index] : steps[term.index]);
      steps.push_back(expressions_.combine(terms));
    }
    for (std::uint32_t member = first; member < first + members; ++member) {
      values[member] = steps.back();
      if (member == position) continue;
      ++next_[member];
      awake_.push_back(member);
    }
    return true;
  }

  const Slicing& slicing_;
  std::uint32_t channel_;
  const Layout& rank_order_;
  Expressions expressions_;
  std::vector<std::vector<Id>> values_;  // by part and position
  std::vector<Plan> plans_;
  std::vector<std::uint32_t> next_;
  std::vector<std::uint32_t> awake_;
  boost::unordered_flat_map<std::tuple<std::uint32_t, std::uint32_t, std::uint32_t>, Id> mail_;
  std::map<std::uint32_t, std::set<std::uint32_t>> at_tree_;
};

}  // namespace

std::vector<ReductionOrder> reduction_orders(const Slicing& slicing, std::uint32_t channel) {
  return SymbolicRun(slicing, channel).run();
}

}  // namespace weft::workload
