#pragma once

#include "weft/core/fifo.h"
#include "weft/workload/libraries/nccl/schedule.h"

namespace weft::libraries::nccl {

inline constexpr std::uint64_t kClearToSendBytes = 64;

/// A library's own time, which overlaps its transfers and so is no rank's compute or overhead.
inline workload::Delay wait_for(Time duration) {
  return {.duration = duration, .is_metered = false};
}

/// The CPU thread that posts a GPU's work to its NIC. It serves all channels in turn, so its costs
/// add up.
class Proxy final : public workload::Program {
 public:
  Proxy(const Schedule& schedule, const workload::Call& call, std::uint32_t first_tag);

  /// Sends a slot that the GPU has just filled, and will announce after its `fence`. Returns when
  /// it reaches the NIC.
  Time send(workload::OperationGraph& graph, Time now, Time fence, const Connection& connection,
            std::uint64_t message, std::uint64_t wire_bytes);

  /// Posts a receive for a slot that the GPU has just emptied, and a clear-to-send if the sender
  /// will need the slot in this call. Returns when that reaches the NIC.
  Time offer(workload::OperationGraph& graph, Time now, const Connection& connection,
             bool is_needed);

  void start(workload::OperationGraph& /*graph*/) override {}
  void resume(workload::OperationGraph& graph, std::uint64_t note) override;

 private:
  struct Slot {
    Time due{0};
    Extent extent;
    std::uint32_t tag = 0;
  };
  struct SharpQueue {
    const Connection* connection = nullptr;
    std::uint64_t left = 0;
    Fifo<Slot> filled;
  };

  /// When the NIC has work that the GPU asks for now.
  Time post(Time now, Time work);
  void aggregate_in_turn(workload::OperationGraph& graph, Time now);

  const System& system_;
  const workload::Call& call_;
  std::uint32_t first_tag_;
  bool is_chain_;
  std::uint32_t rails_;
  std::uint32_t streams_of_data_;  // clear-to-sends have queue pairs after these
  Time free_at_{0};

  // Every member of an aggregation tree must send it the same slots in the same order.
  std::vector<SharpQueue> queues_;
  std::size_t turn_ = 0;
  Time last_due_{0};
  std::uint32_t outstanding_ = 0;
};

}  // namespace weft::libraries::nccl
