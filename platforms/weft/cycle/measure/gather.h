#pragma once

#include "weft/cycle/platform.h"

/// Sums over a stopped platform. Every process calls these, and gets the whole fabric's sums.
namespace weft::cycle {

/// Leaves out packets lost on links, which cannot be told from those in flight until the run ends.
Totals totals_so_far(Platform& platform);
Totals gather_totals(Platform& platform);

/// Leaves packets_dropped at 0, as that is one of the totals.
results::Accounting gather_accounting(Platform& platform);

/// Counts from time 0 to `time`, at which the platform has stopped. The deepest queues are those
/// since the last call.
results::Window gather_window(Platform& platform, Time time);

}  // namespace weft::cycle
