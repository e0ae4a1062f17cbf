#include <algorithm>
#include <numeric>

#include "weft/topology/routing/routes.h"

namespace weft::topology {
namespace {

constexpr std::uint32_t kIdlePasses = 200;
constexpr std::uint64_t kMaxSteps = 200'000'000;  // about a second
constexpr double kTolerance = 1e-9;

class PathPlanner {
 public:
  PathPlanner(const Graph& graph, const Routes& routes,
              const std::function<Rate(const Cable&)>& rate_of, Seed seed)
      : graph_(graph), routes_(routes), best_(graph.switches.size()), random_(seed) {
    for (std::uint32_t chip = 0; chip < graph.switches.size(); ++chip) {
      std::vector<Link>& links = links_.emplace_back();
      for (std::uint16_t port = 0; port < graph.switches[chip].ports.size(); ++port) {
        const End end{NodeKind::Switch, chip, port};
        links.push_back({graph.peer(end).node,
                         1 / static_cast<double>(rate_of(graph.cable_at(end)).bits_per_second)});
      }
    }
  }

  std::uint64_t steps() const { return steps_; }

  /// Returns whether the new path is better than the old.
  bool move(const Demand& demand, PlacedPath& path) {
    const End& first = graph_.peer(demand.from);
    if (first.kind == NodeKind::Host) return false;
    double before = 0;
    for (const End& end : path) {
      Link& link = links_[end.node][end.port];
      link.bytes -= demand.bytes;
      before += link.cost_of(demand.bytes);
    }
    const std::uint32_t last = graph_.peer(demand.to).node;
    search(first.node, last, demand.bytes);
    path.clear();
    for (std::uint32_t at = first.node; at != last;) {
      path.push_back({NodeKind::Switch, at, best_[at].port});
      Link& link = links_[at][best_[at].port];
      link.bytes += demand.bytes;
      at = link.to;
    }
    return best_[first.node].cost < before * (1 - kTolerance);
  }

 private:
  struct Link {
    std::uint32_t to = 0;
    double slowness = 0;
    double bytes = 0;

    // The squared load is divided by the rate, so that the optimum has equal times and not equal
    // bytes.
    double cost_of(double more) const { return (2 * bytes + more) * slowness; }
  };
  struct Choice {
    std::uint64_t search = 0;
    double cost = 0;
    std::uint16_t port = 0;
  };

  void search(std::uint32_t first, std::uint32_t last, double bytes) {
    best_[last] = {++searches_};
    pending_.push_back(first);
    while (!pending_.empty()) {
      const std::uint32_t at = pending_.back();
      if (best_[at].search != searches_) choose(at, routes_.switches[last].own_leaf, bytes);
      if (best_[at].search == searches_) pending_.pop_back();
    }
  }

  // Makes the choice, or queues the next hops that it waits for.
  void choose(std::uint32_t at, std::uint32_t leaf, double bytes) {
    const SwitchRoutes& own = routes_.switches[at];
    const std::vector<std::uint16_t>& ports = own.groups[own.group_of_leaf[leaf]];
    steps_ += ports.size();
    for (const std::uint16_t port : ports) {
      if (best_[links_[at][port].to].search != searches_) pending_.push_back(links_[at][port].to);
    }
    if (pending_.back() != at) return;
    std::uint32_t ties = 0;
    for (const std::uint16_t port : ports) {
      const Link& link = links_[at][port];
      const double cost = link.cost_of(bytes) + best_[link.to].cost;
      if (ties > 0 && cost > best_[at].cost * (1 + kTolerance)) continue;
      if (cost < best_[at].cost * (1 - kTolerance)) ties = 0;
      if (random_.below(++ties) == 0) best_[at] = {searches_, cost, port};
    }
  }

  const Graph& graph_;
  const Routes& routes_;
  std::vector<std::vector<Link>> links_;
  std::vector<Choice> best_;
  std::vector<std::uint32_t> pending_;
  RandomStream random_;
  std::uint64_t searches_ = 0;
  std::uint64_t steps_ = 0;
};

}  // namespace

std::vector<PlacedPath> place_demands(const Graph& graph, const Routes& routes,
                                      const std::vector<Demand>& demands,
                                      const std::function<Rate(const Cable&)>& rate_of, Seed seed) {
  std::vector<std::size_t> largest_first(demands.size());
  std::iota(largest_first.begin(), largest_first.end(), 0);
  std::ranges::stable_sort(largest_first, std::greater{},
                           [&](auto at) { return demands[at].bytes; });
  PathPlanner planner(graph, routes, rate_of, seed);
  std::vector<PlacedPath> paths(demands.size());
  for (std::uint32_t idle = 0; idle < kIdlePasses && planner.steps() < kMaxSteps; ++idle) {
    for (const std::size_t index : largest_first) {
      if (planner.move(demands[index], paths[index])) idle = 0;
    }
  }
  return paths;
}

}  // namespace weft::topology
