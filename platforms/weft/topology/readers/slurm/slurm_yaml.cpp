#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <set>

#include "weft/core/quantity.h"
#include "weft/core/text.h"
#include "weft/input/words.h"
#include "weft/input/yaml_tree.h"
#include "weft/topology/readers/slurm/slurm_file.h"

namespace weft::topology {
namespace {

using YamlKind = YamlNode::Kind;

constexpr std::array<std::string_view, 4> kPlugins{"tree", "block", "ring", "torus3d"};

/// One item of the file's list.
struct NamedTopology {
  const YamlNode* node = nullptr;
  std::string name;
  bool is_default = false;
  std::string_view plugin;  // empty for one that is unknown

  bool has_network() const { return plugin == "tree" || plugin == "block"; }
  std::string label() const {
    return fmt::format("{} ({})", quote(name), plugin.empty() ? "unknown type" : plugin);
  }
};

class YamlReader {
 public:
  YamlReader(const TextFile& file, Reading& reading) : file_(file), reading_(reading) {}

  SlurmFile read(std::string_view name) {
    if (file_.text().size() > kLargestYaml)
      throw InputError(file_.at(1),
                       "it is larger than the limit of " + readable_size(kLargestYaml));
    const YamlNode root = parse_yaml(file_);
    if (root.kind != YamlKind::List || root.children.empty()) {
      throw InputError(file_.at(std::max(root.line, 1U)),
                       "Slurm's topology.yaml is a list, whose items start with '- topology:'; is "
                       "this a scenario?");
    }
    std::set<std::string> names;
    for (const YamlNode& node : root.children) {
      all_.push_back(survey(node));
      if (!names.insert(all_.back().name).second)
        fail(node, fmt::format("the topology {} is defined twice", quote(all_.back().name)));
    }
    const NamedTopology& chosen = name.empty() ? usual() : named(name);
    require_network(chosen);
    reading_.name = chosen.name;
    if (all_.size() > 1) {
      reading_.notes.push_back(
          fmt::format("topology.name is {}; it may be {}", quote(chosen.name), choices()));
    }
    check_keys(*chosen.node,
               {"topology", "cluster_default", "tree", "block", "flat", "ring", "torus3d"});
    const YamlNode& section = field(*chosen.node, chosen.plugin);
    return chosen.plugin == "tree" ? read_tree(section) : read_blocks(section);
  }

 private:
  [[noreturn]] void fail(const YamlNode& node, std::string_view cause) const {
    throw InputError(file_.at(node.line), cause);
  }

  void warn(const YamlNode& node, std::string_view text) {
    constexpr std::size_t kMaxWarnings = 8;
    if (reading_.warnings.size() == kMaxWarnings) return;
    reading_.warnings.push_back(message_at(file_.at(node.line), "{}", text));
  }

  /// A null value if it is absent.
  const YamlNode& field(const YamlNode& map, std::string_view key) const {
    static const YamlNode absent;
    if (map.kind != YamlKind::Map) fail(map, fmt::format("expected keys here, such as '{}:'", key));
    const YamlNode* found = &absent;
    for (const YamlNode& child : map.children) {
      if (child.key != key) continue;
      if (found != &absent) fail(child, quote(key) + " is given twice; is a '-' missing?");
      found = &child;
    }
    return *found;
  }

  void check_keys(const YamlNode& map, const std::vector<std::string>& known) {
    for (const YamlNode& child : map.children) {
      if (std::ranges::find(known, child.key) != known.end()) continue;
      warn(child, fmt::format("ignored the key {}; expected {}", quote(child.key), one_of(known)));
    }
  }

  const std::vector<YamlNode>& items(const YamlNode& map, std::string_view key) const {
    const YamlNode& list = field(map, key);
    if (list.kind != YamlKind::List) fail(map, fmt::format("expected a list called '{}'", key));
    return list.children;
  }

  std::string name_in(const YamlNode& map, std::string_view key) const {
    const std::string& name = field(map, key).text;
    if (name.empty()) fail(map, fmt::format("this item needs a name, as '{}: NAME'", key));
    return name;
  }

  std::string host_list(const YamlNode& map, std::string_view key) const {
    const YamlNode& value = field(map, key);
    std::string list = value.text;
    for (const YamlNode& item : value.children) {
      if (value.kind != YamlKind::List || item.kind != YamlKind::Scalar)
        fail(value, quote(key) + " takes names, such as n[1-4],n9");
      list += item.text + ",";
    }
    return list;
  }

  bool flag(const YamlNode& value) const {
    const bool is_true = is_any_of(value.text, {"true", "t", "yes", "y", "on", "1"});
    const bool is_false = is_any_of(value.text, {"false", "f", "no", "n", "off", "0", ""});
    if (!value.children.empty() || !(is_true || is_false))
      fail(value, quote(value.key) + " is true or false");
    return is_true;
  }

