#include <fmt/format.h>

#include <algorithm>

#include "weft/core/quantity.h"
#include "weft/plan/network/network.h"

namespace weft::plan {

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
  const std::size_t count = std::set(servers.begin(), servers.end()).size();
  if (count == servers.size() || scenario.runs_programs) {
    servers.clear();
    if (scenario.runs_programs)
      return resolver.set_aside("server.", "programs use only their NICs");
    return resolver.exclude({"server.rate", "server.latency", "server.packet", "server.header"},
                            "server.gpus", "with one GPU to a server (server.gpus)");
  }
  resolver.derive("server.rate", settings.link.rate, scale_up.rate.value_or(settings.link.rate));
  resolver.derive("server.latency", settings.link.latency,
                  std::max(scale_up.latency.value_or(settings.link.latency), 1_ns));
  scenario.topology_summary += fmt::format("; {} with {} to each GPU", count_of(count, "server"),
                                           format_rate(settings.link.rate));
}

}  // namespace weft::plan
