#include <gmock/gmock.h>

#include "plan/load.h"
#include "weft/plan/cost/chip_costs.h"

namespace weft::plan {
namespace {

using testing::Contains;
using testing::HasSubstr;

SwitchConfig inside(const Options& options) { return load(kStar, options).settings.switches; }

TEST(SwitchStages, MakeUpTheLatency) {
  const std::string slow_lookup = "switch={clock: 1GHz, stages: {lookup: {cycles: 500}}}";
  // Of the preset's 330 cycles, 35% were the lookup's.
  EXPECT_NEAR(to_ns(inside({slow_lookup}).latency), 330 * 0.65 + 500, 1);
  const Stages rest = inside({slow_lookup, "switch.latency=630ns"}).timed_stages();
  EXPECT_EQ(rest[1].cycles, 500U);
  EXPECT_EQ(rest[0].cycles, 130U * 15 / 65);
  EXPECT_EQ(rest.cycles(), 630U);
  EXPECT_THAT(error_of(kStar, {slow_lookup, "switch.latency=100ns"}),
              HasSubstr("take 500 cycles, but switch.latency is 100 cycles"));
}

TEST(SwitchTables, AnOverflowIsNamed) {
  const std::string tree = "topology={kind: fat-tree, hosts: 32, tiers: 2, radix: 8}";
  const auto error = [&](const char* fabric, const char* table) {
    return error_of(kStar, {tree, fabric, table});
  };
  // 32 hosts, 8 leaves and 4 spines have LIDs. A leaf routes to 7 others and to its 4 hosts.
  EXPECT_EQ(error("fabric=infiniband", "switch.tables.forwarding=44"), "accepted");
  EXPECT_THAT(error("fabric=infiniband", "switch.tables.forwarding=43"), HasSubstr("needs 44"));
  EXPECT_THAT(error("fabric=roce", "switch.tables.forwarding=10"), HasSubstr("leaf0 needs 11"));
  EXPECT_THAT(error("fabric=roce", "switch.tables.groups=0"), HasSubstr("needs 1 port groups"));
  EXPECT_THAT(error("fabric=roce", "switch.tables.group_members=3"), HasSubstr("needs 4 members"));
}

TEST(InfiniBandBuffer, IsDividedAmongPortsAndLanes) {
  EXPECT_EQ(load(kStar, {"switch.buffer=1MiB", "link.virtual_lanes=2"}).settings.switch_lane_buffer,
            128_KiB);
  EXPECT_THAT(error_of(kStar, {"switch.buffer=1MiB", "switch.lane_buffer=512KiB"}),
              HasSubstr("the 4 lane buffers of switch0 need 512 KiB each"));
  EXPECT_THAT(error_of(kStar, {"switch.buffer=8KiB"}), HasSubstr("do not fit"));
  EXPECT_THAT(load(kStar, {"link.length=100km"}).warnings, Contains(HasSubstr("do not fit")));
}

TEST(SwitchArchitecture, KeysOfAnotherAreRefused) {
  const auto error = [](const std::string& keys) { return error_of(kStar + keys + "\n"); };
  EXPECT_THAT(error("switch: {crossbar: {speedup: 2}}"), HasSubstr("with a shared buffer"));
  EXPECT_THAT(error("switch: {architecture: crossbar, banks: 4}"), HasSubstr("shared-buffer"));
  EXPECT_THAT(error("switch: {architecture: crossbar, tiled: {radix: 2}}"), HasSubstr("is tiled"));
  EXPECT_THAT(error("switch: {architecture: tiled, crossbar: {allocator: random, iterations: 2}}"),
              HasSubstr("islip or pim"));
  EXPECT_THAT(
      error_of(kStar, {"topology.hosts=130", "switch={architecture: tiled, tiled: {radix: 2}}"}),
      HasSubstr("65 rows of tiles"));
  EXPECT_THAT(error("fabric: scheduled\nswitch: {architecture: tiled}"), HasSubstr("scheduled"));
  EXPECT_THAT(error("link: {credit_batch: 64KiB}\nswitch: {lane_buffer: 64KiB}"),
              HasSubstr("no room for a packet"));
}

TEST(SwitchArchitecture, CreditsBeforeVoqsStandForMuchOfAnInputsMemory) {
  const Options voqs{"switch={architecture: crossbar, buffer: 64MiB, cell: 256}"};
  EXPECT_EQ(load(kStar, voqs).settings.switch_lane_buffer, 16_MiB);
  EXPECT_EQ(
      load(kStar, {voqs[0], "fabric=ultra-ethernet", "link.cbfc=true"}).settings.switch_lane_buffer,
      8_MiB);
}

TEST(SwitchSlices, OnePipeHasTheWholeBuffer) {
  const auto with = [](const char* slices) {
    return error_of(kStar, {"fabric=roce", "link.rate=400G",
                            "switch={chip: tomahawk-5, buffer: 2MiB}", slices});
  };
  EXPECT_EQ(with("switch.ports_per_pipe=4"), "accepted");
  EXPECT_THAT(with("switch.ports_per_pipe=3"), HasSubstr("one of 2 parts of its buffer"));
}

TEST(Spines, OfTheSameChipFollowTheBanksThatAreGiven) {
  EXPECT_EQ(load(kStar, {"fabric=roce", "topology={kind: fat-tree, hosts: 32}", "switch.banks=3",
                         "spine.buffer=64MiB"})
                .settings.spines.banks,
            3U);
}

TEST(ChipCost, ALargerBufferTakesMoreArea) {
  const auto area = [](const char* buffer) {
    return chip_costs(load(kStar, {"fabric=roce", buffer})).front().square_millimetres();
  };
  EXPECT_NEAR(area("switch.buffer=2GiB") - area("switch.buffer=1GiB"), 1024 * 0.68, 25);
}

std::uint64_t bits_of(const ChipCost& chip, std::string_view name) {
  const auto block = std::ranges::find(chip.memories, name, &MemoryBlock::name);
  return block != chip.memories.end() ? block->entries * block->bits_each : 0;
}

TEST(ChipCost, MemoriesFollowTheConfiguration) {
  const Options small{"fabric=roce", "switch={buffer: 4MiB, cell: 256, architecture: tiled}",
                      "switch.tiled={radix: 2, row_buffer: 10000}"};
  const Scenario scenario = load(kStar, small);
  const ChipCost chip = chip_costs(scenario).front();
  EXPECT_EQ(bits_of(chip, "packet buffer"), 8 * 4_MiB);
  // Each port has 4,096 cells, so a link has 12 bits, and a length has 16.
  EXPECT_EQ(bits_of(chip, "cell links"), 16'384U * (12 + 16));
  EXPECT_EQ(bits_of(chip, "row buffers"), 4U * 2 * 8 * 8 * (10'000 + scenario.largest_packet()));
  EXPECT_EQ(bits_of(chip_costs(load(kStar)).front(), "row buffers"), 0U);
}

// Tomahawk 5 typically draws 450 W, and a reticle holds 858 mm2.
TEST(ChipCost, A51TChipIsOfTheRightOrder) {
  const ChipCost chip =
      chip_costs(load(kStar, {"fabric=roce", "switch.chip=tomahawk-5", "topology.hosts=64"}))
          .front();
  EXPECT_NEAR(chip.watts(), 450, 45);
  EXPECT_THAT(chip.square_millimetres(), testing::AllOf(testing::Gt(400), testing::Lt(858)));
}

}  // namespace
}  // namespace weft::plan
