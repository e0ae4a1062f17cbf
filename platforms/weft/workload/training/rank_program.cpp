#include "weft/workload/training/schedule.h"
#include "weft/workload/training/trainer.h"

namespace weft::workload {
namespace {

using Kind = Instruction::Kind;

constexpr std::uint32_t kMaxTimeline = 8192;

/// One rank's way through its stage's scripts.
class RankProgram final : public Program {
 public:
  RankProgram(const Trainer& trainer, const Member& member)
      : trainer_(trainer),
        member_(member),
        index_(member.rank / trainer.plan.split.stage_ranks()),
        stage_(trainer.stages[index_]),
        schedule_(trainer.plan, index_),
        random_(member.job.seed / "jitter" / member.rank) {}

  void start(OperationGraph& graph) override {
    graph.await(Sleep{member_.job.start}, *this, kStarted);
  }

  void resume(OperationGraph& graph, std::uint64_t note) override {
    pass_time(graph.now());
    if (note == kStarted) begin_step(graph);
    if (note == kComputed) computed_at_ = now_;
    if (note == kCalled) lost_ = end_call(blocking_);
    if (note == kWaited) is_waiting_ = false;
    if (note == kSent) --sending_;
    if (note == kStreamed) {
      owed_ += end_call(streamed_);
      ++finished_;
      feed_stream(graph);
    }
    while (!is_blocked()) advance(graph);
  }

 private:
  enum Note : std::uint8_t { kStarted, kComputed, kCalled, kStreamed, kWaited, kSent };

  struct Running {
    std::uint32_t call = Instruction::kNoCall;
    Time since{0};
    Time beside_compute{0};

    explicit operator bool() const { return call != Instruction::kNoCall; }
  };

  bool is_computing() const { return computed_at_ == kNever; }
  bool is_at_end() const { return turn_ > schedule_.size() && next_ == script_->size(); }
  bool is_blocked() const {
    return is_computing() || blocking_ || is_waiting_ || finished_ < awaited_ ||
           (is_at_end() && (sending_ > 0 || step_ == trainer_.plan.steps));
  }

  void pass_time(Time now) {
    const Time passed = now - std::exchange(now_, now);
    if (script_ == nullptr) return;
    if (is_computing()) {
      member_.tally.computing += passed.count();
      for (Running* const running : {&blocking_, &streamed_}) running->beside_compute += passed;
    } else {
      member_.tally.exposed += passed.count();
      member_.tally.exposed_by_axis[static_cast<std::size_t>(axis_)] += passed.count();
    }
  }

  void begin_step(OperationGraph& graph) {
    turn_ = 0;
    next_ = 0;
    script_ = &stage_.opening;
    prefetch(graph);
  }

  /// `turn_` counts the passes that have begun.
  void advance(OperationGraph& graph) {
    // A call that outlasts the compute beside it hides what that has lost.
    owed_ += std::max(std::exchange(lost_, 0_ps) - (now_ - computed_at_), 0_ps);
    if (next_ < script_->size()) return execute(graph, (*script_)[next_++]);
    note_span();
    next_ = 0;
    if (turn_ < schedule_.size()) {
      pass_ = schedule_[turn_++];
      const bool is_outer =
          pass_.micro_batch == (pass_.is_forward ? 0 : trainer_.plan.micro_batches - 1);
      script_ = is_outer ? &scripts_of(pass_).outer : &scripts_of(pass_).usual;
    } else if (turn_++ == schedule_.size()) {
      script_ = &stage_.closing;
    } else {
      // A step lasts from the end of the previous one on its slowest rank, to its own end on its
      // slowest rank.
      const Job& job = member_.job;
      member_.tally.add(step_, {{job.start, now_}, job.ranks(), job.tokens_a_step, true});
      next_ = script_->size();
      if (++step_ < trainer_.plan.steps) begin_step(graph);
    }
  }

  const Stage::Pass& scripts_of(const Schedule::Pass& pass) const {
    return (pass.is_forward ? stage_.forward : stage_.backward)[pass.chunk];
  }

  void prefetch(OperationGraph& graph) {
    if (turn_ == schedule_.size()) return;
    for (const Instruction& instruction : scripts_of(schedule_[turn_]).opening)
      execute(graph, instruction);
  }

