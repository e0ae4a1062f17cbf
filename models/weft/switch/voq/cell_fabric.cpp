#include "weft/switch/voq/cell_fabric.h"

#include "weft/switch/lookup/lookup.h"

namespace weft {
namespace {

bool is_fabric(const PortConfig& port) { return wire::format(port.link.protocol).is_cells; }

}  // namespace

CellFabric::CellFabric(const sc_core::sc_module_name& name, const SwitchParts& chip,
                       const std::vector<PortConfig>& ports, Lookup& lookup, Mmu& mmu,
                       Egress& egress)
    : sc_module(name),
      lookup_(lookup),
      mmu_(mmu),
      egress_(egress),
      host_port_(*chip.ports.at(std::ranges::find_if_not(ports, is_fabric) - ports.begin())),
      parts_{chip.calendar, chip.config.cells, lookup.table, *this, counters_},
      queues_(parts_, std::ranges::count_if(ports, is_fabric)),
      reassembly_(parts_, host_port_.protocol()),
      local_control_(chip.calendar, Phase::Memory, [this](PacketPtr packet) {
        ++counters_.consumed;
        if (packet->opcode == Opcode::CellCredit) return queues_.on_credit(*packet);
        schedulers_[(*lookup_.table.attachments)[packet->destination].port]->on_request(*packet);
      }) {
  for (std::uint16_t port = 0; port < ports.size(); ++port) {
    schedulers_.push_back(is_fabric(ports[port])
                              ? nullptr
                              : std::make_unique<EgressScheduler>(parts_, port, ports[port].link));
  }
}

void CellFabric::receive(PacketPtr packet) {
  if (schedulers_[packet->holder]) return queues_.add(std::move(packet));
  release(*packet);
  packet->lane == kCellControlLane ? send_control(std::move(packet))
                                   : reassembly_.add(std::move(packet));
}

void CellFabric::send_control(PacketPtr packet) {
  if (lookup_.table.leaf_of(packet->destination) != lookup_.table.own_leaf)
    return send_to_fabric(std::move(packet));
  local_control_.add(local_control_.now(), std::move(packet));
}

void CellFabric::send_to_fabric(PacketPtr packet) {
  const std::uint16_t group =
      lookup_.table.group_of_leaf[lookup_.table.leaf_of(packet->destination)];
  if (group == ForwardingTable::kNoGroup) {
    mmu_.count_drop(DropReason::NoRoute);
    return on_cells_gone(departure_of(*packet));
  }
  const std::uint16_t port = lookup_.pick(*packet, group);
  egress_.enqueue(port, std::move(packet));
}

void CellFabric::send_to_host(PacketPtr packet) {
  const std::uint16_t port = (*lookup_.table.attachments)[packet->destination].port;
  mmu_.store_uncharged(*packet);
  egress_.enqueue(port, std::move(packet));
}

// A VOQ drains through a port of another leaf, which is taken to be as fast as this leaf's.
void CellFabric::signal_congestion(Packet& packet, std::uint64_t depth) {
  if (packet.opcode == Opcode::Probe) stamp_probe(packet, host_port_.rate().time_for(depth));
  mmu_.mark_at_voq(packet, depth);
}

void CellFabric::on_departure(std::uint16_t port, const Departure& departure) {
  schedulers_[port] ? schedulers_[port]->wake() : on_cells_gone(departure);
}

void CellFabric::on_cells_gone(const Departure& departure) {
  if (departure.lane == kCellLane && departure.holder == Packet::kNoHolder)
    queues_.on_cells_sent(departure.wire_bytes);
}

}  // namespace weft
