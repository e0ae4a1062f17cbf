#pragma once

#include "weft/nic/ingress/receive_pipeline.h"
#include "weft/nic/wqe/wqe_fetch.h"

namespace weft {

struct NicPort {
  PortConfig port;
  Address address = 0;
};

/// An RDMA NIC with one or more ports. It belongs to its host's domain, and only wires its blocks
/// together:
///
///     wqe_fetch -> scheduler -> dma -> port
///     port -> ingress -> contexts -> reorder -> placement -> dma -> cqe
///
/// A process outside that domain may call it once the domain has been told to stay in step.
class Nic final : public sc_core::sc_module, private PortOwner {
 public:
  using Acceptor = ContextTable::Acceptor;

  Nic(const sc_core::sc_module_name& name, Domain& domain, const NicConfig& config,
      const std::vector<NicPort>& ports);
  ~Nic() override { contexts_.clear(); }  // endpoints may refer to their transport

  std::size_t port_count() const { return parts_.ports.size(); }
  LinkPort& port(std::size_t index) { return *parts_.ports.at(index); }
  tlm::tlm_initiator_socket<>& dma_socket() { return dma_.socket; }
  Address address(std::size_t port) const { return parts_.addresses.at(port); }
  const NicConfig& config() const { return parts_.config; }
  const NicTraits& traits() const { return parts_.traits; }

  /// Throws ConfigError for a port or lane that does not exist, or a connection that already does.
  QueuePair& create_queue_pair(const QueuePairConfig& config);
  void accept_with(Acceptor acceptor) { contexts_.accept_with(std::move(acceptor)); }

  /// False if the queue is full.
  [[nodiscard]] bool post_send(QueuePair& pair, const SendRequest& request);
  [[nodiscard]] bool post_receive(QueuePair& pair, const ReceiveRequest& request);

  /// Has hardware check PSNs, in place of the queue pairs' own trackers. Before any packet comes.
  void track_with(std::unique_ptr<TrackerBlock> block) { reorder_.track_with(std::move(block)); }

  /// Fails a queue pair without a word to its peer, and frees its number.
  void close(QueuePair& pair);

  // For a front end, which then has the DMA engine to itself and keeps queues within their depth.
  void attach(FrontEnd& front) { parts_.front = &front; }
  DmaEngine& dma() { return dma_; }
  void finish_read(bool succeeded) { scheduler_.on_read_done(succeeded); }
  void finish_write(bool succeeded) { placement_.on_write_done(succeeded); }
  std::uint32_t lanes() const { return lanes_; }
  std::size_t nameable_ports() const { return config().multiplane ? 1 : port_count(); }

  NicCounters counters() const;
  NicStageCounters stage_counters() const;
  void add_policy_counters(OwnCounters& sums) const;

  const ContextTable& contexts() const { return contexts_; }
  const Transport& transport() const { return *transport_; }
  const WqeFetch& wqe_fetch() const { return wqe_fetch_; }
  const SendScheduler& scheduler() const { return scheduler_; }
  const ReorderTracker& reorder() const { return reorder_; }
  const PlacementEngine& placement() const { return placement_; }

 private:
  void on_arrival(LinkPort& port) override { ingress_.on_arrival(port); }
  void on_departure(LinkPort& port, const Departure& departure) override;
  void on_ack_event(QueuePair& pair, const AckEvent& event);
  void check_config(const std::vector<NicPort>& ports) const;

  // The order of the blocks is that of their timers, which breaks ties between events.
  std::uint32_t lanes_;
  NicParts parts_;
  ContextTable contexts_;
  CongestionEngine congestion_;
  std::unique_ptr<Transport> transport_;
  WqeFetch wqe_fetch_;
  SendScheduler scheduler_;
  CqeWriter cqes_;
  PlacementEngine placement_;
  ReorderTracker reorder_;
  DmaEngine dma_;
  ReceivePipeline ingress_;
};

}  // namespace weft
