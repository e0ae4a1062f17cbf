#include <gmock/gmock.h>

#include <boost/json/parse.hpp>

#include "end_to_end/flows.h"
#include "end_to_end/shell.h"

namespace weft::test {
namespace {

using testing::HasSubstr;

const Words kPcie{"host.kind=pcie"};
const Words kPcieFlow = kPcie + Words{"topology.kind=direct", flows_between({{0, 1}}, "64MiB")};

TEST(Pcie, Gen5CapsAn800GPortAndIsNamed) {
  const Results capped = run(kPcieFlow + Words{"pcie.generation=5"});
  EXPECT_NEAR(goodput(capped), 512.0 * 128 / 130 * 256 / 280, 2);
  EXPECT_EQ(capped.text("/limit/resource"), "pcie");
  for (const Words& enough : {Words{}, Words{"pcie={generation: 5, lanes: 32}"}}) {
    const Results free = run(kPcieFlow + enough);
    EXPECT_NEAR(goodput(free), 800.0 * 4096 / 4138, 6);
    EXPECT_FALSE(free.json.as_object().contains("limit"));
  }
}

TEST(Pcie, OneTranslationMissAtATimeMovesEightPagesARead) {
  const double ceiling = 8.0 * 8 * 4096 / (2 * 245 + 90);
  EXPECT_NEAR(goodput(run(kPcieFlow + Words{"host.page_size=4KiB", "nic.cache_misses=1"})),
              0.9 * ceiling, 0.1 * ceiling);
}

TEST(Pcie, ASlowReceiverPushesBackWithoutADrop) {
  for (const std::string fabric : {"infiniband", "roce-pfc"}) {
    const Results results =
        run(kPcie + Words{"fabric=" + fabric, "topology={kind: star, hosts: 3}",
                          "workload={kind: incast, size: 8MiB}", "host.memory_rate=200G"});
    EXPECT_NEAR(results["/finish_ns"], 8.0 * (16 << 20) / 200, 15'000);
    EXPECT_EQ(results["/totals/drops"], 0);
    EXPECT_EQ(results["/totals/pauses"] > 0, fabric == "roce-pfc");
    EXPECT_EQ(results.text("/limit/resource") + " " + results.text("/limit/place"), "memory host0");
  }
}

TEST(Pcie, StagingAddsOneChunksCopyToAFlow) {
  const double added =
      run(kPcieFlow + Words{"host.gpudirect=false"})["/finish_ns"] - run(kPcieFlow)["/finish_ns"];
  EXPECT_NEAR(added, 5000 + 8.0 * (512 << 10) / (944.0 * 256 / 272), 500);
  EXPECT_NEAR(goodput(run(kPcieFlow + Words{"host={gpudirect: false, staging_rate: 100G}"})), 100,
              1);
}

TEST(Pcie, MessageRateFallsOnceQueuePairsOutgrowTheCache) {
  const Words small =
      kPcie + Words{"topology.kind=direct", flows_between(HostPairs(400, {0, 1}), "64")};
  const Results thrashing = run(small + Words{"nic.queue_pair_cache=100"});
  EXPECT_GT(thrashing["/finish_ns"], 400.0 / 4 * (2 * 245 + 90));
  EXPECT_EQ(thrashing.text("/limit/resource"), "cache");
  EXPECT_LT(run(small + Words{"nic.queue_pair_cache=400"})["/finish_ns"], 400 * 50 + 3000);
}

TEST(Pcie, BuiltInWorkloadsGiveTheSameBitsThroughRingsWithOrWithoutLookahead) {
  // Without GPUDirect the tuner could pick another protocol, and so another order of sums.
  const Words base{"topology={kind: fat-tree, hosts: 8}", "workload.nccl.protocol=simple",
                   "workload={kind: allreduce, size: 300KiB}", "sim.payload=true"};
  for (const Words& variant :
       {Words{"link.loss=0.005"}, Words{"workload.algorithm=sharp"}, Words{"fabric=roce-pfc"},
        Words{"fabric=tcp"}, Words{"fabric=ultra-ethernet", "workload.algorithm=sharp"},
        Words{"fabric=spectrum-x", "topology.planes=2"},
        Words{"topology.planes=2", "host.nics=2"}}) {
    const std::string digest = run(base + variant).text("/collectives/0/digest");
    for (const char* path : {"host.gpudirect=true", "host.gpudirect=false"}) {
      const Words settings = base + variant + kPcie + Words{path};
      const Results results = run(settings);
      EXPECT_EQ(results.text("/collectives/0/digest"), digest) << variant[0];
      EXPECT_EQ(results.essence(), run(settings + Words{"sim.lookahead=false"}).essence())
          << variant[0];
      EXPECT_EQ(results.essence(false), run(settings + Words{"sim.payload=false"}).essence(false))
          << variant[0];
    }
  }
}

TEST(OwnPolicies, HaveKeysThatActOrAreRefused) {
  const std::string command = quoted_word(OWN_POLICIES_PROGRAM) + " run --json " +
                              quoted_word(source_path("examples/own-policies.yaml"));
  const auto with = [&](const std::string& setting) {
    return Results{boost::json::parse(shell(command + " --set " + setting).out)};
  };
  EXPECT_GT(with("halving.factor=1")["/totals/trims"],
            2 * with("halving.factor=0.5")["/totals/trims"]);
  EXPECT_NE(with("bursts.packets=64").essence(), with("bursts.packets=1").essence());
  EXPECT_EQ(with("bursts.packets=3")["/config/bursts/packets"], 3);
  EXPECT_THAT(shell(command + " --set halving.factor=2").err, HasSubstr("halving.factor: "));
  EXPECT_THAT(shell(command + " --set nic.congestion=nscc").err,
              HasSubstr("no meaning unless nic.congestion is halving"));
  EXPECT_THAT(shell(quoted_word(OWN_POLICIES_PROGRAM) + " describe bursts").out,
              HasSubstr("in a row"));
}

// 128 KiB of buffer is 2,048 credits, and a full packet takes 65.
TEST(OwnPlatform, RecoversItsLossAndTracesCredits) {
  const ScratchFolder folder;
  const Outcome outcome =
      shell("cd " + quoted_word(folder.path()) + " && " + quoted_word(OWN_PLATFORM_PROGRAM));
  EXPECT_EQ(outcome.status, 0) << outcome.out;
  EXPECT_THAT(
      read_file(folder.path() / "own-platform.vcd"),
      AllOf(HasSubstr("queued_bytes"), HasSubstr("b100000000000 "), HasSubstr("b11110111111 ")));
}

}  // namespace
}  // namespace weft::test
