#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "weft/core/random.h"

namespace weft::workload {

enum class Placement : std::uint8_t { Packed, Scattered, TopologyAware };
inline constexpr std::string_view kPlacementNames[] = {"packed", "scattered", "topology-aware"};

/// Gives jobs hosts that no other job has.
class Scheduler {
 public:
  struct Site {
    std::uint32_t server = 0;
    std::uint32_t leaf = 0;  ///< the same for all of a server
  };

  /// `sites` is by host.
  Scheduler(std::vector<Site> sites, Placement placement, Seed seed);

  void reserve(std::span<const std::uint32_t> hosts);
  std::uint32_t free_hosts() const;

  /// Takes `count` hosts, which must not exceed free_hosts(), and returns them in rank order.
  std::vector<std::uint32_t> place(std::uint32_t count);

 private:
  std::vector<std::uint32_t> fewest_leaves(const std::vector<std::uint32_t>& free,
                                           std::uint32_t count) const;

  std::vector<Site> sites_;
  Placement placement_;
  Seed seed_;
  std::vector<bool> is_taken_;
};

}  // namespace weft::workload
