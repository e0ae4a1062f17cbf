#include <algorithm>
#include <array>
#include <map>

#include "weft/workload/jobs/job.h"
#include "weft/workload/jobs/llm.h"

namespace weft::workload {
namespace {

enum FamilyName : std::uint8_t {
  kTensor,
  kShards,
  kReplicas,
  kExperts,
  kExpertShards,
  kExpertReplicas,
  kFamilies
};

std::vector<Family> families_of(const Parallelism& split) {
  const std::uint32_t stage_ranks = split.tensor * split.batches();
  const std::uint32_t span = std::max(split.fsdp, split.expert);
  std::vector<std::map<std::array<std::uint32_t, 3>, std::vector<std::uint32_t>>> groups(kFamilies);
  for (std::uint32_t rank = 0; rank < stage_ranks * split.pipeline; ++rank) {
    const std::uint32_t stage = rank / stage_ranks;
    const std::uint32_t batch = rank % stage_ranks / split.tensor;
    const std::uint32_t column = stage * split.tensor + rank % split.tensor;
    groups[kTensor][{rank / split.tensor}].push_back(rank);
    groups[kShards][{column, batch / split.fsdp}].push_back(rank);
    groups[kReplicas][{column, batch % split.fsdp}].push_back(rank);
    groups[kExperts][{column, batch / split.expert}].push_back(rank);
    groups[kExpertShards][{column, batch / span, batch % split.expert}].push_back(rank);
    groups[kExpertReplicas][{column, batch % span}].push_back(rank);
  }
  std::vector<Family> families(kFamilies);
  for (std::size_t family = 0; family < kFamilies; ++family) {
    for (auto& [key, ranks] : groups[family]) families[family].push_back(std::move(ranks));
  }
  return families;
}

/// FSDP gathers the weights of a unit, and reduces its gradients, in one collective.
enum class Unit : std::uint8_t { Embedding, Layer, Head };

/// Parameters that are sharded over one family, and replicated over another.
struct Weights {
  std::uint64_t bytes = 0;
  FamilyName shards = kShards;
  FamilyName replicas = kReplicas;
};

class StageWriter {
 public:
  StageWriter(const Training& training, const std::vector<Family>& families, std::uint32_t stage)
      : training_(training),
        model_(training.model),
        split_(training.split),
        families_(families),
        stage_(stage) {
    if (stage == 0) units_.push_back(Unit::Embedding);
    const auto first_layer = [&](std::uint64_t index) {
      return model_.layers * index / split_.pipeline;
    };
    units_.insert(units_.end(), first_layer(stage + 1) - first_layer(stage), Unit::Layer);
    if (stage + 1 == split_.pipeline) units_.push_back(Unit::Head);
  }

  std::vector<Step> write() {
    const std::uint32_t batches = training_.micro_batches;
    const std::uint32_t lead = std::min(split_.pipeline - 1 - stage_, batches);
    for (std::uint32_t batch = 0; batch < batches + lead; ++batch) {
      if (batch < batches) pass(batch, true);
      if (batch >= lead) pass(batch - lead, false);
    }
    return std::move(steps_);
  }

 private:
  using Ids = std::vector<std::uint32_t>;

  std::uint32_t add(Step step, Ids after) {
    step.after = std::move(after);
    steps_.push_back(std::move(step));
    return static_cast<std::uint32_t>(steps_.size() - 1);
  }
  void add_blocking(Step step) { main_ = {add(std::move(step), main_)}; }

  std::uint64_t size_of(FamilyName family) const { return families_[family].front().size(); }
  static Step collective(const CollectiveKind* kind, FamilyName family, std::uint64_t bytes,
                         Step::Skew skew = {}) {
    return {.kind = Step::Kind::Collective,
            .collective = kind,
            .bytes = bytes,
            .family = family,
            .skew = skew};
  }
  std::uint64_t activations() const {
    return training_.tokens() * model_.hidden * training_.element;
  }

  std::vector<Weights> weights_of(Unit unit) const {
    const auto bytes = [&](std::uint64_t parameters) {
      return parameters * training_.element / split_.tensor;
    };
    if (unit != Unit::Layer) return {{bytes(model_.embedding())}};
    const std::uint64_t experts = model_.expert() * model_.experts / split_.expert;
    if (split_.expert == 1) return {{bytes(model_.attention() + experts)}};
    // If the experts are spread within the shards, they have the same replicas as the other
    // weights.
    const FamilyName replicas = split_.expert <= split_.fsdp ? kReplicas : kExpertReplicas;
    return {{bytes(model_.attention())}, {bytes(experts), kExpertShards, replicas}};
  }

