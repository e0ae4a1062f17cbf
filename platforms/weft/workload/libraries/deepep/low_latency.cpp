#include "weft/workload/libraries/deepep/deepep.h"

namespace weft::libraries::deepep {
namespace {

using workload::Collective;
using workload::OperationGraph;
using workload::OperationId;

class LowLatencyKernel final : public workload::Program {
 public:
  LowLatencyKernel(const Exchange& exchange, const workload::Call& call)
      : exchange_(exchange), coll_(call.coll), rank_(call.rank) {}

  void start(OperationGraph& graph) override {
    const std::uint32_t ranks = coll_.ranks(), token_bytes = exchange_.routing.token_bytes;
    std::uint64_t sent = 0, received = 0, most = 0;
    for (std::uint32_t other = 0; other < ranks; ++other) {
      sent += tokens(rank_, other);
      received += tokens(other, rank_);
      most = std::max(most, tokens(rank_, other));
    }
    // A dispatch reads each token once, and a combine each expert's result.
    const std::uint64_t own = rank_ < exchange_.routing.senders ? exchange_.routing.tokens : 0;
    const OperationId packed =
        graph.add_overhead(copy_time(exchange_.is_combine ? sent : own) + exchange_.gpu.fence_time,
                           workload::kNoOperation);
    // The tokens go to all peers in turn. An atomic add, which is an empty write here, ends them.
    for (std::uint64_t round = 0; round <= most; ++round) {
      for (std::uint32_t step = 1; step < ranks; ++step) {
        const std::uint32_t to = (rank_ + step) % ranks;
        if (round > tokens(rank_, to)) continue;
        graph.add(ExchangeMethod::write(coll_, to, round < tokens(rank_, to) ? token_bytes : 0, 0),
                  {packed});
      }
    }
    const std::uint64_t due = (received - tokens(rank_, rank_)) * token_bytes + ranks - 1;
    const OperationId arrived = graph.add(
        workload::Receive{coll_.hosts[(rank_ + 1) % ranks], coll_.first_tag, due}, {packed});
    graph.add_overhead(exchange_.gpu.kernel_time + exchange_.gpu.fence_time + copy_time(received),
                       arrived);
  }

  void resume(OperationGraph& /*graph*/, std::uint64_t /*note*/) override {}

 private:
  /// The mean, with its fraction dealt evenly among the ranks.
  std::uint64_t tokens(std::uint32_t from, std::uint32_t to) const {
    const workload::ExpertRouting& routing = exchange_.routing;
    if ((exchange_.is_combine ? to : from) >= routing.senders) return 0;
    const double mean = static_cast<double>(routing.tokens * routing.active) *
                        exchange_.share(coll_, exchange_.is_combine ? from : to);
    const double turn = (from + to) % coll_.ranks();
    return static_cast<std::uint64_t>(std::floor(mean * (turn + 1)) - std::floor(mean * turn));
  }

  Time copy_time(std::uint64_t count) const {
    return workload::from_seconds(2 * static_cast<double>(count * exchange_.routing.token_bytes) /
                                  exchange_.rates.bytes_a_second());
  }

  const Exchange& exchange_;
  const Collective& coll_;
  std::uint32_t rank_;
};

class LowLatencyMethod final : public ExchangeMethod {
 public:
  using ExchangeMethod::ExchangeMethod;

  std::uint64_t tags(const Collective& /*coll*/) const override { return 1; }
  double bytes_moved(const Collective& coll) const override {
    return static_cast<double>(exchange.routing.bytes()) *
           std::min(exchange.routing.senders, coll.ranks() - 1);
  }

  void for_each_pair(const Collective& coll, const VisitPair& visit) const override {
    for (std::uint32_t from = 0; from < coll.ranks(); ++from) {
      for (std::uint32_t step = 1; step < coll.ranks(); ++step)
        visit(from, (from + step) % coll.ranks());
    }
  }

  std::unique_ptr<workload::Program> program(const workload::Call& call) const override {
    return std::make_unique<LowLatencyKernel>(exchange, call);
  }
};

}  // namespace

std::shared_ptr<const workload::Method> low_latency_method(Exchange exchange) {
  return std::make_shared<LowLatencyMethod>(std::move(exchange));
}

}  // namespace weft::libraries::deepep
