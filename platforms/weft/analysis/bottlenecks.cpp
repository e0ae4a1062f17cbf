#include <fmt/format.h>

#include <algorithm>

#include "weft/analysis/why.h"

namespace weft::analysis {
namespace {

constexpr double kWorkWeight = 1.15;
constexpr double kBackpressureWeight = 0.8;
constexpr double kMinStarvation = 0.03;
constexpr double kMinShareListed = 0.05;

double ratio(Time part, Time whole) {
  return whole > 0_ps ? std::clamp(to_ns(part) / to_ns(whole), 0.0, 1.0) : 0;
}

}  // namespace

results::Limit limit_of(std::string_view resource, const Bottlenecks::Words& words, double share) {
  return {std::string(resource), words.place, share,
          fmt::format("{}, for {:.0f}% of the run", words.what, 100 * share)};
}

double Bottlenecks::share_of_idle(Time stalled, Time sending) const {
  // The round trip is capped, so that a short stall cannot explain a run that is nearly all
  // latency.
  return ratio(stalled, finish_ - sending - std::min(round_trip_, stalled / 2));
}

void Bottlenecks::add_work(std::string_view resource, Time busy, const Describe& describe) {
  add(resource, busy, kWorkWeight * ratio(busy, finish_), describe);
}

void Bottlenecks::add_stall(std::string_view resource, Time stalled, Time sending,
                            const Describe& describe) {
  stalled = std::min(stalled, finish_ - sending);
  add(resource, stalled, share_of_idle(stalled, sending), describe);
}

void Bottlenecks::add_starvation(std::string_view resource, Time starved, Time sending,
                                 const Describe& describe) {
  if (ratio(starved, finish_) < kMinStarvation) return;
  add(resource, starved, kWorkWeight * ratio(starved + sending, finish_), describe);
}

void Bottlenecks::add_backpressure(std::string_view resource, Time stalled, Time sending,
                                   double concern, const Describe& describe) {
  add(resource, stalled, kBackpressureWeight * concern * share_of_idle(stalled, sending), describe);
}

void Bottlenecks::add_rest(std::string_view resource, Time time, const Describe& describe) {
  add(resource, time, ratio(time, finish_), describe);
}

void Bottlenecks::add(std::string_view resource, Time time, double score,
                      const Describe& describe) {
  if (score <= 0) return;
  Bottleneck& worst = worst_[resource];
  if (score > worst.score) worst = {score, limit_of(resource, describe(), ratio(time, finish_))};
}

std::vector<results::Limit> Bottlenecks::ranked() const {
  std::multimap<double, results::Limit, std::greater<>> by_score;
  for (const auto& [resource, worst] : worst_) by_score.emplace(worst.score, worst.limit);
  std::vector<results::Limit> limits;
  for (const auto& [score, limit] : by_score) {
    if (limits.empty() || limit.share >= kMinShareListed) limits.push_back(limit);
  }
  return limits;
}

}  // namespace weft::analysis
