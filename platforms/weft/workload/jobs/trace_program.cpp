#include <set>

#include "weft/workload/jobs/bound_trace.h"
#include "weft/workload/jobs/tag_matcher.h"

namespace weft::workload {
namespace {

// Any other note is a step's index.
constexpr std::uint64_t kMessage = std::uint64_t{1} << 32;
constexpr std::uint64_t kStart = kMessage << 1;

/// One rank's replay of a trace. The graph holds only the steps that are running.
class TraceProgram final : public Program {
 public:
  TraceProgram(const BoundTrace& bound, const Member& member)
      : bound_(bound),
        member_(member),
        steps_(bound.trace.scripts[bound.trace.script_of_rank[member.rank]].steps),
        script_(bound.scripts[bound.trace.script_of_rank[member.rank]]),
        own_(bound.ranks[member.rank]),
        random_(member.job.seed / "jitter" / member.rank) {}

  void start(OperationGraph& graph) override {
    graph.await(Sleep{member_.job.start}, *this, kStart);
  }

  void resume(OperationGraph& graph, std::uint64_t note) override {
    pass_time(graph.now());
    if (note == kStart) {
      begin_iteration(graph);
    } else {
      --awaited_;
      note >= kMessage ? on_message(static_cast<std::uint32_t>(note))
                       : end(static_cast<std::uint32_t>(note));
    }
    for (run_ready(graph); awaited_ == 0 && steps_left_ == 0; run_ready(graph)) {
      // A step lasts from the end of the previous one on its slowest rank, to its own end on its
      // slowest rank.
      const Job& job = member_.job;
      member_.tally.add(iteration_,
                        {{job.start, graph.now()}, job.ranks(), job.tokens_a_step, true});
      if (++iteration_ == bound_.iterations) return;
      begin_iteration(graph);
    }
    if (awaited_ > 0) return;
    // All messages have arrived and none matches this receive, so the run must end as stalled.
    const Step& stuck = steps_[matcher_.any_waiting().value()];
    const std::uint32_t peer =
        stuck.peer == Step::kAny ? member_.rank : bound_.peer_of(member_.rank, stuck);
    graph.add(Receive{member_.job.hosts[peer],
                      static_cast<std::uint32_t>(member_.job.first_tag + own_.inbound.size()),
                      stuck.bytes});
  }

 private:
  struct Resource {
    bool is_busy = false;
    std::set<std::uint32_t> waiting;
  };

  void begin_iteration(OperationGraph& graph) {
    waits_ = script_.waits;
    steps_left_ = steps_.size();
    for (std::uint32_t index = 0; index < steps_.size(); ++index) {
      if (waits_[index] == 0) ready_.insert(ready_.end(), index);
    }
    const Job& job = member_.job;
    for (std::uint32_t slot = 0; slot < own_.inbound.size(); ++slot) {
      const BoundTrace::Message& message = own_.inbound[slot];
      if (message.source == member_.rank) continue;
      graph.await(Receive{job.hosts[message.source], job.first_tag + slot, message.bytes}, *this,
                  kMessage + slot);
      ++awaited_;
    }
  }

  void run_ready(OperationGraph& graph) {
    while (!ready_.empty()) {
      const std::uint32_t index = ready_.extract(ready_.begin()).value();
      if (steps_[index].resource != Step::kNoResource) {
        Resource& resource = resources_[steps_[index].resource];
        if (std::exchange(resource.is_busy, true)) {
          resource.waiting.insert(index);
          continue;
        }
      }
      begin(graph, index);
    }
  }

  void begin(OperationGraph& graph, std::uint32_t index) {
    const Step& step = steps_[index];
    const std::uint32_t peer = bound_.peer_of(member_.rank, step);
    count(step, 1);
    free(script_.at_start[index]);
    OperationId operation = kNoOperation;
    if (step.kind == Step::Kind::Compute) {
      const double load = step.skew == Step::Skew::AtExpert ? own_.expert_load : 1;
      if (step.duration > 0_ps)
        operation = graph.add(Delay{with_noise(member_, random_, step.duration, load)});
    } else if (step.kind == Step::Kind::Collective) {
      if (const std::optional<Join>& join = own_.joins[script_.ordinal[index]])
        operation = graph.add(*join);
    } else if (step.kind == Step::Kind::Receive) {
      if (!matcher_.post(peer, step.tag, index)) return;
    } else if (const std::uint32_t slot = own_.slots[script_.ordinal[index]];
               peer == member_.rank) {
      on_message(slot);
    } else {
      operation = add_message(graph, member_.job, peer, step.bytes, slot);
    }
    if (operation == kNoOperation) return end(index);
    graph.watch(operation, *this, index);
    ++awaited_;
  }

  void end(std::uint32_t index) {
    const Step& step = steps_[index];
    count(step, -1);
    --steps_left_;
    free(script_.at_finish[index]);
    if (step.resource == Step::kNoResource) return;
    Resource& resource = resources_[step.resource];
    resource.is_busy = false;
    if (!resource.waiting.empty())
      ready_.insert(resource.waiting.extract(resource.waiting.begin()));
  }

  void free(const std::vector<std::uint32_t>& steps) {
    for (const std::uint32_t index : steps) {
      if (--waits_[index] == 0) ready_.insert(index);
    }
  }

  void on_message(std::uint32_t slot) {
    const BoundTrace::Message& message = own_.inbound[slot];
    if (const auto receive = matcher_.arrive(message.source, message.tag)) end(*receive);
  }

  void count(const Step& step, int change) {
    if (step.kind != Step::Kind::Compute) {
      communicating_ += change;
    } else if (!step.is_on_host) {
      computing_ += change;
    }
  }

  void pass_time(Time now) {
    const auto picos =
        static_cast<std::uint64_t>((now - std::exchange(counted_until_, now)).count());
    if (computing_ > 0) {
      member_.tally.computing += picos;
    } else if (communicating_ > 0) {
      member_.tally.exposed += picos;
    }
  }

  const BoundTrace& bound_;
  Member member_;
  const std::vector<Step>& steps_;
  const BoundTrace::Script& script_;
  const BoundTrace::Rank& own_;
  RandomStream random_;

  std::uint64_t iteration_ = 0;
  std::vector<std::uint32_t> waits_;
  std::set<std::uint32_t> ready_;
  std::map<std::uint32_t, Resource> resources_;
  TagMatcher matcher_;
  std::size_t steps_left_ = 0;
  std::size_t awaited_ = 0;  // operations in the graph

  int computing_ = 0;
  int communicating_ = 0;
  Time counted_until_{0};
};

}  // namespace

std::unique_ptr<Program> BoundTrace::program(const Member& member) const {
  return std::make_unique<TraceProgram>(*this, member);
}

}  // namespace weft::workload
