#pragma once

#include "weft/nic/context/context_table.h"
#include "weft/nic/reorder/reorder_tracker.h"
#include "weft/nic/scheduler/send_scheduler.h"

namespace weft {

/// Takes one packet a clock from the ports, finds its queue pair, and passes it to the block that
/// deals with its kind.
class ReceivePipeline final : public sc_core::sc_module {
 public:
  struct Blocks {
    ContextTable& contexts;
    Transport& transport;
    CongestionEngine& congestion;
    SendScheduler& scheduler;
    ReorderTracker& reorder;
  };

  ReceivePipeline(const sc_core::sc_module_name& name, NicParts& parts, Blocks blocks);

  void on_arrival(LinkPort& port);
  std::int64_t packets() const { return packets_; }
  const WaitSum& waits() const { return waits_; }

 private:
  void dispatch(QueuePair& pair, PacketPtr packet);

  NicParts& parts_;
  Blocks blocks_;
  Time period_;
  Time free_at_{0};
  std::int64_t packets_ = 0;
  WaitSum waits_;
  std::vector<std::uint8_t> head_has_turn_;  // by port
  EventQueue<std::pair<QueuePair*, PacketPtr>> on_cores_;
};

}  // namespace weft
