#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "weft/input/text_file.h"
#include "weft/packet/reduction.h"

/// What nccl-tests and rccl-tests print.
namespace weft::readers {

inline constexpr std::size_t kMaxNcclRows = 1U << 20;
inline constexpr std::size_t kMaxNcclTables = 1U << 16;

// Warnings that the table and the JSON share.
inline constexpr std::string_view kCpuTimes =
    "these times are the CPU's, to start each call (-C 1), so size / algbw is taken instead";
inline constexpr std::string_view kAggregated =
    "each time is a share of several calls that ran as one (-m), where Weft times a call alone";
inline constexpr std::string_view kBarriers =
    "each time includes a barrier of the processes (-z 1)";
inline constexpr std::string_view kWrongValues = "this run computed wrong values";

/// What a log shows of how the test and NCCL were set. All text is in lower case.
struct NcclSettings {
  std::optional<std::uint32_t> gpus_per_thread;
  std::optional<std::uint32_t> iterations;
  bool is_blocking = false;
  bool is_graph = false;
  bool is_distorted = false;  ///< the times are not those of correct calls, made one by one
  bool uses_sockets = false;
  std::map<std::string, std::string> environment;  ///< NCCL's variables
};

/// All that a log says of where its ranks were.
struct NcclRoster {
  struct Rank {
    std::string host;
    std::uint32_t device = 0;
    std::string bus;
    std::string group;  ///< of NCCL_TESTS_SPLIT
  };

  std::map<std::uint32_t, Rank> ranks;  ///< those that are listed
  std::string model;                    ///< of the first listed GPU
  std::string other_model;              ///< the first that differs from it

  void note_model(std::string_view name) {
    if (ranks.size() == 1) model = name;
    if (name != model && other_model.empty()) other_model = name;
  }

  // From NCCL's own messages. It joins GPUs whose fabric UUID and clique are the same.
  std::map<std::string, std::string> cliques;  ///< by host
  std::optional<bool> has_mnnvl;               ///< NVLink between hosts
  std::uint32_t nodes = 0;                     ///< NCCL's count of domains

  /// One more than the last that is listed.
  std::uint32_t min_ranks() const { return ranks.empty() ? 0 : ranks.rbegin()->first + 1; }
  bool is_whole() const { return !ranks.empty() && ranks.size() == min_ranks(); }

  /// The ranks of each communicator, with rank 0's first. Empty unless all are listed.
  std::vector<std::vector<std::uint32_t>> groups() const;
};

/// Each by rank, and numbered from 0 in the order of their first ranks. Empty if unknown.
struct NcclPlacement {
  std::vector<std::uint32_t> hosts;
  std::vector<std::uint32_t> domains;  ///< of NVLink
  std::string assumed;                 ///< sentences, for what the log does not say

  std::uint32_t host_count() const;
  std::uint32_t domain_count() const;
};

NcclPlacement place_ranks(const NcclRoster& roster, std::uint32_t ranks);

/// The values that a printed number may have been rounded from.
struct Interval {
  double min = 0;
  double max = 0;

  bool holds(double value) const { return min <= value && value <= max; }
};

/// A row's first result, which is out of place if the row has two.
struct NcclMeasurement {
  std::size_t line = 0;
  std::uint64_t bytes = 0;  ///< never 0
  std::uint64_t parts = 1;  ///< the row's count is the elements of one of this many parts
  DataType type = DataType::Fp32;
  std::string op;  ///< empty if there is none
  std::optional<std::uint32_t> root;
  double nanoseconds = 0;  ///< never 0
  Interval bus_factor;     ///< busbw over size / time
};

/// One run of one test.
struct NcclTable {
  std::string program;  ///< only recent versions name it
  NcclRoster roster;
  NcclSettings settings;
  std::vector<NcclMeasurement> rows;  ///< never empty
  std::vector<std::string> warnings;

  void warn(const Location& where, std::string_view cause) {
    warnings.push_back(message_at(where, "{}", cause));
    settings.is_distorted |= cause == kAggregated || cause == kWrongValues || cause == kBarriers;
  }
};

/// Reads the file that nccl-tests writes with -J. Throws InputError.
NcclTable read_nccl_json(const TextFile& file);

/// At least one table. Throws InputError.
std::vector<NcclTable> read_nccl_log(const TextFile& file);

}  // namespace weft::readers
