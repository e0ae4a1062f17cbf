#include <gmock/gmock.h>

#include <boost/json/parse.hpp>
#include <cmath>

#include "end_to_end/program.h"
#include "support/files.h"
#include "weft/core/quantity.h"

namespace weft::test {
namespace {

using testing::HasSubstr;

class Search : public testing::Test {
 protected:
  Outcome search(const Words& options) const { return weft(Words{"search", file_} + options); }

  Results answer(const Words& options, int status = 0) const {
    const Outcome outcome = search(options + Words{"--json"});
    EXPECT_EQ(outcome.status, status) << outcome.err;
    return {boost::json::parse(outcome.out)};
  }

  static std::string string_at(const Results& results, const std::string& pointer) {
    return std::string(results.json.at_pointer(pointer).as_string());
  }

  std::string out(const std::string& name) const { return folder_.path() / name; }

  const Words least_headroom_{"--minimise", "switch.headroom", "--require", "drops<=0"};
  ScratchFolder folder_;
  std::string file_ = folder_.write("incast.yaml", R"(
weft: 1
fabric: roce-pfc
topology: {kind: star, hosts: 5}
link: {rate: 100Gb/s, latency: 1us}
switch: {buffer: 1MiB, headroom: 64KiB, cell: 1056B, latency: 600ns, alpha: 0.125}
pfc: {reaction: 2us}
nic: {queue_pairs: 1}
workload: {kind: incast, size: 256KiB}
)");
};

TEST_F(Search, FindsTheHeadroomOfAFineSweepAndOfTheArithmetic) {
  constexpr std::uint64_t kCell = 1056;
  constexpr std::uint64_t kCells = 150;
  const Results found = answer(
      least_headroom_ + Words{"--vary", "switch.headroom=0.." + std::to_string(kCells * kCell)});
  const std::uint64_t headroom = parse_size(string_at(found, "/best/switch.headroom"));

  std::string values = "switch.headroom=0";
  for (std::uint64_t cells = 1; cells <= kCells; ++cells)
    values += "," + std::to_string(cells * kCell);
  const Results swept{boost::json::parse(
      weft({"sweep", file_, "--vary", values, "--out", out("sweep"), "--json"}).out)};
  std::uint64_t cells = 0;
  while (swept["/points/" + std::to_string(cells) + "/figures/drops"] > 0) ++cells;
  EXPECT_EQ(headroom, cells * kCell);
  EXPECT_LE(found["/runs"], kCells / 10);

  // Packets of 4 cells keep coming through the pipeline, the cable both ways and the reaction.
  // Meanwhile the output takes one for every four that each of the four senders brings.
  const double packet_ns = (4096 + 62 + 20) * 8 / 100.0;
  const double arrive = 1 + std::floor((600 + 2 * 1000 + 2000) / packet_ns);
  const double arithmetic = (arrive - std::floor(arrive / 4)) * 4 * kCell;
  EXPECT_NEAR(static_cast<double>(headroom) / arithmetic, 1, 0.1);
  EXPECT_THAT(found.text("/verified"), HasSubstr(std::to_string(headroom - kCell) + "B fails"));
}

TEST_F(Search, DependsOnNeitherWorkersNorResuming) {
  const Words options =
      least_headroom_ + Words{"--vary", "switch.headroom=0..1MiB", "--seeds", "2"};
  const Outcome whole = search(options + Words{"--jobs", "1", "--out", out("a")});
  const Results cut = answer(options + Words{"--max-runs", "11", "--out", out("b")});
  EXPECT_EQ(cut["/runs"], 10);
  EXPECT_EQ(cut.text("/converged"), "false");
  EXPECT_THAT(cut.text("/notes"), HasSubstr("--max-runs"));

  const Outcome resumed = search(options + Words{"--jobs", "3", "--out", out("b")});
  EXPECT_THAT(resumed.err, testing::ContainsRegex("kept [1-5] of"));
  EXPECT_EQ(resumed.out, whole.out);
  for (const std::string name : {"search.json", "sweep.csv", "summary.csv", "report.html"})
    EXPECT_EQ(read_file(out("b/" + name)), read_file(out("a/" + name))) << name;
  EXPECT_THAT(read_file(out("a/sweep.csv")), HasSubstr("do not fit its buffer"));
}

TEST_F(Search, NamesTheNearestMissIfNothingIsFeasible) {
  const Results found =
      answer({"--vary", "link.rate=50G..100G:25G", "--minimize", "link.rate", "--require",
              "flow_p99_ns < 50us"},  // 1 MiB takes 84 us at 100 Gb/s
             1);
  EXPECT_EQ(found.text("/best"), "null");
  EXPECT_EQ(string_at(found, "/nearest_miss/values/link.rate"), "100Gb/s");
  EXPECT_THAT(found.text("/finding"), HasSubstr("link.rate=100Gb/s, where flow_p99_ns is"));
}

TEST_F(Search, ARequirementMustHoldOnEverySeed) {
  const Words grid{"--vary", "link.loss=0.01", "--seeds", "4"};
  const Results swept{
      boost::json::parse(weft(Words{"sweep", file_, "--json", "--out", out("sweep")} + grid).out)};
  const auto most = static_cast<int>(swept["/groups/0/figures/retransmits/max"]);
  ASSERT_LE(swept["/groups/0/figures/retransmits/mean"], most - 1);
  for (const int status : {0, 1}) {
    answer(grid + Words{"--maximise", "link.loss", "--require",
                        (status == 0 ? "retransmits<=" : "retransmits<") + std::to_string(most)},
           status);
  }
}

TEST_F(Search, TwoAimsGiveAFrontInTheOrderOfTheFirst) {
  const Results found = answer({"--vary", "link.rate=50G..100G:25G", "--vary",
                                "switch.forwarding=store-and-forward,cut-through", "--maximise",
                                "link.rate", "--minimise", "host_Gbps"});
  EXPECT_EQ(found["/runs"], 6);
  EXPECT_EQ(found.json.at("front").as_array().size(), 3U);
  EXPECT_EQ(string_at(found, "/best/link.rate"), "100Gb/s");
  EXPECT_EQ(found["/front/2/figures/host_Gbps"], 50);
  EXPECT_THAT(found.text("/notes"), HasSubstr("high end of the range of link.rate"));
}

TEST_F(Search, ANameMayBeAKeyThatIsNotVaried) {
  // The reserved space is derived: one packet.
  const Results found = answer({"--vary", "nic.mtu=1KiB,2KiB,4KiB", "--maximise", "nic.mtu",
                                "--require", "switch.reserved<3KiB"});
  EXPECT_EQ(string_at(found, "/best/nic.mtu"), "2KiB");
}

TEST_F(Search, KnowsTheColumnsOfSyntheticTrafficAndOfChips) {
  file_ = folder_.write("fifo.yaml", R"(
weft: 1
topology: {kind: star, hosts: 2}
switch: {architecture: crossbar, crossbar: {queues: fifo, speedup: 1}}
workload: {kind: synthetic, pattern: uniform, duration: 500us}
)");
  const Results found =
      answer({"--vary", "workload.load=0.5..0.9:0.2", "--maximise", "workload.load", "--require",
              "saturated==0", "--require", "latency_p99_ns<1ms", "--require", "switch_area_mm2>0"});
  EXPECT_EQ(string_at(found, "/best/workload.load"), "0.7");  // two input FIFOs saturate at 0.75
}

TEST_F(Search, SaysWhenFeasibilityIsNotMonotonic) {
  // A leaf has as many ports up as down, so an odd radix is refused.
  const Results found = answer({"--set", "topology={kind: fat-tree, tiers: 2}", "--vary",
                                "topology.radix=4..6", "--minimise", "switches"});
  EXPECT_THAT(found.text("/notes"),
              HasSubstr("not monotonic in topology.radix: topology.radix=5 fails"));
}

// The time of one flow is inversely as its rate, so 100 / 1.1 is the least that will do.
TEST_F(Search, ALimitCanFollowTheBestDesign) {
  file_ = folder_.write("flow.yaml",
                        "{weft: 1, topology: {kind: direct}, sim: {detail: loose},\n"
                        " workload: {flows: [{src: 0, dst: 1, size: 1GiB}]}}");
  const Outcome outcome = search({"--vary", "link.rate=10G..100G:1G", "--minimise", "link.rate",
                                  "--require", "finish_ns<=best+10%"});
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_THAT(outcome.out, HasSubstr(" is 91Gb/s"));
}

TEST_F(Search, RefusesBadInputBeforeAnyRun) {
  const auto refusal = [&](const std::string& vary, const Words& others) {
    const Outcome outcome = search(Words{"--vary", vary, "--out", out("none")} + others);
    EXPECT_EQ(outcome.status, 2) << vary;
    EXPECT_FALSE(std::filesystem::exists(out("none")));
    return outcome.err;
  };
  for (const auto& [vary, cause] : std::vector<std::pair<std::string, std::string>>{
           {"switch.hedroom=0..1", "did you mean switch.headroom?"},
           {"switch.headroom=2..1", "must rise"},
           {"switch.headroom=1..", "expected LOW..HIGH"},
           {"switch.headroom=0..5us", "is not a size"},
           {"switch.headroom=0..9:0", "more than 0"},
           {"switch.headroom=0..9,20", "one range"},
           {"switch.routing=static..ecmp", "list them with commas"},
           {"switch.routing=static,ecnp", "'ecnp' is not"},
           {"sim.seed=1..9", "use --seeds"}})
    EXPECT_THAT(refusal(vary, least_headroom_), HasSubstr(cause));
  for (const auto& [others, cause] : std::vector<std::pair<Words, std::string>>{
           {{"--minimise", "flow_p99"}, "did you mean flow_p99_ns?"},
           {{"--minimise", "switch.routing"}, "is not a number"},
           {{"--minimise", "bill_nics", "--set", "switch.buffer=64KiB"}, "do not fit"},
           {{}, "one or two aims"},
           {{"--minimise", "drops", "--maximise", "drops"}, "an aim twice"},
           {{"--minimise", "drops", "--require", "dorps<=0"}, "did you mean drops?"},
           {{"--minimise", "drops", "--require", "drops=0"}, "one of <=, <, >=, > or =="},
           {{"--minimise", "drops", "--require", "finish_ns<5MiB"}, "is not a time"},
           {{"--minimise", "drops", "--require", "finish_ns<=best-5%"}, "'NAME<=best+5%'"},
           {{"--minimise", "drops", "--seeds", "3", "--max-runs", "2"}, "--max-runs"}})
    EXPECT_THAT(refusal("switch.headroom=0..1MiB", others), HasSubstr(cause));
}

}  // namespace
}  // namespace weft::test
