#include "weft/workload/libraries/nccl/kernel.h"

#include <map>

#include "weft/workload/libraries/nccl/data_path.h"
#include "weft/workload/libraries/nccl/proxy.h"
#include "weft/workload/libraries/nccl/thread_block.h"

namespace weft::libraries::nccl {
namespace {

using workload::CriticalPath;
using workload::OperationGraph;
using workload::TimeSplit;
using Medium = Connection::Medium;

/// LL's lines stream from GPU to GPU. The model moves them in a few pieces of whole passes.
constexpr std::uint64_t kMaxPieces = 4;
constexpr std::uint64_t kCredit = kMaxPieces;  // in place of a piece, in a message's name
constexpr std::uint64_t kUnused = ~std::uint64_t{0};

/// A group of warps as it runs.
struct Warps {
  enum class Phase : std::uint8_t { Wait, Copy, Post };
  using ByConnection = boost::container::small_vector<std::uint64_t, 3>;

  const WarpGroup* group = nullptr;
  ByConnection received;  // messages so far
  ByConnection sent;
  CriticalPath::History history;
  Phase phase = Phase::Wait;
  std::uint32_t pending = 0;  // operations that it waits for
  std::uint64_t index = 0;    // of its step
  std::uint64_t piece = 0;
  Time fence_ends{0};

  Step step;
  ByConnection in_bytes;  // of the step's messages, or kUnused
  ByConnection out_bytes;
  std::uint64_t bytes = 0;
  std::uint64_t piece_bytes = 0;

  Extent current_piece() const { return piece_of({0, bytes}, piece, piece_bytes); }
  bool is_at_last_piece() const { return (piece + 1) * piece_bytes >= bytes; }
};

class Kernel final : public workload::Program {
 public:
  Kernel(const Schedule& schedule, const workload::Call& call)
      : schedule_(schedule),
        system_(schedule.comm->system),
        call_(call),
        // The data of a first call must not be taken for that of the next, which has none.
        first_tag_(call.coll.first_tag +
                   (call.address >= workload::kRepeatsBase ? schedule.tags() : 0)),
        proxy_(schedule, call_, first_tag_),
        data_(schedule, call_),
        now_(call.launched) {}

  void start(OperationGraph& graph) override {
    const CriticalPath::History launch{.at = now_,
                                       .start = call_.joined,
                                       .split = {.launch = now_ - call_.joined},
                                       .rank = call_.rank};
    all_.reserve(schedule_.groups[call_.rank].size());
    for (const WarpGroup& group : schedule_.groups[call_.rank]) {
      all_.push_back({&group, Warps::ByConnection(group.receives.size()),
                      Warps::ByConnection(group.sends.size())});
      channels_[group.channel].waiting[group.batch].push_back(&all_.back());
    }
    if (call_.path != nullptr) call_.path->finish(launch);
    for (auto& [number, channel] : channels_) start_batch(graph, channel, launch);
  }

  void resume(OperationGraph& graph, std::uint64_t note) override {
    now_ = graph.now();
    Warps& warps = all_[note >> 8];
    if (call_.path != nullptr) trace_wait(warps, note & 0xff);
    if (--warps.pending == 0) advance(graph, warps);
  }

 private:
  // What a group waits for. Each of the first two is followed by one for each connection.
  static constexpr std::uint64_t kMessage = 0;
  static constexpr std::uint64_t kSlot = 32;
  static constexpr std::uint64_t kCounter = 64;
  static constexpr std::uint64_t kWork = 65;

  struct Channel {
    std::size_t running = 0;
    std::map<std::uint32_t, std::vector<Warps*>> waiting;  // by batch
  };

  const Connection& connection(std::uint32_t index) const { return schedule_.connections[index]; }
  static std::uint64_t name_of(std::uint64_t connection, std::uint64_t message,
                               std::uint64_t piece) {
    return connection << 40 | message << 3 | piece;
  }
  std::uint64_t name_of_count(std::uint32_t counter, std::uint64_t step) const {
    return name_of(schedule_.connections.size() + counter, step, 0);
  }

  workload::OperationId await(OperationGraph& graph, Warps& warps, std::uint64_t what,
                              const workload::Operation& operation,
                              workload::OperationId after = workload::kNoOperation) {
    const workload::OperationId id = graph.add(operation, {after});
    graph.watch(id, *this, static_cast<std::uint64_t>(&warps - all_.data()) << 8 | what);
    ++warps.pending;
    return id;
  }

