#pragma once

#include <boost/container/small_vector.hpp>

#include "weft/workload/collectives/plan.h"

namespace weft::workload {

/// The pattern of a collective that moves in slices, or null.
const Pattern* pattern_of(const Collective& coll);

/// Orders the ranks on each channel, once the algorithm and the layout are settled.
void order_ranks(Collective& coll);

/// How a collective's vector is cut up. Slices take the channels in turn.
class Slicing {
 public:
  struct Piece {
    Extent extent;              ///< as an offset
    std::uint64_t landing = 0;  ///< the offset at which a message of it lands
  };
  using Pieces = boost::container::small_vector<Piece, 1>;

  /// The collective must have a pattern.
  explicit Slicing(const Collective& collective);

  std::uint64_t slices() const;
  std::uint64_t footprint() const {
    return coll.bytes + shape.landings * coll.part(0, shape.parts).bytes;
  }

  Plan plan(const Layout& rank_order, std::uint32_t position) const {
    return pattern.plan(coll, rank_order, position);
  }

  /// The part of the vector that plans know by `index`.
  Extent part(const Layout& rank_order, std::uint32_t index) const {
    return coll.part(coll.kind->has_equal_parts() ? rank_order.ranks[index] : index, shape.parts);
  }
  Extent chunk(Extent whole, std::uint64_t slice) const;

  /// The memory that a move covers, with adjacent chunks joined. A barrier has one empty piece.
  Pieces pieces(const Layout& rank_order, const Move& move, std::uint64_t slice) const;

  const Collective& coll;
  const Pattern& pattern;
  const Shape shape;
};

/// Runs one channel's plans with symbols in place of data, and returns the order in which each part
/// is reduced. The index is that of the plans' parts, and an empty part has an empty order.
std::vector<ReductionOrder> reduction_orders(const Slicing& slicing, std::uint32_t channel);

}  // namespace weft::workload
