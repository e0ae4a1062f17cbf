#include <boost/json/serialize.hpp>

#include "end_to_end/workloads/small_model.h"
#include "support/files.h"

namespace weft::test {
namespace {

using testing::HasSubstr;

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

// Otherwise a search over the parallelism would lose such designs.
TEST(Training, AKeyOfTheFileGivesWayToAParallelismThatLeavesItIdle) {
  const ScratchFolder folder;
  const std::string file = folder.write("job.yaml", R"(
weft: 1
topology: {kind: star, hosts: 4}
workload: {kind: training, sequence: 128, micro_batches: 2, experts: 4, fsdp: 1,
           tensor_parallel: 2, sequence_parallel: true, tensor_overlap: true,
           pipeline_parallel: 2, virtual_stages: 2, distributed_optimiser: true,
           expert_parallel: 2, skew: 1.5, expert_overlap: true, dispatcher: all-to-all}
)");
  const std::string flat = "tensor_parallel: 1, pipeline_parallel: 1, expert_parallel: 1, fsdp: 4";
  const Results results = run_file(file, kModel + Words{"workload={" + flat + "}"});
  const Results clean = run(training(4, "micro_batches: 2, experts: 4, " + flat));
  EXPECT_EQ(results.essence(), clean.essence());
  EXPECT_THAT(results.text("/run/warnings/0"), HasSubstr("is ignored, as it has no meaning"));
  EXPECT_THAT(refusal_of(training(4, "sequence_parallel: true")),
              HasSubstr("has no meaning without tensor parallelism"));
}

TEST(Training, EachParallelismMovesWhatTheArithmeticSays) {
  const double weights = 2 * kParameters;
  const std::pair<const char*, double> cases[] = {
      {"data_parallel: 4, micro_batches: 2", 3 * (2 + 1) * weights},
      {"data_parallel: 4, distributed_optimiser: false, gradient_type: bf16", 2 * 3 * weights},
      {"context_parallel: 4, data_parallel: 1",
       3 * (2 + 1) * weights + 4 * 3 * (1 + 2) * kTokens * 2 * 64 * 2},
      {"fsdp: 4", 3 * 3 * weights},
      {"fsdp: 2, data_parallel: 2", 2 * 3 * weights + 2 * 2 * weights / 2},
      {"tensor_parallel: 4, sequence_parallel: false", (4 * 4 + 2) * 2 * 3 * kActivations},
      {"tensor_parallel: 4, sequence_parallel: false, recompute: full",
       (4 * 6 + 2) * 2 * 3 * kActivations},
      {"tensor_parallel: 4", (4 * 10 + 2 + 3) * 3 * kActivations},
      {"pipeline_parallel: 2, virtual_stages: 2, micro_batches: 2, data_parallel: 2",
       2 * 2 * 2 * 3 * kActivations + (2 + 1) * weights},
      {"pipeline_parallel: 4, micro_batches: 5", 5 * 2 * 3 * kActivations},
      {"data_parallel: 4, experts: 4, active_experts: 2, skew: 1",
       3 * 3 * 2 * (4 * kAttention + 2 * kEmbedding) + 4 * 4 * 3 * 2 * kActivations}};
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
  // So small a model has one bucket, which nothing hides.
  const double on_wire_ns = (4 + 2) * kParameters * 3 / 4 * 8 / 800;
  EXPECT_NEAR(run_bound(training(
                  4, "data_parallel: 4, stragglers: 1, straggler_slowdown: 2"))["/jobs/0/mean_ns"],
              2 * kStepNs + on_wire_ns, 0.01 * kStepNs);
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

TEST(Training, InterleavingDividesTheBubble) {
  const double stage = 2 * 3 * kTokens * kLayerFlops / 1e3;
  const Results results = run(training(
      4, "layers: 8, pipeline_parallel: 4, virtual_stages: 2, micro_batches: 8, vocabulary: 1"));
  EXPECT_NEAR(results["/jobs/0/mean_ns"], (8 + 3 / 2.0) * stage, 0.01 * 10 * stage);
  EXPECT_EQ(results["/jobs/0/exposed_by_ns/pipeline"], results["/jobs/0/exposed_ns"]);
  EXPECT_EQ(results.json.at_pointer("/jobs/0/timeline").as_array().size(), 4 * 2 * 8 * 2);
}

TEST(Training, RecomputingRepeatsAForwardPassOrItsAttention) {
  EXPECT_NEAR(run(training(1, "recompute: full"))["/jobs/0/mean_ns"] - kStepNs,
              4 * kTokens * kLayerFlops / 1e3, 1);
  EXPECT_NEAR(run(training(1, "recompute: selective"))["/jobs/0/mean_ns"] - kStepNs,
              4 * kTokens * 2 * kTokens * 256 / 1e3, 1);
}

TEST(Training, OverlapHidesTensorAndExpertTraffic) {
  for (const std::string keys :
       {"tensor_parallel: 4, vocabulary: 1, tflops: 0.1, tensor",
        "data_parallel: 4, experts: 4, micro_batches: 2, skew: 1, expert"}) {
    const std::string exposed = "/jobs/0/exposed_by_ns/" + keys.substr(keys.rfind(' ') + 1);
    EXPECT_LT(run(training(4, keys + "_overlap: true"))[exposed],
              0.6 * run(training(4, keys + "_overlap: false"))[exposed])
        << keys;
  }
}

Words on_h100(int hosts, const std::string& keys) {
  return {"fabric=infiniband-ndr", "sim.detail=loose",
          fmt::format("topology={{kind: rail, hosts: {}}}", hosts),
          "workload={kind: training, " + keys + "}"};
}

// NVIDIA's dgxc-benchmarking has these step times.
TEST(Training, TakesWhatNvidiaMeasured) {
  const std::tuple<int, const char*, double> runs[] = {
      {8, "context_parallel: 2, data_parallel: 4, global_batch: 128", 12.27},
      {64,
       "model: llama-3.1-70b, precision: fp8, tensor_parallel: 4, pipeline_parallel: 8, "
       "virtual_stages: 5, data_parallel: 2, global_batch: 128",
       9.86},
      {128,
       "model: gpt-3-175b, sequence: 2048, tensor_parallel: 4, pipeline_parallel: 8, "
       "virtual_stages: 6, data_parallel: 4, global_batch: 256",
       8.309}};
  for (const auto& [hosts, keys, seconds] : runs)
    EXPECT_NEAR(run(on_h100(hosts, keys))["/jobs/0/mean_ns"] / 1e9 / seconds, 1, 0.08) << keys;
}

TEST(Training, CollectivesTakeSmsFromTheComputeBesideThem) {
  const std::string keys = "layers: 4, fsdp: 16";
  const double alone = run(on_h100(16, keys + ", overlap: false"))["/jobs/0/compute_ns"];
  const Results beside = run(on_h100(16, keys));
  EXPECT_GT(beside["/jobs/0/compute_ns"], 1.01 * alone);
  EXPECT_LT(beside["/jobs/0/compute_ns"], alone * (1.1 + beside["/collectives/0/channels"] / 132));
}

TEST(Training, AGraphSparesTheWaitsForTheCpu) {
  const std::string keys = "model: mixtral-8x7b, layers: 1, data_parallel: 8, skew: 1";
  const double eager = run(
      on_h100(8, keys) + Words{"cpu={sync_time: 300us, launch_time: 100us}"})["/jobs/0/compute_ns"];
  EXPECT_NEAR(eager - run(on_h100(8, keys + ", cuda_graph: true"))["/jobs/0/compute_ns"], 3 * 400e3,
              50e3);
}

// A parameter takes 18 bytes, or 6 + 12 / d with the distributed optimiser.
TEST(Training, WarnsOfAJobThatWouldNotFit) {
  const std::string keys = "data_parallel: 8, sequence: 16";
  const Results whole = run(on_h100(8, keys + ", distributed_optimiser: false")),
                shared = run(on_h100(8, keys));
  EXPECT_NEAR(whole["/jobs/0/memory_bytes"] / 8.03e9, 18, 0.02);
  EXPECT_NEAR(shared["/jobs/0/memory_bytes"] / 8.03e9, 7.5, 0.02);
  EXPECT_THAT(whole.text("/run/warnings"),
              HasSubstr("would not fit: a GPU needs 134.7 GiB, and the h100 has 80 GiB"));
  EXPECT_THAT(shared.text("/run/warnings"), testing::Not(HasSubstr("would not fit")));
}

TEST(Training, AConfigFileIsItsPreset) {
  const ScratchFolder folder;
  folder.write(
      "config.json",
      R"({"model_type": "llama", "hidden_size": 4096, "intermediate_size": 14336, "num_hidden_layers": 32,
    "num_attention_heads": 32, "num_key_value_heads": 8, "vocab_size": 128256})");
  EXPECT_EQ(run(on_h100(8, "model: '" + folder.path().string() + "'")).essence(),
            run(on_h100(8, "model: llama-3.1-8b")).essence());
}

TEST(Training, DaysCountCheckpointsAndRestarts) {
  const auto forecast = [](const std::string& keys) {
    return run(on_h100(16,
                       "layers: 1, tokens: 1e14, switch_fit: 0, checkpoint_interval: 1000s, "
                       "restart_time: 500s, " +
                           keys) +
               Words{"link.medium=copper", "media.copper.fit=0"});
  };
  const Results healthy = forecast("host_fit: 0, checkpoint_time: 100s");
  const double days = 1e14 / healthy["/jobs/0/tokens_per_s"] / 86400;
  EXPECT_NEAR(healthy["/jobs/0/forecast/days"] / days, 1.1, 1e-4);
  // One of the 16 hosts fails every 3,600 s. With Poisson failures, an interval T takes (M +
  // R)(e^(T/M) - 1).
  const Results failing = forecast("host_fit: 6.25e7, checkpoint_time: 0s");
  EXPECT_NEAR(failing["/jobs/0/forecast/days"] / days,
              (3600 + 500) * std::expm1(1000 / 3600.0) / 1000, 0.005);
}

TEST(Training, ALostLinkCostsItsSimulatedRecoveryOrARestart) {
  const Results results =
      run(on_h100(64, "layers: 1, tokens: 1e12") +
          Words{"topology={kind: fat-tree, radix: 16}", "link.medium=pluggable"});
  const auto recovery = [&](int kind) {
    return results.json.at_pointer(fmt::format("/jobs/0/forecast/failures/{}/recovery_ns", kind));
  };
  EXPECT_EQ(results.text("/jobs/0/forecast/failures/1/kind"), "host link");
  EXPECT_TRUE(recovery(1).is_null());
  EXPECT_EQ(results.text("/jobs/0/forecast/failures/3/kind"), "fabric link");
  EXPECT_GT(recovery(3).as_double(), 0);
}

Results exchange(int hosts, const std::string& keys, const Words& more = {}) {
  return run(
      Words{"fabric=infiniband-ndr", fmt::format("topology={{kind: rail, hosts: {}}}", hosts),
            "workload={kind: experts, model: deepseek-v3, precision: fp8, skew: 1, " + keys + "}"} +
      more);
}

constexpr double kTokenThereAndBack = 7168 * (1 + 4 / 128.0) + 7168 * 2;

TEST(DeepEp, ATokenCrossesTheFabricOnceForEachServer) {
  const Results results = exchange(32, "sequence: 100");
  const double crossed = 32 * 100 * 3 * (1 - std::pow(0.75, 8)) * kTokenThereAndBack;
  EXPECT_NEAR((results["/totals/delivered_bytes"] - results["/totals/scale_up_bytes"]) / crossed, 1,
              1e-4);
}

TEST(DeepEp, LowLatencyHasAWriteForEachTokenAndExpert) {
  const Results results = exchange(16, "sequence: 16, dispatcher: deepep-low-latency");
  EXPECT_EQ(results["/totals/delivered_bytes"], 15 * 16 * 8 * kTokenThereAndBack);
  EXPECT_EQ(results["/totals/data_packets"], 16 * (16 * 8 / 2 * (2 + 4) + 2 * 8));
}

// DeepEP's README has 173 us and 314 us for 64 H800.
TEST(DeepEp, TakesWhatItsMakersMeasured) {
  const Results results = exchange(64, "sequence: 128, dispatcher: deepep-low-latency",
                                   {"server.rate=1.6Tb/s", "sim.detail=loose"});
  EXPECT_NEAR(results["/collectives/0/time_ns"] / 173e3, 1, 0.15);
  EXPECT_NEAR(results["/collectives/1/time_ns"] / 314e3, 1, 0.15);
}

TEST(DeepEp, ASkewSlowsIt) {
  // The time of 100 more tokens, which leaves out the fixed latency.
  const auto added = [](const std::string& skew) {
    const auto time = [&](int tokens) {
      return exchange(16, fmt::format("sequence: {}, dispatcher: deepep-low-latency", tokens),
                      {"workload.skew=" + skew})["/finish_ns"];
    };
    return time(128) - time(28);
  };
  EXPECT_NEAR(added("3") / added("1"), 3, 0.3);
}

TEST(DeepEp, RunsOnUnevenServersWhateverThePayload) {
  for (const std::string dispatcher : {"deepep", "deepep-low-latency"}) {
    const std::string keys =
        "sequence: 50, steps: 2, skew: 3, hosts: '0-4,8-9,16', dispatcher: " + dispatcher;
    const Results checked =
        exchange(24, "ranks: 8", {"workload={" + keys + "}", "sim.payload=true"});
    EXPECT_EQ(checked["/finish_ns"],
              exchange(24, "ranks: 8", {"workload={" + keys + "}"})["/finish_ns"]);
    EXPECT_TRUE(checked.json.at_pointer("/collectives/0/wrong").is_null());
  }
}

}  // namespace
}  // namespace weft::test
