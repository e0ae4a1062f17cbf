#include "weft/switch/lookup/port_quality.h"

#include "weft/core/error.h"

namespace weft {
namespace {

constexpr double kLoadSmoothing = 0.25;
constexpr double kBands = 8;
constexpr double kNegligibleLoad = 1.0 / 256;
constexpr std::uint32_t kReportHeaderBytes = 72;

}  // namespace

PortQuality::PortQuality(Calendar& calendar, const BalancingConfig& config,
                         const ForwardingTable& table, const QueueGrades& queues,
                         const std::vector<Rate>& rates,
                         std::function<void(std::uint16_t, PacketPtr)> send)
    : config_(config),
      table_(table),
      queues_(queues),
      send_(std::move(send)),
      reported_(table.group_of_leaf.size()),
      timer_(calendar, Phase::Timeout, [this] { sample(); }) {
  if (config.is_global && reported_.size() > Payload::kLargest)
    throw ConfigError("a report of quality has room for 16,384 leaves");
  for (const Rate rate : rates)
    ports_.push_back(
        {static_cast<double>(std::max<std::uint64_t>(rate.bytes_in(config.interval), 1))});
  for (const std::vector<std::uint16_t>& group : table.groups) {
    for (const std::uint16_t port : group) ports_[port].leads_to_switch = true;
  }
}

void PortQuality::on_report(std::size_t port, const Packet& report) {
  if (!report.payload || report.payload_bytes != reported_.size()) return;
  ports_[port].remote = report.payload;
  wake();
}

void PortQuality::sample() {
  bool is_active = false;
  for (std::size_t index = 0; index < ports_.size(); ++index) {
    Port& port = ports_[index];
    const double queued =
        static_cast<double>(queues_.depth(index)) / static_cast<double>(config_.queue_scale);
    const double before = port.load + port.queue;
    port.load += kLoadSmoothing *
                 (static_cast<double>(std::exchange(port.sent, 0)) / port.capacity - port.load);
    port.queue += kLoadSmoothing * (std::min(queued, 1.0) - port.queue);
    port.band =
        static_cast<std::uint8_t>(std::min(kBands * (port.load + port.queue) / 2, kBands - 1));
    is_active |=
        port.load > kNegligibleLoad || std::abs(port.load + port.queue - before) > kNegligibleLoad;
  }
  if (config_.is_global && table_.own_leaf == ForwardingTable::kNoLeaf) is_active |= report();
  if (is_active) wake();
}

// Returns true if it is too soon for another report.
bool PortQuality::report() {
  if (timer_.now() < next_report_) return true;
  bool changed = false;
  for (std::uint32_t leaf = 0; leaf < reported_.size(); ++leaf) {
    if (table_.group_of_leaf[leaf] == ForwardingTable::kNoGroup) continue;
    auto best = static_cast<std::uint8_t>(kBands - 1);
    for (const std::uint16_t port : table_.groups[table_.group_of_leaf[leaf]])
      best = std::min(best, band(port, leaf));
    changed |= std::exchange(reported_[leaf], best) != best;
  }
  if (!changed) return false;
  next_report_ = timer_.now() + config_.report_interval;
  Payload bands = Payload::allocate(static_cast<std::uint32_t>(reported_.size()));
  std::copy(reported_.begin(), reported_.end(), bands.fill().begin());
  for (std::uint16_t port = 0; port < ports_.size(); ++port) {
    if (!ports_[port].leads_to_switch) continue;
    PacketPtr packet = make_packet();
    packet->opcode = Opcode::Quality;
    packet->lane = kReportLane;
    packet->ecn = Ecn::Capable;
    packet->payload = bands;
    packet->payload_bytes = static_cast<std::uint32_t>(reported_.size());
    packet->wire_bytes = static_cast<std::uint16_t>(kReportHeaderBytes + packet->payload_bytes);
    send_(port, std::move(packet));
  }
  return false;
}

}  // namespace weft
