#include "weft/loose/estimate.h"

#include <cmath>

#include "weft/loose/hosts.h"
#include "weft/plan/workload/alone.h"
#include "weft/workload/collectives/methods.h"

namespace weft::loose {
namespace {

using workload::Collective;

Time time_in_full(plan::Scenario& scenario) {
  runtime::RunState run(scenario);
  run.traces_paths = false;
  Calendar calendar;
  Network network(run);
  const Hosts hosts(run, calendar, network, merge_slices(scenario));
  calendar.run_before(kNever);
  return run.collectives.front().time_of(scenario.workload.collectives.front()).value();
}

/// A call inside one server, as a wait for all its ranks and then a known time.
class Replay final : public workload::Method {
 public:
  Replay(Time duration, std::uint64_t bytes, std::uint32_t ranks)
      : duration_(duration), bytes_(bytes), ranks_(workload::first_numbers(ranks)) {}

  std::uint64_t footprint(const Collective& /*coll*/) const override { return 0; }
  std::uint64_t tags(const Collective& /*coll*/) const override { return 1; }
  double bytes_moved(const Collective& coll) const override {
    return static_cast<double>(bytes_ * coll.ranks());
  }
  void for_each_pair(const Collective& /*coll*/, const VisitPair& /*visit*/) const override {}
  void for_each_expectation(const Collective& /*coll*/,
                            const VisitExpectation& /*visit*/) const override {}
  std::unique_ptr<workload::Program> program(const workload::Call& call) const override {
    return std::make_unique<Steps>(*this, call);
  }

 private:
  struct Steps final : workload::Program {
    Steps(const Replay& owner, const workload::Call& whose) : replay(owner), call(whose) {}
    void start(workload::OperationGraph& graph) override {
      const Collective& coll = call.coll;
      const std::uint32_t host = coll.hosts[call.rank];
      graph.add(workload::Notify{coll.hosts.data(), replay.ranks_, coll.first_tag, coll.ranks()});
      const workload::OperationId all_joined = graph.add(workload::Receive{host, coll.first_tag});
      graph.add(workload::Delay{.duration = replay.duration_, .is_metered = false}, {all_joined});
      graph.add(workload::Write{.host = host, .extent = {workload::kRepeatsBase, replay.bytes_}},
                {all_joined});
    }
    void resume(workload::OperationGraph& /*graph*/, std::uint64_t /*note*/) override {}

    const Replay& replay;
    workload::Call call;
  };

  Time duration_;
  std::uint64_t bytes_;  // that each rank sends, which load its links meanwhile
  std::vector<std::uint32_t> ranks_;
};

/// What stands in for all calls of one shape.
struct StandIn {
  std::shared_ptr<const workload::Method> replay;
  std::optional<Time> excess;  // over the same collective with no library
};

StandIn stand_in_for(const Collective& coll, plan::Scenario& alone) {
  plan::keep_only(alone, coll);
  const Time launch = coll.enqueue_time + coll.kernel_time;
  const Time kernel = estimate(alone) - launch;
  if (coll.layout.groups() == 1) {
    const ScaleUpConfig& link = alone.settings.server.link;
    const Time duration = std::max(kernel - link.latency, 0_ps);
    // NVSwitch's sums spare the links some of what a ring would send.
    const std::uint64_t fits = link.rate.bytes_in(std::max(duration - 2 * link.latency, 0_ps)) /
                               (link.packet + link.header) * link.packet;
    const auto each = static_cast<std::uint64_t>(method_of(coll).bytes_moved(coll) / coll.ranks());
    return {std::make_shared<Replay>(duration, std::min(each, fits), coll.ranks())};
  }
  plan::keep_only(alone, plan::without_library(alone, coll));
  const Time excess = kernel - estimate(alone);
  // The library may be quicker, with more channels or with NVSwitch. It then runs in full.
  return {.excess = excess >= -kernel / 50 ? std::optional(std::max(excess, 0_ps)) : std::nullopt};
}

}  // namespace

Time estimate(plan::Scenario& scenario) {
  Collective& coll = scenario.workload.collectives.front();
  const std::optional<workload::Method::Loop> loop = method_of(coll).loop();
  const std::uint64_t filled = loop ? loop->depth * loop->bytes : 0;
  const std::uint64_t paced =
      loop ? filled + std::min<std::uint64_t>(loop->depth, 8) * loop->bytes : 0;
  if (!loop || coll.bytes <= filled + paced) return time_in_full(scenario);

  const std::shared_ptr<const workload::Method> whole = coll.custom;
  const auto time_at = [&](std::uint64_t bytes) {
    coll.custom = whole->cut_to(coll, bytes);
    return to_ps(time_in_full(scenario));
  };
  const double first = time_at(filled);
  const double pace = (time_at(paced) - first) / static_cast<double>(paced - filled);
  coll.custom = whole;
  return Time(std::llround(first + pace * static_cast<double>(coll.bytes - filled)));
}

void replay_library_calls(plan::Scenario& scenario) {
  std::optional<plan::Scenario> alone;
  std::map<std::shared_ptr<const workload::Method>, StandIn> known;
  for (Collective& coll : scenario.workload.collectives) {
    if (coll.is_listed || coll.library != workload::Library::Nccl || coll.ranks() == 1) continue;
    if (!alone) alone = scenario;
    auto found = known.find(coll.custom);
    if (found == known.end()) found = known.emplace(coll.custom, stand_in_for(coll, *alone)).first;
    const auto& [replay, excess] = found->second;
    if (replay) coll.custom = replay;
    if (!excess) continue;
    coll.stand_in = std::make_shared<Collective>(plan::without_library(scenario, coll));
    coll.kernel_time += *excess;
  }
  if (alone) plan::allocate(scenario);
}

}  // namespace weft::loose
