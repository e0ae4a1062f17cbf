#include <gmock/gmock.h>

#include "end_to_end/shell.h"

namespace weft::test {
namespace {

const std::string kTrackerExample = source_path("platforms/examples/tracker-rtl.yaml");

struct TrackerInFabric : testing::TestWithParam<Words> {};

// Each flow has 256 packets, and its PSNs wrap after 100.
TEST_P(TrackerInFabric, GivesTheModelsResultsWithLossAndWrap) {
  const Words fabric =
      GetParam() + Words{"topology.hosts=8", "topology.radix=4", "sim.payload=true"};
  const Results model = run_file(kTrackerExample, fabric + Words{"nic.tracker=model"});
  EXPECT_GT(model["/totals/drops"], 0);
  EXPECT_GT(model["/totals/out_of_order"], 0);
  EXPECT_EQ(model["/totals/delivered_bytes"], 8 << 20);
  EXPECT_EQ(model["/run/rtl_cycles"], 0);
  for (const std::string tracker : {"rtl", "lockstep"}) {
    const Results results = run_file(kTrackerExample, fabric + Words{"nic.tracker=" + tracker});
    EXPECT_EQ(results.essence(), model.essence()) << tracker;
    EXPECT_GT(results["/run/rtl_cycles"], 8 * 256);
  }
}
INSTANTIATE_TEST_SUITE_P(Fabrics, TrackerInFabric,
                         testing::Values(Words{"fabric=spectrum-x"}, Words{"fabric=ultra-ethernet"},
                                         Words{"fabric=infiniband"}, Words{"fabric=roce"},
                                         Words{"nic.placement=reorder", "host.kind=pcie"}));

TEST(TrackerKeys, TheFirstPsnIsOnTheWire) {
  const ScratchFolder folder;
  const std::string capture = folder.path() / "wrap.pcap";
  ASSERT_EQ(weft({"run", kTrackerExample, "--set", "link.loss=0", "--pcap", capture}).status, 0);
  const Outcome psns = shell("tshark -r " + quoted_word(capture) +
                             " -Y 'infiniband.bth.opcode <= 11' -T fields -e infiniband.bth.psn");
  for (const char* psn : {"16777116\n", "\n16777215\n", "\n0\n", "\n155\n"})
    EXPECT_THAT(psns.out, testing::HasSubstr(psn));
}

TEST(TrackerKeys, WhatTheRtlCannotDoIsRefusedWithTheRemedy) {
  const auto refusal = [](const Words& settings) {
    Words words{"check", kTrackerExample};
    for (const std::string& setting : settings) words = words + Words{"--set", setting};
    const Outcome outcome = weft(words);
    EXPECT_EQ(outcome.status, 2);
    return outcome.err;
  };
  using testing::HasSubstr;
  EXPECT_THAT(refusal({"nic.window=40000"}), HasSubstr("-DWEFT_TRACKER_WINDOW=65536"));
  EXPECT_THAT(refusal({"nic.stages.reorder=3"}), HasSubstr("set nic.stages.reorder: 4"));
  EXPECT_THAT(refusal({"workload.kind=incast", "topology.hosts=128", "topology.radix=16",
                       "workload.senders=100", "nic.queue_pairs=16"}),
              HasSubstr("-DWEFT_TRACKER_CONNECTIONS=1600"));
  EXPECT_THAT(refusal({"fabric=tcp", "nic.tracker=rtl"}), HasSubstr("tracks no PSNs"));
  EXPECT_THAT(refusal({"sim.detail=loose", "link.loss=0", "nic.first_psn=0"}),
              HasSubstr("loose timing does not model nic.tracker"));
}

}  // namespace
}  // namespace weft::test
