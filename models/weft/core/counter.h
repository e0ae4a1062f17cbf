#pragma once

#include <cstdint>
#include <string_view>

namespace weft {

/// Counts over a whole fabric. A chip's counter adds to one by naming it in its row.
struct Totals {
  std::uint64_t data_packets = 0;
  std::uint64_t delivered_bytes = 0;
  std::uint64_t drops = 0;
  std::uint64_t retransmits = 0;
  std::uint64_t trims = 0;
  std::uint64_t ecn_marks = 0;
  std::uint64_t pauses = 0;
  std::uint64_t out_of_order = 0;
  std::uint64_t discards = 0;
  std::uint64_t timeouts = 0;
  std::uint64_t replays = 0;
  std::uint64_t scale_up_bytes = 0;  ///< the part of delivered_bytes that stayed in a server
};

struct Total {
  /// How the summary and the HTML report mention a total that is not 0, as in "3 pauses".
  struct Mention {
    int position = 0;
    std::string_view one;
    std::string_view many = one;
  };

  std::uint64_t Totals::*field;
  std::string_view name;  ///< in results, and as a column of a sweep
  Mention mention;        ///< empty if reports show the total in a place of its own
};

inline constexpr Total kTotals[] = {
    {&Totals::data_packets, "data_packets"},
    {&Totals::delivered_bytes, "delivered_bytes"},
    {&Totals::drops, "drops"},
    {&Totals::retransmits, "retransmits"},
    {&Totals::trims, "trims", {2, "trimmed"}},
    {&Totals::ecn_marks, "ecn_marks", {4, "marked"}},
    {&Totals::pauses, "pauses", {5, "pause", "pauses"}},
    {&Totals::out_of_order, "out_of_order"},
    {&Totals::discards, "discards", {1, "discarded"}},
    {&Totals::timeouts, "timeouts", {6, "timeout", "timeouts"}},
    {&Totals::replays, "replays", {3, "replayed by links"}},
    {&Totals::scale_up_bytes, "scale_up_bytes"},
};
static_assert(std::size(kTotals) == sizeof(Totals) / sizeof(std::uint64_t), "each total has a row");

struct CounterInfo {
  std::string_view name;
  std::string_view unit;
  std::string_view meaning;
};

/// Declares one field of a block's plain struct of counters, for results and help.
template <class Counters>
struct Counter {
  std::uint64_t Counters::*field;
  CounterInfo info;
  std::uint64_t Totals::*total = nullptr;  ///< that it adds to, if any
};

/// Returns `totals` with one block's counters added, as the rows of their `table` direct.
template <class Counters, class Table>
Totals add_to_totals(Totals totals, const Counters& counters, const Table& table) {
  for (const Counter<Counters>& row : table) {
    if (row.total != nullptr) totals.*row.total += counters.*row.field;
  }
  return totals;
}

}  // namespace weft
