#pragma once

#include "weft/workload/collectives/methods.h"
#include "weft/workload/jobs/job.h"
#include "weft/workload/libraries/costs.h"
#include "weft/workload/models/kernels.h"

/// DeepEP's dispatch and combine. Its kernels post to the NIC themselves, so it has no proxy.
namespace weft::libraries::deepep {

inline constexpr std::uint32_t kChannels = 10;

struct Exchange {
  workload::ExpertRouting routing;
  bool is_combine = false;
  std::vector<double> weights;  ///< of the experts' ranks, with a mean of 1; empty if all are 1
  GpuCosts gpu;
  workload::GpuRates rates;

  /// Of all tokens' experts, the share on a rank.
  double share(const workload::Collective& coll, std::uint32_t rank) const {
    return (weights.empty() ? 1 : weights[rank]) / coll.ranks();
  }
};

/// What its two modes have in common. They move no payload that could be checked.
class ExchangeMethod : public workload::Method {
 public:
  explicit ExchangeMethod(Exchange what) : exchange(std::move(what)) {}

  std::uint64_t footprint(const workload::Collective& /*coll*/) const final { return 0; }
  void for_each_expectation(const workload::Collective& /*coll*/,
                            const VisitExpectation& /*visit*/) const final {}

  static workload::Write write(const workload::Collective& coll, std::uint32_t to,
                               std::uint64_t bytes, std::uint32_t tag, std::uint32_t channel = 0) {
    return {.host = coll.hosts[to],
            .extent = {workload::kRepeatsBase, bytes},
            .tag = coll.first_tag + tag,
            .stream = coll.first_stream + channel % kChannels};
  }

  const Exchange exchange;
};

/// A token crosses the fabric once for each server, to the GPU on its own rail, which forwards it.
std::shared_ptr<const workload::Method> normal_method(Exchange exchange);

/// There is a write for each token and expert, straight to the expert's GPU.
std::shared_ptr<const workload::Method> low_latency_method(Exchange exchange);

}  // namespace weft::libraries::deepep
