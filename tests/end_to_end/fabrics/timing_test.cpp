#include <fmt/format.h>
#include <gtest/gtest.h>

#include <cmath>

#include "end_to_end/program.h"

namespace weft::test {
namespace {

const Words kStarOf2 = {"topology={kind: star, hosts: 2}"};
const Words kPeerTree = {
    "topology={kind: fat-tree, hosts: 128, tiers: 2, radix: 16}", "link.latency=500ns",
    "switch={latency: 500ns, forwarding: store-and-forward}", "nic.latency=0ns"};

Words one_flow(const std::string& size) {
  return {"workload.flows=[{src: 0, dst: 1, size: " + size + "}]"};
}

double gigabits(const Results& results) {
  return 8 * results["/totals/delivered_bytes"] / results["/finish_ns"];
}

TEST(Throughput, OneLongFlowMatchesTheHeaderArithmetic) {
  for (const double rate : {147, 400, 800, 1600, 2880}) {
    const Words link = kStarOf2 + one_flow("512MiB") + Words{fmt::format("link.rate={}G", rate)};
    EXPECT_NEAR(gigabits(run(link + Words{"nic.placement=in-order"})), rate * 4096 / (4096 + 26),
                rate * 0.002);
    EXPECT_NEAR(gigabits(run(link)), rate * 4096 / (4096 + 26 + 16), rate * 0.002);
  }
}

// The formula of docs/models/nic.md, in picoseconds: 10 a byte, clocks of 1,000 and 800.
TEST(Latency, AnUnloadedWriteTakesWhatTheDataSheetsSay) {
  const auto edge = [](double time, double period) { return std::ceil(time / period) * period; };
  for (const bool cut_through : {true, false}) {
    for (const double payload : {0, 64, 4096}) {
      const auto cross = [&](double sent, double bytes) {
        const double at_switch = sent + 120'000 + (cut_through ? 0 : 10 * bytes);
        const double last_byte = edge(at_switch, 800) + edge(330'000, 800) + 120'000 + 10 * bytes;
        return edge(last_byte, 1000) + 300'000;
      };
      const double received = cross(300'000, payload + 26 + 16);
      const double acknowledged = cross(received + 10 * 6, 30);  // behind the credit update
      const Results results = run(kStarOf2 + one_flow(fmt::format("{}", payload)) +
                                  Words{cut_through ? "switch.forwarding=cut-through"
                                                    : "switch.forwarding=store-and-forward"});
      EXPECT_EQ(results["/finish_ns"], acknowledged / 1000) << payload << " " << cut_through;
    }
  }
}

TEST(Throughput, TooFewCreditsGiveWindowOverLoopTime) {
  // Eight packets of 65 blocks. The loop is two flights, the packet in and out, the pipeline, and
  // the update's 6 bytes.
  const Results results =
      run(kStarOf2 + one_flow("32MiB") +
          Words{"link={latency: 1us, credit_block: 64}", "switch.lane_buffer=33280",
                "switch={latency: 400ns, forwarding: store-and-forward}"});
  const double loop_ns = 2 * 1000 + 2 * 41.38 + 400 + 0.06;
  EXPECT_NEAR(gigabits(results), 8 * 8 * 4096 / loop_ns, 0.4);
}

TEST(Throughput, SmallPacketsMeetTheSharedPipesPacketRate) {
  // Two senders could offer 943 million packets a second each; their pipe takes 500 million.
  const Results results =
      run({"topology={kind: star, hosts: 4}", "nic.mtu=64", "link.credit_block=128",
           "switch={clock: 500MHz, ports_per_pipe: 2}",
           "workload.flows=[{src: 0, dst: 2, size: 8MiB}, {src: 1, dst: 3, size: 8MiB}]"});
  EXPECT_NEAR(results["/totals/data_packets"] / results["/finish_ns"], 0.5, 0.005);
}

TEST(Throughput, DmaReadsInFlightBoundASlowMemory) {
  const Results results =
      run(kStarOf2 + one_flow("32MiB") + Words{"host.memory_latency=1us", "nic.dma_reads=4"});
  EXPECT_NEAR(gigabits(results), 8 * 4 * 4096 / 1000.0, 0.5);
}

TEST(Throughput, PortsAndNicsAddUp) {
  for (const char* nics : {"host.nics=1", "host.nics=2", "host.nics=4"}) {
    const Results results =
        run(kStarOf2 + one_flow("256MiB") + Words{"topology.planes=4", "link.rate=200G", nics});
    EXPECT_NEAR(gigabits(results), 800.0 * 4096 / 4138, 2) << nics;
  }
}

TEST(Throughput, AFlowOfOverFourGibibytesIsCountedExactly) {
  const Results results =
      run(Words{"topology.kind=direct", "nic.mtu=16KiB"} + one_flow("5000000001"));
  EXPECT_EQ(results["/totals/delivered_bytes"], 5'000'000'001);
  EXPECT_EQ(results["/totals/data_packets"], 305'176);
}

TEST(Lanes, WeightsDivideAPort) {
  const Results results = run(
      {"topology={kind: star, hosts: 3}", "link.arbitration_low=0:64,1:192",
       "workload.flows=[{src: 1, dst: 0, size: 32MiB}, {src: 2, dst: 0, size: 24MiB, lane: 1}]"});
  const double wire_ns_per_mib = 256 * 41.38;
  EXPECT_NEAR(results["/flows/1/finish_ns"], 32 * wire_ns_per_mib, 3000);
  EXPECT_NEAR(results["/flows/0/finish_ns"], 56 * wire_ns_per_mib, 3000);
}

TEST(Permutation, AdaptiveRoutingNearsWireSpeedAndStaticRoutingCollides) {
  const Words scenario = kPeerTree + Words{"workload={kind: permutation, size: 4MiB}"};
  const double wire_ns = 1024 * 41.38;
  for (const char* placement : {"nic.placement=direct", "nic.placement=reorder"}) {
    const Results adaptive = run(scenario + Words{placement});
    EXPECT_LT(adaptive["/finish_ns"], 1.15 * (wire_ns + 7200));
    EXPECT_GT(adaptive["/totals/out_of_order"], 0);
    EXPECT_EQ(adaptive["/totals/drops"] + adaptive["/totals/retransmits"], 0);
  }
  const Results ordered = run(scenario + Words{"nic.placement=in-order"});
  EXPECT_EQ(ordered["/totals/out_of_order"], 0);
  EXPECT_GT(ordered["/finish_ns"], 2 * wire_ns);
  EXPECT_GT(run(scenario +
                Words{"nic={placement: reorder, reorder_buffer: 8KiB}"})["/totals/retransmits"],
            0);
}

TEST(Incast, KeepsTheLastLinkFullAndLosesNothing) {
  const Results results =
      run(kPeerTree + Words{"workload={kind: incast, senders: 32, size: 2MiB}"});
  const double wire_ns = 32 * 512 * 41.38;
  EXPECT_GT(results["/finish_ns"], wire_ns);
  EXPECT_LT(results["/finish_ns"], 1.03 * wire_ns);
  EXPECT_EQ(results["/totals/drops"] + results["/totals/retransmits"], 0);
}

TEST(Incast, AThousandSendersCauseNoTimeout) {
  const Results results = run({"topology={kind: fat-tree, hosts: 1024, tiers: 3, radix: 16}",
                               "workload={kind: incast, senders: 1000, size: 256KiB}"});
  EXPECT_EQ(results["/totals/drops"] + results["/totals/retransmits"], 0);
}

}  // namespace
}  // namespace weft::test
