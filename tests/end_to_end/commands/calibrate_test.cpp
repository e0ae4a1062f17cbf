#include <boost/json/serialize.hpp>

#include "end_to_end/commands/nccl_logs.h"

namespace weft::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

const Words kFitSizes{"--quick", "-b", "1K", "-e", "16M", "-f", "4"};

/// The entry of calibrate's `constants`.
Results constant_in(const Results& results, const std::string& key) {
  for (const boost::json::value& constant : results.json.at("constants").as_array()) {
    if (constant.at("key").as_string() == key) return {constant};
  }
  ADD_FAILURE() << key << " is not listed";
  return {};
}

TEST(Calibrate, SmallRunsPredictALargerOne) {
  const Words truth{"--set", "gpu.kernel_time=9us",     "--set", "gpu.memory_wait=1.1us",
                    "--set", "cpu.proxy_latency=3.5us", "--set", "gpu.simple_step=5us"};
  const ScratchFolder folder;
  const std::string out = folder.path() / "ours.yaml";
  const Results fit =
      json_of({"calibrate", folder.write("one", simulated_log(1, 2, kFitSizes + truth)),
               folder.write("two", simulated_log(2, 2, kFitSizes + truth)), "--out", out,
               "--assume-healthy"});
  EXPECT_EQ(fit.text("/gpu"), "h100");
  EXPECT_EQ(fit["/held_out/points"], 6);
  EXPECT_EQ(fit["/fitted_points"], 10);
  EXPECT_GT(fit["/held_out/median_error_before"], 0.1);
  EXPECT_LT(fit["/held_out/median_error"], 0.04);

  const Results larger =
      json_of({"bench", "allreduce", "--quick", "--set", "workload.calibration=" + out, "--against",
               folder.write("eight", simulated_log(8, 2, kFitSizes + truth))});
  EXPECT_NEAR(larger["/against/comparison/ratio_at_median"], 1, 0.1);
  EXPECT_EQ(larger.text("/against/verdict"), "healthy");
}

TEST(Calibrate, ConstantsThatAreGivenOrUntestedStayPut) {
  const ScratchFolder folder;
  const std::string out = folder.path() / "ours.yaml";
  const Results fit = json_of({"calibrate", folder.write("f", simulated_log(1, 2, kFitSizes, 1.2)),
                               "--out", out, "--set", "gpu.memory_wait=777ns"});
  const Results proxy = constant_in(fit, "cpu.proxy_time");
  EXPECT_EQ(proxy.text("/state"), "untested");
  EXPECT_EQ(proxy.text("/after"), proxy.text("/before"));
  EXPECT_EQ(constant_in(fit, "gpu.memory_wait").text("/state"), "given");
  EXPECT_EQ(constant_in(fit, "gpu.kernel_time").text("/state"), "fitted");
  EXPECT_THAT(read_file(out),
              AllOf(HasSubstr("gpu.memory_wait: 777ns\n"), Not(HasSubstr("cpu.proxy"))));
}

TEST(Calibrate, ItReadsBenchsTablesAndAScenariosCluster) {
  const ScratchFolder folder;
  std::string log;
  for (const char* kind : {"allgather", "alltoall"}) {
    log += weft(Words{"bench", kind, "--hosts", "4", "--fabric", "infiniband-hdr", "--set",
                      "server.gpus=2", "--set", "link.rate=50G"} +
                kFitSizes)
               .out;
  }
  const std::string scenario =
      folder.write("s.yaml",
                   "weft: 1\nfabric: infiniband-hdr\nlink: {rate: 50G}\nserver: {gpus: 2}\n"
                   "topology: {kind: fat-tree, hosts: 512}\n"
                   "workload: {kind: broadcast, size: 1GiB, calibration: ours.yaml}\n");
  const Results fit = json_of({"calibrate", folder.write("f", log), "--scenario", scenario, "--out",
                               folder.path() / "ours.yaml"});
  EXPECT_EQ(fit.text("/gpu"), "a100");
  EXPECT_EQ(fit.text("/logs/0/kind"), "allgather");
  EXPECT_EQ(fit.text("/logs/1/kind"), "alltoall");
  EXPECT_LT(fit["/held_out/max_error"], 0.03);
  EXPECT_EQ(weft({"check", scenario}).status, 0);
}

