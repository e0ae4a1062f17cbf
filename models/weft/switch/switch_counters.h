#pragma once

#include <vector>
#include "weft/core/counter.h"
#include "weft/core/units.h"

namespace weft {

struct SwitchCounters {
  std::uint64_t buffer_watermark = 0;
  std::uint64_t pipe_wait = 0;
  std::uint64_t damaged_drops = 0;
  std::uint64_t relay_errors = 0;
  std::uint64_t marks = 0;
  std::uint64_t queue_drops = 0;
  std::uint64_t early_drops = 0;
  std::uint64_t watchdog_drops = 0;
  std::uint64_t storms = 0;
  std::uint64_t trims = 0;

  std::uint64_t drops() const {
    return damaged_drops + relay_errors + queue_drops + early_drops + watchdog_drops;
  }
};

inline constexpr Counter<SwitchCounters> kSwitchCounters[] = {
    {&SwitchCounters::buffer_watermark,
     {"buffer_watermark", "bytes", "The most that the buffer held, in whole cells"}},
    {&SwitchCounters::pipe_wait,
     {"pipe_wait", "cycles", "Packets' waits for an ingress pipe or to be written, summed"}},
    {&SwitchCounters::damaged_drops,
     {"damaged_drops", "packets", "Dropped here for a bad CRC"},
     &Totals::drops},
    {&SwitchCounters::relay_errors,
     {"PortRcvSwitchRelayErrors", "packets", "Dropped for want of a route"},
     &Totals::drops},
    {&SwitchCounters::marks,
     {"ECN_MARKED_PACKETS", "packets", "Given an ECN or FECN mark here"},
     &Totals::ecn_marks},
    {&SwitchCounters::queue_drops,
     {"IF_OUT_DISCARDS", "packets", "Dropped at a lossy queue's dynamic threshold"},
     &Totals::drops},
    {&SwitchCounters::early_drops,
     {"WRED_DROPPED_PACKETS", "packets", "Dropped in place of a mark"},
     &Totals::drops},
    {&SwitchCounters::watchdog_drops,
     {"PFC_WD_DROPPED_PACKETS", "packets", "Dropped by the PFC watchdog"},
     &Totals::drops},
    {&SwitchCounters::storms,
     {"PFC_WD_DEADLOCK_DETECTED", "events", "Times that the watchdog emptied a queue"}},
    {&SwitchCounters::trims, {"TRIM_PACKETS", "packets", "Cut to their headers"}, &Totals::trims},
};

/// Occupancy is summed over cycles and stalls over packets, so a mean is a division away.
struct PipelineCounters {
  std::uint64_t parse = 0;
  std::uint64_t lookup = 0;
  std::uint64_t admission = 0;
  std::uint64_t queueing = 0;
  std::uint64_t scheduling = 0;
  std::uint64_t rewrite = 0;
  std::uint64_t crossbar = 0;
  std::uint64_t ingress_stall = 0;
  std::uint64_t pipe_write_stall = 0;
  std::uint64_t bank_write_stall = 0;
  std::uint64_t bank_read_stall = 0;
  std::uint64_t egress_stall = 0;
  std::uint64_t crossbar_stall = 0;
  std::uint64_t copies = 0;
  std::uint64_t replication_stall = 0;
};

inline constexpr Counter<PipelineCounters> kPipelineCounters[] = {
    {&PipelineCounters::parse, {"parse_occupancy", "packet-cycles", "In the parse stage"}},
    {&PipelineCounters::lookup, {"lookup_occupancy", "packet-cycles", "In the lookup stage"}},
    {&PipelineCounters::admission,
     {"admission_occupancy", "packet-cycles", "In the admission stage"}},
    {&PipelineCounters::queueing,
     {"queueing_occupancy", "packet-cycles", "In the queueing stage, before any wait in a queue"}},
    {&PipelineCounters::scheduling,
     {"scheduling_occupancy", "packet-cycles", "In the scheduling stage"}},
    {&PipelineCounters::rewrite, {"rewrite_occupancy", "packet-cycles", "In the rewrite stage"}},
    {&PipelineCounters::crossbar,
     {"crossbar_occupancy", "packet-cycles", "Waiting to cross a crossbar or its tiles"}},
    {&PipelineCounters::ingress_stall,
     {"ingress_stall", "cycles", "Packets' waits for the slowest stage of an ingress pipe"}},
    {&PipelineCounters::pipe_write_stall,
     {"pipe_write_stall", "cycles", "Packets' waits for their pipe to write cells"}},
    {&PipelineCounters::bank_write_stall,
     {"bank_write_stall", "cycles", "Packets' waits for a slice's banks to write cells"}},
    {&PipelineCounters::bank_read_stall,
     {"bank_read_stall", "cycles", "Ports' waits for banks that others were reading"}},
    {&PipelineCounters::egress_stall,
     {"egress_stall", "cycles", "Ports' waits for the slowest stage of an egress pipe"}},
    {&PipelineCounters::crossbar_stall,
     {"crossbar_stall", "cycles", "Ports' idle time while their packets waited to cross"}},
    {&PipelineCounters::copies, {"multicast_copies", "packets", "Made by the replication engine"}},
    {&PipelineCounters::replication_stall,
     {"replication_stall", "cycles", "Copies' waits for the replication engine"}},
};

/// Where a switch's time went. Of several pipes, slices or ports, each is the busiest one's.
struct SwitchTimes {
  /// A port's wire was idle, though the switch held packets for it.
  struct Starved {
    Time reading{0};
    Time in_egress_pipe{0};
    Time crossing{0};
  };

