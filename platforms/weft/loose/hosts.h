#pragma once

#include <map>

#include "weft/loose/mover.h"
#include "weft/loose/network.h"
#include "weft/loose/slices.h"
#include "weft/runtime/runner.h"

namespace weft::loose {

/// Every host's software, on one calendar, with pipes in place of NICs.
class Hosts {
 public:
  struct Received {
    std::uint64_t from_fabric = 0;
    std::uint64_t in_server = 0;
  };

  Hosts(runtime::RunState& run, Calendar& calendar, Network& network, std::vector<Slices> slices);
  ~Hosts();

  double contention() const { return mover_.contention(); }
  const Received& received(std::uint32_t host) const { return received_[host]; }

  /// A burst is counted when it is booked, which is before it arrives.
  const Totals& totals() const { return totals_; }

 private:
  class Host;
  class Connection;
  class Tree;

  struct Completion {
    std::uint32_t host = 0;
    std::uint32_t subject = 0;             // an operation, or a tag
    std::optional<std::uint64_t> arrived;  // bytes
  };

  void deliver(std::uint32_t host, std::uint64_t bytes, bool is_in_server);
  Tree& tree_for(const workload::Aggregate& aggregate);

  runtime::RunState& run_;
  Network& network_;
  std::vector<Slices> slices_;
  Mover mover_;
  EventQueue<Completion> completions_;
  std::vector<std::unique_ptr<Host>> hosts_;
  std::map<std::tuple<std::uint32_t, Network::TreeUse, std::uint32_t>, std::unique_ptr<Tree>>
      trees_;
  std::vector<Received> received_;
  Totals totals_;
};

}  // namespace weft::loose
