#include <fmt/format.h>

#include <algorithm>

#include "weft/core/error.h"
#include "weft/plan/workload/aggregation_manager.h"
#include "weft/plan/workload/engine_sites.h"
#include "weft/plan/workload/mpi_planner.h"
#include "weft/plan/workload/nccl_planner.h"
#include "weft/plan/workload/programs.h"
#include "weft/plan/workload/workload.h"
#include "weft/workload/collectives/slicing.h"

namespace weft::plan {
namespace {

using workload::Algorithm;
using workload::Collective;
using workload::Layout;

bool has_servers(const Scenario& scenario) {
  return !scenario.graph.scale_up.server_of_host.empty();
}

/// Groups the ranks by server. Without servers, a hierarchical algorithm groups them by leaf.
Layout lay_out(const Scenario& scenario, const Collective& coll) {
  const topology::Graph& graph = scenario.graph;
  std::vector<std::uint32_t> order = workload::first_numbers(coll.ranks());
  if (scenario.settings.workload.follows_topology)
    std::ranges::sort(order, {}, [&](std::uint32_t rank) { return coll.hosts[rank]; });
  std::vector<std::vector<std::uint32_t>> groups;
  std::map<std::uint32_t, std::size_t> group_of_home;
  for (const std::uint32_t rank : order) {
    const std::uint32_t host = coll.hosts[rank];
    const bool by_leaf = coll.algorithm->is_hierarchical && !graph.hosts[host].ports.empty();
    const std::uint32_t home = has_servers(scenario) ? graph.scale_up.server_of_host[host]
                               : by_leaf             ? graph.leaf_of(host)
                                                     : host;
    const std::size_t group = group_of_home.try_emplace(home, groups.size()).first->second;
    if (group == groups.size()) groups.emplace_back();
    groups[group].push_back(rank);
  }
  Layout layout;
  for (const std::vector<std::uint32_t>& group : groups) {
    layout.ranks.insert(layout.ranks.end(), group.begin(), group.end());
    layout.end_group();
  }
  return layout;
}

bool has_rails(const Layout& layout) {
  return layout.groups() > 1 && layout.length(0) > 1 && layout.is_even();
}

std::string obstacle(const Scenario& scenario, const Collective& coll) {
  if (coll.library == workload::Library::Mpi) return mpi_obstacle(scenario, coll);
  if (!coll.custom && !coll.kind->runs_by(coll.algorithm))
    return fmt::format("{} has no {}", coll.algorithm->name, coll.kind->name);
  if (coll.algorithm->is_in_network && coll.ranks() > 1 && coll.layout.groups() == 1)
    return "its ranks share one server";
  if (!coll.algorithm->is_hierarchical || has_rails(coll.layout)) return {};
  return fmt::format("it needs the same number of ranks, and at least two, on each of several {}",
                     has_servers(scenario) ? "servers" : "leaves");
}

std::optional<std::uint32_t> given_channels(const Resolver& resolver) {
  return resolver.given("workload.channels") ? std::optional(resolver.settings.workload.channels)
                                             : std::nullopt;
}

/// Servers with several GPUs reduce among themselves first, and then each rail has a tree.
std::vector<Collective> requests_of(const Scenario& scenario, const Collective& coll) {
  const Layout& layout = coll.layout;
  const std::uint32_t rails = layout.length(0);
  const std::uint64_t share = coll.part(rails - 1, rails).bytes;
  if (!coll.kind->reduces_to_all() || !has_rails(layout) ||
      !AggregationManager::streams(scenario.settings.aggregation, share))
    return {coll};
  std::vector<Collective> requests(
      rails, {coll.kind, coll.algorithm, coll.reduction, share, {}, 0, coll.job, coll.family});
  for (std::uint32_t place = 0; place < coll.ranks(); ++place)
    requests[place % rails].hosts.push_back(coll.hosts[layout.ranks[place]]);
  return requests;
}

workload::ReductionOrder reduction_order_of(const topology::AggregationTree& tree) {
  workload::ReductionOrder order;
  for (const topology::TreeNode& node : tree) {
    auto& terms = order.steps.emplace_back();
    for (const topology::TreeChild& child : node.children)
      terms.push_back({child.is_member, child.index});
  }
  return order;
}

/// Gives the collective its aggregation trees, or returns the reason why it cannot have them.
std::string offload(const Scenario& scenario, AggregationManager& manager,
                    std::vector<Collective> requests, Collective& coll) {
  std::vector<workload::Offload> offloads;
  for (Collective& request : requests) {
    if (std::string refusal = manager.offload(request); !refusal.empty()) return refusal;
    workload::Offload& trees = offloads.emplace_back(std::move(request.offloads.front()));
    if (!scenario.settings.nic.carries_payload) continue;
    for (const std::uint32_t tree : trees.trees)
      trees.orders.push_back(reduction_order_of(scenario.trees[tree].nodes));
  }
  // Channels take the trees in turn, so every rail needs as many.
  std::size_t min_trees = offloads.front().trees.size();
  for (const workload::Offload& rail : offloads) min_trees = std::min(min_trees, rail.trees.size());
  for (workload::Offload& rail : offloads) {
    rail.trees.resize(min_trees);
    rail.orders.resize(std::min(min_trees, rail.orders.size()));
  }
  coll.offloads = std::move(offloads);
  return {};
}

void exclude_unused_algorithm_keys(Resolver& resolver, bool wanted_trees) {
  const std::vector<Collective>& colls = resolver.scenario.workload.collectives;
  const auto any = [&](auto test) { return std::ranges::any_of(colls, test); };
  if (!any([](const Collective& coll) {
        return coll.library == workload::Library::Nccl ||
               (!coll.algorithm->is_in_network && !coll.custom);
      }))
    resolver.exclude({"workload.channels"}, "workload.algorithm", "for this algorithm");
  if (!any([](const Collective& coll) { return coll.library == workload::Library::None; }))
    resolver.exclude({"workload.chunk", "workload.chunks_in_flight"}, "workload.library",
                     "under a library, which picks its own");
  if (!any([](const Collective& coll) { return coll.offloads.size() != 1; })) {
    resolver.exclude({"workload.chunk", "workload.chunks_in_flight"}, "workload.algorithm",
                     "for this algorithm");
  }
  if (!any([](const Collective& coll) {
        return coll.library != workload::Library::None || pattern_of(coll) != nullptr;
      }))
    resolver.exclude({"workload.ring_order"}, "workload.algorithm", "for this algorithm");
  if (!wanted_trees) return resolver.set_aside("reduction.", "the hosts do all the reducing");
  if (!resolver.scenario.trees.empty()) resolve_engines(resolver);
  const auto uses_engine = [](const Collective& coll) {
    return !coll.offloads.empty() &&
           (coll.kind->reduces || coll.library == workload::Library::Nccl);
  };
  if (!resolver.scenario.program_groups.empty()) return;
  if (resolver.settings.engines.engine != "model" && !any(uses_engine) &&
      !resolver.settings.aggregation.preset.empty()) {
    resolver.warn("reduction.engine", "no RTL runs, because no collective is reduced in a switch");
  }
  if (!any([](const Collective& coll) {
        return !coll.offloads.empty() && coll.offloads.front().streams;
      })) {
    resolver.set_aside("reduction.window", "no collective uses a streaming tree");
  }
}

/// Settles each collective's algorithm, before and after the aggregation manager has had its say.
class Algorithms {
 public:
  explicit Algorithms(Resolver& resolver) : resolver_(resolver), scenario_(resolver.scenario) {}

