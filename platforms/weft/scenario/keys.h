#pragma once

#include <set>

#include "weft/scenario/document.h"
#include "weft/scenario/presets.h"
#include "weft/scenario/settings.h"

namespace weft::scenario {

enum class Origin : std::uint8_t { Default, Published, Assumed, Derived, Given };

/// A key that takes effect in this run.
struct ResolvedKey {
  std::string key;
  Parameter::Value value;
  Origin origin = Origin::Default;
  std::string basis;  ///< the place, preset or rule that the value comes from
};

/// Reads a document into settings, and remembers where each key's value came from. So the plan can
/// derive what was left open, and blame the right line.
class Keys : public Defaults {
 public:
  /// Applies the document and its presets. The other arguments outlive it.
  Keys(const Document& source, Settings& settings, std::vector<std::string>& warnings);
  Keys(const Keys&) = delete;
  Keys& operator=(const Keys&) = delete;
  virtual ~Keys() = default;

  const Document& document;

  bool given(std::string_view key) const final { return document.find(key) != nullptr; }
  bool any_given(std::string_view prefix) const;
  void exclude(List keys, std::string_view decider, std::string_view why) final;
  void set_aside(std::string_view prefix, std::string_view why) final;
  void set_aside_if(const std::function<bool(std::string_view key)>& is_idle, std::string_view why);
  [[noreturn]] void fail(std::string_view key, std::string_view cause) const final;
  void warn(std::string_view key, std::string_view text) final;
  bool mark_derived(std::string_view key) final;
  void require(std::string_view key, std::string_view by) const;

  /// Gives a section such as "spine." the values that a switch's preset has for "switch.".
  void apply(const Preset& chosen, std::string_view section = "switch.");

  /// Gives a key the value that another of the user's files has for it, unless the scenario gives
  /// its own. Returns whether it did.
  bool adopt(std::string_view key, std::string_view value, const Location& where);

  /// Whether `key` is given, and `rival` either is not or is overridden by it from the command
  /// line.
  bool prevails(std::string_view key, std::string_view rival) const;

  /// Leaves a key out of the resolved scenario, because something else stands for it.
  void omit(std::string_view key) { omitted_.emplace(key); }
  void omit_unless(const std::function<bool(std::string_view key)>& is_kept);
  bool is_in_effect(std::string_view key) const {
    return parameters_.find(key) != nullptr && !omitted_.contains(key);
  }

  /// Whether a key has the value of its preset, or its fixed default.
  bool has_default(std::string_view key) const;

  /// Whether the document leaves nothing to a fixed default, as the `config` of a result does not.
  bool gives_every_key() const;

  /// Where a path is that the key gives, or a record of it does. Makes `path` absolute.
  std::filesystem::path locate(std::string_view key, std::string& path) const;

  /// Reads the file that a key names, and makes the key's path absolute.
  TextFile load(std::string_view key, std::string& path) const;

  std::vector<ResolvedKey> in_effect();

 private:
  void check_key(const std::string& key, const Document::Entry& entry) const;
  void apply_given(std::string_view key);

  /// Null if the scenario has none of that kind.
  const Preset* chosen_preset(std::size_t kind) const;

  std::vector<std::string>& warnings_;
  Parameters parameters_;
  std::map<std::string, std::pair<Origin, std::string>, std::less<>> origins_;
  std::set<std::string, std::less<>> omitted_;
};

/// A parameter whose unit is "list" gets a YAML list as its items joined by commas. Throws
/// ConfigError.
void read_value(const Parameter& parameter, const YamlNode& value);

/// The cause to report for a key that does not exist.
std::string unknown_key(std::string_view key, const Parameters& known);

}  // namespace weft::scenario
