#include <gmock/gmock.h>

#include <boost/json/parse.hpp>
#include <sstream>

#include "end_to_end/shell.h"

/// The example's transport, scheduler and admission policy, in an incast of 15 x 256 packets.
namespace weft::test {
namespace {

using testing::HasSubstr;

struct OwnFabric : testing::Test {
  Outcome attempt(const std::string& options) const {
    return shell(quoted_word(OWN_FABRIC_PROGRAM) + " run --json " +
                 quoted_word(source_path("examples/own-fabric.yaml")) + " --out " +
                 quoted_word(folder.path()) + " " + options);
  }
  Results with(const std::string& options) const {
    const Outcome outcome = attempt(options);
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    return {boost::json::parse(outcome.out)};
  }

  /// Over all chips and ports, in the last run.
  double sum_of(const std::string& counter) const {
    std::istringstream rows(read_file(folder.path() / "counters.csv"));
    double sum = 0;
    for (std::string row; std::getline(rows, row);) {
      if (row.find("," + counter + ",") != std::string::npos)
        sum += std::stod(row.substr(row.rfind(',') + 1));
    }
    return sum;
  }

  ScratchFolder folder;
};

TEST_F(OwnFabric, CountsAPullForEachArrivalAndATrimForEachRefusal) {
  const Results results = with("");
  EXPECT_GT(results["/totals/trims"], 0);
  EXPECT_EQ(sum_of("refusals"), results["/totals/trims"]);
  EXPECT_EQ(sum_of("tx_pulls"), 15 * 256 + results["/totals/trims"]);
  EXPECT_GT(sum_of("overtakes"), 0);
  EXPECT_LT(results["/finish_ns"], 1.15 * 15 * 1048576 / 100);  // 800G is 100 bytes a nanosecond
}

TEST_F(OwnFabric, EachPolicysKeyActs) {
  // At most 15 packets are then in the fabric, and they fit one queue.
  EXPECT_EQ(with("--set pull.window=1 --set fixed.limit=64KiB")["/totals/trims"], 0);
  EXPECT_GT(with("--set pull.window=1 --set fixed.limit=4KiB")["/totals/trims"], 0);
  with("--set shortest.max_wait=0ns");
  EXPECT_EQ(sum_of("overtakes"), 0);
}

TEST_F(OwnFabric, SprayingLearnsFromItsAcks) {
  const std::string load =
      "--set workload.kind=permutation --set fixed.limit=1MiB --set switch.ecn_min=4KiB ";
  const Results learning = with(load + "--set nic.spraying=bitmap");
  EXPECT_GT(learning["/totals/ecn_marks"], 0);
  EXPECT_NE(
      learning["/finish_ns"],
      with("--set workload.kind=permutation --set fixed.limit=1MiB --set nic.spraying=oblivious")
          ["/finish_ns"]);
}

TEST_F(OwnFabric, SurvivesLoss) {
  const Results results = with("--set link.loss=2%");
  EXPECT_GT(results["/totals/drops"], 0);
  EXPECT_EQ(results["/totals/delivered_bytes"], 15 * 1048576);
}

TEST_F(OwnFabric, RefusesWhatItsPoliciesDoNotRead) {
  for (const auto& [options, cause] : std::vector<std::pair<std::string, std::string>>{
           {"--set uet.ack_bytes=1KiB", "no meaning unless nic.transport is uet"},
           {"--set link.ets_weights=3:2", "no meaning unless link.scheduler is ets"},
           {"--set switch.lossy_alpha=2", "unless switch.admission is dynamic-threshold"},
           {"--set nic.transport=uet --set pull.window=4", "unless nic.transport is pull"},
           {"--set nic.congestion=nscc", "the transport pull runs none, not nscc"},
           {"--set link.flow_control=credits", "credits does not run on Ethernet"},
           {"--set fabric=infiniband", "the transport pull needs an Ethernet switch"},
           {"--set switch.pfc=3", "switch.admission judges no data"}})
    EXPECT_THAT(attempt(options).err, HasSubstr(cause)) << options;
  EXPECT_THAT(shell(quoted_word(OWN_FABRIC_PROGRAM) + " describe counters").out,
              HasSubstr("Pulls sent"));
}

}  // namespace
}  // namespace weft::test
