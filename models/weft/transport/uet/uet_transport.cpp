#include "weft/transport/uet/uet_transport.h"

#include "weft/core/parameters.h"

namespace weft {
namespace {

constexpr std::string_view kDelivery = "uet.delivery";
constexpr std::string_view kSecurity = "uet.security";

struct Mode {
  std::string_view title;
  Framing framing;
};

constexpr Mode kModes[] = {{"RUD", Framing::SelfLocating},
                           {"ROD", Framing::Standard},
                           {"RUDI", Framing::Idempotent},
                           {"UUD", Framing::Datagram}};

const Mode& mode_of(const UetConfig& config) {
  return kModes[static_cast<std::size_t>(config.delivery)];
}

}  // namespace

void UetConfig::declare(Parameters& parameters, RetryConfig& retry) {
  static constexpr std::string_view kNames[] = {"rud", "rod", "rudi", "uud"};
  parameters.choice(
      kDelivery, delivery, kNames,
      "Reliable in any order; reliable in order; reliable at least once; or unreliable");
  parameters.size(
      "uet.ack_bytes", ack_bytes, {0, 1_GiB},
      "Bytes after which a receiver sends an ACK unasked; a packet counts as at least 1KiB");
  parameters
      .flag("uet.count_reordering", retry.counts_reordering,
            "Holes are taken for lost once 1.5 windows have arrived ahead of them")
      .derived("true if packets can be lost without a trace");
  parameters.flag("uet.unified_header", has_unified_header,
                  "The Unified Forwarding Header takes the place of IP, which saves 20 bytes");
  parameters.count("uet.contexts", contexts, {1, 1U << 16},
                   "Delivery contexts (PDCs) that a NIC can have open for sending");
  parameters.flag("uet.shared_congestion", shares_congestion,
                  "A NIC's contexts to one peer, on one priority, share a congestion window");
  static constexpr std::string_view kSecurities[] = {"none", "direct", "cluster"};
  parameters.choice(
      kSecurity, security, kSecurities,
      "Encryption, with one key for all, at 24 bytes a packet; or a key for each source, at 28");
  parameters.time("uet.security_latency", security_latency, {0_ps, 1_ms},
                  "What the cipher adds to each of a NIC's two paths; assumed");
  parameters.count("uet.rekey_packets", rekey_packets, {1, std::uint64_t{1} << 48},
                   "Data packets after which a NIC derives its next key");
  parameters.time("uet.rekey_time", rekey_time, {0_ps, 1000_ms},
                  "For which it then sends no data; assumed");
}

void UetTransport::derive(TransportConfig& config, const FabricFacts& facts, Defaults& defaults) {
  RetryConfig& retry = config.retry;
  defaults.derive("uet.count_reordering", retry.counts_reordering,
                  facts.may_drop && config.uet.delivery == DeliveryMode::Rud);
  if (!facts.may_lose && !facts.trims) return;
  // The first tail probes come before the timeout.
  const Time rto = std::chrono::ceil<std::chrono::microseconds>(
      4 * (facts.round_trip + retry.reorder_time) + retry.tail_probe_delay + facts.drain_time);
  defaults.derive("nic.timeout", retry.timeout, std::min(rto, RetryConfig::kMaxTimeout));
}

UetTransport::UetTransport(const TransportContext& context)
    : context_(context),
      rccc_(context.signals.credits ? std::make_unique<Rccc>(context) : nullptr),
      pool_(context),
      keys_(context) {}

Protocol UetTransport::protocol() const {
  const TransportConfig& config = context_.config;
  if (config.uet.security == Security::Direct) return Protocol::SecureUet;
  if (config.uet.security == Security::Cluster) return Protocol::SourcedUet;
  const bool is_unified = config.uet.has_unified_header || config.protocol == Protocol::UnifiedUet;
  return is_unified ? Protocol::UnifiedUet : Protocol::Uet;
}

TransportTraits UetTransport::traits() const {
  using Order = TransportTraits::Order;
  const TransportConfig& config = context_.config;
  return {.protocol = protocol(),
          .title = mode_of(config.uet).title,
          .mode_key = kDelivery,
          .max_mtu = 8192,
          .feedback = feedback::kNothing | feedback::kRoundTrips | feedback::kCredits,
          .order = is(DeliveryMode::Rod) ? Order::InOrder : Order::AnyOrder,
          .is_stateless = is_stateless(),
          .is_reliable = !is(DeliveryMode::Uud),
          .backs_off = true,
          .window_round_trips = is(DeliveryMode::Rod) ? 4U : 8U,
          .acks_on_control_lane = true,
          .sprays = !is(DeliveryMode::Rod),
          .accepts_trims = !is(DeliveryMode::Uud),
          .carries_tags = true,
          .carries_collectives = config.uet.security == Security::None,
          .is_always_ecn_capable = true,
          .limits_queues = true,
          .ecn_min_divisor = 5,
          .ecn_ramp = 4,
          .probes_planes = is(DeliveryMode::Rud),
          .shares_congestion = is(DeliveryMode::Rud) && config.uet.shares_congestion,
          .matches_tags = !is_stateless()};
}

void UetTransport::check_keys(Defaults& keys) const {
  const UetConfig& config = context_.config.uet;
  if (config.security == Security::None)
    keys.exclude({"uet.security_", "uet.rekey_"}, kSecurity, "without uet.security");
  if (config.security != Security::None && config.has_unified_header)
    keys.fail(kSecurity, "Weft does not model it behind uet.unified_header");
  if (!is(DeliveryMode::Rud)) keys.exclude({"uet.shared_congestion"}, kDelivery, "except for rud");
  if (is(DeliveryMode::Rod)) {
    keys.exclude({"uet.count_reordering"}, kDelivery, "for rod");
    keys.exclude({"nic.spraying", "nic.entropies"}, kDelivery, "for rod, which keeps to one path");
  }
  if (is_stateless()) {
    keys.exclude({"uet.contexts", "uet.ack_bytes", "nic.ack_interval", "uet.count_reordering",
                  "nic.reorder_time", "nic.tail_probes", "nic.tail_probe_"},
                 kDelivery, "for rudi and uud");
  }
  if (is(DeliveryMode::Uud)) {
    keys.exclude(
        {"nic.timeout", "nic.retries", "nic.control_priority", "switch.trimming", "switch.trim_"},
        kDelivery, "for uud, which nothing answers");
  }
  if (!rccc_ || is_stateless())
    keys.exclude({"rccc.", "nscc.last_hop_adapt"}, "nic.congestion",
                 "unless nic.congestion has rccc");
}

void UetTransport::connect(Connection& connection) const {
  connection.framing = mode_of(context_.config.uet).framing;
  connection.may_reorder = connection.is_selective = !is(DeliveryMode::Rod);
  connection.has_scoreboard = !is(DeliveryMode::Uud);  // in order too, for NSCC's round trips
}

std::unique_ptr<Endpoint> UetTransport::open(EndpointHost& host) {
  if (host.connection.framing == Framing::Aggregation) return Transport::open(host);
  const bool has_state = host.connection.has_scoreboard;
  return std::make_unique<Pdc>(
      host, context_,
      Pdc::Shared{has_state ? rccc_.get() : nullptr,
                  has_state && !is_stateless() ? &pool_ : nullptr,
                  context_.config.uet.security != Security::None ? &keys_ : nullptr});
}

}  // namespace weft
