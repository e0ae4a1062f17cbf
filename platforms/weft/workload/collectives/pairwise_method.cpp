#include "weft/workload/collectives/methods.h"

#include <algorithm>

#include "weft/workload/collectives/blocks.h"

namespace weft::workload {
namespace {

/// Sends a chunk to each peer in turn. Rank k starts with rank k + 1, which avoids an incast.
class PairwiseProgram final : public Program {
 public:
  explicit PairwiseProgram(const Call& call)
      : call_(call),
        blocks_(call.coll),
        send_step_(blocks_.first_step()),
        receive_step_(send_step_) {}

  void start(OperationGraph& graph) override {
    for (std::uint32_t added = 0; added < call_.coll.chunks_in_flight && send_next(graph); ++added)
      continue;
    receive_next(graph);
  }

  void resume(OperationGraph& graph, std::uint64_t note) override {
    if (note == kReceived) return receive_next(graph);
    send_next(graph);
  }

 private:
  enum Note : std::uint8_t { kSent, kReceived };

  bool send_next(OperationGraph& graph) {
    const Collective& coll = call_.coll;
    while (true) {
      if (send_step_ > blocks_.last_step()) {
        if (!std::exchange(has_more_, false)) return false;
        send_step_ = blocks_.first_step();
        offset_ += coll.chunk_bytes;
      }
      const std::uint32_t from = call_.rank;
      const std::uint32_t to = (from + send_step_++) % coll.ranks();
      if (offset_ >= blocks_.bytes(from, to)) continue;
      const std::uint64_t bytes = std::min(coll.chunk_bytes, blocks_.bytes(from, to) - offset_);
      has_more_ |= offset_ + bytes < blocks_.bytes(from, to);
      const std::uint64_t input = blocks_.input(from, to) + offset_;
      const std::uint64_t output = call_.address + blocks_.output(from, to) + offset_;
      const Extent source{to == from ? output : call_.address + blocks_.half() + input, bytes};
      OperationId last = graph.add(Load{source, input});
      if (to != from) {
        last = graph.add_overhead(coll.message_overhead, last);
        const auto channel = static_cast<std::uint32_t>(offset_ / coll.chunk_bytes % coll.channels);
        last = graph.add(Write{.host = coll.hosts[to],
                               .extent = source,
                               .tag = coll.first_tag + from,
                               .stream = coll.first_stream + channel,
                               .remote_address = output},
                         {last});
      }
      graph.watch(last, *this, kSent);
      return true;
    }
  }

  void receive_next(OperationGraph& graph) {
    const Collective& coll = call_.coll;
    while (receive_step_ <= blocks_.last_step()) {
      const std::uint32_t from = (call_.rank + coll.ranks() - receive_step_++) % coll.ranks();
      const std::uint64_t bytes = blocks_.bytes(from, call_.rank);
      if (from != call_.rank && bytes > 0)
        return graph.await(Receive{coll.hosts[from], coll.first_tag + from, bytes}, *this,
                           kReceived);
    }
  }

  Call call_;
  Blocks blocks_;
  std::uint32_t send_step_;
  std::uint32_t receive_step_;
  std::uint64_t offset_ = 0;
  bool has_more_ = false;
};

template <class Visit>
void for_each_block(const Collective& coll, const Blocks& blocks, Visit visit) {
  for (std::uint32_t from = 0; from < coll.ranks(); ++from) {
    for (std::uint32_t step = blocks.first_step(); step <= blocks.last_step(); ++step)
      visit(from, (from + step) % coll.ranks());
  }
}

class PairwiseMethod final : public Method {
 public:
  std::uint64_t footprint(const Collective& coll) const override { return 2 * Blocks(coll).half(); }
  std::uint64_t tags(const Collective& coll) const override { return coll.ranks(); }

  double bytes_moved(const Collective& coll) const override {
    return static_cast<double>(coll.bytes) *
           (coll.ranks() - (Blocks(coll).is_shift() && coll.ranks() > 1 ? 0 : 1));
  }

  void for_each_pair(const Collective& coll, const VisitPair& visit) const override {
    for_each_block(coll, Blocks(coll), [&](std::uint32_t from, std::uint32_t to) {
      if (from != to) visit(from, to);
    });
  }

  std::unique_ptr<Program> program(const Call& call) const override {
    return std::make_unique<PairwiseProgram>(call);
  }

  Extent result(const Collective& coll, std::uint32_t /*rank*/) const override {
    return {0, Blocks(coll).half()};
  }

  void for_each_expectation(const Collective& coll, const VisitExpectation& visit) const override {
    const Blocks blocks(coll);
    for_each_block(coll, blocks, [&](std::uint32_t from, std::uint32_t to) {
      visit({{blocks.output(from, to), blocks.bytes(from, to)},
             blocks.input(from, to),
             copy_of(from),
             {to}});
    });
  }
};

}  // namespace

const Method& pairwise_method() {
  static const PairwiseMethod method;
  return method;
}

}  // namespace weft::workload