  // scontrol prints every type, and leaves empty those that a topology is not.
  NamedTopology survey(const YamlNode& node) const {
    NamedTopology topology{&node, name_in(node, "topology"), flag(field(node, "cluster_default"))};
    const auto set_plugin = [&](std::string_view plugin) {
      if (!topology.plugin.empty())
        fail(node, fmt::format("a topology cannot be both {} and {}", topology.plugin, plugin));
      topology.plugin = plugin;
    };
    for (const std::string_view plugin : kPlugins) {
      if (!field(node, plugin).children.empty()) set_plugin(plugin);
    }
    const YamlNode& flat = field(node, "flat");
    if (flat.kind == YamlKind::Map ? topology.plugin.empty() : flag(flat)) set_plugin("flat");
    return topology;
  }

  std::string choices() const {
    constexpr std::size_t kMaxNamed = 16;
    std::vector<std::string> labels;
    for (const NamedTopology& topology : all_) {
      if (topology.has_network() && labels.size() <= kMaxNamed)
        labels.push_back(labels.size() < kMaxNamed ? topology.label() : "another");
    }
    return one_of(labels);
  }

  std::string advice() const {
    return std::ranges::any_of(all_, &NamedTopology::has_network)
               ? "set topology.name to " + choices()
               : "the file has no tree and no blocks";
  }

  const NamedTopology& named(std::string_view name) const {
    auto found = std::ranges::find(all_, name, &NamedTopology::name);
    if (found == all_.end()) {
      found = std::ranges::find_if(
          all_, [&](const NamedTopology& each) { return equal_ignoring_case(each.name, name); });
    }
    if (found != all_.end()) return *found;
    fail(*all_[0].node, fmt::format("no topology is called {}; {}", quote(name), advice()));
  }

  /// Picks the topology that Slurm would. A flat one describes no network, so it is passed over if
  /// exactly one other does.
  const NamedTopology& usual() const {
    const auto marked = std::ranges::find_if(all_, &NamedTopology::is_default);
    const NamedTopology& slurms = marked == all_.end() ? all_.front() : *marked;
    const auto is_not_flat = [](const NamedTopology& each) { return each.plugin != "flat"; };
    if (is_not_flat(slurms) || std::ranges::count_if(all_, is_not_flat) != 1) return slurms;
    return *std::ranges::find_if(all_, is_not_flat);
  }

  void require_network(const NamedTopology& topology) const {
    if (topology.has_network()) return;
    fail(*topology.node,
         fmt::format("the topology {} lists no switches or blocks, so it gives no network; {}",
                     topology.label(), advice()));
  }

  SlurmFile read_tree(const YamlNode& tree) {
    SlurmFile slurm;
    for (const YamlNode& item : items(tree, "switches")) {
      const std::string nodes = host_list(item, "nodes");
      std::string children = host_list(item, "children");
      if (!nodes.empty() && !children.empty()) {
        warn(item, "ignored the children of a switch that has nodes, as Slurm does");
        children.clear();
      }
      slurm.add(/*is_block=*/false, name_in(item, "switch"), nodes, children, file_.at(item.line));
      check_keys(item, {"switch", "children", "nodes"});
    }
    check_keys(tree, {"switches"});
    return slurm;
  }

  SlurmFile read_blocks(const YamlNode& blocks) {
    SlurmFile slurm;
    for (const YamlNode& item : items(blocks, "blocks")) {
      slurm.add(/*is_block=*/true, name_in(item, "block"), host_list(item, "nodes"), {},
                file_.at(item.line));
      check_keys(item, {"block", "nodes"});
    }
    check_keys(blocks, {"block_sizes", "blocks"});
    if (!field(blocks, "block_sizes").children.empty())
      reading_.notes.emplace_back(kBlockSizesNote);
    return slurm;
  }

  const TextFile& file_;
  Reading& reading_;
  std::vector<NamedTopology> all_;
};

}  // namespace

bool is_slurm_yaml_line(std::string_view line) {
  constexpr std::string_view kAround = "-[{\"' \t";
  const std::size_t colon = line.find(':');
  std::string_view key = line.substr(0, colon);
  key.remove_prefix(std::min(key.find_first_not_of(kAround), key.size()));
  key = key.substr(0, key.find_last_not_of(kAround) + 1);
  // A title may say "Topology:" too, but not inside a list.
  return colon != std::string_view::npos &&
         (equal_ignoring_case(key, "cluster_default") || key == "topology" ||
          (equal_ignoring_case(key, "topology") && line.starts_with('-')));
}

SlurmFile read_slurm_yaml(const TextFile& file, std::string_view name, Reading& reading) {
  return YamlReader(file, reading).read(name);
}

}  // namespace weft::topology
