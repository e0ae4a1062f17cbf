#include "weft/workload/libraries/nccl/tuner.h"

#include <fmt/format.h>

#include <array>
#include <bit>
#include <cmath>

#include "weft/workload/libraries/nccl/protocols.h"

// The figures are those of NCCL 2.29. Times are in microseconds and rates in GB/s.
namespace weft::libraries::nccl {
namespace {

using workload::Collective;
using workload::Data;
using ByProtocol = std::array<double, 3>;
using ByNodes = std::array<double, 3>;  // one, two and more

struct Limits {
  double ll;  // of all paths in one node
  double ring_ll128;
  ByNodes tree;
  ByNodes tree_ll128;
  ByNodes nvls_tree;
  double nvls_efficiency;
};
constexpr Limits kLimits[] = {
    {39, 20, {26.5, 18.5, 10}, {20, 20, 20}, {}, 0},
    {87.7, 20, {24, 23.6, 17.8}, {20, 20, 20}, {}, 0},
    {141, 36.7, {38.7, 41.4, 36}, {36.7, 36.7, 29}, {0, 57.7, 45.5}, 0.85},
    {282, 34.5, {70, 42.8, 24}, {55.6, 31.67, 20}, {0, 96, 43.8}, 0.74}};

/// What NCCL expects of a tree's rate, in tenths, for each power of two from 64 bytes on.
constexpr std::array<std::array<std::uint8_t, 23>, 3> kTreeTenths = {{
    {10, 10, 10, 10, 9, 8, 7, 7, 7, 7, 6, 5, 4, 4, 5, 6, 7, 8, 9, 10, 10, 10, 10},
    {10, 10, 10, 10, 10, 9, 8, 8, 8, 7, 6, 6, 6, 6, 6, 6, 8, 9, 9, 9, 9, 10, 10},
    {9, 9, 9, 9, 9, 9, 9, 8, 7, 6, 6, 5, 5, 5, 5, 6, 7, 8, 7, 7, 8, 9, 9},
}};

/// NCCL's model of one call: a latency, and the size over a rate.
class Estimate {
 public:
  Estimate(const Communicator& comm, const Collective& coll, Protocol protocol)
      : comm_(comm),
        kind_(*coll.kind),
        protocol_(protocol),
        limits_(kLimits[static_cast<std::size_t>(comm.system.architecture)]),
        bytes_(bytes_of(coll)),
        ranks_(comm.ranks()),
        nodes_(comm.nodes()),
        gpus_(comm.gpus_per_node()),
        levels_(std::bit_width(comm.nodes()) - 1) {}

  double of(Algorithm algorithm) const {
    switch (algorithm) {
      case Algorithm::Tree:
        return tree();
      case Algorithm::CollNetDirect:
        return time(2 * (3.7 + 0.4 * (gpus_ - 1)) + 31, collnet_direct_rate() / 2);
      case Algorithm::CollNetChain:
        return time(2 * (gpus_ - 1) * 2.8 + 30, comm_.paths * comm_.in_node_rate / 2);
      case Algorithm::Nvls:
        return time(nodes_ > 1 ? 43 : 25, nvls_rate(comm_.nvls_rate));
      case Algorithm::NvlsTree:
        return nvls_tree();
      case Algorithm::Pat:
        return time(8 + levels_ * 14 / 3.5 + 2.8 * ranks_, 0.75 * tree_paths());
      default:
        return ring();
    }
  }

 private:
  double time(double latency, double rate) const {
    return latency + static_cast<double>(bytes_) / (1000 * rate);
  }
  double pick(const ByProtocol& values) const {
    return values[static_cast<std::size_t>(protocol_)];
  }
  double by_nodes(const ByNodes& values) const { return values[std::min(comm_.nodes(), 3U) - 1]; }
  double ll_limit() const { return by_nodes({limits_.ll, 39, 20.4}); }
  double tree_paths() const {
    return comm_.paths * (nodes_ <= 2 ? comm_.in_node_rate : comm_.path_rate);
  }
  double tree_share() const {
    const std::size_t power = std::bit_width(bytes_ / 64);
    const auto& tenths = kTreeTenths[static_cast<std::size_t>(protocol_)];
    return power == 0 || power > tenths.size() ? 1 : tenths[power - 1] / 10.0;
  }

