#include "weft/workload/collectives/plan.h"

#include <algorithm>

namespace weft::workload {

void Plan::add_leg(const RingPass& leg, std::uint32_t moves) {
  legs_.push_back(leg);
  ends_.push_back(size() + moves);
}

std::vector<std::uint32_t> Plan::destinations() const {
  std::vector<std::uint32_t> positions;
  for (const RingPass& leg : legs_) {
    if (leg.members > 1) positions.push_back(leg.next);
    if (leg.move.action == Move::Action::Send) positions.push_back(leg.move.peer);
  }
  return positions;
}

Move Plan::operator[](std::uint32_t index) const {
  const auto place = std::ranges::upper_bound(ends_, index) - ends_.begin();
  const RingPass& leg = legs_[place];
  Move move = leg.move;
  if (leg.members == 0) return move;
  if (place > 0) index -= ends_[place - 1];
  const bool sends = index % 2 == 0;
  const std::uint32_t piece = (leg.own + leg.lead + leg.members - (index + 1) / 2) % leg.members;
  if (sends) move.action = Move::Action::Send;
  move.peer = sends ? leg.next : leg.previous;
  move.first += piece * move.count;
  move.tag += index / 2;
  if (move.landing != Move::kInPlace) move.landing += piece * move.count;
  return move;
}

}  // namespace weft::workload
