#include "weft/workload/collectives/methods.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <map>
#include <numeric>

#include "weft/workload/collectives/expressions.h"
#include "weft/workload/collectives/slicing.h"

namespace weft::workload {
namespace {

std::uint32_t input_of(std::uint32_t rank, std::uint64_t offset) {
  return static_cast<std::uint32_t>(mix(rank * 1'000'003ULL + offset));
}

/// Runs every rank's operations in a seeded order, so that writes land early and are read late.
class Playground {
 public:
  Playground(const Collective& coll, Seed seed) : coll_(coll), random_(seed), ranks_(coll.ranks()) {
    for (std::uint32_t rank = 0; rank < coll.ranks(); ++rank) {
      ranks_[rank].memory.resize(method_of(coll).footprint(coll) / 4);
      ranks_[rank].program = method_of(coll).program({coll, rank, 0});
      ranks_[rank].program->start(ranks_[rank].graph);
    }
    while (step()) continue;
  }

  bool finished() const {
    return std::all_of(ranks_.begin(), ranks_.end(),
                       [](const Rank& rank) { return rank.graph.size() == 0; });
  }
  std::uint32_t at(std::uint32_t rank, std::uint64_t offset) const {
    return ranks_[rank].memory.at(offset / 4);
  }
  std::size_t peak_operations() const { return ranks_[0].graph.peak_size(); }

  std::uint64_t written = 0;
  std::map<std::pair<std::uint32_t, std::uint32_t>, std::uint64_t> by_pair;

 private:
  struct Rank {
    OperationGraph graph;
    std::unique_ptr<Program> program;
    std::vector<std::uint32_t> memory;
    std::map<std::uint32_t, std::uint64_t> arrived;
  };

  bool step() {
    for (std::uint32_t rank = 0; rank < ranks_.size(); ++rank) {
      while (const auto id = ranks_[rank].graph.take_ready()) running_.emplace_back(rank, *id);
    }
    const std::size_t first = random_.below(running_.size());
    for (std::size_t tried = 0; tried < running_.size(); ++tried) {
      const std::size_t index = (first + tried) % running_.size();
      const auto [rank, id] = running_[index];
      if (!carry_out(rank, ranks_[rank].graph[id])) continue;
      running_[index] = running_.back();
      running_.pop_back();
      ranks_[rank].graph.finish(id);
      return true;
    }
    return false;
  }

  bool carry_out(std::uint32_t rank, const Operation& operation) {
    std::vector<std::uint32_t>& memory = ranks_[rank].memory;
    const auto each = [](Extent extent, auto visit) {
      for (std::uint64_t done = 0; done < extent.bytes; done += 4)
        visit((extent.address + done) / 4, done);
    };
    if (const auto* load = std::get_if<Load>(&operation)) {
      each(load->extent,
           [&](auto word, auto done) { memory.at(word) = input_of(rank, load->offset + done); });
    } else if (const auto* combine = std::get_if<Combine>(&operation)) {
      each(combine->extent, [&](auto word, auto done) {
        memory.at(word) +=
            combine->operand ? at(rank, *combine->operand + done) : input_of(rank, 4 * word);
      });
    } else if (const auto* write = std::get_if<Write>(&operation)) {
      Rank& peer = ranks_[write->host];
      each(write->extent, [&](auto word, auto done) {
        peer.memory.at((write->remote_address.value() + done) / 4) = memory.at(word);
      });
      peer.arrived[write->tag.value()] += std::max<std::uint64_t>(write->extent.bytes, 1);
      written += write->extent.bytes;
      by_pair[{rank, write->host}] += write->extent.bytes;
    } else if (const auto* receive = std::get_if<Receive>(&operation)) {
      EXPECT_LT(receive->tag, method_of(coll_).tags(coll_));
      return ranks_[rank].arrived[receive->tag] == std::max<std::uint64_t>(receive->bytes, 1);
    }
    return true;
  }

