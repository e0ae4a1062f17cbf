#include "weft/loose/replays.h"

#include "weft/host/connection_number.h"

namespace weft::loose {
namespace {

using workload::Collective;

/// A call moves as one message, of as many bytes as its busiest link has.
std::uint64_t bytes_of(const CallProfile& profile) {
  std::uint64_t fabric = 0, scale_up = 1;
  for (const CallProfile::Rank& rank : profile.ranks) {
    fabric = std::max(fabric, rank.fabric_bytes_sent);
    scale_up = std::max(scale_up, rank.scale_up_bytes_sent);
  }
  return fabric > 0 ? fabric : scale_up;
}

/// A call has too many uses for Route::add.
void merge_uses(Route& route) {
  std::ranges::stable_sort(route.uses, std::less(), &Route::Use::resource);
  decltype(route.uses) merged;
  for (const Route::Use& use : route.uses) {
    if (merged.empty() || merged.back().resource != use.resource)
      merged.push_back({use.resource, 0, use.place});
    merged.back().picos_a_byte += use.picos_a_byte;
  }
  // So that no result depends on addresses.
  std::ranges::stable_sort(merged, {}, &Route::Use::place);
  route.uses = std::move(merged);
}

}  // namespace

class Replays::Call final : public Pipe {
 public:
  Call(Replays& replays, const Collective& of, const CallProfile& timed)
      : Pipe(replays.hosts_.add_sender(), Kind::Many),
        coll(of),
        profile(timed),
        replays_(replays),
        bytes_(bytes_of(timed)),
        joins_(of.ranks()) {}

  void join(std::uint32_t rank, workload::OperationId id) {
    joins_[rank] = id;
    if (++joined_ == coll.ranks()) replays_.mover_.send(*this, bytes_);
  }

  void end() {
    joined_ = 0;
    for (std::uint32_t rank = 0; rank < coll.ranks(); ++rank)
      replays_.run_.runners[coll.hosts[rank]]->on_replayed(joins_[rank]);
  }

  Route find_route() override {
    Route way = replays_.route_of(coll, profile, bytes_);
    way.add(pace_, picos_a_byte(profile.time, bytes_), Place::Pace);
    return way;
  }

  const Collective& coll;
  const CallProfile& profile;
  std::uint64_t count = 0;

 private:
  void on_burst(std::uint64_t /*bytes*/) override {}

  void on_served(Time /*start*/, Time end, bool /*was_sampled*/) override {
    ++count;
    replays_.hosts_.add_reused(profile.totals, 1);
    replays_.ends_.add(end, this);
  }

