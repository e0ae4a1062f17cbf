#include <gmock/gmock.h>

#include "end_to_end/flows.h"
#include "support/files.h"

namespace weft::test {
namespace {

// The only packet of a message leaves host 0 while its cable is down.
const Words kLostTail{"topology={kind: fat-tree, hosts: 8, tiers: 2, radix: 4}",
                      flows_between({{0, 7}}, "1KiB"),
                      "faults=[{at: 100ns, link: [host0, leaf0], state: down, for: 2us}]"};

struct TailCase {
  std::string fabric;
  double earliest_us;
  double latest_us;
  int timeouts;
};

struct LostTail : testing::TestWithParam<TailCase> {};

TEST_P(LostTail, CostsWhatItsTransportWaits) {
  const Results results = run(kLostTail + Words{"fabric=" + GetParam().fabric});
  EXPECT_GT(results["/finish_ns"], 1e3 * GetParam().earliest_us);
  EXPECT_LT(results["/finish_ns"], 1e3 * GetParam().latest_us);
  EXPECT_EQ(results["/totals/timeouts"], GetParam().timeouts);
}

TEST_P(LostTail, CostsTheSameWhateverElseFailsOrIsSent) {
  const Words scenario = kLostTail + Words{"fabric=" + GetParam().fabric};
  const Results plain = run(scenario);
  for (const Words& unrelated :
       {Words{"faults=[{at: 100ns, link: [host0, leaf0], state: down, for: 2us}, "
              "{at: 1us, link: [leaf1, spine0], state: down}]",
              "recovery={kind: reroute, reroute_time: 20s, weighted: false}"},
        Words{"faults=[{at: 100ns, link: [host0, leaf0], state: down, for: 2us}, "
              "{at: 50ms, link: [host3, leaf1], state: slow, rate: 1%}]"},
        Words{"workload.flows=[{src: 0, dst: 7, size: 1KiB}, "
              "{src: 2, dst: 3, size: 64MiB, start: 10ms}]"}}) {
    const Results results = run(scenario + unrelated);
    EXPECT_EQ(results.text("/config/nic/timeout"), plain.text("/config/nic/timeout"));
    if (GetParam().fabric == "scheduled") {
      EXPECT_EQ(results.text("/config/cells/timeout"), plain.text("/config/cells/timeout"));
    }
    EXPECT_NEAR(results["/flows/0/finish_ns"], plain["/finish_ns"], 1000) << unrelated.front();
  }
}

// The adaptive timer starts at 4.096 us x 2^5. Probes come after about two round trips of 6 to
// 10 us, and on TCP after Linux's 2 ms.
INSTANTIATE_TEST_SUITE_P(
    Retransmission, LostTail,
    testing::Values(TailCase{"infiniband", 131, 145, 1}, TailCase{"roce", 131, 145, 1},
                    TailCase{"scheduled", 131, 155, 1}, TailCase{"spectrum-x", 12, 70, 0},
                    TailCase{"ultra-ethernet", 12, 70, 0}, TailCase{"tcp", 2000, 2070, 0}),
    [](const auto& each) { return std::to_string(each.index); });

TEST(Retransmission, TcpWaitsLinuxsLeastRtoOnceItsProbeIsLostToo) {
  const Results results =
      run(kLostTail + Words{"fabric=tcp",
                            "faults=[{at: 100ns, link: [host0, leaf0], state: down, for: 10ms}]"});
  EXPECT_NEAR(results["/finish_ns"], 200e6, 0.1e6);
}

TEST(Retransmission, AShortTimerBacksOffThroughALongOutage) {
  for (const Words& transport :
       {Words{"fabric=infiniband"}, Words{"fabric=roce"}, Words{"fabric=ultra-ethernet"},
        Words{"fabric=ultra-ethernet", "nic.congestion=rccc"},
        Words{"fabric=ultra-ethernet", "uet.delivery=rudi"}}) {
    const Results results =
        run(kLostTail + transport +
            Words{flows_between({{0, 7}}, "2MiB"),
                  "faults=[{at: 5us, link: [host0, leaf0], state: down, for: 90s}]"});
    // A timer that doubles overshoots by at most the outage, and a quarter for its jitter.
    EXPECT_GT(results["/finish_ns"], 90e9) << transport.back();
    EXPECT_LT(results["/finish_ns"], 2.25 * 90e9) << transport.back();
    EXPECT_LT(results["/totals/retransmits"], 100 * 512) << transport.back();
  }
}

TEST(Retransmission, ATimerKnowsNothingOfBuffersOrOfOtherHostsCables) {
  for (const Words& unrelated :
       {Words{"fabric=roce", "switch.chip=deep-buffer"}, Words{"fabric=roce", "link.rate=100G"},
        Words{"link.overrides=[{between: [host3, leaf1], length: 10km}]"}}) {
    // The timer, and two round trips of at most 30 us.
    EXPECT_NEAR(run(kLostTail + unrelated)["/finish_ns"], 161e3, 30e3) << unrelated.back();
  }
}

TEST(Retransmission, TheLastOfSeveralPacketsCostsOneTimeout) {
  // Packet 9 of 10 is on the cable from 3.2 to 3.6 us.
  const Results results = run(
      {"fabric=roce", "topology.kind=direct", "link.rate=100G", flows_between({{0, 1}}, "40KiB"),
       "faults=[{at: 3.5us, link: [host0, host1], state: down, for: 9us}]"});
  EXPECT_EQ(results["/totals/timeouts"], 1);
  EXPECT_LT(results["/finish_ns"], 145e3);
}

TEST(Retransmission, AQueueThatIsTakenForALossCostsLittle) {
  for (const std::string fabric : {"infiniband-ndr", "roce-pfc", "spectrum-x", "ultra-ethernet"}) {
    const Words incast{"fabric=" + fabric, "topology={kind: fat-tree, hosts: 128, radix: 16}",
                       "workload={kind: incast, size: 512KiB}"};
    EXPECT_LT(run(incast + Words{"link.loss=1e-12"})["/finish_ns"],
              1.08 * run(incast)["/finish_ns"])
        << fabric;
  }
}

TEST(Retransmission, SevenRetriesLastAsLongAsNccls) {
  const auto outage = [](const std::string& time) {
    return kLostTail +
           Words{"nic.retries=7",
                 "faults=[{at: 100ns, link: [host0, leaf0], state: down, for: " + time + "}]"};
  };
  run(outage("29s"));
  run(outage("45s"), 1);  // seven times 4.3 s, and a quarter for jitter
}

TEST(Retransmission, WhatAPortFlushesIsResentSoon) {
  // The watchdog breaks the deadlock within milliseconds.
  EXPECT_LT(run_file(source_path("platforms/examples/deadlock.yaml"))["/finish_ns"], 50e6);
  const Results replayed =
      run({"fabric=roce", "topology.kind=direct", "link={loss: 30%, retry: true, replays: 1}",
           flows_between({{0, 1}}, "64KiB")});
  EXPECT_GT(replayed["/totals/drops"], 0);
  EXPECT_LT(replayed["/finish_ns"], 50e6);
}

TEST(Retransmission, TheTimerIsShortWhereverANicMayDiscard) {
  const Words flow{"fabric=roce", "topology={kind: star, hosts: 2}",
                   flows_between({{0, 1}}, "1KiB")};
  EXPECT_EQ(run(flow).text("/config/nic/timeout"), "4.294967296s");
  for (const std::string reorders : {"switch.routing=flowlet", "nic.placement=reorder"})
    EXPECT_EQ(run(flow + Words{reorders}).text("/config/nic/timeout"), "131.072us") << reorders;
}

TEST(Retransmission, JitterFollowsTheSeed) {
  const auto finish = [](int seed) {
    return run({"topology.kind=direct", flows_between({{0, 1}}, "1KiB"), "nic.timeout=10us",
                "faults=[{at: 100ns, link: [host0, host1], state: down, for: 50us}]",
                "sim.seed=" + std::to_string(seed)})["/finish_ns"];
  };
  EXPECT_EQ(finish(1), finish(1));
  EXPECT_NE(finish(1), finish(2));
}

}  // namespace
}  // namespace weft::test
