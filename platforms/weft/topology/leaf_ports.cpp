#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "weft/core/text.h"
#include "weft/topology/generators.h"

namespace weft::topology {

std::uint32_t ports_down(std::uint32_t radix, double ratio) {
  constexpr double kTolerance = 1e-4;  // lets 1.3333 stand for 4:3
  const double down = std::round(radix / (1 + 1 / ratio));
  const double up = radix - down;
  const bool splits = down >= 1 && up >= 1 && std::abs(down / up - ratio) <= kTolerance * ratio;
  return splits ? static_cast<std::uint32_t>(down) : 0;
}

std::vector<std::uint32_t> usable_radices(double ratio) {
  std::vector<std::uint32_t> radices;
  for (std::uint32_t radix = 2; ratio > 0 && radix <= kMaxSwitchPorts; ++radix) {
    if (ports_down(radix, ratio) > 0) radices.push_back(radix);
  }
  if (radices.empty()) {
    throw ShapeError("oversubscription",
                     fmt::format("no leaf has {} times as many ports down as up; use a ratio of "
                                 "small whole numbers, such as 1, 1.5 or 4",
                                 ratio));
  }
  return radices;
}

void require_split(const Shape& shape) {
  const std::vector<std::uint32_t> radices = usable_radices(shape.oversubscription);
  const auto next = std::ranges::lower_bound(radices, shape.radix);
  if (next != radices.end() && *next == shape.radix) return;
  std::vector<std::string> nearby;
  if (next != radices.begin()) nearby.push_back(std::to_string(next[-1]));
  if (next != radices.end()) nearby.push_back(std::to_string(*next));
  throw ShapeError("radix", fmt::format("{} ports do not split {}:1 between down and up; a radix "
                                        "of {} would",
                                        shape.radix, shape.oversubscription, one_of(nearby)));
}

}  // namespace weft::topology
