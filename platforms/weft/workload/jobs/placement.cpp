#include "weft/workload/jobs/placement.h"

#include <algorithm>
#include <map>

namespace weft::workload {

Scheduler::Scheduler(std::vector<Site> sites, Placement placement, Seed seed)
    : sites_(std::move(sites)), placement_(placement), seed_(seed), is_taken_(sites_.size()) {}

void Scheduler::reserve(std::span<const std::uint32_t> hosts) {
  for (const std::uint32_t host : hosts) is_taken_[host] = true;
}

std::uint32_t Scheduler::free_hosts() const {
  return static_cast<std::uint32_t>(std::ranges::count(is_taken_, false));
}

std::vector<std::uint32_t> Scheduler::place(std::uint32_t count) {
  std::vector<std::uint32_t> hosts;
  for (std::uint32_t host = 0; host < sites_.size(); ++host) {
    if (!is_taken_[host]) hosts.push_back(host);
  }
  if (placement_ == Placement::Scattered) {
    const auto lot = [this](std::uint32_t host) { return (seed_ / sites_[host].server).value; };
    std::ranges::stable_sort(hosts, {}, lot);
  } else if (placement_ == Placement::TopologyAware) {
    hosts = fewest_leaves(hosts, count);
  }
  hosts.resize(count);
  reserve(hosts);
  return hosts;
}

// Best fit: this takes the smallest leaf that holds all remaining ranks, or else the largest leaf.
// Within a leaf, it takes the servers with the most free GPUs first.
std::vector<std::uint32_t> Scheduler::fewest_leaves(const std::vector<std::uint32_t>& free,
                                                    std::uint32_t count) const {
  std::map<std::uint32_t, std::vector<std::uint32_t>> by_leaf;
  std::map<std::uint32_t, std::uint32_t> free_in_server;
  for (const std::uint32_t host : free) {
    by_leaf[sites_[host].leaf].push_back(host);
    ++free_in_server[sites_[host].server];
  }
  std::multimap<std::size_t, std::vector<std::uint32_t>> by_room;
  for (auto& [leaf, hosts] : by_leaf) by_room.emplace(hosts.size(), std::move(hosts));
  std::vector<std::uint32_t> chosen;
  while (chosen.size() < count) {
    const std::size_t room = std::min(count - chosen.size(), by_room.rbegin()->first);
    std::vector<std::uint32_t> hosts =
        std::move(by_room.extract(by_room.lower_bound(room)).mapped());
    std::ranges::stable_sort(hosts, std::greater{},
                             [&](auto host) { return free_in_server[sites_[host].server]; });
    chosen.insert(chosen.end(), hosts.begin(), hosts.end());
  }
  return chosen;
}

}  // namespace weft::workload
