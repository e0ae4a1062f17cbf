#include "weft/nic/nic.h"

namespace weft {

// A stage is a pipeline, so its occupancy follows from a count, and costs a packet nothing.
NicStageCounters Nic::stage_counters() const {
  const NicStages stages = config().stage_cycles();
  const NicCounters counted = counters();
  const auto sent = static_cast<std::int64_t>(counted.data_packets + counted.retransmissions);
  const std::int64_t received = ingress_.packets();
  const auto ns = [](Time time) { return static_cast<std::uint64_t>(time / 1_ns); };
  const auto occupancy = [&](NicStages::Stage stage, std::int64_t items, std::uint64_t waits = 0) {
    const Time each = Clock(config().clock).time_of(stages.cycles[stage]);
    return static_cast<std::uint64_t>(Uint128(items) * each.count() / 1000) + waits;
  };
  const auto held = [&](Hold hold) {
    Time sum{0};
    for (std::size_t port = 0; port < port_count(); ++port) sum += scheduler_.time_held(port, hold);
    return ns(sum);
  };
  const ReorderPool& pool = parts_.reorder_pool;
  return {.doorbell = occupancy(NicStages::kDoorbell, wqe_fetch_.wqes()),
          .wqe_fetch = occupancy(NicStages::kWqeFetch, wqe_fetch_.wqes(), wqe_fetch_.waits().ns()),
          .ingress = occupancy(NicStages::kIngress, received, ingress_.waits().ns()),
          .context = occupancy(NicStages::kContext, sent + received),
          .scheduler = occupancy(NicStages::kScheduler, sent),
          .reorder = occupancy(NicStages::kReorder, received, pool.waits().ns()),
          .translation = occupancy(NicStages::kTranslation, sent + received),
          .dma = occupancy(NicStages::kDma, sent, scheduler_.read_waits().ns()),
          .placement = occupancy(NicStages::kPlacement, received, placement_.waits().ns()),
          .cqe = occupancy(NicStages::kCqe, received),
          .rate_wait = wqe_fetch_.waits().ns(),
          .clock_wait = ingress_.waits().ns(),
          .read_wait = scheduler_.read_waits().ns(),
          .write_wait = placement_.waits().ns(),
          .window_hold = held(Hold::Window),
          .cwnd_hold = held(Hold::CongestionWindow),
          .pace_hold = held(Hold::Pace),
          .credit_hold = held(Hold::ReceiverCredit),
          .not_ready_hold = held(Hold::NotReady),
          .timer_hold = held(Hold::Silence),
          .fetch_hold = held(Hold::Fetch),
          .pool_watermark = pool.watermark(),
          .spills = pool.spills(),
          .spilling = ns(static_cast<std::int64_t>(pool.spills()) * config().reorder_spill_time)};
}

}  // namespace weft
