#pragma once

#include "weft/core/counter.h"
#include "weft/core/units.h"

namespace weft {

/// The waits of many WQEs or packets, whose sum may be too long for a Time.
class WaitSum {
 public:
  void add(Time wait) { picoseconds_ += static_cast<double>(wait.count()); }
  std::uint64_t ns() const { return static_cast<std::uint64_t>(picoseconds_ / 1000); }

 private:
  double picoseconds_ = 0;
};

/// An occupancy adds up the time that WQEs or packets spent in a stage, waits included. Over the
/// run's time, it is the mean number that the stage held.
struct NicStageCounters {
  std::uint64_t doorbell = 0;
  std::uint64_t wqe_fetch = 0;
  std::uint64_t ingress = 0;
  std::uint64_t context = 0;
  std::uint64_t scheduler = 0;
  std::uint64_t reorder = 0;
  std::uint64_t translation = 0;
  std::uint64_t dma = 0;
  std::uint64_t placement = 0;
  std::uint64_t cqe = 0;

  std::uint64_t rate_wait = 0;
  std::uint64_t clock_wait = 0;
  std::uint64_t read_wait = 0;
  std::uint64_t write_wait = 0;
  std::uint64_t window_hold = 0;
  std::uint64_t cwnd_hold = 0;
  std::uint64_t pace_hold = 0;
  std::uint64_t credit_hold = 0;
  std::uint64_t not_ready_hold = 0;
  std::uint64_t timer_hold = 0;
  std::uint64_t fetch_hold = 0;

  std::uint64_t pool_watermark = 0;
  std::uint64_t spills = 0;
  std::uint64_t spilling = 0;
};

inline constexpr Counter<NicStageCounters> kNicStageCounters[] = {
    {&NicStageCounters::doorbell,
     {"doorbell_occupancy", "ns", "In that stage, summed over WQEs; over the run, the mean held"}},
    {&NicStageCounters::wqe_fetch, {"wqe_fetch_occupancy", "ns", "Likewise"}},
    {&NicStageCounters::ingress, {"ingress_occupancy", "ns", "Likewise, summed over packets"}},
    {&NicStageCounters::context, {"context_occupancy", "ns", "Likewise, without cache misses"}},
    {&NicStageCounters::scheduler, {"scheduler_occupancy", "ns", "Likewise"}},
    {&NicStageCounters::reorder, {"reorder_occupancy", "ns", "Likewise, with waits for spills"}},
    {&NicStageCounters::translation,
     {"translation_occupancy", "ns", "Likewise, without cache misses"}},
    {&NicStageCounters::dma, {"dma_occupancy", "ns", "Likewise, until payload has been read"}},
    {&NicStageCounters::placement,
     {"placement_occupancy", "ns", "Likewise, until payload has been written"}},
    {&NicStageCounters::cqe, {"cqe_occupancy", "ns", "Likewise"}},
    {&NicStageCounters::rate_wait,
     {"wqe_fetch_stall_rate", "ns", "Waiting for nic.message_rate, summed over WQEs"}},
    {&NicStageCounters::clock_wait,
     {"ingress_stall_clock", "ns", "Waiting for a cycle of nic.clock, summed over packets"}},
    {&NicStageCounters::read_wait,
     {"dma_stall_memory", "ns", "Waiting for a DMA read, summed over packets"}},
    {&NicStageCounters::write_wait,
     {"placement_stall_memory", "ns", "Waiting for a DMA write, summed over packets"}},
    {&NicStageCounters::window_hold,
     {"scheduler_stall_window", "ns", "With a port idle for nic.window, summed over ports"}},
    {&NicStageCounters::cwnd_hold,
     {"scheduler_stall_cwnd", "ns", "Likewise, for congestion control's window"}},
    {&NicStageCounters::pace_hold,
     {"scheduler_stall_pace", "ns", "Likewise, for congestion control's rate"}},
    {&NicStageCounters::credit_hold,
     {"scheduler_stall_credit", "ns", "Likewise, for a receiver's credit"}},
    {&NicStageCounters::not_ready_hold,
     {"scheduler_stall_rnr", "ns", "Likewise, after a receiver-not-ready NAK"}},
    {&NicStageCounters::timer_hold,
     {"scheduler_stall_timer", "ns", "Likewise, until a timer found a loss"}},
    {&NicStageCounters::fetch_hold,
     {"scheduler_stall_fetch", "ns", "Likewise, for nic.dma_reads or nic.send_buffer"}},
    {&NicStageCounters::pool_watermark,
     {"reorder_pool_watermark", "bits", "The most of nic.reorder_pool that was in use"}},
    {&NicStageCounters::spills,
     {"reorder_spills", "packets", "Tracked in host memory, because the pool was full"}},
    {&NicStageCounters::spilling, {"reorder_stall_spill", "ns", "With a spill under way"}},
};

}  // namespace weft