  void pass(std::uint32_t batch, bool is_forward) {
    const std::uint32_t stride = split_.tensor * split_.batches();
    const std::uint32_t back = stride * (split_.pipeline - 1);
    const bool is_first = stage_ == 0;
    const bool is_last = stage_ + 1 == split_.pipeline;
    Step message{.bytes = activations() / split_.tensor, .tag = 2 * batch + (is_forward ? 0 : 1)};
    if (!(is_forward ? is_first : is_last)) {
      message.kind = Step::Kind::Receive;
      message.peer = is_forward ? back : stride;
      add_blocking(message);
    }
    for (std::size_t index = 0; index < units_.size(); ++index) {
      const Unit unit = units_[is_forward ? index : units_.size() - 1 - index];
      gather(unit);
      reduce_gradients();
      unit_start_ = {static_cast<std::uint32_t>(steps_.size())};
      compute(unit, is_forward);
      if (!is_forward) gradients_ = {unit, main_, batch + 1 == training_.micro_batches};
      if (!training_.overlaps) reduce_gradients();
    }
    if (!(is_forward ? is_last : is_first)) {
      message.kind = Step::Kind::Send;
      message.peer = is_forward ? stride : back;
      add(message, main_);
    }
    if (!is_forward && batch + 1 == training_.micro_batches) reduce_gradients();
  }

  // A unit's weights are fetched while the one before it computes.
  void gather(Unit unit) {
    const Ids before = main_;
    for (const Weights& weights : weights_of(unit)) {
      if (size_of(weights.shards) == 1) continue;
      Step step = collective(kAllGather, weights.shards, weights.bytes);
      if (training_.overlaps) step.after_start = unit_start_;
      main_.push_back(add(std::move(step), training_.overlaps ? Ids() : before));
    }
  }

  // This is called after the next unit's all-gather is queued, so that it does not delay that.
  void reduce_gradients() {
    if (!gradients_) return;
    const Gradients gradients = *std::exchange(gradients_, std::nullopt);
    for (const Weights& weights : weights_of(gradients.unit)) {
      Ids last = gradients.after;
      const std::uint64_t shards = size_of(weights.shards);
      if (shards > 1) last = {add(collective(kReduceScatter, weights.shards, weights.bytes), last)};
      if (gradients.are_final && size_of(weights.replicas) > 1)
        last = {add(collective(kAllReduce, weights.replicas, weights.bytes / shards), last)};
      if (!training_.overlaps) main_.insert(main_.end(), last.begin(), last.end());
    }
  }

  void compute(Unit unit, bool is_forward) {
    const auto work = [&](double flops, Step::Skew skew = {}) {
      const double total = flops * static_cast<double>(training_.tokens()) * (is_forward ? 1 : 2);
      add_blocking(
          {.duration = from_seconds(total / split_.tensor / training_.flops), .skew = skew});
    };
    const auto sum_over_tensor = [&] {
      if (split_.tensor > 1) add_blocking(collective(kAllReduce, kTensor, activations()));
    };
    if (unit != Unit::Layer) {
      work(unit == Unit::Head ? model_.head_flops() : 0);
      if (is_forward == (unit == Unit::Embedding)) sum_over_tensor();
      return;
    }
    const auto exchange = [&](Step::Skew way) {
      if (split_.expert > 1)
        add_blocking(collective(kAllToAll, kExperts,
                                activations() * model_.active_experts / split_.tensor, way));
    };
    for (const bool is_attention : {is_forward, !is_forward}) {
      if (is_attention) {
        work(model_.attention_flops(training_.sequence));
      } else {
        exchange(Step::Skew::ToExperts);
        work(model_.feed_forward_flops(), Step::Skew::AtExpert);
        exchange(Step::Skew::FromExperts);
      }
      sum_over_tensor();
    }
  }

  struct Gradients {
    Unit unit;
    Ids after;
    bool are_final;
  };

  const Training& training_;
  const ModelShape& model_;
  const Parallelism& split_;
  const std::vector<Family>& families_;
  std::uint32_t stage_;
  std::vector<Unit> units_;
  std::vector<Step> steps_;
  Ids main_;  // what the GPU's next step waits for
  Ids unit_start_;
  std::optional<Gradients> gradients_;
};

}  // namespace

Trace training_step(const Training& training) {
  const Parallelism& split = training.split;
  Trace trace{.families = families_of(split)};
  for (std::uint32_t stage = 0; stage < split.pipeline; ++stage) {
    trace.scripts.push_back({StageWriter(training, trace.families, stage).write()});
    trace.script_of_rank.insert(trace.script_of_rank.end(),
                                std::size_t{split.tensor} * split.batches(), stage);
  }
  return trace;
}

}  // namespace weft::workload
