#include <gmock/gmock.h>

#include <boost/json/parse.hpp>

#include "end_to_end/shell.h"

/// The programs that testbenches/example makes from its own RTL.
namespace weft::test {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;

const std::string kOwnFabric = source_path("testbenches/example/fabric.yaml");

Outcome run_fabric(const std::string& program, const std::string& options) {
  return shell(quoted_word(program) + " run " + quoted_word(kOwnFabric) + " " + options);
}

TEST(OwnRtl, PassesItsTestbenchUnlessItHasABug) {
  const Outcome good = shell(quoted_word(WEFT_EXAMPLE_TESTBENCH));
  EXPECT_EQ(good.status, 0) << good.out << good.err;
  EXPECT_EQ(shell(quoted_word(WEFT_BUGGY_TESTBENCH)).status, 1);
}

TEST(OwnRtl, MatchesTheModelGivenItsFigures) {
  const Words figures{"reduction.engine=model", "reduction.width=8", "reduction.slots=4"};
  const Results model = run_file(kOwnFabric, figures + Words{"reduction.depth=6"});
  EXPECT_NE(run_file(kOwnFabric, figures)["/finish_ns"], model["/finish_ns"]);
  for (const std::string engine : {"model", "example", "rtl", "lockstep"}) {
    const Outcome outcome =
        run_fabric(WEFT_EXAMPLE_WEFT, "--json --set reduction.engine=" + engine);
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    const Results results{boost::json::parse(outcome.out)};
    EXPECT_EQ(results.essence(), model.essence()) << engine;
    EXPECT_EQ(results["/run/rtl_cycles"] > 0, engine != "model");
  }
}

TEST(OwnRtl, ATreeThatNeedsAnotherFanInIsRefused) {
  const std::string wider = "--set topology.hosts=10 --set topology.radix=10";
  const Outcome outcome = run_fabric(WEFT_EXAMPLE_WEFT, wider);
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.err, HasSubstr("leaf0 has 5 children"));
  EXPECT_THAT(outcome.err, HasSubstr("add 5 to CHILDREN"));
  EXPECT_EQ(run_fabric(WEFT_EXAMPLE_WEFT, wider + " --set 'reduction.switches=spine*'").status, 0);
  EXPECT_EQ(run_fabric(WEFT_EXAMPLE_WEFT, wider + " --set reduction.design=built-in").status, 0);
  // A stage serves any fan-in, and this one's bug is in min alone.
  EXPECT_EQ(run_fabric(WEFT_BUGGY_WEFT, wider + " --set workload.op=sum").status, 0);
}

TEST(OwnRtl, LockstepFindsThePlantedBugAndSaysHowToRepeatIt) {
  const ScratchFolder folder;
  const std::string out = folder.path() / "two words";
  const Outcome first = run_fabric(WEFT_BUGGY_WEFT, "--json --out " + quoted_word(out));
  EXPECT_EQ(first.status, 1);
  EXPECT_EQ(Results{boost::json::parse(first.out)}.text("/status"), "failed");
  EXPECT_EQ(read_file(out + "/results.json"), first.out);
  EXPECT_THAT(first.err, ContainsRegex("in leaf[01], tree 0, is wrong at cycle [0-9]+ .* slot 0 .* "
                                       "lane 0: bf16 min of( [0-9a-f]{4}){3} is [0-9a-f]{4} in "
                                       "the model, [0-9a-f]{4} in the RTL"));
  const std::string label = "to reproduce: ";
  const std::size_t start = first.err.find(label) + label.size();
  const Outcome again = shell(first.err.substr(start, first.err.find('\n', start) - start));
  EXPECT_EQ(again.status, 1);
  EXPECT_EQ(again.err, first.err);
}

TEST(OwnRtl, AKeyOfItsOwnDrivesAnInput) {
  EXPECT_EQ(run_fabric(WEFT_BUGGY_WEFT, "--set buggy.plant_bug=0").status, 0);
  EXPECT_EQ(run_fabric(WEFT_BUGGY_WEFT, "--set buggy.plant_bug=2").status, 2);
}

TEST(OwnRtl, TrafficFromAFabricReplaysOnTheBlock) {
  const ScratchFolder folder;
  const std::string file = quoted_word(folder.path() / "leaf.rec");
  ASSERT_EQ(run_fabric(WEFT_EXAMPLE_WEFT, "--record " + file).status, 0);
  EXPECT_EQ(shell(quoted_word(WEFT_EXAMPLE_TESTBENCH) + " --replay " + file).status, 0);
  EXPECT_EQ(shell(quoted_word(WEFT_BUGGY_TESTBENCH) + " --replay " + file).status, 1);
}

TEST(OwnRtl, ReducesLinesUpToItsLargestFanIn) {
  const Outcome outcome =
      shell(R"(printf '80\n38 38\n38 38 38\n1 1 1 1\n' | )" + quoted_word(WEFT_EXAMPLE_WEFT) +
            " reduce --type fp8e4m3 --engine example");
  EXPECT_EQ(outcome.out, "80\n40\n44\n");  // -0, 1 + 1, 1 + 1 + 1
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.err, HasSubstr("input:4: 4 operands, but the RTL takes at most 3"));
}

TEST(OwnRtl, SystemVerilogReadsTheGoldenVectors) {
  const ScratchFolder folder;
  const auto check = [&](const std::string& op) {
    const Outcome vectors = weft({"vectors", "--type", "fp64", "--op", op, "--operands", "3"});
    const std::string file = folder.write("vectors.hex", vectors.out);
    return shell(quoted_word(WEFT_CHECK_VECTORS) + " +vectors=" + quoted_word(file)).out;
  };
  EXPECT_THAT(check("sum"), testing::StartsWith("0 of 1000 vectors differ"));
  EXPECT_THAT(check("min"), ContainsRegex("^[1-9][0-9]{2} of 1000 vectors differ"));
}

}  // namespace
}  // namespace weft::test