  const Collective& coll_;
  RandomStream random_;
  std::vector<Rank> ranks_;
  std::vector<std::pair<std::uint32_t, OperationId>> running_;
};

Collective make(const CollectiveKind* kind, std::string_view algorithm, std::uint32_t servers,
                std::uint32_t gpus, std::uint64_t bytes, std::uint32_t channels = 1,
                std::uint32_t root = 0) {
  Collective coll{kind,
                  find_row(kAlgorithms, algorithm),
                  {DataType::Int32},
                  bytes,
                  std::vector<std::uint32_t>(std::size_t{servers} * gpus),
                  root};
  std::iota(coll.hosts.begin(), coll.hosts.end(), 0);
  for (const std::uint32_t rank : coll.hosts) {
    coll.layout.ranks.push_back(rank);
    if (rank % gpus == gpus - 1) coll.layout.end_group();
  }
  coll.channels = channels;
  coll.chunk_bytes = 16;
  coll.chunks_in_flight = 4;
  order_ranks(coll);
  return coll;
}

/// What nccl-tests would find at an offset of a rank's result, if anything is defined there.
std::optional<std::uint32_t> definition(const Collective& coll, std::uint32_t rank,
                                        std::uint64_t offset) {
  const std::uint64_t part = coll.bytes / coll.ranks();
  const auto owner = static_cast<std::uint32_t>(coll.kind->has_equal_parts() ? offset / part : 0);
  if (coll.kind == kBroadcast) return input_of(coll.root, offset);
  if (coll.kind == kAllGather) return input_of(owner, offset);
  if (coll.kind == kAllToAll) return input_of(owner, rank * part + offset % part);
  if (coll.kind->name == "sendrecv")
    return input_of((rank + coll.ranks() - 1) % coll.ranks(), offset);
  if (coll.kind == kReduce ? rank != coll.root : coll.kind == kReduceScatter && rank != owner)
    return std::nullopt;
  EXPECT_TRUE(coll.kind->reduces) << coll.kind->name << " needs a definition here";
  std::uint32_t sum = 0;
  for (std::uint32_t other = 0; other < coll.ranks(); ++other) sum += input_of(other, offset);
  return sum;
}

TEST(Methods, GiveTheDefinedResultInAnyOrderOfEvents) {
  std::vector<std::pair<const CollectiveKind*, std::string_view>> abilities;
  for (const CollectiveKind& kind : kCollectives) {
    for (const std::string_view algorithm : kind.algorithms) {
      if (algorithm.empty()) break;
      ASSERT_NE(find_row(kAlgorithms, algorithm), nullptr) << kind.name << " by " << algorithm;
      if (!find_row(kAlgorithms, algorithm)->is_in_network)
        abilities.emplace_back(&kind, algorithm);
    }
  }
  RandomStream random(Seed{7});
  const auto draw = [&](std::uint32_t min, std::uint32_t max) {
    return min + static_cast<std::uint32_t>(random.below(max - min + 1));
  };
  for (std::uint32_t round = 0; round < 1000; ++round) {
    const auto& [kind, algorithm] = abilities[round % abilities.size()];
    const std::uint32_t servers = draw(1, 7);
    const std::uint32_t gpus = draw(1, 3);
    const std::uint32_t ranks = servers * gpus;
    const std::uint64_t elements = kind == kBarrier          ? 0
                                   : kind->has_equal_parts() ? ranks * draw(0, 20)
                                                             : draw(0, 20 * ranks);
    const Collective coll =
        make(kind, algorithm, servers, gpus, 4 * elements, draw(1, 4), draw(0, ranks - 1));
    SCOPED_TRACE(describe(coll));
    const Playground played(coll, Seed{round});
    ASSERT_TRUE(played.finished());
    for (std::uint32_t rank = 0; rank < ranks; ++rank) {
      for (std::uint64_t offset = 0; offset < coll.bytes; offset += 4) {
        ASSERT_EQ(played.at(rank, offset),
                  definition(coll, rank, offset).value_or(played.at(rank, offset)))
            << rank << " at " << offset;
      }
    }
    std::uint64_t checked = 0;
    method_of(coll).for_each_expectation(coll, [&](const Expectation& expected) {
      checked += expected.extent.bytes * expected.holders.size();
    });
    ASSERT_EQ(checked, coll.bytes * (kind == kReduce || kind == kReduceScatter ? 1 : ranks));
  }
}

TEST(Methods, EveryAllReduceSendsTheTextbookShareWithAFewOperationsAlive) {
  for (const char* algorithm : {"ring", "tree", "halving-doubling", "hierarchical"}) {
    const Collective coll = make(kAllReduce, algorithm, 4, 2, 16_KiB, 2);
    const Playground played(coll, Seed{1});
    EXPECT_EQ(played.written, 2 * 16_KiB * 7);
    EXPECT_LE(played.peak_operations(), 100U);  // of thousands
  }
}

TEST(Methods, TwoTreesLoadNoRankWithMoreThanTwiceTheVector) {
  for (const std::uint32_t ranks : {8, 13, 32}) {
    const Collective coll = make(kAllReduce, "tree", ranks, 1, 1024, 2);
    std::vector<std::uint64_t> sent(ranks);
    const Playground played(coll, Seed{1});
    for (const auto& [pair, bytes] : played.by_pair) sent[pair.first] += bytes;
    EXPECT_EQ(*std::max_element(sent.begin(), sent.end()), 2 * coll.bytes) << ranks;
  }
}

TEST(Methods, RingsLeaveAServerEquallyByEachGpuAndStayOnItsRail) {
  for (const std::uint32_t servers : {2, 3, 4, 5}) {
    const Collective coll = make(kAllGather, "ring", servers, 4, std::uint64_t{256} * servers, 4);
    std::uint32_t crossings = 0;
    const Playground played(coll, Seed{1});
    for (const auto& [pair, bytes] : played.by_pair) {
      if (pair.first / 4 == pair.second / 4) continue;
      ++crossings;
      EXPECT_EQ(pair.first % 4, pair.second % 4);
      EXPECT_EQ(bytes, 16 * (coll.ranks() - 1));
    }
    EXPECT_EQ(crossings, coll.ranks());
  }
}

TEST(Methods, ASkewedExchangeAndItsReturnAreEachOthersMirror) {
  Collective coll = make(kAllToAll, "pairwise", 3, 1, 120);
  coll.shares = {80, 40, 0};
  const Playground there(coll, Seed{1});
  EXPECT_EQ(there.by_pair.at({2, 0}), 80U);
  EXPECT_EQ(there.at(1, 2 * 40), input_of(2, 80));
  coll.from_experts = true;
  const Playground back(coll, Seed{1});
  for (const auto& [pair, bytes] : there.by_pair)
    EXPECT_EQ(back.by_pair.at({pair.second, pair.first}), bytes);
  EXPECT_EQ(back.at(2, 80), input_of(1, 2 * 40));
}

TEST(Expressions, GiveAnOrderOnlyForEachRankOnce) {
  Expressions symbols;
  const Expressions::Id pair = symbols.combine(symbols.input(2, 5), symbols.input(1, 5));
  const auto first_rank = [&](Expressions::Id value) {
    return symbols.order_of(value, 3, 5).steps.front().front().index;
  };
  EXPECT_EQ(first_rank(symbols.combine(pair, symbols.input(0, 5))), 2U);
  EXPECT_EQ(first_rank(pair), 0U);
  EXPECT_EQ(first_rank(symbols.combine(pair, symbols.input(1, 5))), 0U);
  EXPECT_EQ(first_rank(symbols.combine(pair, symbols.input(0, 4))), 0U);
  EXPECT_EQ(first_rank(symbols.combine(pair, Expressions::kUndefined)), 0U);
}

}  // namespace
}  // namespace weft::workload
