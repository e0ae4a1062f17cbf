#include "readers/executor.h"

#include <algorithm>
#include <map>
#include <set>

#include "readers/soundness.h"
#include "weft/reduce/arithmetic.h"
#include "weft/workload/seeded_data.h"

namespace weft::test {
namespace {

using namespace workload;
using Bytes = std::span<std::uint8_t>;

constexpr std::uint64_t kAddress = 4096;
constexpr std::uint32_t kFirstHost = 10;

class Executor {
 public:
  Executor(const CustomAlgorithm& algorithm, const Collective& job, Seed seed)
      : algorithm_(algorithm), job_(job), seed_(seed), ranks_(job.ranks()) {
    algorithm.method->for_each_pair(job, [&](auto from, auto to) { pairs_.emplace(from, to); });
    for (std::uint32_t rank = 0; rank < job.ranks(); ++rank) {
      ranks_[rank].memory.resize(algorithm.method->footprint(job));
      ranks_[rank].program = algorithm.method->program({job, rank, kAddress});
      pending_.emplace_back(rank, kNoOperation);
    }
  }

  Execution run() {
    RandomStream random(seed_);
    while (!pending_.empty()) {
      std::swap(pending_.back(), pending_[random.below(pending_.size())]);
      const auto [rank, id] = pending_.back();
      pending_.pop_back();
      OperationGraph& graph = ranks_[rank].graph;
      if (id == kNoOperation) {
        ranks_[rank].program->start(graph);
      } else if (perform(rank, id)) {
        graph.finish(id);
      }
      while (const auto ready = graph.take_ready()) pending_.emplace_back(rank, *ready);
    }
    for (const Rank& rank : ranks_) require(rank.graph.size() == 0, "a rank is stuck");
    require(static_cast<double>(result_.written_bytes) == algorithm_.method->bytes_moved(job_),
            "bytes_moved");
    algorithm_.method->for_each_expectation(job_, [&](const Expectation& each) { check(each); });
    return result_;
  }

 private:
  struct Rank {
    std::vector<std::uint8_t> memory;
    OperationGraph graph;
    std::unique_ptr<Program> program;
    std::map<std::uint32_t, std::uint64_t> arrived;  // bytes by tag
    std::map<std::uint32_t, OperationId> waiting;
  };

  Bytes at(std::uint32_t rank, std::uint64_t address, std::uint64_t bytes) {
    std::vector<std::uint8_t>& memory = ranks_.at(rank).memory;
    require(address >= kAddress && address - kAddress + bytes <= memory.size(), "the footprint");
    return Bytes(memory).subspan(address - kAddress, bytes);
  }

  static void copy(Bytes from, Bytes to) { std::copy(from.begin(), from.end(), to.begin()); }

  bool perform(std::uint32_t rank, OperationId id) {
    const Operation operation = ranks_[rank].graph[id];
    const auto own = [&](Extent extent) { return at(rank, extent.address, extent.bytes); };
    if (const auto* load = std::get_if<Load>(&operation)) {
      rank_input(seed_, rank, job_.reduction).fill(load->offset, own(load->extent));
    } else if (const auto* move = std::get_if<Copy>(&operation)) {
      copy(own({move->from, move->extent.bytes}), own(move->extent));
    } else if (const auto* sum = std::get_if<Combine>(&operation)) {
      const std::span<const std::uint8_t> terms[] = {
          own(sum->extent), own({sum->operand.value_or(0), sum->extent.bytes})};
      reduce(sum->reduction, terms, own(sum->extent));
    } else if (const auto* write = std::get_if<Write>(&operation)) {
      deliver(rank, *write);
    } else if (const auto* receive = std::get_if<Receive>(&operation)) {
      if (!ranks_[rank].arrived.contains(receive->tag)) {
        ranks_[rank].waiting[receive->tag] = id;
        return false;
      }
      require(ranks_[rank].arrived[receive->tag] == receive->bytes, "a message's size");
    } else {
      result_.delays += std::get<Delay>(operation).duration;
    }
    return true;
  }

  void deliver(std::uint32_t rank, const Write& write) {
    const std::uint32_t peer = write.host - kFirstHost;
    const std::uint32_t tag = write.tag.value_or(0);
    const auto [address, bytes] = write.extent;
    copy(at(rank, address, bytes), at(peer, write.remote_address.value_or(address), bytes));
    require(pairs_.contains({rank, peer}), "for_each_pair");
    require(tag - job_.first_tag < algorithm_.method->tags(job_), "a tag's range");
    require(write.stream.value_or(0) - job_.first_stream < algorithm_.streams, "a stream's range");
    require(ranks_[peer].arrived.emplace(tag, bytes).second, "a tag is used once");
    if (const auto waiter = ranks_[peer].waiting.extract(tag)) {
      pending_.emplace_back(peer, waiter.mapped());
    }
    result_.written_bytes += bytes;
    ++result_.writes;
  }

  void check(const Expectation& expected) {
    const std::size_t count = expected.extent.bytes / sizeof(float);
    std::vector<std::vector<float>> steps;
    for (const std::vector<ReductionOrder::Term>& terms : expected.order.steps) {
      std::vector<float> total(count);
      for (const ReductionOrder::Term term : terms) {
        std::vector<float> values = term.is_rank ? std::vector<float>(count) : steps[term.index];
        if (term.is_rank) {
          rank_input(seed_, term.index, job_.reduction)
              .fill(expected.input_offset,
                    {reinterpret_cast<std::uint8_t*>(values.data()), expected.extent.bytes});
        }
        for (std::size_t index = 0; index < count; ++index) total[index] += values[index];
      }
      steps.push_back(std::move(total));
    }
    const auto* const right = reinterpret_cast<const std::uint8_t*>(steps.back().data());
    for (const std::uint32_t rank : expected.holders) {
      const Bytes held = at(rank, kAddress + expected.extent.address, expected.extent.bytes);
      for (std::size_t index = 0; index < held.size(); ++index) {
        result_.wrong_bytes += held[index] != right[index] ? 1 : 0;
      }
      result_.checked_bytes += held.size();
    }
  }

  const CustomAlgorithm& algorithm_;
  const Collective& job_;
  Seed seed_;
  std::vector<Rank> ranks_;
  std::vector<std::pair<std::uint32_t, OperationId>> pending_;
  std::set<std::pair<std::uint32_t, std::uint32_t>> pairs_;
  Execution result_;
};

}  // namespace

Execution execute(const CustomAlgorithm& algorithm, std::uint64_t bytes, std::uint64_t slice_bytes,
                  Seed seed) {
  Collective job{.kind = algorithm.kind, .bytes = bytes};
  job.first_tag = 100;
  job.chunk_bytes = slice_bytes;
  job.first_stream = 5;
  job.message_overhead = 1_ns;
  job.chunks_in_flight = 2;
  for (std::uint32_t rank = 0; rank < algorithm.ranks; ++rank)
    job.hosts.push_back(kFirstHost + rank);
  return Executor(algorithm, job, seed).run();
}

}  // namespace weft::test
