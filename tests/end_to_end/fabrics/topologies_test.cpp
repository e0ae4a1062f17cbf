#include <gmock/gmock.h>

#include <boost/json/serialize.hpp>

#include "end_to_end/flows.h"
#include "support/files.h"

namespace weft::test {
namespace {

using testing::HasSubstr;

const Words kSmallPermutation{"workload.kind=permutation", "workload.size=32KiB"};

std::string example_file(const std::string& name) {
  return source_path("platforms/examples/" + name + ".yaml");
}

std::string shift(int hosts, int step, const std::string& size) {
  HostPairs pairs;
  for (int host = 0; host < hosts; ++host) pairs.emplace_back(host, (host + step) % hosts);
  return flows_between(pairs, size);
}

TEST(Rails, ARailIsOneSwitchAndAnotherIsThree) {
  const auto time_to = [](int host) {
    return run({"topology.kind=rail", "topology.hosts=32", "link.latency=10us",
                flows_between({{0, host}}, "8")})["/finish_ns"];
  };
  // There and back, over two cables or four.
  EXPECT_NEAR(time_to(24), 40e3, 4e3);
  EXPECT_NEAR(time_to(25), 80e3, 6e3);
}

TEST(Rails, CarrySharpTreesAndLargeDomains) {
  const Words rails{"topology.kind=rail", "topology.hosts=144", "server.gpus=72"};
  EXPECT_EQ(run(rails + kSmallPermutation)["/config/topology/rails"], 8);
  const Results sharp =
      run({"topology.kind=rail", "topology.hosts=32", "topology.tiers=3", "workload.kind=allreduce",
           "workload.algorithm=sharp", "workload.size=16KiB", "sim.payload=true"});
  EXPECT_EQ(sharp.text("/collectives/0/algorithm"), "sharp");
  EXPECT_EQ(sharp["/collectives/0/wrong"], 0);
  EXPECT_EQ(sharp["/config/server/gpus"], 8);
}

TEST(Sites, TheCablesBetweenThemSetTheTime) {
  for (const char* fabric : {"fabric=infiniband", "fabric=spectrum-x"}) {
    const Results results =
        run({fabric, "topology.kind=fat-tree", "topology.hosts=8", "topology.sites=2",
             "topology.site_distance=2km", "topology.site_cables=2", "topology.site_rate=400G",
             flows_between({{0, 4}, {2, 6}}, "16MiB")});
    const double min_ns = 2 * 16 * 1048576 / 100.0 + 2 * 10e3;
    EXPECT_GT(results["/finish_ns"], min_ns) << fabric;
    EXPECT_LT(results["/finish_ns"], 1.15 * min_ns) << fabric;
    EXPECT_EQ(results["/totals/retransmits"], 0);
  }
}

TEST(Dragonfly, DetoursBeatTheBoundOfTheDirectCables) {
  const double direct_ns = 16 * 2 * 1048576 / (4 * 100.0);
  for (const char* fabric : {"fabric=infiniband", "fabric=spectrum-x"}) {
    const Results results = run_file(example_file("dragonfly"), {fabric});
    EXPECT_LT(results["/finish_ns"], 0.75 * direct_ns) << fabric;
    EXPECT_EQ(results["/totals/retransmits"], 0);
  }
  EXPECT_GT(run_file(example_file("dragonfly"), {"topology.detours=false"})["/finish_ns"],
            direct_ns);
}

TEST(Topologies, TimersCoverDetoursAndTheQueueBetweenSites) {
  const Words lossy{"fabric=spectrum-x", "switch.pfc=none", "nic.pfc=none", shift(80, 16, "6MiB")};
  // A sender learns to wait longer from its first needless resend.
  EXPECT_LE(run_file(example_file("dragonfly"), lossy)["/totals/retransmits"], 80);
  const Words sites{"fabric=roce-pfc",    "topology.kind=fat-tree", "topology.hosts=32",
                    "topology.sites=2",   "topology.site_cables=1", "topology.site_distance=1km",
                    shift(32, 16, "4MiB")};
  EXPECT_EQ(run(sites)["/totals/retransmits"], 0);
}

TEST(Rails, StaticRoutesSpreadALeafsHostsOverTheSpines) {
  const Words rails{"topology.kind=rail", "topology.hosts=64",     "topology.rails=8",
                    "server.gpus=1",      "switch.routing=static", shift(64, 1, "1MiB")};
  EXPECT_LT(run(rails)["/finish_ns"], 2 * 1048576 / 100.0);
}

TEST(Dragonfly, FullBuffersNeverDeadlock) {
  const Words shape{"topology.kind=dragonfly", "topology.hosts=56", "topology.groups=7",
                    "switch.grade_step=2KiB"};
  for (const int step : {8, 16, 24}) {
    const Words traffic = shape + Words{shift(56, step, "512KiB")};
    EXPECT_EQ(run(traffic + Words{"switch.lane_buffer=16KiB"})["/totals/retransmits"], 0);
    const Results paused =
        run(traffic + Words{"fabric=spectrum-x", "nic.congestion=none", "switch.buffer=16MB",
                            "switch.alpha=0.001", "pfc.watchdog=0"});
    EXPECT_GT(paused["/totals/pauses"], 0);
    EXPECT_EQ(paused["/totals/drops"], 0);
  }
}

TEST(Topologies, RunOnEveryFabricAndAgainFromTheirConfig) {
  const ScratchFolder folder;
  const std::string slurm = folder.write("slurm", "BlockName=a Nodes=n[1-2]\nBlockName=b Nodes=m");
  const std::string simai =
      folder.write("simai",
                   "6 2 1 1 6 H100\n4 5\n0 4 2Tbps 25ns 0\n1 4 2Tbps 25ns 0\n0 5 400Gbps 1us 0\n"
                   "1 5 400Gbps 1us 0\n2 5 400Gbps 1us 0\n3 5 400Gbps 1us 0");
  const Words shapes[] = {
      {"topology.kind=rail", "topology.hosts=16", "topology.rails=4", "topology.planes=2"},
      {"topology.kind=dragonfly", "topology.hosts=12", "link.length=3m"},
      {"topology.kind=fat-tree", "topology.hosts=8", "topology.sites=2",
       "topology.site_distance=1km"},
      {"topology.file=" + slurm, "server.gpus=4", "topology.oversubscription=2"},
      {"topology.file=" + simai}};
  for (const Words& shape : shapes) {
    for (const std::string fabric :
         {"infiniband", "roce", "spectrum-x", "ultra-ethernet", "scheduled", "tcp"}) {
      SCOPED_TRACE(shape[0] + " " + fabric);
      const Results first = run(shape + kSmallPermutation + Words{"fabric=" + fabric});
      const std::string config =
          folder.write("again.yaml", boost::json::serialize(first.json.at("config")));
      EXPECT_EQ(run_file(config, {"sim.lookahead=false"}).essence(), first.essence());
    }
  }
}

TEST(Topologies, KeysThatCannotApplyAreRefused) {
  const ScratchFolder folder;
  const std::string ns3 = folder.write("ns3", "2 0 1\n0 1 1Gbps 1us 0");
  const std::pair<std::string, std::string> refusals[] = {
      {"{kind: fat-tree, hosts: 8, rails: 2}", "rails: has no meaning"},
      {"{kind: rail, hosts: 24, sites: 2}", "in whole servers of 8"},
      {"{kind: star, hosts: 8, site_cables: 2}", "with one site"},
      {"{kind: dragonfly, hosts: 8, sites: 2}", "sites: has no meaning"},
      {"{kind: dragonfly, hosts: 8, groups: 2, detours: true}", "there is no third group"},
      {"{file: '" + ns3 + "', oversubscription: 2}", "oversubscription: has no meaning"}};
  for (const auto& [topology, cause] : refusals) {
    const Outcome outcome =
        weft({"check", folder.write("s.yaml",
                                    "weft: 1\nworkload: {kind: incast, size: 8}\n"
                                    "topology: " +
                                        topology)});
    EXPECT_EQ(outcome.status, 2);
    EXPECT_THAT(outcome.err, HasSubstr(cause));
  }
}

TEST(Topologies, SampleFilesRun) {
  WEFT_SKIP_WITHOUT_SAMPLES();
  for (const std::string name :
       {"simai-topology/Rail_Opti_SingleToR_16g_8gps_200Gbps_H20",
        "simai-topology/Rail_Opti_SingleToR_64gpu_8gps_200Gbps_H20",
        "simai-topology/Spectrum-X_128g_8gps_400Gbps_A100", "slurm-topology/tree_3level.conf",
        "slurm-topology/block_12x8.conf", "slurm-topology/block_4x18.conf"}) {
    for (const char* fabric : {"fabric=infiniband", "fabric=spectrum-x"}) {
      const Results results =
          run(kSmallPermutation +
              Words{fabric, "topology.file=" + shared_path("samples/" + name).string()});
      EXPECT_EQ(results.text("/status"), "complete") << name;
    }
  }
}

}  // namespace
}  // namespace weft::test
