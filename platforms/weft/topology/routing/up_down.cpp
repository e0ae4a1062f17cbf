#include "weft/topology/routing/up_down.h"

#include <algorithm>

namespace weft::topology {

void UpDownRouter::route_to(std::uint32_t destination) {
  for (const std::uint32_t index : order_) ports_[index].clear();
  measure_distances(destination);
  const auto has_choice = [](const State& state) { return state.can_climb && state.can_descend; };
  if (std::ranges::any_of(states_, has_choice)) forbid_climbs_after_descents();
  collect_ports();
}

void UpDownRouter::measure_distances(std::uint32_t destination) {
  states_.assign(hops_.size(), {});
  states_[destination] = {.distance = 0, .can_descend = true, .routed = true};
  order_.assign(1, destination);
  for (std::size_t next = 0; next < order_.size(); ++next) {
    const std::uint32_t nearer = order_[next];
    const State known = states_[nearer];
    for (const Hop& hop : hops_[nearer]) {
      State& state = states_[hop.to];
      if (state.distance <= known.distance) continue;
      const bool climbs = is_up(hop.to, nearer);
      if (!climbs && !known.can_descend) continue;
      if (state.distance == kUnreached) order_.push_back(hop.to);
      state.distance = known.distance + 1;
      (climbs ? state.can_climb : state.can_descend) = true;
    }
  }
}

// A switch that could go either way keeps both, unless hosts' packets have no other route than
// down through it.
void UpDownRouter::forbid_climbs_after_descents() {
  for (std::size_t place = order_.size() - 1; place > 0; --place) {
    const std::uint32_t from = order_[place];
    if (host_counts_[from] == 0 && !states_[from].carries_traffic) continue;
    const std::vector<Hop>& hops = hops_[from];
    const auto is_usable = [&](const Hop& hop) { return is_next_hop(from, hop.to); };
    if (std::ranges::none_of(hops, is_usable)) {
      const auto descent = std::ranges::find_if(hops, [&](const Hop& hop) {
        return is_nearer(from, hop.to) && !is_up(from, hop.to) && states_[hop.to].can_descend;
      });
      states_[descent->to].can_climb = false;
    }
    for (const Hop& hop : hops) {
      if (is_usable(hop)) states_[hop.to].carries_traffic = true;
    }
  }
}

void UpDownRouter::collect_ports() {
  for (std::size_t place = 1; place < order_.size(); ++place) {
    const std::uint32_t from = order_[place];
    for (const Hop& hop : hops_[from]) {
      if (is_next_hop(from, hop.to) && states_[hop.to].routed) ports_[from].push_back(hop.port);
    }
    states_[from].routed = !ports_[from].empty();
  }
}

}  // namespace weft::topology
