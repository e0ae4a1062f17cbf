#include "end_to_end/commands/nccl_logs.h"

namespace weft::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

Words against_fixture(const std::string& kind, const std::string& log, const Words& options = {}) {
  return Words{"bench", kind, "--against", source_path("tests/fixtures/nccl/" + log)} + options;
}

Results against_text(const std::string& log, const Words& options = {}) {
  const ScratchFolder folder;
  return json_of(Words{"bench", "allreduce", "--against", folder.write("f", log)} + options);
}

TEST(Against, TheLogSetsUpTheRunAndEachSizeHasItsError) {
  const Results results = json_of(against_fixture("all_reduce", "two_servers.log"));
  EXPECT_EQ(results.json.at_pointer("/against/rows").as_array().size(), 4U);
  EXPECT_EQ(results["/collectives/3/ranks"], 4);
  EXPECT_EQ(results["/collectives/3/bytes"], 4194304);
  EXPECT_EQ(results.text("/collectives/3/type"), "fp16");
  EXPECT_EQ(results.text("/collectives/3/op"), "max");
  EXPECT_EQ(results["/runs/3/config/server/gpus"], 2);
  EXPECT_EQ(results["/against/rows/3/measured_time_ns"], 400e3);
  EXPECT_NEAR(results["/against/rows/3/measured_busbw_GBps"], 15.73, 0.005);
  EXPECT_NEAR(results["/against/rows/3/error"], results["/collectives/3/time_ns"] / 400e3 - 1,
              1e-9);
  EXPECT_EQ(results.text("/against/verdict"), "unknown");
  EXPECT_THAT(results.text("/against/finding"),
              AllOf(HasSubstr("no preset of 'Example GPU'"), HasSubstr("link.rate"),
                    Not(HasSubstr("no fabric"))));
}

// Two rails of 63.6 Gb/s carry the log's 15.73 GB/s, after 1% of headers.
TEST(Against, TheRightLinksCloseTheGap) {
  const Results large = json_of(
      against_fixture("allreduce", "two_servers.log",
                      {"-b", "4M", "--set", "link.rate=63.6G", "--set", "workload.library=none"}));
  EXPECT_NEAR(large["/against/rows/0/error"], 0, 0.05);
  EXPECT_THAT(large.text("/against/finding"),
              AllOf(HasSubstr("does not run NCCL"), Not(HasSubstr("link.rate"))));
}

TEST(Against, RanksKeepTheirServers) {
  const Words command = against_fixture("broadcast", "noisy.log");
  EXPECT_THAT(weft(command).err,
              AllOf(HasSubstr("cut short"), Not(HasSubstr("in the simulation"))));
  const Results results = json_of(command);
  EXPECT_EQ(results.text("/runs/0/config/workload/hosts"), "0,2,1");
  EXPECT_EQ(results["/runs/0/config/workload/root"], 2);
}

TEST(Against, OptionsOverrideWithAWarningOrAreRefused) {
  const ScratchFolder folder;
  const Outcome other =
      weft(against_fixture("allreduce", "two_servers.log",
                           {"--hosts", "8", "-d", "float", "-f", "1000", "--out", folder.path()}));
  EXPECT_EQ(other.status, 0) << other.err;
  EXPECT_THAT(other.err, AllOf(HasSubstr("ranks is 4 in the log, but 8"),
                               HasSubstr("type is fp16 in the log, but fp32")));
  EXPECT_THAT(other.out, AllOf(HasSubstr(" 2097152        200.00     15.73"),
                               Not(HasSubstr(" 2048 ")), HasSubstr("# Finding   No verdict")));
  EXPECT_TRUE(std::filesystem::exists(folder.path() / "report.html"));

  EXPECT_EQ(weft(against_fixture("allgather", "two_servers.log")).status, 2);
  EXPECT_EQ(weft(against_fixture("barrier", "two_servers.log")).status, 2);
  EXPECT_THAT(weft(against_fixture("allreduce", "two_servers.log", {"-b", "8M"})).err,
              HasSubstr("leave none"));
}

/// Hosts of four GPUs, with one row of 4 MB in 100 us.
Results against_trays(int hosts, int groups, const Words& options = {}) {
  std::string log;
  for (int rank = 0; rank < 4 * hosts; ++rank) {
    log += fmt::format("# Rank {} Group {} Pid 1 on tray{} device {} [0x01] NVIDIA GB300\n", rank,
                       rank % groups, rank / 4, rank % 4);
  }
  log += fmt::format("4000000 1000000 float avg -1 100.0 40.00 {:.2f} 0\n",
                     80 - 20.0 * groups / hosts);
  return against_text(log, options);
}

