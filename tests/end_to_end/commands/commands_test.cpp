#include <gmock/gmock.h>

#include <sstream>

#include "end_to_end/program.h"
#include "support/files.h"

namespace weft::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::StartsWith;

std::string example(const std::string& name) { return source_path("platforms/examples/" + name); }

TEST(Run, EveryExampleCompletesAndItsConfigRunsAgain) {
  for (const auto& entry : std::filesystem::directory_iterator(example(""))) {
    if (entry.path().extension() != ".yaml") continue;
    if (entry.path().stem() == "llama-405b") {  // which a benchmark runs
      EXPECT_EQ(weft({"check", entry.path()}).status, 0);
      continue;
    }
    const Results first = run_file(entry.path());
    EXPECT_EQ(first.text("/run/warnings") == "[]", entry.path().stem() != "deadlock")
        << entry.path();
    const ScratchFolder folder;
    const Results second = run_file(folder.write("again.json", first.text("/config")));
    EXPECT_EQ(second.essence(), first.essence()) << entry.path();
    EXPECT_EQ(second.text("/config"), first.text("/config"));
  }
}

TEST(Run, WritesItsFourFiles) {
  const ScratchFolder folder;
  const auto out = folder.path() / "new" / "out";
  const Outcome outcome = weft({"run", example("lanes.yaml"), "--out", out});
  EXPECT_EQ(outcome.err, "");
  EXPECT_THAT(outcome.out, HasSubstr("complete in"));
  EXPECT_THAT(read_file(out / "results.json"), HasSubstr("\"status\": \"complete\""));
  EXPECT_THAT(read_file(out / "flows.csv"),
              StartsWith("src,dst,bytes,start_ns,finish_ns\n1,0,8388608,0.000,"));
  // 2,048 packets of 4,138 bytes, in words.
  EXPECT_THAT(read_file(out / "counters.csv"), HasSubstr("host1,1,PortXmitData,2118656\n"));
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(out), {}), 4);
}

Results run_matrix(const std::string& text, int status, const Words& settings = {}) {
  const ScratchFolder folder;
  return run(Words{"topology={kind: star, hosts: 4}",
                   "workload.file=" + folder.write("m.cm", text).string()} +
                 settings,
             status);
}

TEST(Triggers, CostNothingOnAHostAndTheControlLatencyBetweenHosts) {
  const std::string matrix =
      "Connections 4\n0->1 start 0 size 100000 send_done_trigger 1\n"
      "0->2 trigger 1 size 1 send_done_trigger 2\n3->2 trigger 1 size 9000 send_done_trigger 2\n"
      "1->0 trigger 2 size 1\ntrigger id 1 oneshot\ntrigger id 2 barrier count 2\n";
  const Results results = run_matrix(matrix, 0);
  EXPECT_EQ(results["/flows/1/start_ns"], results["/flows/0/finish_ns"]);
  EXPECT_EQ(results["/flows/2/start_ns"], results["/flows/0/finish_ns"] + 2 * 120);
  EXPECT_EQ(results["/flows/3/start_ns"], results["/flows/2/finish_ns"] + 2 * 120);
  EXPECT_EQ(run_matrix(matrix, 0, {"sim.lookahead=false"}).essence(), results.essence());
}

TEST(Stall, ACycleOfTriggersSaysWhoWaitsForWhat) {
  const Results results = run_matrix(
      "Connections 2\n0->1 trigger 1 size 1 send_done_trigger 2\n1->0 trigger 2 size 1 "
      "send_done_trigger 1\n"
      "trigger id 1 oneshot\ntrigger id 2 oneshot\n",
      1);
  EXPECT_EQ(results.text("/status"), "stalled");
  EXPECT_EQ(results.text("/flows/0/finish_ns"), "null");
  EXPECT_EQ(results.text("/problems/0"),
            "host 0 waits for trigger 1 (0 of 1 signal so far), to start flow 0->1 on line 2");
}

TEST(Stall, ADeadLinkRunsOutOfRetriesAndStillBalances) {
  const Results results =
      run_matrix("Connections 1\n0->1 start 0 size 1\n", 1, {"link.loss=1", "nic.timeout=1ms"});
  EXPECT_EQ(results.text("/status"), "failed");
  EXPECT_THAT(results.text("/problems"),
              HasSubstr("host 0 gave up waiting for its write of 1 B to host 1"));
  EXPECT_EQ(results["/accounting/packets_made"], 1 + 7);
  EXPECT_EQ(results["/accounting/packets_dropped"], 1 + 7);
}

TEST(Stall, ABrokenTreeNamesTheMissingChild) {
  const Results results =
      run({"topology={kind: star, hosts: 4}", "link.loss=0.02", "nic={retries: 0, window: 1}",
           "workload={kind: allreduce, algorithm: sharp, size: 4MiB}"},
          1);
  EXPECT_THAT(results.text("/problems"),
              HasSubstr("the aggregation node of switch0 waits on host"));
  EXPECT_EQ(results["/accounting/packets_made"], results["/accounting/packets_received"] +
                                                     results["/accounting/packets_dropped"] +
                                                     results["/accounting/packets_held"]);
}