  /// Returns what the collective wants of the manager.
  std::vector<Collective> prepare(std::size_t index) {
    Collective& coll = scenario_.workload.collectives[index];
    // Ring was once the key's default, so it too stands for whatever this kind runs by default.
    if (!has_library(coll) &&
        (coll.algorithm == workload::kAuto || coll.algorithm == workload::kRing))
      coll.algorithm = coll.kind->default_algorithm();
    coll.layout = lay_out(scenario_, coll);
    const std::string reason = runs_nccl(coll) ? nccl().obstacle(coll) : obstacle(scenario_, coll);
    // A job's algorithm is for those of its collectives that have it, and SHARP may always be lost.
    // One that the kind never has falls back under any library.
    const Algorithm& asked = *coll.algorithm;
    const bool is_possible = asked.needs_nccl || asked.needs_mpi || coll.kind->runs_by(&asked);
    const bool must_run =
        has_library(coll) && is_possible && !asked.is_in_network && coll.is_listed;
    if (must_run && !reason.empty())
      throw ConfigError(fmt::format("{} cannot run: {}", coll.algorithm->name, reason));
    fall_back(index, reason);
    return requests(coll);
  }

  void finish(std::size_t index, AggregationManager& manager) {
    Collective& coll = scenario_.workload.collectives[index];
    std::vector<Collective> wanted = requests(coll);
    const std::string refusal =
        wanted.empty() ? "" : offload(scenario_, manager, std::move(wanted), coll);
    fall_back(index, refusal);
    if (!has_library(coll)) return arrange(coll, given_channels(resolver_));
    runs_nccl(coll) ? nccl().lower(coll, nccl().choose(coll, !coll.offloads.empty()))
                    : lower_to_mpi(scenario_, coll);
    announce(index);
  }

