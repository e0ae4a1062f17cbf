#include <fmt/format.h>

#include <algorithm>
#include <unordered_set>

#include "weft/core/quantity.h"
#include "weft/core/text.h"
#include "weft/topology/readers/ibnetdiscover/subnet.h"

namespace weft::topology {
namespace {

/// Turns devices into hosts and switches, and leaves out what carries no host's traffic.
class GraphBuilder {
 public:
  GraphBuilder(const Subnet& subnet, const TextFile& file)
      : subnet_(subnet), file_(file), places_(subnet.devices.size()) {}

  Reading build() {
    reading_.warnings = subnet_.warnings;
    place_devices();
    require_hosts();
    lay_cables();
    name_nodes();
    mark_reducers();
    note_omissions();
    return std::move(reading_);
  }

 private:
  const Device& device(std::uint32_t index) const { return subnet_.devices[index]; }
  Node& node(const End& end) {
    Graph& graph = reading_.graph;
    return end.kind == NodeKind::Host ? graph.hosts[end.node] : graph.switches[end.node];
  }
  bool is_modelled(std::uint32_t index) const {
    return device(index).kind != DeviceKind::Router && !device(index).is_aggregation_node();
  }
  bool is_cable(std::uint32_t index, const ListedPort& listed) const {
    return listed.peer != index && is_modelled(index) && is_modelled(listed.peer);
  }

  void place(std::uint32_t index) {
    if (places_[index]) return;
    const Device& own = device(index);
    const std::size_t cables = std::ranges::count_if(
        own.ports, [&](const auto& port) { return is_cable(index, port.second); });
    if (cables == 0) return;
    const auto require = [&](std::size_t count, std::size_t max, std::string_view what) {
      if (count <= max) return;
      throw InputError(file_.at(own.line), "{} passes the limit of {} {}", own.label(),
                       readable_count(max), what);
    };
    Graph& graph = reading_.graph;
    if (own.kind == DeviceKind::Switch) {
      require(graph.switches.size() + 1, kMaxSwitches, "switches");
      places_[index] = {NodeKind::Switch, static_cast<std::uint32_t>(graph.switches.size())};
      graph.switches.emplace_back();
    } else {
      require(graph.hosts.size() + 1, kMaxHosts, "hosts");
      require(cables, kMaxHostPorts, "ports on an adapter");
      places_[index] = {NodeKind::Host, static_cast<std::uint32_t>(graph.hosts.size())};
      graph.hosts.emplace_back();
    }
    placed_.push_back(index);
  }

  void place_devices() {
    for (const std::uint32_t index : subnet_.defined) {
      if (device(index).kind != DeviceKind::Switch) continue;
      place(index);
      for (const auto& [port, listed] : device(index).ports) {
        if (device(listed.peer).kind == DeviceKind::Adapter) place(listed.peer);
      }
    }
    for (const std::uint32_t index : subnet_.defined) place(index);  // adapters back to back
  }

  void require_hosts() const {
    if (!reading_.graph.hosts.empty()) return;
    for (const std::uint32_t index : subnet_.defined) {
      if (device(index).kind != DeviceKind::Adapter || !is_modelled(index)) continue;
      throw InputError(
          file_.at(device(index).line),
          "no host is connected: {} has no cable; is its link down, or the file cut off?",
          device(index).label());
    }
    throw InputError(file_.at(subnet_.defined.empty() ? 1 : device(subnet_.defined.back()).line),
                     "the file lists no host adapter; is it cut off?");
  }

  /// A node's ports keep the order of their numbers in the file.
  void lay_cables() {
    std::vector<Cable>& cables = reading_.graph.cables;
    std::map<std::pair<std::uint32_t, std::uint16_t>, std::uint32_t> awaited;
    for (const std::uint32_t index : placed_) {
      End end = *places_[index];
      for (const auto& [label, listed] : device(index).ports) {
        if (!is_cable(index, listed)) continue;
        auto cable = static_cast<std::uint32_t>(cables.size());
        if (const auto begun = awaited.extract({index, label})) {
          cable = begun.mapped();
          cables[cable].b = end;
        } else {
          awaited[{listed.peer, listed.peer_port}] = cable;
          cables.push_back({.a = end, .rate = listed.rate});
        }
        node(end).ports.push_back({cable, label});
        ++end.port;
      }
    }
  }

  /// Descriptions are what users know, but only ids are unique.
  void name_nodes() {
    std::unordered_map<std::string, std::size_t> uses;
    for (const std::uint32_t index : placed_) ++uses[device(index).description];
    std::unordered_set<std::string> taken;
    for (const std::uint32_t index : placed_) {
      const Device& own = device(index);
      std::string name = own.description;
      if (name.empty() || uses[name] > 1) name += (name.empty() ? "" : " ") + own.id;
      name = printable(name);
      while (!taken.insert(name).second) name += fmt::format(" (line {})", own.line);
      node(*places_[index]).name = name;
    }
  }

  void mark_reducers() {
    std::vector<Switch>& switches = reading_.graph.switches;
    std::vector<bool> has_engine(switches.size());
    for (const std::uint32_t index : placed_) {
      if (device(index).kind != DeviceKind::Switch) continue;
      for (const auto& [port, listed] : device(index).ports) {
        if (device(listed.peer).is_aggregation_node()) has_engine[places_[index]->node] = true;
      }
    }
    const std::size_t count = std::ranges::count(has_engine, true);
    if (count == 0) {
      if (!switches.empty())
        note("no aggregation node is listed; assumed that every switch reduces");
      return;
    }
    for (std::size_t index = 0; index < switches.size(); ++index)
      switches[index].can_reduce = has_engine[index];
    note(fmt::format("aggregation nodes are not hosts; they show that {} of {} can reduce",
                     readable_count(count), count_of(switches.size(), "switch", "switches")));
  }

  void note_omissions() {
    std::size_t routers = 0;
    std::size_t unconnected = 0;
    std::size_t looped = 0;
    for (const std::uint32_t index : subnet_.defined) {
      if (device(index).kind == DeviceKind::Router) ++routers;
      if (is_modelled(index) && !places_[index]) ++unconnected;
      for (const auto& [port, listed] : device(index).ports) looped += listed.peer == index;
    }
    const std::vector<Cable>& cables = reading_.graph.cables;
    const std::size_t unrated =
        std::ranges::count_if(cables, [](const Cable& cable) { return !cable.rate; });
    if (routers > 0) note("skipped " + count_of(routers, "router"));
    if (unconnected > 0) note("skipped " + count_of(unconnected, "node") + " with no cable");
    if (looped > 0) note("skipped " + count_of(looped, "port") + " looped back to the same node");
    if (unrated > 0) note("no speed is given for " + count_of(unrated, "cable"));
  }

  void note(std::string text) { reading_.notes.push_back(std::move(text)); }

  const Subnet& subnet_;
  const TextFile& file_;
  std::vector<std::optional<End>> places_;  ///< by device: port 0 of its node
  std::vector<std::uint32_t> placed_;
  Reading reading_{.format = "ibnetdiscover"};
};

}  // namespace

Reading to_reading(Subnet& subnet, const TextFile& file) {
  reconcile(subnet, file);
  return GraphBuilder(subnet, file).build();
}

}  // namespace weft::topology
