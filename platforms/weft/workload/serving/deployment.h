#pragma once

#include "weft/workload/serving/iteration.h"

namespace weft::workload {

/// A serving job that is ready to run. The first rank of each worker has its scheduler, computes
/// for all of its ranks, and tells them by empty messages when to join collectives and to send KV
/// cache.
class Deployment final : public Activity {
 public:
  /// The pieces in which a request's cache is sent, each as its layers end.
  static constexpr std::uint32_t kMaxParts = 8;

  Deployment(const Serving& serving, const MakeCollective& make);

  std::unique_ptr<Program> program(const Member& member) const override;
  void for_each_pair(const VisitTraffic& visit) const override;
  std::uint64_t tags() const override { return cached_tag(plan.prefill_workers, 0); }
  double own_seconds() const override;

  // What a scheduler tells its ranks.
  static constexpr std::uint32_t kStop = 0;
  static constexpr std::uint32_t kHandOver = 1;  ///< the next request, in this iteration
  static constexpr std::uint32_t kSendPart = 2;
  static constexpr std::uint32_t kIterate = 3;  ///< plus the index of a size
  std::uint32_t commands() const {
    return kIterate + static_cast<std::uint32_t>(tokens_.size() * busy_.size());
  }

  /// Of the cache from a prefill worker; and of a rank's word to its scheduler that this has
  /// arrived.
  std::uint32_t cache_tag(std::uint32_t worker) const { return commands() + worker; }
  std::uint32_t cached_tag(std::uint32_t worker, std::uint32_t place) const {
    return cache_tag(plan.prefill_workers) + worker * plan.worker_ranks() + place;
  }

  /// Whether a rank of a worker holds any of a request's cache.
  bool holds(const Request& request, std::uint32_t place) const {
    return request.number / std::max(plan.prefill_workers, 1U) % plan.replicas() ==
           place / plan.tensor;
  }
  std::uint32_t parts() const { return std::min(kMaxParts, plan.model.layers); }
  std::uint32_t layers_before(std::uint32_t part) const {
    return plan.model.layers * part / parts();
  }

  /// Whether that call of a worker leaves a server, and so is a collective.
  bool is_collective(std::uint32_t worker, LayerCall call) const {
    return !joins_[worker * plan.worker_ranks()][index_of(call)].empty();
  }
  bool has_collectives(std::uint32_t worker) const {
    return is_collective(worker, LayerCall::Sum) || is_collective(worker, LayerCall::Dispatch);
  }
  Join join(std::uint32_t rank, LayerCall call, std::uint32_t size) const {
    return joins_[rank][index_of(call)][call == LayerCall::Sum ? size % tokens_.size() : size];
  }

  /// There are collectives for only some sizes, as there are CUDA graphs. This is the index of the
  /// nearest to so many tokens on each of so many replicas.
  std::uint32_t size_for(std::uint64_t tokens, std::uint64_t busy) const;

  /// An empty message, between two ranks of a worker or from one to itself.
  void tell(OperationGraph& graph, const Member& from, std::uint32_t to, std::uint32_t tag,
            OperationId after = kNoOperation) const;

  const Serving plan;

 private:
  static std::size_t index_of(LayerCall call) { return static_cast<std::size_t>(call); }
  void make_calls(std::uint32_t worker, LayerCall call, const MakeCollective& make);

  std::vector<std::uint64_t> tokens_;  // a size is one of these,
  std::vector<std::uint64_t> busy_;    // on one of these numbers of replicas
  std::vector<std::uint32_t> numbers_;
  std::vector<std::array<std::vector<Join>, 3>> joins_;  // by rank, call and size
};

std::unique_ptr<Program> make_scheduler(const Deployment& deployment, const Member& member);

}  // namespace weft::workload
