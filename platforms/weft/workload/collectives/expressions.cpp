#include "weft/workload/collectives/expressions.h"

#include <algorithm>

namespace weft::workload {

Expressions::Id Expressions::input(std::uint32_t rank, std::uint32_t piece) {
  nodes_.push_back({rank, 0, piece});
  return static_cast<Id>(nodes_.size() - 1);
}

Expressions::Id Expressions::combine(std::span<const Id> terms) {
  if (std::ranges::count(terms, kUndefined) > 0) return kUndefined;
  nodes_.push_back(
      {static_cast<std::uint32_t>(terms_.size()), static_cast<std::uint32_t>(terms.size())});
  terms_.insert(terms_.end(), terms.begin(), terms.end());
  return static_cast<Id>(nodes_.size() - 1);
}

// Not recursive, because a ring's sum is as deep as it has ranks.
ReductionOrder Expressions::order_of(Id value, std::uint32_t ranks, std::uint32_t piece) const {
  if (value == kUndefined) return ring_reduction_order(ranks, 0);
  ReductionOrder order;
  std::vector<bool> is_used(ranks);
  std::vector<std::pair<std::span<const Id>, std::vector<ReductionOrder::Term>>> open{
      {{&value, 1}, {}}};
  while (!open.empty()) {
    auto& [left, terms] = open.back();
    if (left.empty()) {
      order.steps.push_back(std::move(terms));
      open.pop_back();
      if (!open.empty())
        open.back().second.push_back({false, static_cast<std::uint32_t>(order.steps.size() - 1)});
      continue;
    }
    const Node& node = nodes_[left.front()];
    left = left.subspan(1);
    if (node.terms > 0) {
      open.push_back({std::span(terms_).subspan(node.first, node.terms), {}});
      continue;
    }
    if (node.piece != piece || is_used[node.first]) return ring_reduction_order(ranks, 0);
    is_used[node.first] = true;
    terms.push_back({true, node.first});
  }
  return std::ranges::count(is_used, false) == 0 ? order : ring_reduction_order(ranks, 0);
}

}  // namespace weft::workload
