#include <fmt/format.h>

#include <algorithm>

#include "weft/core/quantity.h"
#include "weft/plan/network/network.h"

namespace weft::plan {
namespace {

std::uint32_t usable_ports(const Resolver& resolver) {
  const scenario::Preset& chip = resolver.scenario.switch_preset();
  const std::optional<Rate> capacity = chip.capacity();
  if (!capacity) return chip.ports();
  const scenario::Settings& settings = resolver.settings;
  const std::uint32_t nic_ports = std::max(settings.topology.shape.planes / settings.host.nics, 1U);
  const Rate rate = resolver.given("link.rate") ? settings.link.rate
                                                : default_link_rate(resolver, nic_ports, true);
  return static_cast<std::uint32_t>(std::clamp<std::uint64_t>(
      capacity->bits_per_second / rate.bits_per_second, 16, chip.ports()));
}

void resolve_rails(Resolver& resolver) {
  constexpr std::uint32_t kMaxDerived = 16;  // a larger domain is a rack of several trays
  std::uint32_t& rails = resolver.settings.topology.shape.rails;
  std::uint32_t& gpus = resolver.settings.server.gpus;
  resolver.derive("topology.rails", rails,
                  resolver.given("server.gpus") && gpus <= kMaxDerived ? gpus : 8);
  resolver.derive("server.gpus", gpus, rails);
}

/// Builds the graph of one site, and returns its description.
std::string generate_site(Resolver& resolver, topology::Shape& shape) {
  const topology::Kind& kind = resolver.settings.topology.kind();
  topology::Generated generated = kind.generate(shape, usable_ports(resolver));
  resolver.scenario.graph = std::move(generated.graph);

  // The generator has filled in each key whose default is derived.
  Parameters keys;
  declare_shape(keys, shape);
  for (const Parameter& key : keys.all()) {
    if (!key.derivation.empty()) resolver.mark_derived(key.key);
  }
  return generated.description;
}

std::string generate_two_sites(Resolver& resolver) {
  scenario::TopologySettings& settings = resolver.settings.topology;
  topology::Shape& shape = settings.shape;
  const std::uint32_t gpus = resolver.settings.server.gpus;
  if (shape.hosts % (2 * gpus) != 0) {
    resolver.fail(
        "topology.hosts",
        fmt::format("{} cannot be halved between two sites{}", count_of(shape.hosts, "host"),
                    gpus == 1 ? "" : fmt::format(" in whole servers of {}", gpus)));
  }
  topology::Shape site = shape;
  site.hosts /= 2;
  site.planes = 1;
  const std::string tree = generate_site(resolver, site);
  site.hosts = shape.hosts;
  site.planes = shape.planes;
  shape = site;

  topology::Graph& graph = resolver.scenario.graph;
  scenario::SiteSettings& sites = settings.sites;
  resolver.derive("topology.site_cables", sites.cables, topology::top_switches(graph));
  graph = topology::make_two_sites(graph, sites.cables, shape.planes);
  topology::Cable fibre{
      .latency = scenario::CableLength{.millimetres = sites.millimetres}.latency(),
      .medium = Medium::Pluggable};
  if (resolver.given("topology.site_rate")) {
    fibre.rate = sites.rate;
  } else {
    resolver.omit("topology.site_rate");
  }
  for (std::uint32_t index = 0; index < graph.cables.size(); ++index) {
    if (topology::joins_sites(graph, graph.cables[index]))
      resolver.listed_cables.emplace_back(index, fibre);
  }
  return fmt::format("two sites joined by {} of {}, each a {}", count_of(sites.cables, "cable"),
                     format_millimetres(sites.millimetres), tree);
}

}  // namespace

std::string generate_topology(Resolver& resolver) {
  scenario::TopologySettings& settings = resolver.settings.topology;
  topology::Shape& shape = settings.shape;
  if (settings.kind().takes("rails")) resolve_rails(resolver);
  const std::string description =
      settings.sites.count == 2 ? generate_two_sites(resolver) : generate_site(resolver, shape);
  return shape.planes == 1 ? description : fmt::format("{}, {} planes", description, shape.planes);
}

}  // namespace weft::plan
