#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <set>

#include "weft/core/quantity.h"
#include "weft/core/text.h"
#include "weft/input/words.h"
#include "weft/topology/clos.h"
#include "weft/topology/readers/formats.h"
#include "weft/topology/readers/slurm/slurm_file.h"

namespace weft::topology {
namespace {

/// The cabling that Weft assumes for one entry of the file.
struct Wiring {
  std::uint64_t down = 0;       // ports
  std::uint64_t to_parent = 0;  // cables to each of its parents
  std::uint64_t chips = 0;      // above 1 where a whole layer is drawn as one switch
  std::uint32_t first_chip = 0;
  std::uint64_t dealt = 0;  // the cables from below that it has so far
};

class Builder {
 public:
  Builder(const SlurmFile& slurm, const SlurmTree& tree, const Assumptions& assumptions)
      : entries_(slurm.entries), tree_(tree), assumptions_(assumptions), wiring_(entries_.size()) {}

  Graph build() {
    for (const std::vector<std::uint32_t>& leaves : tree_.leaves_of_node) {
      for (const std::uint32_t leaf : leaves) wiring_[leaf].down += assumptions_.gpus_per_node;
    }
    for (const std::uint32_t index : tree_.upwards) plan(index);
    graph_ = with_hosts(tree_.leaves_of_node.size() * assumptions_.gpus_per_node);
    for (const std::uint32_t index : tree_.upwards) add_switches(index);
    for (std::uint32_t host = 0; host < graph_.hosts.size(); ++host) {
      for (const std::uint32_t leaf : tree_.leaves_of_node[host / assumptions_.gpus_per_node])
        add_cable(graph_, {NodeKind::Host, host}, {NodeKind::Switch, wiring_[leaf].first_chip});
    }
    for (const std::uint32_t index : tree_.upwards) add_uplinks(index);
    return std::move(graph_);
  }

 private:
  // Uplinks are rounded up, so that no switch is more oversubscribed than was asked.
  void plan(std::uint32_t index) {
    Wiring& own = wiring_[index];
    const std::vector<std::uint32_t>& parents = tree_.parents[index];
    const bool is_leaf = !entries_[index].nodes.empty();
    const double ratio = is_leaf ? assumptions_.oversubscription : 1;
    const double up = std::ceil(static_cast<double>(own.down) / ratio * (1 - kRatioTolerance));
    const std::uint64_t wanted = is_leaf ? static_cast<std::uint64_t>(up) : own.down;
    if (!parents.empty()) own.to_parent = ceil_div(wanted, parents.size());
    for (const std::uint32_t parent : parents) wiring_[parent].down += own.to_parent;
    const std::uint64_t ports = own.down + own.to_parent * parents.size();
    if (ports > kMaxSwitchPorts && is_leaf) {
      fail(index, fmt::format("would need {}, and the limit is {}", count_of(ports, "port"),
                              readable_count(kMaxSwitchPorts)));
    }
    // Round-robin cabling can give a chip one more cable down, and one more up, than its share.
    own.chips = ports <= kMaxSwitchPorts ? std::min<std::uint64_t>(ports, 1)
                                         : std::bit_ceil(ceil_div(ports, kMaxSwitchPorts - 2));
    switches_ += own.chips;
    cables_ += own.down;
    if (const auto excess = excess_of(switches_, cables_)) fail(index, "is too much: " + *excess);
  }

  void add_switches(std::uint32_t index) {
    Wiring& own = wiring_[index];
    own.first_chip = static_cast<std::uint32_t>(graph_.switches.size());
    for (std::uint64_t chip = 0; chip < own.chips; ++chip) {
      const std::string name =
          printable(entries_[index].name) + (own.chips > 1 ? fmt::format("/{}", chip) : "");
      const bool is_hosts = name.starts_with("host") && is_digits(name.substr(4));
      if (is_hosts || !names_.insert(name).second) fail(index, "has the name of another chip");
      graph_.switches.push_back({{name}});
    }
  }

  void add_uplinks(std::uint32_t index) {
    const Wiring& own = wiring_[index];
    std::uint64_t before = 0;
    for (const std::uint32_t parent : tree_.parents[index]) {
      Wiring& above = wiring_[parent];
      for (std::uint64_t chip = 0; chip < own.chips; ++chip) {
        // Each chip's cables are consecutive, so that they reach all of the parent's chips.
        const std::uint64_t turn = (chip + own.chips - before % own.chips) % own.chips;
        for (std::uint64_t cable = turn; cable < own.to_parent; cable += own.chips)
          add_cable(graph_, chip_of(own, chip), chip_of(above, above.dealt++));
      }
      before += own.to_parent;
    }
  }

