#include "weft/workload/libraries/nccl/schedule.h"

#include "weft/core/error.h"

namespace weft::libraries::nccl {
namespace {

/// A relay passes on what one of a group's connections carries.
WarpGroup relay_for(const WarpGroup& sender, std::uint32_t index, std::uint32_t hop) {
  return {.protocol = sender.protocol,
          .receives = {hop},
          .sends = {hop + 1},
          .steps = sender.steps,
          .step =
              [step = sender.step, index](std::uint64_t number) {
                Move all;
                for (const Move& move : step(number).moves) {
                  if ((move.to >> index & 1) != 0)
                    all = {.extent = {0, all.extent.bytes + move.extent.bytes}, .from = 1, .to = 1};
                }
                return Step{{all}};
              },
          .channel = ~0U};
}

}  // namespace

Schedule::Schedule(std::shared_ptr<const Communicator> communicator,
                   const workload::Collective& coll, const Choice& how, std::uint64_t size)
    : comm(std::move(communicator)),
      choice(how),
      bytes(size),
      groups(comm->ranks()),
      output_bytes(size),
      buffer_bytes_(comm->ranks()),
      tags_(comm->ranks()) {
  switch (choice.algorithm) {
    case Algorithm::Ring:
      schedule_ring(*this, coll);
      break;
    case Algorithm::Tree:
      schedule_tree(*this);
      break;
    case Algorithm::CollNetChain:
      schedule_collnet_chain(*this);
      break;
    case Algorithm::CollNetDirect:
      schedule_collnet_direct(*this);
      break;
    case Algorithm::Nvls:
    case Algorithm::NvlsTree:
      schedule_nvls(*this);
      break;
    case Algorithm::Pat:
      schedule_pat(*this, coll);
      break;
    case Algorithm::SendReceive:
      schedule_sends(*this, coll);
  }
}

Connection& Schedule::open(Connection::Medium medium, std::uint32_t from, std::uint32_t to,
                           const Traffic& traffic) {
  constexpr std::size_t kMaxConnections = 1U << 22;
  if (connections.size() == kMaxConnections)
    throw ConfigError("NCCL would open more than the limit of 4,194,304 connections for it");
  Connection& connection = connections.emplace_back(Connection{
      .medium = medium,
      .protocol = traffic.protocol.value_or(choice.protocol),
      .is_offered_late = choice.algorithm == Algorithm::SendReceive,
      .from = from,
      .to = to,
      .channel = traffic.channel,
      .slots =
          static_cast<std::uint32_t>(std::clamp<std::uint64_t>(traffic.messages, 1, traffic.slots)),
      .messages = traffic.messages});
  // Slots are no larger than this call needs, which spares the simulator's memory.
  connection.slot_bytes =
      round_up(format_of(connection.protocol).wire_bytes(traffic.max_bytes), 16);
  const auto reserve = [&](std::uint32_t rank) {
    return round_up(output_bytes, 16) +
           std::exchange(buffer_bytes_[rank],
                         buffer_bytes_[rank] + connection.slots * connection.slot_bytes);
  };
  connection.source = reserve(from);
  connection.landing = from == to ? connection.source : reserve(to);
  connection.tag = counter_tags() + std::exchange(tags_[to], tags_[to] + connection.slots);
  connection.credit_tag = counter_tags() + tags_[from]++;
  return connection;
}

Schedule::Ends Schedule::connect(std::uint32_t from, std::uint32_t to, const Traffic& traffic) {
  const auto first = static_cast<std::uint32_t>(connections.size());
  const std::vector<std::uint32_t> route = comm->route(from, to);
  for (std::size_t hop = 1; hop < route.size(); ++hop) {
    const bool is_near = comm->node_of(route[hop - 1]) == comm->node_of(route[hop]);
    open(is_near ? Connection::Medium::NvLink : Connection::Medium::Network, route[hop - 1],
         route[hop], traffic)
        .is_relayed = hop + 1 < route.size();
  }
  return {first, static_cast<std::uint32_t>(connections.size() - 1)};
}

std::uint32_t Schedule::connect_to_sharp(std::uint32_t rank, std::uint32_t rail,
                                         const Traffic& traffic) {
  open(Connection::Medium::CollNet, rank, rank, traffic).rail = rail;
  return static_cast<std::uint32_t>(connections.size() - 1);
}

std::uint32_t Schedule::add_counter(const Counter& counter) {
  counters.push_back(counter);
  return static_cast<std::uint32_t>(counters.size() - 1);
}

void Schedule::add(std::uint32_t rank, WarpGroup group) {
  if (group.steps == 0) return;
  for (std::uint32_t index = 0; index < group.sends.size(); ++index) {
    for (std::uint32_t hop = group.sends[index]; connections[hop].is_relayed; ++hop)
      groups[connections[hop].to].push_back(relay_for(group, index, hop));
  }
  groups[rank].push_back(std::move(group));
}

Extent Schedule::share(std::uint64_t whole, std::uint32_t channel) const {
  const std::uint64_t start = share_start(whole, channel, choice.channels, 16);
  return {start, share_start(whole, channel + 1, choice.channels, 16) - start};
}

}  // namespace weft::libraries::nccl
