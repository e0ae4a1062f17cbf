#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <optional>

#include "weft/core/units.h"

namespace weft::workload {

/// Where the time of a call went.
struct TimeSplit {
  Time launch{0};
  Time gpu{0};
  Time proxy{0};
  Time nvlink{0};
  Time fabric{0};
  Time cpu{0};  ///< under MPI, with PCIe and shared memory

  Time total() const { return launch + gpu + proxy + nvlink + fabric + cpu; }
  auto operator<=>(const TimeSplit&) const = default;
};

/// Follows the chain of events that ends a call. Each message carries the history of its sender,
/// and a receiver that had to wait for it takes that history over.
class CriticalPath {
 public:
  static constexpr std::uint64_t kNoMessage = ~std::uint64_t{0};

  /// The chain that leads up to `at`. The fabric's part is whatever the others leave.
  struct History {
    Time at{0};
    Time start{0};
    TimeSplit split;
    std::uint64_t after = kNoMessage;  ///< it begins with this message from another process
    std::uint32_t rank = 0;            ///< that holds it

    void spend(Time TimeSplit::*part, Time until) {
      if (until > at) split.*part += until - std::exchange(at, until);
    }

    /// Only the rank may break a tie: what a process knows of the rest depends on its share.
    bool operator<(const History& other) const {
      return std::pair(at, rank) < std::pair(other.at, other.rank);
    }
  };

  /// Of several histories for one message, the latest counts.
  void send(std::uint64_t message, const History& history, std::uint32_t receivers = 1);
  void receive(std::uint64_t message, Time now, bool is_in_server, History& history);
  void finish(const History& history) { last_ = std::max(last_, history); }

  /// Merges the path of ranks that another process simulated.
  void absorb(const CriticalPath& other);

  /// Absent if no rank has finished.
  std::optional<TimeSplit> split() const;

  template <class Archive>
  void carry(Archive& archive) {
    archive(in_flight_, last_);
  }

 private:
  struct Message {
    History history;
    std::uint32_t receivers = 0;
  };

  boost::unordered_flat_map<std::uint64_t, Message> in_flight_;
  History last_;
};

}  // namespace weft::workload
