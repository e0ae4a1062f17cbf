#pragma once

#include <boost/container_hash/hash.hpp>
#include <boost/unordered/unordered_flat_map.hpp>
#include <deque>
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

  /// The bytes that have been sent, by connection and by tree.
  struct Traffic {
    struct Edge {
      std::uint32_t from = 0;
      std::uint32_t to = 0;
      std::uint32_t stream = 0;
      bool is_tagged = false;

      auto operator<=>(const Edge&) const = default;
      friend std::size_t hash_value(const Edge& edge) {
        return boost::hash_value(std::tie(edge.from, edge.to, edge.stream, edge.is_tagged));
      }
    };
    struct TreeUse {
      std::uint32_t tree = 0;
      Network::TreeUse use{};
      std::uint32_t segment_bytes = 0;

      auto operator<=>(const TreeUse&) const = default;
    };

    boost::unordered_flat_map<Edge, std::uint64_t> writes;
    std::map<TreeUse, std::uint64_t> aggregates;
  };

  /// With `traffic`, it notes there what it sends, and has only the hosts of collectives.
  Hosts(runtime::RunState& run, Calendar& calendar, Network& network, Mover& mover,
        std::vector<Slices> slices, Traffic* traffic);
  ~Hosts();

  const std::deque<Contention>& senders() const { return contention_; }
  Contention& add_sender() { return contention_.emplace_back(); }

  Received& received(std::uint32_t host) { return received_[host]; }
  const Received& received(std::uint32_t host) const { return received_[host]; }

  /// A burst is counted when it is booked, which is before it arrives.
  const Totals& totals() const { return totals_; }
  std::uint64_t reused_packets() const { return reused_packets_; }
  void add_reused(const Totals& each, std::uint64_t times);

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
  Mover& mover_;
  Traffic* traffic_;
  EventQueue<Completion> completions_;
  std::vector<std::unique_ptr<Host>> hosts_;
  std::map<Traffic::TreeUse, std::unique_ptr<Tree>> trees_;
  std::vector<Received> received_;
  std::deque<Contention> contention_;  // by host, and then of trees and calls
  Totals totals_;
  std::uint64_t reused_packets_ = 0;
};

}  // namespace weft::loose
