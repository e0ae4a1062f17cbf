#include <fmt/format.h>

#include <algorithm>

#include "weft/core/quantity.h"
#include "weft/plan/network/network.h"

namespace weft::plan {
namespace {

void spread_nics(Resolver& resolver) {
  Scenario& scenario = resolver.scenario;
  const std::uint32_t nics = resolver.settings.server.nics;
  std::map<std::uint32_t, std::vector<std::uint32_t>> servers;
  for (std::uint32_t host = 0; host < scenario.hosts(); ++host)
    servers[scenario.graph.scale_up.server_of_host[host]].push_back(host);
  std::size_t largest = 0;
  for (const auto& [server, hosts] : servers) largest = std::max(largest, hosts.size());
  if (nics > largest)
    resolver.fail("server.nics",
                  fmt::format("a server has {}; for several NICs to a GPU, see host.nics",
                              count_of(largest, "GPU")));
  if (nics == largest) return;
  if (resolver.any_given("bill."))
    resolver.fail("server.nics", "a bill counts a NIC and a cable for every GPU");
  scenario.lacks_nic.assign(scenario.hosts(), true);
  for (const auto& [server, hosts] : servers) {
    for (std::size_t nic = 0; nic < nics && nic * largest / nics < hosts.size(); ++nic)
      scenario.lacks_nic[hosts[nic * largest / nics]] = false;
  }
  scenario.notes.emplace_back(
      "the topology has a port for every GPU, and those without a NIC (server.nics) leave theirs "
      "idle");
}

}  // namespace

void resolve_servers(Resolver& resolver) {
  Scenario& scenario = resolver.scenario;
  scenario::ServerSettings& settings = resolver.settings.server;
  topology::ScaleUp& scale_up = scenario.graph.scale_up;
  std::vector<std::uint32_t>& servers = scale_up.server_of_host;
  if (!servers.empty() && !resolver.given("server.gpus")) resolver.omit("server.gpus");
  if (servers.empty() && settings.gpus > 1) {
    for (std::uint32_t host = 0; host < scenario.hosts(); ++host)
      servers.push_back(host / settings.gpus);
  }
  if (!resolver.given("server.nics")) resolver.omit("server.nics");
  if (std::set(servers.begin(), servers.end()).size() == servers.size() || !scenario.has_workload) {
    servers.clear();
    settings.fabric.clear();
    if (!scenario.has_workload)
      return resolver.set_aside("server.", "programs use only their NICs");
    return resolver.exclude(
        {"server.nics", "server.rate", "server.latency", "server.packet", "server.header",
         "server.mesh", "server.reduces", "server.fabric", "server.links", "server.frame",
         "server.frame_header", "server.flit", "server.flit_header", "server.switch_latency",
         "server.loss", scenario::kServerFaultsKey},
        "server.gpus", "with one GPU to a server (server.gpus)");
  }
  if (resolver.given("server.nics")) spread_nics(resolver);
}

void apply_gpu(Resolver& resolver, bool has_gpu) {
  const topology::ScaleUp& file = resolver.scenario.graph.scale_up;
  ScaleUpConfig& link = resolver.settings.server.link;
  if (file.rate) resolver.derive("server.rate", link.rate, *file.rate);
  if (file.latency) resolver.derive("server.latency", link.latency, std::max(*file.latency, 1_ns));
  if (has_gpu)
    resolver.apply(
        scenario::preset(scenario::PresetKind::Gpu, resolver.settings.software.gpu.chip));
}

void resolve_scale_up_links(Resolver& resolver, bool has_gpu) {
  apply_gpu(resolver, has_gpu);
  Scenario& scenario = resolver.scenario;
  const topology::ScaleUp& file = scenario.graph.scale_up;
  const ScaleUpConfig& link = resolver.settings.server.link;
  const std::string& chip = resolver.settings.software.gpu.chip;
  if (file.server_of_host.empty()) return;
  resolver.mark_derived("server.rate");
  resolver.mark_derived("server.latency");
  const std::size_t count = std::set(file.server_of_host.begin(), file.server_of_host.end()).size();
  scenario.topology_summary += fmt::format("; {} with {} to each {}", count_of(count, "server"),
                                           format_rate(link.rate), has_gpu ? chip : "GPU");
}

}  // namespace weft::plan
