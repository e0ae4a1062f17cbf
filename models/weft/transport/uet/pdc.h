#pragma once

#include <boost/container/flat_map.hpp>

#include "weft/transport/uet/pdc_pool.h"
#include "weft/transport/uet/rccc.h"
#include "weft/transport/uet/rekeying.h"

namespace weft {

/// Ultra Ethernet's packet delivery context (PDC). It coalesces ACKs, and each of them describes
/// the packet that drew it.
class Pdc final : public Endpoint {
 public:
  /// What a NIC's contexts share. Each is null if the connection does without.
  struct Shared {
    Rccc* rccc;
    PdcPool* pool;
    Rekeying* keys;
  };

  Pdc(EndpointHost& host, const TransportContext& context, const Shared& shared);

  bool is_ready() override {
    return (pool_ == nullptr || pool_->open(lease_)) && (keys_ == nullptr || keys_->has_key(host_));
  }
  bool may_send(unsigned plane) override { return !rccc_ || rccc_->allows(accounts_[plane]); }
  void prepare(Packet& packet) override;
  void on_send(Packet& packet, unsigned plane) override {
    if (rccc_) rccc_->pay(accounts_[plane], packet);
    if (keys_ != nullptr) keys_->on_send();
  }
  void on_ack_event(const AckEvent& /*event*/) override {
    if (pool_ != nullptr) pool_->on_progress(lease_);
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
  PdcPool* pool_;
  Rekeying* keys_;
  PdcPool::Lease lease_;
  std::uint64_t received_bytes_ = 0;
  std::uint32_t unanswered_bytes_ = 0;
  std::vector<Rccc::Account> accounts_;                       // by plane
  boost::container::flat_map<std::uint32_t, TagTally> tags_;  // by locator
};

}  // namespace weft
