#include <gmock/gmock.h>

#include <deque>

#include "benches/terminal.h"
#include "weft/switch/switch.h"

namespace weft {
namespace {

using testing::ElementsAre;
using testing::UnorderedElementsAre;

/// Leaf 0's view of two spines, each with two cables to it and two to leaf 1, which has address 0.
struct Recovery : testing::Test {
  void build(const std::vector<RecoveryPlan::PortEvent>& at_spine, bool weighs) {
    const auto attachments = std::make_shared<std::vector<ForwardingTable::Attachment>>(
        1, ForwardingTable::Attachment{1, 0});
    SwitchSite leaf{.ports = std::vector<PortConfig>(4, {{.latency = 120_ns}})};
    SwitchSite spine = leaf;
    leaf.table = {attachments, 0, {{0, 1, 2, 3}}, {ForwardingTable::kNoGroup, 0}, {1}};
    leaf.table.exact_matches[{5, 0, 0}] = 1;
    spine.table = {attachments, ForwardingTable::kNoLeaf, {{0, 1}, {2, 3}}, {0, 1}};
    for (std::size_t index = 0; index < 4; ++index) {
      Switch& chip = chips.emplace_back(sc_core::sc_gen_unique_name("switch"), SwitchConfig{},
                                        index == 1 || index == 2 ? spine : leaf);
      chip.stay_in_step();
      RecoveryPlan plan{.hop_time = 1_us, .weighs = weighs};
      if (index == 1) plan.ports = at_spine;
      chip.resilience().recover_by(plan);
    }
    for (std::uint16_t port = 0; port < 4; ++port) {
      Switch& above = chips[1 + port / 2];
      connect(chips[0].port(port), above.port(port % 2));
      connect(chips[3].port(port), above.port(2 + port % 2));
      chips[0].resilience().join(port, above.resilience().rx, port % 2);
      above.resilience().join(port % 2, chips[0].resilience().rx, port);
    }
  }
  const ForwardingTable& table(std::size_t chip) const { return chips[chip].lookup().table; }
  std::vector<std::uint16_t> uplinks_at(Time time) const {
    run_for(time + 1_ps - KernelClock().now());
    return table(0).groups[table(0).group_of_leaf[1]];
  }

  std::deque<Switch> chips;  // leaf 0, the spines, and leaf 1
};

TEST_F(Recovery, ANotificationTakesAHopAndACableAndCanBeUndone) {
  build({{5_us, 2, 0}, {5_us, 3, 0}, {20_us, 2, kFullHealth}}, false);
  EXPECT_THAT(uplinks_at(6119_ns), ElementsAre(0, 1, 2, 3));
  EXPECT_EQ(table(1).group_of_leaf[1], ForwardingTable::kNoGroup);
  EXPECT_THAT(uplinks_at(6120_ns), ElementsAre(2, 3));
  EXPECT_THAT(table(0).port_of_address, ElementsAre(2));
  EXPECT_TRUE(table(0).exact_matches.empty());
  EXPECT_THAT(uplinks_at(21'120_ns), ElementsAre(0, 1, 2, 3));
  EXPECT_THAT(table(0).port_of_address, ElementsAre(1));
  EXPECT_EQ(table(0).exact_matches.size(), 1U);
}

TEST_F(Recovery, ASpineWithHalfItsCablesGetsHalfTheWeight) {
  build({{5_us, 2, 0}}, true);
  EXPECT_THAT(uplinks_at(7_us), UnorderedElementsAre(0, 1, 2, 2, 3, 3));
}

}  // namespace
}  // namespace weft
