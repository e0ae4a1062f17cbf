#include <Vreorder_tracker.h>

#include "weft/tracker/verilated_tracker.h"

namespace weft {

TrackerDesign& tracker_design() {
  static TrackerDesign design{WEFT_TRACKER_WINDOW, WEFT_TRACKER_CONNECTIONS, [] {
                                return std::make_unique<VerilatedTracker<Vreorder_tracker>>();
                              }};
  return design;
}

}  // namespace weft
