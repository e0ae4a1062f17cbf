#include <fmt/format.h>
#include <gmock/gmock.h>

#include <boost/json/parse.hpp>
#include <random>

#include "end_to_end/program.h"
#include "support/files.h"

namespace weft::test {
namespace {

using testing::HasSubstr;

const Words kFlow = {"topology={kind: star, hosts: 4}",
                     "workload.flows=[{src: 0, dst: 1, size: 4MiB}]"};
const Words kSharp = {"topology={kind: fat-tree, hosts: 16}",
                      "workload={kind: allreduce, size: 1MiB, algorithm: sharp, library: none}"};
const Words kNccl = {"topology={kind: star, hosts: 4}", "workload={kind: allreduce, size: 4KiB}",
                     "workload.nccl.protocol=simple"};
const Words kTreeIncast = {"topology={kind: fat-tree, hosts: 16}",
                           "workload={kind: incast, senders: 8, size: 2MiB}"};

// Host 0's flow shares a cable with one sender of an incast, and nothing else.
const Words kVictim = {
    "fabric=roce-pfc", "switch.buffer=4MB",
    "topology={switches: [{name: a, hosts: 2}, {name: b, hosts: 6}], cables: [{between: [a, b]}]}",
    "workload.flows=[{src: 0, dst: 2, size: 16MB}, {src: 1, dst: 3, size: 2MB}, "
    "{src: 4, dst: 3, size: 4MB}, {src: 5, dst: 3, size: 4MB}, {src: 6, dst: 3, size: 4MB}, "
    "{src: 7, dst: 3, size: 4MB}]"};

struct Bottleneck {
  const char* name;
  Words scenario;
  const char* resource;
  const char* words;
};

const Bottleneck kBottlenecks[] = {
    {"SlowCable", kFlow + Words{"link.overrides=[{between: [switch0, host1], rate: 100G}]"}, "link",
     "switch0 port 2 to host1"},
    {"IncastWithCredits", kTreeIncast, "link", "leaf0 port 1 to host0"},
    {"IncastWithAWindow", kTreeIncast + Words{"fabric=ultra-ethernet"}, "link",
     "leaf0 port 1 to host0"},
    {"IncastWithPauses", kTreeIncast + Words{"fabric=roce-pfc", "switch.buffer=16MB"}, "link",
     "leaf0 port 1 to host0"},
    {"SwitchCredits", kFlow + Words{"switch.lane_buffer=16KiB"}, "credits", "host0 to switch0"},
    {"NicCredits", kFlow + Words{"nic.lane_buffer=48KiB"}, "credits", "nic.lane_buffer"},
    {"Victim", kVictim, "pauses", "a port 3 to b is paused by backpressure from b port 2 to host3"},
    {"Window", kFlow + Words{"nic.window=8"}, "window", "nic.window is full at host0"},
    {"CongestionWindow", kFlow + Words{"fabric=ultra-ethernet", "nscc.window=0.2"}, "window",
     "congestion control"},
    {"ClearToSend",
     kFlow + Words{"fabric=roce-pfc", "nic={clear_to_send: true, slots: 1, slot_size: 16KiB}"},
     "window", "nic.slots"},
    {"SwitchPipe", kFlow + Words{"nic.mtu=256", "switch.clock=100MHz"}, "pipeline", "switch0"},
    {"NicPipe", kFlow + Words{"nic.mtu=256", "nic.clock=100MHz"}, "pipeline", "nic.clock"},
    {"Pcie", kFlow + Words{"host.kind=pcie", "pcie.generation=5"}, "pcie", "is busy"},
    {"Dma", kFlow + Words{"host.memory_latency=5us", "nic.dma_reads=4"}, "dma", "at host0"},
    {"TcpCore", kFlow + Words{"fabric=tcp", "nic.queue_pairs=1"}, "software", "TCP"},
    {"Loss", kFlow + Words{"link.loss=0.02"}, "loss", "at host0"},
    {"Slots", kSharp + Words{"reduction={slots: 1, depth: 32}"}, "reduction-slots", "leaf"},
    {"Width", kSharp + Words{"reduction.width=16"}, "reduction-width", "leaf"},
    {"TreeWindow", kSharp + Words{"reduction.window=2"}, "window", "reduction.window"},
    {"Latency", kSharp + Words{"workload.size=8"}, "latency", "on its way"},
    {"Launch", kSharp + Words{"workload.launch_overhead=1ms"}, "software", "launch_overhead"},
    {"NcclLaunch", kNccl + Words{"gpu.kernel_time=1ms"}, "software", "being launched"},
    {"NcclKernel", kNccl + Words{"gpu.simple_step=1ms"}, "gpu", "kernel"},
    {"NcclProxy", kNccl + Words{"cpu.proxy_latency=1ms"}, "proxy", "between a GPU and its NIC"},
    {"Compute",
     {"topology={kind: star, hosts: 2}",
      "workload={kind: training, layers: 1, hidden: 256, feed_forward: 256, vocabulary: 256, "
      "tflops: 1}"},
     "compute",
     "GPU"},
    {"StartTimes",
     kFlow + Words{"workload.flows=[{src: 0, dst: 1, size: 1MB}, "
                   "{src: 0, dst: 1, size: 1MB, start: 1ms}]"},
     "workload", "start time"}};

class KnownBottleneck : public testing::TestWithParam<Bottleneck> {};

TEST_P(KnownBottleneck, IsNamed) {
  const Results results = run(GetParam().scenario);
  EXPECT_EQ(results.text("/why/limits/0/resource"), GetParam().resource);
  EXPECT_THAT(results.text("/why/limits/0/description"), HasSubstr(GetParam().words));
}

INSTANTIATE_TEST_SUITE_P(Why, KnownBottleneck, testing::ValuesIn(kBottlenecks),
                         [](const auto& info) { return info.param.name; });

TEST(Why, TheIdealIsPayloadAtLineRateAndFlight) {
  const Words wires = {"link={rate: 400G, latency: 1us}", "switch.latency=500ns"};
  const Results flow = run(kFlow + wires);
  EXPECT_NEAR(flow["/why/ideal_ns"], 4194304 * 8 / 400.0 + 2 * 2500, 0.01);
  EXPECT_NEAR(flow["/why/achieved"], flow["/why/ideal_ns"] / flow["/finish_ns"], 1e-9);
  const Words ring = {"workload.algorithm=ring"};
  EXPECT_NEAR(run(kSharp + wires + ring)["/why/ideal_ns"], 1048576 * 30 / 16.0 * 8 / 400 + 1500,
              0.01);
  EXPECT_NEAR(run(kSharp + wires)["/why/ideal_ns"], 1048576 * 8 / 400.0 + 1500, 0.01);
}

TEST(Why, AStallsShareIsWhatTheWindowLeavesUnused) {
  // Eight packets, of 41.38 ns each, for each round trip of at least 40 us.
  const Results results = run(kFlow + Words{"nic.window=8", "link.latency=10us"});
  EXPECT_NEAR(results["/why/limits/0/share"], 1 - 8 * 41.38 / 42'000, 0.01);
}

TEST(Why, LatencyAddsUpByHopAndStage) {
  const Results results =
      run({"topology={kind: fat-tree, hosts: 8, radix: 4}", "link.latency=1us",
           "switch={latency: 400ns, forwarding: store-and-forward}", "nic.latency=200ns",
           "workload.flows=[{src: 0, dst: 7, size: 4KiB}]"});
  const char* const names[] = {"host to leaf", "leaf to spine", "spine to leaf", "leaf to host",
                               "into the NIC"};
  const double packet = (4096 + 42) * 8 / 800.0;
  ASSERT_EQ(results.json.at("latency").as_array().size(), std::size(names));
  for (int hop = 0; hop < 5; ++hop) {
    const auto stage = [&](const char* name) { return fmt::format("/latency/{}/{}", hop, name); };
    EXPECT_EQ(results.text(stage("hop")), names[hop]);
    EXPECT_NEAR(results[stage("pipeline_ns")], hop == 0 || hop == 4 ? 200 : 400, 1);
    EXPECT_NEAR(results[stage("serialisation_ns")], hop == 0 ? 0 : packet, 0.01);
    EXPECT_NEAR(results[stage("queue_ns")], 0, 0.01);
    EXPECT_EQ(results[stage("wire_ns")], hop == 4 ? 0 : 1000);
  }
}

TEST(Why, AnIncastWaitsAtItsLastHop) {
  // Nothing holds the senders back, so the nth of 3 x 256 packets waits for two thirds of n others.
  const Results results =
      run({"fabric=roce-pfc", "nic.clear_to_send=false", "topology={kind: star, hosts: 4}",
           "workload={kind: incast, senders: 3, size: 1MiB}"});
  EXPECT_NEAR(results["/latency/1/queue_ns"], 256 * (4096 + 82) * 8 / 800.0, 100);
}

TEST(Why, NoRunBeatsItsIdealAndRecordingChangesNothing) {
  const char* const fabrics[] = {"infiniband",     "roce",      "spectrum-x",
                                 "ultra-ethernet", "scheduled", "tcp"};
  const char* const kinds[] = {"permutation", "incast", "allreduce", "alltoall", "broadcast"};
  const ScratchFolder folder;
  const std::string file = folder.write("s.yaml", "weft: 1\n");
  std::mt19937 random(8);
  for (int round = 0; round < 18; ++round) {
    Words settings = {
        fmt::format("fabric={}", fabrics[round % 6]),
        fmt::format("topology={{kind: fat-tree, radix: 8, hosts: {}}}", 5 + random() % 12),
        fmt::format("workload={{kind: {}, size: {}}}", kinds[random() % 5], 64 << random() % 13),
        fmt::format("link.latency={}ns", 20 + random() % 900)};
    if (round % 4 == 0)
      settings.emplace_back("faults=[{at: 2us, link: [leaf0, spine1], state: down}]");
    if (round % 5 == 0) settings.emplace_back("sim={measure_from: 1us, measure_until: 3us}");
    SCOPED_TRACE(fmt::to_string(fmt::join(settings, " ")));
    const Results plain = run(settings);
    EXPECT_THAT(plain["/why/achieved"], testing::AllOf(testing::Gt(0), testing::Le(1)));
    EXPECT_GT(plain["/why/limits/0/share"], 0);

    Words command = {"run", file, "--json", "--out", folder.path() / "out"};
    for (const std::string& setting : settings) command = command + Words{"--set", setting};
    EXPECT_EQ(Results{boost::json::parse(weft(command).out)}.essence(), plain.essence());
  }
}

}  // namespace
}  // namespace weft::test
