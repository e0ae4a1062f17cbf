#include <gmock/gmock.h>

#include "plan/load.h"
#include "weft/plan/cost/nic_memories.h"

namespace weft::plan {
namespace {

std::pair<Time, Time> nic_latencies(const Options& options) {
  const NicConfig nic = load(kStar, options).settings.nic;
  return {nic.latency_of(NicPath::Send), nic.latency_of(NicPath::Receive)};
}

std::vector<std::string> latency_keys(const Options& options) {
  std::vector<std::string> keys;
  for (const ResolvedKey& each : load(kStar, options).keys) {
    if (each.key == "nic.latency" || each.key.starts_with("nic.stages.")) keys.push_back(each.key);
  }
  return keys;
}

// Of 300 cycles, the doorbell has 30 and the context cache, which is on both paths, 45.
TEST(NicStageKeys, ChangeTheLatencyUnlessThatIsGiven) {
  EXPECT_EQ(nic_latencies({"nic.stages.doorbell=130"}), std::pair(400_ns, 300_ns));
  EXPECT_EQ(nic_latencies({"nic.stages.context=0"}), std::pair(255_ns, 255_ns));
  EXPECT_EQ(nic_latencies({"nic.stages.doorbell=130", "nic.latency=200ns"}),
            std::pair(200_ns, 200_ns));
}

TEST(NicStageKeys, AreInTheResolvedScenarioOnlyIfGiven) {
  EXPECT_THAT(latency_keys({}), testing::ElementsAre("nic.latency"));
  EXPECT_THAT(latency_keys({"nic.stages.cqe=9"}), testing::ElementsAre("nic.stages.cqe"));
}

TEST(NicStageKeys, MayNotContradictTheLatency) {
  const auto refusal = testing::HasSubstr("nic.latency: is 100 cycles on each path");
  EXPECT_THAT(error_of(kStar, {"nic={latency: 100ns, stages: {cqe: 101}}"}), refusal);
  EXPECT_THAT(error_of(kStar, {"nic={latency: 100ns, stages: {doorbell: 1, wqe_fetch: 1, "
                               "context: 1, scheduler: 1, translation: 1, dma: 1}}"}),
              refusal);
}

TEST(NicPresets, DoNotDependOnTheLibrary) {
  const auto under = [](const std::string& library) {
    return nic_latencies({"fabric=infiniband-hdr", "workload={kind: allreduce, size: 8}",
                          "workload.library=" + library});
  };
  EXPECT_EQ(under("mpi"), under("none"));
}

TEST(NicKeys, WithoutAnEffectAreRefused) {
  EXPECT_THAT(error_of(kStar, {"nic.queue_pair_cache=8"}),
              testing::HasSubstr("set host.kind: pcie"));
  EXPECT_THAT(error_of(kStar, {"nic={placement: in-order, reorder_pool: 8}"}),
              testing::HasSubstr("nic.reorder_pool: has no meaning"));
}

TEST(NicMemories, FollowTheirKeys) {
  const auto bits_by_key = [](const Options& options) {
    std::map<std::string_view, std::uint64_t> bits;
    for (const MemoryBlock& block : nic_memories(load(kStar, options)))
      bits[block.key] += block.entries * block.bits_each;
    return bits;
  };
  auto bits = bits_by_key({"host.kind=pcie", "topology.planes=2",
                           "nic={queue_pair_cache: 10, reorder_pool: 77, lane_buffer: 64KiB}"});
  EXPECT_EQ(bits["nic.queue_pair_cache"], 10U * 256 * 8);
  EXPECT_EQ(bits["nic.reorder_pool"], 77U);
  EXPECT_EQ(bits["nic.lane_buffer"], 2U * 65536 * 8);
  EXPECT_FALSE(bits.contains("nic.reorder_buffer"));
  EXPECT_FALSE(bits_by_key({"fabric=roce"}).contains("nic.reorder_pool"));
  EXPECT_EQ(bits_by_key({"fabric=roce", "nic.headroom=1MiB"})["nic.headroom"], 8U << 20);
}

}  // namespace
}  // namespace weft::plan
