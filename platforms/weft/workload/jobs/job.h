#pragma once

#include <functional>

#include "weft/core/random.h"
#include "weft/workload/collectives/collective.h"
#include "weft/workload/models/expert_routing.h"
#include "weft/workload/operation_graph.h"
#include "weft/workload/tally.h"

namespace weft::workload {

struct Job;

/// One rank of a running job.
struct Member {
  const Job& job;
  std::uint32_t rank = 0;
  Tally& tally;
  const std::vector<Collective>& collectives;  ///< of the workload
};

struct CollectiveRequest {
  const CollectiveKind* kind = kAllReduce;
  std::uint64_t bytes = 0;
  std::vector<std::uint32_t> ranks;
  std::uint32_t root = 0;
  std::uint64_t calls = 1;      ///< 0 if it may never be called
  std::vector<double> weights;  ///< of a skewed all-to-all's ranks, with a mean of 1
  bool from_experts = false;
  std::uint32_t family = 0;
  std::optional<DataType> type;          ///< if it is not the job's
  std::optional<ExpertRouting> routing;  ///< of an all-to-all of tokens
};

/// Makes a collective for some of a job's ranks, and returns its index in the workload.
using MakeCollective = std::function<std::uint32_t(const CollectiveRequest&)>;

/// What a job does, apart from the inner steps of its collectives.
class Activity {
 public:
  using VisitTraffic = std::function<void(std::uint32_t from, std::uint32_t to, double bytes)>;

  virtual ~Activity() = default;
  virtual std::unique_ptr<Program> program(const Member& member) const = 0;

  /// Visits pairs of ranks. If destinations are random, a few pairs stand for all of them.
  virtual void for_each_pair(const VisitTraffic& visit) const = 0;

  /// The tags that a rank may receive, from the job's first on.
  virtual std::uint64_t tags() const { return 0; }

  /// An estimate of its longest duration in seconds, if messages took no time.
  virtual double own_seconds() const = 0;

  /// A call inside one server: its time from the last rank's joining, and what each rank sends.
  struct TimedCall {
    Time duration{0};
    std::uint64_t bytes = 0;

    bool operator==(const TimedCall&) const = default;
  };
  using TimeCall = std::function<std::optional<TimedCall>(std::uint32_t collective)>;

  struct Folded {
    std::shared_ptr<const Activity> activity;  ///< null if it stays as it is
    std::vector<std::pair<std::uint32_t, std::uint64_t>>
        calls;  ///< by collective, those that it does not make
  };

  /// For loose timing: the same, with calls whose time is known folded into its compute.
  virtual Folded fold(const Job& /*job*/, const std::vector<Collective>& /*collectives*/,
                      const TimeCall& /*time_of*/) const {
    return {};
  }
};

/// What one sample of a job's times measures.
enum class Measure : std::uint8_t { Step, FirstToken, Flow, Burst };
inline constexpr std::string_view kMeasureNames[] = {"step", "first-token", "flow", "burst"};

/// How compute times stray from the nominal.
struct Noise {
  double jitter = 0;               ///< the mean of an exponential extra, as a share
  std::vector<bool> is_straggler;  ///< by rank; empty for none
  double slowdown = 1;
};

/// A whole training run, of which the job simulates some steps.
struct Campaign {
  double tokens = 0;
  Time checkpoint_interval = 1'800'000_ms;
  Time checkpoint_time = 10'000_ms;
  Time restart_time = 600'000_ms;
  double host_fit = 18'000;
  double switch_fit = 5'000;
};

struct Job {
  std::string name;
  std::string kind;
  std::string summary;
  std::vector<std::uint32_t> hosts;  ///< by rank
  std::uint32_t stores = 0;          ///< the last of those, which checkpoints are written to
  Time start{0};
  Measure measure = Measure::Step;
  std::uint64_t tokens_a_step = 0;
  double flops_a_token = 0;
  std::uint64_t memory = 0;  ///< that its fullest GPU needs, if it has a model
  std::optional<Campaign> campaign;
  Noise noise;
  Seed seed;
  std::uint32_t first_tag = 0;
  std::uint32_t stream = 0;
  std::uint8_t lane = 0;
  bool is_elsewhere = false;  ///< on a front-end network of its own, and so idle here
  Time message_overhead{0};
  std::shared_ptr<const Activity> activity;

  std::uint32_t ranks() const { return static_cast<std::uint32_t>(hosts.size()); }
};

/// An exponential draw with a mean of 1.
double exponential(RandomStream& random);

Time from_seconds(double seconds);
inline double to_seconds(Time time) { return to_ns(time) / 1e9; }

inline Time scaled(Time time, double factor) {
  return Time(static_cast<std::int64_t>(static_cast<double>(time.count()) * factor));
}

/// Draws the time that a rank takes for some compute.
Time with_noise(const Member& member, RandomStream& random, Time nominal, double scale = 1);

/// Adds a message of the job's own, and returns its Write. Its bytes are checked like a flow's.
OperationId add_message(OperationGraph& graph, const Job& job, std::uint32_t rank,
                        std::uint64_t bytes, std::uint32_t tag, OperationId after = kNoOperation);

}  // namespace weft::workload
