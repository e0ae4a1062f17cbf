#pragma once

#include <algorithm>
#include <boost/container/small_vector.hpp>

#include "weft/core/units.h"

namespace weft::loose {

/// Anything that serves one burst at a time, in the order of asking: one direction of a link, a
/// PCIe link, a core or a reduction engine.
struct Resource {
  Time free_at{0};
  Time busy{0};
  const void* last_user = nullptr;
};

/// The resources that a burst occupies on its way, and its latency.
struct Route {  // NOLINT(bugprone-exception-escape): moving a small_vector allocates nothing
  struct Use {
    Resource* resource = nullptr;
    double picos_a_byte = 0;  ///< of the whole burst, though only a part of it may pass here
    bool is_at_source = false;
  };

  void add(Resource& resource, double picos_a_byte, bool is_at_source = false) {
    const auto known = std::ranges::find(uses, &resource, &Use::resource);
    if (known == uses.end()) return uses.push_back({&resource, picos_a_byte, is_at_source});
    known->picos_a_byte += picos_a_byte;
  }

  boost::container::small_vector<Use, 4> uses;
  Time latency{0};  ///< from the last byte's being served until it is in memory
  Time answer{0};   ///< from then until the sender knows
  bool stays_in_server = false;
};

inline double picos_a_byte(Rate rate) { return 8e12 / static_cast<double>(rate.bits_per_second); }

/// For work that takes `time` to handle `bytes`.
inline double picos_a_byte(Time time, std::uint64_t bytes) {
  return static_cast<double>(time.count()) / static_cast<double>(bytes);
}

}  // namespace weft::loose
