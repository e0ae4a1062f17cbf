#pragma once

#include <functional>
#include <map>
#include <optional>

#include "weft/core/domain.h"

namespace weft::launch {

/// A wait that would end later than this never ends.
inline constexpr Time kEndOfTime = 1'000'000'000_ms;

/// What programs and their operating system do next, in step with the SystemC kernel. Entries of
/// one instant run in the order in which they were made.
class Agenda {
 public:
  using Entry = std::optional<std::pair<Time, std::uint64_t>>;

  Time now() const { return kernel_.now(); }

  /// A model may call this too. There is no entry for a time past kEndOfTime.
  Entry at(Time time, std::function<void()> action);
  void cancel(Entry& entry);

  /// Runs one entry, or the fabric for a while. False if neither has anything to do.
  bool step();

 private:
  KernelClock kernel_;
  std::map<Entry::value_type, std::function<void()>> entries_;
  std::uint64_t made_ = 0;
  Time kernel_stops_at_{0};
};

}  // namespace weft::launch
