#include <fmt/format.h>

#include "weft/core/quantity.h"
#include "weft/plan/faults/faults.h"
#include "weft/plan/network/network.h"

namespace weft::plan {
namespace {

constexpr std::string_view kServerFabric = "server.fabric";
constexpr std::uint32_t kLargestMesh = scenario::kMeshLinks + 1;

std::uint32_t largest_server(const Scenario& scenario) {
  std::map<std::uint32_t, std::uint32_t> sizes;
  std::uint32_t largest = 0;
  for (const std::uint32_t server : scenario.graph.scale_up.server_of_host)
    largest = std::max(largest, ++sizes[server]);
  return largest;
}

// A smaller server still has the links of a whole one.
void resolve_mesh(Resolver& resolver) {
  scenario::ServerSettings& server = resolver.settings.server;
  if (!server.is_mesh) return;
  if (!server.fabric.empty()) resolver.fail("server.mesh", "server.fabric needs switches");
  if (largest_server(resolver.scenario) > kLargestMesh) {
    resolver.fail(
        "server.gpus",
        fmt::format("a mesh (server.mesh) has at most {} GPUs; server.fabric gives them switches",
                    kLargestMesh));
  }
  server.link.mesh_links = scenario::kMeshLinks;
  server.reduces = false;
  resolver.exclude({"server.reduces"}, "server.mesh", "in a mesh");
  resolver.scenario.topology_summary += ", in a mesh";
}

void check_frames(Resolver& resolver) {
  ScaleUpConfig& link = resolver.settings.server.link;
  if (link.packet > 8_KiB) resolver.fail("server.packet", "with server.fabric, the limit is 8KiB");
  if (link.flit == 0)
    return resolver.exclude({"server.flit_header"}, "server.flit", "without server.flit");
  if (link.flit_header >= link.flit)
    resolver.fail("server.flit", "must be larger than server.flit_header");
}

void resolve_switches(Resolver& resolver) {
  scenario::ServerSettings& server = resolver.settings.server;
  const scenario::Preset& protocol = scenario::preset(scenario::PresetKind::ScaleUp, server.fabric);
  const std::uint64_t each = parse_rate(protocol.figure("link_rate").value).bits_per_second;
  resolver.derive("server.links", server.links,
                  std::min<std::uint64_t>(ceil_div(server.link.rate.bits_per_second, each),
                                          scenario::kMaxScaleUpLinks));
  resolver.derive("server.switch_latency", server.switch_latency, server.link.latency / 2);
  if (server.switch_latency + 2_ps > server.link.latency) {
    resolver.fail(resolver.given("server.latency") ? "server.latency" : "server.switch_latency",
                  fmt::format("the switch takes {} (server.switch_latency), which leaves nothing "
                              "of server.latency for the links",
                              format_time(server.switch_latency)));
  }
  if (const std::uint32_t gpus = largest_server(resolver.scenario); gpus > protocol.ports()) {
    resolver.warn(
        "server.gpus",
        fmt::format("{} joins at most {} GPUs, and a server has {}; this is an extrapolation",
                    server.fabric, protocol.ports(), gpus));
  }
  resolver.scenario.topology_summary +=
      fmt::format(", on {} of {}", count_of(server.links, "link"), server.fabric);
}

}  // namespace

void resolve_scale_up_fabric(Resolver& resolver) {
  scenario::ServerSettings& server = resolver.settings.server;
  if (resolver.scenario.graph.scale_up.server_of_host.empty()) return;
  if (!resolver.is_in_effect("server.rate")) {
    resolver.exclude({kServerFabric, "server.mesh", "server.reduces"}, "workload.library",
                     "under MPI, whose ranks share their server's memory");
    server.fabric.clear();
    server.is_mesh = false;
  }
  resolve_mesh(resolver);
  if (server.fabric.empty()) {
    resolver.omit(kServerFabric);
    server.link.frame = server.link.frame_header = server.link.flit = 0;
    return resolver.exclude(
        {"server.links", "server.frame", "server.frame_header", "server.flit", "server.flit_header",
         "server.switch_latency", "server.loss", scenario::kServerFaultsKey},
        kServerFabric, "without server.fabric");
  }
  check_frames(resolver);
  resolve_switches(resolver);
  resolve_scale_up_faults(resolver);
  std::map<std::uint32_t, std::uint32_t> sizes;
  for (const std::uint32_t number : resolver.scenario.graph.scale_up.server_of_host)
    resolver.scenario.place_in_server.push_back(sizes[number]++);
}

}  // namespace weft::plan
