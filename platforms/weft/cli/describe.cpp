#include <fmt/format.h>

#include "weft/cli/common.h"
#include "weft/core/text.h"
#include "weft/report/text/table.h"
#include "weft/runtime/counter_tables.h"
#include "weft/scenario/presets.h"
#include "weft/scenario/registries.h"

namespace weft::cli {
namespace {

using report::Table;
using scenario::Preset;

/// Gathers whatever a name asks for, and remembers every name for suggestions.
class Catalogue {
 public:
  explicit Catalogue(std::string wanted) : wanted_(std::move(wanted)) {}

  std::string text() {
    std::string text = presets() + keys() + counters();
    if (!text.empty()) return text.substr(0, text.size() - 1);
    const std::string guess = nearest(wanted_, names_);
    throw InputError({"describe"}, fmt::format("nothing is named {}; {}", quote(wanted_),
                                               guess.empty() ? "try presets, keys or counters"
                                                             : "did you mean " + guess + "?"));
  }

 private:
  bool is_named(std::string_view name) {
    names_.emplace_back(name);
    return equal_ignoring_case(wanted_, name);
  }
  bool is_in_named_section(std::string_view key) {
    const std::size_t dot = key.rfind('.');
    return is_named(key) ||
           (dot != std::string_view::npos && is_in_named_section(key.substr(0, dot)));
  }
  bool wants_all(std::string_view group) { return is_named(group) || wanted_.empty(); }

  static std::string section(std::string_view title, const Table& table) {
    const std::string rows = table.text(2);
    return rows.empty() ? "" : fmt::format("{}\n{}\n", title, rows);
  }

  std::string presets() {
    Table list;
    for (const Preset& preset : scenario::presets()) {
      if (is_named(preset.name)) return figures_of(preset);
      if (wants_all("presets")) {
        list.add({std::string(scenario::kPresetKeys[static_cast<int>(preset.kind)]), preset.name,
                  preset.title});
      }
    }
    return section("Presets", list);
  }

  static std::string figures_of(const Preset& preset) {
    Table table;
    for (const scenario::Figure& figure : preset.figures) {
      table.add({figure.key, figure.value,
                 (figure.is_published ? "published: " : "assumed: ") + figure.basis});
    }
    if (!preset.left_out.empty()) table.add({"left out", "", preset.left_out});
    return section(preset.name + ": " + preset.title, table);
  }

  /// What the presets of a fabric say of a key, if anything.
  static std::string preset_value(const std::string& key, const std::string& fabric) {
    std::map<std::string_view, std::string> chosen{{"fabric", fabric}};
    for (std::size_t kind = 0; kind < std::size(scenario::kPresetKeys); ++kind) {
      const std::string& name = chosen[scenario::kPresetKeys[kind]];
      if (name.empty()) continue;
      for (const scenario::Figure& figure :
           scenario::preset(scenario::PresetKind(kind), name).figures) {
        if (figure.key == key) return fmt::format("{} in {}", figure.value, name);
        chosen[figure.key] = figure.value;
      }
    }
    return {};
  }

  static std::string default_of(const Parameter& parameter, const std::string& fabric) {
    if (parameter.has_no_default) return "none";
    std::string own = parameter.derivation.empty() ? to_text(parameter.value())
                                                   : "derived: " + parameter.derivation;
    const std::string usual = preset_value(parameter.key, fabric);
    if (!usual.empty()) return fmt::format("the preset's ({})", usual);
    for (const std::string& other : scenario::preset_names(scenario::PresetKind::Fabric)) {
      const std::string value = preset_value(parameter.key, other);
      if (!value.empty()) return fmt::format("a preset's ({}), or else {}", value, own);
    }
    return own;
  }

  std::string keys() {
    scenario::Settings settings;
    Parameters parameters;
    settings.declare(parameters);
    Table table;
    for (const Parameter& parameter : parameters.all()) {
      const std::string& key = parameter.key;
      if (!wants_all("keys") && !is_in_named_section(key)) continue;
      table.add({key, parameter.meaning});
      table.add({"", fmt::format("{}: {}", parameter.unit, parameter.range)});
      table.add({"", "default: " + default_of(parameter, settings.fabric)});
    }
    return section("Keys", table);
  }

  std::string counters() {
    Table table;
    const auto add = [&](std::string_view place, const CounterInfo& info) {
      if (!wants_all("counters") && !is_named(info.name)) return;
      table.add({std::string(info.name), std::string(place), std::string(info.unit),
                 std::string(info.meaning)});
    };
    const auto add_rows = [&](const auto& counters) {
      for (const auto& row : counters.rows) add(counters.place, row.info);
    };
    std::apply([&](const auto&... each) { (add_rows(each), ...); }, runtime::kCounterTables);
    scenario::Settings settings;
    scenario::for_each_policy_kind(settings, [&](const auto& kind) {
      for (const auto& entry : kind.registry.entries()) {
        for (const CounterInfo& info : entry.counters) add(entry.name, info);
      }
    });
    return section("Counters", table);
  }

  std::string wanted_;
  std::vector<std::string> names_;
};

}  // namespace

int describe(const std::string& name) {
  print(Catalogue(name).text());
  return kSuccess;
}

}  // namespace weft::cli
