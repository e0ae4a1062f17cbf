#pragma once

#include "weft/plan/scenario.h"

namespace weft::plan {

/// A scenario's keys while its network and its workload are read, with what those readers share.
class Resolver final : public scenario::Keys {
 public:
  Resolver(const scenario::Document& source, Scenario& draft)
      : Keys(source, draft.settings, draft.warnings), scenario(draft), settings(draft.settings) {}

  Scenario& scenario;
  scenario::Settings& settings;
  std::string flows_source;  ///< the file that Flow::line counts in
  std::vector<Location> collective_places;
  std::vector<Location> job_places;
  std::uint64_t memberships = 0;  ///< the ranks of all collectives
  bool places_jobs = false;
  bool has_models = false;
  std::set<std::string_view> used_gpu_keys;  ///< of those by which models compute

  /// What topology.cables says of its cables, by index. It outranks the keys of link.
  std::vector<std::pair<std::uint32_t, topology::Cable>> listed_cables;
};

}  // namespace weft::plan
