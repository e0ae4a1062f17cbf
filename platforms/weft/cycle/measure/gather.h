#pragma once

#include "weft/cycle/platform.h"

/// Sums over a platform that stands still. Every process calls these, and gets the whole fabric's.
namespace weft::cycle {

/// For a run that is under way: without the packets that links lost unseen.
Totals totals_so_far(Platform& platform);
Totals gather_totals(Platform& platform);

/// Without the packets that were dropped.
results::Accounting gather_accounting(Platform& platform);

/// Everything from time 0 to `time`, at which the platform stands fenced; but the deepest queues
/// are those since the last call.
results::Window gather_window(Platform& platform, Time time);

}  // namespace weft::cycle
