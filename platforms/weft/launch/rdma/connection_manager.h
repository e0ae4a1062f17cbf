#pragma once

#include <netinet/in.h>
#include <rdma/rdma_user_cm.h>

#include <deque>

#include "weft/launch/os/calls.h"
#include "weft/runtime/run_state.h"

namespace weft::launch {

/// Linux's RDMA connection manager (CM) for all hosts, as librdmacm drives it. Its messages take
/// the fabric's unloaded latency, and are not packets.
class ConnectionManager {
 public:
  ConnectionManager(const runtime::RunState& run, Scheduler& scheduler, std::uint32_t hosts)
      : run_(run), scheduler_(scheduler), hosts_(hosts) {}

  /// A program writes its commands to one end of a socket pair, which is readable while it has
  /// events.
  void add_channel(const File& programs_end, File own_end);
  bool has_channel(ino_t socket) const { return channels_.contains(socket); }
  void remove_closed_channels();

  Verdict serve(Thread& thread, ino_t channel, File programs_end);

 private:
  /// As enum rdma_cm_event_type.
  enum Event : std::uint32_t {
    kAddressResolved,
    kAddressError,
    kRouteResolved,
    kConnectRequest = 4,
    kConnectResponse,
    kUnreachable = 7,
    kRejected,
    kEstablished,
    kDisconnected
  };
  enum class State : std::uint8_t {
    Idle,
    Listening,
    Connecting,
    Requested,
    Replied,
    Established,
    Disconnecting,
    Closed
  };

  static constexpr std::uint32_t kUdKey = 0x01234567;

  struct Channel {
    File own_end;
    std::deque<std::pair<std::uint32_t, rdma_ucm_event_resp>>
        events;  // with the id that each counts for
  };

  struct Id {
    std::uint32_t handle = 0;
    std::uint64_t user = 0;
    ino_t channel = 0;
    std::uint32_t host = 0;
    std::uint16_t port_space = 0;
    std::uint8_t qp_type = 0;
    State state = State::Idle;
    sockaddr_in6 source{}, destination{};
    std::optional<Address> local, remote;
    bool has_route = false;
    std::optional<std::uint8_t> timeout;
    std::uint32_t peer = 0;
    std::optional<rdma_ucm_conn_param> offer;  // the peer's
    std::uint8_t retries = 0;
    std::uint32_t events_reported = 0;
  };

  // In cm_commands.cpp.
  void run_command(const Thread& thread, ino_t channel, const rdma_ucm_cmd_hdr& header);
  bool take_event(const Thread& thread, ino_t channel);
  void migrate(Id& id, ino_t channel);
  rdma_ucm_query_route_resp route_of(const Id& id) const;
  ib_uverbs_qp_attr attributes_for(const Id& id, std::uint32_t state) const;
  ib_uverbs_ah_attr path_of(const Id& id) const;
  std::uint8_t port_number(Address address) const;

  // In connection_manager.cpp.
  Id& id_of(std::uint32_t handle);
  void bind(Id& id, sockaddr_in6 address);
  void resolve(Id& id, const sockaddr_in6& source, const sockaddr_in6& destination);
  std::optional<Address> find_remote(const Id& id) const;
  const Id* listener_for(const Id& id, std::uint32_t host) const;
  void connect(Id& id, const rdma_ucm_conn_param& offer);
  void accept(Id& id, const rdma_ucm_conn_param& offer);
  void reject(Id& id, const rdma_ucm_reject& reason);
  void disconnect(Id& id);
  void destroy(std::uint32_t handle);
  void send(const Id& from, std::uint32_t to, std::function<void(Id&)> on_arrival);
  rdma_ucm_event_resp event_of(const Id& id, Event event, std::int32_t status,
                               rdma_ucm_conn_param offer, std::uint8_t data_bytes) const;
  void post(const Id& id, Event event, std::int32_t status = 0) {
    push(id, event_of(id, event, status, {}, 0));
  }
  void push(const Id& id, const rdma_ucm_event_resp& event);
  std::uint32_t host_of(Address address) const { return run_.port_at(address).node; }

  const runtime::RunState& run_;
  Scheduler& scheduler_;
  std::uint32_t hosts_;
  std::map<ino_t, Channel> channels_;
  std::map<std::uint32_t, Id> ids_;
  std::uint32_t ids_made_ = 0;
  std::uint16_t ports_given_ = 0;
};

}  // namespace weft::launch
