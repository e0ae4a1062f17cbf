#pragma once

#include "weft/cosim/designs.h"

namespace weft {

/// The width and depth of the built-in design, and its maximum slots and children.
inline EngineConfig rtl_engine_limits() {
  const RtlDesign& design = built_in_design();
  return {.width = design.width,
          .depth = design.depth,
          .slots = design.slots,
          .children = kMaxChildren};
}

}  // namespace weft