  void advance(OperationGraph& graph, Warps& warps) {
    while (warps.pending == 0 && warps.index < warps.group->steps) {
      switch (warps.phase) {
        case Warps::Phase::Wait:
          if (warps.piece == 0) begin_step(warps);
          wait(graph, warps);
          warps.phase = Warps::Phase::Copy;
          break;
        case Warps::Phase::Copy:
          copy(graph, warps);
          warps.phase = Warps::Phase::Post;
          break;
        case Warps::Phase::Post:
          post(graph, warps);
          warps.phase = Warps::Phase::Wait;
      }
    }
    if (warps.pending == 0) end_group(graph, warps);
  }

  void begin_step(Warps& warps) const {
    const WarpGroup& group = *warps.group;
    warps.step = group.step(warps.index);
    warps.in_bytes.assign(group.receives.size(), kUnused);
    warps.out_bytes.assign(group.sends.size(), kUnused);
    warps.bytes = 0;
    for (const Move& move : warps.step.moves) {
      warps.bytes += move.extent.bytes;
      const auto add = [&move](Warps::ByConnection& sizes, std::uint32_t used) {
        for (std::size_t index = 0; index < sizes.size(); ++index) {
          if ((used >> index & 1) != 0)
            sizes[index] = (sizes[index] == kUnused ? 0 : sizes[index]) + move.extent.bytes;
        }
      };
      add(warps.in_bytes, move.from);
      add(warps.out_bytes, move.to);
    }
    warps.piece_bytes =
        group.protocol == Protocol::Simple
            ? warps.bytes
            : round_up(ceil_div(warps.bytes, kMaxPieces), format_of(group.protocol).block_pass());
  }

  void wait(OperationGraph& graph, Warps& warps) {
    const WarpGroup& group = *warps.group;
    const Format format = format_of(group.protocol);
    const bool is_simple = group.protocol == Protocol::Simple;
    for (std::size_t index = 0; index < group.receives.size(); ++index) {
      const Connection& from = connection(group.receives[index]);
      const std::uint64_t bytes =
          from.cuts_through() ? warps.current_piece().bytes : warps.in_bytes[index];
      if (warps.in_bytes[index] == kUnused || (!is_simple && bytes == 0) ||
          (warps.piece > 0 && !from.cuts_through()))
        continue;
      const bool is_counted = is_simple && from.medium != Medium::Network;
      await(graph, warps, kMessage + index,
            workload::Receive{call_.coll.hosts[from.from],
                              first_tag_ + from.tag + from.slot(warps.received[index]),
                              is_counted ? 0 : format.wire_bytes(bytes)});
    }
    if (warps.piece > 0) return;
    for (std::size_t index = 0; index < group.sends.size(); ++index) {
      const Connection& to = connection(group.sends[index]);
      if (warps.out_bytes[index] == kUnused || !to.awaits_offer(warps.sent[index])) continue;
      await(graph, warps, kSlot + index,
            workload::Receive{call_.coll.hosts[to.to], first_tag_ + to.credit_tag,
                              to.medium == Medium::Network ? kClearToSendBytes : 0});
    }
    if (group.waits_for) {
      await(graph, warps, kCounter,
            workload::Receive{call_.coll.hosts[call_.rank],
                              first_tag_ + schedule_.counters[*group.waits_for].tag});
    }
  }

  // The stores to other GPUs go out during the copy.
  void copy(OperationGraph& graph, Warps& warps) {
    const WarpGroup& group = *warps.group;
    const Extent piece = warps.current_piece();
    if (call_.memory != nullptr)
      data_.run(group, warps.step, piece, {warps.received.data(), warps.received.size()},
                {warps.sent.data(), warps.sent.size()});
    // A fence drains all of its SM's stores, so the next copy cannot hide it.
    Time before = std::max(warps.fence_ends - now_, 0_ps) + barrier_time(schedule_, group);
    if (warps.piece == 0 && group.warps > 0 && !group.sends.empty())
      before += call_.coll.message_overhead;
    const Time copying = copy_time(schedule_, group, warps.step, piece.bytes);
    const Time end = std::max(now_ + before + copying, cross_pcie(warps));
    if (group.protocol != Protocol::Simple) stream_lines(graph, warps, end - copying);
    warps.history.spend(&TimeSplit::gpu, end);
    if (end > now_) await(graph, warps, kWork, wait_for(end - now_));
    if (group.protocol != Protocol::Simple) return;

    workload::OperationId ready = workload::kNoOperation;
    const auto store = [&](const workload::Write& write) {
      if (ready == workload::kNoOperation) ready = graph.add(wait_for(before));
      await(graph, warps, kWork, write, ready);
    };
    for (std::size_t index = 0; index < group.sends.size(); ++index) {
      const Connection& to = connection(group.sends[index]);
      const std::uint64_t bytes = warps.out_bytes[index];
      if (to.medium == Medium::NvLink && bytes != kUnused && bytes > 0)
        store(write_to(to, warps.sent[index], {0, bytes}));
    }
    if (warps.step.multimem_bytes == 0) return;
    // NVSwitch takes as much from each GPU as it gives back, so the GPU writes that to itself.
    const std::uint64_t data = warps.step.multimem_bytes;
    const auto bytes =
        static_cast<std::uint64_t>(static_cast<double>(data) * system_.multimem_bytes);
    store({.host = call_.coll.hosts[call_.rank],
           .extent = {workload::kRepeatsBase, bytes},
           .request_bytes = static_cast<std::uint32_t>(bytes - data)});
  }

