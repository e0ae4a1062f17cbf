#include <fmt/format.h>

#include "weft/core/quantity.h"
#include "weft/core/text.h"
#include "weft/plan/network/network.h"
#include "weft/plan/record_list.h"
#include "weft/topology/clos.h"

namespace weft::plan {
namespace {

using topology::End;
using topology::NodeKind;

constexpr std::size_t kLongestName = 64;
constexpr std::uint64_t kMaxOverrideChecks = 200'000'000;

using SwitchNames = std::map<std::string, std::uint32_t>;  // in lower case

std::string checked_name(std::string_view text) {
  const auto is_allowed = [](unsigned char letter) {
    return std::isalnum(letter) != 0 ||
           std::string_view("-_./").find(static_cast<char>(letter)) != std::string::npos;
  };
  if (text.empty() || text.size() > kLongestName ||
      !std::all_of(text.begin(), text.end(), is_allowed)) {
    throw ConfigError(quote(text) + " is not 1 to 64 letters, digits and - _ . /");
  }
  const std::string name = lower_case(text);
  if (name.starts_with("host") && name.size() > 4 &&
      name.find_first_not_of("0123456789", 4) == std::string::npos) {
    throw ConfigError(quote(text) + " is how hosts are named");
  }
  return std::string(text);
}

void add_cable(const RecordList& list, const YamlNode& record, topology::Graph& graph, End a,
               End b) {
  topology::add_cable(graph, a, b);
  const std::size_t ports = std::max(graph.node(a).ports.size(), graph.node(b).ports.size());
  if (ports <= topology::kMaxSwitchPorts && graph.cables.size() <= topology::kMaxCables) return;
  list.fail(list.where(record), fmt::format("the limit is {} on a switch, and {} in all",
                                            count_of(topology::kMaxSwitchPorts, "port"),
                                            count_of(topology::kMaxCables, "cable")));
}

SwitchNames read_switches(Resolver& resolver) {
  const RecordList list(resolver.document, scenario::kSwitchesKey, "{name: leaf0, hosts: 4}");
  topology::Graph& graph = resolver.scenario.graph;
  std::string name;
  std::uint32_t hosts = 0;
  Parameters parameters;
  parameters.add({.key = "name",
                  .unit = "name",
                  .range = "a name",
                  .read = [&](std::string_view text) { name = checked_name(trim(text)); },
                  .value = [&] { return Parameter::Value(name); }});
  parameters.count("hosts", hosts, {0, topology::kMaxSwitchPorts}, {});
  SwitchNames names;
  for (const YamlNode& record : list.records()) {
    hosts = 0;
    const std::set<std::string_view> given = list.read(record, parameters);
    const auto index = static_cast<std::uint32_t>(graph.switches.size());
    if (!given.contains("name")) list.fail(list.where(record), "a switch has no name");
    if (!names.emplace(lower_case(name), index).second)
      list.fail(list.where(record), quote(name) + " is listed twice");
    if (index == topology::kMaxSwitches || graph.hosts.size() + hosts > topology::kMaxHosts) {
      list.fail(list.where(record),
                fmt::format("the limit is {} and {}",
                            count_of(topology::kMaxSwitches, "switch", "switches"),
                            count_of(topology::kMaxHosts, "host")));
    }
    graph.switches.push_back({{name}});
    for (std::uint32_t added = 0; added < hosts; ++added) {
      const auto host = static_cast<std::uint32_t>(graph.hosts.size());
      graph.hosts.push_back({"host" + std::to_string(host)});
      add_cable(list, record, graph, {NodeKind::Host, host}, {NodeKind::Switch, index});
    }
    resolver.scenario.lists[scenario::kSwitchesKey].push_back(record_of(parameters, given));
  }
  if (graph.hosts.empty())
    list.fail(resolver.document.where(scenario::kSwitchesKey), "no switch has hosts");
  return names;
}

/// Calls visit(record, what it says of its cables, its fields) for each entry of a list of cables.
template <class Visit>
void read_cables(Resolver& resolver, const RecordList& list, const Parameters& parameters,
                 scenario::CableSettings& settings, Visit visit) {
  std::vector<Record>& resolved = resolver.scenario.lists[list.key()];
  for (const YamlNode& record : list.records()) {
    settings = {};
    // A length alone means optics, of the kind that link.medium names.
    if (resolver.settings.cable.medium != Medium::Copper)
      settings.length.medium = resolver.settings.cable.medium;
    const std::set<std::string_view> given = list.read(record, parameters);
    resolved.push_back(record_of(parameters, given));
    topology::Cable properties;
    try {
      properties = settings.properties(given);
    } catch (const ConfigError& error) {
      list.fail(list.where(record), error.what());
    }
    visit(record, properties, given);
  }
}

void read_listed_cables(Resolver& resolver, const SwitchNames& names) {
  const RecordList list(resolver.document, scenario::kCablesKey,
                        "{between: [leaf0, spine0], count: 2}");
  topology::Graph& graph = resolver.scenario.graph;
  scenario::CableSettings settings;
  std::uint32_t count = 1;
  Parameters parameters;
  settings.declare(parameters);
  parameters.count("count", count, {1, topology::kMaxSwitchPorts}, {});
  read_cables(
      resolver, list, parameters, settings,
      [&](const YamlNode& record, const topology::Cable& properties, const auto&) {
        const auto end_named = [&](const std::string& name) {
          const auto found = names.find(lower_case(name));
          if (found == names.end())
            list.fail(list.where(record, "between"), quote(name) + " is not in topology.switches");
          return End{NodeKind::Switch, found->second};
        };
        const End a = end_named(settings.between.one);
        const End b = end_named(settings.between.other);
        if (a == b)
          list.fail(list.where(record, "between"), "a cable cannot join a switch to itself");
        for (std::uint32_t left = std::exchange(count, 1); left > 0; --left) {
          resolver.listed_cables.emplace_back(graph.cables.size(), properties);
          add_cable(list, record, graph, a, b);
        }
      });
}

void overlay(topology::Cable& cable, const topology::Cable& properties) {
  if (properties.rate) cable.rate = properties.rate;
  if (properties.latency) cable.latency = properties.latency;
  if (properties.loss) cable.loss = properties.loss;
  if (properties.medium) cable.medium = properties.medium;
}

/// The latency of a cable once its medium changes. A cable with a stated length or latency keeps
/// its length.
Time latency_in(Medium medium, const topology::Cable& cable, const Scenario& scenario) {
  const Time typical = scenario::CableLength::typical(medium).latency();
  if (!cable.medium) return cable.latency.value_or(typical);
  const Time latency = scenario.latency_of(cable);
  if (latency == scenario::CableLength::typical(*cable.medium).latency()) return typical;
  // Copper and fibre do not share the one link.length.
  if (!cable.latency && (medium == Medium::Copper) != (cable.medium == Medium::Copper))
    return typical;
  const Time phy = scenario::CableLength{0, *cable.medium}.latency();
  const Time metre = scenario::CableLength{1000, *cable.medium}.latency() - phy;
  const auto millimetres = static_cast<std::uint64_t>(1000 * std::max(latency - phy, 0_ps) / metre);
  return scenario::CableLength{millimetres, medium}.latency();
}

}  // namespace

void read_listed_graph(Resolver& resolver) {
  const SwitchNames names = read_switches(resolver);
  resolver.given(scenario::kCablesKey) ? read_listed_cables(resolver, names)
                                       : resolver.omit(scenario::kCablesKey);
}

void override_cables(Resolver& resolver) {
  topology::Graph& graph = resolver.scenario.graph;
  for (const auto& [index, properties] : resolver.listed_cables)
    overlay(graph.cables[index], properties);
  if (!resolver.given(scenario::kOverridesKey)) return resolver.omit(scenario::kOverridesKey);

  const RecordList list(resolver.document, scenario::kOverridesKey,
                        "{between: [leaf0, 'spine*'], rate: 400G}");
  if (list.records().size() * graph.cables.size() > kMaxOverrideChecks) {
    list.fail(resolver.document.where(scenario::kOverridesKey),
              "entries times cables is over the limit of " + readable_count(kMaxOverrideChecks));
  }
  scenario::CableSettings settings;
  Parameters parameters;
  settings.declare(parameters);
  read_cables(resolver, list, parameters, settings,
              [&](const YamlNode& record, const topology::Cable& properties, const auto& given) {
                if (!properties.rate && !properties.latency && !properties.loss)
                  list.fail(list.where(record), "an entry changes nothing");
                const bool is_timed = given.contains("latency") || given.contains("length");
                bool matched = false;
                for (topology::Cable& cable : graph.cables) {
                  if (!settings.between.match(graph, cable)) continue;
                  topology::Cable change = properties;
                  if (change.medium && !is_timed)
                    change.latency = latency_in(*change.medium, cable, resolver.scenario);
                  overlay(cable, change);
                  matched = true;
                }
                if (!matched)
                  list.fail(list.where(record, "between"), settings.between.no_match(graph));
              });
}

}  // namespace weft::plan
