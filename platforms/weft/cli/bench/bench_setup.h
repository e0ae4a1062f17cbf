#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "weft/cli/commands.h"
#include "weft/plan/scenario.h"

/// What the command line of `weft bench` means for the scenario. All of it throws InputError.
namespace weft::cli {

struct BenchSetup {
  const workload::CollectiveKind* kind = workload::kAllReduce;
  scenario::Document document{"bench"};  ///< without a size
  std::vector<std::string> ignored;      ///< options that have no effect, and why
};

BenchSetup set_up_bench(const BenchOptions& bench, const CommonOptions& options);

/// False if the kind of topology fixes the number of hosts.
bool takes_host_count(const scenario::Document& document);

/// Adds servers and a topology if the document lacks them, and returns the scenario for size 0.
plan::Scenario complete_cluster(BenchSetup& setup, const NcclArguments& arguments);

/// One for each type and operation that the options ask for, in nccl-tests' order.
std::vector<scenario::Document> each_reduction(const BenchSetup& setup,
                                               const NcclArguments& arguments);

plan::Scenario scenario_at(scenario::Document document, std::uint64_t size);

/// The size that nccl-tests runs for `size`: whole elements, and 16-byte units in a rank's part.
std::uint64_t nccl_tests_size(const workload::Collective& coll, std::uint64_t size);

}  // namespace weft::cli
