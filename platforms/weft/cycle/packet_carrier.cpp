#include "weft/cycle/packet_carrier.h"

#include "weft/cycle/scale_up_fabric.h"

namespace weft::cycle {

using topology::NodeKind;
using workload::OperationId;

PacketCarrier::PacketCarrier(const runtime::RunState& run, std::uint32_t host, Domain& domain,
                             std::vector<WorkQueues*> nics)
    : run_(run),
      scenario_(run.scenario),
      host_(host),
      driver_(domain, std::move(nics), *this, scenario_.settings.driver) {}

void PacketCarrier::serve(runtime::Runner& runner, Domain& domain, Memory& memory,
                          PeerFinder find_peer) {
  const scenario::Settings& settings = scenario_.settings;
  runner_ = &runner;
  find_peer_ = std::move(find_peer);
  watch_trees(domain);
  if (scenario_.graph.scale_up.server_of_host.empty()) return;
  DriverClient& client = *this;
  Memory* const data = settings.nic.carries_payload ? &memory : nullptr;
  if (settings.server.fabric.empty()) {
    scale_up_ = std::make_unique<ScaleUpPort>(domain, settings.server.link, host_, data, client);
    return;
  }
  std::vector<PortConfig> links;
  links.reserve(settings.server.links);
  for (std::uint32_t link = 0; link < settings.server.links; ++link)
    links.push_back(scale_up_port(scenario_, host_, link, ScaleUpEnd::Gpu));
  endpoint_ =
      std::make_unique<ScaleUpEndpoint>("scale_up", domain, settings.server.link,
                                        scenario_.place_in_server[host_], links, data, client);
}

void PacketCarrier::watch_trees(Domain& domain) {
  lost_trees_ = std::make_unique<EventQueue<std::uint32_t>>(
      domain.calendar(), Phase::Timeout,
      [this](std::uint32_t connection) { driver_.abandon(connection); });
  for (const auto& [index, rank] : run_.memberships[host_]) {
    const workload::Collective& job = scenario_.workload.collectives[index];
    if (!job.fallback) continue;
    for (const workload::Offload& offload : job.offloads) {
      for (const std::uint32_t tree : offload.trees) {
        const Time lost = scenario_.faults.tree_lost_at(tree);
        if (lost != kNever && is_member(scenario_.trees[tree]))
          lost_trees_->add(lost, scenario_.trees[tree].connection);
      }
    }
  }
}

bool PacketCarrier::is_member(const plan::Tree& tree) const {
  const topology::End port = scenario_.graph.peer({NodeKind::Host, host_, tree.host_port});
  return std::ranges::any_of(tree.nodes, [&](const topology::TreeNode& node) {
    return node.switch_index == port.node &&
           std::ranges::count(node.children, port.port, &topology::TreeChild::port) > 0;
  });
}

void PacketCarrier::start(OperationId id, const workload::Write& write) {
  const Driver::Write request{
      id,        write.host,   scenario_.lane_of(write), write.extent.address, write.extent.bytes,
      write.tag, write.stream, write.remote_address,     write.request_bytes};
  if (!scenario_.share_server(host_, write.host)) return driver_.start(request);
  if (endpoint_)
    return endpoint_->start(scenario_.place_in_server[write.host], request, write.is_read);
  scale_up_->start(*find_peer_(write.host).scale_up_, request);
}

void PacketCarrier::start(OperationId id, const workload::Aggregate& aggregate) {
  const plan::Tree& tree = scenario_.trees[aggregate.tree];
  const Rail way =
      rail(tree.host_port, scenario_.graph.peer({NodeKind::Host, host_, tree.host_port}));
  driver_.start(Driver::Aggregation{id, way, tree.lane(), aggregate.segment_bytes,
                                    aggregate.extent.address, aggregate.extent.bytes,
                                    aggregate.request, tree.connection});
}

Rail PacketCarrier::rail(std::uint16_t port, const topology::End& peer) const {
  const std::uint32_t each = scenario_.ports_per_nic(scenario_.graph.hosts[host_]);
  return {static_cast<std::uint16_t>(port / each), static_cast<std::uint16_t>(port % each),
          run_.address_of(peer)};
}

std::vector<Rail> PacketCarrier::rails_to(std::uint32_t host) {
  std::vector<Rail> rails;
  for (const auto& [local, remote] : scenario_.rails(host_, host)) {
    const Rail way = rail(local, {NodeKind::Host, host, remote});
    if (way.port == 0 || !scenario_.settings.nic.multiplane) rails.push_back(way);
  }
  return rails;
}

Time PacketCarrier::round_trip(const Rail& rail) {
  const std::uint32_t each = scenario_.ports_per_nic(scenario_.graph.hosts[host_]);
  return run_.round_trip(
      {NodeKind::Host, host_, static_cast<std::uint16_t>(rail.nic * each + rail.port)}, rail.peer);
}

void PacketCarrier::report_progress(std::vector<std::uint64_t>& flow_bytes) const {
  for (const auto& [token, bytes] : driver_.progress()) {
    const auto* const write =
        std::get_if<workload::Write>(&runner_->graph()[static_cast<OperationId>(token)]);
    if (write != nullptr && write->flow)
      flow_bytes[*write->flow] = std::min(bytes, write->extent.bytes);
  }
}

}  // namespace weft::cycle
