#include "weft/plan/scenario.h"

#include <gmock/gmock.h>

#include "plan/load.h"
#include "support/files.h"
#include "weft/scenario/presets.h"

namespace weft::plan {
namespace {

using testing::Contains;
using testing::HasSubstr;
using testing::IsEmpty;

std::vector<std::pair<std::string, std::string>> values_of(const Scenario& scenario) {
  std::vector<std::pair<std::string, std::string>> values;
  values.reserve(scenario.keys.size());
  for (const ResolvedKey& entry : scenario.keys)
    values.emplace_back(entry.key, to_text(entry.value));
  return values;
}

TEST(Scenario, TheFileBeatsThePresetAndTheCommandLineBeatsTheFile) {
  const std::string text = kStar + "fabric: infiniband-ndr\nswitch: {latency: 1us}\n";
  EXPECT_EQ(load(text).settings.link.rate, 400_Gbps);
  EXPECT_EQ(load(text).settings.switches.latency, 1_us);
  EXPECT_EQ(load(text, {"switch.latency=2us"}).settings.switches.latency, 2_us);
  EXPECT_EQ(load(text, {"nic.chip=connectx-6"}).settings.link.rate, 200_Gbps);
}

TEST(Scenario, EveryPresetResolvesWithoutAWarning) {
  for (const scenario::Preset& chosen : scenario::presets()) {
    const std::string key(scenario::kPresetKeys[static_cast<int>(chosen.kind)]);
    const scenario::Figure* const network =
        chosen.find(chosen.kind == scenario::PresetKind::Fabric ? "nic.transport" : "network");
    const std::map<std::string, std::string> others{
        {"infiniband", "workload={kind: allreduce, algorithm: sharp}"},
        {"scheduled", "fabric=scheduled"}};
    const std::string kind = network != nullptr ? network->value : "infiniband";
    if (kind == "cells") continue;  // the scheduled fabric brings it in
    std::string other = others.contains(kind) ? others.at(kind) : "fabric=roce";
    if (key == "server.fabric") other = "server.gpus=2";
    EXPECT_THAT(load(kStar, {other, key + "=" + chosen.name}).warnings, IsEmpty()) << chosen.name;
  }
}

TEST(Scenario, LengthAndMediumGiveTheLatency) {
  EXPECT_EQ(load(kStar + "link: {length: 30m}").settings.link.latency, 160_ns + 150_ns);
  EXPECT_EQ(load(kStar + "link: {length: 2m, medium: copper}").settings.link.latency, 69_ns);
  EXPECT_EQ(load(kStar + "link: {latency: 1us}", {"link.length=30m"}).settings.link.latency,
            310_ns);
}

TEST(Scenario, BuffersFollowRateAndDelay) {
  // 2 x 5 us at 200 bytes a nanosecond is 2 MB in flight.
  const Scenario scenario = load(kStar + "link: {rate: 1.6T, latency: 5us}");
  EXPECT_GE(scenario.settings.switch_lane_buffer, 2'000'000U);
  EXPECT_GE(scenario.settings.link.credit_block * 2048U, 2'000'000U);
  EXPECT_GE(scenario.settings.nic.retry.window * 4096U, 4'000'000U);
}

TEST(Scenario, ReadsAsPeopleSaveIt) {
  const std::string untidy =
      "\xef\xbb\xbf---\r\n# mine\r\nWeft:\t1\r\n\r\nTopology:\r\n\tkind: STAR  # here\r\n\thosts: "
      "'4'\r\n"
      "link:\r\nfaults: []\r\nworkload.kind: Incast\r\nworkload.size: 1024 kib";
  EXPECT_EQ(values_of(load(untidy)), values_of(load(kStar)));
}

TEST(Scenario, NamesTheLineAndTheCause) {
  const std::pair<const char*, const char*> cases[] = {
      {"link: {rte: 400G}", "s.yaml:4: unknown key 'link.rte'; did you mean link.rate?"},
      {"link:\n  rate: 400GiB", "s.yaml:5: link.rate: '400GiB' is not a rate"},
      {"link: {latency: 500}", "s.yaml:4: link.latency: '500' is not a time"},
      {"link: {latency: 0ns}", "s.yaml:4: link.latency: '0ns' is outside the range"},
      {"link: {latency: 1us, length: 3m}", "s.yaml:4: link.latency: has no meaning beside"},
      {"link: {loss: 2}", "link.loss: '2' is outside the range 0 to 1"},
      {"link: {rate: [1, 2]}", "link.rate: expected one value"},
      {"link: {rate: {a: 1}}", "link.rate takes one value"},
      {"link: 400G", "s.yaml:4: link takes keys"},
      {"link: {rate: 1G,\n rate: 2G}", "s.yaml:5: 'link.rate' is given twice"},
      {"link: {rate: 1G", "s.yaml:4: not valid YAML: a bracket is not closed"},
      {"link: {virtual_lanes: 2, arbitration_low: '0:64'}", "virtual lane 1 has no weight"},
      {"link: {credit_block: 96}", "link.credit_block: must be a whole number of cells"},
      {"switch: {lane_buffer: 4KiB}", "s.yaml:4: switch.lane_buffer: 4KiB cannot hold a packet"},
      {"switch: {routing: static, grades: 4}", "switch.grades: has no meaning with static routing"},
      {"nic: {reorder_buffer: 1MiB}", "nic.reorder_buffer: has no meaning unless"},
      {"host: {nics: 2}", "s.yaml:4: host.nics: a host's 1 port cannot be divided"},
      {"topology.radix: 8", "s.yaml:4: topology.radix: has no meaning outside a fat tree"},
      {"workload.senders: 4", "s.yaml:4: workload.senders: 4 is too many"},
      {"pcie: {lanes: 8}", "s.yaml:4: pcie.lanes: has no meaning on an ideal host"},
      {"---\nweft: 1", "s.yaml:5: a second YAML document"}};
  for (const auto& [extra, message] : cases)
    EXPECT_THAT(error_of(kStar + extra), HasSubstr(message));
}

TEST(Scenario, RefusesWhatIsMissingOrAbsurd) {
  EXPECT_THAT(error_of(""), HasSubstr("s.yaml:1: the file is empty"));
  EXPECT_THAT(error_of("weft: 2\nnovelty: 1"),
              HasSubstr("s.yaml:1: weft: this release reads format 1"));
  EXPECT_THAT(error_of("weft: 1\n"), HasSubstr("s.yaml:1: topology.kind is missing"));
  EXPECT_THAT(error_of("weft: 1\ntopology: {file: /nowhere.topo}"),
              HasSubstr("s.yaml:2: cannot read /nowhere.topo: No such file"));
  const std::pair<Options, const char*> cases[] = {
      {{"workload.size=1PiB"},
       "--set workload.size=1PiB: workload.size: '1PiB' is outside the range"},
      {{"topology.hosts=1e9"}, "topology.hosts: '1e9' is outside the range"},
      {{"topology={kind: fat-tree, hosts: 129, tiers: 2, radix: 16}"}, "topology."},
      {{"workload.flows=[{src: 0, dst: 4, size: 1}]"}, "host 4 is out of range"},
      {{"workload.flows=[{src: 0, dst: 1}]"}, "a flow has no size"},
      {{"workload={kind: allreduce, op: xor}"}, "xor is for integers"},
      {{"workload={kind: allreduce, size: 1TiB}", "sim.payload=true"},
       "of memory, and this machine has"},
      {{"workload.size=1TiB", "link.rate=1Mb/s"}, "could outlast the limit"},
      {{"workload={kind: allreduce, algorithm: sharp}", "reduction={engine: rtl, depth: 99}"},
       "the RTL is built with a depth of"},
      {{"workload={kind: reduce, hosts: [1, 2], root: 2}"}, "root: 2 is out of range"},
      {{"workload={kind: reduce, hosts: [1, 0-2]}"}, "host 1 is listed twice"},
      {{"workload={kind: reduce, hosts: 2-4}"}, "host 4 is out of range"},
      {{"workload={kind: reduce, hosts: 0-1e9}"}, "goes past the limit"},
      {{"workload={kind: broadcast, op: max}"}, "workload.op: has no meaning for a broadcast"},
      {{"workload.collectives=[{kind: barrier, size: 1}]"}, "size has no meaning for a barrier"},
      {{"workload.collectives=[{kind: reduce}]"}, "a collective has no size"},
      {{"workload.collectives=[{kind: reduce, size: 8, type: fp4}]"}, "type: 'fp4' is not fp64"},
      {{"link.rate"}, "expected KEY=VALUE"}};
  for (const auto& [options, message] : cases)
    EXPECT_THAT(error_of(kStar, options), HasSubstr(message));
}

TEST(Scenario, RefusesRunawayNestingAndAliases) {
  EXPECT_THAT(error_of("weft: " + std::string(1'000'000, '[')), HasSubstr("nested deeper"));
  std::string dashes;
  for (int level = 0; level < 5000; ++level) dashes += "- ";
  EXPECT_THAT(error_of(dashes + "x"), HasSubstr("nested deeper"));
  std::string bomb = "a0: &a0 [x, x, x, x, x, x, x, x]\n";
  for (int level = 1; level < 12; ++level) {
    const std::string name = "a" + std::to_string(level);
    bomb.append(name).append(": &").append(name).append(" [");
    for (int copy = 0; copy < 8; ++copy)
      bomb.append("*a").append(std::to_string(level - 1)).append(",");
    bomb += "]\n";
  }
  EXPECT_THAT(error_of(bomb), HasSubstr("expands to more than the limit"));
}

TEST(Scenario, AnnouncesWhatHasNoEffectOrIsNotAsAsked) {
  EXPECT_THAT(load(kStar + "reduction: {engine: rtl}").warnings,
              Contains(HasSubstr("s.yaml:4: reduction.engine has no effect")));
  EXPECT_THAT(load(kStar, {"topology.kind=direct"}).warnings,
              Contains(HasSubstr("topology.hosts is ignored")));
  EXPECT_THAT(load(kStar, {"switch.lane_buffer=16KiB"}).warnings,
              Contains(HasSubstr("credits will limit")));
  EXPECT_THAT(load(kStar, {"topology.hosts=200"}).warnings, Contains(HasSubstr("needs 200 ports")));
  const Scenario edr = load(
      kStar, {"fabric=infiniband-edr", "workload={kind: allreduce, algorithm: sharp, type: bf16}"});
  EXPECT_THAT(edr.warnings, Contains(HasSubstr("falling back from sharp to ring")));
  EXPECT_EQ(edr.workload.collectives.at(0).algorithm->name, "ring");
}

TEST(Scenario, NamesAPairWithNoPath) {
  const test::ScratchFolder folder;
  const auto islands =
      folder.write("islands.txt",
                   "Switch 8 \"a\"\n[1] \"x\"[1]\n\nSwitch 8 \"b\"\n[1] \"y\"[1]\n\n"
                   "Hca 1 \"x\"\n[1] \"a\"[1]\n\nHca 1 \"y\"\n[1] \"b\"[1]\n");
  EXPECT_THAT(error_of(kStar, {"topology.file=" + islands.string()}),
              HasSubstr("s.yaml:3: no path leads from host 1 (y) to host 0 (x)"));
}

TEST(Scenario, DamagedTextIsResolvedOrRefusedWithALine) {
  const std::string clean = kStar + "link: {rate: 400G, latency: 50ns}\nnic:\n  mtu: 1024\n";
  constexpr std::string_view kLetters = "019:,{}[]&*!-#'\"\n e.?|%";
  RandomStream random(Seed{6});
  for (int trial = 0; trial < 1500; ++trial) {
    std::string text = clean.substr(0, clean.size() - random.below(2) * random.below(clean.size()));
    text[random.below(text.size())] = kLetters[random.below(kLetters.size())];
    ASSERT_THAT(error_of(text), testing::ContainsRegex("^(accepted|s.yaml:[1-9])")) << text;
  }
}

}  // namespace
}  // namespace weft::plan
