#pragma once

#include <deque>
#include <optional>

#include "weft/core/busy_time.h"
#include "weft/reduce/error_injector.h"
#include "weft/switch/aggregation/aggregation_group.h"
#include "weft/switch/aggregation/replicator.h"
#include "weft/switch/aggregation/shared_engine.h"
#include "weft/switch/switch_counters.h"
#include "weft/transport/expected_sequence.h"
#include "weft/transport/reliable_sender.h"

namespace weft {

/// One tree's state in an aggregation node. It passes its children's operands through an engine and
/// sends the results up, or down from the root. Each edge is a reliable connection.
///
/// On a streaming tree, a packet for which there is no room yet stays in the ingress buffer, so
/// credits hold a fast child to the pace of the slowest. ACKs use another lane, or they would be
/// held back too. On a low-latency tree every operation has memory set aside, so credits return at
/// once.
class GroupNode : public sc_core::sc_module {
 public:
  GroupNode(const sc_core::sc_module_name& name, Domain& domain, Mmu& mmu, Egress& egress,
            SharedEngine& engine, const AggregationGroup& group, std::uint32_t holder);

  void multicast_by(Replicator& replicator) { replicator_ = &replicator; }

  /// Takes a whole, undamaged packet whose holder is its ingress port.
  void receive(PacketPtr packet);
  void on_departure(std::uint16_t port, const Departure& departure);

  /// Frees all that it holds, and discards whatever comes later.
  void tear_down();

  AggregationCounters counters() const;
  TreeTimes times() const;
  std::uint64_t packets_held() const;
  std::uint64_t slots_held() const;

  /// What the node is waiting for, by port; empty if it is idle.
  std::vector<std::pair<std::uint16_t, std::string>> waits() const;

 private:
  /// Results in order, each kept until every edge that it goes out on has acknowledged it.
  struct Stream {
    std::uint64_t first = 0;
    Fifo<Packet> results;

    std::uint64_t end() const { return first + results.size(); }
  };

  /// A packet that was accepted and has no slot yet.
  struct Waiting {
    Packet contents;
    PacketPtr in_buffer;  // holds the credits, on a streaming tree
  };

  /// A segment that holds a slot.
  struct Assembly {
    Packet result;
    std::uint32_t relayed = 0;  // children heard from, if the engine has no part in it
    bool is_complete = false;
  };

  struct Edge {
    Edge(GroupNode& node, const AggregationGroup::Neighbour& neighbour, Stream& stream);

    std::uint16_t port;
    std::uint32_t child = 0;
    Connection connection;
    ExpectedSequence expected;
    std::vector<std::uint32_t> ranks;
    Fifo<Waiting> waiting;
    std::uint64_t combined = 0;  // operands given to the engine
    std::uint64_t admitted = 0;  // packets that have left `waiting`
    Stream& outbound;
    ReliableSender sender;
    std::uint64_t acknowledged = 0;  // as last seen
    std::uint32_t queued = 0;        // at the egress port
  };

  void on_result(Segment& result);
  void reject(Edge& edge, PacketPtr packet, bool duplicate);
  void answer(const Edge& edge, Syndrome syndrome);
  Packet take_waiting(Edge& edge);
  void advance();
  void note_waits();
  void admit_operands(Edge& child);
  void admit_results(Edge& parent);
  void publish(Stream& stream, Packet result);
  void transmit(Edge& edge);
  void on_sender_change(Edge& edge);
  void retire(Stream& stream);
  Stream& engine_output() { return parent_ ? up_ : down_; }

  Domain& domain_;
  Mmu& mmu_;
  Egress& egress_;
  Replicator* replicator_ = nullptr;
  std::uint32_t holder_;
  bool streams_;
  bool is_torn_down_ = false;
  RetryContext retry_;
  Stream up_;
  Stream down_;
  Fifo<Assembly> assemblies_;
  std::deque<Edge> children_;
  std::optional<Edge> parent_;
  std::vector<Edge*> edge_of_port_;
  AggregationCounters counters_;
  std::int64_t beats_ = 0;
  std::uint32_t children_waiting_ = 0;
  BusyTime without_slot_;
  BusyTime without_window_;
  SharedEngine& engine_;
  std::uint32_t tree_;  // in the engine
  ErrorInjector injector_;
};

}  // namespace weft
