#include <fmt/format.h>
#include <gmock/gmock.h>

#include <boost/json/parse.hpp>
#include <boost/json/serialize.hpp>

#include "end_to_end/synthetic.h"
#include "support/files.h"
#include "weft/core/random.h"

namespace weft::test {
namespace {

TEST(Synthetic, APacketThatMeetsNoOtherTakesItsCablesItsSwitchAndItsBytes) {
  const Results results = run_synthetic(
      {"link={latency: 100ns, credit_batch: 16KiB}", "switch={latency: 300ns, clock: 1GHz}",
       "fabric=infiniband", "topology.hosts=2",
       "workload={pattern: permutation, size: 972, load: 0.01, duration: 100us}"});
  // 998 bytes take 9.98 ns, and the switch's next clock edge is up to 1 ns away.
  EXPECT_NEAR(results["/synthetic/latency_ns"], 2 * 100 + 300 + 9.98 + 0.5, 0.1);
  EXPECT_NEAR(results["/synthetic/unloaded_latency_ns"], 2 * 100 + 300 + 9.98 + 0.5, 0.02);
}

TEST(Synthetic, ALightLoadHardlyWaitsOnAnyFabric) {
  for (const char* setting : {"fabric=infiniband", "fabric=ultra-ethernet", "fabric=tcp",
                              "switch.forwarding=store-and-forward"}) {
    const Results results =
        run_synthetic({"topology={kind: fat-tree, hosts: 16, tiers: 3, radix: 4}", setting,
                       "workload={pattern: bit-complement, load: 0.001, duration: 10ms}"});
    EXPECT_NEAR(results["/synthetic/latency_ns"], results["/synthetic/unloaded_latency_ns"], 0.5)
        << setting;
  }
}

TEST(Synthetic, FinerSlotsQueueAtTheSourceAsPoissonArrivalsDo) {
  const Results results = run_synthetic(
      {"fabric=roce", "workload={pattern: permutation, load: 0.5, slot: 1ps, duration: 1ms}"});
  const double at_source =
      results["/synthetic/latency_ns"] - results["/synthetic/network_latency_ns"];
  EXPECT_NEAR(at_source / results["/synthetic/packet_time_ns"], 0.5 / (2 * (1 - 0.5)), 0.015);
}

TEST(Synthetic, AMixOffersItsLoadInItsProportions) {
  const Results results =
      run_synthetic({"fabric=roce", "workload={load: 0.4, duration: 100us}",
                     "workload.sizes=[{size: 200, weight: 3}, {size: 4000, weight: 1}]"});
  EXPECT_NEAR(results["/synthetic/accepted"], 0.4, 0.01);
  EXPECT_NEAR(results["/totals/delivered_bytes"] / results["/totals/data_packets"], 1150, 20);
}

TEST(Synthetic, BurstsToOneDestinationWaitFarLonger) {
  const auto wait = [](const char* keeps) {
    return run_synthetic(
        {"workload={arrivals: on-off, burst: 16, load: 0.5, duration: 300us}",
         fmt::format("workload.burst_keeps_destination={}", keeps)})["/synthetic/wait_ns"];
  };
  EXPECT_GT(wait("true"), 16 * wait("false"));
}

// A fifth of the packets and a sixteenth of the rest go to the hot spot: a quarter in all.
TEST(Synthetic, AHotSpotHoldsBackALosslessFabricAndIsDroppedByALossyOne) {
  const Words hot{"workload={pattern: hot-spot, hot_share: 0.2, load: 0.5, duration: 1ms}"};
  const Results lossless = run_synthetic(hot);
  EXPECT_TRUE(is_saturated(lossless));
  EXPECT_NEAR(lossless["/synthetic/accepted"], 1 / (16 * 0.25), 0.005);
  EXPECT_EQ(lossless["/totals/drops"], 0);
  EXPECT_THAT(lossless.text("/why/limits/0/place"), testing::EndsWith("to host0"));

  const Results lossy = run_synthetic(hot + Words{"fabric=ultra-ethernet"});
  EXPECT_TRUE(is_saturated(lossy));
  EXPECT_NEAR(lossy["/synthetic/accepted"], 0.5 * 0.75 + 1.0 / 16, 0.01);
  EXPECT_GT(lossy["/synthetic/drops"], 0);
}

TEST(Synthetic, AnOverloadedSourceHoldsNoPackets) {
  const Results results = run_synthetic(
      {"workload={pattern: hot-spot, hot_share: 1, load: 1, duration: 10ms, warm_up: 0ns}"});
  // Of 3.9 million packets that were offered, it made the 243,000 that one link carries.
  EXPECT_NEAR(results["/totals/data_packets"], 10e6 / 41.22, 1000);
  EXPECT_GT(results["/synthetic/latency_ns"], 100 * results["/synthetic/network_latency_ns"]);
}

TEST(Synthetic, LinkErrorsAreDropsButNotSaturation) {
  const Results results =
      run_synthetic({"link.loss=0.05", "workload={load: 0.5, duration: 500us}"});
  EXPECT_NEAR(results["/synthetic/accepted"], 0.5 * 0.95 * 0.95, 0.005);
  EXPECT_FALSE(is_saturated(results));
  EXPECT_EQ(results.text("/why/limits/0/resource"), "load");
}

TEST(Synthetic, ADeadlockIsAStall) {
  const Results results =
      run_file(source_path("platforms/examples/deadlock.yaml"),
               {"fabric=infiniband", "topology.routes=shortest", "switch.buffer=128KiB",
                "workload={kind: synthetic, pattern: tornado, load: 1, duration: 100us}"},
               1);
  EXPECT_EQ(results.text("/status"), "stalled");
  EXPECT_THAT(results.text("/problems/0"), testing::HasSubstr("credit deadlock"));
}

TEST(Synthetic, AnyTrafficOnAnyFabricRepeatsInStepAndFromItsConfig) {
  const char* fabrics[] = {"infiniband",     "roce-pfc",  "spectrum-x",
                           "ultra-ethernet", "scheduled", "tcp"};
  const char* topologies[] = {"{kind: star, hosts: 16}", "{kind: fat-tree, hosts: 16, radix: 8}",
                              "{kind: fat-tree, hosts: 16, radix: 8, planes: 2}"};
  const char* patterns[] = {"uniform",        "permutation", "transpose",
                            "bit-complement", "tornado",     "hot-spot"};
  const char* packets[] = {"size=1KiB", "arrivals=on-off", "sizes=[{size: 64}, {size: 4KiB}]"};
  RandomStream random(Seed{3});
  const auto any = [&](const auto& choices) { return choices[random.below(std::size(choices))]; };
  const ScratchFolder folder;
  for (const char* fabric : fabrics) {
    const Words scenario{fmt::format("fabric={}", fabric),
                         fmt::format("topology={}", any(topologies)),
                         fmt::format("workload.pattern={}", any(patterns)),
                         fmt::format("workload.{}", any(packets)),
                         fmt::format("workload.load={}", any(std::array{0.4, 1.0})),
                         "workload={duration: 5us, warm_up: 5us}",
                         "sim.check_links=true"};
    SCOPED_TRACE(testing::PrintToString(scenario));
    const Results results = run_synthetic(scenario);
    EXPECT_GT(results["/synthetic/packets"], 0);
    const std::string config = folder.write("config.json", serialize(results.json.at("config")));
    EXPECT_EQ(run_file(config, {"sim.lookahead=false"}).essence(), results.essence());
  }
}

TEST(Synthetic, SweepsGiveTheLatencyByLoadAndTheThroughputBySize) {
  const ScratchFolder folder;
  const auto sweep = [&](const std::string& values) {
    const Outcome outcome =
        weft({"sweep", source_path("platforms/examples/synthetic.yaml"), "--json", "--set",
              "workload.max_packets=30000", "--vary", values, "--out", folder.path()});
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    return Results{boost::json::parse(outcome.out)};
  };
  const Results by_load = sweep("workload.load=0.2,0.9");
  EXPECT_EQ(by_load.text("/headline"), "latency_ns");
  EXPECT_THAT(by_load.text("/finding"),
              testing::MatchesRegex("Saturation throughput is (59|60)..%."));
  EXPECT_EQ(by_load["/points/0/figures/saturated"], 0);
  EXPECT_EQ(by_load["/points/1/figures/saturated"], 1);
  EXPECT_EQ(sweep("workload.size=1KiB,4KiB").text("/headline"), "accepted");
}

}  // namespace
}  // namespace weft::test
