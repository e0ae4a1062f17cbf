#include <gmock/gmock.h>

#include <boost/json/parse.hpp>

#include "end_to_end/shell.h"

namespace weft::test {
namespace {

using testing::HasSubstr;
using testing::Not;

const std::string kWeft = quoted_word(WEFT_PROGRAM);

// Open MPI leaves memory allocated at exit.
std::string mpirun(int processes) {
  return "ASAN_OPTIONS=detect_leaks=0 timeout 300 mpirun --allow-run-as-root --oversubscribe "
         "--mca mpi_yield_when_idle 1 --mca btl self,vader -n " +
         std::to_string(processes) + " ";
}

std::string quoted_example(const std::string& name) {
  return quoted_word(source_path("platforms/examples/" + name + ".yaml"));
}

std::string options(const Words& settings) {
  std::string text;
  for (const std::string& setting : settings) text += " --set " + quoted_word(setting);
  return text;
}

struct Processes : testing::Test {
  void SetUp() override {
    if (!WEFT_HAS_MPI) GTEST_SKIP() << "this build has no MPI";
  }

  /// Everything that a run on so many processes writes, but for what it cost.
  std::vector<std::string> outputs(const std::string& arguments, int processes, int status) const {
    const std::filesystem::path out = folder.path() / std::to_string(processes);
    const Outcome outcome = shell((processes > 1 ? mpirun(processes) : "") + kWeft + " run " +
                                  arguments + " --json --out " + quoted_word(out) + " --trace " +
                                  quoted_word(out.string() + ".trace"));
    EXPECT_EQ(outcome.status, status) << outcome.err;
    const Results results{boost::json::parse(outcome.out)};
    EXPECT_EQ(results["/run/processes"], processes);
    return {results.essence(), read_file(out / "counters.csv"), read_file(out / "flows.csv"),
            read_file(out.string() + ".trace")};
  }

  void expect_identical(const std::string& arguments, int status = 0,
                        std::initializer_list<int> teams = {3}) const {
    const std::vector<std::string> alone = outputs(arguments, 1, status);
    for (const int processes : teams) {
      const std::vector<std::string> shared = outputs(arguments, processes, status);
      EXPECT_EQ(shared[0], alone[0]) << processes;
      for (std::size_t file = 1; file < alone.size(); ++file)
        EXPECT_TRUE(shared[file] == alone[file]) << "file " << file << " on " << processes;
    }
  }

