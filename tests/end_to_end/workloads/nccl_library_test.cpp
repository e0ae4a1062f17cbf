#include <fmt/format.h>
#include <gmock/gmock.h>

#include <boost/json/parse.hpp>

#include "end_to_end/program.h"
#include "support/files.h"
#include "weft/core/random.h"

namespace weft::test {
namespace {

// A test then gives one cost a value, and finds it as often as the algorithm pays it.
const Words kCostlessNccl = {
    "gpu={chip: h100, kernel_time: 0ns, memory_wait: 0ns, ll128_pass: 0ns, ll128_setup: 0ns, "
    "simple_step: 0ns, fence_time: 0ns, host_fence_time: 0ns, warp_rate: 1000GB/s, "
    "warp_store_rate: 1000GB/s, warp_ll_rate: 1000GB/s, warp_multimem_rate: 1000GB/s}",
    "cpu={enqueue_time: 0ns, proxy_time: 0ns, proxy_latency: 0ns, flag_rate: 1000GB/s}"};

Words nccl_call(const std::string& kind, const std::string& algorithm, const std::string& protocol,
                const std::string& size) {
  return {fmt::format("workload={{kind: {}, algorithm: {}, size: {}, nccl: {{protocol: {}}}}}",
                      kind, algorithm, size, protocol)};
}

Words gpu_servers(int servers, int gpus) {
  return {"fabric=infiniband-ndr",
          fmt::format("topology={{kind: {}, hosts: {}}}",
                      servers > 1 && gpus == 8 ? "rail" : "fat-tree", std::max(servers * gpus, 2)),
          fmt::format("workload.hosts=0-{}", servers * gpus - 1),
          fmt::format("server.gpus={}", gpus)};
}

Words one_bare_server(int gpus) {
  return gpu_servers(1, gpus) + kCostlessNccl +
         Words{"server={rate: 400GB/s, latency: 500ns, header: 0}"};
}

double call_ns(const Words& settings) { return run(settings)["/collectives/0/time_ns"]; }

/// How often a call waits for a cost, to the nearest whole number.
long times_paid(const Words& settings, const std::string& key) {
  return std::lround((call_ns(settings + Words{key + "=100us"}) - call_ns(settings)) / 100'000);
}

TEST(Nccl, ARingOfLlPaysALaunchAndThenEachHop) {
  const Words ring = one_bare_server(4) + nccl_call("allreduce", "ring", "ll", "256");
  const Words costs = {"cpu.enqueue_time=3us", "gpu={kernel_time: 5us, memory_wait: 200ns}"};
  EXPECT_NEAR(call_ns(ring + costs), 3000 + 5000 + 6 * 500 + 7 * 200, 10);
  EXPECT_EQ(times_paid(ring, "gpu.simple_step"), 0);
  EXPECT_EQ(times_paid(ring, "gpu.ll128_setup"), 0);
}

TEST(Nccl, SimplePaysBarriersForEachSliceAndAFenceForEachHop) {
  const Words ring = one_bare_server(4) + nccl_call("allreduce", "ring", "simple", "4KiB");
  EXPECT_EQ(times_paid(ring, "gpu.simple_step"), 2 * 7);
  EXPECT_EQ(times_paid(ring, "gpu.fence_time"), 6);
}

TEST(Nccl, Ll128FencesOnlyBeforeANic) {
  const Words ring = nccl_call("allreduce", "ring", "ll128", "256");
  EXPECT_EQ(times_paid(one_bare_server(4) + ring, "gpu.fence_time"), 0);
  EXPECT_EQ(times_paid(one_bare_server(4) + ring, "gpu.ll128_setup"), 1);
  EXPECT_EQ(times_paid(one_bare_server(4) + ring, "gpu.host_fence_time"), 0);
  EXPECT_EQ(times_paid(gpu_servers(4, 1) + kCostlessNccl + ring, "gpu.fence_time"), 0);
  EXPECT_EQ(times_paid(gpu_servers(4, 1) + kCostlessNccl + ring, "gpu.host_fence_time"), 6);
}

TEST(Nccl, ATreeCrossesEachServersChainTwice) {
  const Words tree = gpu_servers(2, 4) + kCostlessNccl + nccl_call("allreduce", "tree", "ll", "8");
  EXPECT_EQ(times_paid(tree + Words{"server.latency=1ns"}, "server.latency"), 2 * 3);
  EXPECT_EQ(times_paid(tree, "cpu.proxy_latency"), 2);
}

TEST(Nccl, OnlySimpleWaitsForTheReceiversProxy) {
  const Words pair = gpu_servers(2, 1) + kCostlessNccl;
  EXPECT_EQ(times_paid(pair + nccl_call("broadcast", "ring", "ll", "8"), "cpu.proxy_latency"), 1);
  EXPECT_EQ(times_paid(pair + nccl_call("broadcast", "ring", "simple", "8"), "cpu.proxy_latency"),
            2);
}

TEST(Nccl, FlagsTakeTheirShareOfTheWire) {
  const std::pair<const char*, double> wire_over_data[] = {
      {"ll", 2.0}, {"ll128", 128.0 / 120}, {"simple", 1.0}};
  for (const auto& [protocol, factor] : wire_over_data) {
    const Results results =
        run(gpu_servers(2, 1) + nccl_call("broadcast", "ring", protocol, "12MB"));
    EXPECT_NEAR(results["/totals/delivered_bytes"] / 12e6, factor, 0.003) << protocol;
  }
}

TEST(Nccl, AChannelIsAsFastAsItsWarps) {
  for (const int channels : {1, 4}) {
    const double time = call_ns(
        one_bare_server(2) + nccl_call("broadcast", "ring", "simple", "64MB") +
        Words{"gpu.warp_store_rate=1GB/s", fmt::format("workload.nccl.channels={}", channels)});
    EXPECT_NEAR(64e6 / time, 16 * channels, 0.16 * channels);
  }
}

TEST(Nccl, NvSwitchSparesTheLinksAlmostHalfOfWhatARingSends) {
  const auto time_by = [](const char* algorithm) {
    return call_ns(one_bare_server(8) + nccl_call("allreduce", algorithm, "simple", "400MB"));
  };
  EXPECT_NEAR(time_by("ring"), 1e6 * 2 * 7 / 8, 2e4);
  EXPECT_NEAR(time_by("nvls"), 1e6 * 9 / 8, 2e4);
}

// Each of 8 GPUs gets all of the result, and the sums of its own eighth.
TEST(Nccl, NvSwitchsRequestsAreNoPayload) {
  for (const char* setting : {"server.header=32B", "server.header=64B", "sim.detail=loose",
                              "server.fabric=nvlink", "server.fabric=ualink"}) {
    const Results results =
        run(gpu_servers(1, 8) + nccl_call("allreduce", "nvls", "simple", "8MiB") + Words{setting});
    EXPECT_EQ(results["/totals/delivered_bytes"], 8 * (9 << 20)) << setting;
  }
}

TEST(Nccl, FewerNicsCarryProportionallyLess) {
  const Words ring = gpu_servers(2, 4) + kCostlessNccl + Words{"link.rate=100Gb/s"} +
                     nccl_call("allgather", "ring", "simple", "32MiB");
  EXPECT_NEAR(call_ns(ring + Words{"server.nics=2"}) / call_ns(ring), 2, 0.1);
}

TEST(Nccl, APcieHostPaysForItsLinkOnce) {
  const Words ring = gpu_servers(2, 1) + kCostlessNccl + nccl_call("allreduce", "ring", "ll", "64");
  const double ideal = call_ns(ring);
  EXPECT_NEAR(call_ns(ring + Words{"host.kind=pcie"}), ideal, 0.1 * ideal);
}

TEST(Nccl, CallsBackToBackTakeTheLongerOfTheCpusAndTheGpusTime) {
  const Words calls = one_bare_server(2) + nccl_call("allreduce", "ring", "ll", "64") +
                      Words{"workload.iterations=1000", "gpu.kernel_time=9us"};
  const Words enqueue = {"cpu.enqueue_time=7us"};
  EXPECT_NEAR(call_ns(calls + enqueue), 9000 + 2 * 500, 20);
  EXPECT_NEAR(call_ns(calls + enqueue + Words{"workload.nccl.gpus_per_thread=2"}), 14'000, 20);
  EXPECT_NEAR(call_ns(calls + Words{"cpu.enqueue_time=30us", "workload.nccl.graph=true"}), 10'000,
              20);
}

// Each follows from the latencies and rates that NCCL's tuner assumes.
TEST(Nccl, TheTunerPicksBySizeAndShape) {
  struct Case {
    const char *kind, *chip;
    int servers, gpus;
    const char *size, *algorithm, *protocol;
  };
  const Case cases[] = {{"allreduce", "h100", 1, 8, "8", "ring", "ll"},
                        {"allreduce", "h100", 1, 8, "1G", "nvls", "simple"},
                        {"allreduce", "a100", 1, 8, "4M", "ring", "ll128"},
                        {"allreduce", "a100", 1, 8, "1G", "ring", "simple"},
                        {"allreduce", "h100", 8, 8, "8", "tree", "ll"},
                        {"allreduce", "h100", 2, 8, "1G", "nvls-tree", "simple"},
                        {"allgather", "h100", 64, 1, "1M", "pat", "simple"}};
  for (const Case& each : cases) {
    const Outcome outcome = weft(
        {"bench", each.kind, "--quick", "--json", "-b", each.size, "-e", each.size, "--fabric",
         "infiniband-ndr", "--hosts", std::to_string(each.servers * each.gpus), "--set",
         fmt::format("server.gpus={}", each.gpus), "--set", fmt::format("gpu.chip={}", each.chip)});
    const Results results{boost::json::parse(outcome.out)};
    EXPECT_EQ(results.text("/collectives/0/algorithm"), each.algorithm) << each.size;
    EXPECT_EQ(results.text("/collectives/0/protocol"), each.protocol) << each.size;
  }
}

TEST(Nccl, TheSplitAddsUpAndTheBoundLeavesOutTheLibrary) {
  const Words call = gpu_servers(2, 1) + kCostlessNccl + nccl_call("broadcast", "ring", "ll", "8") +
                     Words{"gpu={kernel_time: 5us, memory_wait: 2us}", "cpu.proxy_latency=20us"};
  const Results results = run(call);
  double sum = 0;
  for (const char* part : {"launch", "gpu", "proxy", "nvlink", "fabric"})
    sum += results[fmt::format("/collectives/0/split_ns/{}", part)];
  EXPECT_NEAR(sum, results["/collectives/0/time_ns"], 0.01);
  EXPECT_NEAR(results["/collectives/0/split_ns/launch"], 5000, 1);
  EXPECT_NEAR(results["/collectives/0/split_ns/gpu"], 2 * 2000, 1);
  EXPECT_GE(results["/collectives/0/split_ns/proxy"], 20'000);
  EXPECT_EQ(results["/collectives/0/split_ns/nvlink"], 0);
  const double bound = run_bound(
      gpu_servers(2, 1) + Words{"workload={kind: broadcast, size: 8}"})["/collectives/0/time_ns"];
  EXPECT_NEAR(results["/collectives/0/fabric_bound_ns"], bound, 0.1 * bound);
}

struct NcclVariant {
  const char *kind, *algorithm, *protocol;
};

class NcclData : public testing::TestWithParam<NcclVariant> {};

TEST_P(NcclData, IsRightOnAnyRanksAtOddSizesUnderLoss) {
  const auto [kind, algorithm, protocol] = GetParam();
  const std::string_view name = algorithm;
  using Shapes = std::vector<std::pair<int, int>>;  // servers, and GPUs in each
  const Shapes shapes = name == "pat"              ? Shapes{{1, 1}, {3, 1}, {7, 1}, {72, 1}}
                        : name == "nvls"           ? Shapes{{1, 1}, {1, 3}, {1, 7}, {9, 8}}
                        : name == "nvls-tree"      ? Shapes{{1, 1}, {3, 2}, {7, 3}, {9, 8}}
                        : name == "collnet-direct" ? Shapes{{1, 1}, {3, 2}, {7, 3}, {9, 8}}
                                                   : Shapes{{1, 1}, {3, 1}, {7, 1}, {9, 8}};
  for (const auto& [servers, gpus] : shapes) {
    const int ranks = servers * gpus;
    const Results results =
        run(gpu_servers(servers, gpus) +
            nccl_call(kind, algorithm, protocol, ranks == 72 ? "100006" : "1300022") +
            Words{"workload.type=bf16", "sim.payload=true", "link.loss=0.001"});
    EXPECT_EQ(results["/collectives/0/wrong"], 0) << ranks;
    if (ranks > 1) {
      EXPECT_EQ(results.text("/collectives/0/algorithm"), algorithm) << ranks;
    }
  }
}

std::vector<NcclVariant> nccl_variants() {
  std::vector<NcclVariant> all{{"allgather", "pat", "simple"},
                               {"reducescatter", "pat", "simple"},
                               {"alltoall", "pairwise", "auto"},
                               {"sendrecv", "pairwise", "auto"}};
  for (const char* algorithm : {"nvls", "nvls-tree", "collnet-chain", "collnet-direct"})
    all.push_back({"allreduce", algorithm, "simple"});
  for (const char* protocol : {"ll", "ll128", "simple"}) {
    all.push_back({"allreduce", "tree", protocol});
    for (const char* kind : {"allreduce", "allgather", "reducescatter", "broadcast", "reduce"})
      all.push_back({kind, "ring", protocol});
  }
  return all;
}

INSTANTIATE_TEST_SUITE_P(Each, NcclData, testing::ValuesIn(nccl_variants()), [](const auto& each) {
  std::string name =
      fmt::format("{}_{}_{}", each.param.kind, each.param.algorithm, each.param.protocol);
  std::ranges::replace(name, '-', '_');
  return name;
});

TEST(Nccl, AnySettingsGiveTheRightBitsWhateverTheLookaheadAndThePayload) {
  RandomStream random(Seed{15});
  const auto any = [&](const auto& choices) { return choices[random.below(std::size(choices))]; };
  for (int round = 0; round < 24; ++round) {
    const int gpus = any(std::array{1, 2, 4});
    Words scenario =
        gpu_servers(any(std::array{2, 3, 5}), gpus) +
        nccl_call(any(std::array{"allreduce", "allreduce", "allgather", "reducescatter", "reduce",
                                 "alltoall", "sendrecv"}),
                  "auto", "auto", any(std::array{"4", "70004", "3000004"})) +
        Words{fmt::format("fabric={}",
                          any(std::array{"infiniband", "roce", "ultra-ethernet", "tcp"})),
              fmt::format("gpu.chip={}", any(std::array{"v100", "a100", "h100", "b200"})),
              fmt::format("workload.nccl={{queue_pairs: {}, buffer: {}, pxn: {}}}",
                          any(std::array{1, 3}), any(std::array{"64KiB", "4MiB"}),
                          any(std::array{true, false}))};
    if (gpus > 1) scenario.push_back(fmt::format("server.nics={}", 1 + random.below(gpus)));
    SCOPED_TRACE(testing::PrintToString(scenario));
    const Results results = run(scenario + Words{"sim.payload=true"});
    EXPECT_EQ(results["/collectives/0/wrong"], 0);
    EXPECT_EQ(results.essence(false),
              run(scenario + Words{"sim={lookahead: false, payload: false}"}).essence(false));
  }
}

TEST(Nccl, TheQuickEstimateIsCloseToTheSimulation) {
  for (const char* kind : {"allreduce", "allgather", "alltoall"}) {
    const Words bench = {"bench",
                         kind,
                         "--json",
                         "-b",
                         "256K",
                         "-e",
                         "64M",
                         "-f",
                         "16",
                         "-c",
                         "0",
                         "--set",
                         "server.gpus=4",
                         "--hosts",
                         "8",
                         "--fabric",
                         "infiniband-ndr"};
    const Results full{boost::json::parse(weft(bench).out)};
    const Results quick{boost::json::parse(weft(bench + Words{"--quick"}).out)};
    for (const int row : {0, 1, 2}) {
      const std::string time = fmt::format("/collectives/{}/time_ns", row);
      EXPECT_NEAR(quick[time] / full[time], 1, 0.1) << kind << row;
    }
  }
}

TEST(Nccl, RefusesWhatItCannotHonour) {
  const std::pair<Words, const char*> cases[] = {
      {{"workload.algorithm=nvls", "gpu.chip=a100"}, "does not reduce"},
      {{"workload.algorithm=nvls", "workload.op=prod"}, "NVSwitch has no prod"},
      {{"workload.algorithm=nvls", "workload.nccl.protocol=ll"}, "only the Simple protocol"},
      {{"workload.algorithm=nvls-tree"}, "share one server"},
      {{"workload={kind: allgather, algorithm: pat}"}, "one rank in each server"},
      {{"workload={library: nccl, algorithm: halving-doubling}"}, "NCCL has no halving-doubling"},
      {{"workload={library: none, algorithm: nvls}"}, "needs workload.library: nccl"},
      {{"workload.library=none", "gpu.fence_time=1us"}, "where NCCL does not run"},
      {{"server.nics=5"}, "a server has 4 GPUs"}};
  const ScratchFolder folder;
  const std::string blank = folder.write("s.yaml", "weft: 1\n");
  for (const auto& [settings, cause] : cases) {
    Words arguments{"run", blank};
    for (const std::string& setting :
         gpu_servers(1, 4) + Words{"workload={kind: allreduce, size: 1KiB}"} + settings)
      arguments.insert(arguments.end(), {"--set", setting});
    const Outcome outcome = weft(arguments);
    EXPECT_EQ(outcome.status, 2) << cause;
    EXPECT_THAT(outcome.err, testing::HasSubstr(cause));
  }
}

}  // namespace
}  // namespace weft::test
