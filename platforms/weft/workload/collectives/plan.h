#pragma once

#include "weft/workload/collectives/collective.h"

namespace weft::workload {

/// One step of a rank, which it repeats for each slice. Slice c is chunk c of every part.
struct Move {
  enum class Action : std::uint8_t { Load, Send, Receive, Reduce, Aggregate };
  static constexpr std::uint32_t kInPlace = ~0U;

  Action action = Action::Load;
  std::uint32_t peer = 0;   ///< a position; for Aggregate, which of the collective's offloads
  std::uint32_t first = 0;  ///< the parts that it is about
  std::uint32_t count = 1;
  std::uint32_t tag = 0;

  /// Where the data lands in the scratch space, counted in parts. Data that lands in place is
  /// reduced with the rank's input, and data in the scratch space is reduced into the buffer.
  std::uint32_t landing = kInPlace;
};

/// The steps by which each of `members` pieces goes once round a ring.
struct RingPass {
  std::uint32_t members = 0;
  std::uint32_t own = 0;  ///< this rank's place among them
  std::uint32_t previous = 0;
  std::uint32_t next = 0;  ///< positions
  std::uint32_t lead = 0;  ///< member k starts by sending piece k + lead
  Move move;               ///< the receive of piece 0 at the first step
};

/// What one rank does with a slice, in order. Each move except a send holds up the next one.
class Plan {
 public:
  void add(const Move& move) { add_leg({.move = move}, 1); }
  void add(const RingPass& pass) { add_leg(pass, 2 * (pass.members - 1)); }

  std::uint32_t size() const { return ends_.empty() ? 0 : ends_.back(); }
  Move operator[](std::uint32_t index) const;

  /// The positions that it sends to.
  std::vector<std::uint32_t> destinations() const;

 private:
  void add_leg(const RingPass& leg, std::uint32_t moves);

  std::vector<RingPass> legs_;  // a leg without members is a single move
  std::vector<std::uint32_t> ends_;
};

/// What all ranks and channels of a collective agree on.
struct Shape {
  std::uint32_t parts = 1;
  std::uint32_t landings = 0;
  std::uint32_t tags = 1;  ///< for each slice
  std::uint32_t hops = 1;  ///< that a slice waits for when the pipeline is full
};

inline std::uint64_t eighth_of_a_part(const Collective& coll, const Shape& shape) {
  return coll.part(0, shape.parts).bytes / 8;
}

/// How an algorithm moves slices between ranks. It is written in terms of positions, because each
/// channel puts the ranks in its own order. In a reduce-scatter or an all-gather, a position owns
/// the part of the rank that is placed there.
struct Pattern {
  Shape (*shape)(const Collective& coll);
  Layout (*order)(const Collective& coll, std::uint32_t channel);
  Plan (*plan)(const Collective& coll, const Layout& rank_order, std::uint32_t position);

  /// The default size of a chunk, which must be small enough for the slices to fill the pipeline.
  std::uint64_t (*chunk)(const Collective& coll, const Shape& shape) = eighth_of_a_part;
};

}  // namespace weft::workload
