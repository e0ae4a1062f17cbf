#include <infiniband/verbs.h>
#include <poll.h>

#include <bit>
#include <boost/endian/conversion.hpp>

#include "weft/launch/rdma/connection_manager.h"
#include "weft/packet/ip.h"

/// The commands that librdmacm writes, and their responses.
namespace weft::launch {
namespace {

constexpr std::uint16_t kDefaultPkey = 0xffff;

/// An older library's structures are shorter.
template <class Command>
Command load_command(const Thread& thread) {
  Command command{};
  const std::size_t bytes = std::min(sizeof command, thread.argument(2) - sizeof(rdma_ucm_cmd_hdr));
  thread.process.read(thread.argument(1) + sizeof(rdma_ucm_cmd_hdr),
                      std::as_writable_bytes(std::span(&command, 1)).first(bytes));
  return command;
}

template <class Response>
void respond(const Thread& thread, std::uint64_t address, const Response& response) {
  const std::size_t room = thread.process.load<rdma_ucm_cmd_hdr>(thread.argument(1)).out;
  thread.process.write(
      address, std::as_bytes(std::span(&response, 1)).first(std::min(sizeof response, room)));
}

void store_gid(std::uint8_t* gid, Protocol protocol, Address address) {
  constexpr std::uint64_t kMappedIp = 0xffff00000000;
  boost::endian::store_big_u64(gid, is_ethernet(protocol) ? 0 : ip::kGidPrefix);
  boost::endian::store_big_u64(
      gid + 8, is_ethernet(protocol) ? kMappedIp | ip::address_of(address) : ip::guid_of(address));
}

std::uint32_t mtu_code(const plan::Scenario& scenario) {
  return std::clamp<std::uint32_t>(std::bit_width(scenario.settings.nic.mtu / 256), IBV_MTU_256,
                                   IBV_MTU_4096);
}

std::uint32_t first_psn(std::uint32_t handle) {
  return static_cast<std::uint32_t>(mix(handle) % kPsnModulus);
}

}  // namespace

Verdict ConnectionManager::serve(Thread& thread, ino_t channel, File programs_end) {
  if (thread.argument(2) < sizeof(rdma_ucm_cmd_hdr)) throw CallError{EINVAL};
  const auto header = thread.process.load<rdma_ucm_cmd_hdr>(thread.argument(1));
  const bool wants_event = header.cmd == RDMA_USER_CM_CMD_GET_EVENT;
  if (!wants_event) run_command(thread, channel, header);
  const bool is_done = !wants_event || take_event(thread, channel);
  for (char mark = 0; channels_.at(channel).events.empty() &&
                      recv(programs_end.get(), &mark, 1, MSG_DONTWAIT) > 0;)
    continue;
  if (is_done) return Verdict::returns(static_cast<std::int64_t>(thread.argument(2)));
  const Verdict verdict = serve_transfer(thread, scheduler_, std::move(programs_end), POLLIN, 0);
  if (verdict.kind != Verdict::Kind::Runs) return verdict;
  if (thread.is_idle) return Verdict::returns(-EAGAIN);
  // The call comes again after the signal's handler, as under SA_RESTART.
  thread.registers.rip -= 2;
  return Verdict::returns(thread.call());
}

bool ConnectionManager::take_event(const Thread& thread, ino_t channel) {
  auto& events = channels_.at(channel).events;
  if (events.empty()) return false;
  respond(thread, load_command<rdma_ucm_get_event>(thread).response, events.front().second);
  ++ids_.at(events.front().first).events_reported;
  events.pop_front();
  return true;
}

void ConnectionManager::run_command(const Thread& thread, ino_t channel,
                                    const rdma_ucm_cmd_hdr& header) {
  switch (header.cmd) {
    case RDMA_USER_CM_CMD_CREATE_ID: {
      const auto command = load_command<rdma_ucm_create_id>(thread);
      respond(thread, command.response, ++ids_made_);
      ids_[ids_made_] = {ids_made_,  command.uid,    channel, thread.process.host.index,
                         command.ps, command.qp_type};
      return;
    }
    case RDMA_USER_CM_CMD_DESTROY_ID: {
      const auto command = load_command<rdma_ucm_destroy_id>(thread);
      respond(thread, command.response, id_of(command.id).events_reported);
      return destroy(command.id);
    }
    case RDMA_USER_CM_CMD_MIGRATE_ID: {
      const auto command = load_command<rdma_ucm_migrate_id>(thread);
      respond(thread, command.response, id_of(command.id).events_reported);
      return migrate(id_of(command.id), channel);
    }
    case RDMA_USER_CM_CMD_BIND_IP: {
      const auto command = load_command<rdma_ucm_bind_ip>(thread);
      return bind(id_of(command.id), command.addr);
    }
    case RDMA_USER_CM_CMD_RESOLVE_IP: {
      const auto command = load_command<rdma_ucm_resolve_ip>(thread);
      return resolve(id_of(command.id), command.src_addr, command.dst_addr);
    }
    case RDMA_USER_CM_CMD_RESOLVE_ROUTE: {
      Id& id = id_of(load_command<rdma_ucm_resolve_route>(thread).id);
      if (!id.remote) throw CallError{EINVAL};
      id.has_route = true;
      return post(id, kRouteResolved);
    }
    case RDMA_USER_CM_CMD_QUERY_ROUTE: {
      const auto command = load_command<rdma_ucm_query>(thread);
      return respond(thread, command.response, route_of(id_of(command.id)));
    }
    case RDMA_USER_CM_CMD_INIT_QP_ATTR: {
      const auto command = load_command<rdma_ucm_init_qp_attr>(thread);
      return respond(thread, command.response, attributes_for(id_of(command.id), command.qp_state));
    }
    case RDMA_USER_CM_CMD_LISTEN: {
      Id& id = id_of(load_command<rdma_ucm_listen>(thread).id);
      if (id.state > State::Listening || id.remote) throw CallError{EINVAL};
      if (id.source.sin6_port == 0) bind(id, {.sin6_family = AF_INET});
      id.state = State::Listening;
      return;
    }
    case RDMA_USER_CM_CMD_CONNECT: {
      const auto command = load_command<rdma_ucm_connect>(thread);
      return connect(id_of(command.id), command.conn_param);
    }
    case RDMA_USER_CM_CMD_ACCEPT: {
      const auto command = load_command<rdma_ucm_accept>(thread);
      accept(id_of(command.id), command.conn_param);
      if (command.conn_param.valid != 0) id_of(command.id).user = command.uid;
      return;
    }
    case RDMA_USER_CM_CMD_REJECT: {
      const auto command = load_command<rdma_ucm_reject>(thread);
      return reject(id_of(command.id), command);
    }
    case RDMA_USER_CM_CMD_DISCONNECT:
      return disconnect(id_of(load_command<rdma_ucm_disconnect>(thread).id));
    case RDMA_USER_CM_CMD_SET_OPTION: {
      const auto command = load_command<rdma_ucm_set_option>(thread);
      if (command.level != RDMA_OPTION_ID) throw CallError{ENOSYS};
      if (command.optname == RDMA_OPTION_ID_ACK_TIMEOUT)
        id_of(command.id).timeout = thread.process.load<std::uint8_t>(command.optval);
      return;
    }
    case RDMA_USER_CM_CMD_NOTIFY:  // no ready-to-use message is ever lost
      return;
    default:  // multicast, and InfiniBand's own addresses
      throw CallError{EOPNOTSUPP};
  }
}

void ConnectionManager::migrate(Id& id, ino_t channel) {
  auto& events = channels_.at(std::exchange(id.channel, channel)).events;
  for (const auto& [handle, event] : std::exchange(events, {})) {
    if (handle != id.handle) {
      events.emplace_back(handle, event);
      continue;
    }
    if (event.event == kConnectRequest) ids_.at(event.id).channel = channel;
    push(id, event);
  }
}

std::uint8_t ConnectionManager::port_number(Address address) const {
  const topology::End end = run_.port_at(address);
  if (run_.scenario.settings.nic.multiplane) return 1;
  return static_cast<std::uint8_t>(
      1 + end.port % run_.scenario.ports_per_nic(run_.scenario.graph.hosts[end.node]));
}

rdma_ucm_query_route_resp ConnectionManager::route_of(const Id& id) const {
  rdma_ucm_query_route_resp route{
      .src_addr = id.source, .dst_addr = id.destination, .ibdev_index = ~0U};
  if (!id.local) return route;
  route.port_num = port_number(*id.local);
  route.node_guid = htobe64(ip::guid_of(*id.local + 1 - route.port_num));
  route.num_paths = id.has_route ? 1 : 0;
  ib_user_path_rec& path = route.ib_route[0];
  store_gid(path.sgid, run_.scenario.protocol(), *id.local);
  path.slid = htons(static_cast<std::uint16_t>(*id.local + 1));
  path.pkey = kDefaultPkey;
  if (!id.remote) return route;
  store_gid(path.dgid, run_.scenario.protocol(), *id.remote);
  path.dlid = htons(static_cast<std::uint16_t>(*id.remote + 1));
  path.mtu = mtu_code(run_.scenario);
  path.reversible = path.numb_path = 1;
  return route;
}

ib_uverbs_ah_attr ConnectionManager::path_of(const Id& id) const {
  ib_uverbs_ah_attr path{.dlid = static_cast<std::uint16_t>(id.remote.value() + 1),
                         .is_global = is_ethernet(run_.scenario.protocol()),
                         .port_num = port_number(id.local.value())};
  store_gid(path.grh.dgid, run_.scenario.protocol(), *id.remote);
  return path;
}

ib_uverbs_qp_attr ConnectionManager::attributes_for(const Id& id, std::uint32_t state) const {
  constexpr std::uint8_t kLinuxTimeout = 17;  // 0.5 s
  if (!id.local) throw CallError{EINVAL};
  const bool is_rc = id.qp_type == IBV_QPT_RC;
  ib_uverbs_qp_attr attributes{.qp_attr_mask = IBV_QP_STATE,
                               .qp_state = state,
                               .qkey = kUdKey,
                               .port_num = port_number(*id.local)};
  if (state == IBV_QPS_INIT) {
    attributes.qp_attr_mask |= IBV_QP_PKEY_INDEX | IBV_QP_PORT |
                               (id.qp_type == IBV_QPT_UD ? IBV_QP_QKEY : IBV_QP_ACCESS_FLAGS);
    if (id.offer) attributes.qp_access_flags = IBV_ACCESS_REMOTE_WRITE;
    if (id.offer && id.offer->initiator_depth > 0)
      attributes.qp_access_flags |= IBV_ACCESS_REMOTE_READ | IBV_ACCESS_REMOTE_ATOMIC;
    return attributes;
  }
  if (!id.offer || (state != IBV_QPS_RTR && state != IBV_QPS_RTS)) throw CallError{EINVAL};
  attributes.qp_attr_mask |=
      state == IBV_QPS_RTR ? IBV_QP_AV | IBV_QP_PATH_MTU | IBV_QP_DEST_QPN | IBV_QP_RQ_PSN |
                                 (is_rc ? IBV_QP_MAX_DEST_RD_ATOMIC | IBV_QP_MIN_RNR_TIMER : 0)
                           : IBV_QP_SQ_PSN | (is_rc ? IBV_QP_TIMEOUT | IBV_QP_RETRY_CNT |
                                                          IBV_QP_RNR_RETRY | IBV_QP_MAX_QP_RD_ATOMIC
                                                    : 0);
  attributes.ah_attr = path_of(id);
  attributes.path_mtu = mtu_code(run_.scenario);
  attributes.dest_qp_num = id.offer->qp_num;
  attributes.rq_psn = first_psn(id.peer);
  attributes.sq_psn = first_psn(id.handle);
  attributes.max_dest_rd_atomic = id.offer->initiator_depth;
  attributes.max_rd_atomic = id.offer->responder_resources;
  attributes.timeout = id.timeout.value_or(kLinuxTimeout);
  attributes.retry_cnt = id.retries;
  attributes.rnr_retry = std::min<std::uint8_t>(id.offer->rnr_retry_count, 7);
  return attributes;
}

}  // namespace weft::launch
