#include "weft/workload/serving/deployment.h"

namespace weft::workload {
namespace {

/// A worker is as slow as its slowest rank.
Member slowest_of(const Member& first, std::uint32_t ranks) {
  const std::vector<bool>& is_straggler = first.job.noise.is_straggler;
  Member slowest = first;
  for (std::uint32_t rank = first.rank; rank < first.rank + ranks && !is_straggler.empty();
       ++rank) {
    if (is_straggler[rank]) slowest.rank = rank;
  }
  return slowest;
}

/// Takes a worker's requests as they arrive, and runs one iteration after another.
class WorkerScheduler final : public Program {
 public:
  WorkerScheduler(const Deployment& deployment, const Member& member)
      : deployment_(deployment),
        plan_(deployment.plan),
        member_(member),
        slowest_(slowest_of(member, plan_.worker_ranks())),
        worker_(member.rank / plan_.worker_ranks()),
        batcher_(plan_, !hands_over()),
        random_(member.job.seed / "jitter" / member.rank) {
    if (!takes_over()) sources_.push_back({{plan_, member.job, worker_}});
    for (std::uint32_t worker = 0; takes_over() && worker < plan_.prefill_workers; ++worker)
      sources_.push_back({{plan_, member.job, worker}});
  }

  void start(OperationGraph& graph) override {
    for (std::uint32_t source = 0; source < sources_.size(); ++source) await_request(graph, source);
    begin_iteration(graph);
  }

  void resume(OperationGraph& graph, std::uint64_t note) override {
    if (note == kGoOn) return run_layers(graph);
    batcher_.add(sources_[note].coming.value());
    await_request(graph, static_cast<std::uint32_t>(note));
    if (!batch_) begin_iteration(graph);
  }

 private:
  static constexpr std::uint64_t kGoOn = ~0ULL;  // any other note is a source

  struct Source {
    RequestSource requests;
    std::optional<Request> coming;
  };

  bool hands_over() const { return worker_ < plan_.prefill_workers; }
  bool takes_over() const { return plan_.prefill_workers > 0 && !hands_over(); }

  void await_request(OperationGraph& graph, std::uint32_t source) {
    std::optional<Request>& request = sources_[source].coming;
    for (request = sources_[source].requests.next();
         request && takes_over() && request->decoder != worker_;)
      request = sources_[source].requests.next();
    if (!request) return;
    if (!takes_over()) return graph.await(Sleep{request->arrival}, *this, source);
    request->prefilled = request->prompt;
    OperationId last = kNoOperation;
    for (std::uint32_t place = 0; place < plan_.worker_ranks(); ++place) {
      if (deployment_.holds(*request, place))
        last = graph.add(Receive{member_.job.hosts[member_.rank + place],
                                 member_.job.first_tag + deployment_.cached_tag(source, place)},
                         {last});
    }
    graph.watch(last, *this, source);
  }

  void tell_ranks(OperationGraph& graph, std::uint32_t command, std::uint32_t from_place = 0) {
    for (std::uint32_t place = from_place; place < plan_.worker_ranks(); ++place)
      deployment_.tell(graph, member_, member_.rank + place, command);
  }

  void begin_iteration(OperationGraph& graph) {
    const bool has_collectives = deployment_.has_collectives(worker_);
    if (batcher_.empty()) {
      const bool is_over = std::ranges::none_of(
          sources_, [](const Source& source) { return source.coming.has_value(); });
      if (is_over && (hands_over() || has_collectives)) tell_ranks(graph, Deployment::kStop);
      return;
    }
    const Batch& batch = batch_.emplace(batcher_.begin_iteration());
    const std::uint64_t busy = std::min<std::uint64_t>(plan_.replicas(), batch.requests);
    const std::uint64_t tokens = ceil_div(batch.tokens, busy);
    size_ = deployment_.size_for(tokens, busy);
    for (const bool with_experts : {false, true}) {
      if (with_experts && plan_.model.experts == 1) continue;
      for (Phase& phase :
           phases_[with_experts ? 1 : 0] = layer_phases(plan_, batch, with_experts)) {
        if (!phase.call || deployment_.is_collective(worker_, *phase.call)) continue;
        phase = {phase.seconds + seconds_in_server(plan_, *phase.call, tokens)};
      }
    }
    if (has_collectives) tell_ranks(graph, Deployment::kIterate + size_, 1);
    for (std::size_t request = 0; request < batch.handed_over.size(); ++request)
      tell_ranks(graph, Deployment::kHandOver);
    began_ = graph.now();
    layer_ = part_ = 0;
    run_layers(graph);
  }

  // Goes on until a layer has a collective, or its cache is due.
  void run_layers(OperationGraph& graph) {
    const Batch& batch = batch_.value();
    const std::uint32_t layers = plan_.model.layers;
    const std::uint32_t parts = batch.handed_over.empty() ? 0 : deployment_.parts();
    if (part_ < parts && layer_ == deployment_.layers_before(part_ + 1)) {
      tell_ranks(graph, Deployment::kSendPart);
      ++part_;
    }
    if (layer_ == layers) return end_iteration(graph);
    double seconds = 0;
    OperationId last = kNoOperation;
    const auto compute = [&] {
      last = graph.add(
          Delay{with_noise(slowest_, random_, from_seconds(std::exchange(seconds, 0)))}, {last});
    };
    for (const std::uint32_t end = parts > 0 ? deployment_.layers_before(part_ + 1) : layers;
         layer_ < end && last == kNoOperation; ++layer_) {
      for (const Phase& phase : phases_[plan_.model.has_experts(layer_) ? 1 : 0]) {
        seconds += phase.seconds;
        if (!phase.call) continue;
        compute();
        last = graph.add(deployment_.join(member_.rank, *phase.call, size_), {last});
      }
    }
    if (layer_ == layers) seconds += head_seconds(plan_, batch);
    if (seconds > 0 || last == kNoOperation) compute();
    graph.watch(last, *this, kGoOn);
  }

  void end_iteration(OperationGraph& graph) {
    if (!hands_over())
      member_.tally.batched += Uint128{batch_.value().requests} * (graph.now() - began_).count();
    batch_.reset();
    batcher_.end_iteration(graph.now(), member_.tally);
    begin_iteration(graph);
  }

  const Deployment& deployment_;
  const Serving& plan_;
  Member member_;
  Member slowest_;
  std::uint32_t worker_;
  Batcher batcher_;
  RandomStream random_;
  std::vector<Source> sources_;

  // The iteration that is running.
  std::optional<Batch> batch_;
  std::array<std::vector<Phase>, 2> phases_;  // of a dense layer, and of one with experts
  std::uint32_t size_ = 0;
  Time began_{0};
  std::uint32_t layer_ = 0;
  std::uint32_t part_ = 0;
};

}  // namespace

std::unique_ptr<Program> make_scheduler(const Deployment& deployment, const Member& member) {
  return std::make_unique<WorkerScheduler>(deployment, member);
}

}  // namespace weft::workload
