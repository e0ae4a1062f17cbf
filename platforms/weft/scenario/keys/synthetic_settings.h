#pragma once

#include "weft/core/parameters.h"

namespace weft::scenario {

inline constexpr std::string_view kSizesKey = "workload.sizes";

enum class Pattern : std::uint8_t {
  Uniform,
  Permutation,
  Transpose,
  BitComplement,
  Tornado,
  HotSpot
};
inline constexpr std::string_view kPatternNames[] = {"uniform",        "permutation", "transpose",
                                                     "bit-complement", "tornado",     "hot-spot"};

/// The keys that only synthetic traffic has.
struct SyntheticSettings {
  Pattern pattern = Pattern::Uniform;
  std::vector<std::uint32_t> hot_spots;
  double hot_share = 0.1;

  bool is_bursty = false;
  double burst = 16;
  bool burst_keeps_destination = true;
  Time slot{0};
  std::uint32_t entropies = 1;

  Time warm_up{0};
  double tolerance = 0.015;
  std::uint64_t max_packets = 0;

  void declare(Parameters& parameters);
};

}  // namespace weft::scenario
