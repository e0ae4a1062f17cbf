#pragma once

#include "weft/workload/collectives/collective.h"
#include "weft/workload/readers/nccl/nccl_log.h"

namespace weft::readers {

/// What the user asked for. Each field chooses among a log's tables and rows, if the log offers a
/// choice.
struct NcclRequest {
  const workload::CollectiveKind* kind = workload::kAllReduce;
  std::optional<std::uint32_t> ranks;
  std::optional<DataType> type;
  std::string op;
  std::optional<std::uint32_t> root;
};

/// One collective of a log, measured at rising sizes.
struct NcclSweep {
  struct Point {
    std::uint64_t bytes = 0;
    double nanoseconds = 0;  ///< the median, if the size was repeated
    double bus_bandwidth = 0;
  };

  Location where;
  const workload::CollectiveKind* kind = workload::kAllReduce;
  std::uint32_t ranks = 0;  ///< of all groups
  NcclPlacement placement;
  /// The ranks of each communicator, if several ran at once. The rows are those of the first.
  std::vector<std::vector<std::uint32_t>> groups;
  std::string device;
  std::string other_device;  ///< if the GPUs are not all alike
  NcclSettings settings;
  DataType type = DataType::Fp32;
  std::string op;
  std::optional<std::uint32_t> root;
  std::vector<Point> points;
  std::vector<std::string> warnings;
};

/// Takes the table that suits the request best. Throws InputError if all are of other collectives.
NcclSweep read_nccl_sweep(const TextFile& file, const NcclRequest& request);

/// Every table of a log, each as the collective that it shows itself to be. The request's kind,
/// which may be null, or else the file's name decides where a table could be of several. Throws
/// InputError.
std::vector<NcclSweep> read_nccl_sweeps(const TextFile& file, NcclRequest request);

}  // namespace weft::readers
