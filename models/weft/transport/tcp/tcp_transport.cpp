#include "weft/transport/tcp/tcp_transport.h"

#include "weft/core/parameters.h"

namespace weft {
namespace {

/// Numbers its ACKs and SACK blocks in bytes of the stream.
class TcpSocket final : public Endpoint {
 public:
  using Endpoint::Endpoint;

  // On one path a new gap is a loss, which the sender should hear of at once.
  bool wants_ack(const Packet& packet, bool opens_gap) override {
    return packet.ack_request || opens_gap;
  }
  void on_early(const Packet& packet) override {
    if (packet.stream_offset != sack_block_.end) sack_block_.start = packet.stream_offset;
    sack_block_.end = packet.stream_offset + wire::stream_bytes(packet);
  }
  void on_placed(const Packet& packet) override {
    received_ = packet.stream_offset + wire::stream_bytes(packet);
  }
  void fill_ack(Packet& ack, const Packet* cause) override {
    Endpoint::fill_ack(ack, cause);
    ack.stream_offset = received_;
    ack.selective_bytes = sack_block_;
  }

 private:
  StreamRange sack_block_{};
  std::uint32_t received_ = 0;
};

}  // namespace

void StackConfig::declare(Parameters& parameters) {
  parameters.count("host.cores", cores, {1, 4096},
                   "Cores that run TCP for each NIC; a connection stays on one");
  parameters.time("host.packet_cost", packet_cost, {0_ps, 1_ms},
                  "A core's time for each TCP segment, sent or received, with its share of ACKs");
  parameters.rate("host.copy_rate", copy_rate, "The rate at which a core copies TCP's payload");
}

void TcpTransport::derive(TransportConfig& config, const FabricFacts& facts, Defaults& defaults) {
  constexpr Time kMinRto = 200_ms;  // Linux's TCP_RTO_MIN
  defaults.derive("nic.timeout", config.retry.timeout,
                  std::min(kMinRto + facts.round_trip, RetryConfig::kMaxTimeout));
}

TransportTraits TcpTransport::traits() const {
  return {.protocol = Protocol::Tcp,
          .title = "TCP",
          .connection_name = "socket",
          .max_mtu = Payload::kLargest,
          .feedback = feedback::kEchoes,
          .order = TransportTraits::Order::AnyOrder,
          .backs_off = true,
          .runs_on_cores = true,
          .expects_loss = true};
}

std::unique_ptr<Endpoint> TcpTransport::open(EndpointHost& host) {
  return std::make_unique<TcpSocket>(host);
}

Time TcpTransport::run_on_core(std::uint32_t connection, Time now, std::uint32_t bytes) {
  const std::size_t core = connection % free_at_.size();
  const Time cost = stack_.cost(bytes);
  busy_[core] += cost;
  return free_at_[core] = std::max(free_at_[core], now) + cost;
}

}  // namespace weft
