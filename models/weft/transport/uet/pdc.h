#pragma once

#include <boost/container/flat_map.hpp>

#include "weft/transport/uet/rccc.h"

namespace weft {

/// Ultra Ethernet's packet delivery context (PDC). It coalesces ACKs, and each of them describes
/// the packet that drew it.
class Pdc final : public Endpoint {
 public:
  /// `rccc` is null without receiver credits.
  Pdc(EndpointHost& host, const TransportContext& context, Rccc* rccc);

  bool may_send(unsigned plane) override { return !rccc_ || rccc_->allows(accounts_[plane]); }
  void prepare(Packet& packet) override;
  void on_send(Packet& packet, unsigned plane) override {
    if (rccc_) rccc_->pay(accounts_[plane], packet);
  }
  void on_control(const Packet& packet, unsigned plane) override;
  void on_data(const Packet& packet, unsigned plane) override {
    if (rccc_ && packet.has_credit) rccc_->on_demand(accounts_[plane], packet);
  }
  bool wants_ack(const Packet& packet, bool opens_gap) override;
  void fill_ack(Packet& ack, const Packet* cause) override;
  std::vector<TagTally> tags() const override;

 private:
  const UetConfig& config_;
  const Calendar& calendar_;
  Rccc* rccc_;
  std::uint64_t received_bytes_ = 0;
  std::uint32_t unanswered_bytes_ = 0;
  std::vector<Rccc::Account> accounts_;                       // by plane
  boost::container::flat_map<std::uint32_t, TagTally> tags_;  // by locator
};

}  // namespace weft
