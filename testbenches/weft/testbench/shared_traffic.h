#pragma once

#include <deque>

#include "weft/core/random.h"
#include "weft/testbench/shared_bench.h"

namespace weft::testbench {

/// Random traffic for every tree of a shared engine, and for its registers. In each phase a tree
/// may be stalled, by a child that sends nothing or by a pause, and a paused tree may be flushed.
class SharedTraffic {
 public:
  SharedTraffic(Seed seed, const Shape& shape);

  /// This cycle's inputs. Their beats last until `advance`.
  const SharedInputs& inputs();
  void advance(const SharedOutputs& outputs);

  /// From now on, completes the sets of beats that have begun, and stalls nothing.
  void finish();
  bool settled() const { return quiet_cycles_ > shape_.timeout + 40 * shape_.trees; }

  /// Whether a tree has had no result for so long that none can be on its way.
  bool is_stalled(std::uint32_t tree) const { return trees_[tree].idle_cycles > shape_.timeout; }

 private:
  struct Tree {
    std::deque<std::vector<PortBeat>> sets;  // that some child has still to send
    std::vector<std::size_t> sent;           // how many of those each child has sent
    std::vector<double> send_chance;
    double pause_chance = 0;
    std::uint64_t idle_cycles = 0;  // in this phase, without a result
  };

  void begin_phase();
  SharedInputs::Offer offer(std::uint32_t child);
  Apb next_access();

  RandomStream timing_;
  RandomStream values_;
  Shape shape_;
  SharedInputs inputs_;
  std::vector<Tree> trees_;
  std::uint64_t cycles_left_ = 0;
  std::uint64_t quiet_cycles_ = 0;
  double access_chance_ = 0;
  bool finishing_ = false;
};

}  // namespace weft::testbench
