#include "weft/scenario/presets.h"

#include <algorithm>
#include <map>
#include <stdexcept>

#include "weft/input/yaml_tree.h"

namespace weft::scenario {
namespace {

Figure read_figure(const YamlNode& node, const TextFile& file) {
  Figure figure{.key = node.key};
  for (const YamlNode& field : node.children) {
    (field.key == "value" ? figure.value : figure.basis) = field.text;
    figure.is_published |= field.key == "published";
  }
  if (node.children.size() != 2 || figure.value.empty() || figure.basis.empty()) {
    throw InputError(file.at(node.line),
                     "a figure has a value, and is either published or assumed");
  }
  return figure;
}

PresetKind kind_of(const PresetFile& file) {
  // In the order of PresetKind.
  static constexpr std::string_view kFolders[] = {"fabrics",    "switches", "nics",
                                                  "reductions", "scale-up", "gpus"};
  return static_cast<PresetKind>(std::ranges::find(kFolders, file.folder) - kFolders);
}

Preset read_preset(const PresetFile& source) {
  const TextFile file(std::string(source.name) + ".yaml", std::string(source.text));
  Preset preset{kind_of(source), std::string(source.name)};
  for (const YamlNode& node : parse_yaml(file).children) {
    if (node.key == "title") {
      preset.title = node.text;
    } else if (node.key == "left_out") {
      preset.left_out = node.text;
    } else {
      preset.figures.push_back(read_figure(node, file));
    }
  }
  return preset;
}

}  // namespace

const Figure* Preset::find(std::string_view key) const {
  const auto found = std::ranges::find(figures, key, &Figure::key);
  return found != figures.end() ? &*found : nullptr;
}

const Figure& Preset::figure(std::string_view key) const {
  if (const Figure* const found = find(key)) return *found;
  throw std::logic_error("the preset " + name + " has no figure for " + std::string(key));
}

const std::vector<Preset>& presets() {
  static const std::vector<Preset> all = [] {
    std::vector<Preset> read;
    for (const PresetFile& file : preset_files()) read.push_back(read_preset(file));
    return read;
  }();
  return all;
}

const Preset& preset(PresetKind kind, std::string_view name) {
  // Only on demand: reading them all takes as long as a loosely timed collective.
  static std::map<const PresetFile*, Preset> read;
  for (const PresetFile& file : preset_files()) {
    if (file.name != name || kind_of(file) != kind) continue;
    if (!read.contains(&file)) read.emplace(&file, read_preset(file));
    return read.at(&file);
  }
  throw std::logic_error("there is no preset named " + std::string(name));
}

std::vector<std::string> preset_names(PresetKind kind) {
  std::vector<std::string> names;
  for (const PresetFile& file : preset_files()) {
    if (kind_of(file) == kind) names.emplace_back(file.name);
  }
  return names;
}

}  // namespace weft::scenario