  ScratchFolder folder;
};

const Words kSmallRing{"topology={kind: fat-tree, hosts: 8, tiers: 2, radix: 4}",
                       "workload.size=1MiB", "sim.payload=true"};

TEST_F(Processes, GiveTheSameResultsHoweverMany) {
  expect_identical(quoted_example("ring") + options(kSmallRing), 0, {2, 3, 4});
}

TEST_F(Processes, AgreeOnCrossbarsAndTiles) {
  for (const char* inside : {"{architecture: crossbar, crossbar: {allocator: pim}}",
                             "{architecture: tiled}", "{banks: 4}"}) {
    expect_identical(quoted_example("ring") +
                     options(kSmallRing + Words{"switch=" + std::string(inside)}));
  }
}

TEST_F(Processes, MayOutnumberTheChips) {
  expect_identical(
      quoted_example("ring") + options({"topology={kind: direct}", "workload.size=1MiB"}), 0, {4});
}

TEST_F(Processes, AgreeOnWhenSyntheticTrafficHasRunLongEnough) {
  expect_identical(quoted_example("synthetic") +
                   options({"topology={kind: fat-tree, hosts: 8, tiers: 2, radix: 4}",
                            "workload={load: 0.8, max_packets: 10000}"}));
}

struct ProcessesOnEachFabric : Processes, testing::WithParamInterface<std::string> {};

TEST_P(ProcessesOnEachFabric, AgreeThroughLossAndADeadLink) {
  expect_identical(quoted_example("ring") +
                   options(kSmallRing + Words{"fabric=" + GetParam(), "link.loss=1e-3",
                                              "faults=[{at: 50us, link: [leaf0, spine1], "
                                              "state: down}]"}));
}

INSTANTIATE_TEST_SUITE_P(Mpi, ProcessesOnEachFabric,
                         testing::Values("infiniband", "roce", "spectrum-x", "ultra-ethernet",
                                         "scheduled", "tcp"));

struct ProcessesOnEachExample : Processes, testing::WithParamInterface<std::string> {};

TEST_P(ProcessesOnEachExample, Agree) { expect_identical(quoted_example(GetParam())); }

INSTANTIATE_TEST_SUITE_P(Mpi, ProcessesOnEachExample,
                         testing::Values("sharp-rtl", "triggers", "jobs", "lanes"));

TEST_F(Processes, AgreeOnARunThatFails) {
  expect_identical(
      quoted_example("ring") +
          options(kSmallRing +
                  Words{"faults=[{at: 10us, link: [leaf1, \"spine*\"], state: down}]"}),
      1);
}

TEST_F(Processes, SayOnceWhatIsWrongWithTheInput) {
  for (const std::string wrong : {"link.rat=1", "sim.check_links=true"}) {
    const Outcome outcome =
        shell(mpirun(3) + kWeft + " run " + quoted_example("ring") + options({wrong}));
    EXPECT_EQ(outcome.status, 2);
    const std::size_t first = outcome.err.find("error: ");
    ASSERT_NE(first, std::string::npos);
    EXPECT_THAT(outcome.err.substr(first + 1), Not(HasSubstr("error: ")));
  }
}

TEST_F(Processes, RefuseScenariosThatDiffer) {
  for (const std::string rank : {"0", "1"}) {
    std::filesystem::create_directory(folder.path() / rank);
    folder.write(rank + "/s.yaml",
                 "weft: 1\ntopology: {kind: star, hosts: 4}\nworkload: {kind: incast, size: 1" +
                     rank + "KiB}\n");
  }
  const Outcome outcome = shell("cd " + quoted_word(folder.path()) + " && " + mpirun(2) +
                                "sh -c 'cd $OMPI_COMM_WORLD_RANK && exec $0 run s.yaml' " + kWeft);
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.err, HasSubstr("on process 1: s.yaml: it, or a file that it names, differs"));
}

TEST_F(Processes, WithDifferentCommandsRunApart) {
  const std::string command = kWeft + " run " + quoted_example("triggers") + " --out ";
  const Outcome outcome = shell(mpirun(1) + command + quoted_word(folder.path() / "a") +
                                " : -n 1 " + command + quoted_word(folder.path() / "b"));
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  for (const char* name : {"a", "b"})
    EXPECT_THAT(read_file(folder.path() / name / "results.json"), HasSubstr("\"processes\": 1"));
}

TEST_F(Processes, EndWithAnErrorWhenOneDies) {
  constexpr int kTimedOut = 124;
  const Outcome outcome =
      shell(mpirun(2) + "sh -c '[ $OMPI_COMM_WORLD_RANK = 0 ] || ulimit -t 2; exec \"$@\"' sh " +
            kWeft + " run " + quoted_example("ring") + options({"workload.size=64GiB"}));
  EXPECT_THAT(outcome.status, Not(testing::AnyOf(0, kTimedOut)));
  EXPECT_THAT(outcome.err, HasSubstr("rank 1"));
}

// A sweep needs no MPI, only the launcher's variables.
TEST(SweepOnProcesses, SharesOutThePointsAndGivesTheSameTable) {
  const ScratchFolder folder;
  const auto sweep = [&](const std::string& variables, const char* out) {
    return shell(variables + kWeft + " sweep " + quoted_example("triggers") +
                 " --vary link.rate=100G,200G,400G,800G,1600G --out " +
                 quoted_word(folder.path() / out));
  };
  const auto points = [&] {
    return std::ranges::distance(
        std::filesystem::directory_iterator(folder.path() / "shared/points"));
  };
  ASSERT_EQ(sweep("", "alone").status, 0);
  const Outcome helper = sweep("SLURM_STEP_NUM_TASKS=3 SLURM_PROCID=1 ", "shared");
  EXPECT_EQ(helper.status, 0);
  EXPECT_EQ(helper.out, "");
  EXPECT_EQ(points(), 2);
  // Rank 2 never comes.
  EXPECT_EQ(sweep("SLURM_STEP_NUM_TASKS=3 SLURM_PROCID=0 ", "shared").status, 0);
  EXPECT_EQ(points(), 5);
  EXPECT_EQ(read_file(folder.path() / "shared/sweep.csv"),
            read_file(folder.path() / "alone/sweep.csv"));
}

TEST(Memory, APlatformThatCannotFitIsRefusedWithAnEstimate) {
  if (WEFT_IS_SANITIZED) GTEST_SKIP() << "the sanitizer needs more address space than the limit";
  const Outcome outcome =
      shell("ulimit -v 1000000; " + kWeft + " run " + quoted_example("permutation") +
            options({"topology={kind: fat-tree, hosts: 65536, tiers: 3, radix: 64}"}));
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.err,
              testing::ContainsRegex("the platform needs about [0-9.]+ GiB of memory"));
}

}  // namespace
}  // namespace weft::test
