#include <gmock/gmock.h>

#include "end_to_end/flows.h"
#include "support/files.h"

namespace weft::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

// Four leaves of two hosts, and two spines.
const Words kTree{"topology={kind: fat-tree, hosts: 8, tiers: 2, radix: 4}"};
const Words kRing =
    kTree + Words{"workload={kind: allreduce, size: 1MiB, library: none}", "sim.payload=true"};
const Words kInStep{"sim={lookahead: false, check_links: true}"};
const std::string kUplinkDies = "faults=[{at: 10us, link: [leaf0, spine0], state: down}]";

Results run_both_ways(const Words& settings) {
  Results results = run(settings);
  EXPECT_EQ(results.essence(), run(settings + kInStep).essence());
  return results;
}

void expect_only_time_lost(const Words& job, const Words& faults) {
  const Results healthy = run(job);
  const Results hurt = run_both_ways(job + faults);
  EXPECT_GT(hurt["/totals/drops"], 0);
  EXPECT_GT(hurt["/finish_ns"], healthy["/finish_ns"]);
  EXPECT_EQ(hurt["/collectives/0/wrong"], 0);
  EXPECT_EQ(hurt.text("/collectives/0/digest"), healthy.text("/collectives/0/digest"));
}

struct FaultOnEachFabric : testing::TestWithParam<std::string> {};

TEST_P(FaultOnEachFabric, ADeadUplinkCostsTimeAndNoData) {
  for (const std::string kind : {"self-healing", "reroute"})
    expect_only_time_lost(kRing + Words{"fabric=" + GetParam()},
                          {kUplinkDies, "recovery.kind=" + kind});
}

TEST_P(FaultOnEachFabric, APartitionNamesItsHosts) {
  const Results results =
      run(kRing + Words{"fabric=" + GetParam(),
                        "faults=[{at: 10us, link: [leaf1, 'spine*'], state: down}]"},
          1);
  EXPECT_THAT(results.text("/problems/0"), HasSubstr("2 hosts cut off: host 2, host 3"));
  EXPECT_THAT(results.text("/problems"), Not(HasSubstr("were made")));
  EXPECT_EQ(results.text("/partitions/0/hosts"), "[2,3]");
  EXPECT_EQ(results.text("/faults/0/time_to_recover_ns"), "null");
}

INSTANTIATE_TEST_SUITE_P(Faults, FaultOnEachFabric,
                         testing::Values("infiniband", "infiniband-ndr", "infiniband-hdr",
                                         "infiniband-edr", "roce", "roce-pfc", "spectrum-x",
                                         "ultra-ethernet", "scheduled", "tcp"));

TEST(Faults, EveryRoutingPolicyKeepsOffADeadSpine) {
  for (const std::string policy :
       {"static", "ecmp", "engineered", "adaptive", "flowlet", "dynamic", "spray"}) {
    const Results results = run(
        kTree + Words{"fabric=spectrum-x", "switch.routing=" + policy, "workload.kind=flows",
                      "workload.flows=[{src: 0, dst: 2, size: 1MiB, start: 5us}, {src: 1, dst: 3, "
                      "size: 1MiB, start: 5us}, {src: 4, dst: 2, size: 1MiB, start: 5us}]",
                      "faults=[{at: 1us, link: [leaf1, spine0], state: down}]"});
    EXPECT_EQ(results["/totals/drops"], 0) << policy;
    // Detection, then one hop's processing and cable.
    EXPECT_EQ(results["/faults/0/reroute_ns"], 100 + 1000 + 120) << policy;
  }
}

TEST(Faults, LinksThatMisbehaveLeakNothing) {
  const std::string faults =
      "faults=[{at: 4us, link: [leaf0, spine0], state: flap, for: 2us, every: 5us, count: 4}, "
      "{at: 6us, switch: spine1, state: corrupt, loss: 2%, for: 20us}, "
      "{at: 8us, link: [host5, leaf2], state: down}, {at: 30us, link: [host5, leaf2], state: up}, "
      "{at: 9us, link: [leaf3, 'spine*'], state: slow, rate: 25%}]";
  for (const Words& link : {Words{}, Words{"fabric=roce"}, Words{"fabric=scheduled"},
                            Words{"fabric=ultra-ethernet", "link.cbfc=true"},
                            Words{"fabric=ultra-ethernet", "link.cbfc=true", "link.retry=true"}})
    expect_only_time_lost(kRing + link, {faults});
}

