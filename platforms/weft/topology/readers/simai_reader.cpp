#include <fmt/format.h>

#include <algorithm>
#include <boost/pending/disjoint_sets.hpp>
#include <map>

#include "weft/core/quantity.h"
#include "weft/topology/readers/formats.h"
#include "weft/topology/readers/link_list.h"

namespace weft::topology {
namespace {

/// Takes the links that make up servers out of the list.
std::vector<ListedLink> take_scale_up(const TextFile& file, LinkList& list) {
  std::vector<ListedLink> inside;
  std::vector<ListedLink> outside;
  std::vector<bool> has_network(list.roles.size());
  for (const ListedLink& link : list.links) {
    const auto has = [&](Role role) {
      return list.roles[link.a] == role || list.roles[link.b] == role;
    };
    if (has(Role::Switch) && has(Role::ScaleUpSwitch)) {
      throw InputError(file.at(link.line),
                       "this link joins an NVSwitch to a network switch; NVSwitches come first "
                       "among the switch ids");
    }
    if (has(Role::Switch)) has_network[link.a] = has_network[link.b] = true;
    (has(Role::Switch) ? outside : inside).push_back(link);
  }
  for (std::uint32_t id = 0; id < list.roles.size(); ++id) {
    // Leaving it out would renumber the ranks after it.
    if (list.roles[id] != Role::Host || has_network[id]) continue;
    throw InputError(file.at(1),
                     "GPU {} has no link to a network switch, and each of Weft's GPUs has a NIC",
                     id);
  }
  list.links = std::move(outside);
  return inside;
}

std::vector<std::uint32_t> find_servers(const std::vector<ListedLink>& links, std::size_t nodes,
                                        const std::vector<std::uint32_t>& host_ids) {
  boost::disjoint_sets_with_storage<> joined(nodes);
  for (const ListedLink& link : links) joined.union_set(std::size_t{link.a}, std::size_t{link.b});
  std::map<std::size_t, std::uint32_t> numbers;
  std::vector<std::uint32_t> servers;
  servers.reserve(host_ids.size());
  for (const std::size_t id : host_ids) {
    const auto fresh = static_cast<std::uint32_t>(numbers.size());
    servers.push_back(numbers.try_emplace(joined.find_set(id), fresh).first->second);
  }
  return servers;
}

/// A domain has one rate and one latency, so the slowest GPU's stand for all.
void time_scale_up(const std::vector<ListedLink>& links, const std::vector<Role>& roles,
                   Reading& reading) {
  std::map<std::uint32_t, Rate> rates;
  Time latency{0};
  bool has_direct = false;
  bool has_loss = false;
  for (const ListedLink& link : links) {
    const bool is_direct = roles[link.a] == Role::Host && roles[link.b] == Role::Host;
    has_direct |= is_direct;
    has_loss |= link.loss > 0;
    for (const std::uint32_t id : {link.a, link.b}) {
      if (roles[id] != Role::Host) continue;
      rates[id] =
          std::min(Rate{rates[id].bits_per_second + link.rate.bits_per_second}, 100'000_Gbps);
      latency = std::max(latency, is_direct ? link.delay : 2 * link.delay);
    }
  }
  if (rates.empty()) return;
  const auto [slowest, fastest] = std::ranges::minmax_element(
      rates, [](const auto& a, const auto& b) { return a.second < b.second; });
  reading.graph.scale_up.rate = slowest->second;
  reading.graph.scale_up.latency = std::min(latency, 1_ms);
  if (slowest->second != fastest->second) {
    reading.notes.push_back(
        fmt::format("the GPUs' scale-up rates differ, up to {}; all get the least, {}",
                    format_rate(fastest->second), format_rate(slowest->second)));
  }
  if (has_direct)
    reading.notes.emplace_back("a GPU's direct links are pooled, as if through an NVSwitch");
  if (has_loss) reading.notes.emplace_back("scale-up links lose nothing, whatever the file says");
}

void check_server_size(const Location& header, std::uint64_t announced, Reading& reading) {
  const std::vector<std::uint32_t>& servers = reading.graph.scale_up.server_of_host;
  const auto found = static_cast<std::uint64_t>(std::ranges::count(servers, 0U));
  if (found == std::min<std::uint64_t>(announced, servers.size())) return;
  reading.warnings.push_back(message_at(
      header,
      "the file announces {} to a server, but its links give the first server {}; the links count",
      count_of(announced, "GPU"), readable_count(found)));
}

}  // namespace

Reading read_simai_topology(const TextFile& file, LineReader lines) {
  const Location header = lines.where();
  const std::vector<std::string_view> words = lines.words();
  const std::uint64_t server_gpus = lines.count(words[1], "the GPUs of a server");
  const LinkCounts counts{.nodes = lines.count(words[0], "the count of nodes"),
                          .scale_up_switches = lines.count(words[2], "the count of NVSwitches"),
                          .switches = lines.count(words[3], "the count of switches"),
                          .links = lines.count(words[4], "the count of links")};
  Reading reading{.format = "SimAI"};
  LinkList list = read_link_list(lines, counts, reading);
  const std::vector<ListedLink> inside = take_scale_up(file, list);
  reading.notes.push_back(
      fmt::format("the file has {} ({}, {} and {}) and {}, of which {} are inside servers",
                  count_of(counts.nodes, "node"),
                  count_of(counts.nodes - counts.scale_up_switches - counts.switches, "GPU"),
                  count_of(counts.scale_up_switches, "NVSwitch", "NVSwitches"),
                  count_of(counts.switches, "switch", "switches"), count_of(counts.links, "link"),
                  readable_count(inside.size())));
  build_graph(file, list, reading);
  Graph& graph = reading.graph;
  graph.scale_up.server_of_host = find_servers(inside, counts.nodes, graph.host_ids);
  check_server_size(header, server_gpus, reading);
  if (inside.empty()) graph.scale_up.server_of_host.clear();
  time_scale_up(inside, list.roles, reading);
  return reading;
}

}  // namespace weft::topology
