// Puts a stage's units in passes, with the traffic of their weights and gradients.

#include <map>

#include "weft/workload/training/script.h"

namespace weft::workload {
namespace {

using Kind = Instruction::Kind;
using Bucket = std::vector<Weights>;

/// Adam reads a gradient, reads and writes a weight and two moments in FP32, and writes the weight
/// again.
constexpr double kAdamBytes = 30;

class StageWriter {
 public:
  StageWriter(const Training& training, std::uint32_t index)
      : training_(training), split_(training.split), index_(index) {}

  Stage write() {
    for (std::uint32_t chunk = 0; chunk < split_.virtual_stages; ++chunk) {
      units_ = units_of(training_, index_, chunk);
      fill_buckets();
      ScriptWriter opening(split_, stage_, stage_.opening);
      for (const auto& [first, bucket] : buckets_) {
        if (training_.shards_optimiser) gather(opening, bucket, &Weights::replicas);
      }
      for (const bool is_forward : {true, false}) {
        Stage::Pass& pass = (is_forward ? stage_.forward : stage_.backward).emplace_back();
        ScriptWriter first(split_, stage_, pass.opening);
        if (prefetches() && !units_.empty())
          gather(first, weights_of(training_, is_forward ? units_.front() : units_.back()),
                 &Weights::shards);
        write_pass(pass.outer, chunk, is_forward, true);
        if (training_.micro_batches > 1) write_pass(pass.usual, chunk, is_forward, false);
      }
    }
    write_closing();
    stage_.memory_share = total_.time > 0 ? total_.memory / total_.time : 0;
    return std::move(stage_);
  }

 private:
  bool prefetches() const { return split_.fsdp > 1 && training_.overlaps; }

  // Megatron's buckets have 40 million parameters, or a million for each replica. FSDP's are units.
  void fill_buckets() {
    const std::uint64_t replicas = size_of(Group::Replicas, split_);
    const std::uint64_t full = split_.fsdp > 1 ? 0
                               : training_.overlaps
                                   ? std::max<std::uint64_t>(40, replicas) * 1'000'000
                                   : ~0ULL;
    buckets_.clear();
    std::uint64_t filled = full;
    for (std::size_t place = 0; place < units_.size(); ++place) {
      if (filled >= full) {
        buckets_[place];
        filled = 0;
      }
      Bucket& bucket = buckets_.rbegin()->second;
      const Bucket more = weights_of(training_, units_[place]);
      for (std::size_t kind = 0; kind < more.size(); ++kind) {
        if (kind == bucket.size()) bucket.push_back({0, more[kind].shards, more[kind].replicas});
        bucket[kind].parameters += more[kind].parameters;
        filled += more[kind].parameters;
        const auto shard =
            static_cast<double>(more[kind].parameters) / size_of(more[kind].shards, split_);
        held_ += shard;
        updated_ += shard / (training_.shards_optimiser ? size_of(more[kind].replicas, split_) : 1);
      }
    }
  }

  void finish_stream(ScriptWriter& out) const {
    out.add(Kind::Mark);
    if (!training_.overlaps) out.add(Kind::Await);
  }

  void gather(ScriptWriter& out, const Bucket& bucket, Group Weights::*over) const {
    for (const Weights& weights : bucket)
      out.issue({weights.*over, kAllGather, weights.parameters * training_.element});
    finish_stream(out);
  }

  void reduce(ScriptWriter& out, std::size_t place, bool is_final) const {
    const auto bucket = buckets_.find(place);
    if (bucket == buckets_.end()) return;
    bool is_sent = false;
    for (const Weights& weights : bucket->second) {
      const std::uint64_t bytes = weights.parameters * size_of(training_.gradient_type);
      is_sent |= out.issue({weights.shards, kReduceScatter, bytes, training_.gradient_type});
      if (!is_final) continue;
      is_sent |=
          out.issue({weights.replicas, training_.shards_optimiser ? kReduceScatter : kAllReduce,
                     bytes / size_of(weights.shards, split_), training_.gradient_type});
    }
    if (is_sent && !training_.overlaps) finish_stream(out);
  }

  void write_pass(Script& script, std::uint32_t chunk, bool is_forward, bool is_outer) {
    ScriptWriter out(split_, stage_, script);
    const bool is_first = index_ == 0 && chunk == 0;
    const bool is_last = index_ + 1 == split_.pipeline && chunk + 1 == split_.virtual_stages;
    const auto place_at = [&](std::size_t turn) {
      return is_forward ? turn : units_.size() - 1 - turn;
    };
    if (!(is_forward ? is_first : is_last)) out.add(Kind::Receive);
    for (std::size_t turn = 0; turn < units_.size(); ++turn) {
      const std::size_t place = place_at(turn);
      // Gradients are queued after the next unit's weights, so that they do not delay those.
      const bool owes_gradients = !is_forward && turn > 0;
      if (owes_gradients && !prefetches()) reduce(out, place + 1, is_outer);
      if (prefetches()) {
        out.add(Kind::Await);
        turn + 1 < units_.size()
            ? gather(out, weights_of(training_, units_[place_at(turn + 1)]), &Weights::shards)
            : out.add(Kind::Prefetch);
      } else if (split_.fsdp > 1) {
        gather(out, weights_of(training_, units_[place]), &Weights::shards);
      } else if (is_forward && is_outer && training_.shards_optimiser && training_.overlaps &&
                 buckets_.contains(place)) {
        out.add(Kind::Await);
      }
      if (owes_gradients && prefetches()) reduce(out, place + 1, is_outer);
      write_unit(training_, units_[place], is_forward, out);
    }
    if (units_.empty() && prefetches()) out.add(Kind::Prefetch);
    if (!(is_forward ? is_last : is_first)) out.add(Kind::Send);
    if (!is_forward) reduce(out, 0, is_outer);
    total_ += out.total;
  }

  // Gradients are clipped by their norm over all ranks, and cleared for the next step.
  void write_closing() {
    ScriptWriter out(split_, stage_, stage_.closing);
    out.add(Kind::Mark);
    out.add(Kind::Await);
    const Kernels& kernels = training_.kernels;
    if (kernels.flat) return;
    const double gradient = size_of(training_.gradient_type);
    out.compute(kernels.stream(gradient * updated_));
    const Group owners = training_.shards_optimiser ? Group::Replicas : Group::Shards;
    for (const Group group : {owners, Group::Pipeline})
      out.call({group, kAllReduce, sizeof(float), DataType::Fp32});
    out.compute(kernels.stream(kAdamBytes * updated_) + kernels.stream(gradient * held_));
    if (training_.precision == Precision::Fp8)
      out.compute(kernels.stream((training_.element + 2) * held_));
  }

  const Training& training_;
  const Parallelism& split_;
  std::uint32_t index_;
  Stage stage_;
  std::vector<Unit> units_;                // of the chunk that is being written
  std::map<std::size_t, Bucket> buckets_;  // likewise, by their first unit
  double held_ = 0;                        // parameters
  double updated_ = 0;
  Cost total_;
};

}  // namespace

Stage write_stage(const Training& training, std::uint32_t index) {
  return StageWriter(training, index).write();
}

}  // namespace weft::workload
