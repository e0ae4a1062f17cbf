#pragma once

#include "weft/core/random.h"
#include "weft/switch/switch_config.h"

namespace weft {

/// The ramp from Kmin to Kmax, which decides both ECN marks and early drops.
class Wred {
 public:
  Wred(const MarkingConfig& config, Seed seed) : config_(config), random_(seed) {}

  /// Draws whether a queue of this depth signals congestion.
  bool fires(std::uint64_t bytes) {
    if (bytes <= config_.least || !config_.enabled) return false;
    if (bytes > config_.most) return true;
    return random_.chance(config_.probability * static_cast<double>(bytes - config_.least) /
                          static_cast<double>(config_.most - config_.least));
  }

  bool fires(std::uint64_t bytes, unsigned lane) {
    return (config_.lanes >> lane & 1) != 0 && fires(bytes);
  }

 private:
  MarkingConfig config_;
  RandomStream random_;
};

}  // namespace weft
