#include "weft/plan/bill/bill.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <tuple>

#include "weft/core/quantity.h"
#include "weft/plan/network/media.h"

namespace weft::plan {
namespace {

using Kind = Part::Kind;

/// The count of each part in each build, by kind, name and rate.
using Tally = std::map<std::tuple<Kind, std::string_view, Rate>, decltype(Part::counts)>;

void add(Tally& tally, Build build, const Tally::key_type& part, std::uint64_t count = 1) {
  tally[part][static_cast<std::size_t>(build)] += count;
}

const std::string& chip_of(const Scenario& scenario, std::size_t index) {
  return scenario.is_spine[index] ? scenario.settings.spine_chip : scenario.settings.switch_chip;
}

/// In both ports and capacity, as an Ethernet chip has fewer ports the faster they are.
bool is_underused(const Scenario& scenario, std::size_t index) {
  const scenario::Preset& chip =
      scenario::preset(scenario::PresetKind::Switch, chip_of(scenario, index));
  const topology::Switch& node = scenario.graph.switches[index];
  const std::optional<Rate> capacity = chip.capacity();
  return 2 * node.ports.size() < chip.ports() &&
         (!capacity || 2 * scenario.rate_of(node).bits_per_second < capacity->bits_per_second);
}

void count_chips(Tally& tally, const Scenario& scenario, Build build) {
  const scenario::Settings& settings = scenario.settings;
  for (std::size_t index = 0; index < scenario.graph.switches.size(); ++index)
    add(tally, build, {Kind::Switch, chip_of(scenario, index), {}});
  for (const topology::Node& host : scenario.graph.hosts) {
    add(tally, build, {Kind::Nic, settings.nic_chip, {}},
        ceil_div(host.ports.size(), std::max(scenario.ports_per_nic(host), 1U)));
  }
}

/// Co-packaged optics are part of a switch, and do not reach another site unless they are said to.
Medium optics_at(const Scenario& scenario, const topology::Cable& cable, const topology::End& end,
                 Build build) {
  if (end.kind == topology::NodeKind::Host || build == Build::Pluggable) return Medium::Pluggable;
  const bool keeps_medium = build == Build::Stated || (scenario.settings.topology.is_generated() &&
                                                       scenario.settings.topology.sites.count > 1 &&
                                                       joins_sites(scenario.graph, cable));
  return keeps_medium ? cable.medium.value_or(Medium::Pluggable) : Medium::CoPackaged;
}

void count_cables(Tally& tally, const Scenario& scenario, Build build) {
  for (const topology::Cable& cable : scenario.graph.cables) {
    const Rate rate = scenario.rate_of(cable);
    if (cable.medium == Medium::Copper) {
      add(tally, build, {Kind::Cable, name_of(Medium::Copper), rate});
      continue;
    }
    add(tally, build, {Kind::Cable, scenario::kFibre, rate});
    for (const topology::End& end : {cable.a, cable.b})
      add(tally, build, {Kind::Optics, name_of(optics_at(scenario, cable, end, build)), rate});
  }
}

void add_figures(Part& part, const scenario::Settings& settings) {
  const scenario::BillSettings::Figures& figures = settings.bill.parts.at(part.name);
  part.price = figures.price;
  part.watts = figures.watts;
  if (!part.rate) return;
  part.is_priced_by_rate = !figures.prices.empty();
  if (const auto listed = figures.prices.find(*part.rate); listed != figures.prices.end())
    part.price = listed->second;
  const auto at_an_end = [&](Medium medium) { return end_watts(settings, medium, *part.rate); };
  if (part.kind == Kind::Cable) {
    part.watts = part.name == scenario::kFibre ? 0 : 2 * at_an_end(Medium::Copper);
  } else {
    part.watts =
        at_an_end(part.name == name_of(Medium::Pluggable) ? Medium::Pluggable : Medium::CoPackaged);
  }
}

Total total_of(const std::vector<Part>& parts, Build build, std::optional<double> Part::*figure,
               std::string_view field) {
  Total total;
  for (const Part& part : parts) {
    if (part.count(build) == 0) continue;
    if (const std::optional<double>& each = part.*figure) {
      total.sum += static_cast<double>(part.count(build)) * *each;
      continue;
    }
    std::string key = fmt::format("bill.{}.{}", part.name, field);
    if (part.rate && part.is_priced_by_rate) key += " at " + format_rate(*part.rate);
    total.missing.insert(std::move(key));
  }
  return total;
}

}  // namespace

std::uint64_t Bill::count(Build build, Part::Kind kind, std::string_view name) const {
  std::uint64_t sum = 0;
  for (const Part& part : parts) {
    if (part.kind == kind && (name.empty() || part.name == name)) sum += part.count(build);
  }
  return sum;
}

Total Bill::cost(Build build) const { return total_of(parts, build, &Part::price, "price"); }
Total Bill::watts(Build build) const { return total_of(parts, build, &Part::watts, "watts"); }

bool Bill::is_same(Build a, Build b) const {
  return std::all_of(parts.begin(), parts.end(),
                     [&](const Part& part) { return part.count(a) == part.count(b); });
}

Bill bill_of(const Scenario& scenario) {
  Tally tally;
  for (const Build build : kBuilds) {
    for (const Scenario* const network : {&scenario, scenario.front_end.get()}) {
      if (network == nullptr) continue;
      count_chips(tally, *network, build);
      count_cables(tally, *network, build);
    }
  }
  Bill bill;
  for (const auto& [line, counts] : tally) {
    const auto& [kind, name, rate] = line;
    Part& part =
        bill.parts.emplace_back(Part{.kind = kind, .name = std::string(name), .counts = counts});
    if (!part.is_chip()) part.rate = rate;
    add_figures(part, scenario.settings);
  }
  for (const topology::Cable& cable : scenario.graph.cables) {
    if (!cable.medium) ++bill.unstated_cables;
  }
  for (std::size_t index = 0; index < scenario.graph.switches.size(); ++index) {
    if (is_underused(scenario, index)) ++bill.underused_switches;
  }
  return bill;
}

}  // namespace weft::plan
