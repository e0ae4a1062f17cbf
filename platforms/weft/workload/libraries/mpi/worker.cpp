#include "weft/workload/libraries/mpi/worker.h"

namespace weft::libraries::mpi {
namespace {

using workload::TimeSplit;

constexpr std::uint64_t kRendezvousRequestBytes = 48;    // a tag, an address, a size and a key
constexpr std::uint64_t kRendezvousExtensionBytes = 24;  // of a tagged send's header
constexpr std::uint64_t kReplyBytes = 16;

std::uint64_t path_key(std::uint32_t to, std::uint32_t index, std::uint32_t sequence) {
  return std::uint64_t{to} << 46 ^ std::uint64_t{index} << 22 ^ sequence;
}

}  // namespace

Worker::Worker(const Communicator& comm, const workload::Call& call,
               workload::OperationGraph& graph, std::optional<std::uint64_t> bounce)
    : comm_(comm),
      system_(comm.system),
      costs_(system_.costs),
      call_(call),
      graph_(graph),
      bounce_(bounce),
      now_(call.launched),
      core_{.at = call.joined, .start = call.joined, .rank = call.rank} {
  core_.spend(&TimeSplit::launch, now_);
}

void Worker::send(const Message& message, Then then) {
  occupy(call_.coll.message_overhead);
  if (system_.protocol_of(message.bytes) == Protocol::Rendezvous)
    return offer(message, std::move(then));
  send_eagerly(message, std::move(then));
}

void Worker::receive(const Message& message, Then then) {
  if (system_.protocol_of(message.bytes) == Protocol::Rendezvous)
    return is_matched_by_nic(message) ? fetch_by_nic(message, std::move(then))
                                      : fetch(message, std::move(then));
  receive_eagerly(message, 0, std::move(then));
}

// A short message is an eager one whose only segment fits the descriptor.
void Worker::send_eagerly(const Message& message, Then then) {
  Message copied = message;
  if (bounce_ && !is_neighbour(message.peer)) {
    copied.source = std::exchange(*bounce_, *bounce_ + message.bytes);
    graph_.add(workload::Copy{{copied.source, message.bytes}, message.source});
  }
  const std::uint64_t segments = ceil_div(message.bytes, segment_size(message));
  for (std::uint32_t segment = 0; segment < std::max<std::uint64_t>(segments, 1); ++segment) {
    const Transfer transfer = segment_of(copied, segment);
    post(message.peer, transfer, copy_time(message.peer, transfer.bytes));
  }
  await(until(core_.at), std::move(then));
}

void Worker::receive_eagerly(const Message& message, std::uint32_t segment, Then then) {
  const Transfer transfer = segment_of(message, segment);
  const Time posted = std::max(core_.at, now_);
  expect(message.peer, transfer, [=, this, then = std::move(then)]() mutable {
    take_up(transfer, core_);
    // The NIC places a tagged send whose receive is there. An unexpected one waits in a buffer.
    const bool is_placed = is_matched_by_nic(message) && now_ > posted;
    occupy(costs_.receive_time + (is_placed ? 0_ps : copy_time(message.peer, transfer.bytes)));
    if (segment + 1 < ceil_div(message.bytes, segment_size(message)))
      return receive_eagerly(message, segment + 1, std::move(then));
    await(until(core_.at), std::move(then));
  });
}

// The sender's half of a rendezvous. Its NIC answers the read, which costs its core nothing.
void Worker::offer(const Message& message, Then then) {
  const std::uint32_t peer = message.peer;
  const Transfer data{header_of(message).index, 1, message.bytes,
                      std::pair(message.source, message.target)};
  if (is_neighbour(peer)) {
    share(peer, data);
  } else {
    const Transfer request = reply(Reply::ReadRequest, peer, call_.rank);
    expect(peer, request, [=, this] {
      History nic;
      take_up(request, nic);
      nic.at = now_;
      transmit(peer, data, nic,
               dma_time(data.bytes, system_.pcie.dma_read) +
                   dma_time(data.bytes, system_.pcie.dma_write),
               true);
    });
  }
  post(peer, header_of(message));
  const Transfer acknowledgement = reply(Reply::Acknowledgement, peer, call_.rank);
  expect(peer, acknowledgement, [=, this, then = std::move(then)]() mutable {
    take_up(acknowledgement, core_);
    occupy(costs_.receive_time);
    await(until(core_.at), std::move(then));
  });
}

// The receiver's half. Within a server, its own core does the reading.
void Worker::fetch(const Message& message, Then then) {
  const std::uint32_t peer = message.peer;
  const Transfer header = header_of(message);
  const auto acknowledge = [=, this, then = std::move(then)] {
    post(peer, reply(Reply::Acknowledgement, call_.rank, peer));
    await(until(core_.at), then);
  };
  expect(peer, header, [=, this] {
    take_up(header, core_);
    occupy(costs_.receive_time);
    if (is_neighbour(peer)) {
      occupy(costs_.cma_time + copy_time(peer, message.bytes));
      return acknowledge();
    }
    occupy(costs_.send_time);
    transmit(peer, reply(Reply::ReadRequest, call_.rank, peer), core_, system_.pcie.doorbell);
    const Transfer data{header.index, 1, message.bytes};
    expect(peer, data, [=, this] {
      take_up(data, core_);
      occupy(costs_.receive_time);
      acknowledge();
    });
  });
}

// The NIC reads as soon as it has both the tagged send and the receive, and answers the sender.
void Worker::fetch_by_nic(const Message& message, Then then) {
  const std::uint32_t peer = message.peer;
  const Transfer header = header_of(message), data{header.index, 1, message.bytes};
  occupy(costs_.send_time);
  const Time posted = core_.at + system_.pcie.doorbell;
  const auto answer = [=, this](Reply kind, const Transfer& cause) {
    History nic;
    take_up(cause, nic);
    nic.at = std::max(now_, posted);
    transmit(peer, reply(kind, call_.rank, peer), nic, 0_ps);
    return nic;
  };
  expect(peer, header, [=, this, then = std::move(then)] {
    answer(Reply::ReadRequest, header);
    expect(peer, data, [=, this] {
      const History arrived = answer(Reply::Acknowledgement, data);
      if (call_.path != nullptr && arrived.at > core_.at) core_ = arrived;
      occupy(costs_.receive_time);
      await(until(core_.at), then);
    });
  });
}

void Worker::aggregate(const workload::Aggregate& aggregate, Then then) {
  occupy(call_.coll.message_overhead + costs_.send_time);
  History history = core_;
  history.spend(&TimeSplit::cpu, core_.at + pcie_time(aggregate.extent.bytes));
  // Every rank must give a tree its segments in the same order.
  last_aggregate_ = std::max(last_aggregate_, history.at - system_.pcie.posting);
  const workload::OperationId posted = graph_.add(until(last_aggregate_));
  await(
      aggregate,
      [=, this, then = std::move(then)]() mutable {
        if (now_ > std::max(core_.at, history.at)) core_ = history;
        occupy(costs_.receive_time);
        await(until(core_.at), std::move(then));
      },
      posted);
}

void Worker::load(const workload::Load& load, bool is_a_copy, Then then) {
  if (!is_a_copy) return await(load, std::move(then));
  occupy(time_for(load.extent.bytes, costs_.copy_rate, 2));
  await(load, std::move(then), graph_.add(until(core_.at)));
}

void Worker::combine(const workload::Combine& combine, Then then) {
  occupy(time_for(combine.extent.bytes, costs_.reduce_rate, 3));
  await(combine, std::move(then), graph_.add(until(core_.at)));
}

void Worker::finish() const {
  if (call_.path != nullptr) call_.path->finish(core_);
}

void Worker::post(std::uint32_t to, const Transfer& transfer, Time copying) {
  occupy(costs_.send_time + copying);
  if (!is_neighbour(to)) return transmit(to, transfer, core_, pcie_time(transfer.bytes));
  occupy(costs_.fifo_time);
  share(to, transfer);
  if (call_.path != nullptr) {
    History history = core_;
    history.spend(&TimeSplit::cpu, core_.at + system_.server_latency);
    call_.path->send(path_key(to, transfer.index, transfer.sequence), history);
  }
  graph_.add_detached(
      workload::Notify{call_.coll.hosts.data(), {&comm_.places[to].rank, 1}, tag_of(to, transfer)},
      graph_.add_detached(until(core_.at)));
}

// PCIe is a fixed delay at both ends, so all of it can as well be spent here.
void Worker::transmit(std::uint32_t to, const Transfer& transfer, History history, Time over_pcie,
                      bool is_response) {
  // The way to a NIC of another host of the server stands for a part of that.
  Time lent{0};
  for (const std::uint32_t rank : {call_.rank, to})
    lent += comm_.places[rank].nic != rank ? system_.server_latency : 0_ps;
  history.spend(&TimeSplit::cpu, history.at + std::max(over_pcie, lent));
  if (call_.path != nullptr)
    call_.path->send(path_key(to, transfer.index, transfer.sequence), history);

  // A read's responses do not queue behind the requests of their queue pair.
  workload::Write write{
      .host = nic_host(to),
      .extent = {workload::kRepeatsBase, transfer.bytes},
      .tag = tag_of(to, transfer),
      .stream = call_.coll.first_stream + 2 * comm_.places[call_.rank].slot + (is_response ? 1 : 0),
      .via = nic_host(call_.rank)};
  if (transfer.data && transfer.bytes > 0) {
    write.extent.address = address_on(call_.rank, transfer.data->first);
    write.remote_address = address_on(to, transfer.data->second);
  }
  graph_.add_detached(write, graph_.add_detached(until(history.at - lent - system_.pcie.posting)));
}

void Worker::share(std::uint32_t to, const Transfer& transfer) {
  if (call_.memory == nullptr || !transfer.data) return;
  const auto [source, target] = *transfer.data;
  std::ranges::copy(call_.memory->bytes(call_.coll.hosts[call_.rank], {source, transfer.bytes}),
                    call_.memory->bytes(call_.coll.hosts[to], {target, transfer.bytes}).begin());
}

void Worker::expect(std::uint32_t from, const Transfer& transfer, Then then) {
  workload::Receive receive{call_.coll.hosts[from], tag_of(call_.rank, transfer)};
  if (!is_neighbour(from)) {
    receive.bytes = transfer.bytes;
    receive.via = nic_host(call_.rank);
  }
  await(receive, std::move(then));
}

void Worker::take_up(const Transfer& transfer, History& history) const {
  if (call_.path == nullptr) return;
  call_.path->receive(path_key(call_.rank, transfer.index, transfer.sequence), now_, false,
                      history);
}

// The tags of each rank's two kinds of reply come first.
Worker::Transfer Worker::header_of(const Message& message) const {
  return {2 * call_.coll.ranks() + message.tag, 0,
          is_matched_by_nic(message) ? kRendezvousExtensionBytes : kRendezvousRequestBytes};
}

Worker::Transfer Worker::segment_of(const Message& message, std::uint32_t segment) const {
  const std::uint64_t offset = segment * segment_size(message);
  return {header_of(message).index, segment,
          std::min(segment_size(message), message.bytes - offset),
          std::pair(message.source + offset, message.target + offset)};
}

Worker::Transfer Worker::reply(Reply kind, std::uint32_t from, std::uint32_t to) {
  const std::uint32_t index = 2 * from + static_cast<std::uint32_t>(kind);
  return {index, replies_[{to, index}]++, kReplyBytes};
}

std::uint32_t Worker::tag_of(std::uint32_t to, const Transfer& transfer) const {
  return call_.coll.first_tag + transfer.index * comm_.slots + comm_.places[to].slot;
}

std::uint64_t Worker::address_on(std::uint32_t rank, std::uint64_t address) const {
  return call_.memory == nullptr || comm_.places[rank].nic == rank
             ? address
             : workload::in_server(call_.coll.hosts[rank], address);
}

std::uint32_t Worker::nic_host(std::uint32_t rank) const {
  return call_.coll.hosts[comm_.places[rank].nic];
}

bool Worker::is_neighbour(std::uint32_t rank) const {
  return comm_.places[rank].server == comm_.places[call_.rank].server;
}

bool Worker::is_matched_by_nic(const Message& message) const {
  return system_.config.offloads_tags && !is_neighbour(message.peer);
}

// A tagged send is one message, however long.
std::uint64_t Worker::segment_size(const Message& message) const {
  return is_matched_by_nic(message) ? std::max<std::uint64_t>(message.bytes, 1)
                                    : system_.config.segment_size;
}

// A server's ranks work in step, so each has an equal share of its memory.
Time Worker::time_for(std::uint64_t bytes, Rate rate, std::uint32_t accesses) const {
  return std::max(
      rate.time_for(bytes),
      costs_.memory_rate.time_for(bytes * accesses * comm_.places[call_.rank].neighbours));
}

Time Worker::copy_time(std::uint32_t peer, std::uint64_t bytes) const {
  return time_for(bytes, is_neighbour(peer) ? costs_.shared_copy_rate : costs_.copy_rate, 2);
}

Time Worker::dma_time(std::uint64_t bytes, Time latency) const {
  const PcieTimes& pcie = system_.pcie;
  return latency + (pcie.rate ? pcie.rate->time_for(std::min(bytes, pcie.packet)) : 0_ps);
}

Time Worker::pcie_time(std::uint64_t bytes) const {
  const PcieTimes& pcie = system_.pcie;
  return pcie.doorbell + dma_time(bytes, pcie.dma_write) +
         (bytes > system_.config.inline_size ? dma_time(bytes, pcie.dma_read) : 0_ps);
}

void Worker::occupy(Time work) {
  core_.at = std::max(core_.at, now_);
  core_.spend(&TimeSplit::cpu, core_.at + work);
}

workload::Delay Worker::until(Time time) const {
  return {.duration = std::max(time - now_, 0_ps), .is_metered = false};
}

void Worker::await(const workload::Operation& operation, Then then, workload::OperationId after) {
  waiting_[notes_] = std::move(then);
  graph_.await(operation, *this, notes_++, after);
}

void Worker::resume(workload::OperationGraph& graph, std::uint64_t note) {
  now_ = graph.now();
  const auto entry = waiting_.find(note);
  const Then then = std::move(entry->second);
  waiting_.erase(entry);
  then();
}

}  // namespace weft::libraries::mpi
