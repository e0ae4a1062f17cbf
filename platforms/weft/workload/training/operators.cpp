// The operators of each unit, and the collectives between them.

#include "weft/workload/training/script.h"

namespace weft::workload {
namespace {

constexpr const CollectiveKind* kSendReceive = find_row(kCollectives, "sendrecv");

/// Fused attention also computes the masked halves of the tiles on the diagonal.
constexpr double kAttentionTile = 256;

class UnitWriter {
 public:
  UnitWriter(const Training& training, bool is_forward, ScriptWriter& out)
      : training_(training),
        model_(training.model),
        split_(training.split),
        kernels_(training.kernels),
        is_forward_(is_forward),
        out_(out),
        tokens_(static_cast<double>(training.tokens())),
        own_tokens_(static_cast<double>(training.own_tokens())) {}

  void embedding() {
    stream(2 * tokens_ * model_.hidden);
    if (is_forward_) return sum();
    if (training_.is_sequence_parallel) out_.call(over_tensor(kAllGather));
  }

  // The head stays in the type of the activations. The loss reads the logits, and writes their
  // gradients.
  void head() {
    const Matrix logits{tokens_, 1.0 * model_.hidden,
                        std::ceil(1.0 * model_.vocabulary / split_.tensor),
                        1.0 * training_.element};
    stream(2 * own_tokens_ * model_.hidden);
    columns(logits, false);
    out_.compute(kernels_.stream(2 * tokens_ * logits.out * training_.element));
  }

  void layer(bool with_experts) {
    if (is_forward_) attention();
    if (model_.common_width(with_experts) > 0) feed_forward(model_.common_width(with_experts));
    if (with_experts) experts();
    if (!is_forward_) attention();
    // Two norms, and two residual adds.
    for (const double passes : {2, 2, 3, 3}) stream(passes * own_tokens_ * model_.hidden);
  }

 private:
  /// A rank's part of `count` projections, each of `rows` tokens.
  struct Matrix {
    double rows = 0;
    double in = 0;
    double out = 0;
    double operand = 0;
    double count = 1;
  };

  Matrix part_of(const Projection& whole, double rows, double ranks) const {
    return {
        rows, static_cast<double>(whole.in) / (whole.split == Projection::Split::Rows ? ranks : 1),
        static_cast<double>(whole.out) / (whole.split == Projection::Split::Columns ? ranks : 1),
        1.0 * training_.operand()};
  }

  /// The product, or backwards the gradient of its input.
  Cost product(const Matrix& matrix) const {
    const auto& [rows, in, out, operand, count] = matrix;
    return kernels_.gemm({rows, is_forward_ ? out : in, is_forward_ ? in : out, operand, count,
                          1.0 * training_.element});
  }

  /// The gradient of its weights, which is added to those of earlier micro-batches.
  Cost weight_gradient(const Matrix& matrix) const {
    if (is_forward_) return {};
    return kernels_.gemm({matrix.in, matrix.out, matrix.rows, matrix.operand, matrix.count,
                          2.0 * size_of(training_.gradient_type)});
  }

  /// To FP8, once as it is and once transposed, of which each of `ranks` does a part.
  Cost cast(const Matrix& matrix, double ranks = 1) const {
    if (matrix.operand == training_.element) return {};
    return kernels_.stream((training_.element + 2) * matrix.count * matrix.rows *
                           (is_forward_ ? matrix.in : matrix.out) / ranks);
  }

  Cost whole(const Matrix& matrix) const {
    return cast(matrix) + product(matrix) + weight_gradient(matrix);
  }

  /// A kernel that reads and writes so many elements forwards, and twice as many backwards.
  Cost elementwise(double elements) const {
    return kernels_.stream(elements * training_.element * (is_forward_ ? 1 : 2));
  }
  void stream(double elements) { out_.compute(elementwise(elements)); }

  StageCall over_tensor(const CollectiveKind* kind, double element = 0) const {
    return {Group::Tensor, kind,
            static_cast<std::uint64_t>(tokens_ * model_.hidden *
                                       (element > 0 ? element : training_.element))};
  }
  void sum() {
    out_.call(over_tensor(training_.is_sequence_parallel ? kReduceScatter : kAllReduce));
  }

  // With overlap, a GEMM and its collective go in a piece for each rank, and one piece has nothing
  // beside it.
  void gather_and_multiply(const Matrix& matrix, bool overlaps) {
    const double pieces = overlaps ? split_.tensor : 1;
    out_.compute(cast(matrix, tokens_ / own_tokens_));
    if (!training_.is_sequence_parallel) return out_.compute(product(matrix));
    out_.call(over_tensor(kAllGather, matrix.operand), product(matrix) * (1 - 1 / pieces));
    out_.compute(product(matrix) * (1 / pieces));
  }

  /// A projection whose input every rank of the tensor group needs whole.
  void columns(const Matrix& matrix, bool overlaps) {
    if (is_forward_) return gather_and_multiply(matrix, overlaps);
    out_.compute(cast(matrix));
    if (training_.is_sequence_parallel) {
      out_.call(over_tensor(kAllGather, matrix.operand), product(matrix));
    } else {
      out_.compute(product(matrix));
    }
    out_.call(over_tensor(training_.is_sequence_parallel ? kReduceScatter : kAllReduce),
              weight_gradient(matrix));
  }

