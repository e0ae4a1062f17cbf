#pragma once

#include "weft/host/scale_up_endpoint.h"
#include "weft/runtime/runner.h"

namespace weft::cycle {

/// Carries data through the driver of a host's NICs, and through its GPU's scale-up links.
class PacketCarrier final : public runtime::Carrier, private DriverClient {
 public:
  using PeerFinder = std::function<PacketCarrier&(std::uint32_t host)>;

  PacketCarrier(const runtime::RunState& run, std::uint32_t host, Domain& domain,
                std::vector<WorkQueues*> nics);

  /// Before the simulation. `find_peer` is asked only for hosts of the same server.
  void serve(runtime::Runner& runner, Domain& domain, Memory& memory, PeerFinder find_peer);

  void start(workload::OperationId id, const workload::Write& write) override;
  void start(workload::OperationId id, const workload::Aggregate& aggregate) override;
  bool has_abandoned(std::uint32_t tree) const override {
    return driver_.has_abandoned(scenario_.trees[tree].connection);
  }

  const Driver& driver() const { return driver_; }
  std::uint64_t scale_up_bytes() const {
    return endpoint_ ? endpoint_->delivered_bytes() : scale_up_ ? scale_up_->delivered_bytes() : 0;
  }

  /// Null without server.fabric.
  const ScaleUpEndpoint* scale_up_endpoint() const { return endpoint_.get(); }

  /// Sets the bytes that have been acknowledged of each flow that it is sending.
  void report_progress(std::vector<std::uint64_t>& flow_bytes) const;

 private:
  std::vector<Rail> rails_to(std::uint32_t host) override;
  Time round_trip(const Rail& rail) override;
  void on_done(std::uint64_t token, Failure failure) override {
    runner_->on_done(static_cast<workload::OperationId>(token), failure);
  }
  void on_arrived(std::uint32_t tag, std::uint32_t bytes) override {
    runner_->on_arrived(tag, bytes);
  }

  void watch_trees(Domain& domain);
  bool is_member(const plan::Tree& tree) const;
  Rail rail(std::uint16_t port, const topology::End& peer) const;

  const runtime::RunState& run_;
  const plan::Scenario& scenario_;
  std::uint32_t host_;
  Driver driver_;
  runtime::Runner* runner_ = nullptr;
  PeerFinder find_peer_;
  std::unique_ptr<EventQueue<std::uint32_t>> lost_trees_;  // by their connections
  std::unique_ptr<ScaleUpPort> scale_up_;
  std::unique_ptr<ScaleUpEndpoint> endpoint_;  // in its place, at packet level
};

}  // namespace weft::cycle