  void execute(OperationGraph& graph, const Instruction& instruction) {
    const Job& job = member_.job;
    const std::uint32_t tag = pass_.is_forward ? 0 : 1;
    switch (instruction.kind) {
      case Kind::Work:
        return work(graph, instruction);
      case Kind::Idle:
        member_.tally.folded_bytes += instruction.bytes;
        if (instruction.time > 0_ps)
          wait(graph, Delay{.duration = instruction.time, .is_metered = false}, instruction.axis);
        return;
      case Kind::Issue:
        stream_.push(instruction.call);
        return feed_stream(graph);
      case Kind::Mark:
        return marks_.push(finished_ + stream_.size() + (streamed_ ? 1 : 0));
      case Kind::Await:
        awaited_ = marks_.pop();
        if (finished_ < awaited_) axis_ = Axis::Data;
        return;
      case Kind::Prefetch:
        return prefetch(graph);
      case Kind::Send:
        ++sending_;
        axis_ = Axis::Pipeline;
        return graph.watch(
            add_message(graph, job, trainer_.neighbour(member_.rank, pass_.is_forward),
                        trainer_.message_bytes(), tag),
            *this, kSent);
      case Kind::Receive:
        return wait(graph,
                    Receive{job.hosts[trainer_.neighbour(member_.rank, !pass_.is_forward)],
                            job.first_tag + tag, trainer_.message_bytes()},
                    Axis::Pipeline);
    }
  }

  void wait(OperationGraph& graph, const Operation& operation, Axis axis) {
    is_waiting_ = true;
    axis_ = axis;
    graph.await(operation, *this, kWaited);
  }

  void work(OperationGraph& graph, const Instruction& instruction) {
    // The optimiser is shown from when the last stage has joined it.
    working_since_ = turn_ > schedule_.size() && instruction.call != Instruction::kNoCall
                         ? kNever
                         : std::min(working_since_, now_);
    if (instruction.call != Instruction::kNoCall) {
      axis_ = stage_.calls[instruction.call].axis();
      begin_call(graph, blocking_, instruction.call, kCalled);
    }
    if (instruction.time == 0_ps) return;
    const Parallelism& split = trainer_.plan.split;
    const bool is_skewed = instruction.is_at_expert && !trainer_.expert_loads.empty();
    const double load =
        is_skewed ? trainer_.expert_loads[member_.rank / split.expert_tensor % split.expert] : 1;
    computed_at_ = kNever;
    graph.await(
        Delay{with_noise(member_, random_, instruction.time, load) + std::exchange(owed_, 0_ps)},
        *this, kComputed);
  }

  void feed_stream(OperationGraph& graph) {
    if (!streamed_ && !stream_.empty()) begin_call(graph, streamed_, stream_.pop(), kStreamed);
  }

  void begin_call(OperationGraph& graph, Running& slot, std::uint32_t call, Note note) {
    slot = {call, now_};
    graph.await(trainer_.joins[member_.rank][call], *this, note);
  }

  /// Returns the time that compute has lost to it, which the next compute makes up.
  Time end_call(Running& slot) {
    const Running ended = std::exchange(slot, {});
    if (ended.beside_compute == 0_ps) return 0_ps;
    const Collective& coll =
        member_.collectives[trainer_.joins[member_.rank][ended.call].collective];
    return scaled(ended.beside_compute, trainer_.interference(stage_, coll, now_ - ended.since));
  }

  // The first rank of each stage notes its first step. Where there are too many passes, a span has
  // several.
  void note_span() {
    const Parallelism& split = trainer_.plan.split;
    const std::uint64_t merged =
        ceil_div(schedule_.size(), std::max(kMaxTimeline / split.pipeline, 1U));
    if (working_since_ == kNever || (turn_ % merged != 0 && turn_ < schedule_.size())) return;
    const Time start = std::exchange(working_since_, kNever);
    if (step_ > 0 || member_.rank % split.stage_ranks() != 0) return;
    using enum StageSpan::Kind;
    const StageSpan::Kind kind = turn_ > schedule_.size() ? Optimiser
                                 : merged > 1             ? Passes
                                 : pass_.is_forward       ? Forward
                                                          : Backward;
    member_.tally.timeline.push_back({index_, start, now_, kind});
  }

  const Trainer& trainer_;
  Member member_;
  std::uint32_t index_;
  const Stage& stage_;
  Schedule schedule_;
  RandomStream random_;

  std::uint64_t step_ = 0;
  std::uint32_t turn_ = 0;
  Schedule::Pass pass_;
  const Script* script_ = nullptr;
  std::size_t next_ = 0;

  Time now_{0};
  Time computed_at_{0};  // kNever while it computes
  Time working_since_ = kNever;
  Time lost_{0};
  Time owed_{0};
  Axis axis_ = Axis::Pipeline;  // of what it last waited for
  Running blocking_;
  bool is_waiting_ = false;
  std::uint32_t sending_ = 0;

  // The second stream.
  Running streamed_;
  Fifo<std::uint32_t> stream_;
  Fifo<std::uint64_t> marks_;
  std::uint64_t finished_ = 0;
  std::uint64_t awaited_ = 0;
};

}  // namespace

std::unique_ptr<Program> Trainer::program(const Member& member) const {
  return std::make_unique<RankProgram>(*this, member);
}

}  // namespace weft::workload
