#include <algorithm>
#include <map>
#include <set>
#include <span>
#include <tuple>

#include "weft/report/html/load_map.h"
#include "weft/topology/switch_graph.h"

namespace weft::report {
namespace {

using topology::End;
using topology::Graph;
using topology::NodeKind;
using Indices = std::vector<std::uint32_t>;

constexpr std::uint32_t kMaxTiers = 6;
constexpr std::size_t kMaxSections = 32;
constexpr std::size_t kMarksInSection = 32;  // of switches, in one row
constexpr std::size_t kMarksInRow = 64;
constexpr std::size_t kHostMarks = 128;
constexpr std::string_view kDigits = "0123456789";

/// What generators put before a switch's name, such as "plane1/site0/".
std::string_view prefix_of(std::string_view name) {
  std::size_t length = 0;
  for (const std::string_view stem : {"plane", "site", "group"}) {
    if (!name.substr(length).starts_with(stem)) continue;
    const std::size_t end = name.find_first_not_of(kDigits, length + stem.size());
    if (end != std::string_view::npos && name[end] == '/') length = end + 1;
  }
  return name.substr(0, length);
}

std::string_view stem_of(std::string_view name) {
  name.remove_prefix(prefix_of(name).size());
  return name.substr(0, name.find_last_not_of(kDigits) + 1);
}

/// Each switch's section.
Indices find_sections(const Graph& graph, std::vector<Layout::Section>& sections) {
  std::map<std::string_view, std::size_t> numbers;
  for (const topology::Switch& chip : graph.switches)
    numbers.try_emplace(prefix_of(chip.name), numbers.size());
  const std::size_t merged = std::max<std::size_t>(ceil_div(numbers.size(), kMaxSections), 1);
  sections.resize(std::max<std::size_t>(ceil_div(numbers.size(), merged), 1));
  Indices section_of;
  for (const topology::Switch& chip : graph.switches) {
    const std::string_view prefix = prefix_of(chip.name);
    section_of.push_back(static_cast<std::uint32_t>(numbers[prefix] / merged));
    Layout::Section& section = sections[section_of.back()];
    section.last = prefix.substr(0, prefix.size() - 1);
    if (section.first.empty()) section.first = section.last;
  }
  return section_of;
}

/// The switches of each tier, in an order that crosses few cables: leaves that share a spine are
/// neighbours, and any other switch is above the middle of those below it.
std::vector<Indices> order_tiers(const Graph& graph) {
  if (graph.switches.empty()) return {};
  const topology::SwitchGraph hops = topology::switch_graph_of(graph);
  Indices host_counts;
  for (std::size_t chip = 0; chip < hops.size(); ++chip) {
    host_counts.push_back(
        static_cast<std::uint32_t>(graph.switches[chip].ports.size() - hops[chip].size()));
  }
  const Indices tier_of = topology::find_tiers(hops, host_counts);
  std::vector<Indices> tiers(kMaxTiers);
  for (std::uint32_t chip = 0; chip < hops.size(); ++chip)
    tiers[std::min(tier_of[chip], kMaxTiers - 1)].push_back(chip);
  std::erase_if(tiers, [](const Indices& tier) { return tier.empty(); });

  std::vector<double> place(hops.size());
  for (Indices& tier : tiers) {
    std::map<std::uint32_t, double> key;
    for (const std::uint32_t chip : tier) {
      double sum = 0;
      double below = 0;
      std::uint32_t first_above = topology::kUnreached;
      for (const topology::Hop& hop : hops[chip]) {
        if (tier_of[hop.to] > tier_of[chip]) first_above = std::min(first_above, hop.to);
        if (tier_of[hop.to] >= tier_of[chip]) continue;
        sum += place[hop.to];
        ++below;
      }
      key[chip] = below > 0 ? sum / below : first_above;
    }
    std::ranges::stable_sort(tier, {}, [&](std::uint32_t chip) { return key[chip]; });
    for (std::size_t at = 0; at < tier.size(); ++at) place[tier[at]] = static_cast<double>(at);
  }
  return tiers;
}

std::string name_of_tier(const Graph& graph, const Indices& tier) {
  std::set<std::string_view> stems;
  for (const std::uint32_t chip : tier) stems.insert(stem_of(graph.switches[chip].name));
  const bool is_named = stems.size() == 1 && !stems.begin()->empty() && stems.begin()->size() <= 8;
  return is_named ? std::string(*stems.begin()) : "switch";
}

/// Shares at most `max` new marks among the nodes, and tells `assign` each node's mark.
template <class Nodes, class Assign>
void add_marks(std::vector<Layout::Mark>& marks, std::uint32_t row, const Nodes& nodes,
               const Indices& members, std::size_t max, const Assign& assign) {
  const std::size_t shared = ceil_div(members.size(), std::max<std::size_t>(max, 1));
  for (std::size_t at = 0; at < members.size(); ++at) {
    const std::string& name = nodes[members[at]].name;
    if (at % shared == 0) marks.push_back({.row = row, .first = name});
    marks.back().last = name;
    ++marks.back().members;
    assign(members[at], static_cast<std::uint32_t>(marks.size() - 1));
  }
}

void spread(std::span<Layout::Mark> marks, const Layout::Section& section) {
  for (std::size_t at = 0; at < marks.size(); ++at) {
    marks[at].x = section.from + (section.to - section.from) * (static_cast<double>(at) + 0.5) /
                                     static_cast<double>(marks.size());
  }
}

/// Gives hosts their marks in each section, in the order of the switches that they are cabled to.
void place_hosts(Layout& layout, const Graph& graph, const Indices& section_of) {
  constexpr std::uint32_t kNoSwitch = ~0U;
  const auto above = [&](std::uint32_t host, std::size_t port) {
    const End& peer = graph.peer({NodeKind::Host, host, static_cast<std::uint16_t>(port)});
    return peer.kind == NodeKind::Host
               ? std::tuple(0U, 0.0, kNoSwitch)
               : std::tuple(section_of[peer.node], layout.marks[layout.mark_of(peer)].x,
                            layout.mark_of(peer));
  };
  std::map<std::tuple<std::uint32_t, double, std::uint32_t>, Indices> hosts_under;
  for (std::uint32_t host = 0; host < graph.hosts.size(); ++host) {
    layout.mark_of_host_port.emplace_back(graph.hosts[host].ports.size());
    for (std::size_t port = 0; port < graph.hosts[host].ports.size(); ++port) {
      Indices& hosts = hosts_under[above(host, port)];
      if (hosts.empty() || hosts.back() != host) hosts.push_back(host);
    }
  }
  for (std::uint32_t section = 0; section < layout.sections.size(); ++section) {
    const std::size_t first = layout.marks.size();
    for (const auto& under : hosts_under) {
      if (std::get<0>(under.first) != section) continue;
      add_marks(layout.marks, 0, graph.hosts, under.second, kHostMarks / hosts_under.size(),
                [&](std::uint32_t host, std::uint32_t mark) {
                  Indices& ports = layout.mark_of_host_port[host];
                  for (std::size_t port = 0; port < ports.size(); ++port) {
                    if (above(host, port) == under.first) ports[port] = mark;
                  }
                });
    }
    spread(std::span(layout.marks).subspan(first), layout.sections[section]);
  }
}

}  // namespace

Layout::Layout(const Graph& graph) : mark_of_switch(graph.switches.size()) {
  const Indices section_of = find_sections(graph, sections);
  const double width = 1 / static_cast<double>(sections.size());
  for (std::size_t index = 0; index < sections.size(); ++index) {
    const double gap = sections.size() > 1 ? 0.04 : 0;
    sections[index].from = width * (static_cast<double>(index) + gap);
    sections[index].to = width * (static_cast<double>(index) + 1 - gap);
  }
  rows.push_back({"host", graph.hosts.size()});
  for (const Indices& tier : order_tiers(graph)) {
    for (std::size_t section = 0; section < sections.size(); ++section) {
      Indices members = tier;
      std::erase_if(members, [&](std::uint32_t chip) { return section_of[chip] != section; });
      const std::size_t first = marks.size();
      add_marks(marks, static_cast<std::uint32_t>(rows.size()), graph.switches, members,
                std::min(kMarksInSection, kMarksInRow / sections.size()),
                [&](std::uint32_t chip, std::uint32_t mark) { mark_of_switch[chip] = mark; });
      spread(std::span(marks).subspan(first), sections[section]);
    }
    rows.push_back({name_of_tier(graph, tier), tier.size()});
  }
  place_hosts(*this, graph, section_of);
}

}  // namespace weft::report
