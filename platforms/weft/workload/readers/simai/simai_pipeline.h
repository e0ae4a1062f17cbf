#pragma once

#include "weft/workload/readers/simai/simai_file.h"

namespace weft::readers {

/// Some of a SimAI file's rows, of which one part in `shares` is run.
struct RowRange {
  std::size_t begin = 0;
  std::size_t end = 0;
  std::uint64_t shares = 1;

  std::size_t size() const { return end - begin; }
};

/// Finds the microbatches in a file. AICB repeats the rows of a microbatch `ga` times, between rows
/// that run once a step, and does not mark where they begin.
class Microbatches {
 public:
  explicit Microbatches(const SimaiFile& file);

  RowRange top() const { return {0, body_.begin}; }
  RowRange bottom() const { return {body_.end, rows_.size()}; }

  /// False if the file holds the rows only once, so that each microbatch runs a share of them.
  bool are_written_out() const { return body_.shares == 1; }

  /// One of a microbatch's model chunks.
  RowRange chunk(std::uint32_t microbatch, std::uint64_t index, std::uint64_t chunks) const;

 private:
  bool repeats(RowRange range) const;

  const std::vector<SimaiFile::Row>& rows_;
  std::uint32_t count_;
  RowRange body_;
};

/// A microbatch's way through one of a stage's model chunks.
struct PipelinePass {
  bool is_forward = true;
  std::uint32_t microbatch = 0;
  std::uint32_t chunk = 0;
};

/// Megatron's one-forward-one-backward schedule, which is interleaved if `vpp` is above 1.
std::vector<PipelinePass> schedule_of(const SimaiFile& file, std::uint32_t stage);

}  // namespace weft::readers
