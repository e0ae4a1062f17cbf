#include "weft/workload/libraries/nccl/communicator.h"

#include <algorithm>
#include <cmath>

namespace weft::libraries::nccl {
namespace {

constexpr std::uint32_t kMaxPaths = 32;
constexpr double kNicShare = 0.96;  // the search counts 400 Gb/s as 48 GB/s

/// What NCCL's search assumes and finds, by architecture.
struct Search {
  double nvlink;         // all of a GPU's links
  std::uint32_t paths;   // in one node
  double path_rate;      // of each of those
  double max_rail_rate;  // of a path between nodes
  double max_nvls_rate;  // of a head in one node; 0 without NVLS
  std::uint32_t nvls_channels;
};
constexpr Search kSearches[] = {{120, 6, 20, 48, 0, 0},
                                {240, 12, 20, 48, 0, 0},
                                {370.8, 12, 30, 48, 60, 16},
                                {721.8, 16, 45, 96, 90, 24}};

const Search& search_of(const System& system) {
  return kSearches[static_cast<std::size_t>(system.architecture)];
}

double nic_rate_of(const System& system) {
  return kNicShare * static_cast<double>(system.nic_rate.bits_per_second) / 8e9;
}

}  // namespace

Communicator::Communicator(const System& cluster, workload::Layout layout,
                           const std::vector<bool>& has_nic)
    : system(cluster), layout_(std::move(layout)), node_of_(layout_.ranks.size()), heads_(nodes()) {
  for (std::uint32_t node = 0; node < nodes(); ++node) {
    for (const std::uint32_t rank : members(node)) {
      node_of_[rank] = node;
      if (nodes() == 1 || has_nic[rank]) heads_[node].push_back(rank);
    }
    rails_ = std::min(rails_, static_cast<std::uint32_t>(heads_[node].size()));
  }
  search_paths();
  search_nvls();
  if (system.is_mesh) search_mesh();
}

void Communicator::search_paths() {
  const Search& search = search_of(system);
  const double nvlink = search.nvlink * system.nvlink_share;
  const bool is_recent = system.architecture >= Architecture::Hopper;
  if (nodes() == 1) {
    paths = search.paths;
    path_rate = search.path_rate * system.nvlink_share;
  } else {
    const double for_each_nic = std::ceil(nic_rate_of(system) / search.max_rail_rate - 0.01);
    path_rate = nic_rate_of(system) / std::max(for_each_nic, 1.0);
    double found = rails_ * std::max(for_each_nic, 1.0);
    if (ranks() > nodes()) found = std::min(found, std::ceil(nvlink / path_rate));
    paths = static_cast<std::uint32_t>(std::min<double>(found, kMaxPaths));
    // One SM cannot fill a fast path.
    if (path_rate >= 25 && !(is_recent && path_rate < 50 && paths > 4) && 2 * paths <= kMaxPaths) {
      paths *= 2;
      path_rate /= 2;
    }
  }
  const double gpus = gpus_per_node();
  in_node_rate =
      gpus > 1 ? std::min(2 * path_rate, nvlink * gpus / (gpus - 1) / paths) : 2 * path_rate;
  in_node_rate = std::max(in_node_rate, path_rate);
  channels = 2 * paths;
  if (is_recent && nodes() > 1 && path_rate > 45 && channels < 16) channels *= 2;
  if (system.config.channels > 0) channels = system.config.channels;
}

void Communicator::search_nvls() {
  const Search& search = search_of(system);
  if (!system.config.nvls || !system.switch_reduces || search.max_nvls_rate == 0 ||
      layout_.shortest() < 2 || rails_ < 2)
    return;
  nvls_heads = std::min(rails_, kMaxPaths);
  const double limit = nodes() == 1 ? search.max_nvls_rate : nic_rate_of(system);
  // A head's own data crosses its links twice. The search tries multiples of 10 GB/s.
  const double fits = search.nvlink * system.nvlink_share / (nvls_heads + 1);
  nvls_in_node_rate = std::min(limit, fits < 10 ? fits : 10 * std::floor(fits / 10));
  nvls_rate = std::min(limit, 2 * nvls_in_node_rate);
  const bool is_wide = system.architecture == Architecture::Blackwell && nodes() > 1 &&
                       (nodes() == 2 || gpus_per_node() > 8);
  nvls_channels = system.config.channels > 0 ? system.config.channels
                  : is_wide                  ? 32
                                             : search.nvls_channels;
}

std::vector<std::uint32_t> Communicator::chain(std::uint32_t node, std::uint32_t rail) const {
  std::vector<std::uint32_t> ranks(members(node).begin(), members(node).end());
  if (nodes() > 1) std::ranges::rotate(ranks, std::ranges::find(ranks, head(node, rail)));
  return ranks;
}

// A ring leaves a node on the rail on which it enters the next, and so by another GPU than it came
// in by. Nodes take two rails in turn, and an odd one out takes a third.
std::vector<std::uint32_t> Communicator::chain_of_ring(std::uint32_t node,
                                                       std::uint32_t channel) const {
  const auto rail_into = [&](std::uint32_t next) {
    return channel + (nodes() % 2 == 1 && next == nodes() - 1 ? 2 : next % 2);
  };
  std::vector<std::uint32_t> order = chain(node, rail_into(node));
  const auto exit = std::ranges::find(order, head(node, rail_into((node + 1) % nodes())));
  if (nodes() > 1 && exit != order.begin()) std::rotate(exit, exit + 1, order.end());
  return order;
}

std::vector<std::uint32_t> Communicator::ring(std::uint32_t channel) const {
  if (!mesh_rings_.empty()) return mesh_rings_[channel % mesh_rings_.size()];
  std::vector<std::uint32_t> all;
  for (std::uint32_t node = 0; node < nodes(); ++node)
    std::ranges::copy(chain_of_ring(node, channel), std::back_inserter(all));
  return all;
}

// One ring uses only one of a GPU's links. So each takes the order in which it meets least of the
// earlier ones.
void Communicator::search_mesh() {
  mesh_rings_.resize(channels);
  const bool is_closed = nodes() == 1;
  for (std::uint32_t node = 0; node < nodes(); ++node) {
    const std::span<const std::uint32_t> gpus = members(node);
    const std::size_t size = gpus.size(), hops = is_closed ? size : size - 1;
    std::vector<std::uint32_t> uses(size * size);
    for (std::uint32_t channel = 0; channel < channels; ++channel) {
      std::vector<std::size_t> order;
      for (const std::uint32_t rank : chain_of_ring(node, channel))
        order.push_back(std::ranges::find(gpus, rank) - gpus.begin());
      const auto inner = std::span(order).subspan(1, hops > 0 ? hops - 1 : 0);
      std::ranges::sort(inner);
      std::pair<std::uint64_t, std::vector<std::size_t>> best{~0ULL, {}};
      do {
        std::uint64_t cost = 0;
        for (std::size_t hop = 0; hop < hops; ++hop) {
          const std::uint64_t used = uses[order[hop] * size + order[(hop + 1) % size]];
          cost += used * used * used;
        }
        if (cost < best.first) best = {cost, order};
      } while (std::ranges::next_permutation(inner).found);
      for (std::size_t hop = 0; hop < hops; ++hop)
        ++uses[best.second[hop] * size + best.second[(hop + 1) % size]];
      for (const std::size_t place : best.second) mesh_rings_[channel].push_back(gpus[place]);
    }
  }
}

std::uint32_t Communicator::rail_near(std::uint32_t rank) const {
  const std::vector<std::uint32_t>& heads = heads_[node_of_[rank]];
  std::uint32_t passed = 0;
  for (const std::uint32_t member : members(node_of_[rank])) {
    if (passed < heads.size() && heads[passed] == member) ++passed;
    if (member == rank) break;
  }
  return std::max(passed, 1U) - 1;
}

std::vector<std::uint32_t> Communicator::route(std::uint32_t from, std::uint32_t to) const {
  if (node_of_[from] == node_of_[to]) return {from, to};
  const std::vector<std::uint32_t>& exits = heads_[node_of_[from]];
  const std::uint32_t rail = rail_near(to);
  const bool keeps_to_rail = system.config.pxn && rail < exits.size();
  std::vector<std::uint32_t> ranks{from, exits[keeps_to_rail ? rail : rail_near(from)],
                                   heads_[node_of_[to]][rail], to};
  ranks.erase(std::unique(ranks.begin(), ranks.end()), ranks.end());
  return ranks;
}

}  // namespace weft::libraries::nccl
