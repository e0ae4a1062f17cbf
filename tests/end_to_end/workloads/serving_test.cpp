#include "end_to_end/workloads/small_model.h"

namespace weft::test {
namespace {

using testing::HasSubstr;

Words serving(const std::string& keys) {
  return kModel + Words{"topology={kind: star, hosts: 2}",
                        "workload={kind: inference, prompt: 128, prompt_spread: 0, " + keys + "}"};
}

TEST(Inference, AFirstTokenWaitsForPrefillItsCacheAndOneStep) {
  const double prefill_ns = 4 * kTokens * kLayerFlops / 1e3;
  const double cache = 4 * 2 * kTokens * 64 * 2;
  const double decode_ns = (2 * (kParameters - kEmbedding) + cache) / 500;
  const Results results = run(serving("requests: 1, request_rate: 1, memory_rate: 0.5TB/s"));
  EXPECT_EQ(results["/totals/delivered_bytes"], cache);
  EXPECT_NEAR(results["/jobs/0/mean_ns"], prefill_ns + decode_ns, 2'000);
  EXPECT_GT(run(serving("requests: 1, request_rate: 1") + Words{"link.rate=1G"})["/jobs/0/mean_ns"],
            cache * 8);
}

// Pollaczek and Khinchine: at half load, a request waits half a service time on average.
TEST(Inference, PoissonArrivalsQueueAsTheoryHasIt) {
  const double prefill_ns = 4 * kTokens * kLayerFlops / 1e3;
  const Results results = run(serving(fmt::format(
      "requests: 4000, output: 1, token_budget: 128, request_rate: {:.3f}", 0.5e9 / prefill_ns)));
  EXPECT_EQ(results["/jobs/0/count"], 4000);
  EXPECT_NEAR(results["/jobs/0/mean_ns"], 1.5 * prefill_ns, 0.1 * prefill_ns);
}

// Qwen3's tokens have 2,048 elements and 8 experts, and rank 0 holds a sixteenth of those.
TEST(Inference, OnlyReplicasWithARequestSendTokensToExperts) {
  const auto moved = [](int prompt) {
    return run(
        {"topology={kind: star, hosts: 16}",
         fmt::format("workload={{kind: inference, model: qwen3-30b-a3b, layers: 1, "
                     "tensor_parallel: 1, expert_parallel: 16, prefill_workers: 0, requests: 1, "
                     "request_rate: 1, prompt: {}, prompt_spread: 0, output: 1}}",
                     prompt)})["/totals/delivered_bytes"];
  };
  EXPECT_EQ(moved(128), 2 * 128 * 8 * 15 / 16 * 4096);
  EXPECT_NEAR(moved(1024) / (2 * 1024 * 15 * (1 - std::pow(15.0 / 16, 8)) * 4096), 1, 0.001);
}

// Each of 8 all-reduces sends 128 tokens of 512 bytes, in packets of 256 with headers of 32.
TEST(Inference, TwoGpusOfAMeshHaveOneLink) {
  const auto first_token = [](const char* mesh) {
    return run(serving("requests: 1, request_rate: 1, output: 1, tensor_parallel: 2") +
               Words{"server={gpus: 2, rate: 700G, header: 32}", mesh})["/jobs/0/mean_ns"];
  };
  EXPECT_NEAR(first_token("server.mesh=true") - first_token("server.mesh=false"),
              8 * 128 * 2 * 288 * 8 * (1 / 100.0 - 1 / 700.0), 10);
}

TEST(Inference, RefusesFaultsThatItsCallsWouldNotMeet) {
  for (const std::string fault :
       {"server.loss=0.1", "server.faults=[{gpu: 0, state: slow, rate: 1G}]"}) {
    EXPECT_THAT(refusal_of(serving("request_rate: 1, tensor_parallel: 2") +
                           Words{"server={gpus: 2, fabric: sue}", fault}),
                HasSubstr("would meet no fault"));
  }
}

Results one_h100(const std::string& keys) {
  return run({"fabric=infiniband-ndr", "topology={kind: star, hosts: 1}",
              "workload={kind: inference, prompt_spread: 0, " + keys + "}"});
}

// Llama 3.1 8B reads all but its embedding, and 128 KiB for each token of each request.
TEST(Inference, ATokenReadsTheWeightsAndTheBatchsCache) {
  for (const int batch : {1, 64}) {
    const std::string keys =
        fmt::format("requests: {}, request_rate: 1e9, prompt: 1024, output: 200", batch);
    const double bytes = 2 * (8.03e9 - 128256 * 4096) + batch * (1024 + 100) * 131072.0;
    EXPECT_NEAR(one_h100(keys + ", memory_rate: 2TB/s")["/jobs/0/token_p50_ns"] / (bytes / 2000), 1,
                0.03)
        << batch;
    const double gaps_ns = (32 * 9 + 2) * 3e3;
    EXPECT_NEAR(one_h100(keys)["/jobs/0/token_p50_ns"] / (bytes / (0.8 * 3350) + gaps_ns), 1, 0.05)
        << batch;
  }
}

// Its mean batch is counted from the iterations, apart from the requests' times.
TEST(Inference, QueuesByLittlesLaw) {
  const Results results = one_h100("requests: 3000, request_rate: 15, prompt: 256, output: 200");
  EXPECT_NEAR(results["/jobs/0/mean_batched"] / (15 * results["/jobs/0/request_mean_ns"] / 1e9), 1,
              0.05);
  EXPECT_NEAR(results["/jobs/0/output_tokens_per_s"] / (15 * 200), 1, 0.05);
}

TEST(Inference, ABudgetCutsPromptsSoThatTokensKeepComing) {
  const std::string keys = "requests: 50, request_rate: 2, prompt: 8192, token_budget: ";
  EXPECT_LT(one_h100(keys + "512")["/jobs/0/token_max_ns"],
            one_h100(keys + "8192")["/jobs/0/token_max_ns"] / 8);
}

TEST(Inference, TheCacheAndTheLimitBoundTheBatch) {
  const std::string keys = "requests: 200, request_rate: 1e9, prompt: 1, output: 1000";
  EXPECT_NEAR(one_h100(keys + ", max_batch: 10")["/jobs/0/mean_batched"], 10, 0.01);
  // Nine tenths of 20 GB, less 16.06 GB of weights, holds 14 requests.
  const Results small = run({"topology={kind: star, hosts: 1}", "gpu.memory=20GB",
                             "workload={kind: inference, prompt_spread: 0, " + keys + "}"});
  EXPECT_NEAR(small["/jobs/0/mean_batched"], 200.0 / 15, 0.2);
  EXPECT_THAT(one_h100("model: llama-3.1-70b, request_rate: 1, requests: 1").text("/run/warnings"),
              HasSubstr("would not fit"));
}

TEST(Inference, EveryLayoutServesEveryTokenInBothTimings) {
  for (const std::string layout :
       {"tensor_parallel: 2", "tensor_parallel: 4",
        "experts: 8, active_experts: 2, expert_parallel: 4, tensor_parallel: 2",
        "experts: 8, expert_parallel: 8", "experts: 8, expert_parallel: 2, prefill_workers: 0"}) {
    const Words job = kModel + Words{"topology={kind: star, hosts: 8}", "server.gpus=2",
                                     "workload={kind: inference, requests: 12, request_rate: 1e9, "
                                     "prompt: 300, output: 5, prompt_spread: 0, " +
                                         layout + "}"};
    const Results cycle = run(job),
                  loose = run(job + Words{"sim.detail=loose", "sim.packet_budget=0"});
    EXPECT_NEAR(cycle["/jobs/0/output_tokens_per_s"] * cycle["/jobs/0/finish_ns"] / 1e9, 12 * 5,
                1e-6)
        << layout;
    EXPECT_NEAR(loose["/jobs/0/request_mean_ns"] / cycle["/jobs/0/request_mean_ns"], 1, 0.1)
        << layout;
  }
}

}  // namespace
}  // namespace weft::test
