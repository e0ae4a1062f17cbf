#include "weft/switch/mmu/mmu.h"

#include <bit>

#include "weft/switch/resilience/resilience.h"

namespace weft {
namespace {

bool has_lossy_lanes(const PortConfig& port) {
  return !flow_control_of(port).traits.covers_every_lane;
}

const PortConfig& common_port(const std::vector<PortConfig>& ports) {
  static const PortConfig kNone;
  for (const PortConfig& port : ports) {
    port.link.check();
    if (port.link.lanes != ports[0].link.lanes ||
        has_lossy_lanes(port) != has_lossy_lanes(ports[0]))
      throw ConfigError(
          "a packet keeps its lane, so a switch's ports need the same lanes and protocol");
  }
  return ports.empty() ? kNone : ports[0];
}

std::uint64_t shared_cells(const SwitchConfig& config, const std::vector<PortConfig>& ports) {
  std::uint64_t set_aside = 0;
  for (const PortConfig& port : ports) set_aside += cells_set_aside(port, config.cell);
  if (set_aside > config.buffer / config.cell)
    throw ConfigError("the ports' reserved space and headroom do not fit the switch's buffer");
  return config.buffer / config.cell - set_aside;
}

}  // namespace

std::uint64_t cells_set_aside(const PortConfig& port, std::uint32_t cell) {
  return port.link.lanes * ceil_div(port.lane_buffer, cell) +
         std::popcount(port.lossless) * ceil_div(port.headroom, cell) +
         std::popcount(port.credited) * ceil_div(port.credit_buffer, cell);
}

Mmu::Mmu(const sc_core::sc_module_name& name, SwitchParts& chip, const SwitchSite& site,
         const ForwardingTable& table, const Resilience& resilience)
    : sc_module(name),
      chip_(chip),
      may_drop_(has_lossy_lanes(common_port(site.ports))),
      tracks_queues_(may_drop_ || chip.config.marking.enabled || chip.config.csig.enabled),
      is_scheduled_(site.is_scheduled),
      pool_(chip.config, may_drop_ ? shared_cells(chip.config, site.ports) : 0, site.ports.size(),
            common_port(site.ports).link.lanes),
      resilience_(resilience),
      table_(table),
      wred_(chip.config.marking, site.seed / "marking"),
      admission_name_(chip.config.admission) {
  const SwitchConfig& config = chip.config;
  for (const PortConfig& port : site.ports) {
    if (!may_drop_ && port.link.credit_block % config.cell != 0)
      throw ConfigError("a credit block must be a whole number of the switch's cells");
    lossy_.push_back(static_cast<LaneMask>(may_drop_ ? ~(port.lossless | port.credited) : 0));
  }
  if (admission_name_.empty()) {
    admission_name_ = usual_admission(common_port(site.ports).link.protocol);
  } else if (!may_drop_ && admission_policies().at(admission_name_).traits.drops) {
    throw ConfigError(admission_name_ + " drops packets, but flow control covers every lane");
  }
  admission_ = admission_policies().make(
      admission_name_, {config, site.ports, pool_, wred_, chip.calendar, site.seed / "admission"},
      config.own);
}

bool Mmu::admit(Packet& packet, std::uint16_t ingress, std::uint16_t output) {
  packet.holder = ingress;
  pool_.store(packet.wire_bytes);
  const std::optional<DropReason> reason = screen(packet, ingress, output);
  if (!reason) return true;
  count_drop(*reason);
  release(packet);
  return false;
}

std::optional<DropReason> Mmu::screen(Packet& packet, std::uint16_t ingress, std::uint16_t output) {
  using Verdict = Admission::Verdict;
  // The CRC comes last, so a packet that is still arriving goes on, poisoned.
  if (packet.damaged && packet.last_byte <= chip_.calendar.now()) return DropReason::Damaged;
  if (output == kNoPort) return DropReason::NoRoute;
  if (!may_drop_ || output >= chip_.ports.size()) return std::nullopt;
  if (resilience_.is_dropping(output, packet.lane)) return DropReason::Watchdog;
  if (!has_lane(lossy_[ingress], packet.lane)) return std::nullopt;

  const Verdict verdict = admission_->judge(packet, ingress, output);
  if (verdict == Verdict::Admit) return std::nullopt;
  if (verdict == Verdict::EarlyDrop) return DropReason::Early;
  if (trim(packet) && admission_->judge(packet, ingress, output) == Verdict::Admit)
    return std::nullopt;
  return DropReason::QueueFull;
}

void Mmu::count_drop(DropReason reason) {
  constexpr std::uint64_t SwitchCounters::*kByReason[] = {
      &SwitchCounters::damaged_drops, &SwitchCounters::relay_errors,
      &SwitchCounters::watchdog_drops, &SwitchCounters::queue_drops, &SwitchCounters::early_drops};
  ++(chip_.counters.*kByReason[static_cast<std::size_t>(reason)]);
}

void Mmu::release(Packet& packet) {
  const Departure stored = departure_of(packet);
  packet.holder = Packet::kNoHolder;
  if (stored.holder != Packet::kNoHolder) free(stored);
}

}  // namespace weft
