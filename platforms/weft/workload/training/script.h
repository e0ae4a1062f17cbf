#pragma once

#include "weft/workload/training/partition.h"

/// What the ranks of a pipeline stage do, as lists of instructions.
namespace weft::workload {

struct StageCall {
  Group group = Group::Tensor;
  const CollectiveKind* kind = kAllReduce;
  std::uint64_t bytes = 0;
  std::optional<DataType> type;  ///< if it is not the job's
  std::optional<ExpertRouting> routing;
  bool from_experts = false;

  bool operator==(const StageCall&) const = default;
  Axis axis() const;
};

/// A rank runs these in order. Weights and gradients move on a second stream, one call at a time.
struct Instruction {
  static constexpr std::uint32_t kNoCall = ~0U;

  enum class Kind : std::uint8_t {
    Work,      ///< computes for `time`, beside `call` if there is one, and waits for both
    Idle,      ///< for `time`, in place of calls that have been folded away
    Issue,     ///< adds `call` to the second stream
    Mark,      ///< notes the end of that stream
    Await,     ///< waits until it has reached the oldest mark
    Prefetch,  ///< runs the next pass's opening
    Send,      ///< to the stage that the pass goes on to
    Receive
  };

  Kind kind = Kind::Work;
  std::uint32_t call = kNoCall;
  Time time{0};
  bool is_at_expert = false;  ///< so that it follows the rank's share of the tokens
  Axis axis = Axis::Tensor;   ///< of an Idle, which also stands for so many bytes
  std::uint64_t bytes = 0;
};

using Script = std::vector<Instruction>;

struct Stage {
  /// One direction through one chunk.
  struct Pass {
    Script opening;  ///< gathers the first unit's weights, and waits for nothing
    Script usual;
    Script outer;  ///< of a step's first micro-batch forwards, or its last backwards
  };

  /// Calls `visit` with each script that a step runs, and with how often it does.
  template <class Self, class Visit>
  static void for_each_script(Self& stage, std::uint64_t micro_batches, Visit visit) {
    visit(stage.opening, 1);
    for (auto* const passes : {&stage.forward, &stage.backward}) {
      for (auto& pass : *passes) {
        visit(pass.opening, micro_batches);
        visit(pass.usual, micro_batches - 1);
        visit(pass.outer, 1);
      }
    }
    visit(stage.closing, 1);
  }

  std::vector<StageCall> calls;
  Script opening;
  std::vector<Pass> forward;  ///< by chunk
  std::vector<Pass> backward;
  Script closing;
  double memory_share = 0;  ///< of its compute, for which HBM is busy
};

/// Appends to one of a stage's scripts. A call in a group of one rank is left out.
class ScriptWriter {
 public:
  ScriptWriter(const Parallelism& split, Stage& stage, Script& script)
      : split_(split), stage_(stage), script_(script) {}

  void add(Instruction::Kind kind) { script_.push_back({kind}); }
  void compute(Cost cost, bool is_at_expert = false);
  void call(const StageCall& shape, Cost beside = {});

  /// Puts a call beside the compute that was added last.
  void overlap(const StageCall& shape);

  /// False if it was left out.
  bool issue(const StageCall& shape);

  Cost total;

 private:
  bool ends_in_compute() const;
  std::uint32_t index_of(const StageCall& shape);

  const Parallelism& split_;
  Stage& stage_;
  Script& script_;
};

/// One micro-batch's way through a unit.
void write_unit(const Training& training, Unit unit, bool is_forward, ScriptWriter& out);

Stage write_stage(const Training& training, std::uint32_t index);

}  // namespace weft::workload
