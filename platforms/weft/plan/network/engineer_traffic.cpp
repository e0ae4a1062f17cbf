#include "weft/plan/network/network.h"
#include "weft/topology/routing/routes.h"
#include "weft/workload/programs.h"

namespace weft::plan {
namespace {

/// Bytes from host to host, over the whole run.
std::map<std::pair<std::uint32_t, std::uint32_t>, double> traffic_matrix(const Scenario& scenario) {
  std::map<std::pair<std::uint32_t, std::uint32_t>, double> matrix;
  for_each_traffic(scenario.workload, [&](const workload::Traffic& traffic) {
    if (!scenario.share_server(traffic.from, traffic.to))
      matrix[{traffic.from, traffic.to}] += traffic.bytes;
  });
  return matrix;
}

}  // namespace

void engineer_traffic(Resolver& resolver) {
  using topology::NodeKind;
  Scenario& scenario = resolver.scenario;
  if (!scenario.traits.routing.reads_exact_matches) return;
  const std::uint32_t stripes = scenario.settings.driver.queue_pairs;
  std::vector<topology::Demand> demands;
  for (const auto& [hosts, bytes] : traffic_matrix(scenario)) {
    const auto rails = scenario.rails(hosts.first, hosts.second);
    for (const auto& [local, remote] : rails) {
      demands.insert(demands.end(), stripes,
                     {{NodeKind::Host, hosts.first, local},
                      {NodeKind::Host, hosts.second, remote},
                      bytes / static_cast<double>(stripes * rails.size())});
    }
  }
  const std::vector<topology::PlacedPath> paths = place_demands(
      scenario.graph, scenario.routes, demands,
      [&](const topology::Cable& cable) { return scenario.rate_of(cable); },
      scenario.seed() / "traffic engineering");
  for (std::size_t index = 0; index < demands.size(); ++index) {
    for (const topology::End& exit : paths[index]) {
      scenario.exact_matches.push_back({demands[index].from, demands[index].to,
                                        static_cast<std::uint32_t>(index % stripes), exit});
    }
  }
}

}  // namespace weft::plan
