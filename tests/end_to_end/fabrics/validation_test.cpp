#include <gmock/gmock.h>

#include <boost/json/parse.hpp>

#include "end_to_end/shell.h"

namespace weft::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

/// With a program that adds `more` to each of the script's commands.
Outcome validate(const std::string& arguments, const std::string& more = {}) {
  const ScratchFolder folder;
  const std::filesystem::path program =
      folder.write("weft", "#!/bin/sh\nexec " + quoted_word(WEFT_PROGRAM) + " \"$@\" " + more);
  permissions(program, std::filesystem::perms::owner_all);
  return shell("PYTHONDONTWRITEBYTECODE=1 " + quoted_word(source_path("scripts/validate")) +
               " --weft " + quoted_word(program) + " " + arguments);
}

// Row 30's ring is too long for here; algorithms_test.cpp has it at a smaller size.
TEST(Validation, FittedAndHeldOutRowsMeetTheirMarks) {
  const Outcome outcome = validate("--marked 1 4 13 16 25 28");
  EXPECT_EQ(outcome.status, 0) << outcome.out << outcome.err;
  EXPECT_THAT(outcome.out, AllOf(HasSubstr("fitted: pass"), HasSubstr("held out: pass")));
}

TEST(Validation, AMissedMarkOrTrendFailsTheScript) {
  const Outcome slow = validate("25", "--set link.latency=1us");
  EXPECT_EQ(slow.status, 1);
  EXPECT_THAT(slow.err, HasSubstr("row 25 is missed: 8 B with SHARP"));
  EXPECT_THAT(slow.err, Not(HasSubstr("8 B without"))) << "it has no pass mark";

  const Outcome without_pauses = validate("48", "--set workload.size=64KiB");
  EXPECT_EQ(without_pauses.status, 1);
  EXPECT_THAT(without_pauses.err, HasSubstr("row 48 is missed"));
}

Outcome bench(const std::string& kind, const std::string& log, const Words& options = {}) {
  return weft(Words{"bench", kind, "--against", source_path("tests/fixtures/nccl/" + log)} +
              options);
}

Results results_of(const Outcome& outcome) {
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  return {boost::json::parse(outcome.out)};
}

TEST(Against, TheLogSetsUpTheRunAndEachSizeHasItsError) {
  const Results results = results_of(bench("all_reduce", "two_servers.log", {"--json"}));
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
  EXPECT_THAT(results.text("/against/finding"),
              AllOf(HasSubstr("workload.launch_overhead"), HasSubstr("link.rate"),
                    Not(HasSubstr("no fabric"))));
}

// Two rails of 63.6 Gb/s carry the log's 15.73 GB/s, after 1% of headers.
TEST(Against, TheAdviceClosesTheGap) {
  const Results large = results_of(
      bench("allreduce", "two_servers.log", {"--json", "-b", "4M", "--set", "link.rate=63.6G"}));
  EXPECT_NEAR(large["/against/rows/0/error"], 0, 0.05);
  EXPECT_THAT(large.text("/against/finding"), Not(HasSubstr("link.rate")));

  const Words smallest{"--json", "-e1K"};
  const std::string finding =
      results_of(bench("allreduce", "two_servers.log", smallest)).text("/against/finding");
  const std::size_t start = finding.find("adding ") + 7;
  const std::string gap = finding.substr(start, finding.find(" to workload") - start);
  EXPECT_NEAR(results_of(bench("allreduce", "two_servers.log",
                               smallest + Words{"--set", "workload.launch_overhead=" +
                                                             gap}))["/against/rows/0/error"],
              0, 0.005);
}

TEST(Against, RanksKeepTheirServers) {
  const Outcome outcome = bench("broadcast", "noisy.log", {"--json"});
  EXPECT_THAT(outcome.err, AllOf(HasSubstr("cut short"), Not(HasSubstr("in the simulation"))));
  const Results results = results_of(outcome);
  EXPECT_EQ(results.text("/runs/0/config/workload/hosts"), "0,2,1");
  EXPECT_EQ(results["/runs/0/config/workload/root"], 2);
}

TEST(Against, OptionsOverrideWithAWarningOrAreRefused) {
  const ScratchFolder folder;
  const Outcome other =
      bench("allreduce", "two_servers.log",
            {"--hosts", "8", "-d", "float", "-f", "1000", "--out", folder.path()});
  EXPECT_EQ(other.status, 0) << other.err;
  EXPECT_THAT(other.err, AllOf(HasSubstr("ranks is 4 in the log, but 8"),
                               HasSubstr("type is fp16 in the log, but fp32")));
  EXPECT_THAT(other.out, AllOf(HasSubstr(" 2097152        200.00     15.73"),
                               Not(HasSubstr(" 2048 ")), HasSubstr("# Finding")));
  EXPECT_TRUE(std::filesystem::exists(folder.path() / "report.html"));

  EXPECT_EQ(bench("allgather", "two_servers.log").status, 2);
  EXPECT_EQ(bench("barrier", "two_servers.log").status, 2);
  EXPECT_THAT(bench("allreduce", "two_servers.log", {"-b", "8M"}).err, HasSubstr("leave none"));
}

TEST(Against, OneServerMeasuresNoFabric) {
  const ScratchFolder folder;
  std::string log = read_file(source_path("tests/fixtures/nccl/two_servers.log"));
  for (const std::string gpu : {"alder device  2", "alder device  3"})
    log.replace(log.find("birch"), gpu.size(), gpu);
  EXPECT_THAT(
      results_of(weft({"bench", "allreduce", "--json", "--against", folder.write("f", log)}))
          .text("/against/finding"),
      AllOf(HasSubstr("measures no fabric"), HasSubstr("set server.rate")));
}

}  // namespace
}  // namespace weft::test
