#include <fmt/format.h>
#include <gmock/gmock.h>

#include <boost/json/parse.hpp>

#include "end_to_end/shell.h"

/// Several trees in one engine, and errors in its buffers, in a fabric.
namespace weft::test {
namespace {

using testing::HasSubstr;

const std::string kTwoJobs = source_path("testbenches/example/two-jobs.yaml");

/// Four all-reduces on the same hosts.
Words four_jobs() {
  std::string jobs;
  for (const char* type : {"bf16", "fp32", "fp8e5m2", "int32"}) {
    jobs += fmt::format(
        "{{name: {0}, kind: allreduce, algorithm: sharp, size: 12KiB, type: {0}, "
        "hosts: 0-5}},",
        type);
  }
  return {"topology={kind: fat-tree, hosts: 6, tiers: 2, radix: 6}",
          "workload.jobs=[" + jobs + "]"};
}

/// The sum of a counter over the switches.
double counted(const std::filesystem::path& folder, const std::string& counter) {
  std::istringstream rows(read_file(folder / "counters.csv"));
  double total = 0;
  for (std::string row; std::getline(rows, row);) {
    if (const std::size_t at = row.find("," + counter + ","); at != std::string::npos)
      total += std::stod(row.substr(at + counter.size() + 2));
  }
  return total;
}

Outcome run_two_jobs(const Words& settings, const Words& options = {}) {
  Words arguments = Words{"run", kTwoJobs, "--json"} + options;
  for (const std::string& setting : settings) arguments = arguments + Words{"--set", setting};
  return weft(arguments);
}

// With this seed, a lost packet stalls one tree for a timeout, while the others go on.
TEST(SharedEngine, FourTreesGiveTheSameResultsInEveryEngine) {
  const Words lossy =
      four_jobs() + Words{"link.loss=1%", "sim.seed=3", "reduction.single_errors=0.1"};
  const Results model = run_file(kTwoJobs, lossy + Words{"reduction.engine=model"});
  std::vector<double> times;
  for (int job = 0; job < 4; ++job) {
    EXPECT_EQ(model[fmt::format("/collectives/{}/wrong", job)], 0);
    times.push_back(model[fmt::format("/collectives/{}/time_ns", job)]);
  }
  EXPECT_GT(std::ranges::max(times), 5 * std::ranges::min(times));
  for (const std::string engine : {"rtl", "lockstep"})
    EXPECT_EQ(run_file(kTwoJobs, lossy + Words{"reduction.engine=" + engine}).essence(),
              model.essence());
}

TEST(SharedEngine, ARecordingOfSeveralTreesReplays) {
  const ScratchFolder folder;
  const std::string file = folder.path() / "leaf.rec";
  for (const int trees : {4, 3}) {
    const Words settings{"reduction.engine=model", "reduction.single_errors=0.2",
                         fmt::format("reduction.trees={}", trees)};
    ASSERT_EQ(run_two_jobs(four_jobs() + settings, {"--record", file, "--record-tree", "1"}).status,
              0);
    EXPECT_THAT(read_file(file), HasSubstr(fmt::format(" trees {}\n", trees)));
    const Outcome replay =
        shell(quoted_word(WEFT_RTL_TESTBENCH) + " --replay " + quoted_word(file));
    EXPECT_EQ(replay.status, 0) << replay.err;
    EXPECT_THAT(replay.out, HasSubstr(fmt::format("{} at the recorded cycle", 12 * trees)));
  }
}

// Two jobs of eight segments each pass one engine.
TEST(BitErrors, SingleOnesChangeOnlyACounter) {
  const ScratchFolder folder;
  const Outcome outcome = run_two_jobs({"reduction.single_errors=1"}, {"--out", folder.path()});
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_EQ(counted(folder.path(), "sharp_ecc_corrected"), 16);
  const Results results{boost::json::parse(outcome.out)};
  const Results clean = run_file(kTwoJobs);
  EXPECT_EQ(results.json.at("collectives"), clean.json.at("collectives"));
}

TEST(BitErrors, ADoubleOneFailsTheCollectiveAndReachesNoMemory) {
  for (const std::string fabric : {"infiniband", "ultra-ethernet"}) {
    for (const std::string engine : {"model", "rtl", "lockstep"}) {
      const Outcome outcome =
          run_two_jobs(four_jobs() + Words{"fabric=" + fabric, "reduction.engine=" + engine,
                                           "reduction.double_errors=1"});
      EXPECT_EQ(outcome.status, 1);
      EXPECT_THAT(outcome.err,
                  testing::ContainsRegex("leaf0 lost [0-9]+ segments to uncorrectable"));
      const Results results{boost::json::parse(outcome.out)};
      EXPECT_EQ(results.text("/status"), "failed");
      EXPECT_EQ(results["/totals/delivered_bytes"], 0);
    }
  }
}

TEST(BitErrors, AreRefusedWhereTheyCannotBeInjected) {
  EXPECT_EQ(run_two_jobs({"reduction.single_errors=0.6", "reduction.double_errors=0.6"}).status, 2);
  const Outcome outcome = shell(quoted_word(WEFT_PARALLEL_WEFT) + " run " + quoted_word(kTwoJobs) +
                                " --set reduction.single_errors=0.1");
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.err, HasSubstr("parallel needs the ports operand_flip_i"));
}

TEST(OwnTiming, IsComparedByTransaction) {
  const Outcome bench = shell(quoted_word(WEFT_PARALLEL_TESTBENCH));
  EXPECT_EQ(bench.status, 0) << bench.err;
  EXPECT_THAT(bench.out, HasSubstr("shared by 2 trees"));

  const auto run_parallel = [](const std::string& setting) {
    return shell(quoted_word(WEFT_PARALLEL_WEFT) + " run " + quoted_word(kTwoJobs) +
                 " --json --set " + setting);
  };
  const Outcome lockstep = run_parallel("reduction.engine=lockstep");
  ASSERT_EQ(lockstep.status, 0) << lockstep.err;
  const auto essence = [](const Outcome& outcome) {
    return Results{boost::json::parse(outcome.out)}.essence();
  };
  EXPECT_EQ(essence(lockstep), essence(run_parallel("reduction.engine=rtl")));
  EXPECT_NE(essence(lockstep), essence(run_parallel("reduction.engine=model")));
  EXPECT_THAT(run_parallel("reduction.compare=cycle").err, HasSubstr("was given no DEPTH"));
}

}  // namespace
}  // namespace weft::test