  static End chip_of(const Wiring& wiring, std::uint64_t turn) {
    return {NodeKind::Switch, wiring.first_chip + static_cast<std::uint32_t>(turn % wiring.chips)};
  }

  [[noreturn]] void fail(std::uint32_t index, const std::string& cause) const {
    throw InputError(entries_[index].where, quote(entries_[index].name) + " " + cause);
  }

  static constexpr double kRatioTolerance = 1e-4;  // lets 1.3333 stand for 4:3

  const std::vector<SlurmEntry>& entries_;
  const SlurmTree& tree_;
  const Assumptions& assumptions_;
  std::vector<Wiring> wiring_;
  std::set<std::string> names_;
  std::uint64_t switches_ = 0;
  std::uint64_t cables_ = 0;
  Graph graph_;
};

/// Blocks say nothing of the network, so each becomes a leaf under one spine.
void add_spine(SlurmFile& slurm) {
  SlurmEntry spine{.name = "spine", .where = slurm.entries.front().where};
  for (const SlurmEntry& block : slurm.entries) {
    spine.children.push_back(block.name);
    if (equal_ignoring_case(block.name, spine.name)) spine.name = "spine of the blocks";
  }
  slurm.entries.push_back(std::move(spine));
}

void describe(const SlurmFile& slurm, std::size_t listed, std::size_t nodes,
              const Assumptions& assumptions, Reading& reading) {
  const auto [min, max] =
      std::ranges::minmax_element(std::span(slurm.entries).first(listed), {},
                                  [](const SlurmEntry& entry) { return entry.nodes.size(); });
  std::string sizes = std::to_string(max->nodes.size());
  if (min->nodes.size() < max->nodes.size())
    sizes = fmt::format("{} to {}", min->nodes.size(), sizes);
  reading.notes.insert(
      reading.notes.begin(),
      {fmt::format("the file has {} and {}", count_of(nodes, "node"),
                   slurm.has_blocks ? count_of(listed, "block") + " of " + sizes
                                    : count_of(listed, "switch", "switches")),
       fmt::format("it lists no cables, so Weft assumes {} to a node (server.gpus), each with a "
                   "NIC; leaves at no worse than {}:1 (topology.oversubscription); and as many "
                   "cables up as down on every other switch",
                   count_of(assumptions.gpus_per_node, "GPU"), assumptions.oversubscription)});
  if (slurm.has_blocks)
    reading.notes.emplace_back("each block is a scale-up domain, and a leaf under one spine");
  const auto is_empty = [](const SlurmEntry& entry) {
    return entry.nodes.empty() && entry.children.empty();
  };
  if (const auto empty = std::ranges::count_if(slurm.entries, is_empty)) {
    reading.notes.push_back(
        fmt::format("skipped {} with neither nodes nor switches",
                    count_of(static_cast<std::uint64_t>(empty), "entry", "entries")));
  }
}

}  // namespace

Reading read_slurm_topology(const TextFile& file, SlurmForm form, const Assumptions& assumptions) {
  Reading reading{.format = "Slurm", .uses_assumptions = true};
  SlurmFile slurm = form == SlurmForm::Yaml ? read_slurm_yaml(file, assumptions.name, reading)
                                            : read_slurm_conf(file, reading);
  const std::size_t listed = slurm.entries.size();
  if (slurm.has_blocks && listed > 1) add_spine(slurm);
  const SlurmTree tree(slurm);
  const std::size_t nodes = tree.leaves_of_node.size();
  if (nodes == 0) {
    throw InputError(
        file.at(1),
        "this topology has no nodes: outside its comments, no switch or block lists any");
  }
  if (nodes * assumptions.gpus_per_node > kMaxHosts) {
    throw InputError(file.at(1), "{} of {} are more than the limit of {}", count_of(nodes, "node"),
                     count_of(assumptions.gpus_per_node, "GPU"), count_of(kMaxHosts, "host"));
  }
  reading.graph = Builder(slurm, tree, assumptions).build();
  for (std::uint32_t host = 0; slurm.has_blocks && host < reading.graph.hosts.size(); ++host)
    reading.graph.scale_up.server_of_host.push_back(reading.graph.leaf_of(host));
  describe(slurm, listed, nodes, assumptions, reading);
  return reading;
}

}  // namespace weft::topology
