#include "weft/workload/critical_path.h"

namespace weft::workload {

void CriticalPath::send(std::uint64_t message, const History& history, std::uint32_t receivers) {
  const auto [entry, is_new] = in_flight_.try_emplace(message, Message{history, receivers});
  if (!is_new) entry->second.history = std::max(entry->second.history, history);
}

void CriticalPath::receive(std::uint64_t message, Time now, bool is_in_server, History& history) {
  const auto entry = in_flight_.find(message);
  if (now > history.at) {
    const std::uint32_t rank = history.rank;
    history = entry != in_flight_.end() ? entry->second.history : History{.after = message};
    history.rank = rank;
    if (is_in_server) history.spend(&TimeSplit::nvlink, now);
    history.at = now;
  }
  if (entry != in_flight_.end() && --entry->second.receivers == 0) in_flight_.erase(entry);
}

void CriticalPath::absorb(const CriticalPath& other) {
  in_flight_.insert(other.in_flight_.begin(), other.in_flight_.end());
  finish(other.last_);
}

std::optional<TimeSplit> CriticalPath::split() const {
  if (last_.at == 0_ps) return std::nullopt;
  TimeSplit sum;
  for (const History* history = &last_;; history = &in_flight_.at(history->after).history) {
    for (const auto part : {&TimeSplit::launch, &TimeSplit::gpu, &TimeSplit::proxy,
                            &TimeSplit::nvlink, &TimeSplit::cpu})
      sum.*part += history->split.*part;
    if (history->after != kNoMessage) continue;
    sum.fabric = last_.at - history->start - sum.total();
    return sum;
  }
}

}  // namespace weft::workload
