#pragma once

#include "weft/topology/switch_graph.h"

namespace weft::topology {

/// Finds the shortest legal next hops towards one switch at a time.
///
/// A table cannot tell where a packet came from. So a switch that packets reach on their way down
/// sends every packet for that destination down, even where a way up is as short.
class UpDownRouter {
 public:
  UpDownRouter(const SwitchGraph& hops, std::span<const std::uint32_t> labels,
               std::span<const std::uint32_t> host_counts)
      : hops_(hops), labels_(labels), host_counts_(host_counts), ports_(hops.size()) {}

  void route_to(std::uint32_t destination);

  /// Empty at the destination, and where there is no route.
  const std::vector<std::uint16_t>& ports_at(std::uint32_t index) const { return ports_[index]; }

 private:
  struct State {
    std::uint32_t distance = kUnreached;
    bool can_climb = false;    ///< a shortest route starts upwards
    bool can_descend = false;  ///< a shortest route goes down all the way
    bool carries_traffic = false;
    bool routed = false;

    bool only_descends() const { return can_descend && !can_climb; }
  };

  void measure_distances(std::uint32_t destination);
  void forbid_climbs_after_descents();
  void collect_ports();
  bool is_up(std::uint32_t from, std::uint32_t to) const { return labels_[to] < labels_[from]; }
  bool is_nearer(std::uint32_t from, std::uint32_t to) const {
    return states_[to].distance == states_[from].distance - 1;
  }
  bool is_next_hop(std::uint32_t from, std::uint32_t to) const {
    return is_nearer(from, to) &&
           (is_up(from, to) ? states_[from].can_climb : states_[to].only_descends());
  }

  const SwitchGraph& hops_;
  std::span<const std::uint32_t> labels_;
  std::span<const std::uint32_t> host_counts_;
  std::vector<State> states_;
  std::vector<std::uint32_t> order_;  ///< nearest first
  std::vector<std::vector<std::uint16_t>> ports_;
};

}  // namespace weft::topology
