#include "weft/workload/libraries/mpi/osu.h"

namespace weft::libraries::mpi {
namespace {

using workload::Collective;
using workload::OperationGraph;

constexpr std::uint64_t kWindowReplyBytes = 4;

/// Rank 0 sends a window of messages, and rank 1 answers it or sends its own at the same time.
/// Memory holds what a rank receives, then what it sends, then the place of osu_bw's reply.
class Iteration final : public workload::Program {
 public:
  Iteration(Benchmark benchmark, std::uint32_t window, const workload::Call& call)
      : benchmark_(benchmark), window_(window), call_(call), peer_(1 - call.rank) {}

  void start(OperationGraph& graph) override {
    const bool is_both_ways = benchmark_ == Benchmark::Bidirectional;
    if (call_.rank == 1 || is_both_ways) {
      for (std::uint32_t tag = 0; tag < window_; ++tag)
        graph.await(workload::Receive{peer_, tag, call_.coll.bytes}, *this);
    } else {
      graph.add(workload::Receive{
          peer_, 0, benchmark_ == Benchmark::Latency ? call_.coll.bytes : kWindowReplyBytes});
    }
    if (call_.rank == 0 || is_both_ways) send_window(graph);
  }

  void resume(OperationGraph& graph, std::uint64_t /*note*/) override {
    if (++received_ < window_ || benchmark_ == Benchmark::Bidirectional) return;
    if (benchmark_ == Benchmark::Latency) return send_window(graph);
    const std::uint64_t reply = call_.address + 2 * call_.coll.bytes;
    graph.add(workload::Write{
        .host = peer_, .extent = {reply, kWindowReplyBytes}, .tag = 0, .remote_address = reply});
  }

 private:
  void send_window(OperationGraph& graph) const {
    const workload::Extent source{call_.address + call_.coll.bytes, call_.coll.bytes};
    const workload::OperationId loaded = graph.add(workload::Load{source});
    for (std::uint32_t tag = 0; tag < window_; ++tag) {
      graph.add(
          workload::Write{
              .host = peer_, .extent = source, .tag = tag, .remote_address = call_.address},
          {loaded});
    }
  }

  Benchmark benchmark_;
  std::uint32_t window_;
  workload::Call call_;
  std::uint32_t peer_;
  std::uint32_t received_ = 0;
};

class OsuMethod final : public workload::Method {
 public:
  explicit OsuMethod(const Config& config) : config_(config) {}

  std::uint64_t footprint(const Collective& coll) const override {
    return 2 * coll.bytes + kWindowReplyBytes;
  }
  std::uint64_t tags(const Collective& /*coll*/) const override { return window(); }
  double bytes_moved(const Collective& coll) const override {
    return static_cast<double>(coll.bytes) * messages_timed(config_);
  }
  void for_each_pair(const Collective& /*coll*/, const VisitPair& visit) const override {
    for (std::uint32_t from = 0; from < senders(); ++from) visit(from, 1 - from);
  }
  std::unique_ptr<workload::Program> program(const workload::Call& call) const override {
    return std::make_unique<Iteration>(config_.benchmark, window(), call);
  }
  void for_each_expectation(const Collective& coll, const VisitExpectation& visit) const override {
    for (std::uint32_t from = 0; from < senders(); ++from)
      visit({{0, coll.bytes}, 0, workload::copy_of(from), {1 - from}});
  }

 private:
  std::uint32_t senders() const { return config_.benchmark == Benchmark::Bandwidth ? 1 : 2; }
  std::uint32_t window() const { return messages_timed(config_) / senders(); }

  Config config_;
};

}  // namespace

std::shared_ptr<const workload::Method> make_osu_iteration(const Config& config) {
  return std::make_shared<OsuMethod>(config);
}

std::uint32_t messages_timed(const Config& config) {
  if (config.benchmark == Benchmark::Latency) return 2;
  return config.benchmark == Benchmark::Bandwidth ? config.window : 2 * config.window;
}

}  // namespace weft::libraries::mpi
