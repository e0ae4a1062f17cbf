#include <fmt/format.h>
#include <gmock/gmock.h>

#include <boost/json/serialize.hpp>

#include "end_to_end/program.h"
#include "support/files.h"

namespace weft::test {
namespace {

using testing::HasSubstr;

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
      {"{kind: training, ranks: 2, skew: 2}", "skew: has no meaning without expert parallelism"},
      {"{kind: training, ranks: 2, sequence_parallel: true}", "without tensor parallelism"},
      {"{kind: training, ranks: 2, distributed_optimiser: true}", "has no meaning under FSDP"},
      {"{kind: training, tensor_paralel: 2}", "did you mean tensor_parallel?"},
      {"{kind: training, model: lama-3.1-8b}", "did you mean llama-3.1-8b?"},
      {"{kind: training, ranks: 2, virtual_stages: 2}", "no pipeline to interleave"},
      {"{kind: training, pipeline_parallel: 2, virtual_stages: 2, micro_batches: 3}",
       "a multiple of 2 micro-batches"},
      {"{kind: training, ranks: 2, global_batch: 3}", "times 2, the sequences"},
      {"{kind: training, ranks: 3, context_parallel: 3}", "must divide the sequence"},
      {"{kind: training, ranks: 2, restart_time: 1s}", "restart_time: has no meaning"},
      {"{kind: training, ranks: 2, tokens: 1e9}", "set link.medium"},
      {"{kind: experts, ranks: 2}", "must divide the model's 1 expert"},
      {"{kind: experts, ranks: 2, experts: 2, dispatcher: deepep-low-latency}",
       "its buffers hold 1024 tokens"},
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