  /// The next GPU starts on a piece as soon as the lines of its first pass arrive.
  void stream_lines(OperationGraph& graph, const Warps& warps, Time start) const {
    const WarpGroup& group = *warps.group;
    const Extent piece = warps.current_piece();
    const auto pass = static_cast<std::uint64_t>(group.warps * format_of(group.protocol).warp_pass);
    const Time leaves =
        start + copy_time(schedule_, group, warps.step, std::min(piece.bytes, pass));
    for (std::size_t index = 0; index < group.sends.size(); ++index) {
      const Connection& to = connection(group.sends[index]);
      if (!to.cuts_through() || warps.out_bytes[index] == kUnused || piece.bytes == 0) continue;
      graph.add_detached(write_to(to, warps.sent[index], piece),
                         graph.add_detached(wait_for(leaves - now_)));
      trace_send(warps, name_of(group.sends[index], warps.sent[index], warps.piece), leaves);
    }
  }

  /// Without GPUDirect, when a GPU is done with the slots in host memory that a step uses.
  Time cross_pcie(const Warps& warps) {
    if (!system_.host_link || warps.piece > 0) return now_;
    std::uint64_t bytes = 0;
    const auto add = [&](const WarpGroup::Connections& all, const Warps::ByConnection& sizes) {
      for (std::size_t index = 0; index < all.size(); ++index) {
        if (connection(all[index]).medium != Medium::NvLink && sizes[index] != kUnused)
          bytes += format_of(warps.group->protocol).wire_bytes(sizes[index]);
      }
    };
    add(warps.group->receives, warps.in_bytes);
    add(warps.group->sends, warps.out_bytes);
    if (bytes == 0) return now_;
    pcie_free_at_ = std::max(pcie_free_at_, now_) + system_.host_link->time_for(bytes);
    return pcie_free_at_ + system_.pcie_round_trip;
  }

  workload::Write write_to(const Connection& to, std::uint64_t message, Extent data) const {
    const Format format = format_of(to.protocol);
    const std::uint64_t offset =
        call_.address + to.slot(message) * to.slot_bytes + format.wire_bytes(data.address);
    workload::Write write{.host = call_.coll.hosts[to.to],
                          .extent = {offset + to.source, format.wire_bytes(data.bytes)},
                          .remote_address = offset + to.landing};
    if (to.cuts_through()) write.tag = first_tag_ + to.tag + to.slot(message);
    return write;
  }

  void notify(OperationGraph& graph, const std::uint32_t& rank, std::uint32_t tag,
              workload::OperationId after = workload::kNoOperation) const {
    graph.add(workload::Notify{call_.coll.hosts.data(), {&rank, 1}, first_tag_ + tag}, {after});
  }

  /// After a step's last piece, announces its messages.
  void post(OperationGraph& graph, Warps& warps) {
    if (!warps.is_at_last_piece()) {
      ++warps.piece;
      return;
    }
    const WarpGroup& group = *warps.group;
    const Time fence = fence_time(schedule_, group, warps.step);
    const workload::OperationId fenced =
        fence > 0_ps ? graph.add(wait_for(fence)) : workload::kNoOperation;
    warps.fence_ends = now_ + fence;
    for (std::size_t index = 0; index < group.sends.size(); ++index) {
      const Connection& to = connection(group.sends[index]);
      const std::uint64_t bytes = warps.out_bytes[index];
      if (bytes == kUnused) continue;
      const std::uint64_t message = warps.sent[index]++;
      if (to.cuts_through()) continue;
      Time leaves = warps.fence_ends;
      if (to.medium == Medium::NvLink)
        notify(graph, to.to, to.tag + to.slot(message), fenced);
      else
        leaves =
            proxy_.send(graph, now_, fence, to, message, format_of(to.protocol).wire_bytes(bytes));
      if (bytes > 0 || to.protocol == Protocol::Simple)
        trace_send(warps, name_of(group.sends[index], message, 0), warps.fence_ends, leaves);
    }
    if (group.adds_to) {
      const Counter& counter = schedule_.counters[*group.adds_to];
      const std::span<const std::uint32_t> gpus = schedule_.comm->members(counter.node);
      graph.add(workload::Notify{call_.coll.hosts.data(), gpus, first_tag_ + counter.tag,
                                 counter.writers, warps.index},
                {fenced});
      trace_send(warps, name_of_count(*group.adds_to, warps.index), warps.fence_ends, 0_ps,
                 static_cast<std::uint32_t>(gpus.size()));
    }
    end_step(graph, warps);
  }

