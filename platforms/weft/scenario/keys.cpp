#include "weft/scenario/keys.h"

#include <fmt/format.h>

#include <algorithm>

#include "weft/core/error.h"
#include "weft/core/text.h"
#include "weft/scenario/calibration_file.h"

namespace weft::scenario {
namespace {

bool is_empty(const YamlNode& value) {
  return value.kind != YamlNode::Kind::Scalar && value.children.empty();
}

bool is_section(std::string_view key, const Parameters& known) {
  return std::any_of(known.all().begin(), known.all().end(), [&](const Parameter& parameter) {
    return parameter.key.starts_with(std::string(key) + ".");
  });
}

/// The calibration goes before every preset, and so also chooses the GPU.
void apply_calibration(Keys& keys, const Settings& settings) {
  std::string path = keys.document.find(kCalibrationKey)->value.text;
  if (path.empty()) keys.fail(kCalibrationKey, "expected the path of a file");
  Preset calibration = read_calibration(TextFile::load(
      keys.locate(kCalibrationKey, path), keys.document.where(kCalibrationKey), kLargestYaml));
  // MPI's ranks share a server's memory, and not its NVLink.
  if (settings.software.library == workload::Library::Mpi)
    std::erase_if(calibration.figures, [](const Figure& each) { return each.key != "gpu.chip"; });
  keys.apply(calibration);
  const std::string& chip = calibration.figure("gpu.chip").value;
  if (chip != settings.software.gpu.chip) {
    keys.fail(kCalibrationKey,
              fmt::format("{} was fitted to {}, but gpu.chip is {} ({})", calibration.name, chip,
                          settings.software.gpu.chip, keys.document.where("gpu.chip").text()));
  }
}

}  // namespace

void read_value(const Parameter& parameter, const YamlNode& value) {
  if (value.kind == YamlNode::Kind::Scalar) return parameter.read(value.text);
  const auto is_scalar = [](const YamlNode& item) { return item.kind == YamlNode::Kind::Scalar; };
  if (parameter.unit != "list" || value.kind != YamlNode::Kind::List ||
      !std::all_of(value.children.begin(), value.children.end(), is_scalar)) {
    throw ConfigError(fmt::format(
        "expected {} ({})", parameter.unit == "list" ? "a list" : "one value", parameter.range));
  }
  std::string joined;
  for (const YamlNode& item : value.children) joined += (joined.empty() ? "" : ",") + item.text;
  parameter.read(joined);
}

std::string unknown_key(std::string_view key, const Parameters& known) {
  std::vector<std::string> keys;
  for (const Parameter& parameter : known.all()) {
    if (key.starts_with(parameter.key + "."))
      return fmt::format("{} takes one value ({}), not a map", parameter.key, parameter.range);
    keys.push_back(parameter.key);
  }
  if (is_section(key, known))
    return fmt::format("{0} takes keys, not one value; 'weft describe {0}' lists them", key);
  std::string guess = nearest(key, keys);
  if (constexpr std::string_view kBill = "bill."; key.starts_with(kBill)) {
    const std::string of_media = "media." + std::string(key.substr(kBill.size()));
    if (known.find(of_media) != nullptr) guess = of_media;
    if (key.starts_with("bill.switch.") || key.starts_with("bill.spine.") ||
        key.starts_with("bill.nic.")) {
      return fmt::format(
          "unknown key {}; a chip's figures go by its name, as in bill.spectrum-4.price, and "
          "'weft check' lists those needed",
          quote(key));
    }
  }
  if (!guess.empty()) return fmt::format("unknown key {}; did you mean {}?", quote(key), guess);
  const std::string_view section = key.substr(0, key.find('.'));
  return fmt::format("unknown key {}; 'weft describe {}' lists the keys", quote(key),
                     is_section(section, known) ? section : "keys");
}

Keys::Keys(const Document& source, Settings& settings, std::vector<std::string>& warnings)
    : document(source), warnings_(warnings) {
  settings.declare(parameters_);
  apply_given("weft");
  if (settings.version != 1)
    fail("weft", fmt::format("this release reads format 1, not {}", settings.version));
  std::vector<std::pair<std::size_t, std::string>> in_file_order;
  for (const auto& [key, entry] : document.entries())
    in_file_order.emplace_back(entry.where.line, key);
  std::sort(in_file_order.begin(), in_file_order.end());
  for (const auto& [line, key] : in_file_order) {
    check_key(key, *document.find(key));
    apply_given(key);
  }
  require("weft", "every scenario starts with 'weft: 1'");
  if (given(kCalibrationKey)) apply_calibration(*this, settings);
  // The GPU's preset waits for the workload, which may have no use for it.
  for (std::size_t kind = 0; kind < static_cast<std::size_t>(PresetKind::Gpu); ++kind) {
    if (const Preset* const chosen = chosen_preset(kind)) apply(*chosen);
  }
}

const Preset* Keys::chosen_preset(std::size_t kind) const {
  const std::string name = to_text(parameters_.find(kPresetKeys[kind])->value());
  return name.empty() ? nullptr : &preset(static_cast<PresetKind>(kind), name);
}

void Keys::check_key(const std::string& key, const Document::Entry& entry) const {
  const bool is_key = parameters_.find(key) != nullptr;
  if (is_empty(entry.value) && !is_key && is_section(key, parameters_)) return;
  if (!is_key) throw InputError(entry.where, unknown_key(key, parameters_));
}

void Keys::apply_given(std::string_view key) {
  const Document::Entry* const entry = document.find(key);
  const Parameter* const parameter = parameters_.find(key);
  if (entry == nullptr || parameter == nullptr) return;
  origins_[parameter->key] = {Origin::Given, entry->where.text()};
  if (!parameter->read) return;  // a list of maps, which a later step reads
  try {
    read_value(*parameter, entry->value);
  } catch (const ConfigError& error) {
    fail(key, error.what());
  }
}

void Keys::apply(const Preset& chosen, std::string_view section) {
  constexpr std::string_view kOwnSection = "switch.";
  for (const Figure& figure : chosen.figures) {
    std::string key = figure.key;
    if (key.starts_with(kOwnSection)) key.replace(0, kOwnSection.size(), section);
    const Parameter* const parameter = parameters_.find(key);
    if (parameter == nullptr || origins_.contains(key)) continue;
    parameter->read(figure.value);
    origins_[key] = {figure.is_published ? Origin::Published : Origin::Assumed,
                     chosen.name + ": " + figure.basis};
  }
}

bool Keys::adopt(std::string_view key, std::string_view value, const Location& where) {
  if (given(key) || !is_in_effect(key)) return false;
  try {
    parameters_.find(key)->read(value);
  } catch (const ConfigError& error) {
    throw InputError(where, fmt::format("as {}: {}", key, error.what()));
  }
  origins_[std::string(key)] = {Origin::Given, where.text()};
  return true;
}

bool Keys::any_given(std::string_view prefix) const {
  const auto first = document.entries().lower_bound(std::string(prefix));
  return first != document.entries().end() && first->first.starts_with(prefix);
}

bool Keys::prevails(std::string_view key, std::string_view rival) const {
  const Document::Entry* const entry = document.find(key);
  const Document::Entry* const other = document.find(rival);
  return entry != nullptr && (other == nullptr || (entry->from_option && !other->from_option));
}

bool Keys::mark_derived(std::string_view key) {
  const auto [entry, is_new] =
      origins_.try_emplace(std::string(key), Origin::Derived, parameters_.find(key)->derivation);
  return entry->second.first == Origin::Derived;
}

void Keys::exclude(List keys, std::string_view decider, std::string_view why) {
  for (const std::string_view pattern : keys) {
    const bool is_prefix = pattern.ends_with('.') || pattern.ends_with('_');
    for (const Parameter& parameter : parameters_.all()) {
      const std::string& key = parameter.key;
      if (is_prefix ? !key.starts_with(pattern) : key != pattern) continue;
      if (!omitted_.emplace(key).second || !given(key)) continue;
      if (!prevails(given(decider) ? decider : "fabric", key))
        fail(key, fmt::format("has no meaning {}", why));
      warn(key, fmt::format("{} is ignored, as it has no meaning {}", key, why));
    }
  }
}

void Keys::set_aside(std::string_view prefix, std::string_view why) {
  set_aside_if([prefix](std::string_view key) { return key.starts_with(prefix); }, why);
}

void Keys::set_aside_if(const std::function<bool(std::string_view key)>& is_idle,
                        std::string_view why) {
  for (const Parameter& parameter : parameters_.all()) {
    if (is_idle(parameter.key) && omitted_.insert(parameter.key).second && given(parameter.key))
      warn(parameter.key, fmt::format("{} has no effect, because {}", parameter.key, why));
  }
}

void Keys::omit_unless(const std::function<bool(std::string_view key)>& is_kept) {
  for (const Parameter& parameter : parameters_.all()) {
    if (!is_kept(parameter.key)) omit(parameter.key);
  }
}

bool Keys::has_default(std::string_view key) const {
  Settings untouched;
  Parameters defaults;
  untouched.declare(defaults);
  const Parameter& parameter = *defaults.find(key);
  const auto is_same = [&] { return parameter.value() == parameters_.find(key)->value(); };
  for (std::size_t kind = 0; kind < std::size(kPresetKeys); ++kind) {
    const Preset* const chosen = chosen_preset(kind);
    const Figure* const figure = chosen != nullptr ? chosen->find(key) : nullptr;
    if (figure == nullptr) continue;
    parameter.read(figure->value);
    return is_same();
  }
  return parameter.derivation.empty() && is_same();
}

bool Keys::gives_every_key() const {
  return std::ranges::all_of(parameters_.all(), [this](const Parameter& parameter) {
    // The NIC is in every run, and its keys stand for the rest.
    return !parameter.key.starts_with("nic.") || !is_in_effect(parameter.key) ||
           origins_.contains(parameter.key);
  });
}

void Keys::require(std::string_view key, std::string_view by) const {
  if (!given(key)) throw InputError(document.where(key), fmt::format("{} is missing: {}", key, by));
}

void Keys::fail(std::string_view key, std::string_view cause) const {
  throw InputError(document.where(key), fmt::format("{}: {}", printable(key), cause));
}

void Keys::warn(std::string_view key, std::string_view text) {
  warnings_.push_back(fmt::format("{}: {}", document.where(key).text(), text));
}

std::filesystem::path Keys::locate(std::string_view key, std::string& path) const {
  std::filesystem::path file(path);
  if (!document.find(key)->from_option)
    file = std::filesystem::path(document.name()).parent_path() / file;
  std::error_code no_real_path;
  const std::filesystem::path real = std::filesystem::weakly_canonical(
      std::filesystem::absolute(file, no_real_path), no_real_path);
  path = no_real_path ? file : real;
  return file;
}

TextFile Keys::load(std::string_view key, std::string& path) const {
  return TextFile::load(locate(key, path), document.where(key));
}

std::vector<ResolvedKey> Keys::in_effect() {
  std::vector<ResolvedKey> keys;
  for (const Parameter& parameter : parameters_.all()) {
    if (omitted_.contains(parameter.key)) continue;
    const auto& [origin, basis] = origins_[parameter.key];
    keys.push_back({parameter.key, parameter.value(), origin, basis});
  }
  return keys;
}

}  // namespace weft::scenario
