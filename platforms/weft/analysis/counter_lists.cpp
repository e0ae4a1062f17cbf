#include <fmt/format.h>

#include <set>

#include "weft/analysis/analysis.h"

namespace weft::analysis {

std::vector<results::Bottleneck> list_bottlenecks(const runtime::RunState& run,
                                                  const runtime::ChipStates& chips) {
  const plan::Scenario& scenario = run.scenario;
  std::map<std::pair<std::uint32_t, std::uint32_t>, std::map<std::uint32_t, runtime::TagCount>>
      by_hosts;
  for (std::uint32_t host = 0; host < chips.hosts.size(); ++host) {
    for (const runtime::TagCount& count : chips.hosts[host].tags) {
      runtime::TagCount& total = by_hosts[{run.port_at(count.peer).node, host}][count.locator];
      total.tags += count.tags;
      total.sum += count.sum;
    }
  }
  std::vector<results::Bottleneck> bottlenecks;
  for (const auto& [hosts, tallies] : by_hosts) {
    const auto max =
        std::ranges::max_element(tallies, {}, [](const auto& tally) { return tally.second.tags; });
    results::Bottleneck& item =
        bottlenecks.emplace_back(results::Bottleneck{hosts.first, hosts.second});
    for (const auto& [locator, tally] : tallies) item.tags += tally.tags;
    item.share = static_cast<double>(max->second.tags) / static_cast<double>(item.tags);
    item.mean = max->second.sum / static_cast<double>(max->second.tags);
    if (max->first == 0) continue;
    item.place = scenario.settings.switches.csig.tag == Tag::Wide
                     ? scenario.graph.switches[max->first - 1].name
                     : fmt::format("hop {}", max->first);
  }
  return bottlenecks;
}

std::vector<results::CounterValue> list_counters(const plan::Scenario& scenario,
                                                 const runtime::ChipStates& chips) {
  static std::set<std::string> names;  // of policies' own counters, which the rows refer to
  std::vector<results::CounterValue> rows;
  const auto add = [&](const std::string& chip, const auto& counters,
                       std::optional<std::uint16_t> port = std::nullopt) {
    if constexpr (std::is_same_v<decltype(counters), const OwnCounters&>) {
      for (const auto& [name, value] : counters)
        rows.push_back({chip, port, *names.insert(name).first, value});
    } else {
      for (const auto& row : runtime::table_of(counters, scenario.protocol()))
        rows.push_back({chip, port, row.info.name, counters.*row.field});
    }
  };
  for (std::size_t index = 0; index < chips.hosts.size(); ++index) {
    const topology::Node& node = scenario.graph.hosts[index];
    const runtime::HostState& host = chips.hosts[index];
    for (std::size_t nic = 0; nic < host.cards.size(); ++nic) {
      const std::string name =
          host.cards.size() == 1 ? node.name : fmt::format("{}/nic{}", node.name, nic);
      const runtime::CardState& card = host.cards[nic];
      add(name, card.nic);
      add(name, card.stages);
      add(name, card.own);
      if (card.adapter) add(name, *card.adapter);
      if (card.pcie) add(name, *card.pcie);
    }
    for (std::size_t port = 0; port < node.ports.size(); ++port) {
      add(node.name, host.ports[port].counters, node.ports[port].label);
      add(node.name, host.ports[port].own, node.ports[port].label);
    }
  }
  for (std::size_t index = 0; index < chips.switches.size(); ++index) {
    const topology::Node& node = scenario.graph.switches[index];
    const runtime::SwitchState& chip = chips.switches[index];
    add(node.name, chip.counters);
    add(node.name, chip.pipeline);
    add(node.name, chip.own);
    if (chip.cells) add(node.name, *chip.cells);
    if (chip.aggregation) add(node.name, *chip.aggregation);
    for (std::size_t port = 0; port < node.ports.size(); ++port) {
      const std::uint16_t label = node.ports[port].label;
      add(node.name, chip.ports[port].counters, label);
      add(node.name, chip.ports[port].own, label);
      add(node.name, runtime::QueueCounters{chip.ports[port].queue_watermark}, label);
    }
  }
  return rows;
}

}  // namespace weft::analysis
