#include <gmock/gmock.h>

#include <boost/json/parse.hpp>

#include "end_to_end/flows.h"
#include "end_to_end/shell.h"

namespace weft::test {
namespace {

const Words kUltra{"fabric=ultra-ethernet"};
const Words kScheduled{"fabric=scheduled"};
const Words kTreeOf32{"topology={kind: fat-tree, hosts: 32, tiers: 2, radix: 8}"};
const Words kChecked{"sim={payload: true, check_links: true}"};
const Words kSprayedPermutation{"workload={kind: permutation, size: 2MiB}"};

TEST(UltraEthernet, OneFlowMatchesTheHeaderArithmetic) {
  const Words flow =
      kUltra + Words{"topology.kind=direct", "link.rate=100G", flows_between({{0, 1}}, "64MiB")};
  const std::pair<const char*, double> cases[] = {
      {"uet.delivery=rud", 126},    {"uet.unified_header=true", 106}, {"csig.tag=wide", 134},
      {"csig.tag=compact", 130},    {"nic.congestion=rccc", 130},     {"uet.delivery=rudi", 122},
      {"uet.delivery=uud", 118},    {"uet.delivery=rod", 126},        {"uet.security=direct", 150},
      {"uet.security=cluster", 154}};
  for (const auto& [setting, overhead] : cases)
    EXPECT_NEAR(goodput(run(flow + Words{setting})), 100 * 4096 / (4096 + overhead), 0.04)
        << setting;
}

TEST(UltraEthernet, SecurityCostsItsBytesItsLatencyAndItsRekeying) {
  const auto time_of = [](const std::string& size, const Words& settings) {
    return run(kUltra + settings +
               Words{"topology.kind=direct", "link.rate=100G",
                     flows_between({{0, 1}}, size)})["/finish_ns"];
  };
  const auto time_of_1024_more = [&](const Words& settings) {
    return time_of("8MiB", settings) - time_of("4MiB", settings);
  };
  const Words secure{"uet.security=direct"};
  EXPECT_NEAR(time_of_1024_more(secure) - time_of_1024_more({}), 1024 * 24 * 0.08, 2);
  EXPECT_NEAR(time_of("1", secure + Words{"uet.security_latency=140ns"}) - time_of("1", secure),
              3.5 * 100, 55);
  // The packets that the NIC has ready, up to four of 340 ns, hide a little of each wait.
  EXPECT_NEAR(time_of_1024_more(secure + Words{"uet.rekey_packets=256", "uet.rekey_time=50us"}) -
                  time_of_1024_more(secure),
              4 * (50'000 - 2 * 340), 4 * 2 * 340);
}

// The paths that are left have equal capacities, so their weights can change nothing.
TEST(UltraEthernet, AFailureDoesNotMakeHashingFollowTheQueues) {
  const Words failure = kUltra + kSprayedPermutation +
                        Words{"topology={kind: fat-tree, hosts: 32, tiers: 2, radix: 8}",
                              "faults=[{at: 5us, link: [leaf0, spine0], state: down}]"};
  EXPECT_EQ(run(failure).text("/flows"),
            run(failure + Words{"recovery.weighted=false"}).text("/flows"));
}

TEST(UltraEthernet, LooseTimingDoesNotSampleAPoolOfContexts) {
  EXPECT_THAT(refusal_of(kUltra + Words{"topology={kind: star, hosts: 8}", "uet.contexts=2",
                                        "workload={kind: alltoall, size: 1GiB}",
                                        "sim={detail: loose, packet_budget: 1000}"}),
              testing::HasSubstr("for uet.contexts, loose timing must simulate every packet"));
}

TEST(UltraEthernet, LosingOneOfFourPlanesCostsAQuarterAndNoData) {
  const Words planes = kUltra + Words{"topology={kind: fat-tree, hosts: 16, planes: 4}"};
  const Words fault{"faults=[{at: 20us, plane: 2, state: down}]"};
  const Words flow = planes + Words{flows_between({{0, 15}}, "128MiB")};
  EXPECT_NEAR(goodput(run(flow + fault)) / goodput(run(flow)), 0.75, 0.01);
  const Results reduced = run_bound(
      planes + fault + Words{"sim.payload=true", "workload={kind: allreduce, size: 4MiB}"});
  EXPECT_GT(reduced["/totals/drops"], 0);
  EXPECT_EQ(reduced["/collectives/0/wrong"], 0);
}

// With one context, each peer takes a round trip to write to, and another to close.
TEST(UltraEthernet, ASmallPoolOfContextsSlowsAnAllToAll) {
  const Words all_to_all = kUltra + Words{"topology={kind: star, hosts: 16}", "sim.payload=true",
                                          "workload={kind: alltoall, size: 64KiB}"};
  const auto time_with = [&](const Words& settings) {
    const Results results = run_bound(all_to_all + settings);
    EXPECT_EQ(results["/collectives/0/wrong"], 0);
    return results["/finish_ns"];
  };
  const double least_round_trip = 4 * 120 + 2 * 650;
  EXPECT_EQ(time_with({"uet.contexts=15"}), time_with({}));
  EXPECT_GT(time_with({"uet.contexts=4"}), (4 + 3) * least_round_trip);
  EXPECT_GT(time_with({"uet.contexts=1"}), (15 + 14) * least_round_trip);
  for (const std::string seed : {"1", "2", "3"})
    time_with({"uet.contexts=2", "link.loss=0.05", "sim.seed=" + seed});
}

// Host 1 has four connections to host 0, and host 2 has one.
TEST(UltraEthernet, ConnectionsToOnePeerShareOneWindow) {
  const Words flows =
      kUltra + Words{"topology={kind: star, hosts: 3}", "sim.measure_from=200us",
                     "sim.measure_until=500us",
                     flows_between({{2, 0}, {1, 0}, {1, 0}, {1, 0}, {1, 0}}, "64MiB")};
  EXPECT_NEAR(window_goodput(run(flows)) / 776, 0.5, 0.05);
  EXPECT_LT(window_goodput(run(flows + Words{"uet.shared_congestion=false"})) / 776, 0.35);
}

TEST(UltraEthernet, EachSchemeEndsAnIncastNearItsWireTimeWithoutADrop) {
  for (const std::string scheme : {"nscc", "rccc", "nscc+rccc"}) {
    const Results results =
        run(kUltra + kTreeOf32 +
            Words{"nic.congestion=" + scheme, "workload={kind: incast, senders: 8, size: 8MiB}"});
    EXPECT_LT(results["/finish_ns"], 1.04 * 8 * 2048 * 42.22) << scheme;
    EXPECT_EQ(results["/totals/retransmits"], results["/totals/trims"]);
    EXPECT_EQ(results["/totals/drops"] + results["/totals/timeouts"], 0);
  }
}

TEST(UltraEthernet, RecoveryDoesNotCrawlAfterAnIncastHasDrained) {
  const Words incast =
      kUltra + kTreeOf32 + Words{"workload={kind: incast, senders: 12, size: 1MiB}"};
  const double wire_ns = 12 * 256 * 42.22;
  EXPECT_LT(run(incast + Words{"switch.trimming=false"})["/finish_ns"], 3 * wire_ns);
  EXPECT_LT(run(incast + Words{"uet.delivery=rod"})["/finish_ns"], 3 * wire_ns);
}

TEST(UltraEthernet, ALongPathIsNotTakenForALoss) {
  const Results results = run(
      kUltra + kTreeOf32 + kSprayedPermutation +
      Words{"switch.trimming=false", "link.overrides=[{between: ['leaf*', spine0], length: 2km}]"});
  EXPECT_EQ(results["/totals/retransmits"], results["/totals/drops"]);
}

TEST(UltraEthernet, ARunOfDatagramsEndsWhenTheyHaveLanded) {
  const Results results = run(kUltra + kTreeOf32 +
                              Words{"uet.delivery=uud", "link.cbfc=true",
                                    "workload={kind: incast, senders: 12, size: 1MiB}"});
  EXPECT_GT(results["/finish_ns"], 12 * 256 * 42.14);
}

TEST(UltraEthernet, FreeBandwidthNamesTheBottleneckOfAShortRun) {
  const Results results = run(
      kUltra + kTreeOf32 +
      Words{"csig.signal=bandwidth", flows_between({{4, 0}, {8, 0}, {12, 0}, {16, 0}}, "1MiB")});
  EXPECT_EQ(results.text("/csig/0/bottleneck"), "leaf0");
}

// The slow cable is offered 600G by an even spread, and the senders' leaves cannot see it.
TEST(UltraEthernet, PathAwareSprayingAndGlobalBalancingAvoidADistantSlowCable) {
  const Words uneven = kUltra + kTreeOf32 +
                       Words{"link.overrides=[{between: [leaf0, spine0], rate: 200G}]",
                             flows_between({{4, 0}, {8, 1}, {12, 2}}, "32MiB")};
  const auto time_with = [&](const Words& settings) {
    return run(uneven + settings)["/finish_ns"];
  };
  const double oblivious = time_with({"nic.spraying=oblivious"});
  EXPECT_LT(time_with({"nic.spraying=reps"}), 0.9 * oblivious);
  EXPECT_LT(time_with({"nic.spraying=bitmap"}), 0.9 * oblivious);
  EXPECT_LT(time_with({"switch.routing=dynamic", "dlb.global=true"}),
            0.9 * time_with({"switch.routing=dynamic"}));
}

TEST(Flowlets, MoveOnlyAfterTheirIdleTime) {
  const Words flows = kTreeOf32 + kSprayedPermutation +
                      Words{"fabric=roce", "switch={chip: tomahawk-5, routing: flowlet}",
                            "nic={placement: direct, congestion: none}"};
  EXPECT_EQ(run(flows)["/totals/out_of_order"], 0);
  EXPECT_GT(run(flows + Words{"dlb.idle_time=0ns"})["/totals/out_of_order"], 0);
}

TEST(UltraEthernet, LinkRetryHidesLossAndCreditsSurviveIt) {
  const Words lossy = kUltra + kTreeOf32 + kSprayedPermutation + kChecked + Words{"link.loss=0.1%"};
  const Results retried = run(lossy + Words{"link.retry=true"});
  EXPECT_GT(retried["/totals/replays"], 0);
  EXPECT_EQ(retried["/totals/retransmits"] + retried["/totals/drops"], 0);
  EXPECT_GT(run(lossy + Words{"link.cbfc=true"})["/totals/retransmits"], 0);
  const Results incast = run(kUltra + kTreeOf32 + kChecked +
                             Words{"link.cbfc=true", "workload={kind: incast, size: 1MiB}"});
  EXPECT_EQ(incast["/totals/drops"] + incast["/totals/trims"] + incast["/totals/retransmits"], 0);
}

TEST(Csig, ATagNamesTheHopBeforeTheSlowCable) {
  const Words chain =
      kUltra +
      Words{"topology.switches=[{name: a, hosts: 1}, {name: b}, {name: c}, {name: d, hosts: 1}]",
            "topology.cables=[{between: [a, b]}, {between: [b, c]}, {between: [c, d], rate: 200G}]",
            flows_between({{0, 1}}, "16MiB")};
  for (const std::string signal : {"delay", "queue", "bandwidth", "share"}) {
    const Results wide = run(chain + Words{"csig.signal=" + signal});
    EXPECT_EQ(wide.text("/csig/0/bottleneck"), "c") << signal;
    EXPECT_GT(wide["/csig/0/share"], 0.8);
    EXPECT_EQ(run(chain + Words{"csig={tag: compact, signal: " + signal + "}"})
                  .text("/csig/0/bottleneck"),
              "hop 3");
  }
  EXPECT_GT(goodput(run(chain + Words{"nscc.delay=csig"})), 0.95 * 200 * 4096 / 4230);
}

TEST(UltraEthernet, InNetworkAllReduceGivesInfiniBandsBitsThroughTheRtl) {
  const Words sum =
      kChecked + Words{"topology={kind: fat-tree, hosts: 8}",
                       "workload={kind: allreduce, algorithm: sharp, size: 200KiB, type: bf16}"};
  const std::string digest = run(sum).text("/collectives/0/digest");
  for (const char* setting : {"link.cbfc=true", "switch.pfc=0,1,3", "link.loss=1%",
                              "reduction.streaming_threshold=1MiB"}) {
    const Results results = run(kUltra + sum + Words{"reduction.engine=rtl", setting});
    EXPECT_GT(results["/run/rtl_cycles"], 0);
    EXPECT_EQ(results.text("/collectives/0/digest"), digest) << setting;
  }
}

TEST(UltraEthernet, AProgramOfOnesOwnAddsAScheme) {
  const std::string incast = " run " +
                             quoted_word(source_path("platforms/examples/ultra-ethernet.yaml")) +
                             " --json --set nic.congestion=";
  const auto trims_with = [&](const std::string& scheme) {
    return Results{boost::json::parse(
        shell(quoted_word(OWN_POLICIES_PROGRAM) + incast + scheme).out)}["/totals/trims"];
  };
  EXPECT_LT(trims_with("halving"), trims_with("none") / 4);
}

TEST(Scheduled, KeepsOrderAndGroupsOfCellsKeepTheTimingOfSingleOnes) {
  for (const char* workload :
       {"workload={kind: permutation, size: 1MiB}", "workload={kind: incast, size: 256KiB}"}) {
    const Results grouped = run(kScheduled + kTreeOf32 + kChecked + Words{workload});
    const Results exact = run(kScheduled + kTreeOf32 + kChecked + Words{workload, "cells.group=1"});
    EXPECT_NEAR(grouped["/finish_ns"] / exact["/finish_ns"], 1, 0.02) << workload;
    for (const Results& results : {grouped, exact})
      EXPECT_EQ(results["/totals/out_of_order"] + results["/totals/drops"], 0);
  }
}

TEST(Scheduled, AnIncastLeavesABystanderAlone) {
  const std::string file = source_path("platforms/examples/scheduled.yaml");
  const double alone = run_file(file, {flows_between({{15, 1}}, "16MiB")})["/finish_ns"];
  EXPECT_LT(run_file(file)["/flows/6/finish_ns"], 1.02 * alone);
  EXPECT_LT(run_file(file, {"switch.buffer=20MB", "cells.deep_buffer=0"})["/flows/6/finish_ns"],
            1.02 * alone);
}

// Two senders at 800G fill a queue that drains at 800G. Beyond the chip's buffer they need the deep
// one, and get only its bandwidth.
TEST(Scheduled, TheDeepBufferAbsorbsAnIncastAsFarAsItsBandwidthGoes) {
  const Words incast = kScheduled + Words{"topology={kind: star, hosts: 3}", "switch.buffer=5MB",
                                          "workload={kind: incast, size: 16MiB}"};
  EXPECT_EQ(run(incast)["/totals/pauses"], 0);
  EXPECT_GT(run(incast + Words{"cells.deep_buffer=0"})["/totals/pauses"], 0);
  EXPECT_GT(run(incast + Words{"cells.deep_rate=400G"})["/totals/pauses"], 0);
}

TEST(Scheduled, ADeadCableEndsTheRunAndDoesNotHangIt) {
  const Results results =
      run(kScheduled + Words{"topology.switches=[{name: a, hosts: 1}, {name: b, hosts: 1}]",
                             "topology.cables=[{between: [a, b], loss: 1}]",
                             flows_between({{0, 1}}, "64KiB")},
          1);
  EXPECT_THAT(results.text("/problems"),
              testing::AllOf(testing::HasSubstr("the retries ran out"),
                             testing::Not(testing::HasSubstr("were made"))));
}

}  // namespace
}  // namespace weft::test
