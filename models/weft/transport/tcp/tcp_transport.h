#pragma once

#include "weft/transport/transport.h"

namespace weft {

/// TCP with SACK, on the host's cores. Connections are dealt to the cores in turn.
class TcpTransport final : public Transport {
 public:
  static constexpr std::string_view kKeys[] = {"host.cores", "host.packet_cost", "host.copy_rate",
                                               "tcp."};
  static void derive(TransportConfig& config, const FabricFacts& facts, Defaults& defaults);

  explicit TcpTransport(const TransportContext& context)
      : stack_(context.config.stack), free_at_(stack_.cores), busy_(stack_.cores) {}

  TransportTraits traits() const override;
  std::unique_ptr<Endpoint> open(EndpointHost& host) override;
  Time run_on_core(std::uint32_t connection, Time now, std::uint32_t bytes) override;
  Time busiest_core() const override { return std::ranges::max(busy_); }

 private:
  StackConfig stack_;
  std::vector<Time> free_at_;  // by core
  std::vector<Time> busy_;
};

}  // namespace weft
