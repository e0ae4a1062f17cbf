#pragma once

#include "weft/cli/bench/bench_setup.h"
#include "weft/workload/readers/nccl/nccl_sweep.h"

/// What a log of nccl-tests means for the scenario. All of it throws InputError.
namespace weft::cli {

/// What the document asks for, among a log's tables and rows.
readers::NcclRequest log_request(const BenchSetup& setup);

/// Gives the document the log's ranks, servers, type, operation and root, where it has none of its
/// own.
void adopt_log(readers::NcclSweep& log, scenario::Document& document);

/// What came of a log's GPU and settings.
struct AdoptedSettings {
  std::string assumed;               ///< sentences, each after a blank
  std::string unknown_gpu;           ///< why no preset stands for the log's GPUs, if none does
  std::vector<std::string> departs;  ///< messages about settings that the simulation lacks
};

/// The same for the GPU, the test's options and NCCL's variables. The document has a whole cluster,
/// and runs NCCL.
AdoptedSettings adopt_settings(const readers::NcclSweep& log, const NcclArguments& arguments,
                               scenario::Document& document);

/// The document with a collective for each of the log's groups, all at once, in place of `whole`.
scenario::Document split_into_groups(scenario::Document document, const readers::NcclSweep& log,
                                     const workload::Collective& whole, std::uint64_t size);

/// A sentence for each way in which the simulated collective is not the measured one.
std::vector<std::string> departures(const readers::NcclSweep& log, const plan::Scenario& scenario);

}  // namespace weft::cli
