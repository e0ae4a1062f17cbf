#include <gmock/gmock.h>

#include <cmath>

#include "end_to_end/flows.h"
#include "support/files.h"
#include "weft/core/random.h"

namespace weft::test {
namespace {

using testing::HasSubstr;

const Words kEthernetTree{"topology={kind: fat-tree, hosts: 32, tiers: 2, radix: 8}"};

Results run_example(const std::string& name, const Words& settings = {}, int status = 0) {
  return run_file(source_path("platforms/examples/" + name + ".yaml"), settings, status);
}

TEST(Roce, OneFlowMatchesTheHeaderArithmetic) {
  const Results results = run(
      {"fabric=roce", "topology.kind=direct", "link.rate=400G", flows_between({{0, 1}}, "256MiB")});
  EXPECT_NEAR(goodput(results), 400.0 * 4096 / (4096 + 82), 0.2);
}

struct SchemeCase {
  Words settings;
  double efficiency;
};
struct CongestionScheme : testing::TestWithParam<SchemeCase> {};

TEST_P(CongestionScheme, FillsALinkAloneAndSharesItFairly) {
  const Words tree =
      GetParam().settings + Words{"topology={kind: fat-tree, hosts: 16}", "link.rate=200G"};
  EXPECT_GT(goodput(run(tree + Words{flows_between({{1, 0}}, "16MiB")})),
            0.95 * 200 * GetParam().efficiency);
  const Results shared = run(
      tree + Words{flows_between({{1, 0}, {2, 0}, {3, 0}, {4, 0}, {5, 0}, {6, 0}, {7, 0}, {8, 0}},
                                 "32MiB"),
                   "sim={measure_from: 3ms, measure_until: 8ms}"});
  double sum = 0;
  double squares = 0;
  for (int flow = 0; flow < 8; ++flow) {
    sum += window_goodput(shared, flow);
    squares += std::pow(window_goodput(shared, flow), 2);
  }
  EXPECT_GT(sum * sum / 8 / squares, 0.95);
  EXPECT_LT(sum, 201);
}

INSTANTIATE_TEST_SUITE_P(
    All, CongestionScheme,
    testing::Values(SchemeCase{{"fabric=roce"}, 4096.0 / 4178},
                    SchemeCase{{"fabric=roce", "dcqcn.form=paper"}, 4096.0 / 4178},
                    SchemeCase{{"fabric=roce-pfc"}, 4096.0 / 4178},
                    SchemeCase{{"fabric=spectrum-x"}, 4096.0 / 4194},
                    SchemeCase{{"fabric=tcp"}, 8928.0 / 9018},
                    SchemeCase{{"fabric=tcp", "nic.congestion=cubic"}, 8928.0 / 9018},

                    SchemeCase{{"fabric=ultra-ethernet", "nic.congestion=rccc"}, 4096.0 / 4226},
                    SchemeCase{{"nic.congestion=fecn"}, 4096.0 / 4138},
                    SchemeCase{{"nic.congestion=telemetry"}, 4096.0 / 4138}));

TEST(Tcp, ASocketIsLimitedByItsCore) {
  const Results results =
      run({"fabric=tcp", "topology.kind=direct", "nic={queue_pairs: 1, mtu: 1000}",
           "host={packet_cost: 200ns, copy_rate: 40G}", flows_between({{0, 1}}, "10MB")});
  EXPECT_NEAR(goodput(results), 8000.0 / (200 + 200), 0.05);
}

TEST(Tcp, CubicFillsTheBufferAndDctcpDoesNot) {
  const Words incast{"fabric=tcp", "topology={kind: star, hosts: 5}", "link.rate=100G",
                     "switch.buffer=4MB", "workload={kind: incast, size: 16MB}"};
  EXPECT_EQ(run(incast)["/totals/drops"], 0);
  EXPECT_GT(run(incast + Words{"nic.congestion=cubic"})["/totals/drops"], 0);
}

TEST(Ets, PrioritiesShareAPortByWeight) {
  const Results results = run({"fabric=roce", "nic.congestion=none",
                               "topology={kind: star, hosts: 3}", "link.ets_weights=1:30,2:10",
                               "workload.flows=[{src: 1, dst: 0, size: 16MB, lane: 1}, {src: 2, "
                               "dst: 0, size: 16MB, lane: 2}]",
                               "sim={measure_from: 20us, measure_until: 180us}"});
  EXPECT_NEAR(window_goodput(results, 0), 588.2, 5);
  EXPECT_NEAR(window_goodput(results, 1), 196.1, 5);
}

TEST(Headroom, WhatIsDerivedLosesNothingAndTooLittleLosesOnlyTime) {
  const Words incast =
      kEthernetTree + Words{"fabric=roce", "link.length=300m", "switch.buffer=12MB",
                            "workload={kind: incast, size: 2MiB}",
                            "sim={payload: true, check_links: true}"};
  const Results derived = run(incast);
  EXPECT_GT(derived["/totals/pauses"], 0);
  EXPECT_EQ(derived["/totals/drops"], 0);
  EXPECT_GT(run(incast + Words{"switch.headroom=140KB"})["/totals/drops"], 0);
}

TEST(LoadBalancing, HashesCollideAndSprayingOrPlanningDoesNot) {
  const Words permutation = kEthernetTree + Words{"workload={kind: permutation, size: 16MiB}"};
  const double wire_ns = 4096.0 * 4178 / 100;
  const auto time_of = [&](const Words& fabric) {
    return run(permutation + fabric)["/finish_ns"] / wire_ns;
  };
  const double one_path = time_of({"fabric=roce", "nic.congestion=none"});
  EXPECT_GT(one_path, 2);
  EXPECT_LT(time_of({"fabric=roce-pfc"}), 0.75 * one_path);
  EXPECT_LT(time_of({"fabric=roce", "switch.routing=engineered"}), 1.05);
  EXPECT_LT(time_of({"fabric=roce-pfc", "switch.routing=engineered"}), 1.15);
  EXPECT_LT(time_of({"fabric=spectrum-x"}), 1.1);
}

// As Meta measured at 16:1: perftest pauses, and NCCL's gather does not.
TEST(ClearToSend, KeepsAnIncastFromPausing) {
  const Words incast{"fabric=roce-pfc", "topology={kind: star, hosts: 17}",
                     "workload={kind: incast, size: 16MiB}"};
  EXPECT_EQ(run(incast)["/totals/pauses"], 0);
  EXPECT_GT(run(incast + Words{"nic.clear_to_send=false"})["/totals/pauses"], 0);
}

TEST(Multiplane, TheNicUsesWhatEachPlaneCanCarry) {
  const Words planes{"fabric=spectrum-x", "topology={kind: star, hosts: 2, planes: 4}",
                     flows_between({{0, 1}}, "128MiB"), "sim.payload=true"};
  const double payload = 4096.0 / 4194;
  const Words slow{"link.overrides=[{between: [plane1/switch0, host1], rate: 50G}]"};
  EXPECT_NEAR(goodput(run(planes)), 800 * payload, 10);
  EXPECT_NEAR(
      goodput(run(planes + Words{"link.overrides=[{between: [plane1/switch0, host1], loss: 1}]"})),
      600 * payload, 15);
  EXPECT_NEAR(goodput(run(planes + slow)), 650 * payload, 25);
  EXPECT_NEAR(goodput(run(planes + slow + Words{"nic.multiplane=false"})), 4 * 50 * payload, 5);
}

TEST(ScaleAcross, OnlyAWindowForTheDistanceFillsALongLink) {
  const Words far{"topology.cables=[{between: [east, west], length: 100km}]",
                  flows_between({{0, 4}}, "256MiB")};
  const double wire_ns = 65536.0 * 4194 / 100;
  EXPECT_NEAR(run_example("two-sites", far)["/finish_ns"], wire_ns + 1e6, 20e3);
  EXPECT_GT(run_example("two-sites", far + Words{"telemetry.distance_aware=false"})["/finish_ns"],
            10 * wire_ns);
}

TEST(Incidents, ADeadlockIsNamedWhetherOrNotTheWatchdogBreaksIt) {
  const std::string ports = R"(["a port 2","b port 3","c port 3","d port 3","e port 3"])";
  const Results broken = run_example("deadlock");
  EXPECT_THAT(broken.text("/run/warnings/0"), HasSubstr("cyclic buffer dependency"));
  EXPECT_EQ(broken.text("/incidents/0/kind"), "deadlock");
  EXPECT_EQ(broken.text("/incidents/0/ports"), ports);
  const Results stalled = run_example("deadlock", {"pfc.watchdog=0s"}, 1);
  EXPECT_EQ(stalled.text("/incidents/0/ports"), ports);
  EXPECT_THAT(stalled.text("/problems/0"), HasSubstr("PFC deadlock"));
  EXPECT_THAT(
      run_example("deadlock",
                  {"fabric=infiniband", "topology.routes=shortest", "switch.buffer=384KiB"}, 1)
          .text("/problems/0"),
      HasSubstr("credit deadlock"));
  EXPECT_EQ(run_example("deadlock", {"topology.routes=up-down"})["/totals/drops"], 0);
}

TEST(Incidents, AStormIsNamedWithItsSource) {
  const Words slow_host{"fabric=roce", "topology={kind: star, hosts: 2}", "host.memory_latency=1ms",
                        "nic={lane_buffer: 64KiB, dma_reads: 1024}",
                        flows_between({{1, 0}}, "1MiB")};
  EXPECT_THAT(run(slow_host + Words{"pfc.watchdog=200us"}).text("/incidents/0/description"),
              HasSubstr("switch0 port 1, paused without a break by host0 port 1"));
  const Results spreading =
      run(kEthernetTree + Words{"fabric=roce", "nic.congestion=none", "switch.buffer=4MB",
                                "workload={kind: incast, size: 1MiB}"});
  EXPECT_THAT(spreading.text("/incidents/0/description"),
              HasSubstr("congestion at leaf0 port 1 kept"));
}

struct RandomFabric : testing::TestWithParam<std::uint64_t> {};

// A run that exits 0 has passed the data check, the links' checkers and the audit.
TEST_P(RandomFabric, SumsRightlyUnderLossWhateverTheLookahead) {
  RandomStream random({GetParam()});
  const auto any = [&](const Words& choices) { return choices[random.below(choices.size())]; };
  const Words fabrics{"{fabric: roce}",
                      "{fabric: roce-pfc}",
                      "{fabric: spectrum-x}",
                      "{fabric: tcp}",
                      "{fabric: ultra-ethernet}",
                      "{fabric: ultra-ethernet, nic: {congestion: nscc+rccc}}",
                      "{fabric: ultra-ethernet, uet: {delivery: rod}, link: {cbfc: true}}",
                      "{fabric: scheduled, cells: {group: 5}}",
                      "{nic: {congestion: fecn}}",
                      "{nic: {congestion: telemetry, recovery: selective}}"};
  const ScratchFolder folder;
  const std::string& fabric = fabrics[GetParam() % fabrics.size()];
  const std::string file = folder.write("s.yaml", fabric);
  const Words settings{"weft=1",
                       "sim.seed=" + std::to_string(GetParam()),
                       "topology={kind: fat-tree, hosts: 7}",
                       "topology.planes=" + any({"1", "2"}),
                       "link.loss=" + any({"0.1%", "1%"}),
                       "link.length=" + any({"2m", "100m"}),
                       "nic.mtu=" + any({"1000", "4096"}),
                       "switch.routing=" + (fabric.find("scheduled") != std::string::npos
                                                ? any({"spray", "adaptive"})
                                                : any({"adaptive", "ecmp", "engineered", "static",
                                                       "flowlet", "dynamic", "spray"})),
                       "nic.queue_pairs=" + any({"1", "3"}),
                       "workload={kind: allreduce, size: 700KB}",
                       "sim.measure_until=9us"};
  const Results checked =
      run_file(file, settings + Words{"sim={payload: true, check_links: true}"});
  EXPECT_EQ(checked["/collectives/0/wrong"], 0);
  EXPECT_GT(checked["/totals/drops"], 0);
  const Results quick = run_file(file, settings);
  EXPECT_EQ(quick.essence(false), checked.essence(false));
  EXPECT_EQ(run_file(folder.write("again.json", quick.text("/config"))).essence(), quick.essence());
}

INSTANTIATE_TEST_SUITE_P(Seeds, RandomFabric, testing::Range<std::uint64_t>(0, 40));

/// The chance of a mark at which the paper's rules cut a flow's rate as fast as they raise it.
double dcqcn_balance(int senders) {
  const double link = 40e9 / 8 / 1106;  // packets a second
  const double rate = link / senders;
  const auto drift = [&](double mark) {
    const auto unmarked = [&](double seconds) { return std::pow(1 - mark, seconds * rate); };
    const double cuts = (1 - unmarked(50e-6)) / 50e-6;
    const double alpha = 1 - unmarked(55e-6);
    const double timer_steps = rate * mark / (1 / unmarked(55e-6) - 1);
    const double below_target = rate * alpha * cuts / timer_steps;
    return link / 1000 * timer_steps * unmarked(5 * 55e-6) - below_target * cuts;
  };
  double mark = 1e-5;
  while (drift(mark) > 0) mark *= 1.001;
  return mark;
}

TEST(Dcqcn, MarksAsOftenAsItsRulesBalance) {
  const Results results = run_example(
      "dcqcn-testbed", {"topology={kind: star, hosts: 5}", "workload={kind: incast, size: 160MB}",
                        "sim={measure_from: 60ms, measure_until: 120ms}"});
  double packets = 0;
  for (const int flow : {0, 1, 2, 3})
    packets += results["/window/flow_bytes/" + std::to_string(flow)] / 1024;
  EXPECT_NEAR(results["/window/switches/0/ecn_marks"] / packets / dcqcn_balance(4), 1, 0.1);
}

}  // namespace
}  // namespace weft::test