TEST(Faults, TheManagerFindsRoutesThatHealingCannot) {
  // Leaves 0 and 1 are left with no spine in common, so their packets must cross another leaf.
  const Words faults{"recovery.reroute_time=300us",
                     "faults=[{at: 10us, link: [leaf0, spine0], state: down}, "
                     "{at: 10us, link: [leaf1, spine1], state: down}]"};
  for (const std::string fabric : {"infiniband", "infiniband-edr", "roce", "scheduled"}) {
    const Results results = run_both_ways(kRing + faults + Words{"fabric=" + fabric});
    EXPECT_EQ(results["/collectives/0/wrong"], 0);
    EXPECT_GT(results["/faults/0/time_to_recover_ns"], 300'000) << fabric;
  }
}

TEST(Faults, TimeToRecoverAndGoodputLostFollowTheOutage) {
  const Results results =
      run({"topology.kind=direct", "link.rate=100G", "nic.timeout=10us", "workload.kind=flows",
           flows_between({{0, 1}}, "8MiB"),
           "faults=[{at: 100us, link: [host0, host1], state: down, for: 200us}]"});
  // A retry comes at most four timeouts after the last, and a window of 1 MiB is then sent again.
  const double recovery = results["/faults/0/time_to_recover_ns"];
  EXPECT_GT(recovery, 200'000);
  EXPECT_LT(recovery, 200'000 + 40'000 + 90'000 + 10'000);
  EXPECT_NEAR(results["/faults/0/goodput_before_Gbps"], 99, 1.5);
  EXPECT_NEAR(results["/faults/0/goodput_after_Gbps"], 99, 1.5);
  const double delay = results["/finish_ns"] - 8.0 * (8 << 20) / 99;
  EXPECT_NEAR(results["/faults/0/goodput_lost_bytes"], delay * 99 / 8, 100'000);
}

TEST(Faults, OneAfterTheWorkloadCostsNothing) {
  const Results late = run(kRing + Words{"faults=[{at: 1s, switch: 'spine*', state: down}]"});
  EXPECT_EQ(late["/finish_ns"], run(kRing)["/finish_ns"]);
  EXPECT_EQ(late.text("/faults/0/goodput_lost_bytes"), "null");
}

TEST(Faults, AdaptiveFabricsNearTheBoundWithATenthOfTheUplinksDown) {
  // Each of three leaves loses a different spine, and sends five flows to each other leaf. Its ten
  // flows have nine uplinks: seven that reach both, and one for each.
  HostPairs pairs;
  for (int host = 0; host < 30; ++host) pairs.emplace_back(host, (host + 10 + host % 2 * 10) % 30);
  for (const std::string fabric : {"infiniband", "spectrum-x", "ultra-ethernet", "scheduled"}) {
    const Results results =
        run({"fabric=" + fabric, "topology={kind: fat-tree, hosts: 30, radix: 20}",
             "link.rate=400G", "workload.kind=flows", flows_between(pairs, "12MiB"),
             "faults=[{link: [leaf0, spine0], state: down}, {link: [leaf1, spine1], state: down}, "
             "{link: [leaf2, spine2], state: down}]"});
    EXPECT_GT(8.0 * (12 << 20) / results["/finish_ns"], 0.9 * (400 * 9.0 / 10)) << fabric;
  }
}

TEST(Faults, AMultiplaneNicOutlivesAPlane) {
  const Words job = kRing + Words{"fabric=spectrum-x", "topology.planes=2"};
  const Words fault{"faults=[{at: 10us, plane: 0, state: down}]"};
  expect_only_time_lost(job, fault);
  EXPECT_THAT(run(job + fault + Words{"nic.multiplane=false"}, 1).text("/problems/0"),
              HasSubstr("only nic.multiplane"));
}

TEST(Faults, ABrokenTreeFallsBack) {
  const Words job =
      kTree + Words{"workload={kind: allreduce, size: 2MiB, algorithm: sharp, library: none}",
                    "sim.payload=true"};
  for (const std::string variant : {"host.kind=ideal", "host.kind=pcie", "recovery.kind=reroute",
                                    "reduction.engine=rtl", "fabric=ultra-ethernet"}) {
    const Results results = run_both_ways(job + Words{variant, kUplinkDies});
    EXPECT_EQ(results.text("/collectives/0/algorithm"), "ring") << variant;
    EXPECT_EQ(results["/collectives/0/wrong"], 0) << variant;
    EXPECT_THAT(results.text("/fallbacks/0"), HasSubstr("fell back")) << variant;
  }
}

TEST(Faults, NcclLosesNoDataToAnUplinkThatDiesDuringACall) {
  for (const std::string algorithm : {"ring", "tree", "sharp"}) {
    for (const std::string host : {"ideal", "pcie"}) {
      const Words job = kTree + Words{"workload={kind: allreduce, size: 4MiB}", "sim.payload=true",
                                      "workload.algorithm=" + algorithm, "host.kind=" + host};
      const auto midway = static_cast<int>(run(job)["/finish_ns"] / 2);
      const Results hurt = run_both_ways(
          job + Words{"recovery.kind=reroute", "faults=[{at: " + std::to_string(midway) +
                                                   "ns, link: [leaf0, spine0], state: down}]"});
      EXPECT_GT(hurt["/finish_ns"], 2 * midway + 2) << algorithm << host;
      EXPECT_EQ(hurt["/collectives/0/wrong"], 0) << algorithm << host;
      EXPECT_EQ(hurt.json.as_object().contains("fallbacks"), algorithm == "sharp") << host;
    }
  }
}

TEST(Faults, TreesAvoidWhatIsDownFromTheStart) {
  const Words job = kTree + Words{"workload={kind: allreduce, size: 256KiB, algorithm: sharp}"};
  const Results results = run(job + Words{"faults=[{link: [leaf0, spine0], state: down}]"});
  EXPECT_EQ(results.text("/collectives/0/algorithm"), "sharp");
  EXPECT_EQ(results["/finish_ns"], run(job)["/finish_ns"]);
}

TEST(Faults, ConfigRunsAgainAndChoosesTheSameLinks) {
  const Results first =
      run(kRing + Words{"faults=[{at: 5us, link: ['leaf*', 'spine*'], share: 25%, state: slow, "
                        "rate: 12.5%}, {at: 9us, link: [leaf0, spine0], cable: 0, state: flap}]"});
  EXPECT_EQ(first.json.at_pointer("/faults/0/links").as_array().size(), 2U);
  const ScratchFolder folder;
  EXPECT_EQ(run_file(folder.write("again.yaml", first.text("/config"))).essence(), first.essence());
}

TEST(Faults, BadEntriesAreRefusedWithTheirLine) {
  const std::pair<std::string, std::string> cases[] = {
      {"link: [leaf0, spine7], state: down", "no cable joins 'leaf0' and 'spine7'"},
      {"link: [leaf0, spine0], cable: 1, state: down", "joined by 1 cable"},
      {"switch: core0, state: down", "no switch is named 'core0'"},
      {"plane: 1, state: down", "there is no plane 1"},
      {"switch: leaf0, plane: 0, state: down", "one of link, switch or plane"},
      {"switch: leaf0", "has no state"},
      {"switch: leaf0, state: slow", "needs a rate"},
      {"switch: leaf0, state: down, loss: 1%", "loss has no meaning"},
      {"switch: leaf0, state: up", "nothing that it names is faulty"},
      {"switch: leaf0, state: flap, for: 2us, every: 1us", "longer than for"},
      {"switch: '*', state: flap, count: 100000", "limit of 1,000,000 times"}};
  const ScratchFolder folder;
  for (const auto& [entry, cause] : cases) {
    const Outcome outcome =
        weft({"check", folder.write("s.yaml",
                                    "weft: 1\ntopology: {kind: fat-tree, hosts: 8, radix: 4}\n"
                                    "workload: {kind: incast, size: 1MiB}\nfaults:\n- {" +
                                        entry + "}\n")});
    EXPECT_EQ(outcome.status, 2) << entry;
    EXPECT_THAT(outcome.err, AllOf(HasSubstr("s.yaml:5"), HasSubstr(cause)));
  }
}

}  // namespace
}  // namespace weft::test
