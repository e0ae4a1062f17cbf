#include <fmt/format.h>

#include <algorithm>

#include "weft/core/quantity.h"
#include "weft/core/text.h"
#include "weft/plan/network/network.h"
#include "weft/topology/readers/readers.h"

namespace weft::plan {
namespace {

constexpr std::string_view kTopologyKind = "topology.kind";
constexpr std::string_view kTopologyFile = "topology.file";
constexpr std::string_view kTopologyName = "topology.name";

/// "a, b or c", of the generated kinds that take `key`.
std::string kinds_taking(std::string_view key) {
  std::vector<std::string> nouns;
  for (const topology::Kind& kind : topology::kinds()) {
    if (kind.generate != nullptr && kind.takes(key)) nouns.emplace_back(kind.noun);
  }
  return one_of(nouns);
}

/// Settles topology.kind, and returns the key that decided it.
std::string_view resolve_topology_kind(Resolver& resolver) {
  const topology::Kind* implied = nullptr;
  std::vector<std::string> generated;
  for (const topology::Kind& kind : topology::kinds()) {
    if (kind.generate != nullptr) {
      generated.emplace_back(kind.name);
    } else if (resolver.prevails(kind.source_key, kTopologyKind) &&
               (implied == nullptr || !resolver.prevails(implied->source_key, kind.source_key))) {
      implied = &kind;
    }
  }
  if (implied == nullptr) {
    resolver.require(kTopologyKind,
                     fmt::format("give a topology with a kind ({}), a file, or a list of switches",
                                 one_of(generated)));
    return kTopologyKind;
  }
  resolver.settings.topology.kind_name = implied->name;
  resolver.mark_derived(kTopologyKind);
  return implied->source_key;
}

/// Completes "has no meaning", for a key that the kind does not take.
std::string why_not(const topology::Kind& kind, std::string_view key) {
  if (kind.generate == nullptr || key == "hosts") return fmt::format("for {}", kind.noun);
  const std::string others = kinds_taking(key);
  return others.empty() ? "for a generated topology" : "outside " + others;
}

void check_keys_of_kind(Resolver& resolver, std::string_view decider) {
  scenario::TopologySettings& settings = resolver.settings.topology;
  const topology::Kind& kind = settings.kind();
  if (kind.generate == nullptr)
    resolver.require(kind.source_key, fmt::format("the topology's kind is {}", kind.name));
  if (kind.fixed_hosts != 0 && settings.shape.hosts == kind.fixed_hosts)
    resolver.omit("topology.hosts");
  for (const topology::Kind& other : topology::kinds()) {
    for (const std::string_view key : other.keys) {
      if (!kind.takes(key))
        resolver.exclude({fmt::format("topology.{}", key)}, decider, why_not(kind, key));
    }
  }
  // A key that the command line has overruled still holds the file's value.
  if (!kind.takes("rails")) settings.shape.rails = 1;
  if (!kind.takes("detours")) settings.takes_detours = false;
  if (!kind.takes("sites")) {
    settings.sites.count = 1;
    resolver.exclude({"topology.site_"}, decider, why_not(kind, "sites"));
  } else if (settings.sites.count == 1) {
    resolver.exclude({"topology.site_"}, "topology.sites", "with one site (topology.sites)");
  }
  if (kind.takes("hosts")) resolver.require("topology.hosts", kinds_taking("hosts") + " needs it");
}

std::string read_file(Resolver& resolver, std::string_view decider) {
  scenario::TopologySettings& settings = resolver.settings.topology;
  const TextFile file = resolver.load(kTopologyFile, settings.file);
  topology::Reading reading = topology::read_topology(
      file, {resolver.settings.server.gpus, settings.shape.oversubscription, settings.name});
  resolver.scenario.included_files = reading.included_files;
  if (reading.name.empty()) {
    resolver.exclude({kTopologyName}, decider, "for a file other than Slurm's topology.yaml");
  } else {
    resolver.derive(kTopologyName, settings.name, reading.name);
  }
  if (!reading.uses_assumptions) {
    resolver.exclude({"topology.oversubscription"}, decider,
                     fmt::format("for {}", settings.kind().noun));
    if (!reading.graph.scale_up.server_of_host.empty())
      resolver.exclude({"server.gpus"}, decider, "for a topology file that lists its servers");
  }
  Scenario& scenario = resolver.scenario;
  scenario.graph = std::move(reading.graph);
  scenario.notes.insert(scenario.notes.end(), reading.notes.begin(), reading.notes.end());
  scenario.warnings.insert(scenario.warnings.end(), reading.warnings.begin(),
                           reading.warnings.end());
  return fmt::format("{} ({})", printable(std::filesystem::path(file.name()).filename().string()),
                     reading.format);
}

void check_ports(Resolver& resolver) {
  const Scenario& scenario = resolver.scenario;
  std::size_t host_ports = 0;
  for (const topology::Node& host : scenario.graph.hosts)
    host_ports = std::max(host_ports, host.ports.size());
  if (host_ports % resolver.settings.host.nics != 0) {
    resolver.fail(
        "host.nics",
        fmt::format("a host's {} cannot be divided among {}; see topology.planes",
                    count_of(host_ports, "port"), count_of(resolver.settings.host.nics, "NIC")));
  }
  std::size_t switch_ports = 0;
  for (const topology::Switch& chip : scenario.graph.switches)
    switch_ports = std::max(switch_ports, chip.ports.size());
  const auto announce = [&](const scenario::Preset& chip, std::size_t used) {
    if (used <= chip.ports()) return;
    resolver.warn(kTopologyKind,
                  fmt::format("the topology needs {} ports where a real {} has {}; the model "
                              "is a larger chip of the same design",
                              used, chip.name, chip.ports()));
  };
  announce(resolver.scenario.switch_preset(), switch_ports);
  announce(resolver.scenario.nic_preset(), host_ports / resolver.settings.host.nics);
}

}  // namespace

void resolve_topology(Resolver& resolver) {
  const std::string_view decider = resolve_topology_kind(resolver);
  check_keys_of_kind(resolver, decider);
  const topology::Kind& kind = resolver.settings.topology.kind();
  std::string shape(kind.name);
  try {
    if (kind.generate != nullptr) {
      shape = generate_topology(resolver);
    } else if (kind.source_key == kTopologyFile) {
      shape = read_file(resolver, decider);
    } else {
      read_listed_graph(resolver);
    }
  } catch (const topology::ShapeError& error) {
    resolver.fail("topology." + error.key, error.what());
  }
  const topology::Graph& graph = resolver.scenario.graph;
  resolver.scenario.topology_summary =
      fmt::format("{}: {}, {}, {}", shape, count_of(graph.hosts.size(), "host"),
                  count_of(graph.switches.size(), "switch", "switches"),
                  count_of(graph.cables.size(), "cable"));
  check_ports(resolver);
}

}  // namespace weft::plan
