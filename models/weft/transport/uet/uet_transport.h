#pragma once

#include "weft/transport/uet/pdc.h"

namespace weft {

/// Ultra Ethernet's transport, in each of its four delivery modes.
class UetTransport final : public Transport {
 public:
  static constexpr std::string_view kKeys[] = {"uet.", "rccc."};
  static void derive(TransportConfig& config, const FabricFacts& facts, Defaults& defaults);

  explicit UetTransport(const TransportContext& context);

  TransportTraits traits() const override;
  void check_keys(Defaults& keys) const override;
  void connect(Connection& connection) const override;
  std::unique_ptr<Endpoint> open(EndpointHost& host) override;

 private:
  bool is(DeliveryMode mode) const { return context_.config.uet.delivery == mode; }
  bool is_stateless() const { return is(DeliveryMode::Rudi) || is(DeliveryMode::Uud); }
  Protocol protocol() const;

  TransportContext context_;
  std::unique_ptr<Rccc> rccc_;  // if the congestion scheme needs it
  PdcPool pool_;
  Rekeying keys_;
};

}  // namespace weft
