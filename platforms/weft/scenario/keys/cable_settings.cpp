#include "weft/scenario/keys/cable_settings.h"

#include "weft/core/error.h"
#include "weft/core/text.h"

namespace weft::scenario {

void CableLength::declare(Parameters& parameters, const std::string& prefix) {
  parameters
      .length(prefix + "length", millimetres, {0, 20'000'000'000},
              "Cable length, in place of link.latency")
      .derived("with link.medium alone, 2m of copper or 30m of fibre");
  parameters.choice(prefix + "medium", medium, kMediumNames,
                    "Sets power and failure rate, and with a length, latency: copper is 60ns + "
                    "4.5ns/m, pluggable optics 160ns + 5ns/m, "
                    "and co-packaged optics 60ns + 5ns/m");
}

CableLength CableLength::typical(Medium medium) {
  return {medium == Medium::Copper ? 2'000U : 30'000U, medium};
}

Time CableLength::latency() const {
  // The PHY's share is FEC, and for pluggable optics the modules' DSPs as well.
  const Time phy = medium == Medium::Pluggable ? 160_ns : 60_ns;
  return phy + Time(medium == Medium::Copper ? millimetres * 9 / 2 : millimetres * 5);
}

void MediaSettings::declare(Parameters& parameters) {
  for (std::size_t medium = 0; medium < figures.size(); ++medium) {
    const std::string prefix = "media." + std::string(kMediumNames[medium]);
    parameters
        .number(prefix + ".watts", figures[medium].watts, {0, 1000},
                "The power at each end of such a cable, for each 800Gb/s")
        .derived("the medium's published or assumed figure");
    parameters
        .number(prefix + ".fit", figures[medium].fit, {0, 1e9},
                "The failures of such a cable in a billion hours")
        .derived("the medium's published or assumed figure");
  }
  parameters
      .length("media.copper.reach", copper_reach, {0, 1'000'000},
              "A longer copper cable draws a warning")
      .derived("the medium's published or assumed figure");
}

void CableEnds::declare(Parameters& parameters, std::string key) {
  const auto read = [this](std::string_view text) {
    const std::vector<std::string_view> names = split(text, ',');
    if (names.size() != 2) throw ConfigError("expected two names, such as [leaf0, spine1]");
    *this = {std::string(names[0]), std::string(names[1])};
  };
  parameters.add(
      {.key = std::move(key), .unit = "list", .range = "two names", .read = read, .value = [this] {
         return Parameter::Value(one + "," + other);
       }});
}

bool CableEnds::match(const topology::Graph& graph, const topology::Cable& cable) const {
  const auto joins = [&](const topology::End& a, const topology::End& b) {
    return matches_wildcards(one, graph.node(a).name) &&
           matches_wildcards(other, graph.node(b).name);
  };
  return joins(cable.a, cable.b) || joins(cable.b, cable.a);
}

std::string CableEnds::no_match(const topology::Graph& graph) const {
  std::string cause = "no cable joins " + quote(one) + " and " + quote(other);
  if (graph.cables.empty()) return cause;
  const topology::Cable& last = graph.cables.back();
  return cause + "; the last joins " + graph.node(last.a).name + " and " + graph.node(last.b).name;
}

void CableSettings::declare(Parameters& parameters) {
  between.declare(parameters, "between");
  parameters.rate("rate", rate, "In place of link.rate");
  parameters.time("latency", latency, {1_ps, 1000_ms}, "In place of link.latency");
  length.declare(parameters, "");
  parameters.number("loss", loss, {0, 1}, "In place of link.loss");
}

topology::Cable CableSettings::properties(const std::set<std::string_view>& given) const {
  if (!given.contains("between")) throw ConfigError("an entry has no between");
  if (given.contains("latency") && given.contains("length"))
    throw ConfigError("give latency or length, not both");
  topology::Cable cable;
  if (given.contains("rate")) cable.rate = rate;
  if (given.contains("latency")) cable.latency = latency;
  if (given.contains("length")) cable.latency = length.latency();
  if (given.contains("length") || given.contains("medium")) cable.medium = length.medium;
  if (given.contains("medium") && !cable.latency)
    cable.latency = CableLength::typical(length.medium).latency();
  if (given.contains("loss")) cable.loss = loss;
  return cable;
}

}  // namespace weft::scenario