  Replays& replays_;
  Resource pace_;
  std::uint64_t bytes_;
  std::vector<workload::OperationId> joins_;  // by rank
  std::uint32_t joined_ = 0;
};

Replays::Replays(plan::Scenario& scenario, runtime::RunState& run, Calendar& calendar,
                 Network& network, Mover& mover, Hosts& hosts)
    : run_(run),
      network_(network),
      mover_(mover),
      hosts_(hosts),
      ends_(calendar, Phase::Software, [](Call* call) { call->end(); }),
      calls_(scenario.workload.collectives.size()) {
  run.replayer = this;
  workload::Workload& work = scenario.workload;
  const auto time_of =
      [&](std::uint32_t collective) -> std::optional<workload::Activity::TimedCall> {
    const Collective& coll = work.collectives[collective];
    const CallProfile* const timed = coll.layout.groups() == 1 ? profile(collective) : nullptr;
    if (timed == nullptr) return std::nullopt;
    return {{work.launch_overhead + coll.kernel_time + timed->time,
             timed->totals.delivered_bytes / coll.ranks()}};
  };
  for (std::uint32_t index = 0; index < work.jobs.size(); ++index) {
    workload::Job& job = work.jobs[index];
    if (!work.runs(index)) continue;
    const workload::Activity::Folded folded = job.activity->fold(job, work.collectives, time_of);
    if (folded.activity) job.activity = folded.activity;
    folded_.insert(folded_.end(), folded.calls.begin(), folded.calls.end());
  }
}

Replays::~Replays() = default;

const CallProfile* Replays::profile(std::uint32_t collective) {
  const plan::Scenario& scenario = run_.scenario;
  const Collective& coll = scenario.workload.collectives[collective];
  const bool has_library =
      coll.library == workload::Library::Nccl || coll.algorithm == &workload::kDeepEp;
  if (!has_library || coll.ranks() == 1 || (coll.is_listed && scenario.loose.is_affordable))
    return nullptr;
  const auto [entry, is_new] =
      profiles_.try_emplace({coll.custom, coll.layout.ranks, coll.layout.starts});
  if (is_new) entry->second = profile_of(coll, alone_ ? *alone_ : alone_.emplace(scenario));
  return &entry->second;
}

Route Replays::route_of(const Collective& coll, const CallProfile& profile, std::uint64_t bytes) {
  Route whole{.stays_in_server = true};
  const auto add = [&](const Route& part, std::uint64_t sent) {
    for (const Route::Use& use : part.uses) {
      // Scale-up links have no congestion control.
      whole.uses.push_back(
          {use.resource, use.picos_a_byte * static_cast<double>(sent) / static_cast<double>(bytes),
           part.stays_in_server ? Place::Pace : use.place});
    }
    whole.add(part.cables);
    whole.cut(part.cut_at, part.is_cut_inside);
    whole.stays_in_server &= part.stays_in_server;
    whole.is_tree |= part.is_tree;
  };
  for (const auto& [edge, sent] : profile.writes) {
    const std::uint32_t number = connection_number::of_write(
        connection_number::of_stream(coll.first_stream + edge.stream), edge.is_tagged,
        run_.scenario.lane_of_stream(coll.first_stream));
    add(network_.route(coll.hosts[edge.from], coll.hosts[edge.to], number), sent);
  }
  const std::vector<std::uint32_t> trees = trees_of(coll);
  for (const auto& [use, sent] : profile.aggregates)
    add(network_.tree_route(trees[use.tree], use.use, use.segment_bytes), sent);
  merge_uses(whole);
  return whole;
}

Replays::Call& Replays::call_of(std::uint32_t collective) {
  std::unique_ptr<Call>& call = calls_[collective];
  if (!call)
    call = std::make_unique<Call>(*this, run_.scenario.workload.collectives[collective],
                                  *profile(collective));
  return *call;
}

bool Replays::take(workload::OperationId id, const workload::Join& join) {
  if (!calls_[join.collective] && profile(join.collective) == nullptr) return false;
  call_of(join.collective).join(join.rank, id);
  return true;
}

void Replays::settle() {
  for (const auto& [collective, count] : folded_) {
    if (count == 0) continue;
    Call& call = call_of(collective);
    call.count += count;
    hosts_.add_reused(call.profile.totals, count);
    run_.collectives[collective].tally.times.add(call.coll.kernel_time + call.profile.time, count);
    for (const Route::Use& use : call.find_route().uses)
      use.resource->busy += Time(
          std::llround(use.picos_a_byte * static_cast<double>(bytes_of(call.profile) * count)));
  }
  for (const std::unique_ptr<Call>& call : calls_) {
    if (!call) continue;
    const Collective& coll = call->coll;
    const std::uint64_t from_trees =
        coll.offloads.empty() ? 0 : method_of(coll).bytes_from_trees(coll);
    run_.bytes_due += (call->profile.totals.delivered_bytes - from_trees) * call->count;
    for (std::uint32_t index = 0; index < coll.ranks(); ++index) {
      const CallProfile::Rank& rank = call->profile.ranks[index];
      runtime::HostMeter& meter = run_.runners[coll.hosts[index]]->meter();
      meter.fabric_bytes_sent += rank.fabric_bytes_sent * call->count;
      meter.scale_up_bytes_sent += rank.scale_up_bytes_sent * call->count;
      hosts_.received(coll.hosts[index]).from_fabric += rank.received.from_fabric * call->count;
      hosts_.received(coll.hosts[index]).in_server += rank.received.in_server * call->count;
    }
  }
}

}  // namespace weft::loose
