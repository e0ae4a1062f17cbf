#include "weft/switch/resilience/remote_queues.h"

#include <algorithm>
#include <cmath>

namespace weft {
namespace {

// A queue that stands for about twenty intervals counts kGain times more. So a short standing
// queue moves much of the traffic, and a burst moves little.
constexpr float kGain = 4;
constexpr float kSmoothing = 0.05F;
constexpr float kNegligible = 1.0F / 1024;

}  // namespace

RemoteQueues::RemoteQueues(Calendar& calendar, const ForwardingTable& table,
                           const QueueGrades& queues, const std::vector<Rate>& rates, Time interval,
                           NotifyNeighbours notify)
    : table_(table),
      queues_(queues),
      interval_(std::max(interval, 100_ns)),
      sent_(std::make_shared<std::vector<float>>(table.group_of_leaf.size())),
      notify_(std::move(notify)),
      timer_(calendar, Phase::Timeout, [this] { sample(); }),
      reports_(calendar, Phase::Memory, [this](std::pair<std::uint16_t, Report> report) {
        ports_[report.first].received = std::move(report.second);
        wake();
      }) {
  for (const Rate rate : rates) ports_.push_back({rate});
}

// The unit of waiting is a report's age. With a shorter one, a port's share would fall so far that
// its queue ran dry before the next report.
void RemoteQueues::set_latency(std::uint16_t port, Time latency) {
  Port& own = ports_.at(port);
  own.units_in_byte = 1 / static_cast<float>(own.rate.bytes_in(interval_ + latency) + 1);
}

std::uint16_t RemoteQueues::pick(const Packet& packet, std::uint16_t group, RandomStream& random,
                                 const std::function<std::uint8_t(std::uint16_t)>& grade_of) const {
  const std::uint32_t leaf = table_.leaf_of(packet.destination);
  const std::vector<std::uint16_t>& ports = table_.groups[group];
  const auto wait = [&](std::uint16_t port) { return ports_[port].standing + beyond(port, leaf); };
  const float shortest = wait(std::ranges::min(ports, {}, wait));
  std::uint16_t best = kNoPort;
  std::uint8_t lowest = 0xff;
  std::uint32_t ties = 0;
  for (const std::uint16_t port : ports) {
    const std::uint8_t grade = grade_of(port);
    if (grade > lowest || !random.chance(std::exp2(shortest - wait(port)))) continue;
    ties = std::exchange(lowest, grade) == grade ? ties + 1 : 1;
    if (random.below(ties) == 0) best = port;
  }
  return best;
}

// The timer stops when no queue changes, as in a deadlock. The next packet restarts it.
void RemoteQueues::sample() {
  for (std::size_t index = 0; index < ports_.size(); ++index) {
    const float step = kSmoothing * (kGain * queued(index) - ports_[index].standing);
    if (std::abs(step) < kNegligible) continue;
    ports_[index].standing += step;
    wake();
  }
  if (table_.own_leaf == ForwardingTable::kNoLeaf) report();
}

void RemoteQueues::report() {
  std::vector<float> waits(sent_->size());
  for (std::uint32_t leaf = 0; is_active_ && leaf < waits.size(); ++leaf) {
    if (table_.group_of_leaf[leaf] == ForwardingTable::kNoGroup) continue;
    const std::vector<std::uint16_t>& group = table_.groups[table_.group_of_leaf[leaf]];
    for (const std::uint16_t port : group) waits[leaf] += here(port) + beyond(port, leaf);
    waits[leaf] /= static_cast<float>(group.size());
  }
  if (waits == *sent_) return;
  sent_ = std::make_shared<std::vector<float>>(std::move(waits));
  notify_({.waits = sent_}, FaultPhase::QueueReport, timer_.now());
  wake();
}

}  // namespace weft
