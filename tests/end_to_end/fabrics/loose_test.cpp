#include <gmock/gmock.h>

#include "end_to_end/flows.h"
#include "support/files.h"
#include "weft/core/random.h"

namespace weft::test {
namespace {

using testing::HasSubstr;

const Words kLoose{"sim.detail=loose"};
const Words kStarOf8{"topology={kind: star, hosts: 8}"};
const Words kTreeOf16{"topology={kind: fat-tree, hosts: 16, tiers: 2, radix: 8}"};

// Of InfiniBand at 800 Gb/s, with 42 bytes of headers on each 4,096.
constexpr double kGoodput = 800.0 * 4096 / 4138;

void expect_near_cycle(const Words& settings, double tolerance = 0.05) {
  const Results cycle = run(settings);
  const Results loose = run(settings + kLoose);
  EXPECT_NEAR(loose["/finish_ns"] / cycle["/finish_ns"], 1, tolerance) << settings.back();
  EXPECT_EQ(loose["/totals/delivered_bytes"], cycle["/totals/delivered_bytes"]);
}

TEST(Loose, AFlowPaysForItsHeaders) {
  EXPECT_NEAR(goodput(run(kStarOf8 + kLoose + Words{flows_between({{0, 1}}, "4GiB")})), kGoodput,
              0.1);
}

TEST(Loose, FlowsShareALinkEquallyAndLeaveTheRestToOthers) {
  // Three go to host 0, so host 1 has two thirds of its link left for host 4.
  const Results results =
      run(kStarOf8 + kLoose + Words{flows_between({{1, 0}, {2, 0}, {3, 0}, {1, 4}}, "1GiB")});
  for (const int flow : {0, 1, 2}) EXPECT_NEAR(goodput(results, flow), kGoodput / 3, 1);
  EXPECT_NEAR(goodput(results, 3), kGoodput * 2 / 3, 3);
  EXPECT_THAT(results.text("/run/warnings"), HasSubstr("waited for each other in the network"));
  EXPECT_THAT(results.text("/why/limits/0/place"), HasSubstr("to host0"));
}

TEST(Loose, SprayedFlowsShareALeafsUplinks) {
  const Results results =
      run(kLoose + Words{"topology={kind: fat-tree, hosts: 16, radix: 6, oversubscription: 2}",
                         flows_between({{0, 4}, {1, 8}, {2, 9}, {3, 12}}, "1GiB")});
  for (const int flow : {0, 1, 2, 3}) EXPECT_NEAR(goodput(results, flow), kGoodput / 2, 1);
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

TEST(Loose, NoRunBeatsItsIdeal) {
  RandomStream random({9});
  for (int round = 0; round < 20; ++round) {
    HostPairs pairs;
    while (pairs.size() < 12) {
      const auto source = static_cast<int>(random.below(16));
      pairs.emplace_back(source, (source + 1 + random.below(15)) % 16);
    }
    const std::uint64_t bytes = 1 + random.below(1 << 24);
    const Results results = run(kTreeOf16 + kLoose +
                                Words{round % 2 == 0 ? "fabric=roce" : "fabric=spectrum-x",
                                      flows_between(pairs, std::to_string(bytes))});
    EXPECT_LE(results["/why/ideal_ns"], results["/finish_ns"]);
    EXPECT_EQ(results["/totals/delivered_bytes"], static_cast<double>(12 * bytes));
  }
}

TEST(Loose, WarnsOfWhatItLeavesOut) {
  const Words ring = kTreeOf16 + kLoose + Words{"workload={kind: allreduce, size: 64MiB}"};
  EXPECT_EQ(run(ring).text("/run/warnings"), "[]");
  const std::pair<std::string, std::string> cases[] = {
      {"workload.size=64KiB", "packets, which matter"},
      {"link.length=2km", "windows and buffers"},
      {"fabric=tcp", "TCP"}};
  for (const auto& [setting, subject] : cases)
    EXPECT_THAT(run(ring + Words{setting}).text("/run/warnings"),
                HasSubstr("not model " + subject));
}

TEST(Loose, RefusesWhatItDoesNotFollow) {
  const ScratchFolder folder;
  const std::string file = folder.write("s.yaml",
                                        "weft: 1\nfabric: spectrum-x\nsim: {detail: loose}\n"
                                        "topology: {kind: fat-tree, hosts: 16, radix: 8}\n"
                                        "workload: {kind: permutation, size: 64MiB}\n");
  const std::pair<std::string, std::string> cases[] = {
      {"link.loss=1e-4", "link.loss"},
      {"link.overrides=[{between: [leaf0, spine0], loss: 1%}]",
       "the loss that some cables have; take it out of link.overrides"},
      {"sim.payload=true", "sim.payload"},
      {"nic.window=16", "nic.window"},
      {"nic.congestion=dcqcn", "nic.congestion"},
      {"switch.buffer=16MB", "switch.buffer"},
      {"switch.routing=flowlet", "flowlet routing"},
      {"host={kind: pcie, gpudirect: false}", "host.gpudirect"},
      {"faults=[{at: 10us, link: [leaf0, spine0], state: down}]", "faults"}};
  for (const auto& [setting, subject] : cases) {
    const Outcome outcome = weft({"run", file, "--set", setting});
    EXPECT_EQ(outcome.status, 2) << setting;
    EXPECT_THAT(outcome.err, HasSubstr("loose timing does not model " + subject));
  }
  const Results idle =
      run_file(file, {"link.loss=0", "faults=[]", "sim.payload=false", "nic.congestion=telemetry"});
  EXPECT_EQ(idle.essence(), run_file(file).essence());
  EXPECT_EQ(run_file(folder.write("again.json", idle.text("/config"))).essence(), idle.essence());
}

// Results of release 0.1 list every key, whether it was followed or not.
TEST(Loose, RunsAConfigThatListsEveryKey) {
  const std::string file = source_path("tests/fixtures/results/loose-config.json");
  EXPECT_NEAR(goodput(run_file(file)), 400 * 4096.0 / 4178, 0.2);
  EXPECT_EQ(weft({"run", file, "--set", "nic.window=16"}).status, 2);
  EXPECT_EQ(weft({"run", file, "--set", "link.loss=1%"}).status, 2);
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
