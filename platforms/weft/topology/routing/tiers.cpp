#include <algorithm>
#include <numeric>
#include <queue>
#include <tuple>

#include "weft/topology/switch_graph.h"

namespace weft::topology {
namespace {

/// How many hosts share a switch with the median host.
std::uint32_t typical_host_count(std::span<const std::uint32_t> host_counts) {
  std::vector<std::uint32_t> sorted(host_counts.begin(), host_counts.end());
  std::ranges::sort(sorted);
  const std::uint64_t total = std::accumulate(sorted.begin(), sorted.end(), std::uint64_t{0});
  std::uint64_t passed = 0;
  for (const std::uint32_t count : sorted) {
    passed += count;
    if (2 * passed > total) return count;
  }
  return 0;
}

/// Marks the switches on the shortest paths between any two of `ends`.
std::vector<bool> on_paths_between(const SwitchGraph& hops, std::span<const std::uint32_t> ends) {
  std::vector<bool> on_any(hops.size());
  Search search;
  for (const std::uint32_t source : ends) {
    search.run(hops, source);
    std::vector<std::uint8_t> on_path(hops.size());
    for (const std::uint32_t end : ends) on_path[end] = 1;
    for (auto at = search.order.rbegin(); at != search.order.rend(); ++at) {
      if (on_path[*at] == 0) continue;
      on_any[*at] = true;
      for (const Hop& hop : hops[*at]) {
        if (search.distance[hop.to] < search.distance[*at]) on_path[hop.to] = 1;
      }
    }
  }
  return on_any;
}

std::vector<std::uint32_t> lowest_tier_first(std::span<const std::uint32_t> tiers) {
  std::vector<std::uint32_t> order(tiers.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](std::uint32_t index) { return tiers[index]; });
  return order;
}

}  // namespace

std::vector<std::uint32_t> find_tiers(const SwitchGraph& hops,
                                      std::span<const std::uint32_t> host_counts) {
  const std::uint32_t typical = typical_host_count(host_counts);
  std::vector<std::uint32_t> leaves;
  std::vector<std::uint32_t> sparse;
  for (std::uint32_t index = 0; index < hops.size(); ++index) {
    if (host_counts[index] == 0) continue;
    (2 * host_counts[index] > typical ? leaves : sparse).push_back(index);
  }
  if (!sparse.empty()) {
    const std::vector<bool> in_transit = on_paths_between(hops, leaves);
    for (const std::uint32_t index : sparse) {
      if (!in_transit[index]) leaves.push_back(index);
    }
  }
  Search search;
  search.run(hops, leaves);
  return search.distance;
}

std::vector<std::uint32_t> label_switches(const SwitchGraph& hops,
                                          std::span<const std::uint32_t> tiers) {
  std::vector<std::uint32_t> labels(hops.size(), kUnreached);
  std::vector<std::uint32_t> labelled;
  const auto label = [&](std::uint32_t index) {
    if (labels[index] != kUnreached) return;
    labels[index] = static_cast<std::uint32_t>(labelled.size());
    labelled.push_back(index);
  };
  // The neighbours of labelled switches wait here. The highest tier goes first, and then the first
  // seen.
  std::priority_queue<std::tuple<std::uint32_t, std::int64_t, std::uint32_t>> waiting;
  std::int64_t seen = 0;
  std::size_t expanded = 0;
  for (const std::uint32_t root : lowest_tier_first(tiers)) {
    waiting.emplace(tiers[root], 0, root);
    while (!waiting.empty()) {
      label(std::get<2>(waiting.top()));
      waiting.pop();
      while (expanded < labelled.size()) {
        const std::uint32_t from = labelled[expanded++];
        for (const Hop& hop : hops[from]) {
          if (tiers[hop.to] > tiers[from]) label(hop.to);
          if (labels[hop.to] == kUnreached) waiting.emplace(tiers[hop.to], -++seen, hop.to);
        }
      }
    }
  }
  return labels;
}

void align_hops(SwitchGraph& hops, std::span<const std::uint32_t> tiers) {
  const std::vector<std::uint32_t> order = lowest_tier_first(tiers);
  std::vector<std::uint32_t> first_top(hops.size(), kUnreached);
  for (auto at = order.rbegin(); at != order.rend(); ++at) {
    std::uint32_t& top = first_top[*at];
    for (const Hop& hop : hops[*at]) {
      if (tiers[hop.to] > tiers[*at]) top = std::min(top, first_top[hop.to]);
    }
    if (top == kUnreached) top = *at;
  }
  const auto key = [&](const Hop& hop) { return std::tuple(first_top[hop.to], hop.to, hop.port); };
  for (std::vector<Hop>& own : hops) std::ranges::sort(own, {}, key);
}

}  // namespace weft::topology