  double ring() const {
    const double all = comm_.paths * comm_.path_rate;
    const double rate = pick({std::min(ll_limit(), all / 2),
                              std::min(0.92 * all, comm_.paths * limits_.ring_ll128), all});
    const double base = pick({6.6, 14, 8.4});
    const double in_node = pick({0.6, 1.9, 3.4});
    if (kind_.has_root()) return time(base + (nodes_ > 1 ? pick({2.7, 4, 14}) : in_node), rate);
    const double passes = kind_.has_equal_parts() ? 1 : 2;
    const double near = nodes_ > 1 ? std::max(in_node, pick({1, 1, 3})) : in_node;
    const double far = gpus_ == 1 ? pick({5, 8.5, 14}) : pick({2.7, 4, 14});
    double latency = base + passes * ((ranks_ - nodes_) * near + (nodes_ - 1) * far);
    if (protocol_ == Protocol::Simple && nodes_ > 1 && passes == 2 &&
        bytes_ >= std::uint64_t{64} * comm_.channels * comm_.ranks())
      latency *= comm_.system.architecture == Architecture::Volta ? 1.9 : 1.4;
    return time(latency, rate * ranks_ / (passes * (ranks_ - 1)));
  }

  double tree() const {
    const double all = std::min(0.92 * tree_paths(), comm_.paths * by_nodes(limits_.tree));
    double rate = pick({std::min(all / 3.8, ll_limit()),
                        std::min(all * (nodes_ == 1 ? 7.0 / 9 : 120.0 / 128),
                                 comm_.paths * by_nodes(limits_.tree_ll128)),
                        all});
    // The plain pattern, in which one GPU of a node has both its parent and its children.
    if (gpus_ == 1 || (nodes_ > 1 && comm_.system.architecture >= Architecture::Hopper))
      rate *= 0.85;
    const double hops =
        (std::floor(gpus_) - 1) * pick({0.6, 1.25, 4}) + levels_ * pick({5, 8.5, 14});
    return time(pick({6.8, 14, 8.4}) + 2 * hops, tree_share() * rate / 2);
  }

  double collnet_direct_rate() const {
    const double heads = std::min(comm_.rails(), 8U);
    const double all =
        std::min(comm_.paths * comm_.in_node_rate, 2.0 * comm_.paths * comm_.path_rate);
    return all / ((gpus_ / heads + 1) / 2) *
           (comm_.system.architecture >= Architecture::Hopper ? 0.85 : 1);
  }

  double nvls_rate(double limit) const {
    const double heads = comm_.nvls_heads;
    const double in_node =
        2 * comm_.nvls_in_node_rate * limits_.nvls_efficiency * (heads - 1) / heads;
    return heads * std::min(in_node, limit) * ranks_ / (2 * (ranks_ - 1));
  }

  double nvls_tree() const {
    const double limit =
        std::min(comm_.nvls_rate * (nodes_ == 2 ? 2 : 1), by_nodes(limits_.nvls_tree));
    const bool is_corrected = comm_.system.architecture == Architecture::Blackwell && gpus_ <= 8;
    return time(25 + 2 * levels_ * 20.9, nvls_rate(limit) * (is_corrected ? tree_share() : 1));
  }

