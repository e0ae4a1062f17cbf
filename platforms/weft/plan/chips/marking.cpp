#include <fmt/format.h>

#include "weft/core/quantity.h"
#include "weft/plan/chips/chips.h"
#include "weft/switch/mmu/admission.h"

namespace weft::plan {

void size_marking(scenario::Keys& keys, const Scenario& scenario, const Scale& scale,
                  MarkingConfig& marking) {
  using Marks = CongestionSignals::Marks;
  const NicTraits& nic = scenario.traits.nic;
  const bool is_heeded = nic.heeds_marks();
  const bool may_drop =
      !nic.transport.is_always_ecn_capable && !scenario.traits.has_voqs &&
      scenario.has_lossy_data() &&
      admission_policies().at(scenario.settings.switches.admission).traits.drops_early;
  keys.derive("switch.ecn", marking.enabled, is_heeded);
  if (!is_heeded && !may_drop) {
    keys.exclude({"switch.ecn", "switch.ecn_"}, "nic.congestion",
                 "where no sender heeds marks and no packet may be dropped");
    marking.enabled = false;
  }
  if (!marking.enabled) return keys.exclude({"switch.ecn_"}, "switch.ecn", "without switch.ecn");

  if (keys.is_in_effect("switch.ecn_priorities")) {
    keys.derive("switch.ecn_priorities", marking.lanes, lane_bit(kPriorities) - 1);
  } else {
    marking.lanes = MarkingConfig{}.lanes;
  }

  // A VOQ holds a round trip of data while it waits for credit.
  const std::uint64_t standing =
      scenario.traits.has_voqs ? scenario.settings.switches.cells.window : 0;
  const Time delay = scale.local_round_trip / nic.transport.ecn_min_divisor;
  const std::uint64_t min =
      standing + std::max<std::uint64_t>(scale.fastest_host.bytes_in(delay), 4 * scale.packet);
  const std::uint64_t max = keys.given("switch.ecn_max") ? marking.most : 64_GiB;
  keys.derive("switch.ecn_min", marking.least,
              std::min({min, min_pause_threshold(scenario) / 2, max}));
  const std::uint64_t ramp =
      nic.transport.ecn_ramp.value_or(nic.signals.marks == Marks::Echoed ? 1 : 10);
  keys.derive("switch.ecn_max", marking.most, std::min(marking.least * ramp, 64_GiB));
  keys.derive("switch.ecn_last_hop", marking.at_last_hop, !nic.signals.credits);
  if (marking.most < marking.least) {
    keys.fail("switch.ecn_max", fmt::format("{} is below switch.ecn_min, {}",
                                            format_size(marking.most), format_size(marking.least)));
  }
  if (marking.most == marking.least)
    keys.set_aside("switch.ecn_probability", "switch.ecn_min and switch.ecn_max are equal");
}

}  // namespace weft::plan
