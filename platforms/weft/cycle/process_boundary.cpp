#include "weft/cycle/process_boundary.h"

#include "weft/mpi/archive.h"
#include "weft/runtime/runner.h"

namespace weft::cycle {
namespace {

using mpi::Packer;
using mpi::Unpacker;

/// The bytes before the payload, which is a packet's last field and the only one that owns memory.
std::size_t header_size(const Packet& packet) {
  return reinterpret_cast<const char*>(&packet.payload) - reinterpret_cast<const char*>(&packet);
}

}  // namespace

class ProcessBoundary::Stub final : public LinkEndpoint, public RunAheadSafe {
 public:
  Stub(ProcessBoundary& boundary, std::uint32_t process, std::uint32_t cable)
      : boundary_(boundary), process_(process), cable_(cable) {}

  tlm::tlm_sync_enum nb_transport_fw(Frame& frame, LinkPhase& phase,
                                     sc_core::sc_time& delay) override {
    boundary_.leaving_.push_back({process_,
                                  {boundary_.kernel_.instant(delay), frame.duration, cable_, phase,
                                   frame.credits, frame.pause, frame.signal, frame.retry},
                                  std::move(frame.packet)});
    return tlm::TLM_COMPLETED;
  }

 private:
  ProcessBoundary& boundary_;
  std::uint32_t process_;
  std::uint32_t cable_;
};

class ProcessBoundary::FarSwitch final : public sc_core::sc_module,
                                         public NonBlockingTarget<FaultProtocol>,
                                         public RunAheadSafe {
 public:
  FarSwitch(const sc_core::sc_module_name& name, ProcessBoundary& boundary, std::uint32_t chip)
      : sc_module(name), boundary_(boundary), chip_(chip) {
    rx.bind(*this);
  }

  tlm::tlm_sync_enum nb_transport_fw(FaultNotification& sent, FaultPhase& phase,
                                     sc_core::sc_time& delay) override {
    const Time at = boundary_.kernel_.instant(delay);
    boundary_.open_message(boundary_.partition_.switches[chip_], Kind::Fault, at)(
        chip_, at, phase, sent.port, sent.reroutes, sent.health, sent.waits);
    return tlm::TLM_COMPLETED;
  }

  FaultTargetSocket rx{"rx"};

 private:
  ProcessBoundary& boundary_;
  std::uint32_t chip_;
};

ProcessBoundary::ProcessBoundary(runtime::RunState& run, mpi::Team& team,
                                 const Partition& partition)
    : run_(run),
      team_(team),
      partition_(partition),
      outgoing_(team.size()),
      incoming_(team.size()),
      port_of_cable_(run.scenario.graph.cables.size()) {
  const plan::Scenario& scenario = run.scenario;
  run.other_processes = this;
  for (const topology::Cable& cable : scenario.graph.cables) {
    if (partition.process_of(cable.a) != partition.process_of(cable.b))
      latency_ = std::min(latency_, scenario.latency_of(cable));
  }
  for (std::uint32_t host = 0; host < scenario.hosts(); ++host) {
    if (run.hears_control(host))
      latency_ = std::min(latency_, scenario.settings.sim.control_latency);
  }
  if (latency_ < 2_ps) throw ConfigError("processes need a latency of 2 ps or more between them");
}

ProcessBoundary::~ProcessBoundary() = default;

void ProcessBoundary::cut(const topology::End& end, LinkPort& port, Domain& domain) {
  const topology::Graph& graph = run_.scenario.graph;
  const std::uint32_t cable = graph.node(end).ports[end.port].cable;
  Stub& stub = *stubs_.emplace_back(
      std::make_unique<Stub>(*this, partition_.process_of(graph.peer(end)), cable));
  port.tx.get_base_port().bind(stub);
  port.rx.get_base_port().bind(stub);
  port_of_cable_[cable] = &port;
  domains_.insert(&domain);
}

FaultTargetSocket& ProcessBoundary::far_switch(std::uint32_t chip) {
  std::unique_ptr<FarSwitch>& known = far_switches_[chip];
  if (!known)
    known = std::make_unique<FarSwitch>(("far_switch" + std::to_string(chip)).c_str(), *this, chip);
  return known->rx;
}

void ProcessBoundary::set_fence(Time time) {
  for (Domain* const domain : domains_) domain->set_fence(time);
}

Packer ProcessBoundary::open_message(std::uint32_t process, Kind kind, Time at) {
  earliest_sent_ = std::min(earliest_sent_, at);
  Packer message(outgoing_[process]);
  message(kind);
  return message;
}

void ProcessBoundary::send_signal(Time at, std::uint32_t host, std::uint32_t trigger) {
  open_message(partition_.hosts[host], Kind::Signal, at)(at, host, trigger);
}

// Hosts read it a control latency later, at an event of their own.
void ProcessBoundary::send_progress(std::uint32_t collective, std::uint64_t finished,
                                    std::uint64_t started) {
  for (std::uint32_t process = 0; process < team_.size(); ++process)
    open_message(process, Kind::Progress, kNever)(collective, finished, started);
}

// Frames are packed in one batch, so that later packets can be prefetched.
void ProcessBoundary::pack_frames() {
  constexpr std::size_t kAhead = 16;
  for (std::size_t index = 0; index < leaving_.size(); ++index) {
    if (index + kAhead < leaving_.size() && leaving_[index + kAhead].packet)
      prefetch_packet(leaving_[index + kAhead].packet.get());
    auto& [process, head, packet] = leaving_[index];
    const auto payload =
        packet && packet->payload ? packet->payload.bytes() : std::span<const std::uint8_t>();
    head.payload_bytes = static_cast<std::uint32_t>(payload.size());
    Packer message = open_message(process, Kind::Frame, head.first_byte);
    message(head);
    if (packet) message.raw(packet.get(), header_size(*packet));
    if (!payload.empty()) message.raw(payload.data(), payload.size());
    packet.reset();
  }
  leaving_.clear();
}

ProcessBoundary::Status ProcessBoundary::exchange(Status own) {
  pack_frames();
  own.next = std::min(own.next, std::exchange(earliest_sent_, kNever));
  for (std::string& parcel : outgoing_) Packer{parcel}(Kind::End, own);
  team_.exchange(outgoing_, incoming_);
  Status all;
  for (const std::string& parcel : incoming_) {
    Unpacker messages(parcel);
    for (Kind kind{}; (kind = messages.take<Kind>()) != Kind::End;) deliver(kind, messages);
    const auto status = messages.take<Status>();
    all = {std::min(all.next, status.next), all.stops || status.stops,
           all.reports || status.reports};
  }
  return all;
}

void ProcessBoundary::deliver(Kind kind, Unpacker& message) {
  if (kind == Kind::Frame) return deliver_frame(message);
  if (kind == Kind::Fault) {
    FaultTargetSocket& socket = *own_switches_.at(message.take<std::uint32_t>());
    sc_core::sc_time delay = kernel_.delay_until(message.take<Time>());
    auto phase = message.take<FaultPhase>();
    FaultNotification sent;
    message(sent.port, sent.reroutes, sent.health, sent.waits);
    socket.get_base_interface().nb_transport_fw(sent, phase, delay);
  } else if (kind == Kind::Signal) {
    const auto at = message.take<Time>();
    runtime::Runner& runner = *run_.runners[message.take<std::uint32_t>()];
    runner.hear_signal(at, message.take<std::uint32_t>());
  } else {
    runtime::RunState::Calls& calls = run_.collectives[message.take<std::uint32_t>()];
    const auto finished = message.take<std::uint64_t>();
    calls.hear(finished, message.take<std::uint64_t>());
  }
}

void ProcessBoundary::deliver_frame(Unpacker& message) {
  auto head = message.take<FrameHead>();
  Frame frame{head.duration, nullptr, head.credits, head.pause, head.signal, head.retry};
  if (head.phase == LinkPhase::Packet) {
    frame.packet = make_packet();
    Packet& packet = *frame.packet;
    message.raw(&packet, header_size(packet));
    packet.payload = Payload::allocate(head.payload_bytes);
    if (packet.payload) message.raw(packet.payload.fill().data(), head.payload_bytes);
  }
  sc_core::sc_time delay = kernel_.delay_until(head.first_byte);
  port_of_cable_[head.cable]->nb_transport_fw(frame, head.phase, delay);
}

}  // namespace weft::cycle
