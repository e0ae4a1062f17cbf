#include "weft/workload/serving/deployment.h"

namespace weft::workload {
namespace {

/// What every rank of a worker does: it moves its share of the KV cache, and joins the collectives.
class WorkerRank final : public Program {
 public:
  WorkerRank(const Deployment& deployment, const Member& member)
      : deployment_(deployment),
        plan_(deployment.plan),
        member_(member),
        worker_(member.rank / plan_.worker_ranks()),
        place_(member.rank % plan_.worker_ranks()),
        scheduler_(place_ == 0 ? make_scheduler(deployment, member) : nullptr) {
    for (std::uint32_t worker = 0; worker < plan_.prefill_workers; ++worker) {
      if (worker == worker_ || !prefills()) sources_.emplace_back(plan_, member.job, worker);
    }
  }

  void start(OperationGraph& graph) override {
    if (prefills() || deployment_.has_collectives(worker_)) {
      for (std::uint32_t command = 0; command < deployment_.commands(); ++command)
        listen(graph, command);
    }
    for (std::uint32_t worker = 0; !prefills() && worker < plan_.prefill_workers; ++worker)
      await_cache(graph, worker);
    if (scheduler_) scheduler_->start(graph);
  }

  void resume(OperationGraph& graph, std::uint64_t note) override {
    if (note == kLayerDone) return join_layer(graph);
    const auto tag = static_cast<std::uint32_t>(note);
    if (tag >= deployment_.commands()) {
      const std::uint32_t worker = tag - deployment_.commands();
      deployment_.tell(graph, member_, member_.rank - place_,
                       deployment_.cached_tag(worker, place_));
      return await_cache(graph, worker);
    }
    if (is_stopped_) return;
    must_stop_ |= tag == Deployment::kStop;
    if (tag != Deployment::kStop) listen(graph, tag);
    if (tag == Deployment::kHandOver) announced_.push_back(sources_.front().next().value());
    if (tag == Deployment::kSendPart) send_part(graph);
    if (tag >= Deployment::kIterate) iterations_.push(tag - Deployment::kIterate);
    if (tag >= Deployment::kIterate && iterations_.size() == 1) join_layer(graph);
    if (must_stop_ && part_ == 0 && announced_.empty()) stop(graph);
  }

 private:
  static constexpr std::uint64_t kLayerDone = ~0ULL;

  bool prefills() const { return worker_ < plan_.prefill_workers; }

  void listen(OperationGraph& graph, std::uint32_t command) {
    graph.await(Receive{member_.job.hosts[member_.rank - place_], member_.job.first_tag + command},
                *this, command);
  }

  // A run ends only when no receive is left.
  void stop(OperationGraph& graph) {
    is_stopped_ = true;
    for (std::uint32_t command = Deployment::kStop + 1; command < deployment_.commands(); ++command)
      deployment_.tell(graph, member_, member_.rank, command);
  }

  void send_part(OperationGraph& graph) {
    if (part_ == 0) leaving_ = std::exchange(announced_, {});
    const std::uint64_t layers =
        deployment_.layers_before(part_ + 1) - deployment_.layers_before(part_);
    for (const Request& request : leaving_) {
      if (!deployment_.holds(request, place_)) continue;
      add_message(graph, member_.job, request.decoder * plan_.worker_ranks() + place_,
                  plan_.token_cache() / plan_.model.layers * layers * request.prompt,
                  deployment_.cache_tag(worker_));
    }
    part_ = (part_ + 1) % deployment_.parts();
  }

  void await_cache(OperationGraph& graph, std::uint32_t worker) {
    while (const std::optional<Request> request = sources_[worker].next()) {
      if (request->decoder != worker_ || !deployment_.holds(*request, place_)) continue;
      const Job& job = member_.job;
      return graph.await(Receive{job.hosts[worker * plan_.worker_ranks() + place_],
                                 job.first_tag + deployment_.cache_tag(worker),
                                 plan_.token_cache() * request->prompt},
                         *this, deployment_.cache_tag(worker));
    }
  }

  void join_layer(OperationGraph& graph) {
    for (OperationId last = kNoOperation; !iterations_.empty();) {
      if (layer_ == plan_.model.layers) {
        layer_ = 0;
        iterations_.pop();
        continue;
      }
      for (const Phase& phase : layer_phases(plan_, {1, 1}, plan_.model.has_experts(layer_++))) {
        if (phase.call && deployment_.is_collective(worker_, *phase.call))
          last =
              graph.add(deployment_.join(member_.rank, *phase.call, iterations_.front()), {last});
      }
      if (last != kNoOperation) return graph.watch(last, *this, kLayerDone);
    }
  }

  const Deployment& deployment_;
  const Serving& plan_;
  Member member_;
  std::uint32_t worker_;
  std::uint32_t place_;
  std::unique_ptr<Program> scheduler_;
  std::vector<RequestSource> sources_;
  bool must_stop_ = false;
  bool is_stopped_ = false;

  // A command can overtake one that was sent at the same instant.
  std::vector<Request> announced_;
  std::vector<Request> leaving_;
  std::uint32_t part_ = 0;

  Fifo<std::uint32_t> iterations_;  // their sizes
  std::uint32_t layer_ = 0;
};

}  // namespace

std::unique_ptr<Program> Deployment::program(const Member& member) const {
  return std::make_unique<WorkerRank>(*this, member);
}

}  // namespace weft::workload
