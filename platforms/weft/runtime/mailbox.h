#pragma once

#include <boost/unordered/unordered_flat_map.hpp>

#include "weft/workload/operation_graph.h"

namespace weft::runtime {

/// Matches tagged writes with Receives, in whichever order they come. A write may arrive in pieces,
/// so it counts bytes. An empty write counts as one byte.
class Mailbox {
 public:
  void arrive(std::uint32_t tag, std::uint64_t bytes) { slots_[tag].arrived += units(bytes); }
  void expect(std::uint32_t tag, std::uint64_t bytes, workload::OperationId receive) {
    slots_[tag].waiting.push_back({receive, units(bytes)});
  }

  /// The oldest Receive of that tag, if all its bytes are there.
  std::optional<workload::OperationId> take(std::uint32_t tag) {
    const auto found = slots_.find(tag);
    if (found == slots_.end()) return std::nullopt;
    auto& [arrived, waiting] = found->second;
    if (waiting.empty() || arrived < waiting.front().second) return std::nullopt;
    const auto [receive, wanted] = waiting.front();
    arrived -= wanted;
    waiting.erase(waiting.begin());
    if (arrived == 0 && waiting.empty()) slots_.erase(found);
    return receive;
  }

 private:
  struct Slot {  // NOLINT(bugprone-exception-escape): moving a small_vector allocates nothing
    std::uint64_t arrived = 0;
    boost::container::small_vector<std::pair<workload::OperationId, std::uint64_t>, 1> waiting;
  };

  static std::uint64_t units(std::uint64_t bytes) { return std::max<std::uint64_t>(bytes, 1); }

  boost::unordered_flat_map<std::uint32_t, Slot> slots_;
};

}  // namespace weft::runtime