TEST(Against, TraysOfOneRackSendNothingOverTheFabric) {
  const Results rack = against_trays(2, 1);
  EXPECT_EQ(rack["/runs/0/totals/data_packets"], 0);
  EXPECT_EQ(rack.text("/collectives/0/op"), "avg");
  EXPECT_THAT(rack.text("/against/assumed"), HasSubstr("one NVLink domain"));

  const Results apart = against_trays(2, 1, {"--set", "server.gpus=4"});
  EXPECT_GT(apart["/runs/0/totals/data_packets"], 0);
  EXPECT_THAT(apart.text("/against/assumed"), HasSubstr("domains of 4 GPUs"));
}

TEST(Against, RacksMeetOnTheRailsOfTheirTrays) {
  const Results racks = against_trays(20, 1, {"--set", "workload.library=none"});
  EXPECT_EQ(racks["/runs/0/config/server/gpus"], 40);
  EXPECT_EQ(racks["/runs/0/config/topology/rails"], 4);
}

TEST(Against, TheGroupsOfASplitRunGoAtOnce) {
  const Words options{"--set", "server.gpus=4", "-c", "1"};
  const Results split = against_trays(3, 4, options + Words{"--set", "workload.library=none"});
  ASSERT_EQ(split.json.at_pointer("/runs/0/collectives").as_array().size(), 4U);
  EXPECT_EQ(split["/runs/0/collectives/3/ranks"], 3);
  EXPECT_EQ(split["/runs/0/collectives/3/start_ns"], 0);
  EXPECT_EQ(split["/runs/0/totals/scale_up_bytes"], 0);
  // Each rank sends 4/3 of 4 MB at 100 GB/s.
  EXPECT_NEAR(split["/against/rows/0/time_ns"], 56e3, 3e3);
  EXPECT_NEAR(split["/against/rows/0/measured_busbw_GBps"], 53.33, 0.01);

  const Results with_nccl = against_trays(3, 4, options);
  EXPECT_EQ(with_nccl["/runs/0/collectives/3/wrong"], 0);
  EXPECT_EQ(with_nccl.text("/against/verdict"), "unknown");
}

constexpr const char* kRowOfFourRanks = "4000000 1000000 float sum -1 100.0 40.00 60.00 0\n";

TEST(Against, TheLogGivesTheGpuAndTheSettings) {
  std::string log = roster(2, 2, "NVIDIA A100-SXM4-80GB");
  log.insert(log.find("# Rank"),
             "# nThread 1 nGpus 2 warmup iters: 5 iters: 70 agg iters: 1 graph: 0\n");
  for (const char* setting :
       {"ALGO set by environment to Tree", "PROTO set by environment to LL128",
        "MAX_NCHANNELS set by environment to 3.", "IB_QPS_PER_CONNECTION set by environment to 2."})
    log += fmt::format("node0:1:1 [0] NCCL INFO NCCL_{}\n", setting);
  log += kRowOfFourRanks;
  const Results results = against_text(log);
  EXPECT_EQ(results.text("/runs/0/config/gpu/chip"), "a100");
  EXPECT_EQ(results.text("/runs/0/config/fabric"), "infiniband-hdr");
  EXPECT_THAT(results.text("/against/assumed"), HasSubstr("infiniband-hdr"));
  EXPECT_EQ(results["/runs/0/config/workload/iterations"], 70);
  EXPECT_EQ(results["/runs/0/config/workload/nccl.gpus_per_thread"], 2);
  EXPECT_EQ(results["/runs/0/config/workload/nccl.channels"], 3);
  EXPECT_EQ(results["/runs/0/config/workload/nccl.queue_pairs"], 2);
  EXPECT_EQ(results.text("/collectives/0/algorithm"), "tree");
  EXPECT_EQ(results.text("/collectives/0/protocol"), "ll128");

  const Results overridden =
      against_text(log, {"--algorithm", "ring", "-n", "3", "-g", "1", "--fabric", "roce"});
  EXPECT_EQ(overridden.text("/collectives/0/algorithm"), "ring");
  EXPECT_EQ(overridden["/runs/0/config/workload/iterations"], 3);
  EXPECT_EQ(overridden["/runs/0/config/workload/nccl.gpus_per_thread"], 1);
  EXPECT_EQ(overridden.text("/against/assumed"), "");
}

