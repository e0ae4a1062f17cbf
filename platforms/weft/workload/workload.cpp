#include "weft/workload/workload.h"

#include <fmt/format.h>

#include <algorithm>

namespace weft::workload {

std::string out_of_range(std::uint64_t host, std::uint32_t hosts) {
  return fmt::format("host {} is out of range: the topology has hosts 0 to {}", host, hosts - 1);
}

std::string flow_problem(std::uint64_t source, std::uint64_t destination, std::uint32_t hosts) {
  for (const std::uint64_t host : {source, destination}) {
    if (host >= hosts) return out_of_range(host, hosts);
  }
  if (source == destination)
    return fmt::format("host {} sends to itself, which never reaches the fabric", source);
  return {};
}

std::vector<Flow> permutation(std::uint32_t hosts, std::uint64_t bytes, Seed seed) {
  RandomStream random(seed);
  std::vector<Flow> flows(hosts);
  const auto stays_home = [](const Flow& flow) { return flow.source == flow.destination; };
  // Redrawing (e times on average) makes every permutation without a fixed point equally likely.
  do {
    for (std::uint32_t host = 0; host < hosts; ++host) {
      flows[host] = {.source = host, .destination = host, .bytes = bytes};
      std::swap(flows[host].destination, flows[random.below(host + 1)].destination);
    }
  } while (hosts > 1 && std::ranges::any_of(flows, stays_home));
  return flows;
}

std::vector<Flow> incast(std::uint32_t hosts, std::uint32_t senders, std::uint64_t bytes) {
  std::vector<Flow> flows;
  for (std::uint32_t host = hosts - senders; host < hosts; ++host)
    flows.push_back({.source = host, .destination = 0, .bytes = bytes});
  return flows;
}

}  // namespace weft::workload
