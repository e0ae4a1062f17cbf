#include <fmt/format.h>
#include <gmock/gmock.h>

#include <set>

#include "end_to_end/flows.h"
#include "support/files.h"
#include "weft/core/random.h"

namespace weft::test {
namespace {

using testing::HasSubstr;

const Words kPayload = {"sim.payload=true"};

Words collective(const std::string& kind, const std::string& algorithm, const std::string& size) {
  return {fmt::format("workload={{kind: {}, algorithm: {}, size: {}}}", kind, algorithm, size)};
}

Words rails(int servers) {
  return {"fabric=infiniband-ndr", fmt::format("topology={{kind: rail, hosts: {}}}", 8 * servers)};
}

TEST(Algorithms, AnyKindOnAnyGroupAndFabricGivesTheRightBits) {
  const char* kinds[] = {"allreduce", "allreduce", "reducescatter", "allgather",
                         "reduce",    "broadcast", "alltoall",      "sendrecv"};
  const char* algorithms[] = {"ring", "tree", "halving-doubling", "hierarchical", "sharp"};
  const char* fabrics[] = {"infiniband",     "roce",      "roce-pfc", "spectrum-x",
                           "ultra-ethernet", "scheduled", "tcp"};
  const char* groups[] = {"all", "all", "11,0,5", "3", "2-8", "8-11,0-3"};
  RandomStream random(Seed{5});
  const auto any = [&](const auto& choices) { return choices[random.below(std::size(choices))]; };
  for (int round = 0; round < 120; ++round) {
    const Words scenario =
        kPayload +
        collective(any(kinds), any(algorithms), any(std::array{"0", "6", "5000", "200006"})) +
        Words{"topology={kind: fat-tree, hosts: 12}",
              "workload.type=bf16",
              fmt::format("fabric={}", any(fabrics)),
              fmt::format("workload.hosts={}", any(groups)),
              fmt::format("server.gpus={}", any(std::array{1, 2, 4, 5})),
              fmt::format("link.loss={}", any(std::array{0.0, 0.002}))} +
        (round % 3 == 0 ? Words{"workload.library=none"} : Words{});
    SCOPED_TRACE(testing::PrintToString(scenario));
    const Results results = run(scenario);
    EXPECT_EQ(results["/collectives/0/wrong"], 0);
    if (round % 4 == 0) {
      EXPECT_EQ(results.essence(false),
                run(scenario + Words{"sim.lookahead=false", "sim.payload=false"}).essence(false));
    }
  }
}

TEST(Algorithms, DifferInTheirRoundingButNotInExactSums) {
  std::set<std::string> of_floats;
  std::set<std::string> of_integers;
  for (const char* algorithm : {"ring", "tree", "halving-doubling", "hierarchical", "sharp"}) {
    const Words scenario = rails(3) + collective("allreduce", algorithm, "512KiB") + kPayload;
    const Results results = run_bound(scenario);
    EXPECT_EQ(results.text("/collectives/0/algorithm"), algorithm);
    of_floats.insert(results.text("/collectives/0/digest"));
    of_integers.insert(
        run_bound(scenario + Words{"workload.type=int32"}).text("/collectives/0/digest"));
  }
  EXPECT_EQ(of_floats.size(), 5U);
  EXPECT_EQ(of_integers.size(), 1U);
}

TEST(Algorithms, OverheadIsPaidOnceACallAndOnceAStep) {
  const std::pair<const char*, int> steps_among_16[] = {
      {"ring", 30}, {"halving-doubling", 8}, {"tree", 8}};
  for (const auto& [algorithm, steps] : steps_among_16) {
    const Words scenario =
        collective("allreduce", algorithm, "64") + Words{"topology={kind: star, hosts: 16}"};
    const double slow = run_bound(
        scenario + Words{"workload={launch_overhead: 7us, message_overhead: 100us}"})["/finish_ns"];
    EXPECT_NEAR(slow - run_bound(scenario)["/finish_ns"], 7'000 + 100'000 * steps, 100)
        << algorithm;
  }
}

TEST(Algorithms, OneThatCannotRunIsAnnouncedAndWhatRanIsNamed) {
  const std::array<const char*, 4> cases[] = {
      {"allgather", "tree", "ring", "tree has no allgather"},
      {"alltoall", "sharp", "pairwise", "sharp has no alltoall"},
      {"allreduce", "hierarchical", "ring", "several leaves"}};
  for (const auto& [kind, asked, ran, reason] : cases) {
    const Results results =
        run_bound(collective(kind, asked, "4KiB") + Words{"topology={kind: star, hosts: 4}"});
    EXPECT_EQ(results.text("/collectives/0/algorithm"), ran);
    EXPECT_THAT(results.text("/run/warnings/0"), HasSubstr(reason));
    const Results by_default =
        run(collective(kind, asked, "4KiB") + Words{"topology={kind: star, hosts: 4}"});
    EXPECT_THAT(by_default.text("/run/warnings/0"),
                HasSubstr(fmt::format("NCCL has no {} {}", asked, kind)));
  }
}

TEST(Algorithms, BenchAnnouncesATreeThatIsLost) {
  const Outcome outcome =
      weft({"bench", "allreduce", "--algorithm", "sharp", "--hosts", "4", "-b", "1M", "-e", "1M",
            "--set", "faults=[{at: 1us, link: [host1, '*'], state: down, for: 10us}]"});
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.err, HasSubstr("fell back from sharp to ring"));
}

TEST(Algorithms, ATreeLostOnOneRailCostsNoDataInAnyCall) {
  for (const int at : {2, 9}) {
    const Words scenario = {
        "topology={kind: rail, hosts: 8, rails: 2, radix: 8}",
        "workload.jobs=[{kind: allreduce, algorithm: sharp, size: 512KiB, steps: 4}]",
        "workload.library=none",
        fmt::format("faults=[{{at: {}us, link: [host5, '*'], state: down, for: 10us}}]", at)};
    const Results results = run(scenario + kPayload);
    EXPECT_THAT(results.text("/fallbacks/0"), HasSubstr("lost its aggregation tree"));
    EXPECT_EQ(results["/collectives/0/calls"], 4);
    EXPECT_EQ(results["/collectives/0/wrong"], 0);
    EXPECT_EQ(results.essence(false), run(scenario + Words{"sim.lookahead=false"}).essence(false));
  }
}

TEST(Algorithms, AnAllToAllFillsEveryLink) {
  const Results results =
      run_bound(collective("alltoall", "ring", "16MiB") + Words{"topology={kind: star, hosts: 8}"});
  EXPECT_EQ(results["/totals/delivered_bytes"], 7 * 16_MiB);
  EXPECT_GT(results["/collectives/0/busbw_GBps"], 93);
  EXPECT_LT(results["/collectives/0/busbw_GBps"], 99);
}

TEST(Algorithms, ARingInTheTopologysOrderSparesTheUplinks) {
  const Words scenario = collective("allreduce", "ring", "8MiB") +
                         Words{"topology={kind: fat-tree, hosts: 8, radix: 5, oversubscription: 4}",
                               "workload.hosts=0,4,1,5,2,6,3,7"};
  EXPECT_LT(run_bound(scenario)["/collectives/0/busbw_GBps"], 25);
  EXPECT_GT(
      run_bound(scenario + Words{"workload.ring_order=topology"})["/collectives/0/busbw_GBps"], 93);
}

TEST(Algorithms, OverlappingGroupsListedOutOfOrderComplete) {
  const Results results =
      run(kPayload + Words{"topology={kind: star, hosts: 8}",
                           "workload.collectives=[{job: a, kind: allreduce, size: 1MiB, hosts: "
                           "4-7}, {job: a, kind: allgather, size: 1MiB, hosts: '7,0-6'}]"});
  EXPECT_EQ(results["/collectives/1/wrong"], 0);
  EXPECT_GT(results["/collectives/1/time_ns"], results["/collectives/0/time_ns"]);
}

TEST(Algorithms, ThirteenGigabytesAreCountedExactly) {
  const Results results =
      run_bound(collective("allgather", "ring", "13GB") + Words{"topology.kind=direct"});
  EXPECT_EQ(results["/totals/delivered_bytes"], 13e9);
}

// Measured on B200 servers with eight NDR rails: 388.3 to 389.3 GB/s.
TEST(Servers, ARingOverEightRailsMatchesTheMeasuredBusBandwidth) {
  for (const int servers : {4, 5}) {
    EXPECT_NEAR(run_bound(rails(servers) +
                          collective("allreduce", "ring", "40MiB"))["/collectives/0/busbw_GBps"],
                389, 0.05 * 389);
  }
  EXPECT_NEAR(run_bound(rails(4) + collective("allreduce", "ring", "8MiB") +
                        Words{"workload.channels=1"})["/collectives/0/busbw_GBps"],
              49, 1);
}

TEST(Servers, ScaleUpLinksFollowTheirArithmeticAndAreShared) {
  const Words server = {"topology={kind: star, hosts: 4}",
                        "server={gpus: 4, rate: 3.6Tb/s, latency: 1us}", "sim.payload=true"};
  const double on_wire_ns = 9e6 * 8 * (256 + 32) / 256 / 3600;
  const Results one = run(server + Words{flows_between({{1, 0}}, "9MB")});
  EXPECT_NEAR(one["/finish_ns"], 2'000 + on_wire_ns, 1);
  EXPECT_EQ(one["/totals/data_packets"], 0);
  EXPECT_THAT(one.text("/run/warnings/0"), HasSubstr("no traffic leaves a server"));
  for (const HostPairs& pairs :
       {HostPairs{{1, 0}, {2, 0}, {3, 0}}, HostPairs{{0, 1}, {0, 2}, {0, 3}}}) {
    const Results three = run(server + Words{flows_between(pairs, "9MB")});
    for (const char* flow : {"/flows/0/finish_ns", "/flows/2/finish_ns"})
      EXPECT_NEAR(three[flow], 2'000 + 3 * on_wire_ns, 0.03 * 3 * on_wire_ns);
  }
}

TEST(Servers, TwoDomainsOfSeventyTwoSumRightly) {
  for (const char* algorithm : {"ring", "hierarchical"}) {
    const Results results = run_bound(rails(18) + collective("allreduce", algorithm, "100kB") +
                                      kPayload + Words{"server.gpus=72"});
    EXPECT_EQ(results["/collectives/0/wrong"], 0);
    EXPECT_EQ(results["/totals/delivered_bytes"], 2 * 143 * 100'000);
  }
}

TEST(Servers, ScaleUpLinksThatSetThePaceAreNamed) {
  const Words scenario =
      collective("allreduce", "ring", "8MiB") + Words{"topology={kind: rail, hosts: 8, rails: 4}"};
  EXPECT_EQ(run(scenario + Words{"server.rate=400G"}).text("/limit/resource"), "scale-up");
  EXPECT_FALSE(run(scenario + Words{"link.rate=100G"}).json.as_object().contains("limit"));
}

TEST(Servers, ABusBandwidthAboveTheLinkRateIsExplained) {
  const Outcome outcome = weft({"run", source_path("platforms/examples/servers.yaml")});
  EXPECT_THAT(outcome.out, HasSubstr("stays inside servers"));
}

// Two of four servers send the vector twice over their eight rails, which bounds the time.
TEST(TreeAllReduce, StaysNearItsBoundWhenLarge) {
  const Results results = run_bound({"fabric=infiniband-ndr", "topology={kind: rail, hosts: 32}",
                                     "workload={kind: allreduce, algorithm: tree, size: 1GiB}"});
  const double bound_ns = 2 * 1024.0 * 1024 * 1024 / (8 * 50) * 4138 / 4096;
  EXPECT_LT(results["/finish_ns"], 1.05 * bound_ns);
}

}  // namespace
}  // namespace weft::test