  const Communicator& comm_;
  const workload::CollectiveKind& kind_;
  Protocol protocol_;
  const Limits& limits_;
  std::uint64_t bytes_;
  double ranks_;
  double nodes_;
  double gpus_;
  double levels_;
};

bool has_every_protocol(Algorithm algorithm) {
  return algorithm == Algorithm::Ring || algorithm == Algorithm::Tree;
}

std::string nvls_obstacle(const Communicator& comm, Reduction reduction) {
  if (!comm.system.config.nvls) return "workload.nccl.nvls is false";
  if (!comm.system.switch_reduces) return "the scale-up fabric does not reduce (server.reduces)";
  if (comm.system.architecture < Architecture::Hopper)
    return fmt::format("the NVSwitch of {} does not reduce", comm.system.gpu.chip);
  if (comm.nvls_heads == 0) return "it needs two GPUs in each server, and between servers two NICs";
  const bool is_wide_float = reduction.type <= DataType::Fp32;
  const bool is_known_type =
      is_float(reduction.type)
          ? size_of(reduction.type) > 1 || comm.system.architecture == Architecture::Blackwell
          : size_of(reduction.type) >= 4;
  if (is_known_type && reduction.op <= (is_wide_float ? ReduceOp::Sum : ReduceOp::Max)) return {};
  return fmt::format("NVSwitch has no {} of {}", name_of(reduction.op), name_of(reduction.type));
}

}  // namespace

std::uint64_t bytes_of(const Collective& coll) {
  return coll.kind->has_data() ? coll.bytes : size_of(coll.reduction.type);
}

bool uses_sharp(Algorithm algorithm, const Communicator& comm) {
  return algorithm == Algorithm::CollNetChain || algorithm == Algorithm::CollNetDirect ||
         (algorithm == Algorithm::Nvls && comm.nodes() > 1);
}

bool has_algorithm(Algorithm algorithm, const workload::CollectiveKind& kind) {
  if (kind.output == Data::PartFromEach || kind.output == Data::FromPrevious)
    return algorithm == Algorithm::SendReceive;
  if (algorithm == Algorithm::Ring) return true;
  if (kind.has_equal_parts()) return algorithm == Algorithm::Pat;
  return !kind.has_root() && algorithm < Algorithm::Pat;
}

std::string obstacle(Algorithm algorithm, const Communicator& comm, const Collective& coll) {
  if (!has_algorithm(algorithm, *coll.kind)) {
    return fmt::format("NCCL's {} has no {}", kAlgorithmNames[static_cast<std::size_t>(algorithm)],
                       coll.kind->name);
  }
  if (has_every_protocol(algorithm) || algorithm == Algorithm::SendReceive) return {};
  if (comm.system.config.protocol < Protocol::Simple)
    return "it has only the Simple protocol (workload.nccl.protocol)";
  if (algorithm == Algorithm::Pat)
    return comm.ranks() == comm.nodes() ? "" : "it needs one rank in each server";
  if (algorithm != Algorithm::Nvls && comm.nodes() == 1) return "its ranks share one server";
  if (algorithm == Algorithm::Nvls || algorithm == Algorithm::NvlsTree)
    return nvls_obstacle(comm, coll.reduction);
  if (algorithm == Algorithm::CollNetChain) return {};
  for (std::uint32_t node = 0; node < comm.nodes(); ++node) {
    if (comm.members(node).size() < 2 || comm.members(node).size() > 8)
      return "it needs two to eight ranks in each server";
  }
  return {};
}

Choice tune(const std::vector<Algorithm>& allowed, const Communicator& comm,
            const Collective& coll) {
  const System& system = comm.system;
  Choice best{allowed.front()};
  double best_time = std::numeric_limits<double>::infinity();
  for (const Algorithm algorithm : allowed) {
    for (const Protocol protocol : {Protocol::Ll, Protocol::Ll128, Protocol::Simple}) {
      const bool is_usual = protocol != Protocol::Ll128 || system.has_ll128 || comm.nodes() == 1;
      const bool is_wanted =
          system.config.protocol == Protocol::Auto ? is_usual : protocol == system.config.protocol;
      if (has_every_protocol(algorithm) ? !is_wanted : protocol != Protocol::Simple) continue;
      const double time = comm.ranks() > 1 ? Estimate(comm, coll, protocol).of(algorithm)
                                           : -static_cast<double>(protocol);
      if (time >= best_time) continue;
      best = {algorithm, protocol};
      best_time = time;
    }
  }
  size_call(best, comm, coll);
  return best;
}

}  // namespace weft::libraries::nccl
