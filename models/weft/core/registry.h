#pragma once

#include <any>
#include <functional>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "weft/core/counter.h"
#include "weft/core/defaults.h"
#include "weft/core/error.h"
#include "weft/core/text.h"

namespace weft {

class Parameters;

/// The settings of policies that declare keys of their own, by policy.
using OwnSettings = std::map<std::string, std::any, std::less<>>;

/// The counters that policies declare, by name.
using OwnCounters = std::map<std::string, std::uint64_t>;

/// The policies of one kind, by name. A policy's class may declare any of these:
///
/// - `struct Settings`, with `declare(Parameters&)` for keys that start with the policy's name and
///   a dot, and optionally `derive(const FabricFacts&, Defaults&)`. The constructor then takes the
///   settings after the context.
/// - `kKeys`, the keys of the chip's `Config` that it reads, and that are refused beside a policy
///   that does not; and `static derive(Config&, const FabricFacts&, Defaults&)` for their defaults.
/// - `static counters()`, which returns an array of `Counter<ItsClass>`.
/// - `kTraits`, if its kind has `Traits`: what it needs and offers.
template <class Policy, class Context, class Config = std::monostate, class Traits = std::monostate>
class Registry {
 public:
  using Factory = std::function<std::unique_ptr<Policy>(const Context&)>;
  struct Entry {
    std::string name;
    std::function<std::unique_ptr<Policy>(const Context&, const std::any* settings)> factory;
    Traits traits{};
    std::span<const std::string_view> keys;
    std::vector<CounterInfo> counters;
    void (*declare)(std::any& settings, Parameters&) = nullptr;
    void (*derive_settings)(std::any& settings, const FabricFacts&, Defaults&) = nullptr;
    void (*derive_config)(Config&, const FabricFacts&, Defaults&) = nullptr;
    void (*add_counters)(const Policy&, OwnCounters&) = nullptr;
  };

  static Entry entry(std::string name, Factory factory) {
    return {std::move(name),
            [factory = std::move(factory)](const Context& context, const std::any* /*settings*/) {
              return factory(context);
            }};
  }

  template <class Concrete>
  static Entry entry(std::string name) {
    Entry entry{std::move(name), &construct<Concrete>};
    if constexpr (requires { Concrete::kTraits; }) entry.traits = Concrete::kTraits;
    if constexpr (requires { Concrete::kKeys; }) entry.keys = Concrete::kKeys;
    if constexpr (requires { entry.derive_config = &Concrete::derive; })
      entry.derive_config = &Concrete::derive;
    if constexpr (requires { typename Concrete::Settings; })
      bind_settings<typename Concrete::Settings>(entry);
    if constexpr (requires { Concrete::counters(); }) bind_counters<Concrete>(entry);
    return entry;
  }

  Registry(std::initializer_list<Entry> entries) : entries_(entries) {}

  template <class Concrete>
  void add(std::string name) {
    insert(entry<Concrete>(std::move(name)));
  }
  void add(std::string name, Factory factory) {
    insert(entry(std::move(name), std::move(factory)));
  }

  /// Throws ConfigError if there is none of that name.
  const Entry& at(std::string_view name) const {
    for (const Entry& entry : entries_) {
      if (entry.name == name) return entry;
    }
    throw ConfigError(quote(name) + " is not " + one_of(names()));
  }

  std::unique_ptr<Policy> make(std::string_view name, const Context& context,
                               const OwnSettings& own = {}) const {
    const auto settings = own.find(name);
    return at(name).factory(context, settings != own.end() ? &settings->second : nullptr);
  }

  /// Adds the counters of a policy that make() made under that name.
  void add_counters(std::string_view name, const Policy* policy, OwnCounters& sums) const {
    if (policy != nullptr && at(name).add_counters != nullptr) at(name).add_counters(*policy, sums);
  }

  const std::vector<Entry>& entries() const { return entries_; }

  std::vector<std::string> names() const {
    std::vector<std::string> names;
    names.reserve(entries_.size());
    for (const Entry& entry : entries_) names.push_back(entry.name);
    return names;
  }

 private:
  template <class Concrete>
  static std::unique_ptr<Policy> construct(const Context& context, const std::any* settings) {
    if constexpr (requires { typename Concrete::Settings; }) {
      static const typename Concrete::Settings defaults;
      const auto* const given = std::any_cast<typename Concrete::Settings>(settings);
      return std::make_unique<Concrete>(context, given != nullptr ? *given : defaults);
    } else {
      return std::make_unique<Concrete>(context);
    }
  }

  template <class Settings>
  static void bind_settings(Entry& entry) {
    entry.declare = [](std::any& settings, Parameters& parameters) {
      (settings.has_value() ? std::any_cast<Settings&>(settings) : settings.emplace<Settings>())
          .declare(parameters);
    };
    if constexpr (requires { &Settings::derive; }) {
      entry.derive_settings = [](std::any& settings, const FabricFacts& facts, Defaults& defaults) {
        std::any_cast<Settings&>(settings).derive(facts, defaults);
      };
    }
  }

  template <class Concrete>
  static void bind_counters(Entry& entry) {
    for (const auto& counter : Concrete::counters()) entry.counters.push_back(counter.info);
    entry.add_counters = [](const Policy& policy, OwnCounters& sums) {
      for (const auto& counter : Concrete::counters())
        sums[std::string(counter.info.name)] += static_cast<const Concrete&>(policy).*counter.field;
    };
  }

  void insert(Entry entry) {
    for (const Entry& other : entries_) {
      if (other.name == entry.name)
        throw ConfigError("a policy is already named " + quote(entry.name));
    }
    entries_.push_back(std::move(entry));
  }

  std::vector<Entry> entries_;
};

}  // namespace weft
