#pragma once

#include "weft/topology/generators.h"

/// How a leaf's ports split between its hosts and the tier above.
namespace weft::topology {

/// A leaf's ports down, or 0 if the radix does not split in that ratio.
std::uint32_t ports_down(std::uint32_t radix, double ratio);

/// The radices that split in that ratio, smallest first. Throws ShapeError if there is none.
std::vector<std::uint32_t> usable_radices(double ratio);

/// Throws ShapeError unless the shape's radix splits in its ratio.
void require_split(const Shape& shape);

}  // namespace weft::topology
