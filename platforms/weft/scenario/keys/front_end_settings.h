#pragma once

#include "weft/core/parameters.h"

namespace weft::scenario {

/// The network of storage and requests.
struct FrontEndSettings {
  static constexpr std::string_view kConverged = "converged";

  std::string fabric{kConverged};
  Rate rate = 100_Gbps;
  double oversubscription = 1;

  bool is_separate() const { return fabric != kConverged; }

  void declare(Parameters& parameters);
};

}  // namespace weft::scenario