 private:
  static bool runs_nccl(const Collective& coll) { return coll.library == workload::Library::Nccl; }
  static bool has_library(const Collective& coll) {
    return coll.library != workload::Library::None;
  }
  NcclPlanner& nccl() { return nccl_ ? *nccl_ : nccl_.emplace(scenario_); }

  std::vector<Collective> requests(const Collective& coll) {
    if (runs_nccl(coll))
      return nccl().requests(coll, nccl().choose(coll, !fallen_.contains(&coll)));
    return coll.algorithm->is_in_network ? requests_of(scenario_, coll) : std::vector<Collective>();
  }

  void fall_back(std::size_t index, const std::string& reason) {
    if (reason.empty()) return;
    Collective& coll = scenario_.workload.collectives[index];
    const Algorithm* const asked =
        coll.algorithm == workload::kAuto ? workload::kSharp : coll.algorithm;
    fallen_[&coll] = {asked, reason};
    coll.algorithm = has_library(coll) ? workload::kAuto : coll.kind->default_algorithm();
    coll.layout = lay_out(scenario_, coll);
    if (!has_library(coll)) announce(index);
  }

  void announce(std::size_t index) {
    const Collective& coll = scenario_.workload.collectives[index];
    const auto fallen = fallen_.find(&coll);
    if (fallen == fallen_.end()) return;
    const auto& [asked, reason] = fallen->second;
    const std::string text =
        message_at(resolver_.collective_places[index], "the {} is falling back from {} to {}: {}",
                   coll.kind->name, asked->name, coll.algorithm->name, reason);
    if (warned_.insert(text).second || coll.is_listed) scenario_.warnings.push_back(text);
  }

  Resolver& resolver_;
  Scenario& scenario_;
  std::optional<NcclPlanner> nccl_;
  std::map<const Collective*, std::pair<const Algorithm*, std::string>>
      fallen_;  // from what, and why
  std::set<std::string> warned_;
};

}  // namespace

void arrange(Collective& coll, std::optional<std::uint32_t> channels) {
  if (coll.algorithm->is_in_network) {
    coll.channels = static_cast<std::uint32_t>(coll.offloads.front().trees.size());
  } else if (!coll.custom) {
    const bool is_wide = coll.algorithm->has_channel_per_gpu && coll.layout.groups() > 1;
    coll.channels = channels.value_or(is_wide ? std::min(coll.layout.shortest(), 256U) : 1);
    if (coll.algorithm->is_double_tree) coll.channels *= 2;
  }
  order_ranks(coll);
}

void resolve_algorithms(Resolver& resolver) {
  Algorithms algorithms(resolver);
  const auto for_each_collective = [&](auto step) {
    for (std::size_t index = 0; index < resolver.scenario.workload.collectives.size(); ++index) {
      try {
        step(index);
      } catch (const ConfigError& error) {
        throw InputError(resolver.collective_places[index], error.what());
      }
    }
  };
  std::vector<Collective> requests = program_requests(resolver.scenario);
  for_each_collective([&](std::size_t index) {
    std::ranges::move(algorithms.prepare(index), std::back_inserter(requests));
  });
  AggregationManager manager(resolver.scenario, requests);
  offload_programs(resolver.scenario, manager);
  for_each_collective([&](std::size_t index) { algorithms.finish(index, manager); });
  exclude_unused_algorithm_keys(resolver, !requests.empty());
}

Collective fallback_for(const Resolver& resolver, const Collective& coll) {
  Collective fallback{
      coll.kind, coll.kind->default_algorithm(), coll.reduction, coll.bytes, coll.hosts, coll.root,
      coll.job};
  fallback.calls = 0;
  fallback.is_listed = false;
  fallback.library = coll.library;
  fallback.layout = lay_out(resolver.scenario, fallback);
  if (coll.library == workload::Library::None) {
    arrange(fallback, given_channels(resolver));
    return fallback;
  }
  fallback.algorithm = workload::kAuto;
  if (coll.library == workload::Library::Mpi) {
    lower_to_mpi(resolver.scenario, fallback);
    return fallback;
  }
  NcclPlanner nccl(resolver.scenario);
  nccl.lower(fallback, nccl.choose(fallback, false));
  return fallback;
}

}  // namespace weft::plan
