#include "weft/switch/aggregation/group_node.h"

#include <fmt/format.h>

#include <algorithm>

#include "weft/core/clock.h"

namespace weft {

GroupNode::Edge::Edge(GroupNode& node, const AggregationGroup::Neighbour& neighbour, Stream& stream)
    : port(neighbour.port),
      connection(neighbour.connection),
      ranks(neighbour.ranks),
      outbound(stream),
      sender(node.retry_, 0, [this, &node](const AckEvent&) { node.on_sender_change(*this); }) {
  if (node.streams_ && connection.lane == connection.ack_lane)
    throw ConfigError("a streaming tree's ACKs need a lane apart from its data");
  node.edge_of_port_.resize(std::max<std::size_t>(node.edge_of_port_.size(), port + 1));
  node.edge_of_port_[port] = this;
}

GroupNode::GroupNode(const sc_core::sc_module_name& name, Domain& domain, Mmu& mmu, Egress& egress,
                     SharedEngine& engine, const AggregationGroup& group, std::uint32_t holder)
    : sc_module(name),
      domain_(domain),
      mmu_(mmu),
      egress_(egress),
      holder_(holder),
      streams_(group.streams),
      retry_(domain.calendar(), group.retry, group.seed),
      engine_(engine),
      tree_(engine.add_tree([this](Segment& result) { on_result(result); })),
      injector_{group.seed / "bit errors", group.single_errors, group.double_errors} {
  for (const AggregationGroup::Neighbour& neighbour : group.children) {
    children_.emplace_back(*this, neighbour, down_);
    children_.back().child = static_cast<std::uint32_t>(children_.size() - 1);
  }
  if (group.parent) parent_.emplace(*this, *group.parent, up_);
}

void GroupNode::receive(PacketPtr packet) {
  if (is_torn_down_) return mmu_.consume(std::move(packet));
  Edge& edge = *edge_of_port_[packet->holder];
  if (packet->opcode == Opcode::Acknowledge) {
    edge.sender.on_acknowledgement(*packet);
    return mmu_.consume(std::move(packet));
  }
  const std::int32_t distance = edge.expected.distance(packet->psn);
  if (distance != 0) return reject(edge, std::move(packet), distance < 0);

  if (edge.expected.advance() || packet->ack_request) answer(edge, Syndrome::Ack);
  Waiting waiting{*packet, std::move(packet)};
  if (!streams_) mmu_.consume(std::move(waiting.in_buffer));
  if (edge.waiting.empty() && &edge.outbound == &down_) ++children_waiting_;
  edge.waiting.push(std::move(waiting));
  if (&edge.outbound == &up_) {
    admit_results(edge);
  } else {
    admit_operands(edge);
    advance();
  }
  if (!edge.waiting.empty()) ++counters_.slot_waits;
  note_waits();
}

// The node is the cause of a wait only if every child has an operand waiting.
void GroupNode::note_waits() {
  const bool all_wait = children_waiting_ == children_.size();
  const bool has_slot = assemblies_.size() < engine_.config().slots;
  without_slot_.set(all_wait && !has_slot, domain_.now());
  without_window_.set((all_wait && has_slot) || (parent_ && !parent_->waiting.empty()),
                      domain_.now());
}

TreeTimes GroupNode::times() const {
  return {Clock(engine_.config().clock).time_of(beats_), without_slot_.nanoseconds() * 1_ns,
          without_window_.nanoseconds() * 1_ns};
}

void GroupNode::reject(Edge& edge, PacketPtr packet, bool duplicate) {
  ++counters_.discards;
  mmu_.consume(std::move(packet));
  if (!duplicate && !edge.expected.claim_nak()) return;
  answer(edge, duplicate ? Syndrome::Ack : Syndrome::SequenceError);
}

void GroupNode::answer(const Edge& edge, Syndrome syndrome) {
  PacketPtr packet = make_acknowledgement(syndrome, edge.expected.next());
  edge.connection.address(*packet, edge.connection.ack_lane);
  egress_.emit(edge.port, std::move(packet));
}

Packet GroupNode::take_waiting(Edge& edge) {
  Waiting waiting = edge.waiting.pop();
  if (edge.waiting.empty() && &edge.outbound == &down_) --children_waiting_;
  if (waiting.in_buffer) mmu_.consume(std::move(waiting.in_buffer));
  ++edge.admitted;
  return std::move(waiting.contents);
}

void GroupNode::admit_operands(Edge& child) {
  // Room for the result is reserved with the slot, so the engine's output never stalls.
  const Stream& output = engine_output();
  const std::uint64_t limit =
      std::min(output.end() + engine_.config().slots, output.first + retry_.config.window);
  while (!child.waiting.empty() && child.admitted < limit) {
    const std::uint64_t position = child.admitted - output.end();
    Packet packet = take_waiting(child);
    if (position == assemblies_.size()) assemblies_.push({packet});
    Assembly& assembly = assemblies_[position];
    const bool is_lost = packet.result_rank == AggregationRequest::kLost;
    if (is_lost) assembly.result.result_rank = AggregationRequest::kLost;
    if (packet.result_rank != assembly.result.result_rank &&
        assembly.result.result_rank != AggregationRequest::kLost)
      throw ProtocolError(fmt::format("{}: children disagree on what a segment is for", name()));
    if (packet.result_rank == AggregationRequest::kRelay) {
      if (packet.payload_bytes > 0) assembly.result = std::move(packet);
      assembly.is_complete = ++assembly.relayed == children_.size();
      continue;
    }
    Segment operand{child.combined++,          child.child, packet.reduction, packet.payload_bytes,
                    std::move(packet.payload), tree_,       is_lost};
    injector_.damage(operand, engine_.config());
    ++counters_.operands;
    engine_.offer(std::move(operand));
  }
}

void GroupNode::admit_results(Edge& parent) {
  while (!parent.waiting.empty() && down_.results.size() < retry_.config.window)
    publish(down_, take_waiting(parent));
}

void GroupNode::on_result(Segment& result) {
  if (is_torn_down_) return;
  // Earlier relayed segments have already left, so this result belongs to the oldest assembly.
  if (assemblies_.empty() || result.sequence != counters_.results++)
    throw ProtocolError(fmt::format("{}: the engine's results are out of order", name()));
  Assembly& assembly = assemblies_.front();
  assembly.result.payload = std::move(result.data);
  if (result.error) assembly.result.result_rank = AggregationRequest::kLost;
  assembly.is_complete = true;
  counters_.corrected += (result.status & kCorrected) != 0 ? 1 : 0;
  counters_.uncorrectable += (result.status & kUncorrectable) != 0 ? 1 : 0;
  beats_ += engine_.config().beats(assembly.result.payload_bytes);
  advance();
  note_waits();
}

void GroupNode::advance() {
  while (!assemblies_.empty() && assemblies_.front().is_complete) {
    publish(engine_output(), assemblies_.pop().result);
    for (Edge& child : children_) admit_operands(child);
  }
}

void GroupNode::publish(Stream& stream, Packet result) {
  stream.results.push(std::move(result));
  if (&stream == &up_) return transmit(*parent_);
  for (Edge& child : children_) transmit(child);
}

void GroupNode::transmit(Edge& edge) {
  // Two packets keep the wire busy, and more would delay a go-back-N retransmission.
  constexpr std::uint32_t kMaxQueued = 2;
  const Stream& stream = edge.outbound;
  while (edge.queued < kMaxQueued && edge.sender.may_send() && edge.sender.next() < stream.end()) {
    PacketPtr packet = copy_packet(stream.results[edge.sender.next() - stream.first]);
    const bool for_another_branch = &stream == &down_ &&
                                    packet->result_rank < AggregationRequest::kLost &&
                                    !std::ranges::binary_search(edge.ranks, packet->result_rank);
    if (for_another_branch) packet->withhold_payload();
    edge.sender.stamp(*packet);
    edge.connection.address(*packet, edge.connection.lane);
    packet->holder = holder_;
    ++edge.queued;
    &stream == &down_ ? replicator_->send(edge.port, std::move(packet))
                      : egress_.emit(edge.port, std::move(packet));
  }
}

void GroupNode::on_departure(std::uint16_t port, const Departure& departure) {
  Edge& edge = *edge_of_port_[port];
  --edge.queued;
  if (departure.ack_request) edge.sender.on_ack_requested(departure.psn);
  transmit(edge);
}

void GroupNode::on_sender_change(Edge& edge) {
  if (is_torn_down_) return;
  const bool held_the_oldest = edge.acknowledged == edge.outbound.first;
  edge.acknowledged = edge.sender.acknowledged();
  if (held_the_oldest) retire(edge.outbound);
  transmit(edge);
  note_waits();
}

void GroupNode::retire(Stream& stream) {
  std::uint64_t done = &stream == &up_ ? parent_->acknowledged : stream.end();
  if (&stream == &down_) {
    for (const Edge& child : children_) done = std::min(done, child.acknowledged);
  }
  if (done == stream.first) return;
  for (; stream.first < done; ++stream.first) stream.results.pop();
  if (&stream != &engine_output()) return admit_results(*parent_);
  for (Edge& child : children_) admit_operands(child);
  advance();
}

// The segments that the engine has begun stay in this tree's slots, in no other tree's way.
void GroupNode::tear_down() {
  is_torn_down_ = true;
  for (Edge* const edge : edge_of_port_) {
    if (edge == nullptr) continue;
    edge->sender.fail(Failure::Flushed);
    while (!edge->waiting.empty()) take_waiting(*edge);
  }
  assemblies_ = {};
  up_.results = {};
  down_.results = {};
  note_waits();
}

AggregationCounters GroupNode::counters() const {
  AggregationCounters counters = counters_;
  counters.retransmissions = retry_.retransmissions;
  counters.timeouts = retry_.timeouts;
  return counters;
}

std::uint64_t GroupNode::packets_held() const {
  std::uint64_t packets = 0;
  for (const Edge* edge : edge_of_port_) packets += edge == nullptr ? 0 : edge->waiting.size();
  return streams_ ? packets : 0;
}

std::uint64_t GroupNode::slots_held() const {
  return std::uint64_t{assemblies_.size()} + up_.results.size() + down_.results.size();
}

std::vector<std::pair<std::uint16_t, std::string>> GroupNode::waits() const {
  std::vector<std::pair<std::uint16_t, std::string>> waits;
  const std::uint64_t oldest = (parent_ ? up_ : down_).end();
  for (const Edge* edge : edge_of_port_) {
    if (edge == nullptr || is_torn_down_) continue;
    if (edge->sender.failure() != Failure::None) {
      waits.emplace_back(edge->port, fmt::format("an ACK of segment {} ({})", edge->acknowledged,
                                                 describe(edge->sender.failure())));
    } else if (&edge->outbound == &down_ && !assemblies_.empty() && edge->admitted == oldest) {
      waits.emplace_back(edge->port, fmt::format("the operand of segment {}", oldest));
    }
  }
  return waits;
}

}  // namespace weft
