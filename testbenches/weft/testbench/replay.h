#pragma once

#include <deque>

#include "weft/cosim/recording.h"
#include "weft/testbench/shared_bench.h"

namespace weft::testbench {

/// Offers a design the operands that one switch's engine had in a fabric run, at the same edges,
/// and compares its results with those recorded. Operands recorded without data are sent as zeros.
class Replay {
 public:
  /// The recording must outlast this.
  Replay(const RtlDesign& design, const Recording& recording, const BenchOptions& options);

  /// Throws CheckFailure.
  void run();

  /// As the recording counts; stretches in which nothing can happen are skipped.
  std::uint64_t edge() const { return edge_; }

 private:
  struct Sender {
    std::deque<const RecordedSegment*> segments;
    std::uint32_t offset = 0;  // into the first of them
    std::optional<PortBeat> beat;
  };

  struct Receiver {
    std::deque<const RecordedSegment*> segments;
    std::uint32_t offset = 0;
  };

  SharedOutputs step(const SharedInputs& inputs);
  SharedInputs::Offer offer(std::uint32_t child);
  const PortBeat* beat_of(Sender& sender) const;
  void move_on(Sender& sender) const;
  std::optional<std::uint64_t> next_start() const;
  void compare(Receiver& receiver, const PortBeat& beat);

  const Recording& recording_;
  bool check_cycles_;
  std::optional<Bench> bench_;  // one of these two
  std::optional<SharedBench> shared_bench_;
  Shape shape_;
  std::vector<std::vector<Sender>> senders_;  // for each child and tree
  std::vector<Receiver> receivers_;           // for each tree
  std::uint64_t edge_ = 0;
  std::size_t results_ = 0;
};

}  // namespace weft::testbench
