#pragma once

#include <boost/json/array.hpp>
#include <optional>
#include <span>
#include <string>

#include "weft/packet/reduction.h"

/// The table that nccl-tests prints, column for column, so that its users' scripts read ours.
namespace weft::report {

struct NcclRow {
  std::uint64_t bytes = 0;
  Reduction reduction;
  double microseconds = 0;
  double algorithm_bandwidth = 0;
  double bus_bandwidth = 0;
  std::optional<std::uint64_t> wrong;
  bool has_op = true;
  bool checks_in_place = true;  ///< nccl-tests does not check the in-place form of an exchange
  int root = -1;
  std::uint32_t parts = 1;  ///< the count is of one part's elements
};

/// A labelled sentence, wrapped into comment lines.
std::string nccl_comment(const char* label, const std::string& sentence);

std::string nccl_heading();
std::string nccl_row(const NcclRow& row);
/// What the library picked for the sizes of a sweep, and where the time of the first and the last
/// went. Takes the collectives of the results.
std::string library_comments(const boost::json::array& collectives);

std::string nccl_footer(std::span<const NcclRow> rows);

}  // namespace weft::report
