#pragma once

#include "weft/cycle/platform.h"
#include "weft/runtime/outcome.h"
#include "weft/runtime/sample_periods.h"

/// Readings of a stopped platform. Every process calls these, and a sum is the whole fabric's.
namespace weft::cycle {

/// Leaves out packets lost on links, which cannot be told from those in flight until the run ends.
Totals totals_so_far(Platform& platform);
Totals gather_totals(Platform& platform);

/// Leaves packets_dropped at 0, as that is one of the totals.
results::Accounting gather_accounting(Platform& platform);

/// Counts from time 0 to `time`, at which the platform has stopped. The deepest queues are those
/// since the last call.
results::Window gather_window(Platform& platform, Time time);

/// Takes the latencies that synthetic traffic has had since the last call.
runtime::TrafficReading read_traffic(Platform& platform, Time time);

/// Compares the buffers of a collective's hosts with the oracle. The root gets the verdict.
runtime::DataVerdict check_data(Platform& platform, std::uint32_t collective);

/// Only the root's outcome, and its RunState, cover the whole fabric.
runtime::Outcome take_outcome(Platform& platform);

/// Has some switches follow a few packets, for a trace. Call this before the run.
void follow_packets(Platform& platform);
std::vector<results::Recording::Stage> gather_packet_ways(Platform& platform);

}  // namespace weft::cycle
