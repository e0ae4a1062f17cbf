#include "end_to_end/rtl/rtl_link.h"

namespace weft::test {
namespace {

using testing::HasSubstr;

TEST_F(RtlOnALink, APassThroughIsALongerCable) {
  // 40 cycles at 10 GHz, on the way into a switch that cuts through and on the way out of it.
  const std::string flow = flows_between({{0, 1}}, "100KB");
  for (const Words& fabric : kFabrics) {
    const Results through =
        marker(fabric + Words{"rtl_link={design: pipeline, clock: 10GHz, timeout: 50}",
                              "rtl_link.between=[switch0, host*]", "rtl_link.direction=both",
                              "link.latency=100ns", flow});
    const Results longer =
        marker(fabric + Words{"rtl_link.design=none", "link.latency=104ns", flow});
    EXPECT_EQ(through.text("/flows"), longer.text("/flows")) << fabric[0];
    EXPECT_EQ(through.text("/totals"), longer.text("/totals")) << fabric[0];
    EXPECT_EQ(through["/latency/0/wire_ns"], 104);
    EXPECT_EQ(through["/rtl_links/0/min_latency_cycles"], 40);
    EXPECT_EQ(through["/rtl_links/0/max_latency_cycles"], 40);
  }
}

TEST_F(RtlOnALink, AFlowIsLaterByTheCyclesAtAnyWidth) {
  // At 25 Gb/s a frame lasts ten times as long as the cable.
  const Words direct{"topology.kind=direct", "link.rate=25G", "rtl_link.between=[host0, host1]",
                     "rtl_link.clock=4GHz", flows_between({{0, 1}}, "20001")};
  for (const std::string fabric : {"fabric=infiniband", "fabric=roce"}) {
    const auto finish = [&](const char* program, const std::string& design) {
      return results_of(
          command(program, direct + Words{fabric, "rtl_link.design=" + design}))["/finish_ns"];
    };
    const double plain = finish(WEFT_MARKER_WEFT, "none");
    EXPECT_EQ(finish(WEFT_MEDDLER_WEFT, "narrow"), plain);
    EXPECT_EQ(finish(WEFT_MEDDLER_WEFT, "odd"), plain + 10);
    EXPECT_EQ(finish(WEFT_MARKER_WEFT, "pipeline"), plain + 10);
  }
}

TEST_F(RtlOnALink, SaysWhenItCannotHideTheCheckOfAFrame) {
  marker({"fabric=infiniband", "link.rate=25G", "rtl_link.between=[host0, switch0]"});
  EXPECT_THAT(last.err, HasSubstr("later than the RTL made them"));
}

TEST_F(RtlOnALink, ASlowBlockHoldsItsSenderBackAndLosesNothing) {
  // A packet of 4,096 bytes is 65 beats in both fabrics.
  for (const std::string fabric : {"fabric=infiniband", "fabric=roce-pfc"}) {
    const Words slow{fabric, "rtl_link.design=pipeline", flows_between({{0, 1}}, "4MiB")};
    const Results clocked = marker(slow + Words{"rtl_link.clock=200MHz"});
    EXPECT_THAT(last.err, HasSubstr("is 102.4Gb/s, so the block will hold back its link"));
    EXPECT_NEAR(goodput(clocked), 8 * 4096 / (65 * 5.0), 1.5);
    EXPECT_EQ(clocked["/totals/drops"], 0);
    EXPECT_EQ(clocked.text("/why/limits/0/resource"), "rtl-link");
    EXPECT_NEAR(goodput(marker(slow + Words{"rtl_link.stall=75%"})), 8 * 4096 / (65 * 4.0), 3);
  }
}

TEST_F(RtlOnALink, HeadroomAndCreditsAllowForADeclaredLatency) {
  const Words deep{"meddler.delay=5000", "rtl_link.between=[host0, switch0]",
                   flows_between({{0, 1}}, "4MiB")};
  const Words declared{"rtl_link.latency=5100"};
  const double starved = goodput(meddler(deep + Words{"fabric=infiniband"}));
  EXPECT_THAT(last.err, HasSubstr("allow for 0 (rtl_link.latency)"));
  EXPECT_GT(goodput(meddler(deep + declared + Words{"fabric=infiniband"})), 2 * starved);
  EXPECT_EQ(last.err, "");

  const Words paused{"fabric=roce-pfc",
                     "switch.buffer=2MB",
                     "link.overrides=[{between: [switch0, host1], rate: 10G}]",
                     "link.latency=20ns",
                     "pfc.reaction=0ns",
                     flows_between({{0, 1}}, "2MiB")};
  const Results lossless = meddler(deep + declared + paused);
  EXPECT_GT(lossless["/totals/pauses"], 0);
  EXPECT_EQ(lossless["/totals/drops"], 0);
  EXPECT_GT(meddler(deep + paused + Words{"nic.timeout=1ms"})["/totals/drops"], 0);
}

TEST_F(RtlOnALink, TheClockStopsWhenTheBlockIsIdle) {
  // It runs after the reset, and after each of two frames of three beats.
  const Results results = marker(
      {"rtl_link.timeout=100",
       "workload.flows=[{src: 0, dst: 1, size: 100}, {src: 0, dst: 1, size: 100, start: 1s}]"});
  EXPECT_NEAR(results["/run/rtl_cycles"], 100 + 2 * (3 + 100), 2);
}

const Words kBusyLinks{"fabric=spectrum-x",
                       "topology={kind: fat-tree, hosts: 8, tiers: 2, radix: 4}",
                       "rtl_link={between: [leaf*, spine0], direction: both, stall: 20%}",
                       "rtl_link.timeout=500",
                       "rtl_link.lossy=true",
                       "meddler={action: 1, every: 9}",
                       flows_between({{0, 7}, {2, 7}, {7, 1}}, "200KB")};

TEST_F(RtlOnALink, ResultsDependOnlyOnTheScenario) {
  const Results results = meddler(kBusyLinks);
  EXPECT_GT(results["/totals/drops"], 0);
  const std::string again = quoted_word(WEFT_MEDDLER_WEFT) + " run --json " +
                            quoted_word(folder.write("again.yaml", results.text("/config")));
  const std::string probes = " --waves " + quoted_word(folder.path() / "w.fst") + " --pcap " +
                             quoted_word(folder.path() / "p.pcap") + " --pcap-link spine0,leaf0";
  for (const std::string& options : {std::string(" --set sim.lookahead=false"),
                                     std::string(" --set sim.check_links=true"), probes})
    EXPECT_EQ(results_of(again + options).essence(), results.essence()) << options;
}

TEST_F(RtlOnALink, SeveralProcessesAgreeWithOne) {
  if (!WEFT_HAS_MPI) GTEST_SKIP() << "this build has no MPI";
  const std::string mpirun =
      "ASAN_OPTIONS=detect_leaks=0 mpirun --allow-run-as-root --oversubscribe --mca "
      "mpi_yield_when_idle 1 --mca btl self,vader -n 2 ";
  EXPECT_EQ(results_of(mpirun + command(WEFT_MEDDLER_WEFT, kBusyLinks)).essence(),
            meddler(kBusyLinks).essence());
}

}  // namespace
}  // namespace weft::test
