#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <set>
#include <tuple>

namespace weft::search {

/// What the runs of one design showed.
struct Score {
  std::uint64_t causes = 0;      ///< a bit for each way in which it failed
  double miss = 0;               ///< how far from feasible it is; infinite if that is unknown
  std::array<double, 2> aims{};  ///< less is better, and the second breaks ties

  bool is_feasible() const { return causes == 0; }

  /// Less is better. Infeasible designs compare by their miss alone.
  auto rank() const {
    return std::tuple(!is_feasible(), miss, is_feasible() ? aims : decltype(aims){});
  }
};

/// The values of one range that have been tried, by their index.
using Line = std::map<std::size_t, Score>;

/// Where a better design can lie. That is known beforehand only if the key is itself the aim.
enum class Side : std::uint8_t { Either, Lower, Higher };

/// The values of a range of `size` to try next, or none once its best is known. A thorough search
/// goes on looking for a feasible value after the failures have suggested that there is none.
std::set<std::size_t> next_values(const Line& line, std::size_t size, Side better,
                                  bool is_thorough);

}  // namespace weft::search
