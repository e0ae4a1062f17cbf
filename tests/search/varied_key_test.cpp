#include "weft/search/varied_key.h"

#include <gmock/gmock.h>

namespace weft::search {
namespace {

using testing::ElementsAre;

std::vector<std::string> values_of(const std::string& key, const std::string& range) {
  scenario::Settings settings;
  Parameters declared;
  settings.declare(declared);
  settings.switches.cell = 192;
  const VariedKey varied({key, {range}}, declared.find(key), settings);
  std::vector<std::string> values(varied.size());
  for (std::size_t index = 0; index < values.size(); ++index) values[index] = varied.value(index);
  return values;
}

TEST(VariedKey, ASwitchsSizesAreWholeCellsBetweenTheEnds) {
  EXPECT_THAT(values_of("switch.headroom", "100..600"),
              ElementsAre("100B", "192B", "384B", "576B", "600B"));
  EXPECT_THAT(values_of("switch.headroom", "192..576"), ElementsAre("192B", "384B", "576B"));
}

TEST(VariedKey, AGivenStepCountsFromTheLowEnd) {
  EXPECT_THAT(values_of("link.rate", "100G..0.6T:200G"),
              ElementsAre("100Gb/s", "300Gb/s", "500Gb/s", "600Gb/s"));
  EXPECT_THAT(values_of("switch.alpha", "0.1..0.4:0.1"), ElementsAre("0.1", "0.2", "0.3", "0.4"));
}

TEST(VariedKey, OtherDefaultStepsAreRound) {
  EXPECT_THAT(values_of("topology.hosts", "2..4"), ElementsAre("2", "3", "4"));
  EXPECT_EQ(values_of("link.latency", "1us..2us").at(1), "1.01us");
  EXPECT_EQ(values_of("switch.alpha", "0.5..8").at(7), "0.57");
  EXPECT_EQ(values_of("workload.size", "0..1MiB").at(1), "8KiB");
}

TEST(Metric, AColumnTakesItsOwnUnitOrAKeys) {
  const auto parse = [](const std::string& column, std::string_view text) {
    return column_metric({column}).parse(text);
  };
  EXPECT_EQ(parse("flow_p99_ns", "50us"), 50'000);
  EXPECT_EQ(parse("flow_p99_ns", "5e4"), 50'000);
  EXPECT_EQ(parse("busbw_GBps", "400Gb/s"), 50);
  EXPECT_EQ(parse("busbw_GBps", "40GB/s"), 40);
  EXPECT_EQ(parse("switch_memory_bits", "1KiB"), 8192);
  EXPECT_EQ(parse("switch_power_w", "500W"), 500);
  EXPECT_EQ(parse("achieved", "90%"), 0.9);
}

}  // namespace
}  // namespace weft::search
