#include <fmt/format.h>
#include <gmock/gmock.h>

#include <boost/json/parse.hpp>

#include "end_to_end/program.h"
#include "support/files.h"

namespace weft::test {
namespace {

using testing::HasSubstr;

class Accept : public testing::Test {
 protected:
  Outcome accept(const Words& options) const {
    return weft(Words{"accept", file_, "--size", "1MiB"} + options);
  }

  ScratchFolder folder_;
  std::string file_ = folder_.write("tender.yaml", R"(
weft: 1
topology: {kind: fat-tree, hosts: 8, tiers: 2, radix: 4}
link: {rate: 100G}
workload: {kind: barrier, library: none}
bill:
  quantum-x800: {price: 1000}
  connectx-8: {price: 100}
  fibre: {price: 1}
  pluggable: {price: 10}
)");
};

TEST_F(Accept, ScoresEachTestOnEachFabric) {
  const Outcome outcome =
      accept({"--fabrics", "infiniband,spectrum-x", "--json", "--out", folder_.path() / "out"});
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_THAT(outcome.err, testing::Not(HasSubstr("warning")));
  const Results card{boost::json::parse(outcome.out)};
  const double packet_ns = 4138 * 8 / 100.0;
  EXPECT_EQ(card.text("/tests/0/name"), "all-reduce");
  EXPECT_NEAR(card["/fabrics/0/scores/0/tail_ns"] / (2 * 3 * 64 * packet_ns), 1.1, 0.1);
  EXPECT_EQ(card.text("/tests/2/name"), "incast");
  EXPECT_NEAR(card["/fabrics/0/scores/2/tail_ns"] / (7 * 64 * packet_ns), 1.02, 0.02);
  for (const int fabric : {0, 1}) {
    for (const int disturbed : {5, 6})
      EXPECT_GT(card[fmt::format("/fabrics/{}/scores/{}/slowdown", fabric, disturbed)], 1.05);
  }
  EXPECT_EQ(card["/fabrics/0/cost"], 6 * 1000 + 8 * 100 + 16 * (1 + 2 * 10));
  EXPECT_EQ(card.text("/fabrics/1/cost"), "null");
  EXPECT_THAT(card.text("/fabrics/1/missing"), HasSubstr("bill.spectrum-4.price"));
  EXPECT_EQ(read_file(folder_.path() / "out/scorecard.json"), outcome.out);
  EXPECT_EQ(std::ranges::count(read_file(folder_.path() / "out/scorecard.csv"), '\n'), 1 + 2 * 7);
}

TEST_F(Accept, ThinSpinesShowOnRails) {
  const std::string rails =
      folder_.write("rails.yaml", "{weft: 1, topology: {kind: rail, hosts: 128, radix: 32}}");
  const auto all_reduce = [&](const Words& options) {
    const Words command{"accept", rails, "--fabrics", "infiniband", "--size", "1MiB", "--json"};
    return Results{boost::json::parse(weft(command + options).out)}["/fabrics/0/scores/0/tail_ns"];
  };
  EXPECT_GT(all_reduce({"--set", "topology={radix: 18, oversubscription: 8}"}), 2 * all_reduce({}));
  EXPECT_THAT(weft({"accept", rails, "--fabrics", "roce", "--set", "server.nics=4"}).err,
              HasSubstr("a NIC for every GPU"));
}

TEST_F(Accept, ASeparateFrontEndTakesTheStorageBurst) {
  const Results card{boost::json::parse(
      accept({"--fabrics", "infiniband", "--json", "--set", "front_end.fabric=roce"}).out)};
  EXPECT_EQ(card["/fabrics/0/scores/5/slowdown"], 1);
  EXPECT_GT(card["/fabrics/0/cables"], 16);
}

TEST_F(Accept, SaysWhatItSkippedOrCouldNotFinish) {
  const std::string star =
      folder_.write("star.yaml", "{weft: 1, topology: {kind: star, hosts: 4}}");
  const Outcome skipped = weft({"accept", star, "--fabrics", "roce", "--size", "64KiB"});
  EXPECT_EQ(skipped.status, 0);
  EXPECT_THAT(skipped.out, HasSubstr("no cable joins two switches"));
  const Outcome cut = accept({"--fabrics", "infiniband", "--set", "topology.oversubscription=3"});
  EXPECT_EQ(cut.status, 1);
  EXPECT_THAT(cut.out, HasSubstr("failed"));
  EXPECT_EQ(accept({"--fabrics", "infiniband,rcoe"}).status, 2);
}

}  // namespace
}  // namespace weft::test
