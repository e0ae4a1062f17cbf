#include "weft/workload/jobs/open_loop_traffic.h"

#include <algorithm>

namespace weft::workload {
namespace {

/// A write that starts at its time, whether or not earlier ones have finished.
struct Arrival {
  Time time{0};
  std::uint32_t rank = 0;
  std::uint64_t bytes = 0;
};

/// Its notes are the times at which writes started.
class ArrivalProgram final : public Program {
 public:
  using Source = std::function<std::optional<Arrival>()>;

  /// The writes that `together` ranks start at one instant are timed as one burst.
  ArrivalProgram(const Member& member, std::uint32_t together, Source source)
      : member_(member), together_(together), source_(std::move(source)) {}

  void start(OperationGraph& graph) override {
    next_ = source_();
    if (next_) graph.await(Sleep{next_->time}, *this, kDue);
  }

  void resume(OperationGraph& graph, std::uint64_t note) override {
    if (note != kDue) return member_.tally.add(note, {{Time(note), graph.now()}, together_});
    const Arrival due = next_.value();
    graph.await(Write{.host = member_.job.hosts[due.rank],
                      .extent = {kFlowsBase, due.bytes},
                      .lane = member_.job.lane},
                *this, due.time.count());
    start(graph);
  }

 private:
  static constexpr std::uint64_t kDue = ~std::uint64_t{0};

  Member member_;
  std::uint32_t together_;
  Source source_;
  std::optional<Arrival> next_;
};

class BackgroundActivity final : public Activity {
 public:
  explicit BackgroundActivity(Background background) : plan_(std::move(background)) {}

  std::unique_ptr<Program> program(const Member& member) const override {
    const double gap = plan_.sizes.mean() / plan_.bytes_a_second[member.rank];
    const Job& job = member.job;
    auto source = [this, &job, gap, own = member.rank, time = job.start,
                   random = RandomStream(job.seed / "flows" /
                                         member.rank)]() mutable -> std::optional<Arrival> {
      time += from_seconds(gap * exponential(random));
      if (time >= job.start + plan_.duration) return std::nullopt;
      const auto rank =
          static_cast<std::uint32_t>((own + 1 + random.below(job.ranks() - 1)) % job.ranks());
      return Arrival{time, rank, plan_.sizes.size_at(random.uniform())};
    };
    return std::make_unique<ArrivalProgram>(member, 1, source);
  }

  void for_each_pair(const VisitTraffic& visit) const override {
    const auto ranks = static_cast<std::uint32_t>(plan_.bytes_a_second.size());
    for (std::uint32_t rank = 0; rank < ranks; ++rank) {
      const double bytes = plan_.bytes_a_second[rank] * own_seconds();
      visit(rank, (rank + 1) % ranks, bytes);
    }
  }

  double own_seconds() const override { return to_seconds(plan_.duration); }

 private:
  Background plan_;
};

class CheckpointActivity final : public Activity {
 public:
  explicit CheckpointActivity(const Checkpoints& checkpoints) : plan_(checkpoints) {}

  std::unique_ptr<Program> program(const Member& member) const override {
    auto source = [this, start = member.job.start, own = member.rank,
                   burst = std::uint64_t{0}]() mutable -> std::optional<Arrival> {
      if (own >= plan_.writers || burst == plan_.bursts) return std::nullopt;
      return Arrival{start + plan_.interval * static_cast<std::int64_t>(burst++), store_of(own),
                     plan_.bytes};
    };
    return std::make_unique<ArrivalProgram>(member, plan_.writers, source);
  }

  void for_each_pair(const VisitTraffic& visit) const override {
    const auto bytes = static_cast<double>(plan_.bytes);
    for (std::uint32_t rank = 0; rank < plan_.writers; ++rank)
      visit(rank, store_of(rank), bytes * static_cast<double>(plan_.bursts));
  }

  double own_seconds() const override {
    return to_seconds(plan_.interval) * static_cast<double>(plan_.bursts);
  }

 private:
  std::uint32_t store_of(std::uint32_t rank) const { return plan_.writers + rank % plan_.stores; }

  Checkpoints plan_;
};

}  // namespace

double SizeDistribution::mean() const {
  double sum = 0;
  Point before{points.front().bytes, 0};
  for (const Point& point : points) {
    sum += (before.bytes + point.bytes) / 2 * (point.probability - before.probability);
    before = point;
  }
  return std::max(sum, 1.0);
}

std::uint64_t SizeDistribution::size_at(double draw) const {
  const auto above =
      std::partition_point(points.begin(), points.end() - 1,
                           [draw](const Point& point) { return point.probability <= draw; });
  double bytes = above->bytes;
  if (above != points.begin()) {
    const Point& below = above[-1];
    bytes = below.bytes + (bytes - below.bytes) * (draw - below.probability) /
                              (above->probability - below.probability);
  }
  return std::max<std::uint64_t>(static_cast<std::uint64_t>(bytes), 1);
}

std::shared_ptr<const Activity> make_background(Background background) {
  return std::make_shared<BackgroundActivity>(std::move(background));
}

std::shared_ptr<const Activity> make_checkpoints(const Checkpoints& checkpoints) {
  return std::make_shared<CheckpointActivity>(checkpoints);
}

}  // namespace weft::workload
