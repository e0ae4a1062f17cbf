#pragma once

#include "weft/core/parameters.h"
#include "weft/workload/collectives/collective.h"

namespace weft::scenario {

/// Such as "4-7,0", or "all" for none.
std::string format_ranges(const std::vector<std::uint32_t>& hosts);

Parameter& declare_hosts(Parameters& parameters, std::string key, std::vector<std::uint32_t>& hosts,
                         std::string meaning);
void declare_name(Parameters& parameters, std::string key, std::string& name, std::string meaning);

/// The keys of a collective, whether it is the whole workload or an entry of a list.
struct CollectiveSettings {
  std::string kind_name{workload::kAllReduce->name};
  std::uint64_t size = 0;
  Reduction reduction;
  std::string algorithm_name{workload::kAuto->name};
  std::uint32_t root = 0;
  std::vector<std::uint32_t> hosts;  ///< empty for all
  std::string job;
  Time start{0};

  const workload::CollectiveKind* kind() const {
    return find_row(workload::kCollectives, kind_name);
  }

  /// The keys that both forms have, each after `prefix`.
  void declare(Parameters& parameters, const std::string& prefix);
  void declare_as_entry(Parameters& parameters);

  /// Whether a key means anything for this kind.
  bool uses(std::string_view field) const;
};

}  // namespace weft::scenario
