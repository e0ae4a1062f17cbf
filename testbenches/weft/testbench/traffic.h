#pragma once

#include <deque>

#include "weft/core/random.h"
#include "weft/testbench/ports.h"

namespace weft::testbench {

/// Decides when each child offers a beat and when results are taken. It goes through phases, each
/// with a style, a length and rates drawn from the seed. A child holds its beat until it moves.
class Traffic {
 public:
  Traffic(Seed seed, const Shape& shape);

  /// Whether to reset the design before this cycle. If so, the beats not yet sent are dropped.
  bool take_reset();

  /// This cycle's inputs. Their beats last until `advance`.
  const Inputs& inputs();
  bool stops_idle_clock() const { return stops_idle_clock_; }
  void advance(const Ports& ports);

  /// From now on, completes the sets of beats that have begun and takes every result.
  void finish();

  /// Whether no beat has moved for longer than the design may take to settle.
  bool settled() const { return quiet_cycles_ > shape_.timeout + 1; }

 private:
  enum class Style : std::uint8_t {
    FullRate,  // nothing waits
    Random,    // each port has a rate of its own
    Together,  // the children send each set of beats in one cycle
    InTurn,    // they send it one after another, in a new order each time
    Starved,   // one child sends nothing, until the others' buffers are full
    Blocked,   // no result is taken, until everything is full
    Drained    // nothing new begins, until the design is empty
  };

  void begin_phase();
  void draw_turns();
  bool wants_to_send(std::uint32_t child, bool go_together);
  std::size_t max_sent() const;

  RandomStream timing_;
  RandomStream values_;
  Shape shape_;
  Inputs inputs_;
  std::deque<std::vector<PortBeat>> sets_;  // that some child has still to send
  std::vector<std::size_t> sent_;           // how many of those each child has sent
  std::uint64_t quiet_cycles_ = 0;
  bool finishing_ = false;

  std::vector<Style> styles_left_;  // shuffled, so that each style comes up soon
  Style style_ = Style::FullRate;
  std::uint64_t cycles_left_ = 0;
  std::vector<double> send_chance_;
  double take_chance_ = 1;
  std::vector<std::uint32_t> turns_;
  bool stops_idle_clock_ = false;
  bool reset_due_ = false;
};

}  // namespace weft::testbench