  /// A projection whose output the tensor group sums.
  void rows(const Matrix& matrix) {
    if (!is_forward_) {
      gather_and_multiply(matrix, training_.overlaps_tensor);
      return out_.compute(weight_gradient(matrix));
    }
    const double pieces = training_.overlaps_tensor ? split_.tensor : 1;
    out_.compute(cast(matrix) + product(matrix) * (1 / pieces));
    out_.call(over_tensor(training_.is_sequence_parallel ? kReduceScatter : kAllReduce),
              product(matrix) * (1 - 1 / pieces));
  }

  void attention() {
    const std::vector<Projection> all = model_.attention();
    const Matrix output = part_of(all.back(), tokens_, split_.tensor);
    const auto inputs = [&] {
      bool has_gathered = false;
      for (const Projection& projection : std::span(all).first(all.size() - 1)) {
        const bool is_split = projection.split != Projection::Split::None;
        const Matrix matrix = part_of(projection, is_split ? tokens_ : own_tokens_, split_.tensor);
        is_split && !std::exchange(has_gathered, true) ? columns(matrix, training_.overlaps_tensor)
                                                       : out_.compute(whole(matrix));
      }
    };
    is_forward_ ? inputs() : rows(output);
    stream(2 * tokens_ * static_cast<double>(model_.key_size()) * (model_.heads + model_.kv_heads) /
           split_.tensor);  // rotary
    if (!is_forward_ && training_.recompute == Recompute::Selective)
      UnitWriter(training_, true, out_).attention_core();
    attention_core();
    is_forward_ ? rows(output) : inputs();
  }

  // Keys and values go round the context's ring while the last ones are used, and backwards so do
  // their gradients. Backwards it also computes the scores again.
  void attention_core() {
    const double keys = (training_.sequence + (kernels_.flat ? 0 : kAttentionTile)) / 2;
    const double times = is_forward_ ? 1 : kernels_.flat ? 2 : 2.5;
    const double output =
        tokens_ * static_cast<double>(model_.heads * model_.value_size()) / split_.tensor;
    const Cost step = kernels_.attention(times * tokens_ * keys * model_.pair_flops() /
                                         split_.tensor / split_.context);
    const std::uint64_t held = (model_.key_size() + model_.value_size()) * model_.kv_heads /
                               std::min(split_.tensor, model_.kv_heads);
    const StageCall ring{Group::Context, kSendReceive,
                         training_.tokens() * held * training_.element * (is_forward_ ? 1 : 2)};
    for (std::uint32_t turn = 1; turn < split_.context; ++turn) out_.call(ring, step);
    out_.compute(step);
    if (split_.context > 1)
      out_.compute(elementwise(3 * output) * split_.context);  // merges the steps' results
  }

  void feed_forward(std::uint64_t width) {
    const Matrix up = part_of(model_.up(width), tokens_, split_.tensor),
                 down = part_of(model_.down(width), tokens_, split_.tensor);
    is_forward_ ? columns(up, training_.overlaps_tensor) : rows(down);
    stream(tokens_ * (up.out + down.in));
    is_forward_ ? rows(down) : columns(up, training_.overlaps_tensor);
  }

  void exchange(bool from_experts) {
    // Only DeepEP sends FP8, and never sums in it.
    const bool is_narrow = !from_experts && training_.dispatcher != Dispatcher::AllToAll;
    const ExpertRouting routing(model_, ceil_div(training_.tokens(), split_.tensor),
                                is_narrow ? training_.operand() : training_.element,
                                training_.dispatcher);
    const StageCall call{Group::Experts, kAllToAll, routing.bytes(), {}, routing, from_experts};
    // Paired with another micro-batch, it runs beside as much compute as its own has just done.
    training_.overlaps_experts ? out_.overlap(call) : out_.call(call);
  }

  void experts() {
    const double local = 1.0 * model_.experts / split_.expert;
    const double copies = tokens_ / split_.tensor * split_.expert_tensor * model_.active_experts;
    Matrix up = part_of(model_.up(model_.feed_forward), copies / local, split_.expert_tensor);
    Matrix down = part_of(model_.down(model_.feed_forward), copies / local, split_.expert_tensor);
    up.count = down.count = local;
    StageCall among_parts =
        over_tensor(kAllGather, 1.0 * training_.element * model_.active_experts);
    const Cost permutation = kernels_.stream((copies + copies / model_.active_experts) *
                                             model_.hidden * training_.element);

    exchange(false);
    if (split_.expert_tensor > 1) out_.call(among_parts);
    if (!training_.is_graph) out_.compute(kernels_.expert_launches(local) * (is_forward_ ? 1 : 2));
    out_.compute(
        permutation * 2 + whole(up) + elementwise(copies * (up.out + down.in)) + whole(down), true);
    among_parts.kind = kReduceScatter;
    if (split_.expert_tensor > 1) out_.call(among_parts);
    exchange(true);
  }

  const Training& training_;
  const ModelShape& model_;
  const Parallelism& split_;
  const Kernels& kernels_;
  bool is_forward_;
  ScriptWriter& out_;
  double tokens_;
  double own_tokens_;
};

}  // namespace

void write_unit(const Training& training, Unit unit, bool is_forward, ScriptWriter& out) {
  UnitWriter writer(training, is_forward, out);
  if (unit == Unit::Embedding) return writer.embedding();
  if (unit == Unit::Head) return writer.head();
  if (!is_forward && training.recompute == Recompute::Full) write_unit(training, unit, true, out);
  writer.layer(unit == Unit::ExpertLayer);
}

}  // namespace weft::workload
