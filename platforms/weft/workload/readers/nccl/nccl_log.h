#pragma once

#include <optional>

#include "weft/input/text_file.h"
#include "weft/packet/reduction.h"
#include "weft/workload/readers/nccl/nccl_roster.h"

/// What nccl-tests and rccl-tests print.
namespace weft::readers {

inline constexpr std::size_t kMaxNcclRows = 1U << 20;
inline constexpr std::size_t kMaxNcclTables = 1U << 16;

// Warnings that the table and the JSON share.
inline constexpr std::string_view kCpuTimes =
    "these times are the CPU's, to start each call (-C 1), so size / algbw is taken instead";
inline constexpr std::string_view kAggregated =
    "each time is a share of several calls that ran as one (-m), where Weft times a call alone";
inline constexpr std::string_view kWrongValues = "this run computed wrong values";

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
  std::size_t line = 0;
  std::string program;  ///< only recent versions name it
  NcclRoster roster;
  std::vector<NcclMeasurement> rows;  ///< never empty
  std::vector<std::string> warnings;

  void warn(const Location& where, std::string_view cause) {
    warnings.push_back((where.text() + ": ").append(cause));
  }
};

/// At least one table. Throws InputError.
std::vector<NcclTable> read_nccl_log(const TextFile& file);

}  // namespace weft::readers
