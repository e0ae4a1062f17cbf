#include <set>

#include "benches/refusal.h"
#include "link/cable.h"

namespace weft {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Pair;

/// A user's flow control, which starts a packet at most once in an interval.
struct Paced : FlowControl {
  struct Settings {
    Time interval = 1_us;
    void declare(Parameters& /*parameters*/) {}
  };
  static auto counters() { return std::array{Counter<Paced>{&Paced::sent, {"paced_packets"}}}; }

  Paced(const FlowControlContext& context, const Settings& settings)
      : calendar(context.calendar), interval(settings.interval) {}

  LaneMask open_lanes(LaneMask backlogged, const PacketQueue* /*queues*/, Time now) override {
    return now >= opens_at ? backlogged : LaneMask{0};
  }
  Time next_change(Time /*now*/) const override { return opens_at; }
  void on_sent(unsigned /*lane*/, std::uint32_t /*bytes*/) override {
    ++sent;
    opens_at = calendar.now() + interval;
  }
  Time expect(const Frame& /*frame*/, LinkPhase /*phase*/, Time /*time*/) override {
    return kNever;
  }
  bool receive(unsigned /*lane*/, std::uint32_t /*bytes*/) override { return true; }
  void release(unsigned /*lane*/, std::uint32_t /*bytes*/) override {}
  std::uint32_t take_frame(Frame& /*frame*/, LinkPhase& /*phase*/) override { return 0; }

  const Calendar& calendar;
  Time interval;
  Time opens_at{0};
  std::uint64_t sent = 0;
};

TEST(OwnFlowControl, HasItsSettingsAndCounters) {
  flow_control_policies().add<Paced>("paced");
  PortConfig config = ethernet_port(100_ns, 4_KiB, 0);
  config.link.flow_control = "paced";
  config.link.own["paced"] = Paced::Settings{50_ns};
  Cable cable(config);
  cable.a.send_at(0_ps, packet_of(1000), 10);
  sc_core::sc_start();
  EXPECT_EQ(cable.b.received.at(9).first_byte, 9 * 50_ns + 100_ns);
  OwnCounters sums;
  cable.a.port.add_policy_counters(sums);
  EXPECT_THAT(sums, ElementsAre(Pair("paced_packets", 10)));
}

/// A user's scheduler, which sends the shortest of the head packets.
struct ShortestFirst : Scheduler {
  static auto counters() {
    return std::array{Counter<ShortestFirst>{&ShortestFirst::bytes, {"charged_bytes"}},
                      Counter<ShortestFirst>{&ShortestFirst::last_pick, {"last_pick_ps"}}};
  }

  explicit ShortestFirst(const SchedulerContext& context)
      : queues(context.queues), calendar(context.calendar) {}

  unsigned pick(LaneMask ready) override {
    last_pick = calendar.now().count();
    std::pair<unsigned, unsigned> best{~0U, 0};
    for (unsigned lane = 0; lane < queues.size(); ++lane) {
      if (has_lane(ready, lane)) best = std::min(best, {queues[lane].front().wire_bytes, lane});
    }
    return best.second;
  }
  void charge(std::uint32_t sent) override { bytes += sent; }