  Time ingress_pipe{0};  ///< at one packet a clock
  Time egress_pipe{0};
  Time pipe_writing{0};
  Time bank_writing{0};
  Time bank_reading{0};
  Time crossbar{0};
  Time replicating{0};
  std::vector<Starved> ports;
};

inline constexpr CounterInfo kQueueWatermark = {"queue_watermark", "bytes",
                                                "The deepest that a switch port's queues were"};

struct CellCounters {
  std::uint64_t cells = 0;
  std::uint64_t credits = 0;
  std::uint64_t spilled_bytes = 0;
  std::uint64_t deep_watermark = 0;
  std::uint64_t reassembly_watermark = 0;
  std::uint64_t reassembly_timeouts = 0;
  std::uint64_t reassembly_drops = 0;
  std::uint64_t watchdog_drops = 0;

  // Groups of cells and control cells, for the audit.
  std::uint64_t made = 0;
  std::uint64_t consumed = 0;
};

inline constexpr Counter<CellCounters> kCellCounters[] = {
    {&CellCounters::cells, {"fabric_cells", "cells", "Of data, sent into a scheduled fabric"}},
    {&CellCounters::credits, {"voq_credits", "credits", "Given by this leaf's egress schedulers"}},
    {&CellCounters::spilled_bytes,
     {"deep_buffer_writes", "bytes", "Spilled from virtual output queues"}},
    {&CellCounters::deep_watermark,
     {"deep_buffer_watermark", "bytes", "The most that the deep buffer held"}},
    {&CellCounters::reassembly_watermark,
     {"reassembly_watermark", "bytes", "The most cells that waited for earlier ones"}},
    {&CellCounters::reassembly_timeouts,
     {"reassembly_timeouts", "events", "Missing cells given up"}},
    {&CellCounters::reassembly_drops,
     {"reassembly_drops", "packets", "Dropped for a missing cell"},
     &Totals::drops},
    {&CellCounters::watchdog_drops,
     {"CREDIT_WD_DELETED_PACKETS", "packets", "Dropped because no credit came"},
     &Totals::drops},
};

struct AggregationCounters {
  std::uint64_t operands = 0;
  std::uint64_t results = 0;
  std::uint64_t slot_waits = 0;
  std::uint64_t discards = 0;
  std::uint64_t retransmissions = 0;
  std::uint64_t timeouts = 0;
  std::uint64_t corrected = 0;
  std::uint64_t uncorrectable = 0;
};

inline constexpr Counter<AggregationCounters> kAggregationCounters[] = {
    {&AggregationCounters::operands, {"sharp_operands", "packets", "Given to the engine"}},
    {&AggregationCounters::results, {"sharp_results", "packets", "Produced by the engine"}},
    {&AggregationCounters::slot_waits,
     {"sharp_slot_waits", "packets", "Had to wait for a slot or for window space"}},
    {&AggregationCounters::discards,
     {"sharp_discards", "packets", "Duplicate or out of sequence on a tree edge"},
     &Totals::discards},
    {&AggregationCounters::retransmissions,
     {"sharp_retransmits", "packets", "Sent again on a tree edge"},
     &Totals::retransmits},
    {&AggregationCounters::timeouts,
     {"sharp_timeouts", "events", "ACK timeouts on tree edges"},
     &Totals::timeouts},
    {&AggregationCounters::corrected,
     {"sharp_ecc_corrected", "packets", "Results for which the engine corrected a bit error"}},
    {&AggregationCounters::uncorrectable,
     {"sharp_ecc_uncorrectable", "packets", "Results that a double error in the engine lost"}},
};

/// An egress queue that holds packets and may not send them.
struct StuckQueue {
  Time time{0};
  std::uint16_t port = 0;
  std::uint8_t lane = 0;
  std::vector<std::uint16_t> ingress_ports;  ///< whose buffer its packets take up
  bool dropped = false;                      ///< by the watchdog
};

/// Where a tree's time went in one node.
struct TreeTimes {
  Time reducing{0};
  Time without_slot{0};    ///< every child had an operand waiting
  Time without_window{0};  ///< operands or results waited for earlier results to be ACKed
};

}  // namespace weft
