#include <gmock/gmock.h>

#include "end_to_end/flows.h"
#include "support/files.h"
#include "weft/core/random.h"

namespace weft::test {
namespace {

using testing::HasSubstr;

const Words kLoose{"sim.detail=loose"};
const Words kSampled = kLoose + Words{"sim.packet_budget=0"};
const Words kStarOf8{"topology={kind: star, hosts: 8}"};
const Words kTreeOf16{"topology={kind: fat-tree, hosts: 16, tiers: 2, radix: 8}"};

// Of InfiniBand at 800 Gb/s, with 42 bytes of headers on each 4,096.
constexpr double kGoodput = 800.0 * 4096 / 4138;

void expect_near_cycle(const Words& settings, double tolerance = 0.05) {
  const Results cycle = run(settings);
  const Results loose = run(settings + kSampled);
  EXPECT_NEAR(loose["/finish_ns"] / cycle["/finish_ns"], 1, tolerance) << settings.back();
  EXPECT_NEAR(loose["/totals/delivered_bytes"] / cycle["/totals/delivered_bytes"], 1, 1e-3);
}

TEST(Loose, AFlowPaysForItsHeaders) {
  EXPECT_NEAR(goodput(run(kStarOf8 + kLoose + Words{flows_between({{0, 1}}, "4GiB")})), kGoodput,
              0.1);
}

TEST(Loose, FlowsShareALinkEquallyAndLeaveTheRestToOthers) {
  // Three go to host 0, so host 1 has two thirds of its link left for host 4.
  const Results results =
      run(kStarOf8 + kSampled + Words{flows_between({{1, 0}, {2, 0}, {3, 0}, {1, 4}}, "1GiB")});
  for (const int flow : {0, 1, 2}) EXPECT_NEAR(goodput(results, flow), kGoodput / 3, 1);
  EXPECT_NEAR(goodput(results, 3), kGoodput * 2 / 3, 3);
  EXPECT_THAT(results.text("/run/warnings"), HasSubstr("congestion decides"));
  EXPECT_THAT(results.text("/why/limits/0/place"), HasSubstr("to host0"));
}

TEST(Loose, SprayedFlowsShareALeafsUplinks) {
  const Results results =
      run(kSampled + Words{"topology={kind: fat-tree, hosts: 16, radix: 6, oversubscription: 2}",
                           flows_between({{0, 4}, {1, 8}, {2, 9}, {3, 12}}, "1GiB")});
  for (const int flow : {0, 1, 2, 3}) EXPECT_NEAR(goodput(results, flow), kGoodput / 2, 8);
}

TEST(Loose, PcieLimitsAFlow) {
  const Results results = run(
      kStarOf8 + kLoose +
      Words{"host.kind=pcie", "pcie={generation: 4, lanes: 16}", flows_between({{0, 1}}, "1GiB")});
  EXPECT_NEAR(goodput(results), 256.0 * 128 / 130 * 256 / 280, 0.5);
  EXPECT_EQ(results.text("/why/limits/0/resource"), "pcie");
}

TEST(Loose, ARingWithFewChunksInFlightIsBoundByLatency) {
  expect_near_cycle(
      kStarOf8 +
          Words{"workload={kind: allreduce, size: 16MiB, chunk: 32KiB, chunks_in_flight: 2}"},
      0.1);
}

TEST(Loose, HashedFlowsCollideAsTheyDoInCycles) {
  for (const std::string seed : {"1", "2", "3"}) {
    expect_near_cycle(
        kTreeOf16 + Words{"fabric=roce-pfc", "workload={kind: permutation, size: 8MiB}",
                          "sim.seed=" + seed},
        0.1);
  }
}

struct LooseOnEachFabric : testing::TestWithParam<std::string> {};

TEST_P(LooseOnEachFabric, CollectivesTakeAsLongAsInCycles) {
  for (const std::string kind : {"allreduce", "allgather", "alltoall", "broadcast"}) {
    expect_near_cycle(kTreeOf16 + Words{"fabric=" + GetParam(),
                                        "workload={size: 32MiB, library: none}",
                                        "workload.kind=" + kind});
  }
}

INSTANTIATE_TEST_SUITE_P(Loose, LooseOnEachFabric,
                         testing::Values("infiniband", "spectrum-x", "ultra-ethernet",
                                         "scheduled"));

TEST(Loose, SharpTakesAsLongAsInCycles) {
  for (const std::string kind : {"allreduce", "reduce", "reducescatter", "broadcast"})
    expect_near_cycle(kTreeOf16 + Words{"workload={size: 16MiB, algorithm: sharp, library: none}",
                                        "workload.kind=" + kind});
}

TEST(Loose, ServersTakeAsLongAsInCycles) {
  for (const std::string algorithm : {"ring", "hierarchical", "sharp"}) {
    expect_near_cycle({"topology={kind: rail, hosts: 16}",
                       "workload={kind: allreduce, size: 128MiB, library: none}",
                       "workload.algorithm=" + algorithm});
  }
}

TEST(Loose, NcclTakesAsLongAsInCycles) {
  for (const std::string kind : {"allreduce", "allgather", "alltoall"}) {
    expect_near_cycle(
        {"topology={kind: rail, hosts: 16}", "workload.size=32MiB", "workload.kind=" + kind}, 0.1);
  }
}

// Each hop of a chain has many channels' messages, whose packets interleave.
TEST(Loose, MessagesThatShareALinkEndTogether) {
  for (const std::string kind : {"broadcast", "reduce"})
    expect_near_cycle(
        kStarOf8 + Words{"fabric=infiniband-ndr", "workload.size=16MiB", "workload.kind=" + kind});
}

TEST(Loose, WarnsWhereItCannotAffordToTimeSingleMessages) {
  const Words chain = kStarOf8 + Words{"workload={kind: reduce, size: 16MiB}"};
  EXPECT_THAT(run(chain + kSampled).text("/run/warnings"), HasSubstr("single messages"));
  EXPECT_EQ(run(chain + kLoose)["/finish_ns"], run(chain)["/finish_ns"]);
}

TEST(Loose, RandomRunsWithinTheBudgetAreNearThoseOfTheCycleModels) {
  RandomStream random({19});
  const auto one_of = [&](const Words& words) { return words[random.below(words.size())]; };
  for (int round = 0; round < 40; ++round) {
    const Words settings =
        kTreeOf16 +
        Words{"fabric=" + one_of({"infiniband", "infiniband-edr", "roce-pfc", "ultra-ethernet"}),
              "workload.kind=" + one_of({"allreduce", "reducescatter", "broadcast", "alltoall"}),
              "workload.size=" + one_of({"64KiB", "4MiB", "16MiB"}),
              "workload.library=" + one_of({"nccl", "none"}),
              one_of({"sim.seed=2", "server.gpus=4", "host.kind=pcie"})};
    EXPECT_NEAR(run(settings + kLoose)["/finish_ns"] / run(settings)["/finish_ns"], 1, 0.05)
        << testing::PrintToString(settings);
  }
}

TEST(Loose, NoRunBeatsItsIdeal) {
  RandomStream random({9});
  for (int round = 0; round < 20; ++round) {
    HostPairs pairs;
    while (pairs.size() < 12) {
      const auto source = static_cast<int>(random.below(16));
      pairs.emplace_back(source, (source + 1 + random.below(15)) % 16);
    }
    const std::uint64_t bytes = 1 + random.below(1 << 24);
    const Results results = run(kTreeOf16 + kSampled +
                                Words{round % 2 == 0 ? "fabric=roce" : "fabric=spectrum-x",
                                      flows_between(pairs, std::to_string(bytes))});
    EXPECT_LE(results["/why/ideal_ns"], results["/finish_ns"]);
    EXPECT_EQ(results["/totals/delivered_bytes"], static_cast<double>(12 * bytes));
  }
}

TEST(Loose, AContendedOrHarmedRunWithinItsBudgetIsThatOfTheCycleModels) {
  const Words ring = kTreeOf16 + Words{"fabric=spectrum-x",
                                       "workload={kind: allreduce, size: 16MiB, library: none}"};
  EXPECT_EQ(run(ring + kLoose)["/detail/simulated_packets"], 0);
  for (const std::string setting :
       {"workload={kind: incast, size: 1MiB}", "link.loss=1e-3", "nic.window=16", "link.length=2km",
        "switch.routing=flowlet", "workload.size=64KiB",
        "faults=[{at: 10us, link: [leaf0, spine0], state: down}]"}) {
    const Words changed =
        setting.starts_with("workload=") ? kTreeOf16 + Words{setting} : ring + Words{setting};
    const Results cycle = run(changed), loose = run(changed + kLoose);
    EXPECT_EQ(loose["/finish_ns"], cycle["/finish_ns"]) << setting;
    EXPECT_EQ(loose["/detail/simulated_packets"], cycle["/totals/data_packets"]) << setting;
  }
}

// 16 packets in flight, for a round trip of 40 us.
TEST(Loose, ASampleShowsAWindow) {
  const Results results =
      run(kStarOf8 + kSampled +
          Words{"link.latency=10us", "nic.window=16", flows_between({{0, 1}}, "4GiB")});
  EXPECT_NEAR(goodput(results), 16 * 4096 * 8 / 41.5e3, 0.5);
  EXPECT_EQ(results["/detail/reused_packets"], 1 << 20);
  EXPECT_LT(results["/detail/simulated_packets"], 1 << 18);
}

TEST(Loose, SamplesShowCongestionControlAndLoss) {
  expect_near_cycle(kStarOf8 + Words{"fabric=roce", flows_between({{1, 0}, {2, 0}}, "64MiB")});
  expect_near_cycle(
      kStarOf8 + Words{"fabric=roce", "link.loss=1e-3", flows_between({{1, 0}}, "256MiB")}, 0.1);
}

// Four flows share a leaf's two uplinks.
TEST(Loose, BurstsShareWhatAFaultLeaves) {
  const Words flows =
      kSampled +
      Words{"topology={kind: fat-tree, hosts: 8, tiers: 2, radix: 6, oversubscription: 2}",
            flows_between({{0, 4}, {1, 5}, {2, 6}, {3, 7}}, "1GB")};
  const double alone_ns = 4 * 8e9 / kGoodput;  // over one uplink
  const std::pair<std::string, double> cases[] = {
      {"at: 0us, state: down", alone_ns},
      {"at: 10ms, state: down", alone_ns - 10e6},
      {"at: 10ms, state: down, for: 4ms", alone_ns / 2 + 2e6},
      {"at: 0us, state: slow, rate: 50%", alone_ns / 1.5}};
  for (const auto& [fault, finish_ns] : cases) {
    const Results results = run(flows + Words{"faults=[{switch: spine0, " + fault + "}]"});
    EXPECT_NEAR(results["/finish_ns"] / finish_ns, 1, 0.02) << fault;
    EXPECT_EQ(results["/totals/delivered_bytes"], 4e9);
  }
}

TEST(Loose, SamplesShowWhatAnOutageCosts) {
  for (const std::string fabric : {"infiniband", "roce", "spectrum-x", "ultra-ethernet"}) {
    for (const std::string fault :
         {"link: [host0, leaf0], for: 300us", "switch: 'spine*', share: 50%"})
      expect_near_cycle(kTreeOf16 + Words{"fabric=" + fabric, flows_between({{0, 4}}, "64MiB"),
                                          "faults=[{at: 200us, state: down, " + fault + "}]"},
                        0.1);
  }
}

TEST(Loose, AHostThatStaysCutOffIsNamed) {
  const ScratchFolder folder;
  const Outcome outcome =
      weft({"run", folder.write("s.yaml",
                                "weft: 1\nsim: {detail: loose, packet_budget: 0}\ntopology: {kind: "
                                "fat-tree, hosts: 16, radix: 8}\n"
                                "workload: {kind: permutation, size: 64MiB}\nfaults: [{at: 9us, "
                                "link: [host3, leaf0], state: down}]\n")});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.out + outcome.err, HasSubstr("host3"));
}

TEST(Loose, ReplayedAndFoldedCallsTakeAsLongAsInCycles) {
  for (const std::string split :
       {"tensor_parallel: 8",
        "tensor_parallel: 4, pipeline_parallel: 2, data_parallel: 2, micro_batches: 2",
        "tensor_parallel: 2, context_parallel: 2, data_parallel: 4",
        "experts: 16, active_experts: 2, data_parallel: 16"}) {
    expect_near_cycle({"fabric=infiniband-ndr", "topology={kind: rail, hosts: 16}",
                       "workload={kind: training, layers: 2, hidden: 1024, feed_forward: 2048, "
                       "vocabulary: 1024, sequence: 2048, " +
                           split + "}"});
  }
}

TEST(Loose, AFewStepsGiveALongRingsPace) {
  const Words ring{"topology={kind: rail, hosts: 72}",
                   "workload={kind: allgather, size: 72MiB, algorithm: ring}"};
  const Results stepwise = run(ring), paced = run(ring + kSampled);
  EXPECT_NEAR(paced["/finish_ns"] / stepwise["/finish_ns"], 1, 0.03);
  EXPECT_NEAR(paced["/detail/reused_packets"] / stepwise["/totals/data_packets"], 1, 0.03);
}

TEST(Loose, RefusesWhatItCannotFollow) {
  const ScratchFolder folder;
  const std::string file =
      folder.write("s.yaml",
                   "weft: 1\nfabric: spectrum-x\nsim: {detail: loose, packet_budget: 1000}\n"
                   "topology: {kind: fat-tree, hosts: 16, radix: 8}\n"
                   "workload: {kind: permutation, size: 64MiB}\n");
  const std::pair<std::string, std::string> cases[] = {
      {"sim.payload=true", "does not model sim.payload"},
      {"switch.routing=flowlet", "for flowlet routing, loose timing must simulate every packet"},
      {"host={kind: pcie, gpudirect: false}", "raise sim.packet_budget"}};
  for (const auto& [setting, cause] : cases) {
    const Outcome outcome = weft({"run", file, "--set", setting});
    EXPECT_EQ(outcome.status, 2) << setting;
    EXPECT_THAT(outcome.err, HasSubstr(cause));
  }
  const Results idle =
      run_file(file, {"link.loss=0", "faults=[]", "sim.payload=false", "nic.congestion=telemetry"});
  EXPECT_EQ(idle.essence(), run_file(file).essence());
  for (const Results& results : {idle, run_file(file, {"nic.window=16"})})
    EXPECT_EQ(run_file(folder.write("again.json", results.text("/config"))).essence(),
              results.essence());
}

// Results of release 0.1 list every key, whether it was followed or not.
TEST(Loose, RunsAConfigThatListsEveryKey) {
  const std::string file = source_path("tests/fixtures/results/loose-config.json");
  EXPECT_NEAR(goodput(run_file(file)), 400 * 4096.0 / 4178, 0.2);
}

TEST(Loose, WritesTheSameFilesAndRefusesProbesOfPackets) {
  const ScratchFolder folder;
  const Words command{"run", source_path("platforms/examples/training.yaml"), "--set", kLoose[0]};
  ASSERT_EQ(
      weft(command + Words{"--out", folder.path(), "--trace", folder.path() / "trace"}).status, 0);
  for (const char* file : {"results.json", "flows.csv", "counters.csv", "report.html", "trace"})
    EXPECT_NE(read_file(folder.path() / file), "") << file;
  const Outcome refused = weft(command + Words{"--pcap", folder.path() / "pcap"});
  EXPECT_EQ(refused.status, 2);
  EXPECT_THAT(refused.err, HasSubstr("--pcap: it needs packets"));
}

}  // namespace
}  // namespace weft::test