  /// Frees a slot for `message`. The sender hears of it only if that is a message of this call.
  void offer(OperationGraph& graph, const Warps& warps, std::uint32_t index,
             std::uint64_t message) {
    const Connection& from = connection(index);
    const bool is_needed = message < from.messages;
    const bool is_far = from.medium == Medium::Network;
    const Time leaves = is_far ? proxy_.offer(graph, now_, from, is_needed) : now_;
    if (!is_needed) return;
    if (!is_far) notify(graph, from.from, from.credit_tag);
    trace_send(warps, name_of(index, message, kCredit), now_, leaves);
  }

  void end_step(OperationGraph& graph, Warps& warps) {
    const WarpGroup& group = *warps.group;
    for (std::size_t index = 0; index < group.receives.size(); ++index) {
      if (warps.in_bytes[index] == kUnused) continue;
      offer(graph, warps, group.receives[index],
            warps.received[index]++ + connection(group.receives[index]).slots);
    }
    warps.piece = 0;
    ++warps.index;
  }

  void end_group(OperationGraph& graph, const Warps& ended) {
    if (call_.path != nullptr) call_.path->finish(ended.history);
    Channel& channel = channels_.at(ended.group->channel);
    if (--channel.running == 0) start_batch(graph, channel, ended.history);
  }

  void start_batch(OperationGraph& graph, Channel& channel, const CriticalPath::History& history) {
    if (channel.waiting.empty()) return;
    const std::vector<Warps*> batch =
        std::move(channel.waiting.extract(channel.waiting.begin()).mapped());
    channel.running = batch.size();
    for (Warps* const warps : batch) {
      warps->history = history;
      for (const std::uint32_t index : warps->group->receives) {
        if (connection(index).is_offered_late) offer(graph, *warps, index, 0);
      }
      advance(graph, *warps);
    }
  }

  void trace_send(const Warps& warps, std::uint64_t name, Time leaves_gpu, Time leaves_proxy = 0_ps,
                  std::uint32_t receivers = 1) const {
    if (call_.path == nullptr) return;
    CriticalPath::History history = warps.history;
    history.spend(&TimeSplit::gpu, leaves_gpu);
    history.spend(&TimeSplit::proxy, leaves_proxy);
    call_.path->send(name, history, receivers);
  }

  void trace_wait(Warps& warps, std::uint64_t what) const {
    const WarpGroup& group = *warps.group;
    if (what == kWork) return warps.history.spend(&TimeSplit::nvlink, now_);
    if (what == kCounter)
      return call_.path->receive(name_of_count(group.waits_for.value(), warps.index), now_, true,
                                 warps.history);
    const bool is_slot = what >= kSlot;
    const std::uint32_t index = is_slot ? group.sends[what - kSlot] : group.receives[what];
    const std::uint64_t name = is_slot
                                   ? name_of(index, warps.sent[what - kSlot], kCredit)
                                   : name_of(index, warps.received[what],
                                             connection(index).cuts_through() ? warps.piece : 0);
    call_.path->receive(name, now_, connection(index).medium == Medium::NvLink, warps.history);
  }

  const Schedule& schedule_;
  const System& system_;
  workload::Call call_;
  std::uint32_t first_tag_;
  Proxy proxy_;
  DataPath data_;
  std::vector<Warps> all_;
  std::map<std::uint32_t, Channel> channels_;
  Time now_;
  Time pcie_free_at_{0};
};

}  // namespace

std::unique_ptr<workload::Program> make_kernel(const Schedule& schedule,
                                               const workload::Call& call) {
  return std::make_unique<Kernel>(schedule, call);
}

}  // namespace weft::libraries::nccl