  std::span<const PacketQueue> queues;
  const Calendar& calendar;
  std::uint64_t bytes = 0;
  std::uint64_t last_pick = 0;
};

// The first packet finds the wire free. Each frame takes 20 bytes more, and a byte 10 ps.
TEST(OwnScheduler, SeesHeadPacketsAndTheTime) {
  scheduling_policies().add<ShortestFirst>("shortest-first");
  PortConfig config = ethernet_port(100_ns, 4_KiB, 0);
  config.link.scheduler = "shortest-first";
  Cable cable(config);
  for (const auto& [bytes, lane] : {std::pair{400, 0}, {300, 7}, {100, 1}, {500, 1}, {200, 4}})
    cable.a.send_at(
        0_ps, packet_of(static_cast<std::uint16_t>(bytes), 0, static_cast<std::uint8_t>(lane)));
  sc_core::sc_start();
  std::vector<int> sizes;
  sizes.reserve(cable.b.received.size());
  for (const Packet& packet : cable.b.received) sizes.push_back(packet.wire_bytes);
  EXPECT_THAT(sizes, ElementsAre(400, 100, 200, 300, 500));
  OwnCounters sums;
  cable.a.port.add_policy_counters(sums);
  EXPECT_THAT(sums, ElementsAre(Pair("charged_bytes", 1600), Pair("last_pick_ps", 10'800)));
}

TEST(OwnScheduler, MustPickALaneThatIsReady) {
  struct AlwaysOne : Scheduler {
    unsigned pick(LaneMask /*ready*/) override { return 1; }
  };
  scheduling_policies().add("one", [](const auto&) { return std::make_unique<AlwaysOne>(); });
  Cable cable({{.lanes = 2, .scheduler = "one"}});
  cable.a.send_at(0_ps, packet_of(64));
  EXPECT_THAT(refusal<std::exception>([] { sc_core::sc_start(); }), HasSubstr("not ready"));
}

TEST(LinkPolicies, MustSuitThePort) {
  Domain domain("domain");
  const auto cause = [&](const PortConfig& config) {
    return refusal<ConfigError>([&] { const Terminal terminal("terminal", domain, config); });
  };
  EXPECT_THAT(cause({{.flow_control = "pfc"}}), HasSubstr("pfc is for ethernet links"));
  EXPECT_THAT(cause({{.scheduler = "ets"}}), HasSubstr("ets is for ethernet links"));
  EXPECT_THAT(cause({{.scheduler = "fastest"}}), HasSubstr("vl-arbitration"));
  EXPECT_THAT(cause({.link = {.protocol = Protocol::Roce, .flow_control = "pfc"}, .credited = 1}),
              HasSubstr("pfc has no credits"));
}

struct SchedulerDefaults : testing::Test, Defaults {
  bool given(std::string_view key) const override { return users.contains(key); }
  bool mark_derived(std::string_view key) override { return !given(key); }
  void exclude(List /*keys*/, std::string_view /*decider*/, std::string_view /*why*/) override {}
  void set_aside(std::string_view prefix, std::string_view /*why*/) override {
    idle.push_back(prefix);
  }
  void fail(std::string_view key, std::string_view cause) const override {
    throw ConfigError(std::string(key) + ": " + std::string(cause));
  }
  void warn(std::string_view /*key*/, std::string_view /*text*/) override {}

  void derive_for(std::string_view policy) {
    scheduling_policies().at(policy).derive_config(link, facts, *this);
  }

  LinkConfig link;
  FabricFacts facts;
  std::set<std::string_view> users;
  std::vector<std::string_view> idle;
};

TEST_F(SchedulerDefaults, ControlLanesAreStrictUnlessTheyHaveAWeight) {
  facts.control_lanes = 0b0110'0000;
  link.ets.weights = {{5, 2}};
  derive_for("ets");
  EXPECT_EQ(link.ets.strict, 0b0100'0000);
  users = {"link.strict_priorities"};
  link.ets.strict = lane_bit(5);
  EXPECT_THAT(refusal<ConfigError>([&] { derive_for("ets"); }),
              HasSubstr("link.ets_weights: priority 5 is strict"));
}

TEST_F(SchedulerDefaults, EveryVirtualLaneGetsAWeight) {
  link.lanes = 3;
  derive_for("vl-arbitration");
  EXPECT_EQ(link.arbitration.lanes_served(), 0b111);
  EXPECT_THAT(idle, ElementsAre("link.high_limit"));
  users = {"link.arbitration_low"};
  link.arbitration.low.pop_back();
  EXPECT_THAT(refusal<ConfigError>([&] { derive_for("vl-arbitration"); }),
              HasSubstr("link.arbitration_low: virtual lane 2 has no weight"));
}

}  // namespace
}  // namespace weft
