#include "weft/workload/collectives/slicing.h"

#include <algorithm>

namespace weft::workload {

const Pattern* pattern_of(const Collective& coll) {
  if (coll.custom) return nullptr;
  // With a tree on each rail, the hosts reduce within each server first.
  if (coll.offloads.size() > 1) return &kHierarchicalPattern;
  return coll.kind->has_root() ? coll.algorithm->rooted_pattern : coll.algorithm->pattern;
}

void order_ranks(Collective& coll) {
  coll.rank_order.clear();
  const Pattern* const pattern = pattern_of(coll);
  for (std::uint32_t channel = 0; pattern != nullptr && channel < coll.channels; ++channel)
    coll.rank_order.push_back(pattern->order(coll, channel));
}

Slicing::Slicing(const Collective& collective)
    : coll(collective), pattern(*pattern_of(coll)), shape(pattern.shape(coll)) {}

std::uint64_t Slicing::slices() const {
  return coll.kind->has_data() ? ceil_div(coll.part(0, shape.parts).bytes, coll.chunk_bytes) : 1;
}

Extent Slicing::chunk(Extent whole, std::uint64_t slice) const {
  const std::uint64_t offset = std::min(slice * coll.chunk_bytes, whole.bytes);
  return {whole.address + offset, std::min(coll.chunk_bytes, whole.bytes - offset)};
}

Slicing::Pieces Slicing::pieces(const Layout& rank_order, const Move& move,
                                std::uint64_t slice) const {
  if (!coll.kind->has_data()) return {Piece{}};
  Pieces pieces;
  const bool is_in_place = move.landing == Move::kInPlace;
  std::uint64_t scratch =
      is_in_place ? 0 : coll.bytes + move.landing * coll.part(0, shape.parts).bytes;
  for (std::uint32_t index = move.first; index < move.first + move.count; ++index) {
    const Extent whole = part(rank_order, index);
    const Extent extent = chunk(whole, slice);
    const std::uint64_t landing =
        is_in_place ? extent.address : scratch + (extent.address - whole.address);
    scratch += whole.bytes;
    if (extent.bytes == 0) continue;
    Piece* const last = pieces.empty() ? nullptr : &pieces.back();
    if (last != nullptr && last->extent.address + last->extent.bytes == extent.address &&
        last->landing + last->extent.bytes == landing) {
      last->extent.bytes += extent.bytes;
    } else {
      pieces.push_back({extent, landing});
    }
  }
  return pieces;
}

}  // namespace weft::workload
