#pragma once

#include "weft/cycle/host.h"

namespace weft::cycle {

/// Puts RTL in the reorder trackers of a run's NICs, if nic.tracker asks for it.
class Trackers {
 public:
  explicit Trackers(const runtime::RunState& run) : run_(run) {}

  void attach(Host& host, std::uint32_t index);

  /// When and why a tracker called sc_stop(), if one did.
  const std::optional<std::pair<Time, std::string>>& failure() const { return failure_; }

 private:
  void fail(std::uint32_t host, std::size_t nic, const QueuePair& pair, const std::string& cause);

  const runtime::RunState& run_;
  std::optional<std::pair<Time, std::string>> failure_;
};

}  // namespace weft::cycle