TEST(Calibrate, ALogThatCannotBeHonouredIsRefusedAndNothingIsWritten) {
  const std::string good = simulated_log(2, 2, kFitSizes);
  const std::string rows = good.substr(roster(2, 2).size());
  const std::string info = roster(2, 2) + "node0:1:1 [0] NCCL INFO ";
  std::string mixed = good;
  mixed.replace(mixed.rfind("H100"), 4, "A100");
  const Words large{"--quick", "-b", "16K", "-e", "256M", "-f", "4"};
  const std::pair<std::string, const char*> cases[] = {
      {"hello\n", "no row of an nccl-tests table"},
      {simulated_log(2, 2, {"--quick", "-b", "1K", "-e", "4K"}), "too few points"},
      {mixed, "mixes 'NVIDIA H100' with 'NVIDIA A100'"},
      {good + roster(2, 2, "NVIDIA H200") + rows, "a calibration is of one"},
      {roster(2, 2, "NVIDIA H100 PCIe") + rows, "no preset"},
      {"1000000 250000 float sum -1 100.0 10.00 10.00 0\n", "could be allreduce or sendrecv"},
      {rows, "which ranks share a server"},
      {info + "Using network Socket\n" + rows, "sockets in place of RDMA"},
      {info + "NCCL_PROTO set by environment to ^LL\n" + rows, "cannot follow"},
      {good + "# Out of bounds values : 3 FAILED\n", "correct calls"},
      {simulated_log(2, 2, large + Words{"--set", "link.rate=200G"}), "a link at half rate"},
      {simulated_log(1, 2, kFitSizes, 100), "no constants explain"}};
  for (const auto& [log, cause] : cases) {
    const ScratchFolder folder;
    const std::string out = folder.write("ours.yaml", "as it was");
    const Outcome outcome = weft({"calibrate", folder.write("f", log), "--out", out});
    EXPECT_EQ(outcome.status, 2) << cause;
    EXPECT_THAT(outcome.err, HasSubstr(cause));
    EXPECT_EQ(read_file(out), "as it was");
    EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder.path()), {}), 2);
  }
}

TEST(Calibrate, NoInputAndNoLogIsOverwritten) {
  const ScratchFolder folder;
  const std::string text = simulated_log(1, 2, kFitSizes);
  const std::string log = folder.write("a.log", text);
  const std::string scenario = folder.write("s.yaml", "weft: 1\n");
  std::filesystem::create_symlink(log, folder.path() / "link");
  for (const std::string& out :
       Words{log, folder.path() / "link", scenario, folder.write("b.log", text)}) {
    EXPECT_THAT(weft({"calibrate", log, "--scenario", scenario, "--out", out}).err,
                HasSubstr("would be overwritten"));
  }
  EXPECT_EQ(read_file(log), text);
}

constexpr const char* kCalibratedScenario =
    "weft: 1\ntopology: {kind: star, hosts: 4}\nserver: {gpus: 2}\n"
    "workload: {kind: allreduce, size: 1KiB, calibration: ours.yaml}\n";

TEST(CalibrationFile, ItSetsTheGpuAndKeysOverrideIt) {
  const ScratchFolder folder;
  const std::string scenario = folder.write("s.yaml", kCalibratedScenario);
  const auto file = folder.write(
      "ours.yaml", "calibration: 1\ngpu: {chip: a100, kernel_time: 30us}\nserver.latency: 900ns\n");
  const Results results = run_file(scenario);
  EXPECT_EQ(results.text("/config/gpu/chip"), "a100");
  EXPECT_EQ(results.text("/config/server/latency"), "900ns");
  EXPECT_NEAR(run_file(scenario, {"gpu.kernel_time=50us"})["/finish_ns"] - results["/finish_ns"],
              20e3, 50);
  EXPECT_EQ(run_file(scenario, {"workload.library=none"}).text("/config/server/latency"), "900ns");
  EXPECT_THAT(weft({"check", scenario, "--set", "gpu.chip=h100"}).err,
              AllOf(HasSubstr("s.yaml:4"), HasSubstr("fitted to a100, but gpu.chip is h100")));

  std::filesystem::remove(file);
  const std::string config = folder.write("config.json", serialize(results.json.at("config")));
  EXPECT_EQ(run_file(config).essence(), results.essence());
  EXPECT_THAT(weft({"check", scenario}).err, AllOf(HasSubstr("s.yaml:4"), HasSubstr("ours.yaml")));
}

TEST(CalibrationFile, ABadOneIsRefusedAtItsLine) {
  const std::string start = "calibration: 1\ngpu.chip: h100\n";
  const std::pair<std::string, const char*> cases[] = {
      {"", "ours.yaml:1: this is not a calibration"},
      {kCalibratedScenario, "ours.yaml:1: this is not a calibration"},
      {"calibration: 2\n", "ours.yaml:1: this release reads calibrations of format 1"},
      {"calibration: 1\n", "gpu.chip is missing"},
      {start + "gpu.ll_pas: 1us\n", "ours.yaml:3: unknown key"},
      {start + "gpu.memory_wait: 1Gb/s\n", "ours.yaml:3: gpu.memory_wait"},
      {start + "link.rate: 1Gb/s\n", "ours.yaml:3: link.rate belongs in the scenario"}};
  for (const auto& [text, cause] : cases) {
    const ScratchFolder folder;
    folder.write("ours.yaml", text);
    const Outcome outcome = weft({"check", folder.write("s.yaml", kCalibratedScenario)});
    EXPECT_EQ(outcome.status, 2);
    EXPECT_THAT(outcome.err, HasSubstr(cause));
  }
}

}  // namespace
}  // namespace weft::test
