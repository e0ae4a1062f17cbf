#pragma once

#include "weft/core/defaults.h"
#include "weft/plan/scenario.h"

namespace weft::plan {

Scale scale_of(const Scenario& scenario);

}  // namespace weft::plan
