#include "weft/workload/training/partition.h"
#include "weft/workload/training/schedule.h"

namespace weft::workload {
namespace {

/// An FP32 copy of a weight, and Adam's two moments.
constexpr double kOptimiserBytes = 12;

/// What a micro-batch's forward pass keeps for its backward pass, if nothing is recomputed. Fused
/// attention keeps no scores.
double kept_by_layer(const Training& training, bool with_experts) {
  const ModelShape& model = training.model;
  const double element = training.element, operand = training.operand();
  const double parts = static_cast<double>(training.tokens()) / training.split.tensor;
  const auto block = [&](std::uint64_t width) {
    return element * static_cast<double>(model.up(width).out) +
           operand * static_cast<double>(width);
  };
  double each = block(model.common_width(with_experts));
  for (const Projection& projection : model.attention())
    each += projection.split == Projection::Split::Rows
                ? element * static_cast<double>(projection.in)
                : element * static_cast<double>(projection.out);
  if (with_experts)
    each += model.active_experts *
            (block(model.feed_forward) + operand * model.hidden * training.split.expert_tensor);
  // The input of each norm, and of the GEMM after it.
  return parts * each +
         static_cast<double>(training.own_tokens()) * 2 * (element + operand) * model.hidden;
}

double kept_by(const Training& training, Unit unit) {
  if (unit == Unit::Embedding) return 0;
  if (unit == Unit::Head)
    return static_cast<double>(training.tokens()) * training.model.vocabulary /
           training.split.tensor * training.element;
  if (training.recompute != Recompute::Full)
    return kept_by_layer(training, unit == Unit::ExpertLayer);
  return static_cast<double>(training.own_tokens()) * training.model.hidden * training.element;
}

TrainingMemory memory_of_stage(const Training& training, std::uint32_t stage) {
  const Parallelism& split = training.split;
  double held = 0, updated = 0, largest = 0;
  std::vector<double> kept(split.virtual_stages);
  for (std::uint32_t chunk = 0; chunk < split.virtual_stages; ++chunk) {
    for (const Unit unit : units_of(training, stage, chunk)) {
      kept[chunk] += kept_by(training, unit);
      double whole = 0;
      for (const Weights& weights : weights_of(training, unit)) {
        const auto parameters = static_cast<double>(weights.parameters);
        const double shard = parameters / size_of(weights.shards, split);
        held += shard;
        updated += shard / (training.shards_optimiser ? size_of(weights.replicas, split) : 1);
        whole += parameters;
      }
      largest = std::max(largest, whole);
    }
  }
  const Schedule schedule(training, stage);
  double activations = 0, peak = 0;
  for (std::uint32_t turn = 0; turn < schedule.size(); ++turn) {
    activations += kept[schedule[turn].chunk] * (schedule[turn].is_forward ? 1 : -1);
    peak = std::max(peak, activations);
  }
  if (training.recompute == Recompute::Full)
    peak += kept_by_layer(training, training.model.experts > 1);
  // FSDP has two units' weights whole, and one's gradients.
  const double gathered = split.fsdp > 1 ? largest : 0;
  const auto bytes = [](double count) { return static_cast<std::uint64_t>(std::min(count, 1e18)); };
  return {stage, bytes((held + 2 * gathered) * training.element),
          bytes((held + gathered) * size_of(training.gradient_type)),
          bytes(updated * kOptimiserBytes), bytes(peak)};
}

}  // namespace

TrainingMemory memory_of(const Training& training) {
  TrainingMemory most;
  for (std::uint32_t stage = 0; stage < training.split.pipeline; ++stage)
    most = std::ranges::max(most, memory_of_stage(training, stage), {}, &TrainingMemory::total);
  return most;
}

}  // namespace weft::workload
