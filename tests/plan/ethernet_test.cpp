#include <gmock/gmock.h>

#include "plan/load.h"
#include "weft/core/text.h"

namespace weft::plan {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

const std::string kRoce = kStar + "fabric: roce\n";
const std::string kGraph =
    "weft: 1\nfabric: roce\nworkload: {kind: incast, size: 1MiB}\ntopology:\n"
    "  switches: [{name: a, hosts: 2}, {name: b, hosts: 1}]\n";

// SONiC ships 257,024, 362,496 and 1,150,976 bytes for a Spectrum-4 at 800G, from another formula.
TEST(Headroom, IsNearWhatSonicShips) {
  for (const auto& [length, shipped] :
       {std::pair{"5m", 257'024.0}, {"40m", 362'496.0}, {"300m", 1'150'976.0}}) {
    const Scenario scenario = load(kRoce + "link: {medium: co-packaged, length: " + length + "}");
    EXPECT_NEAR(static_cast<double>(scenario.settings.ethernet.at_switch.headroom) / shipped, 1,
                0.4)
        << length;
  }
}

TEST(Headroom, FollowsEachPortsOwnCable) {
  const Scenario scenario =
      load(kRoce + "link: {overrides: [{between: [host1, '*'], latency: 1120ns}]}");
  const auto at = [&](std::uint16_t port) {
    return static_cast<double>(
        scenario.port_config({topology::NodeKind::Switch, 0, port}).headroom);
  };
  EXPECT_NEAR(at(1) - at(0), 200'000 * 192.0 / 84, 1024);  // 2 us more, of the least frames
}

TEST(Misconfiguration, EachKindEarnsOneWarningAtItsLine) {
  const std::pair<const char*, const char*> cases[] = {
      {"switch: {headroom: 50KB}", "s.yaml:5: too little headroom on 4 ports: switch.headroom"},
      {"nic: {headroom: 1KB}", "s.yaml:5: too little headroom on 4 ports: nic.headroom"},
      {"switch: {ecn_min: 40MB}", "s.yaml:5: ECN starts after PFC"},
      {"switch: {ecn: false}", "s.yaml:5: switches never mark"},
      {"nic: {pfc: [3, 4]}",
       "host0 port 1 has 3,4 (nic.pfc) and switch0 port 1 has 3 (switch.pfc)"},
      {"switch: {pfc: 4}", "s.yaml:5: data travels on priority 3, but PFC is on 4"}};
  for (const auto& [extra, warning] : cases)
    EXPECT_THAT(load(kRoce + extra).warnings, ElementsAre(HasSubstr(warning)));
  for (const char* sound : {"switch: {pfc: none}", "nic: {priority: 5}", "switch: {buffer: 2MB}",
                            "switch: {ecn_min: 30MB}"}) {
    EXPECT_THAT(load(kRoce + sound).warnings, IsEmpty()) << sound;
  }
}

TEST(EthernetScenario, NamesTheLineAndTheCause) {
  const std::pair<std::string, const char*> cases[] = {
      {kRoce + "link: {length: 100km}", "s.yaml:5: link.length: the 4 ports of switch0 need"},
      {kRoce + "switch: {headroom: 40MB}", "s.yaml:5: switch.headroom: the 4 ports"},
      {kRoce + "switch: {chip: quantum-2}",
       "s.yaml:5: switch.chip: quantum-2 is an InfiniBand switch"},
      {kRoce + "switch: {ecn_min: 2MiB, ecn_max: 1MiB}", "s.yaml:5: switch.ecn_max: 1MiB is below"},
      {kRoce + "switch: {pfc: 8}", "s.yaml:5: switch.pfc: '8' is not a priority"},
      {kRoce + "link: {credit_block: 128}",
       "link.credit_block: has no meaning on Ethernet without"},
      {kRoce + "link: {ets_weights: '3:0'}", "s.yaml:5: link.ets_weights: priority 3 could never"},
      {kRoce + "nic: {congestion: cubic}", "runs none, dcqcn or telemetry, not cubic"},
      {kRoce + "nic: {recovery: selective}", "s.yaml:5: nic.recovery: selective needs"},
      {kRoce + "nic: {slots: 4}", "nic.slots: has no meaning without nic.clear_to_send"},
      {kRoce + "telemetry: {target: 1us}", "has no meaning unless nic.congestion is telemetry"},
      {kRoce + "topology.planes: 2\nnic: {multiplane: true}", "s.yaml:6: nic.multiplane: needs"},
      {kRoce + "link: {overrides: [{between: [a, b], loss: 1}]}",
       "s.yaml:5: link.overrides: no cable joins 'a' and 'b'"},
      {kRoce + "link: {overrides: [{between: ['*', '*']}]}", "an entry changes nothing"},
      {kRoce + "sim: {measure_from: 2us, measure_until: 1us}", "must be after sim.measure_from"},
      {kStar + "pfc: {quanta: 100}", "s.yaml:4: pfc.quanta: has no meaning on InfiniBand"},
      {kGraph, "no path leads from host 2"},
      {kGraph + "  cables:\n    - {between: [a, c]}", "s.yaml:7: topology.cables: 'c' is not in"},
      {kGraph + "  cables: [{between: [a, a]}]", "cannot join a switch to itself"},
      {kGraph + "  cables: [{between: a}]", "between: expected two names"},
      {kGraph + "  cables: [{count: 2}]", "an entry has no between"},
      {kGraph + "  cables: [{between: [a, b], count: 4096}]", "the limit is 4,096 ports"},
      {kGraph + "  cables: [{between: [a, b], length: 1m, latency: 1us}]", "not both"}};
  for (const auto& [text, message] : cases) EXPECT_THAT(error_of(text), HasSubstr(message));
  for (const char* names : {"{name: a, hosts: 2}, {name: A}", "{name: host1, hosts: 2}",
                            "{name: '<b>', hosts: 2}", "{name: a}", "{hosts: 2}"}) {
    EXPECT_THAT(error_of(kGraph, {std::string("topology.switches=[") + names + "]"}),
                HasSubstr("topology.switches: "));
  }
}

TEST(UltraEthernetScenario, RefusesWhatCannotWorkWithTheReason) {
  const std::string reduction = "workload={kind: allreduce, algorithm: sharp}";
  const std::pair<Options, const char*> cases[] = {
      {{reduction, "link.cbfc=false"},
       "link.cbfc: in-network collectives cannot run on a lossy class"},
      {{reduction, "switch.pfc=3"},
       "switch.pfc: in-network collectives cannot run on a lossy class"},
      {{"nic.spraying=reps", "switch.routing=dynamic"},
       "reps takes an entropy value to name a path"},
      {{"nic.spraying=bitmap", "uet.delivery=rod"}, "nic.spraying: has no meaning for rod"},
      {{"uet.delivery=rudi", "workload.kind=allreduce"}, "carries only plain writes"},
      {{"uet.delivery=uud", "nic.congestion=rccc"}, "UUD, which has no congestion control"},
      {{"link.cbfc=true", "switch.trimming=true"}, "only a lossy queue trims"},
      {{"link.cbfc=true", "switch.pfc=3"}, "switch.pfc: has no meaning with link.cbfc"},
      {{"nic.priority=4"}, "trimmed packets need a lossy priority of their own"},
      {{"nscc.delay=csig", "csig.signal=share"},
       "csig needs tags whose csig.signal is delay or queue"},
      {{"csig.tag=wide", "switch.trim_size=64"}, "the headers and the tag take 70 bytes"},
      {{"nic.entropies=100"}, "must be a power of two"},
      {{"nic.congestion=dcqcn"}, "runs none, nscc, rccc or nscc+rccc"},
      {{"fabric=roce", "nic.spraying=reps"}, "roce, which does not spray"},
      {{"fabric=scheduled", "switch.routing=ecmp"}, "a scheduled fabric spreads its cells"},
      {{"fabric=scheduled", "switch.chip=tomahawk-5"}, "needs the leaf of a scheduled fabric"},
      {{"fabric=scheduled", "nic.congestion=telemetry"}, "runs none or dcqcn"}};
  for (const auto& [options, message] : cases)
    EXPECT_THAT(error_of(kStar + "fabric: ultra-ethernet", options), HasSubstr(message));
  EXPECT_THAT(load(kStar + "fabric: ultra-ethernet", {"switch.chip=tomahawk-5"}).warnings,
              ElementsAre(HasSubstr("a real tomahawk-5 is not known to have trimming")));
}

TEST(EthernetScenario, AnotherFabricOnTheCommandLineDropsTheFilesOwnKeys) {
  const Scenario scenario = load(kRoce + "dcqcn: {form: paper}", {"fabric=tcp"});
  EXPECT_THAT(scenario.warnings, ElementsAre(HasSubstr("dcqcn.form is ignored")));
}

TEST(EthernetScenario, ACablesOwnValuesOutrankTheLinksAndOverridesOutrankBoth) {
  const Scenario scenario =
      load(kGraph +
           "  cables: [{between: [A, b], count: 2, rate: 100G, length: 8m}]\n"
           "link: {rate: 400G, overrides: [{between: [b, '?'], latency: 1us}]}");
  const std::vector<topology::Cable>& cables = scenario.graph.cables;
  ASSERT_EQ(cables.size(), 5U);
  EXPECT_EQ(scenario.rate_of(cables[0]), 400_Gbps);
  EXPECT_EQ(scenario.rate_of(cables[4]), 100_Gbps);
  EXPECT_EQ(scenario.latency_of(cables[2]), 120_ns);
  EXPECT_EQ(scenario.latency_of(cables[4]), 1_us);
}

TEST(EthernetScenario, OnlySwitchesWithoutHostsAreSpines) {
  const Scenario scenario =
      load(kRoce + "spine: {chip: deep-buffer}", {"topology={kind: fat-tree, hosts: 8}"});
  EXPECT_EQ(scenario.latency_of(scenario.graph.switches.front()), 600_ns);
  EXPECT_EQ(scenario.latency_of(scenario.graph.switches.back()), 4_us);
  EXPECT_EQ(scenario.config_of(5).buffer, 12'000'000'000U);
}

TEST(Wildcards, MatchWholeNames) {
  for (const char* pattern : {"leaf12", "LEAF*", "*", "*2", "l*a*?2", "leaf12**"})
    EXPECT_TRUE(matches_wildcards(pattern, "leaf12")) << pattern;
  for (const char* pattern : {"", "leaf1", "leaf?", "*1", "leaf12?"})
    EXPECT_FALSE(matches_wildcards(pattern, "leaf12")) << pattern;
}

}  // namespace
}  // namespace weft::plan
