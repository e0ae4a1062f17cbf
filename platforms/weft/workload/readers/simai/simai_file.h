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

}  // namespace weft::readers
