#include "weft/workload/serving/iteration.h"

namespace weft::workload {
namespace {

/// Up to so many tokens on a rank, DeepEP runs in its low-latency mode.
constexpr std::uint64_t kMaxLowLatencyTokens = 256;

/// Of a GPU's memory; the rest is for activations and graphs.
constexpr double kUsableMemory = 0.9;

double project(const Serving& serving, const Projection& matrix, double rows, double ranks,
               double count = 1) {
  const auto part = [&](std::uint64_t size, Projection::Split split) {
    return static_cast<double>(size) / (matrix.split == split ? ranks : 1);
  };
  return serving.kernels
      .gemm({rows, part(matrix.out, Projection::Split::Columns),
             part(matrix.in, Projection::Split::Rows), 1.0 * serving.operand, count,
             1.0 * serving.element})
      .time;
}

double stream(const Serving& serving, double elements) {
  return serving.kernels.stream(elements * serving.element).time;
}

double feed_forward(const Serving& serving, std::uint64_t width, double rows, double ranks,
                    double count = 1) {
  const ModelShape& model = serving.model;
  return project(serving, model.up(width), rows, ranks, count) +
         project(serving, model.down(width), rows, ranks, count) +
         stream(serving, count * rows * static_cast<double>(model.up(width).out + width) / ranks);
}

// Only the experts that some token has chosen are read.
double experts(const Serving& serving, double tokens) {
  const ModelShape& model = serving.model;
  const double chosen =
      model.experts * (1 - std::pow(1 - 1.0 * model.active_experts / model.experts, tokens));
  const double rows = tokens * model.active_experts / chosen,
               local = std::max(chosen / serving.expert, 1.0);
  return feed_forward(serving, model.feed_forward, rows, serving.expert > 1 ? 1 : serving.tensor,
                      local) +
         2 * stream(serving, 2 * local * rows * model.hidden);
}

}  // namespace

std::uint64_t Serving::weight_bytes() const {
  const std::uint64_t routed =
      model.experts * model.block(model.feed_forward) / (expert > 1 ? expert : tensor);
  return operand * ((model.layers - model.expert_layers()) * model.common(false, tensor) +
                    model.expert_layers() * (model.common(true, tensor) + routed)) +
         element * (model.ties_embedding ? 1 : 2) * model.embedding() / tensor;
}

std::uint64_t Serving::cache_tokens() const {
  const auto usable =
      static_cast<std::uint64_t>(kUsableMemory * static_cast<double>(kernels.gpu.memory));
  return (usable - std::min(usable, weight_bytes())) / token_cache() * replicas();
}

std::vector<Phase> layer_phases(const Serving& serving, const Batch& batch, bool with_experts) {
  const ModelShape& model = serving.model;
  const double busy = std::min<double>(serving.replicas(), static_cast<double>(batch.requests));
  const double rows = std::ceil(static_cast<double>(batch.tokens) / busy);
  const std::optional<LayerCall> sum =
      serving.tensor > 1 ? std::optional(LayerCall::Sum) : std::nullopt;
  const double add_and_norm = stream(serving, 4 * rows * model.hidden);

  double attention =
      add_and_norm + stream(serving, 2 * rows * static_cast<double>(model.key_size()) *
                                         (model.heads + model.kv_heads) / serving.tensor);
  for (const Projection& matrix : model.attention())
    attention += project(serving, matrix, rows, serving.tensor);
  attention +=
      serving.kernels
          .attention(batch.pairs / busy * model.pair_flops() / serving.tensor,
                     batch.cached / busy *
                         static_cast<double>(model.cached(serving.tensor) * serving.element))
          .time;

  const std::uint64_t width = model.common_width(with_experts);
  const double common =
      add_and_norm + (width > 0 ? feed_forward(serving, width, rows, serving.tensor) : 0);
  const double routed = with_experts ? experts(serving, static_cast<double>(batch.tokens)) : 0;
  if (!with_experts || serving.expert == 1) return {{attention, sum}, {common + routed, sum}};
  return {{attention, sum}, {common, LayerCall::Dispatch}, {routed, LayerCall::Combine}, {0, sum}};
}

double head_seconds(const Serving& serving, const Batch& batch) {
  if (batch.sampled == 0) return 0;
  const auto rows = static_cast<double>(ceil_div(batch.sampled, serving.replicas()));
  const double columns = 1.0 * serving.model.vocabulary / serving.tensor;
  return serving.kernels.gemm({rows, columns, 1.0 * serving.model.hidden, 1.0 * serving.element})
             .time +
         stream(serving, rows * columns);
}

CollectiveRequest layer_request(const Serving& serving, LayerCall call, std::uint64_t tokens) {
  if (call == LayerCall::Sum) return {kAllReduce, tokens * serving.model.hidden * serving.element};
  const std::uint64_t own = ceil_div(tokens, serving.tensor);
  const Dispatcher dispatcher =
      serving.dispatcher == Dispatcher::DeepEp && own <= kMaxLowLatencyTokens
          ? Dispatcher::DeepEpLowLatency
          : serving.dispatcher;
  const bool is_narrow = call == LayerCall::Dispatch && dispatcher != Dispatcher::AllToAll;
  const ExpertRouting routing(serving.model, own, is_narrow ? serving.operand : serving.element,
                              dispatcher);
  return {.kind = kAllToAll,
          .bytes = routing.bytes(),
          .from_experts = call == LayerCall::Combine,
          .family = 1,
          .routing = routing};
}

// A step is a flag's round trip, and then the data. An all-reduce takes one in which each GPU reads
// all of every other's, or two in which it reads its own part.
double seconds_in_server(const Serving& serving, LayerCall call, std::uint64_t tokens) {
  const auto bytes = static_cast<double>(layer_request(serving, call, tokens).bytes);
  const double ranks = call == LayerCall::Sum ? serving.tensor : serving.expert;
  const auto step = [&](double each) {
    return 4 * to_seconds(serving.scale_up.latency) +
           each * (ranks - 1) / serving.scale_up.bytes_a_second;
  };
  const double gap = serving.kernels.stream(0).time;
  return call == LayerCall::Sum ? gap + std::min(step(bytes), 2 * step(bytes / ranks))
                                : 2 * gap + step(bytes / ranks);
}

}  // namespace weft::workload
