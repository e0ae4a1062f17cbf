#pragma once

#include <set>

#include "weft/plan/scale.h"
#include "weft/scenario/presets.h"

namespace weft::plan {

/// A scenario while it is being worked out. It knows where each key's value came from, so that
/// every later step can derive what was left open and blame the right line.
class Resolver {
 public:
  /// Applies the presets and then the document.
  explicit Resolver(const scenario::Document& source);

  const scenario::Document& document;
  Scenario scenario;
  scenario::Settings& settings = scenario.settings;
  std::string flows_source;  ///< the file that Flow::line counts in
  std::vector<Location> collective_places;
  std::vector<Location> job_places;
  std::uint64_t memberships = 0;  ///< the ranks of all collectives
  bool places_jobs = false;

  /// What topology.cables says of its cables, by index. It outranks the keys of link.
  std::vector<std::pair<std::uint32_t, topology::Cable>> listed_cables;

  const scenario::Preset& switch_preset() const {
    return scenario::preset(scenario::PresetKind::Switch, settings.switch_chip);
  }
  const scenario::Preset& nic_preset() const {
    return scenario::preset(scenario::PresetKind::Nic, settings.nic_chip);
  }

  bool given(std::string_view key) const { return document.find(key) != nullptr; }
  bool any_given(std::string_view prefix) const;

  /// Gives a section such as "spine." the values that a switch's preset has for "switch.".
  void apply(const scenario::Preset& chosen, std::string_view section = "switch.");

  /// Whether `key` is given, and `rival` either is not or is overridden by it from the command
  /// line.
  bool prevails(std::string_view key, std::string_view rival) const;

  /// Records that a key's value is derived, and returns true, unless the user or a preset set it.
  bool mark_derived(std::string_view key);

  /// Sets a field, unless the user or a preset has.
  template <class Field, class Value>
  void derive(std::string_view key, Field& field, const Value& value) {
    if (mark_derived(key)) field = static_cast<Field>(value);
  }

  /// The keys mean nothing beside the value of `decider`, so giving one is an error. But if the
  /// command line changed `decider`, or the fabric that sets it, the file's keys are dropped with a
  /// warning. A key that ends in a dot or an underscore stands for all that start with it.
  void exclude(std::initializer_list<std::string_view> keys, std::string_view decider,
               std::string_view why);

  /// The keys that start with `prefix` describe hardware that this run leaves idle.
  void set_aside(std::string_view prefix, std::string_view why);

  /// Leaves a key out of the resolved scenario, because something else stands for it.
  void omit(std::string_view key) { omitted_.emplace(key); }
  void omit_unless(bool (*is_kept)(std::string_view key));
  bool is_in_effect(std::string_view key) const {
    return parameters_.find(key) != nullptr && !omitted_.contains(key);
  }

  /// Whether a key has the value of its preset, or its fixed default.
  bool has_default(std::string_view key) const;

  /// Whether the document leaves nothing to a fixed default, as the `config` of a result does not.
  bool gives_every_key() const;

  void require(std::string_view key, std::string_view by) const;
  [[noreturn]] void fail(std::string_view key, std::string_view cause) const;
  void warn(std::string_view key, std::string_view text);

  /// Where a path is that the key gives, or a record of it does. Makes `path` absolute.
  std::filesystem::path locate(std::string_view key, std::string& path) const;

  /// Reads the file that a key names, and makes the key's path absolute.
  TextFile load(std::string_view key, std::string& path) const;

  Scenario finish();

 private:
  void check_version();
  void check_key(const std::string& key, const scenario::Document::Entry& entry) const;
  void apply_given(std::string_view key);
  bool is_overruled(std::string_view key, std::string_view decider) const;

  Parameters parameters_;
  std::map<std::string, std::pair<Origin, std::string>, std::less<>> origins_;
  std::set<std::string, std::less<>> omitted_;
};

/// The steps, in the order that resolve() takes them.
void resolve_network(Resolver& resolver);
void resolve_topology(Resolver& resolver);
void resolve_links(Resolver& resolver);
void resolve_spines(Resolver& resolver);
void resolve_servers(Resolver& resolver);
void resolve_faults(Resolver& resolver);
void resolve_workload(Resolver& resolver);
void resolve_host(Resolver& resolver);
void resolve_lossless(Resolver& resolver);
void resolve_transport(Resolver& resolver);
void resolve_policies(Resolver& resolver);
void resolve_credits(Resolver& resolver);
void resolve_buffers(Resolver& resolver);
void resolve_queues(Resolver& resolver, const Scale& scale);
void plan_recovery(Resolver& resolver, const Scale& scale);
void size_workload(Resolver& resolver, const Scale& scale);
void resolve_sizes(Resolver& resolver, const Scale& scale);
void resolve_congestion(Resolver& resolver, const Scale& scale);
void warn_of_missing_features(Resolver& resolver);
void exclude_other_policies_keys(Resolver& resolver);
void check_feasible(Resolver& resolver);
void warn_of_misconfiguration(Resolver& resolver);
void engineer_traffic(Resolver& resolver);

Rate default_link_rate(const Resolver& resolver, std::uint32_t ports_per_nic, bool has_switches);

/// The part of resolve_transport() that is Ultra Ethernet's.
void resolve_delivery(Resolver& resolver);

/// Builds the graph that topology.switches and topology.cables list.
void read_listed_graph(Resolver& resolver);

/// Gives cables the values that topology.cables and link.overrides have for them.
void override_cables(Resolver& resolver);

/// The least that a switch port holds when it pauses: with every port of its switch as full. The
/// largest value if no switch pauses.
std::uint64_t min_pause_threshold(const Scenario& scenario);

/// The ports of a cyclic buffer dependency, if the routes have one.
std::vector<topology::End> buffer_cycle(const Scenario& scenario);

/// Refuses a workload that would never finish, or would overflow simulated time.
void check_amount_of_work(const Resolver& resolver);

/// Refuses a platform that this machine cannot hold, before its tables are made.
void check_memory(const Resolver& resolver, bool with_linear_tables);

/// A parameter whose unit is "list" gets a YAML list as its items joined by commas. Throws
/// ConfigError.
void read_value(const Parameter& parameter, const YamlNode& value);

/// The cause to report for a key that does not exist.
std::string unknown_key(std::string_view key, const Parameters& known);

}  // namespace weft::plan
