#pragma once

#include <algorithm>
#include <boost/container/small_vector.hpp>
#include <tuple>

#include "weft/core/units.h"

namespace weft::loose {

/// Anything that serves one burst at a time, in the order of asking: one direction of a link, a
/// PCIe link, a core or a reduction engine.
struct Resource {
  Time free_at{0};
  Time busy{0};
  const void* last_user = nullptr;
};

/// Where a resource is on a route. A replayed call also has one of its own, which keeps its pace.
enum class Place : std::uint8_t { Source, Pace, Inside, Destination };

/// The resources that a burst occupies on its way, and its latency.
struct Route {  // NOLINT(bugprone-exception-escape): moving a small_vector allocates nothing
  struct Use {
    Resource* resource = nullptr;
    double picos_a_byte = 0;  ///< of the whole burst, though only a part of it may pass here
    Place place = Place::Inside;
  };

  /// Of its longest path through the fabric.
  struct Cables {
    Rate rate{0};  ///< of the first
    Time latency{0};
    double loss = 0;
    std::uint32_t switches = 0;
  };

  void add(Resource& resource, double picos_a_byte, Place place) {
    const auto known = std::ranges::find(uses, &resource, &Use::resource);
    if (known == uses.end()) return uses.push_back({&resource, picos_a_byte, place});
    known->picos_a_byte += picos_a_byte;
  }
  void add(const Cables& path) {
    cables = {std::max(cables.rate, path.rate), std::max(cables.latency, path.latency),
              std::max(cables.loss, path.loss), std::max(cables.switches, path.switches)};
  }

  void cut(Time at, bool is_inside) {
    if (at < cut_at) std::tie(cut_at, is_cut_inside) = std::pair(at, is_inside);
  }

  boost::container::small_vector<Use, 4> uses;
  Time latency{0};  ///< from the last byte's being served until it is in memory
  Time answer{0};   ///< from then until the sender knows
  Cables cables;
  Time cut_at = kNever;        ///< when it first has a cable that is down, or no way on
  bool is_cut_inside = false;  ///< on only one of its many paths
  bool stays_in_server = false;
  bool is_tree = false;  ///< whose engines set its pace, and whose credits keep queues away
};

inline double picos_a_byte(Rate rate) { return 8e12 / static_cast<double>(rate.bits_per_second); }

/// For work that takes `time` to handle `bytes`.
inline double picos_a_byte(Time time, std::uint64_t bytes) {
  return static_cast<double>(time.count()) / static_cast<double>(bytes);
}

}  // namespace weft::loose
