#include "weft/workload/jobs/bound_trace.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

namespace weft::workload {
namespace {

// A collective's family, kind, bytes, root and skew.
using CallShape =
    std::tuple<std::uint32_t, const CollectiveKind*, std::uint64_t, std::uint32_t, Step::Skew>;

struct ShapeUse {
  CallShape shape;
  std::uint64_t calls = 0;
};

BoundTrace::Script compile(const std::vector<Step>& steps, std::vector<ShapeUse>& shapes) {
  BoundTrace::Script script;
  script.at_finish.resize(steps.size());
  script.at_start.resize(steps.size());
  std::map<CallShape, std::uint32_t> known;
  std::map<std::uint32_t, std::uint32_t> last_of_family;
  std::uint32_t sends = 0;
  for (std::uint32_t index = 0; index < steps.size(); ++index) {
    const Step& step = steps[index];
    std::uint32_t& waits = script.waits.emplace_back(step.after.size() + step.after_start.size());
    for (const std::uint32_t earlier : step.after) script.at_finish[earlier].push_back(index);
    for (const std::uint32_t earlier : step.after_start) script.at_start[earlier].push_back(index);
    std::uint32_t& ordinal =
        script.ordinal.emplace_back(step.kind == Step::Kind::Send ? sends++ : 0);
    if (step.kind != Step::Kind::Collective) continue;

    const CallShape shape{step.family, step.collective, step.bytes, step.root, step.skew};
    ordinal = known.try_emplace(shape, shapes.size()).first->second;
    if (ordinal == shapes.size()) shapes.push_back({shape});
    ++shapes[ordinal].calls;
    const auto [last, is_first] = last_of_family.try_emplace(step.family, index);
    if (is_first) continue;
    script.at_finish[std::exchange(last->second, index)].push_back(index);
    ++waits;
  }
  return script;
}

/// For each rank and family, its group and its place in that.
using RankOrder = std::vector<std::map<std::uint32_t, std::pair<std::uint32_t, std::uint32_t>>>;

RankOrder rank_order_of(const Trace& trace) {
  RankOrder rank_order(trace.ranks());
  for (std::uint32_t family = 0; family < trace.families.size(); ++family) {
    for (std::uint32_t group = 0; group < trace.families[family].size(); ++group) {
      std::uint32_t place = 0;
      for (const std::uint32_t rank : trace.families[family][group])
        rank_order[rank][family] = {group, place++};
    }
  }
  return rank_order;
}

}  // namespace

std::vector<double> skewed_weights(std::uint32_t count, double max) {
  std::vector<double> weights(count);
  double low = 0;
  double high = 64;
  for (int round = 0; round < 50; ++round) {
    const double exponent = (low + high) / 2;
    for (std::uint32_t index = 0; index < count; ++index)
      weights[index] = std::pow(index + 1.0, -exponent);
    const double mean = std::accumulate(weights.begin(), weights.end(), 0.0) / count;
    for (double& weight : weights) weight /= mean;
    (weights.front() < max ? low : high) = exponent;
  }
  return weights;
}

BoundTrace::BoundTrace(Trace source, std::uint64_t times, double skew, const MakeCollective& make)
    : trace(std::move(source)), iterations(times), ranks(trace.ranks()) {
  std::vector<std::vector<ShapeUse>> shapes(trace.scripts.size());
  std::vector<std::vector<const Step*>> sends(trace.scripts.size());
  for (std::size_t index = 0; index < trace.scripts.size(); ++index) {
    scripts.push_back(compile(trace.scripts[index].steps, shapes[index]));
    for (const Step& step : trace.scripts[index].steps) {
      if (step.kind == Step::Kind::Send) sends[index].push_back(&step);
    }
  }
  const RankOrder rank_order = rank_order_of(trace);
  std::map<std::pair<CallShape, std::uint32_t>, std::uint32_t> made;
  std::vector<double> weights;
  for (std::uint32_t rank = 0; rank < trace.ranks(); ++rank) {
    Rank& own = ranks[rank];
    for (const auto& [shape, calls] : shapes[trace.script_of_rank[rank]]) {
      const auto& [family, kind, bytes, root, role] = shape;
      const auto [group, place] = rank_order[rank].at(family);
      const std::vector<std::uint32_t>& members = trace.families[family][group];
      std::optional<Join>& join = own.joins.emplace_back();
      if (members.size() == 1) continue;
      const bool is_skewed = role != Step::Skew::None && skew > 1;
      if (is_skewed && weights.size() != members.size())
        weights = skewed_weights(static_cast<std::uint32_t>(members.size()), skew);
      if (is_skewed) own.expert_load = weights[place];
      const auto [entry, is_new] = made.try_emplace({shape, group});
      if (is_new) {
        entry->second = make({kind, bytes, members, root, calls * iterations,
                              is_skewed ? weights : std::vector<double>(),
                              role == Step::Skew::FromExperts, family});
      }
      join = Join{entry->second, place};
    }
    for (const Step* const send : sends[trace.script_of_rank[rank]]) {
      std::vector<Message>& inbound = ranks[peer_of(rank, *send)].inbound;
      own.slots.push_back(static_cast<std::uint32_t>(inbound.size()));
      inbound.push_back({rank, send->tag, send->bytes});
    }
  }
}

void BoundTrace::for_each_pair(const VisitTraffic& visit) const {
  for (std::uint32_t rank = 0; rank < ranks.size(); ++rank) {
    for (const Message& message : ranks[rank].inbound) {
      const auto bytes = static_cast<double>(message.bytes);
      if (message.source != rank)
        visit(message.source, rank, bytes * static_cast<double>(iterations));
    }
  }
}

// Nothing sends the extra tag. A receive that can never match waits for it.
std::uint64_t BoundTrace::tags() const {
  std::size_t max = 0;
  for (const Rank& rank : ranks) max = std::max(max, rank.inbound.size());
  return max + 1;
}

double BoundTrace::own_seconds() const {
  double max = 0;
  for (const Trace::Script& script : trace.scripts) {
    double seconds = 0;
    for (const Step& step : script.steps) seconds += to_seconds(step.duration);
    max = std::max(max, seconds);
  }
  return max * static_cast<double>(iterations);
}

}  // namespace weft::workload
