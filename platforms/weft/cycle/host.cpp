#include "weft/cycle/host.h"

namespace weft::cycle {
namespace {

std::optional<Rate> limit_of(Rate rate) {
  return rate.bits_per_second > 0 ? std::optional(rate) : std::nullopt;
}

}  // namespace

Host::Host(const sc_core::sc_module_name& name, runtime::RunState& run, std::uint32_t index,
           PacketCarrier::PeerFinder find_peer)
    : Domain(name),
      ports_per_nic_(run.scenario.ports_per_nic(run.scenario.graph.hosts[index])),
      memory_("memory", ceil_div(run.scenario.graph.hosts[index].ports.size(), ports_per_nic_),
              run.scenario.settings.host.memory_latency,
              limit_of(run.scenario.settings.host.memory_rate)),
      data_(run, index, memory_),
      carrier_(run, index, *this, build_cards(run, index)),
      runner_(run, index, calendar(), carrier_, &data_) {
  carrier_.serve(runner_, *this, memory_, std::move(find_peer));
  if (run.hears_control(index)) add_input(run.scenario.settings.sim.control_latency);
}

std::vector<WorkQueues*> Host::build_cards(const runtime::RunState& run, std::uint32_t index) {
  const std::size_t port_count = run.scenario.graph.hosts[index].ports.size();
  std::vector<WorkQueues*> queues;
  std::vector<NicPort> ports;
  NicConfig config = run.scenario.settings.nic;
  config.carries_payload |= run.scenario.runs_programs;
  for (std::uint16_t port = 0; port < port_count; ++port) {
    const topology::End end{topology::NodeKind::Host, index, port};
    ports.push_back({run.scenario.port_config(end), run.address_of(end)});
    if (ports.size() < ports_per_nic_ && port + 1U < port_count) continue;
    const std::string name = "nic" + std::to_string(cards_.size());
    Card& card =
        cards_.emplace_back(Card{std::make_unique<Nic>(name.c_str(), *this, config, ports)});
    connect_card(run, index, card);
    if (card.queues) queues.push_back(card.queues.get());
    ports.clear();
  }
  return queues;
}

void Host::connect_card(const runtime::RunState& run, std::uint32_t index, Card& card) {
  const std::size_t place = cards_.size() - 1;
  const scenario::HostSettings& settings = run.scenario.settings.host;
  if (!settings.has_pcie()) card.nic->dma_socket().bind(memory_.socket(place));
  if (!run.scenario.has_adapters()) {
    card.queues = std::make_unique<DirectQueues>(*card.nic);
    return;
  }
  const auto named = [place](const char* part) { return part + std::to_string(place); };
  const auto round_trips = [&run, index, first = place * ports_per_nic_](std::uint16_t port,
                                                                         Address peer) {
    return run.round_trip(
        {topology::NodeKind::Host, index, static_cast<std::uint16_t>(first + port)}, peer);
  };
  card.adapter = std::make_unique<Adapter>(named("adapter").c_str(), *this, *card.nic,
                                           settings.adapter, round_trips);
  card.registers = std::make_unique<RegisterBus>(named("registers").c_str(), *this);
  if (settings.has_pcie()) {
    card.pcie = std::make_unique<PcieLink>(named("pcie").c_str(), *this, settings.pcie);
    card.nic->dma_socket().bind(card.pcie->from_device);
    card.pcie->to_memory().bind(memory_.socket(place));
    card.pcie->to_device.bind(card.adapter->registers);
  }
  card.registers->socket.bind(card.pcie ? card.pcie->from_processor : card.adapter->registers);
  if (!run.scenario.has_workload) return;
  const scenario::LibrarySettings& software = run.scenario.settings.software;
  const auto inline_bytes = static_cast<std::uint32_t>(
      software.library == workload::Library::Mpi ? software.mpi.inline_size : 0);
  card.queues = std::make_unique<RingQueues>(
      *card.nic, RingQueues::Site{*this, *card.adapter, *card.registers, memory_,
                                  RingQueues::kDataEnd + place * 1024 * 1024_GiB,
                                  settings.post_time, inline_bytes});
}

}  // namespace weft::cycle
