#pragma once

#include "weft/runtime/outcome.h"

namespace weft::cycle {

class Platform;

/// Every process calls this. Only the root's outcome, and its RunState, cover the whole fabric.
runtime::Outcome take_outcome(Platform& platform);

}  // namespace weft::cycle
