#pragma once

#include "weft/cycle/packet_carrier.h"
#include "weft/host/pcie_link.h"
#include "weft/host/ring_queues.h"
#include "weft/runtime/host_data.h"

namespace weft::cycle {

/// A NIC, and whichever of the parts between it and its host the scenario has.
struct Card {
  std::unique_ptr<Nic> nic;
  std::unique_ptr<Adapter> adapter;
  std::unique_ptr<RegisterBus> registers;
  std::unique_ptr<PcieLink> pcie;
  std::unique_ptr<WorkQueues> queues;  ///< absent if only programs drive it
};

/// One host's domain: its memory, its NICs and its share of the workload.
class Host final : public Domain {
 public:
  Host(const sc_core::sc_module_name& name, runtime::RunState& run, std::uint32_t index,
       PacketCarrier::PeerFinder find_peer);

  /// By the topology's numbering, which runs on across NICs.
  LinkPort& port(std::size_t index) {
    return cards_[index / ports_per_nic_].nic->port(index % ports_per_nic_);
  }
  const std::vector<Card>& cards() const { return cards_; }
  Memory& memory() { return memory_; }
  runtime::HostData& data() { return data_; }
  PacketCarrier& carrier() { return carrier_; }
  runtime::Runner& runner() { return runner_; }

 private:
  std::vector<WorkQueues*> build_cards(const runtime::RunState& run, std::uint32_t index);
  void connect_card(const runtime::RunState& run, std::uint32_t index, Card& card);

  std::uint32_t ports_per_nic_;
  Memory memory_;
  runtime::HostData data_;
  std::vector<Card> cards_;
  PacketCarrier carrier_;
  runtime::Runner runner_;
};

}  // namespace weft::cycle
