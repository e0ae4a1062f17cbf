#pragma once

#include "weft/workload/training/training.h"

namespace weft::workload {

/// The order of one pipeline stage's passes in a step: one forward, one backward (1F1B),
/// interleaved if the stage has several chunks of the model.
class Schedule {
 public:
  struct Pass {
    bool is_forward = true;
    std::uint32_t chunk = 0;
    std::uint32_t micro_batch = 0;
  };

  Schedule(const Training& training, std::uint32_t stage)
      : stages_(training.split.pipeline),
        chunks_(training.split.virtual_stages),
        each_way_(training.micro_batches * chunks_) {
    const std::uint32_t later = stages_ - 1 - stage;
    warm_up_ = std::min(chunks_ == 1 ? later : 2 * later + (chunks_ - 1) * stages_, each_way_);
  }

  std::uint32_t size() const { return 2 * each_way_; }

  Pass operator[](std::uint32_t turn) const {
    if (turn < warm_up_) return nth(turn, true);
    if (turn >= size() - warm_up_) return nth(turn - each_way_, false);
    const std::uint32_t steady = turn - warm_up_;
    return steady % 2 == 0 ? nth(warm_up_ + steady / 2, true) : nth(steady / 2, false);
  }

 private:
  // As many micro-batches as there are stages pass through a chunk before the next.
  Pass nth(std::uint32_t index, bool is_forward) const {
    const std::uint32_t chunk = index / stages_ % chunks_;
    return {is_forward, is_forward ? chunk : chunks_ - 1 - chunk,
            index / (stages_ * chunks_) * stages_ + index % stages_};
  }

  std::uint32_t stages_;
  std::uint32_t chunks_;
  std::uint32_t each_way_;
  std::uint32_t warm_up_ = 0;
};

}  // namespace weft::workload
