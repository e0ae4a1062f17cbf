#include "weft/sweep/grid.h"

#include <fmt/format.h>

#include "weft/core/error.h"
#include "weft/core/quantity.h"
#include "weft/core/text.h"
#include "weft/input/option.h"
#include "weft/scenario/keys.h"

namespace weft::sweep {
namespace {

using scenario::Document;

const std::string kSeedKey = "sim.seed";

std::string text_of(const YamlNode& node) {
  std::string text = node.text;
  for (const YamlNode& child : node.children) text += "(" + child.key + ":" + text_of(child) + ")";
  return text;
}

/// A canonical form, which is equal for two spellings of one value, such as 800G and 0.8Tb/s.
std::string meaning_of(const Parameter& parameter, const YamlNode& value) {
  try {
    if (!parameter.read) return text_of(value);
    scenario::read_value(parameter, value);
    return to_text(parameter.value());
  } catch (const ConfigError&) {
    return text_of(value);  // its points will be invalid
  }
}

bool is_empty_section(const std::string& key, const YamlNode& value, const Parameters& known) {
  return value.kind == YamlNode::Kind::Map &&
         std::ranges::any_of(
             known.all(), [&](const Parameter& other) { return other.key.starts_with(key + "."); });
}

std::vector<std::string> read_fabrics(const std::string& text) {
  std::string fabric;
  Parameters parameters;
  const Parameter& option =
      parameters.name("--fabrics", fabric, preset_names(scenario::PresetKind::Fabric), {});
  std::vector<std::string> names = read_values(text, {option.key});
  for (std::string& name : names) {
    read_option(option, name);
    name = fabric;
  }
  return names;
}

}  // namespace

Grid::Grid(const std::string& file, const GridOptions& options, bool is_comparison)
    : options_(options),
      option_(is_comparison ? "--fabrics" : "--vary"),
      base_(Document::load(file)) {
  base_.apply_options(options.assignments, options.seed);
  if (is_comparison) add_axis("fabric", read_fabrics(options.fabrics), {option_});
  for (const std::string& text : options.varied) {
    const Location where{"--vary " + text.substr(0, 80)};
    const std::size_t equals = text.find('=');
    if (equals == std::string::npos) throw InputError(where, "expected KEY=A,B,C");
    add_axis(lower_case(trim(text.substr(0, equals))), read_values(text.substr(equals + 1), where),
             where);
  }
  if (axes_.empty() && options.seeds.empty())
    throw InputError({"usage"}, "a sweep needs --vary or --seeds; see 'weft sweep --help'");
  if (axis_of_key_.contains(kSeedKey) && !(options.seeds.empty() && options.seed.empty()))
    throw InputError({"--vary"}, "sim.seed is varied, so --seed and --seeds cannot be given");

  seeds_ = {fixed_settings().sim.seed};
  if (!options.seeds.empty()) seeds_ = read_seeds(options.seeds, seeds_.front(), kMaxPoints);
  multiply_size(seeds_.size(), {"--seeds"});
}

scenario::Settings Grid::fixed_settings() const {
  Document fixed = base_;
  for (const auto& [key, axis] : axis_of_key_) fixed.erase(key);
  scenario::Settings settings;
  std::vector<std::string> warnings;
  const scenario::Keys reads_every_key(fixed, settings, warnings);
  return settings;
}

void Grid::multiply_size(std::size_t factor, const Location& where) {
  size_ *= factor;
  if (size_ > kMaxPoints)
    throw InputError(where, "the grid has more than the limit of " + count_of(kMaxPoints, "point"));
}

void Grid::add_axis(const std::string& key, std::vector<std::string> values,
                    const Location& where) {
  multiply_size(values.size(), where);
  if (key.empty()) throw InputError(where, "the key is missing");
  scenario::Settings settings;
  Parameters known;
  settings.declare(known);
  std::map<std::string, std::string> spellings;
  for (const std::string& value : values) {
    Document alone("");
    alone.apply_option(fmt::format("{}={}", key, value), option_);
    std::string meaning;
    for (const auto& [inner, entry] : alone.entries()) {
      const Parameter* const parameter = known.find(inner);
      if (parameter == nullptr && is_empty_section(inner, entry.value, known)) continue;
      if (parameter == nullptr) throw InputError(where, scenario::unknown_key(inner, known));
      if (axis_of_key_.try_emplace(inner, axes_.size()).first->second != axes_.size())
        throw InputError(where, inner + " is varied twice");
      if (const Document::Entry* const set = base_.find(inner); set != nullptr && set->from_option)
        throw InputError(where, inner + " is both varied and given with --set");
      meaning += fmt::format("{}={}\n", inner, meaning_of(*parameter, entry.value));
    }
    if (const auto [first, is_new] = spellings.try_emplace(meaning, value); !is_new) {
      throw InputError(
          where, first->second == value
                     ? quote(value) + " is given twice"
                     : fmt::format("{} is the same as {}", quote(value), quote(first->second)));
    }
  }
  if (std::ranges::count(axes_, key, &results::Sweep::Axis::key) > 0)
    throw InputError(where, key + " is varied twice");
  axes_.push_back({key, std::move(values)});
}

Grid Grid::at(const std::vector<std::string>& values) const {
  Grid narrowed = *this;
  for (std::size_t axis = 0; axis < axes_.size(); ++axis)
    narrowed.axes_[axis].values = {values[axis]};
  narrowed.size_ = seeds_.size();
  return narrowed;
}

std::vector<std::string> Grid::values(std::size_t point) const {
  std::vector<std::string> chosen;
  std::size_t stride = size_;
  for (const auto& axis : axes_) {
    stride /= axis.values.size();
    chosen.push_back(axis.values[point / stride % axis.values.size()]);
  }
  return chosen;
}

std::uint64_t Grid::seed(std::size_t point) const {
  const std::uint64_t common = seeds_[point % seeds_.size()];
  if (!axis_of_key_.contains(kSeedKey)) return common;
  try {
    return parse_count(document(point).find(kSeedKey)->value.text);
  } catch (const ConfigError&) {
    return common;  // the point is invalid
  }
}

Document Grid::document(std::size_t point) const {
  Document document = base_;
  if (!axis_of_key_.contains(kSeedKey) || document.find(kSeedKey) == nullptr)
    document.set(kSeedKey, std::to_string(seeds_[point % seeds_.size()]), "--seeds");
  const std::vector<std::string> chosen = values(point);
  for (std::size_t axis = 0; axis < axes_.size(); ++axis)
    document.apply_option(axes_[axis].key + "=" + chosen[axis], option_);
  return document;
}

std::string Grid::label(std::size_t point) const {
  std::string text = results::label_of(axes_, values(point));
  if (seeds_.size() == 1 && !text.empty()) return text;
  return fmt::format("{}{}seed {}", text, text.empty() ? "" : ", ", seed(point));
}

std::vector<std::string> Grid::command(std::size_t point) const {
  std::vector<std::string> words{"weft", "run", base_.name(), "--seed",
                                 std::to_string(seed(point))};
  for (const std::string& assignment : options_.assignments)
    words.insert(words.end(), {"--set", assignment});
  const std::vector<std::string> chosen = values(point);
  for (std::size_t axis = 0; axis < axes_.size(); ++axis)
    words.insert(words.end(), {"--set", axes_[axis].key + "=" + chosen[axis]});
  return words;
}

}  // namespace weft::sweep
