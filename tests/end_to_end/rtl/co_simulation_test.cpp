#include <gmock/gmock.h>

#include <boost/json/parse.hpp>

#include "end_to_end/shell.h"

namespace weft::test {
namespace {

using testing::HasSubstr;
using testing::Not;

const std::string kFabric = source_path("testbenches/example/fabric.yaml");
const Words kOneSegment{"run", kFabric, "--json", "--set", "workload.size=8"};

TEST(CoSimulation, NoChoiceOfEnginesChangesTheResults) {
  const Words lossy{"link.loss=0.01", "workload.op=sum", "workload.size=256KiB"};
  const Results model = run_file(kFabric, lossy + Words{"reduction.engine=model"});
  const auto rtl_cycles = [&](const Words& engines) {
    const Results results = run_file(kFabric, lossy + engines);
    EXPECT_EQ(results.essence(), model.essence()) << engines.back();
    return results["/run/rtl_cycles"];
  };
  const double all = rtl_cycles({"reduction.engine=rtl"});
  const double leaves = rtl_cycles({"reduction.engine=rtl", "reduction.switches=[leaf0, leaf1]"});
  const double spine = rtl_cycles({"reduction.switches=spine*"});
  EXPECT_GT(spine, 0);
  EXPECT_GT(leaves, 0);
  EXPECT_EQ(leaves + spine, all);
}

TEST(CoSimulation, WhatCannotTakeEffectIsRefused) {
  const ScratchFolder folder;
  const std::string file = folder.path() / "w.fst";
  const std::string nowhere = folder.path() / "absent" / "w.vcd";
  const std::pair<Words, const char*> cases[] = {
      {{"--set", "reduction.switches=[leaf0, lef1]"}, "'lef1' matches no switch"},
      {{"--set", "reduction.switches=[]"}, "one or more names"},
      {{"--set", "reduction.switches=leaf0", "--set", "reduction.engine=model"}, "no meaning"},
      {{"--set", "reduction.design=mine"}, "'mine' is not built-in"},
      {{"--waves", file, "--set", "reduction.engine=model"}, "no engine is in RTL"},
      {{"--waves", file, "--set", "workload.algorithm=ring"}, "no switch reduces"},
      {{"--waves", file + ".txt"}, "must end in .fst or .vcd"},
      {{"--waves", nowhere}, "--waves: cannot write"},
      {{"--record", nowhere}, "--record: cannot write"},
      {{"--record", file, "--record-switch", "leaf9"}, "'leaf9' is not a switch"},
      {{"--record", file, "--record-tree", "7"}, "no such tree"},
      {{"--record-switch", "leaf0"}, "requires --record"}};
  for (const auto& [options, cause] : cases) {
    const Outcome outcome = weft(kOneSegment + options);
    EXPECT_EQ(outcome.status, 2) << cause;
    EXPECT_THAT(outcome.err, HasSubstr(cause));
    EXPECT_EQ(outcome.out, "");
  }
  EXPECT_TRUE(std::filesystem::is_empty(folder.path()));
}

/// The time at which the first signal of this name goes low after being high.
std::int64_t first_fall(const std::string& vcd, const std::string& signal) {
  const std::size_t name = vcd.find(" " + signal + " $end");
  const std::size_t start = vcd.rfind(' ', name - 1) + 1;
  const std::string code = vcd.substr(start, name - start);
  const std::size_t fall = vcd.find("\n0" + code + "\n", vcd.find("\n1" + code + "\n"));
  return fall == std::string::npos ? -1 : std::stoll(vcd.substr(vcd.rfind("\n#", fall) + 2, 20));
}

TEST(CoSimulation, WavesShowTheChosenSwitchAtTheRecordedCycles) {
  const ScratchFolder folder;
  const std::string waves = folder.path() / "w.vcd";
  const std::string record = folder.path() / "r.txt";
  const Outcome traced = weft(kOneSegment + Words{"--set", "reduction.switches=leaf1", "--waves",
                                                  waves, "--record", record});
  ASSERT_EQ(traced.status, 0) << traced.err;
  EXPECT_EQ(Results{boost::json::parse(traced.out)}.essence(),
            Results{boost::json::parse(weft(kOneSegment).out)}.essence());

  const std::string vcd = read_file(waves);
  EXPECT_THAT(vcd, HasSubstr("leaf1_tree0_stage2"));
  EXPECT_THAT(vcd, HasSubstr(" count_q "));
  EXPECT_THAT(vcd, Not(HasSubstr("leaf0")));
  const std::string traffic = read_file(record);
  const std::int64_t cycle = std::stoll(traffic.substr(traffic.find("\nresult ") + 8));
  EXPECT_EQ(first_fall(vcd, "leaving"), cycle * 800);  // picoseconds at 1.25 GHz
  EXPECT_FALSE(std::filesystem::exists(waves + ".partial"));
}

TEST(CoSimulation, GtkWaveReadsTheFst) {
  if (shell("command -v fst2vcd").status != 0) GTEST_SKIP() << "GTKWave's fst2vcd is absent";
  const ScratchFolder folder;
  const std::string stem = folder.path() / "w";
  for (const char* format : {".fst", ".vcd"}) weft(kOneSegment + Words{"--waves", stem + format});
  const Outcome converted = shell("fst2vcd " + quoted_word(stem + ".fst"));
  ASSERT_EQ(converted.status, 0);
  EXPECT_GT(first_fall(converted.out, "leaving"), 0);
  EXPECT_EQ(first_fall(converted.out, "leaving"), first_fall(read_file(stem + ".vcd"), "leaving"));
}

}  // namespace
}  // namespace weft::test
