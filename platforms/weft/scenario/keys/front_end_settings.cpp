#include "weft/scenario/keys/front_end_settings.h"

#include "weft/scenario/presets.h"

namespace weft::scenario {

void FrontEndSettings::declare(Parameters& parameters) {
  std::vector<std::string> fabrics = preset_names(PresetKind::Fabric);
  fabrics.emplace(fabrics.begin(), kConverged);
  parameters.name("front_end.fabric", fabric, fabrics,
                  "What carries the jobs with network: front-end; a lane of the one fabric, or a "
                  "fat tree of their own");
  parameters.rate(
      "front_end.rate", rate,
      "Each host's link to that tree; either way, a background job's load is a share of it");
  parameters.number("front_end.oversubscription", oversubscription, {0.1, 64},
                    "Of that tree's leaves");
}

}  // namespace weft::scenario
