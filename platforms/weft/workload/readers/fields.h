#pragma once

#include <optional>

#include "weft/workload/readers/readers.h"

/// Limits, and the values that several formats have.
namespace weft::readers {

inline constexpr std::uint32_t kMaxRanks = 1U << 18;
inline constexpr std::uint32_t kMaxSteps = 1U << 23;
inline constexpr std::uint32_t kMaxDependencies = 1U << 26;

/// "more than the limit of 1,024 steps".
std::string over_limit(std::uint64_t limit, std::string_view thing, std::string_view things = {});

/// A finite decimal number, if the word is one.
std::optional<double> to_number(std::string_view word);

/// A number of 0 or more, or fails naming `what`.
double read_number(std::string_view word, std::string_view what, const Location& where);

/// A line's values, between blanks, commas or semicolons, and without their quotes.
std::vector<std::string> columns_of(const LineReader& line);

// These refuse a value past its limit.
std::uint64_t checked_size(std::uint64_t bytes, const Location& where);
Time checked_time(double count, Time unit, const Location& where);

/// Also refuses a count that differs from the user's.
std::uint32_t checked_ranks(std::uint64_t ranks, const Options& options, const Location& where);

/// Refuses a script whose times add up to more than a run can last.
void check_total_time(const workload::Trace::Script& script);

}  // namespace weft::readers
