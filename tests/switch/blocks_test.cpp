#include "benches/refusal.h"
#include "switch/switch_bench.h"

namespace weft {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Pair;

using SwitchBlocks = SwitchBench;

TEST_F(SwitchBlocks, AreNamedChildModules) {
  site.ports.assign(2, ethernet_port(10_ns, 4_KiB, 0));
  site.is_scheduled = true;
  build();
  std::vector<std::string> names;
  for (const sc_core::sc_object* const child : chip->get_child_objects()) {
    if (dynamic_cast<const sc_core::sc_module*>(child) != nullptr)
      names.emplace_back(child->basename());
  }
  EXPECT_THAT(names, ElementsAre("ingress", "lookup", "mmu", "egress", "resilience", "port0",
                                 "port1", "voq"));
}

/// A user's admission policy: a fixed number of cells for each queue, and nothing from port 2.
struct FixedLimit : Admission {
  struct Settings {
    std::uint64_t cells = 100;
    void declare(Parameters& /*parameters*/) {}
  };
  static auto counters() {
    return std::array{Counter<FixedLimit>{&FixedLimit::judged, {"judged"}}};
  }

  FixedLimit(const AdmissionContext& context, const Settings& settings)
      : pool(context.pool), limit(settings.cells) {}

  Verdict judge(const Packet& packet, std::uint16_t ingress, std::uint16_t egress) override {
    ++judged;
    if (ingress == 2) return Verdict::EarlyDrop;
    return pool.queue_cells(egress, packet.lane) < limit ? Verdict::Admit : Verdict::Full;
  }

  const BufferPool& pool;
  std::uint64_t limit;
  std::uint64_t judged = 0;
};

/// A packet is one cell. Port 0 is so slow that only the first packet starts while a queue fills.
struct OwnAdmission : SwitchBench {
  OwnAdmission() {
    admission_policies().add<FixedLimit>("fixed");
    site.ports.assign(4, ethernet_port(10_ns, 0, 40'000));
    for (PortConfig& port : site.ports) port.peer_lane_buffer = 64_KiB;
    site.ports[0].link.rate = 1_Gbps;
    config.cell = 1000;
    config.admission = "fixed";
    config.own["fixed"] = FixedLimit::Settings{5};
  }

  std::uint64_t judged() const {
    OwnCounters sums;
    chip->add_policy_counters(sums);
    return sums.at("judged");
  }
};

TEST_F(OwnAdmission, JudgesOnlyLossyPacketsAndEachVerdictHasItsCounter) {
  build();
  ends[1].send_at(0_ps, packet_of(1000), 20);
  ends[2].send_at(0_ps, packet_of(1000), 3);
  ends[3].send_at(1_us, packet_of(1000, 0, 3), 10);
  sc_core::sc_start();
  EXPECT_EQ(ends[0].received.size(), 1 + 5 + 10U);
  EXPECT_EQ(chip->counters().queue_drops, 20 - 6U);
  EXPECT_EQ(chip->counters().early_drops, 3U);
  EXPECT_EQ(judged(), 23U);
}

// Six packets go on whole. The other 14 are trimmed, and the queue of headers has room for five.
TEST_F(OwnAdmission, FullTrimsAndTheHeaderIsJudgedAgain) {
  config.trimming = {.enabled = true, .bytes = 128, .lane = 4};
  build();
  Packet packet = packet_of(1000);
  packet.trim = Trim::Allowed;
  ends[1].send_at(0_ps, packet, 20);
  sc_core::sc_start();
  std::map<int, int> by_size;
  for (const Packet& received : ends[0].received) ++by_size[received.wire_bytes];
  EXPECT_THAT(by_size, ElementsAre(Pair(128, 5), Pair(1000, 6)));
  EXPECT_EQ(chip->counters().trims, 14U);
  EXPECT_EQ(chip->counters().queue_drops, 9U);
  EXPECT_EQ(judged(), 20 + 14U);
  EXPECT_EQ(chip->cells_held(), 0U);
}

TEST_F(OwnAdmission, IsRefusedWhereNothingCanBeDropped) {
  site.ports.assign(4, {});
  config.cell = 64;
  EXPECT_THAT(refusal<ConfigError>([&] { build(); }), HasSubstr("covers every lane"));
}

struct FirstPort : Routing {
  static auto counters() { return std::array{Counter<FirstPort>{&FirstPort::picks, {"picks"}}}; }

  explicit FirstPort(const RoutingContext& context) : table(context.table) {}
  RoutingTraits traits() const override { return {.keeps_order = true}; }
  std::uint16_t pick(const Packet& /*packet*/, std::uint16_t group) override {
    ++picks;
    return table.groups[group].front();
  }

  const ForwardingTable& table;
  std::uint64_t picks = 0;
};

TEST_F(SwitchBlocks, ARoutingPolicysCountersOutliveAFault) {
  routing_policies().add<FirstPort>("first");
  config.routing = "first";
  build();
  chip->resilience().recover_by({.ports = {{5_us, 2, 0}}});
  ends[0].send_at(0_ps, packet_of(64, kRemote), 3);
  ends[0].send_at(10_us, packet_of(64, kRemote), 4);
  finish();
  EXPECT_EQ(ends[2].received.size(), 3U);
  EXPECT_EQ(ends[3].received.size(), 4U);
  OwnCounters sums;
  chip->add_policy_counters(sums);
  EXPECT_THAT(sums, ElementsAre(Pair("picks", 7)));
}

}  // namespace
}  // namespace weft