TEST(Against, LargeSizesAreEstimated) {
  const Results results = against_text(roster(2, 2) + kRowOfFourRanks +
                                       "8000000000 2000000000 float sum -1 125000 64.00 96.00 0\n");
  EXPECT_EQ(results.json.at_pointer("/against/rows/0/estimated"), false);
  EXPECT_EQ(results.json.at_pointer("/against/rows/1/estimated"), true);
  // Each server sends the 8 GB once at least, and 1.5 times in a ring, over two links of 50 GB/s.
  EXPECT_THAT(results["/against/rows/1/time_ns"], AllOf(testing::Gt(80e6), testing::Lt(160e6)));
}

const Words kHealthSizes{"-b", "4K", "-e", "16M", "-f", "8"};

TEST(Health, EachFaultIsNamedInALogThatHasIt) {
  const std::pair<const char*, Words> cases[] = {
      {"healthy", {}},
      {"gpudirect-off", {"--set", "workload.nccl.gpudirect=false"}},
      {"nic-missing", {"--set", "server.nics=3"}},
      {"half-rate-link", {"--set", "link.overrides=[{between: [host6, '*'], rate: 200G}]"}},
      {"sockets", {"--set", "fabric=tcp", "--set", "nic.chip=connectx-7"}}};
  for (const auto& [verdict, fault] : cases) {
    const Results results = against_text(simulated_log(2, 4, kHealthSizes + fault));
    EXPECT_EQ(results.text("/against/verdict"), verdict) << results.text("/against/finding");
    EXPECT_EQ(results.json.at_pointer("/against/healthy"), fault.empty());
  }
}

// The trees load the last server half as much as the others, so only its queues show the fault.
TEST(Health, AFaultThatEstimatesMissIsNamedFromTheDetailedSizes) {
  const Words slow{"-b", "4K", "-e",    "256M",
                   "-f", "4",  "--set", "link.overrides=[{between: [host29, '*'], rate: 200G}]"};
  EXPECT_EQ(against_text(simulated_log(4, 8, slow)).text("/against/verdict"), "half-rate-link");
}

TEST(Health, TheBandHoldsWhatHealthyClustersDifferBy) {
  const auto verdict = [](double slower) {
    return against_text(simulated_log(2, 2, kHealthSizes + Words{"--quick"}, slower), {"--quick"})
        .text("/against/verdict");
  };
  EXPECT_EQ(verdict(0.8), "healthy");
  EXPECT_EQ(verdict(1.26), "healthy");
  EXPECT_EQ(verdict(30), "unexplained");
  EXPECT_EQ(verdict(0.5), "faster");
}

TEST(Health, SlowMiddleSizesCountOnlyInALogThatGoesBeyondThem) {
  const auto with_slow_end = [](const char* from, const char* to) {
    const std::string start = simulated_log(1, 4, {"--quick", "-e", "32K", "-f", "8"});
    const std::string end = simulated_log(1, 4, {"--quick", "-b", from, "-e", to}, 2);
    return against_text(start + end.substr(roster(1, 4).size()), {"--quick"});
  };
  EXPECT_THAT(with_slow_end("8M", "32M").text("/against/finding"),
              HasSubstr("Healthy as far as this log can tell"));
  EXPECT_EQ(with_slow_end("64M", "256M").text("/against/verdict"), "unexplained");
}

TEST(Health, AFaultIsNamedThroughTheDifferencesOfRealClusters) {
  const Words slow{"--quick", "-b", "4K", "-e", "1G", "-f", "8", "--set", "link.rate=200G"};
  const Results results = against_text(simulated_log(4, 1, slow, 1.1), {"--quick"});
  EXPECT_EQ(results.text("/against/verdict"), "half-rate-link");
  EXPECT_THAT(results.text("/against/finding"), HasSubstr("a link at half rate"));
}

TEST(Health, OneServerHasNoFaultOfTheFabric) {
  const Results results = against_text(simulated_log(1, 4, kHealthSizes, 2));
  EXPECT_EQ(results.text("/against/verdict"), "unexplained");
  EXPECT_TRUE(results.json.at_pointer("/against/hypotheses").as_array().empty());
  EXPECT_THAT(results.text("/against/finding"),
              AllOf(HasSubstr("measures no fabric"), HasSubstr("NVLink joins")));
}

TEST(Health, NcclsOwnWordOnSocketsDecides) {
  const std::string word = "node0:1:1 [0] NCCL INFO Using network Socket\n";
  EXPECT_EQ(against_text(roster(2, 2) + word + kRowOfFourRanks).text("/against/verdict"),
            "sockets");
  EXPECT_NE(against_text(roster(1, 4) + word + kRowOfFourRanks).text("/against/verdict"),
            "sockets");
}

}  // namespace
}  // namespace weft::test
