#include "weft/transport/uet/uet_transport.h"

#include "weft/core/parameters.h"
#include "weft/transport/uet/pdc.h"

namespace weft {
namespace {

constexpr std::string_view kDelivery = "uet.delivery";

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
      rccc_(context.signals.credits ? std::make_unique<Rccc>(context) : nullptr) {}

TransportTraits UetTransport::traits() const {
  using Order = TransportTraits::Order;
  const TransportConfig& config = context_.config;
  const bool is_unified = config.uet.has_unified_header || config.protocol == Protocol::UnifiedUet;
  return {.protocol = is_unified ? Protocol::UnifiedUet : Protocol::Uet,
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
          .carries_collectives = true,
          .is_always_ecn_capable = true,
          .limits_queues = true,
          .ecn_min_divisor = 5,
          .ecn_ramp = 4};
}

void UetTransport::check_keys(Defaults& keys) const {
  if (is(DeliveryMode::Rod)) {
    keys.exclude({"uet.count_reordering"}, kDelivery, "for rod");
    keys.exclude({"nic.spraying", "nic.entropies"}, kDelivery, "for rod, which keeps to one path");
  }
  if (is_stateless()) {
    keys.exclude({"uet.ack_bytes", "nic.ack_interval", "uet.count_reordering", "nic.reorder_time",
                  "nic.tail_probes", "nic.tail_probe_"},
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
  return std::make_unique<Pdc>(host, context_,
                               host.connection.has_scoreboard ? rccc_.get() : nullptr);
}

}  // namespace weft
