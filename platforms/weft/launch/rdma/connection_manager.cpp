#include "weft/launch/rdma/connection_manager.h"

#include <infiniband/verbs.h>
#include <poll.h>
#include <sys/stat.h>

#include <cstring>

#include "weft/packet/ip.h"

/// Addresses, and the handshakes that open and close a connection.
namespace weft::launch {
namespace {

// InfiniBand's reasons for a reject, and the private data that each message has room for.
constexpr std::int32_t kNoListener = 8, kConsumerReject = 28;
constexpr std::uint8_t kRequestBytes = 56, kReplyBytes = 196, kRejectBytes = 148,
                       kUdRequestBytes = 180, kUdReplyBytes = 136;

/// An IPv6 address counts only if it is none, the loopback, or one of IPv4.
std::uint32_t ipv4_of(const sockaddr_in6& address) {
  if (address.sin6_family == AF_UNSPEC) return INADDR_ANY;
  if (address.sin6_family == AF_INET)
    return ntohl(reinterpret_cast<const sockaddr_in&>(address).sin_addr.s_addr);
  if (address.sin6_family != AF_INET6) throw CallError{EAFNOSUPPORT};
  if (IN6_IS_ADDR_LOOPBACK(&address.sin6_addr)) return INADDR_LOOPBACK;
  if (IN6_IS_ADDR_UNSPECIFIED(&address.sin6_addr) || IN6_IS_ADDR_V4MAPPED(&address.sin6_addr))
    return ntohl(address.sin6_addr.s6_addr32[3]);
  throw CallError{EADDRNOTAVAIL};
}

bool is_anywhere(std::uint32_t ip) {
  return ip == INADDR_ANY || ip >> IN_CLASSA_NSHIFT == IN_LOOPBACKNET;
}

sockaddr_in6 socket_address(Address address, in_port_t port) {
  sockaddr_in6 result{};
  const sockaddr_in ip{AF_INET, port, {htonl(ip::address_of(address))}};
  std::memcpy(&result, &ip, sizeof ip);
  return result;
}

}  // namespace

void ConnectionManager::add_channel(const File& programs_end, File own_end) {
  remove_closed_channels();
  struct stat identity {};
  if (!own_end || fstat(programs_end.get(), &identity) != 0) throw CallError{EBADF};
  channels_[identity.st_ino] = {std::move(own_end)};
}

void ConnectionManager::remove_closed_channels() {
  std::set<ino_t> closed;
  for (const auto& [socket, channel] : channels_) {
    if (pollfd state{channel.own_end.get(), 0, 0}; poll(&state, 1, 0) > 0) closed.insert(socket);
  }
  std::vector<std::uint32_t> orphans;
  for (const auto& [handle, id] : ids_) {
    if (closed.contains(id.channel)) orphans.push_back(handle);
  }
  for (const std::uint32_t handle : orphans) destroy(handle);
  for (const ino_t socket : closed) channels_.erase(socket);
}

ConnectionManager::Id& ConnectionManager::id_of(std::uint32_t handle) {
  if (!ids_.contains(handle)) throw CallError{ENOENT};
  return ids_.at(handle);
}

void ConnectionManager::bind(Id& id, sockaddr_in6 address) {
  constexpr std::uint16_t kFirstFreePort = 32768, kFreePorts = 28000;
  if (id.source.sin6_port != 0) throw CallError{EINVAL};
  std::optional<Address> local;
  if (const std::uint32_t ip = ipv4_of(address); !is_anywhere(ip)) {
    local = ip - ip::address_of(0);
    if (*local >= run_.scenario.routes.first_address.back() || host_of(*local) != id.host)
      throw CallError{EADDRNOTAVAIL};
  }
  const auto is_taken = [&] {
    return std::ranges::any_of(ids_, [&](const auto& entry) {
      const Id& other = entry.second;
      return other.host == id.host && other.port_space == id.port_space &&
             other.source.sin6_port == address.sin6_port && other.state <= State::Listening &&
             (!local || !other.local || local == other.local);
    });
  };
  if (address.sin6_port != 0 && is_taken()) throw CallError{EADDRINUSE};
  while (address.sin6_port == 0 || is_taken())
    address.sin6_port = htons(kFirstFreePort + ports_given_++ % kFreePorts);
  id.source = address;
  id.local = local;
}

const ConnectionManager::Id* ConnectionManager::listener_for(const Id& id,
                                                             std::uint32_t host) const {
  const std::uint32_t ip = ipv4_of(id.destination);
  for (const auto& [handle, other] : ids_) {
    if (other.state == State::Listening && other.host == host &&
        other.port_space == id.port_space && other.source.sin6_port == id.destination.sin6_port &&
        (!other.local || is_anywhere(ip) || ip::address_of(*other.local) == ip))
      return &other;
  }
  return nullptr;
}

// As with TCP, localhost is whichever host listens on that port.
std::optional<Address> ConnectionManager::find_remote(const Id& id) const {
  const std::vector<std::uint32_t>& first = run_.scenario.routes.first_address;
  if (const std::uint32_t ip = ipv4_of(id.destination); !is_anywhere(ip))
    return ip - ip::address_of(0) < first.back() ? std::optional(ip - ip::address_of(0))
                                                 : std::nullopt;
  for (std::uint32_t step = 0; step < hosts_; ++step) {
    if (const Id* const listener = listener_for(id, (id.host + step) % hosts_))
      return listener->local.value_or(first[listener->host]);
  }
  return first[id.host];
}

void ConnectionManager::resolve(Id& id, const sockaddr_in6& source,
                                const sockaddr_in6& destination) {
  ipv4_of(destination);
  if (id.source.sin6_port == 0) bind(id, source);
  id.destination = destination;
  id.remote = find_remote(id);
  if (!id.remote) return post(id, kAddressError, -EHOSTUNREACH);
  // Hosts' ports of the same number are on one rail.
  const std::vector<std::uint32_t>& first = run_.scenario.routes.first_address;
  if (!id.local)
    id.local =
        std::min<Address>(first[id.host] + run_.port_at(*id.remote).port, first[id.host + 1] - 1);
  id.source = socket_address(*id.local, id.source.sin6_port);
  post(id, kAddressResolved);
}

void ConnectionManager::send(const Id& from, std::uint32_t to,
                             std::function<void(Id&)> on_arrival) {
  const Time latency = run_.round_trip(run_.port_at(from.local.value()), from.remote.value()) / 2;
  scheduler_.agenda.at(scheduler_.agenda.now() + latency,
                       [this, to, on_arrival = std::move(on_arrival)] {
                         if (ids_.contains(to)) on_arrival(ids_.at(to));
                         scheduler_.review_files();
                       });
}

void ConnectionManager::connect(Id& id, const rdma_ucm_conn_param& offer) {
  const bool is_ud = id.qp_type == IBV_QPT_UD;
  if (!id.has_route || id.state != State::Idle ||
      offer.private_data_len > (is_ud ? kUdRequestBytes : kRequestBytes))
    throw CallError{EINVAL};
  id.remote = find_remote(id);
  id.state = State::Connecting;
  id.retries = std::min<std::uint8_t>(offer.retry_count, 7);
  send(id, id.handle, [this, offer, is_ud](Id& active) {
    const Id* const listener = listener_for(active, host_of(active.remote.value()));
    if (listener == nullptr) {
      return send(active, active.handle, [this, is_ud](Id& refused) {
        refused.state = State::Closed;
        post(refused, is_ud ? kUnreachable : kRejected, kNoListener);
      });
    }
    active.peer = ++ids_made_;
    ids_[active.peer] = {.handle = active.peer,
                         .channel = listener->channel,
                         .host = listener->host,
                         .port_space = active.port_space,
                         .qp_type = active.qp_type,
                         .state = State::Requested,
                         .source = socket_address(*active.remote, active.destination.sin6_port),
                         .destination = active.source,
                         .local = active.remote,
                         .remote = active.local,
                         .has_route = true,
                         .timeout = active.timeout,
                         .peer = active.handle,
                         .offer = offer,
                         .retries = active.retries};
    rdma_ucm_event_resp event =
        event_of(*listener, kConnectRequest, 0, offer, is_ud ? kUdRequestBytes : kRequestBytes);
    event.id = active.peer;
    push(*listener, event);
  });
}

// At the active end, this is the ready-to-use message that follows the reply.
void ConnectionManager::accept(Id& id, const rdma_ucm_conn_param& offer) {
  if (id.state == State::Replied && offer.valid == 0) {
    id.state = State::Established;
    return send(id, id.peer, [this](Id& passive) {
      if (passive.state != State::Replied) return;
      passive.state = State::Established;
      post(passive, kEstablished);
    });
  }
  const bool is_ud = id.qp_type == IBV_QPT_UD;
  if (id.state != State::Requested ||
      offer.private_data_len > (is_ud ? kUdReplyBytes : kReplyBytes))
    throw CallError{EINVAL};
  id.state = is_ud ? State::Closed : State::Replied;
  send(id, id.peer, [this, offer, is_ud](Id& active) {
    active.offer = offer;
    active.state = is_ud ? State::Closed : State::Replied;
    push(active, event_of(active, is_ud ? kEstablished : kConnectResponse, 0, offer,
                          is_ud ? kUdReplyBytes : kReplyBytes));
  });
}

void ConnectionManager::reject(Id& id, const rdma_ucm_reject& reason) {
  if (id.state < State::Connecting || id.state > State::Replied ||
      reason.private_data_len > kRejectBytes)
    throw CallError{EINVAL};
  id.state = State::Closed;
  rdma_ucm_conn_param data{.private_data_len = reason.private_data_len};
  std::memcpy(data.private_data, reason.private_data, sizeof data.private_data);
  send(id, id.peer, [this, data](Id& other) {
    if (std::exchange(other.state, State::Closed) == State::Closed || other.user == 0) return;
    push(other, event_of(other, other.qp_type == IBV_QPT_UD ? kUnreachable : kRejected,
                         kConsumerReject, data, kRejectBytes));
  });
}

// One message serves as both the request and the reply: each end hears once that the other has
// gone.
void ConnectionManager::disconnect(Id& id) {
  if (id.state < State::Replied) throw CallError{EINVAL};
  if (std::exchange(id.state, State::Closed) == State::Closed) return;
  send(id, id.peer, [this](Id& other) {
    if (other.state != State::Closed) other.state = State::Disconnecting;
    post(other, kDisconnected);
  });
}

void ConnectionManager::destroy(std::uint32_t handle) {
  if (!ids_.contains(handle)) return;
  Id& id = ids_.at(handle);
  if (id.state >= State::Established) {
    disconnect(id);
  } else if (id.state >= State::Connecting) {
    reject(id, {});
  }
  std::vector<std::uint32_t> unanswered;
  std::erase_if(channels_.at(id.channel).events, [&](const auto& entry) {
    if (entry.first == handle && entry.second.event == kConnectRequest)
      unanswered.push_back(entry.second.id);
    return entry.first == handle;
  });
  ids_.erase(handle);
  for (const std::uint32_t request : unanswered) destroy(request);
}

// Each end's resources are the other's depth.
rdma_ucm_event_resp ConnectionManager::event_of(const Id& id, Event event, std::int32_t status,
                                                rdma_ucm_conn_param offer,
                                                std::uint8_t data_bytes) const {
  rdma_ucm_event_resp response{id.user, id.handle, event, static_cast<std::uint32_t>(status)};
  std::fill(&offer.private_data[offer.private_data_len], std::end(offer.private_data), 0);
  offer.private_data_len = data_bytes;
  std::swap(offer.responder_resources, offer.initiator_depth);
  if (id.qp_type != IBV_QPT_UD) {
    response.param.conn = offer;
    return response;
  }
  response.param.ud = {
      offer.qp_num, kUdKey, id.remote ? path_of(id) : ib_uverbs_ah_attr{}, {}, data_bytes};
  std::memcpy(response.param.ud.private_data, offer.private_data, sizeof offer.private_data);
  return response;
}

void ConnectionManager::push(const Id& id, const rdma_ucm_event_resp& event) {
  Channel& channel = channels_.at(id.channel);
  channel.events.emplace_back(id.handle, event);
  if (channel.events.size() == 1) ::send(channel.own_end.get(), "", 1, MSG_DONTWAIT | MSG_NOSIGNAL);
}

}  // namespace weft::launch
