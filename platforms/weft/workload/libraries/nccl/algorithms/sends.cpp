#include <bit>

#include "weft/workload/collectives/blocks.h"
#include "weft/workload/libraries/nccl/schedule.h"

// An all-to-all is a group of sends and receives, in rounds. A channel runs a batch of rounds at
// once, and splits its warps among them.
namespace weft::libraries::nccl {
namespace {

constexpr std::uint32_t kRoundsInABatch = 8;
constexpr std::uint32_t kSharedSlots = 16;  // of a channel's peers in other nodes

/// In a round, every rank sends so many nodes ahead, and so many GPUs.
struct Round {
  std::uint32_t nodes = 0;
  std::uint32_t gpus = 0;
  std::uint32_t first_channel = 0;
};

std::uint32_t reversed(std::uint32_t value, std::uint32_t channels) {
  std::uint32_t mirror = 0;
  for (std::uint32_t bit = 1; bit < channels; bit *= 2)
    mirror = 2 * mirror + ((value & bit) != 0 ? 1 : 0);
  return mirror;
}

/// Nodes come at offsets of 0, 1, 3, 6 and so on, which mixes near ones with far ones.
std::vector<Round> rounds_of(const Communicator& comm, std::uint32_t gpus) {
  const std::uint32_t nodes = comm.ranks() / gpus;
  const std::uint32_t span = std::bit_ceil(nodes);
  const auto batches = static_cast<std::uint32_t>(ceil_div(gpus, kRoundsInABatch));
  std::vector<Round> rounds;
  for (std::uint32_t turn = 0, offset = 0; turn < span; offset = (offset + ++turn) % span) {
    const auto visited = static_cast<std::uint32_t>(rounds.size()) / gpus;
    for (std::uint32_t ahead = 0; ahead < gpus && offset < nodes; ++ahead) {
      const std::uint32_t base = nodes == 1 ? ahead : visited * batches + ahead / kRoundsInABatch;
      rounds.push_back({offset, ahead, reversed(base, send_channels(comm))});
    }
  }
  return rounds;
}

/// Adds the two ends of one channel's part of a send. `like` has what they share.
void add_send(Schedule& schedule, const workload::Blocks& blocks, std::uint32_t from,
              std::uint32_t to, std::uint32_t part, std::uint32_t peers, WarpGroup like) {
  const Communicator& comm = *schedule.comm;
  const bool is_near = comm.node_of(from) == comm.node_of(to);
  like.protocol = is_near && from != to ? schedule.choice.protocol : Protocol::Simple;
  const std::uint64_t slot = slot_bytes(like.protocol, comm.system.config);
  const Loops loops{
      schedule.share(blocks.bytes(from, to), part),
      is_near ? std::min(slot, comm.nodes() > 1 ? 128_KiB : 512_KiB) : schedule.choice.chunk};
  like.steps = loops.count();
  if (like.steps == 0) return;
  const auto steps = [&](Move move) {
    return [loops, move, output = blocks.output(from, to),
            input = blocks.input(from, to)](std::uint64_t loop) {
      Step step{{move}};
      const Extent chunk = loops.whole(loop);
      step.moves[0].extent = {output + chunk.address, chunk.bytes};
      step.moves[0].input_offset = input + chunk.address;
      return step;
    };
  };
  WarpGroup sender = like;
  if (from == to) {
    sender.warps *= 2;
    sender.step = steps({.source = Move::Source::Input, .sink = Move::Sink::Output});
    return schedule.add(from, std::move(sender));
  }
  const std::uint32_t slots = is_near ? kSlots : std::min(kSlots, kSharedSlots / peers);
  const Schedule::Ends ends = schedule.connect(
      from, to, {like.channel, like.steps, loops.max_bytes(), slots, like.protocol});
  sender.sends = {ends.sender};
  sender.step = steps({.source = Move::Source::Input, .to = 1});
  schedule.add(from, std::move(sender));
  like.receives = {ends.receiver};
  like.step = steps({.from = 1, .sink = Move::Sink::Output});
  schedule.add(to, std::move(like));
}

}  // namespace

void schedule_sends(Schedule& schedule, const workload::Collective& coll) {
  const Communicator& comm = *schedule.comm;
  workload::Collective sized = coll;
  sized.bytes = schedule.bytes;
  const workload::Blocks blocks(sized);
  schedule.output_bytes = blocks.half();
  const std::vector<std::uint32_t>& ranks = comm.layout().ranks;
  const std::uint32_t gpus = comm.layout().is_even() ? comm.layout().length(0) : 1;
  const std::vector<Round> rounds =
      blocks.is_shift() ? std::vector<Round>(1) : rounds_of(comm, gpus);

  const std::uint32_t channels = send_channels(comm);
  std::vector<std::uint32_t> dealt(channels);
  for (const Round& round : rounds) {
    for (std::uint32_t part = 0; part < schedule.choice.channels; ++part)
      ++dealt[(round.first_channel + part) % channels];
  }
  std::vector<std::uint32_t> added(channels);
  for (const Round& round : rounds) {
    for (std::uint32_t part = 0; part < schedule.choice.channels; ++part) {
      const std::uint32_t channel = (round.first_channel + part) % channels;
      const std::uint32_t batch = added[channel]++ / kRoundsInABatch;
      const std::uint32_t peers =
          std::min(kRoundsInABatch, dealt[channel] - batch * kRoundsInABatch);
      for (std::uint32_t place = 0; place < comm.ranks(); ++place) {
        const std::uint32_t ahead =
            (place / gpus + round.nodes) * gpus + (place + round.gpus) % gpus;
        const std::uint32_t to =
            blocks.is_shift() ? (ranks[place] + 1) % comm.ranks() : ranks[ahead % comm.ranks()];
        add_send(schedule, blocks, ranks[place], to, part, peers,
                 {.warps = kWarps / (2.0 * peers), .channel = channel, .batch = batch});
      }
    }
  }
  schedule.loop_bytes = !coll.shares.empty() ? 0
                                             : schedule.choice.chunk * schedule.choice.channels *
                                                   (blocks.is_shift() ? 1 : comm.ranks());
  schedule.depth = kSlots;
  schedule.expect = [](const workload::Collective& call, const auto& visit) {
    workload::pairwise_method().for_each_expectation(call, visit);
  };
}

}  // namespace weft::libraries::nccl
