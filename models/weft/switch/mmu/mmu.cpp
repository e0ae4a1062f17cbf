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

/// By slice.
std::vector<SharedBuffer::Pools> pools_of(const SwitchConfig& config,
                                          const std::vector<PortConfig>& ports) {
  const std::size_t slices = config.slices_for(ports.size());
  const auto share = [&](std::uint64_t bytes) { return bytes / config.cell / slices; };
  std::vector<std::uint64_t> taken(
      slices, share(config.pool) + share(config.lossy_pool) + share(config.headroom_pool));
  for (std::size_t port = 0; port < ports.size(); ++port)
    taken[config.slice_of(port)] += cells_set_aside(ports[port], config);
  std::vector<SharedBuffer::Pools> all;
  for (const std::uint64_t cells : taken) {
    if (cells > share(config.buffer))
      throw ConfigError("the ports' reserved space and headroom do not fit the switch's buffer");
    SharedBuffer::Pools& pools = all.emplace_back();
    pools.shared = config.pool > 0 ? share(config.pool) : share(config.buffer) - cells;
    if (config.lossy_pool > 0)
      pools.lossless = std::exchange(pools.shared, share(config.lossy_pool));
    if (config.headroom_pool > 0) pools.headroom = share(config.headroom_pool);
  }
  return all;
}

}  // namespace

std::uint64_t cells_set_aside(const PortConfig& port, const SwitchConfig& chip) {
  const auto cells = [&chip](std::uint64_t bytes) { return ceil_div(bytes, chip.cell); };
  const std::uint64_t lossless = std::popcount(port.lossless);
  return lossless *
             (cells(port.lane_buffer) + (chip.headroom_pool > 0 ? 0 : cells(port.headroom))) +
         (port.link.lanes - lossless) * cells(port.lossy_buffer.value_or(port.lane_buffer)) +
         std::popcount(port.credited) * cells(port.credit_buffer);
}

Mmu::Mmu(const sc_core::sc_module_name& name, SwitchParts& chip, const SwitchSite& site,
         const ForwardingTable& table, const Resilience& resilience)
    : sc_module(name),
      chip_(chip),
      may_drop_(has_lossy_lanes(common_port(site.ports))),
      tracks_queues_(may_drop_ || chip.config.marking.enabled || chip.config.csig.enabled),
      is_scheduled_(site.is_scheduled),
      cell_(chip.config.cell),
      occupancy_{{site.ports.size(), common_port(site.ports).link.lanes}},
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
  build_slices(site);
}

void Mmu::build_slices(const SwitchSite& site) {
  const SwitchConfig& config = chip_.config;
  const std::size_t ports = site.ports.size();
  const std::size_t count = config.slices_for(ports);
  for (std::size_t port = 0; port < ports; ++port)
    slice_of_port_.push_back(static_cast<std::uint16_t>(config.slice_of(port)));
  tracks_slices_ = count > 1 && std::ranges::any_of(lossy_, std::identity());
  const std::vector<SharedBuffer::Pools> shared = may_drop_ && count > 0
                                                      ? pools_of(config, site.ports)
                                                      : std::vector<SharedBuffer::Pools>(count);
  slices_.reserve(count);
  for (std::size_t index = 0; index < count; ++index) {
    const QueueCells own(tracks_slices_ ? ports : 0, common_port(site.ports).link.lanes);
    Slice& slice = slices_.emplace_back(Slice{{config, shared[index], occupancy_, own}});
    const Seed seed = index == 0 ? site.seed : site.seed / index;
    slice.admission = admission_policies().make(
        admission_name_,
        {config, site.ports, slice.pool, wred_, chip_.calendar, seed / "admission"}, config.own);
    if (config.has_shared_buffer()) {
      banks_.emplace_back(config.banks, config.clock.period(),
                          site.fastest_port().time_for(config.read_ahead), seed / "banks");
    }
  }
}

bool Mmu::admit(Packet& packet, std::uint16_t ingress, std::uint16_t output) {
  packet.holder = ingress;
  store(packet);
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

  const std::uint16_t slice = slice_of_port_[ingress];
  Admission& admission = *slices_[slice].admission;
  const Verdict verdict = admission.judge(packet, ingress, output);
  if (verdict == Verdict::Admit) return std::nullopt;
  if (verdict == Verdict::EarlyDrop) return DropReason::Early;
  if (trim(packet, slice) && admission.judge(packet, ingress, output) == Verdict::Admit)
    return std::nullopt;
  return DropReason::QueueFull;
}

void Mmu::count_drop(DropReason reason) {
  constexpr std::uint64_t SwitchCounters::*kByReason[] = {
      &SwitchCounters::damaged_drops, &SwitchCounters::relay_errors,
      &SwitchCounters::watchdog_drops, &SwitchCounters::queue_drops, &SwitchCounters::early_drops};
  ++(chip_.counters.*kByReason[static_cast<std::size_t>(reason)]);
}

Departure Mmu::move_to_crossbar(std::uint16_t port, Packet& packet) {
  const Departure stored = departure_of(packet);
  dequeue(port, packet);
  packet.holder = kInCrossbar;
  enqueue(port, packet);
  return stored;
}

void Mmu::add_policy_counters(OwnCounters& sums) const {
  for (const Slice& slice : slices_)
    admission_policies().add_counters(admission_name_, slice.admission.get(), sums);
}

void Mmu::release(Packet& packet) {
  const Departure stored = departure_of(packet);
  packet.holder = Packet::kNoHolder;
  if (stored.holder != Packet::kNoHolder) free(stored);
}

}  // namespace weft
