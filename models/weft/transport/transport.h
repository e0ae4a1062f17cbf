#pragma once

#include "weft/congestion/congestion_control.h"
#include "weft/transport/endpoint.h"
#include "weft/transport/tcp/stack_config.h"
#include "weft/transport/uet/uet_config.h"

namespace weft {

/// The parts of a NIC's configuration that its transport reads, and may give defaults to.
struct TransportConfig {
  Protocol protocol;
  std::uint32_t mtu;
  std::uint32_t control_lane;
  RetryConfig& retry;
  CongestionConfig& congestion;
  UetConfig& uet;
  StackConfig& stack;
};

/// One NIC. The references outlive its transport.
struct TransportContext {
  TransportConfig config;
  CongestionSignals signals;  ///< that the congestion scheme needs
  Calendar& calendar;
  std::size_t ports;
};

/// What a transport needs of the fabric, and what it offers. The defaults are close to RoCE's.
/// Its texts must be literals.
struct TransportTraits {
  enum class Order : std::uint8_t { ByPlacement, InOrder, AnyOrder };

  Protocol protocol = Protocol::Roce;  ///< the format of its packets
  std::string_view title;              ///< for summaries, if not the placement policy
  std::string_view connection_name = "queue pair";
  std::string_view mode_key = "nic.transport";  ///< the key that these traits depend on
  std::uint32_t max_mtu = 4096;                 ///< that its standard allows
  unsigned feedback = feedback::kNothing | feedback::kCnps | feedback::kProbes | feedback::kEchoes;

  /// Whether nic.placement and nic.recovery decide what becomes of an early packet.
  Order order = Order::ByPlacement;
  bool prefers_selective = true;  ///< recovery, if the placement keeps early packets
  bool is_stateless = false;      ///< each packet is a write that stands alone
  bool is_reliable = true;
  bool backs_off = false;  ///< each timeout in a row doubles the next
  std::uint32_t window_round_trips = 4;

  bool runs_on_cores = false;  ///< of the host, and not on the NIC
  bool expects_loss = false;
  bool acks_on_control_lane = false;
  bool sprays = false;  ///< by nic.spraying
  bool accepts_trims = false;
  bool carries_tags = false;  ///< CSIG's
  bool carries_collectives = false;
  bool is_always_ecn_capable = false;
  bool shares_read_psns = false;  ///< a response has its request's PSNs, as in InfiniBand

  // How switches should set up their queues for it.
  bool limits_queues = false;             ///< to a few round trips
  std::uint32_t ecn_min_divisor = 4;      ///< Kmin is a local round trip over this
  std::optional<std::uint32_t> ecn_ramp;  ///< Kmax over Kmin, if not the congestion scheme's

  bool probes_planes = false;      ///< whatever its congestion scheme is
  bool shares_congestion = false;  ///< its connections to one peer have one congestion context
  bool matches_tags = false;       ///< of MPI's messages, and runs their rendezvous
};

/// One NIC's transport. The NIC numbers packets, tracks their order, places them and resends them;
/// the transport says how each connection does so, and adds its own headers, ACKs and credits.
class Transport {
 public:
  virtual ~Transport() = default;

  virtual TransportTraits traits() const = 0;

  /// Refuses the scenario keys that its own settings leave without an effect.
  virtual void check_keys(Defaults& /*keys*/) const {}

  /// Adjusts a connection between two hosts, which the traits and the placement have set up.
  virtual void connect(Connection& /*connection*/) const {}

  /// Makes its state for one queue pair, which outlives that state.
  virtual std::unique_ptr<Endpoint> open(EndpointHost& host) {
    return std::make_unique<Endpoint>(host);
  }

  /// If it runs on cores: queues a packet's work on one, and returns when that is done.
  virtual Time run_on_core(std::uint32_t /*connection*/, Time now, std::uint32_t /*bytes*/) {
    return now;
  }
  virtual Time busiest_core() const { return 0_ps; }
};

Registry<Transport, TransportContext, TransportConfig>& transports();

/// The one that a NIC runs if its configuration names none.
std::string_view usual_transport(Protocol protocol);

}  // namespace weft
