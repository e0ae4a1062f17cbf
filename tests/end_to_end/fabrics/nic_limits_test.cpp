#include <gmock/gmock.h>

#include "end_to_end/flows.h"

namespace weft::test {
namespace {

constexpr double kReadOverPcie = 2 * 245 + 90;

// Each of 32 x 128 packets misses, four at a time.
TEST(NicLimits, QueuePairsThatTakeTurnsAlwaysMissASmallCache) {
  const Words flows{"host.kind=pcie", "topology.kind=direct",
                    flows_between(HostPairs(32, {0, 1}), "512KiB")};
  const double expected = 32 * 128 * kReadOverPcie / 4;
  for (const auto& [settings, name] : std::vector<std::pair<Words, std::string>>{
           {{"nic.queue_pair_cache=8"}, "context cache"},
           {{"nic.translation_cache=8", "host.page_size=4KiB"}, "translation cache"}}) {
    const Results results = run(flows + settings);
    EXPECT_NEAR(results["/finish_ns"], expected, 0.03 * expected) << name;
    EXPECT_THAT(results.text("/why/limits/0/description"), testing::HasSubstr(name));
  }
}

// With no pool, every packet that comes early spills.
TEST(NicLimits, ANicWithoutAReorderPoolTracksOneEarlyPacketAtATime) {
  for (const std::string fabric : {"infiniband", "spectrum-x", "ultra-ethernet"}) {
    const Words flow{"fabric=" + fabric, flows_between({{0, 1}}, "8MiB"),
                     "topology={switches: [{name: a, hosts: 1}, {name: b, hosts: 1}, {name: c}, "
                     "{name: d}], cables: [{between: [a, c]}, {between: [b, c]}, "
                     "{between: [a, d], latency: 500ns}, {between: [b, d]}]}"};
    const Results results = run(flow + Words{"nic.reorder_pool=0"});
    const double expected = results["/totals/out_of_order"] * kReadOverPcie;
    EXPECT_NEAR(results["/finish_ns"], expected, 0.05 * expected) << fabric;
    EXPECT_GT(results["/finish_ns"], 2 * run(flow)["/finish_ns"]) << fabric;
    EXPECT_EQ(results.text("/why/limits/0/resource"), "reorder") << fabric;
  }
}

// A flow is posted once, and then a packet arrives at each end: its data, and the ACK.
TEST(NicLimits, AStageAddsItsCyclesToEachPathThatItIsOn) {
  const Words flow{"topology.kind=direct", flows_between({{0, 1}}, "8")};
  const auto added_by = [&](const std::string& stage) {
    return run(flow + Words{"nic.stages." + stage})["/finish_ns"] - run(flow)["/finish_ns"];
  };
  EXPECT_EQ(added_by("doorbell=130"), 100);
  EXPECT_EQ(added_by("cqe=145"), 2 * 100);
  EXPECT_EQ(added_by("context=145"), 3 * 100);
}

}  // namespace
}  // namespace weft::test
