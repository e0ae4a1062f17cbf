#include "weft/topology/readers/link_list.h"

#include <fmt/format.h>

#include <algorithm>

#include "weft/core/quantity.h"
#include "weft/topology/clos.h"
#include "weft/topology/readers/formats.h"

namespace weft::topology {
namespace {

/// The original tools ignore line breaks, so a list may be wrapped anywhere.
class Tokens {
 public:
  explicit Tokens(LineReader& lines) : lines_(lines) {}

  bool has_more() {
    while (next_ == words_.size() && lines_.next()) {
      words_ = lines_.words();
      next_ = 0;
    }
    return next_ < words_.size();
  }

  template <class Parse>
  auto take(std::string_view what, Parse parse) {
    if (!has_more()) lines_.fail("the file ends before {}", what);
    return lines_.read(words_[next_++], what, parse);
  }

  std::uint32_t take_id(std::string_view what, std::uint64_t nodes) {
    const std::uint64_t id = take(what, parse_count);
    if (id < nodes) return static_cast<std::uint32_t>(id);
    lines_.fail("{} is {}, but the ids of {} end at {}", what, id, count_of(nodes, "node"),
                nodes - 1);
  }

 private:
  LineReader& lines_;
  std::vector<std::string_view> words_;
  std::size_t next_ = 0;
};

void check_counts(const LineReader& lines, const LinkCounts& counts) {
  const auto limit = [&](std::uint64_t count, std::uint64_t max, std::string_view what) {
    if (count <= max) return;
    lines.fail("the file announces {} {}, and the limit is {}", readable_count(count), what,
               readable_count(max));
  };
  limit(counts.switches, kMaxSwitches, "switches");
  limit(counts.scale_up_switches, kMaxHosts, "NVSwitches");
  limit(counts.links, kMaxCables, "links");
  const std::uint64_t switches = counts.switches + counts.scale_up_switches;
  if (counts.nodes <= switches) {
    lines.fail("{}, of which {} are switches, leave no host", count_of(counts.nodes, "node"),
               readable_count(switches));
  }
  limit(counts.nodes - switches, kMaxHosts, "hosts");
}

ListedLink read_link(const LineReader& lines, Tokens& tokens, std::uint64_t nodes) {
  ListedLink link{.line = lines.number()};
  link.a = tokens.take_id("a link's first node", nodes);
  link.b = tokens.take_id("a link's second node", nodes);
  if (link.a == link.b) lines.fail("a link joins node {} to itself", link.a);
  link.rate = tokens.take("a link's rate", parse_rate);
  if (link.rate < Rate{1'000'000} || link.rate > 100'000_Gbps)
    lines.fail("a link's rate must be from 1Mb/s to 100Tb/s");
  link.delay = tokens.take("a link's delay", parse_time);
  if (link.delay > 1000_ms) lines.fail("a link's delay must be at most 1s");
  link.loss = tokens.take("a link's loss", parse_fraction);
  if (link.loss > 1) lines.fail("a link's loss is a probability, so at most 1");
  return link;
}

/// Returns each node's place in the graph.
std::vector<End> add_nodes(const LinkList& list, Reading& reading) {
  std::vector<bool> is_linked(list.roles.size());
  for (const ListedLink& link : list.links) is_linked[link.a] = is_linked[link.b] = true;
  Graph& graph = reading.graph;
  std::vector<End> places(list.roles.size());
  std::vector<std::uint32_t> idle;
  for (std::uint32_t id = 0; id < list.roles.size(); ++id) {
    if (list.roles[id] == Role::ScaleUpSwitch) continue;
    if (!is_linked[id]) {
      idle.push_back(id);
    } else if (list.roles[id] == Role::Host) {
      places[id] = {NodeKind::Host, static_cast<std::uint32_t>(graph.hosts.size())};
      graph.hosts.push_back({fmt::format("host{}", graph.hosts.size())});
      graph.host_ids.push_back(id);
    } else {
      places[id] = {NodeKind::Switch, static_cast<std::uint32_t>(graph.switches.size())};
      graph.switches.push_back({{fmt::format("switch{}", id)}});
    }
  }
  if (!idle.empty()) {
    reading.notes.push_back(fmt::format("skipped {} without links; the first is node {}",
                                        count_of(idle.size(), "node"), idle.front()));
  }
  if (!graph.hosts.empty() && graph.host_ids.back() + 1 != graph.hosts.size()) {
    reading.notes.push_back(
        fmt::format("hosts are numbered from 0 in the order of their ids, so node {} is {}",
                    graph.host_ids.back(), graph.hosts.back().name));
  }
  return places;
}

}  // namespace

LinkList read_link_list(LineReader& lines, const LinkCounts& counts, Reading& reading) {
  check_counts(lines, counts);
  const Location header = lines.where();
  LinkList list;
  list.roles.assign(counts.nodes, Role::Host);
  Tokens tokens(lines);
  const std::uint64_t switches = counts.scale_up_switches + counts.switches;
  const std::string what = "one of the " + count_of(switches, "switch id");
  for (std::uint64_t index = 0; index < switches; ++index) {
    const std::uint32_t id = tokens.take_id(what, counts.nodes);
    if (list.roles[id] != Role::Host) lines.fail("switch {} is listed twice", id);
    list.roles[id] = index < counts.scale_up_switches ? Role::ScaleUpSwitch : Role::Switch;
  }
  while (list.links.size() < counts.links) {
    if (!tokens.has_more()) {
      throw InputError(header, "the file announces {} and holds {}", count_of(counts.links, "link"),
                       readable_count(list.links.size()));
    }
    list.links.push_back(read_link(lines, tokens, counts.nodes));
  }
  if (tokens.has_more()) {
    reading.warnings.push_back(message_at(lines.where(),
                                          "ignored from here on, after the {} announced",
                                          count_of(counts.links, "link")));
  }
  return list;
}

void build_graph(const TextFile& file, const LinkList& list, Reading& reading) {
  const std::vector<End> places = add_nodes(list, reading);
  Graph& graph = reading.graph;
  const bool is_lossy =
      std::ranges::any_of(list.links, [](const ListedLink& link) { return link.loss > 0; });
  for (const ListedLink& link : list.links) {
    if (link.delay == 0_ps) throw InputError(file.at(link.line), "a link's delay must be above 0");
    add_cable(graph, places[link.a], places[link.b], {link.rate, link.delay});
    if (is_lossy) graph.cables.back().loss = link.loss;
    for (const std::uint32_t id : {link.a, link.b}) {
      const bool is_host = list.roles[id] == Role::Host;
      const std::uint32_t max = is_host ? kMaxHostPorts : kMaxSwitchPorts;
      if (graph.node(places[id]).ports.size() <= max) continue;
      throw InputError(file.at(link.line), "node {} has more than {}, the limit for a {}", id,
                       count_of(max, "link"),
                       is_host ? "host; is it missing from the switch ids?" : "switch");
    }
  }
  if (graph.hosts.empty()) throw InputError(file.at(1), "no host has a link");
}

Reading read_ns3_topology(const TextFile& file, LineReader lines) {
  const std::vector<std::string_view> words = lines.words();
  const LinkCounts counts{.nodes = lines.count(words[0], "the count of nodes"),
                          .switches = lines.count(words[1], "the count of switches"),
                          .links = lines.count(words[2], "the count of links")};
  Reading reading{.format = "ns-3"};
  const LinkList list = read_link_list(lines, counts, reading);
  reading.notes.push_back(
      fmt::format("the file has {} ({} and {}) and {}", count_of(counts.nodes, "node"),
                  count_of(counts.nodes - counts.switches, "host"),
                  count_of(counts.switches, "switch", "switches"), count_of(counts.links, "link")));
  build_graph(file, list, reading);
  return reading;
}

}  // namespace weft::topology
