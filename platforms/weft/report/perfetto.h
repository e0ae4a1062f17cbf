#pragma once

#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>
#include <variant>

#include "weft/core/units.h"
#include "weft/plan/scenario.h"
#include "weft/results/results.h"

namespace weft::report {

/// Writes Perfetto's protobuf format, whose times are whole nanoseconds.
class PerfettoWriter {
 public:
  using Track = std::uint64_t;
  static constexpr Track kTop = 0;

  struct Detail {
    std::string_view name;
    std::variant<std::uint64_t, std::string_view> value;
  };
  using Details = std::initializer_list<Detail>;

  /// A track with a unit is a counter. Perfetto shows tracks in the order in which they were added,
  /// and merges those with the same name.
  Track add_track(Track parent, std::string_view name, std::string_view unit = {});

  /// A track's slices must come in order of time, and must not overlap.
  void slice(Track track, Time start, Time finish, std::string_view name, Details details);
  void instant(Track track, Time at, std::string_view name, Details details = {});
  void count(Track counter, Time at, double value);

  std::string take() { return std::move(bytes_); }

 private:
  std::string bytes_;
  Track tracks_ = 0;
};

/// The bytes of a trace for Perfetto: the recording's spans and series, the faults and incidents.
std::string perfetto_trace(const plan::Scenario& scenario, const results::Results& results);

}  // namespace weft::report
