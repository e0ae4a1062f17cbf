#include <fmt/format.h>
#include <gmock/gmock.h>

#include <boost/json/serialize.hpp>

#include "end_to_end/program.h"
#include "support/files.h"

namespace weft::test {
namespace {

using testing::HasSubstr;

// A layer has 2 x 256 x (256 + 64) + 3 x 256 x 512 parameters, and an embedding 1,024 x 256.
constexpr double kAttention = 163'840;
constexpr double kExpert = 393'216;
constexpr double kEmbedding = 262'144;
constexpr double kParameters = 4 * (kAttention + kExpert) + 2 * kEmbedding;
constexpr double kTokens = 128;
constexpr double kLayerFlops = 2 * (kAttention + kExpert + kTokens * 256);
constexpr double kStepNs = 3 * kTokens * (4 * kLayerFlops + 2 * kEmbedding) / 1e3;  // at 1 TFLOP/s
constexpr double kActivations = kTokens * 256 * 2;

const Words kModel = {
    "workload={layers: 4, hidden: 256, feed_forward: 512, heads: 8, kv_heads: 2, vocabulary: 1024, "
    "tflops: 1}"};

Words training(int hosts, const std::string& keys) {
  return kModel + Words{fmt::format("topology={{kind: star, hosts: {}}}", hosts),
                        "workload={kind: training, sequence: 128, " + keys + "}"};
}

TEST(Training, OneGpuOnlyComputes) {
  const Results results = run(training(1, "steps: 3"));
  EXPECT_NEAR(results["/jobs/0/mean_ns"], kStepNs, 0.1);
  EXPECT_NEAR(results["/jobs/0/compute_ns"], kStepNs, 0.1);
  EXPECT_EQ(results["/jobs/0/exposed_ns"], 0);
  EXPECT_NEAR(results["/jobs/0/tokens_per_s"], kTokens / kStepNs * 1e9, 1);
  EXPECT_THAT(results.text("/run/warnings/0"), HasSubstr("sends no data"));
}

TEST(Training, EachParallelismMovesWhatTheArithmeticSays) {
  const double weights = 2 * kParameters;
  const std::pair<const char*, double> cases[] = {
      {"data_parallel: 4, micro_batches: 2", 2 * 3 * weights},
      {"fsdp: 4", 3 * 3 * weights},
      {"fsdp: 2, data_parallel: 2", 2 * 3 * weights + 2 * 2 * weights / 2},
      {"tensor_parallel: 4", (4 * 4 + 2) * 2 * 3 * kActivations},
      {"pipeline_parallel: 4, micro_batches: 5", 5 * 2 * 3 * kActivations},
      {"data_parallel: 4, experts: 4, active_experts: 2, skew: 1",
       2 * 3 * 2 * (4 * kAttention + 2 * kEmbedding) + 4 * 4 * 3 * 2 * kActivations}};
  for (const auto& [keys, bytes] : cases) {
    EXPECT_EQ(run_bound(training(4, keys) + Words{"sim.payload=true"})["/totals/delivered_bytes"],
              bytes)
        << keys;
  }
}

// The gradients of attention and of the experts are ready in another order on each rank.
TEST(Training, TwoGroupsNeverMixTheirOperandsInOneTree) {
  const std::string keys = "algorithm: sharp, layers: 2, experts: 2, tflops: 200, jitter: 2, ";
  const Words checked = {"sim.payload=true", "sim.seed=2"};
  const Results same = run(training(4, keys + "fsdp: 2, data_parallel: 2") + checked +
                           Words{"reduction.streaming_threshold=1GB"});
  for (const boost::json::value& collective : same.json.at("collectives").as_array()) {
    EXPECT_EQ(collective.at("wrong"), 0);
    if (collective.at("kind") != "allreduce") continue;
    EXPECT_EQ(collective.at("algorithm"), "sharp");
  }
  // The replicas of an expert are one rail of the replicas of the rest.
  const Results rail =
      run(training(4, keys + "data_parallel: 4") + checked + Words{"server.gpus=2"});
  EXPECT_THAT(boost::json::serialize(rail.json.at_pointer("/run/warnings")),
              HasSubstr("another group holds the streaming lock"));
}

TEST(Training, APipelineHasTheTextbookBubble) {
  const double stage = 3 * kTokens * kLayerFlops / 1e3;
  const Results results = run(training(4, "pipeline_parallel: 4, micro_batches: 8, vocabulary: 1"));
  EXPECT_NEAR(results["/jobs/0/mean_ns"], (8 + 3) * stage, 0.01 * 11 * stage);
}

TEST(Training, OverlapHidesAllButTheFirstGatherAndTheLastGradients) {
  const Words slow = {"link.rate=100G"};
  const Results hidden = run_bound(training(4, "fsdp: 4") + slow);
  const Results shown = run_bound(training(4, "fsdp: 4, overlap: false") + slow);
  const double on_wire_ns = 3 * 2 * kParameters * 3 / 4 * 8 / 100;
  EXPECT_NEAR(shown["/jobs/0/exposed_ns"], on_wire_ns, 0.1 * on_wire_ns);
  EXPECT_NEAR(shown["/jobs/0/mean_ns"], kStepNs + shown["/jobs/0/exposed_ns"], 100);
  EXPECT_LT(hidden["/jobs/0/exposed_ns"], 0.35 * on_wire_ns);
}

TEST(Training, AStragglerOrASkewHoldsEveryRankUp) {
  EXPECT_NEAR(run_bound(training(
                  4, "data_parallel: 4, stragglers: 1, straggler_slowdown: 2"))["/jobs/0/mean_ns"],
              2 * kStepNs, 0.02 * kStepNs);
  const auto with_skew = [](int skew) {
    return run_bound(training(
        4, fmt::format("data_parallel: 4, experts: 4, skew: {}", skew)))["/jobs/0/mean_ns"];
  };
  const double in_experts_ns = 3 * kTokens * 4 * 2 * kExpert / 1e3;
  EXPECT_NEAR(with_skew(2) - with_skew(1), in_experts_ns, 0.02 * in_experts_ns);
}

TEST(Training, JitterHasItsMeanAndFollowsTheSeed) {
  const Words jittery = training(1, "steps: 500, jitter: 20%");
  const Results results = run(jittery);
  EXPECT_NEAR(results["/jobs/0/mean_ns"], 1.2 * kStepNs, 0.01 * kStepNs);
  EXPECT_GT(results["/jobs/0/p99_ns"], 1.05 * results["/jobs/0/p50_ns"]);
  EXPECT_NE(run(jittery + Words{"sim.seed=2"}).essence(), results.essence());
}

Words serving(const std::string& keys) {
  return kModel + Words{"topology={kind: star, hosts: 2}",
                        "workload={kind: inference, prompt: 128, prompt_spread: 0, " + keys + "}"};
}

TEST(Inference, AFirstTokenWaitsForPrefillItsCacheAndOneStep) {
  const double prefill_ns = 4 * kTokens * kLayerFlops / 1e3;
  const double cache = 4 * 2 * kTokens * 64 * 2;
  const double decode_ns = (2 * (kParameters - kEmbedding) + cache) / 1000;
  const Results results = run(serving("requests: 1, request_rate: 1, memory_rate: 1TB/s"));
  EXPECT_EQ(results["/totals/delivered_bytes"], cache);
  EXPECT_NEAR(results["/jobs/0/mean_ns"], prefill_ns + decode_ns, 2'000);
  EXPECT_GT(run(serving("requests: 1, request_rate: 1") + Words{"link.rate=1G"})["/jobs/0/mean_ns"],
            cache * 8);
}

// Pollaczek and Khinchine: at half load, a request waits half a service time on average.
TEST(Inference, PoissonArrivalsQueueAsTheoryHasIt) {
  const double prefill_ns = 4 * kTokens * kLayerFlops / 1e3;
  const Results results =
      run(serving(fmt::format("requests: 4000, request_rate: {:.3f}", 0.5e9 / prefill_ns)));
  EXPECT_EQ(results["/jobs/0/count"], 4000);
  EXPECT_NEAR(results["/jobs/0/mean_ns"], 1.5 * prefill_ns, 0.1 * prefill_ns);
}

TEST(Background, OffersItsLoad) {
  const Results results =
      run({"topology={kind: star, hosts: 4}", "link.rate=100G", "sim.payload=true",
           "workload={kind: background, size: 10kB, load: 25%, duration: 4ms}"});
  const double flows = 4 * 0.25 * 100e9 / 8 * 4e-3 / 1e4;
  EXPECT_NEAR(results["/jobs/0/count"], flows, 0.05 * flows);
  EXPECT_EQ(results["/totals/delivered_bytes"], 1e4 * results["/jobs/0/count"]);
}

TEST(Checkpoint, ABurstTakesWhatItsStoresLinksAllow) {
  const Results results =
      run({"topology={kind: star, hosts: 10}",
           "workload={kind: checkpoint, storage: 8-9, size: 4MB, steps: 3, interval: 1ms}"});
  const double on_wire_ns = 4 * 4e6 * 8 / 792;
  EXPECT_EQ(results["/jobs/0/count"], 3);
  EXPECT_NEAR(results["/jobs/0/mean_ns"], on_wire_ns, 0.03 * on_wire_ns);
  EXPECT_NEAR(results["/finish_ns"], 2e6 + on_wire_ns, 0.03 * on_wire_ns);
}

TEST(Jobs, TwoOnOneUplinkTakeTwiceAsLongUnlessTheyArePlacedApart) {
  const Words fabric = {"topology={kind: fat-tree, hosts: 8, radix: 5, oversubscription: 4}"};
  const auto jobs = [](const char* first, const char* second) {
    return Words{fmt::format(
        "workload.jobs=[{{kind: allreduce, size: 8MiB, {}}}, {{kind: allreduce, size: 8MiB, {}}}]",
        first, second)};
  };
  EXPECT_NEAR(run_bound(fabric + jobs("hosts: '0,4'", "hosts: '1,5'"))["/jobs/1/slowdown"], 2, 0.1);
  const Words uneven = fabric + jobs("ranks: 3", "ranks: 4");
  EXPECT_EQ(run_bound(uneven).text("/jobs/1/hosts"), "3-6");
  const Results apart = run_bound(uneven + Words{"workload.placement=topology-aware"});
  EXPECT_EQ(apart.text("/jobs/1/hosts"), "4-7");
  EXPECT_NEAR(apart["/jobs/1/slowdown"], 1, 0.01);
}

TEST(Jobs, OneThatLosesItsTreeToAnotherHasItWhenAlone) {
  const Results results = run({"topology={kind: star, hosts: 8}",
                               "workload.jobs=[{kind: allreduce, size: 1MiB, algorithm: sharp},"
                               " {kind: allreduce, size: 1MiB, algorithm: sharp, start: 1ms}]"});
  EXPECT_EQ(results.text("/collectives/1/algorithm"), "ring");
  EXPECT_NEAR(results["/jobs/1/alone_mean_ns"], results["/jobs/0/mean_ns"], 10);
  EXPECT_GT(results["/jobs/1/slowdown"], 1.5);
}

TEST(Jobs, RunOnEveryFabricWhateverTheLookaheadAndPayload) {
  const std::string file = source_path("platforms/examples/tenants.yaml");
  for (const char* fabric :
       {"infiniband", "roce", "roce-pfc", "spectrum-x", "ultra-ethernet", "scheduled", "tcp"}) {
    const Words chosen = {std::string("fabric=") + fabric, "workload.alone=false"};
    EXPECT_EQ(
        run_file(file, chosen).essence(false),
        run_file(file, chosen + Words{"sim.lookahead=false", "sim.payload=true"}).essence(false))
        << fabric;
  }
}

TEST(Jobs, ThatWouldOverflowTheClockAreRefused) {
  const ScratchFolder folder;
  const auto file = folder.write("s.yaml", "weft: 1\ntopology: {kind: star, hosts: 2}\n");
  for (const char* setting :
       {"workload={launch_overhead: 1s, jobs: [{kind: barrier, steps: 10000000}]}",
        "workload={kind: allreduce, size: 1000GB}"}) {
    const Outcome outcome =
        weft({"check", file, "--set", setting, "--set", "server={gpus: 2, rate: 1Mb/s}"});
    EXPECT_EQ(outcome.status, 2) << setting;
    EXPECT_THAT(outcome.err, HasSubstr("outlast the limit"));
  }
}

TEST(Jobs, BadOnesAreRefusedAtTheirLine) {
  const std::pair<const char*, const char*> cases[] = {
      {"{kind: training, ranks: 3, tensor_parallel: 2}", "cannot be split into groups of 2"},
      {"{kind: training, ranks: 4, tensor_parallel: 3}", "must divide the 32 heads"},
      {"{kind: training, ranks: 2, prompt: 5}", "prompt: has no meaning for this job"},
      {"{kind: training, ranks: 2, skew: 2}", "skew: has no meaning for this job"},
      {"{kind: training, tensor_paralel: 2}", "did you mean tensor_parallel?"},
      {"{kind: inference, ranks: 2}", "request_rate is missing"},
      {"{kind: allreduce, size: 4, ranks: 7}", "needs 7 hosts, and the topology has 6 left"},
      {"{kind: allreduce, size: 4, hosts: 7-8}", "host 8 is out of range"},
      {"{kind: allreduce, size: 4, name: first}", "is the name of an earlier job"},
      {"{kind: checkpoint, size: 4, hosts: 2-3, storage: 3}", "to itself"},
      {"{kind: training, ranks: 1, steps: 1000000000}", "would outlast"},
      {"{kind: inference, layers: 1000, request_rate: 1, memory_rate: 1Mb/s}", "would outlast"},
      {"{kind: background, size: 0, duration: 1us}", "empty flows"},
      {"{kind: background, size: 1, duration: 1ms}", "would pile up"},
      {"{size: 4}", "a job has no kind"}};
  const ScratchFolder folder;
  for (const auto& [job, cause] : cases) {
    const Outcome outcome = weft(
        {"check",
         folder.write("s.yaml",
                      fmt::format("weft: 1\ntopology: {{kind: star, hosts: 8}}\nworkload:\n  "
                                  "jobs:\n  - {{name: first, kind: barrier, ranks: 2}}\n  - {}\n",
                                  job))});
    EXPECT_EQ(outcome.status, 2) << job;
    EXPECT_THAT(outcome.err, testing::AllOf(HasSubstr("s.yaml:6: "), HasSubstr(cause)));
  }
}

}  // namespace
}  // namespace weft::test
