#pragma once

#include <optional>

#include "weft/input/text_file.h"
#include "weft/workload/collectives/collective.h"

namespace weft::readers {

/// A SimAI or ASTRA-sim 1.0 workload as it is written.
struct SimaiFile {
  enum class Policy : std::uint8_t { Recomputing, Transformer, Data, Model, Micro, Inference };
  enum class Group : std::uint8_t { Tensor, Data, Expert, ExpertData };

  struct Pass {
    Time compute{0};
    const workload::CollectiveKind* collective = nullptr;
    Group group = Group::Tensor;
    std::uint64_t bytes = 0;

    bool operator==(const Pass&) const = default;
  };

  struct Row {
    std::string_view name;  ///< in the text
    Pass forward;
    Pass input_gradient;
    Pass weight_gradient;
    Time update{0};  ///< follows each of the row's collectives
    std::uint32_t line = 0;
  };

  Location header;
  Policy policy = Policy::Recomputing;
  std::optional<std::uint32_t> tensor;
  std::uint32_t expert = 1;
  std::uint32_t stages = 1;
  std::uint32_t chunks = 1;        ///< vpp: of the model, in a stage
  std::uint32_t microbatches = 1;  ///< ga
  std::uint64_t stage_bytes = 0;   ///< pp_comm
  bool is_inference = false;       ///< mode 1, whose rows are the whole model's and not one stage's
  std::optional<std::uint64_t> ranks;
  std::vector<std::uint64_t> checkpoints;  ///< rows, in rising order
  std::vector<std::uint64_t> initiators;   ///< the same, where a recomputation starts
  std::vector<Row> rows;
  std::vector<std::string> warnings;

  bool is_forward_only() const { return is_inference || policy == Policy::Inference; }
};

/// Throws InputError.
SimaiFile parse_simai(const TextFile& file);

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
