#include <fmt/format.h>

#include "weft/plan/policies/policies.h"
#include "weft/scenario/registries.h"

namespace weft::plan {

void exclude_other_policies_keys(scenario::Keys& keys, scenario::Settings& settings) {
  scenario::for_each_policy_kind(settings, [&](const auto& kind) {
    std::map<std::string, std::vector<std::string>> readers;  // by key
    for (const auto& entry : kind.registry.entries()) {
      if (entry.declare) readers[entry.name + "."].push_back(entry.name);
      for (const std::string_view key : entry.keys) readers[std::string(key)].push_back(entry.name);
    }
    for (const auto& [key, names] : readers) {
      if (std::ranges::count(names, kind.choice) == 0)
        keys.exclude({key}, kind.key, fmt::format("unless {} is {}", kind.key, one_of(names)));
    }
  });
}

void derive_policies_defaults(scenario::Keys& keys, scenario::Settings& settings,
                              const FabricFacts& facts) {
  scenario::for_each_policy_kind(settings, [&](const auto& kind) {
    const auto& entry = kind.registry.at(kind.choice);
    if (entry.derive_config) entry.derive_config(kind.config, facts, keys);
    if (entry.derive_settings) entry.derive_settings(kind.own[entry.name], facts, keys);
  });
}

}  // namespace weft::plan