TEST(Usage, BadInputExitsWithTwoAndPrintsNoResult) {
  const std::string file = example("ring.yaml");
  const std::pair<Words, const char*> cases[] = {
      {{}, "Usage"},
      {{"walk"}, "usage:"},
      {{"run"}, "FILE is required"},
      {{"run", "absent.yaml"}, "absent.yaml: cannot read it"},
      {{"run", file, "--seed", "-1"}, "--seed"},
      {{"run", file, "--out", file + "/out"}, "cannot write there"},
      {{"check", file, "--set", "topology.hosts=1000"}, "topology."},
      {{"describe", "link.rte"}, "did you mean link.rate?"},
      {{"bench", "scan"}, "is not a collective"},
      {{"bench", "allreduce", "-b", "2M", "-e", "1M"}, "-b: the first size is larger"},
      {{"bench", "allreduce", "-f", "1.5"}, "-f: '1.5' is not a whole number"}};
  for (const auto& [arguments, message] : cases) {
    const Outcome outcome = weft(arguments);
    EXPECT_EQ(outcome.status, 2) << message;
    EXPECT_EQ(outcome.out, "");
    EXPECT_THAT(outcome.err, HasSubstr(message));
  }
}

TEST(Check, SaysWhatWasReadDerivedAndAssumed) {
  EXPECT_THAT(weft({"check", example("ring.yaml")}).out,
              AllOf(HasSubstr("64 hosts, 16 switches, 128 cables"), HasSubstr("ring.yaml:4"),
                    HasSubstr("\nDerived\n"), HasSubstr("\nAssumed\n")));
}

TEST(Describe, ListsPresetsKeysAndCounters) {
  EXPECT_THAT(weft({"describe"}).out,
              AllOf(HasSubstr("connectx-9"), HasSubstr("nic.mtu"), HasSubstr("PortXmitWait")));
  EXPECT_THAT(weft({"describe", "switch.crossbar"}).out, HasSubstr("switch.crossbar.speedup"));
  EXPECT_THAT(weft({"describe", "quantum-2"}).out,
              AllOf(HasSubstr("published: "), HasSubstr("assumed: ")));
  EXPECT_THAT(weft({"describe", "nic.retries"}).out,
              AllOf(HasSubstr("count: 0 to 1000"), HasSubstr("(15 in tcp), or else derived")));
}

TEST(Bench, PrintsARowForEachSizeWithNcclsBandwidths) {
  const Outcome outcome =
      weft({"bench", "allreduce", "-b", "64K", "-e", "4M", "-f", "8", "--hosts", "4", "-c", "1"});
  std::vector<double> sizes;
  std::istringstream lines(outcome.out);
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with('#')) continue;
    double size = 0, count = 0, root = 0, time = 0, algbw = 0, busbw = 0;
    std::string type, op, wrong;
    std::istringstream(line) >> size >> count >> type >> op >> root >> time >> algbw >> busbw >>
        wrong;
    EXPECT_EQ(count, size / 4);
    EXPECT_NEAR(algbw, size / time / 1e3, 0.02);
    EXPECT_NEAR(busbw, algbw * 2 * 3 / 4, 0.02);
    EXPECT_EQ(wrong, "0");
    sizes.push_back(size);
  }
  EXPECT_THAT(sizes, testing::ElementsAre(65536, 524288, 4194304));
}

TEST(Samples, ARealClusterSumsBf16InRtl) {
  WEFT_SKIP_WITHOUT_SAMPLES();
  const Results results = run_file(shared_path("scenarios/ndr-cluster-sharp.yaml"));
  EXPECT_THAT((std::vector{results["/hosts"], results["/switches"], results["/links"]}),
              testing::ElementsAre(542, 40, 1074));
  EXPECT_EQ(results.text("/collectives/0/algorithm"), "sharp");
  EXPECT_EQ(results["/collectives/0/wrong"], 0);
  EXPECT_GT(results["/run/rtl_cycles"], 0);
}

TEST(Samples, HtsimsFilesRunUnchanged) {
  WEFT_SKIP_WITHOUT_SAMPLES();
  const std::string scenario = shared_path("scenarios/htsim-files.yaml");
  EXPECT_EQ(run_file(scenario)["/totals/delivered_bytes"], 128 * 2e6);
  const std::string serial = shared_path("samples/htsim/alltoall_serial_16n.cm");
  EXPECT_EQ(run_file(scenario, {"workload.file=" + serial})["/totals/delivered_bytes"], 240 * 2e6);
}

}  // namespace
}  // namespace weft::test
