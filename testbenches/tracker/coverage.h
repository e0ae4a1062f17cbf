#pragma once

#include <array>
#include <vector>

#include "oracle.h"
#include "weft/testbench/cover_group.h"

namespace weft::testbench {

/// A command and its answer, with its connection's state around them.
struct TrackerEvent {
  Transaction transaction;
  TrackerAnswer answer;
  std::int64_t distance = 0;  ///< from the expected packet
  std::size_t early_before = 0;
  std::size_t early_after = 0;
  bool is_lap_from_mark = false;  ///< its bit is set, but for another PSN
};

/// Functional coverage. A bin is declared by the line that samples it.
class TrackerCoverage {
 public:
  explicit TrackerCoverage(std::uint32_t window);

  /// Once a cycle, with nothing if no command was valid.
  void sample(const std::optional<TrackerEvent>& event);
  void sample_reset(bool is_busy);

  /// Each as "group: bin".
  std::vector<std::string> missed() const;

  /// A line for each group, and with `every_bin` for each bin.
  std::string report(bool every_bin) const;

 private:
  void bin(std::string_view group, std::string_view name, bool hit);
  void sample_verdict(const TrackerEvent& event);
  void sample_advance(const TrackerEvent& event);
  void sample_pair(std::string_view group, PsnVerdict first, PsnVerdict second);

  std::uint32_t window_;
  bool is_declaring_ = true;
  std::map<std::string_view, CoverGroup> groups_;
  std::array<std::optional<TrackerEvent>, 2> recent_;  // the latest first
};

}  // namespace weft::testbench
