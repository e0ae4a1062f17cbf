#include "weft/workload/libraries/nccl/proxy.h"

namespace weft::libraries::nccl {
namespace {

using workload::OperationGraph;

constexpr std::uint64_t kNoTag = ~std::uint64_t{0};

}  // namespace

Proxy::Proxy(const Schedule& schedule, const workload::Call& call, std::uint32_t first_tag)
    : system_(schedule.comm->system),
      call_(call),
      first_tag_(first_tag),
      is_chain_(schedule.choice.algorithm == Algorithm::CollNetChain),
      rails_(schedule.comm->rails()),
      streams_of_data_(schedule.channels_in_all() * system_.config.queue_pairs) {
  if (call.coll.offloads.empty()) return;
  for (const WarpGroup& group : schedule.groups[call.rank]) {
    for (const std::uint32_t index : group.sends) {
      const Connection& connection = schedule.connections[index];
      if (connection.medium == Connection::Medium::CollNet)
        queues_.push_back({&connection, connection.messages});
    }
  }
}

Time Proxy::post(Time now, Time work) {
  free_at_ = std::max(free_at_, now + system_.cpu.proxy_latency) + work;
  return free_at_ + system_.pcie_time;
}

Time Proxy::send(OperationGraph& graph, Time now, Time fence, const Connection& connection,
                 std::uint64_t message, std::uint64_t wire_bytes) {
  // LL's slots are in host memory, where the CPU checks every flag before it posts.
  const bool is_ll = connection.protocol == Protocol::Ll;
  Time due = fence + post(now, system_.cpu.proxy_time +
                                   (is_ll ? system_.cpu.flag_rate.time_for(wire_bytes) : 0_ps));
  if (connection.protocol == Protocol::Simple) {
    // The receiver's proxy takes the completion and tells its GPU, which before Hopper needs a
    // flush. That is a fixed delay, so it can as well be spent here.
    const bool flushes = system_.architecture < Architecture::Hopper && !system_.host_link;
    due += system_.cpu.proxy_latency + (flushes ? 2 * system_.pcie_round_trip : 0_ps);
  } else if (wire_bytes == 0) {
    return due;  // no GPU waits for it
  }
  const std::uint64_t offset = call_.address + connection.slot(message) * connection.slot_bytes;
  const Extent extent{offset + connection.source, wire_bytes};
  const std::uint32_t tag = first_tag_ + connection.tag + connection.slot(message);
  if (connection.medium == Connection::Medium::CollNet) {
    std::ranges::find(queues_, &connection, &SharpQueue::connection)
        ->filled.push({due, extent, tag});
    aggregate_in_turn(graph, now);
    return due;
  }
  const std::uint32_t pairs = system_.config.queue_pairs;
  graph.add_detached(
      workload::Write{.host = call_.coll.hosts[connection.to],
                      .extent = extent,
                      .tag = tag,
                      .stream = call_.coll.first_stream + connection.channel * pairs +
                                static_cast<std::uint32_t>(message % pairs),
                      .remote_address = offset + connection.landing},
      graph.add_detached(wait_for(due - now)));
  return due;
}

Time Proxy::offer(OperationGraph& graph, Time now, const Connection& connection, bool is_needed) {
  const Time due = post(now, system_.cpu.proxy_time);
  if (!is_needed) return due;
  graph.add_detached(
      workload::Write{.host = call_.coll.hosts[connection.from],
                      .extent = {workload::kRepeatsBase, kClearToSendBytes},
                      .tag = first_tag_ + connection.credit_tag,
                      .stream = call_.coll.first_stream + streams_of_data_ + connection.channel},
      graph.add_detached(wait_for(due - now)));
  return due;
}

void Proxy::aggregate_in_turn(OperationGraph& graph, Time now) {
  for (std::size_t passed = 0; passed < queues_.size();) {
    SharpQueue& queue = queues_[turn_];
    if (queue.left == 0) {
      turn_ = (turn_ + 1) % queues_.size();
      ++passed;
      continue;
    }
    const Connection& connection = *queue.connection;
    const workload::Offload& offload = call_.coll.offloads[connection.rail];
    if (queue.filled.empty() || (!offload.streams && outstanding_ == offload.operations)) return;
    // A low-latency tree takes one segment for each of the group's outstanding operations.
    Slot& slot = queue.filled.front();
    const Extent extent =
        piece_of(slot.extent, 0, offload.streams ? slot.extent.bytes : offload.segment_bytes);
    slot.extent = {extent.address + extent.bytes, slot.extent.bytes - extent.bytes};
    last_due_ = std::max({last_due_, slot.due, now});
    workload::OperationId last = graph.add(wait_for(last_due_ - now));
    if (extent.bytes > 0) {
      const std::uint32_t turn = is_chain_ ? connection.channel / rails_ : connection.channel;
      last = graph.add(workload::Aggregate{extent,
                                           offload.trees[turn % offload.trees.size()],
                                           offload.segment_bytes,
                                           {call_.coll.reduction.combining()}},
                       {last});
    }
    ++outstanding_;
    graph.watch(last, *this, slot.extent.bytes == 0 ? slot.tag : kNoTag);
    if (slot.extent.bytes > 0) continue;
    queue.filled.pop();
    --queue.left;
    turn_ = (turn_ + 1) % queues_.size();
    passed = 0;
  }
}

void Proxy::resume(OperationGraph& graph, std::uint64_t note) {
  --outstanding_;
  if (note != kNoTag)
    graph.add(workload::Notify{
        call_.coll.hosts.data(), {&call_.rank, 1}, static_cast<std::uint32_t>(note)});
  aggregate_in_turn(graph, graph.now());
}

}  // namespace weft::libraries::nccl
