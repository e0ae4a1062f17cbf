#include <algorithm>
#include <queue>

#include "weft/core/quantity.h"
#include "weft/workload/readers/dependencies.h"

namespace weft::readers {
namespace {

// Each item that is left waits for another one that is left, so following them finds a cycle.
Indices cycle_among(const std::vector<Indices>& waits_for, const Indices& unmet) {
  std::uint32_t item = 0;
  while (unmet[item] == 0) ++item;
  std::vector<bool> is_visited(unmet.size());
  Indices path;
  while (!is_visited[item]) {
    is_visited[item] = true;
    path.push_back(item);
    item = *std::ranges::find_if(waits_for[item],
                                 [&](std::uint32_t earlier) { return unmet[earlier] > 0; });
  }
  path.erase(path.begin(), std::ranges::find(path, item));
  return path;
}

void renumber(Indices& indices, const Indices& place) {
  for (std::uint32_t& index : indices) index = place[index];
  std::ranges::sort(indices);
  indices.erase(std::unique(indices.begin(), indices.end()), indices.end());
}

}  // namespace

Ordering order_of(const std::vector<Indices>& waits_for, const Indices& turns) {
  std::vector<Indices> successors(waits_for.size());
  Indices unmet(waits_for.size());
  const auto is_later = [&](std::uint32_t a, std::uint32_t b) {
    return turns.empty() ? a > b : turns[a] > turns[b];
  };
  std::priority_queue<std::uint32_t, Indices, decltype(is_later)> ready(is_later);
  for (std::uint32_t item = 0; item < waits_for.size(); ++item) {
    for (const std::uint32_t earlier : waits_for[item]) successors[earlier].push_back(item);
    unmet[item] = static_cast<std::uint32_t>(waits_for[item].size());
    if (unmet[item] == 0) ready.push(item);
  }
  Ordering result;
  while (!ready.empty()) {
    result.order.push_back(ready.top());
    ready.pop();
    for (const std::uint32_t later : successors[result.order.back()]) {
      if (--unmet[later] == 0) ready.push(later);
    }
  }
  if (result.order.size() < waits_for.size()) result.cycle = cycle_among(waits_for, unmet);
  return result;
}

std::string describe_cycle(const Indices& cycle,
                           const std::function<std::string(std::uint32_t)>& name) {
  constexpr std::size_t kMaxNamed = 12;
  std::string text = name(cycle.front());
  if (cycle.size() == 1) return text + " waits for itself";
  for (std::size_t index = 1; index < std::min(cycle.size(), kMaxNamed); ++index)
    text += (index == 1 ? " waits for " : ", which waits for ") + name(cycle[index]);
  if (cycle.size() <= kMaxNamed) return text + ", which waits for " + name(cycle.front());
  return text + ", and so on through " + readable_count(cycle.size() - kMaxNamed) + " more";
}

Indices sort_steps(std::vector<workload::Step>& steps, const Indices& turns) {
  std::vector<Indices> waits_for;
  waits_for.reserve(steps.size());
  for (const workload::Step& step : steps) {
    Indices& all = waits_for.emplace_back(step.after);
    all.insert(all.end(), step.after_start.begin(), step.after_start.end());
  }
  const Ordering ordering = order_of(waits_for, turns);
  if (!ordering.cycle.empty()) return ordering.cycle;

  Indices place(steps.size());
  for (std::uint32_t index = 0; index < steps.size(); ++index) place[ordering.order[index]] = index;
  std::vector<workload::Step> sorted(steps.size());
  for (std::uint32_t index = 0; index < steps.size(); ++index) {
    renumber(steps[index].after, place);
    renumber(steps[index].after_start, place);
    sorted[place[index]] = std::move(steps[index]);
  }
  steps = std::move(sorted);
  return {};
}

}  // namespace weft::readers
