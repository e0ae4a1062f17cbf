#include "switch/switch_bench.h"

namespace weft {
namespace {

using Queues = CrossbarConfig::Queues;

/// A packet of 1,000 bytes takes 10 ns on a link, and reaches the crossbar after 110.
struct CrossbarSwitch : SwitchBench {
  CrossbarSwitch() {
    config.architecture = SwitchArchitecture::Crossbar;
    config.cells_per_clock = 64;
  }
  void send(std::size_t from, Address to, int count = 1, Time at = 0_ps) {
    Packet packet = packet_of(1000, to);
    packet.source = static_cast<Address>(from);
    ends[from].send_at(at, packet, count);
  }

  /// Port 1 sends 20 packets to port 0, which takes 100 ns for each, and then one to port 4.
  Time arrival_behind_a_slow_port() {
    site.ports[0].link.rate = 80_Gbps;
    config.crossbar.output_buffer = config.crossbar.row_buffer = config.crossbar.column_buffer = 1;
    config.crossbar.tile_radix = 4;
    build();
    send(1, 0, 20);
    send(1, 4);
    finish();
    return ends[4].received.at(0).first_byte;
  }
};

TEST_F(CrossbarSwitch, AddsNothingToAnUnloadedPacketsLatency) {
  build();
  send(1, 0);
  finish();
  EXPECT_EQ(ends[0].received.at(0).first_byte, 10_ns + 100_ns + 10_ns);
}

TEST_F(CrossbarSwitch, ALastByteLeavesOnlyOnceItHasCrossed) {
  config.crossbar.speedup = 0.1;
  build();
  send(1, 0);
  finish();
  EXPECT_EQ(ends[0].received.at(0).last_byte, 110_ns + 100_ns + 10_ns);
}

TEST_F(CrossbarSwitch, AFifoBlocksAPacketBehindItsHead) {
  config.crossbar.queues = Queues::Fifo;
  // The last of the 20 can cross once the 19th has started to leave.
  EXPECT_NEAR(to_ns(arrival_behind_a_slow_port()), 110 + 18 * 100 + 10 + 10, 10);
}

TEST_F(CrossbarSwitch, AVoqLetsItPass) {
  EXPECT_NEAR(to_ns(arrival_behind_a_slow_port()), 200 + 120, 10);
}

TEST_F(CrossbarSwitch, SoDoesAVoqBeforeTiles) {
  config.architecture = SwitchArchitecture::Tiled;
  EXPECT_NEAR(to_ns(arrival_behind_a_slow_port()), 200 + 120, 10);
}

TEST_F(CrossbarSwitch, APacketTakesWholeCells) {
  config.crossbar.cell = 900;
  build();
  send(1, 0, 50);
  finish();
  EXPECT_EQ(ends[0].received.at(49).first_byte - ends[0].received[0].first_byte, 49 * 18_ns);
}

TEST_F(CrossbarSwitch, ASpeedUpMovesTheQueueToTheOutput) {
  config.crossbar.speedup = 4;
  config.crossbar.output_buffer = 1_MiB;
  build();
  for (const int port : {1, 2, 3, 4}) send(port, 0, 100);
  run_for(1200_ns);
  EXPECT_EQ(chip->crossbar()->packets_held(), 0U);
  for (const int port : {1, 2, 3, 4}) EXPECT_EQ(chip->port(port).audit()[0].buffered, 0U);
  finish();
}

TEST_F(CrossbarSwitch, AnAllocatorThatBreaksTheRulesIsCaught) {
  struct Greedy : Allocator {
    explicit Greedy(const AllocatorContext& /*context*/) {}
    void match(std::span<Request> requests, std::vector<Match>& matches) override {
      matches = {{1, requests[0].output}, {2, requests[0].output}};
    }
  };
  allocator_policies().add<Greedy>("greedy");
  config.crossbar.allocator = "greedy";
  build();
  send(1, 0);
  send(2, 0);
  EXPECT_ANY_THROW(sc_core::sc_start());
}

class AnyCrossbar : public CrossbarSwitch, public testing::WithParamInterface<int> {};

TEST_P(AnyCrossbar, DeliversEveryPacketInOrder) {
  RandomStream random(Seed{static_cast<std::uint64_t>(GetParam())});
  constexpr const char* kAllocators[] = {"islip", "pim", "random"};
  site.ports.resize(7);
  config.architecture =
      GetParam() % 2 == 0 ? SwitchArchitecture::Crossbar : SwitchArchitecture::Tiled;
  config.crossbar = {.queues = random.chance(0.5) ? Queues::Fifo : Queues::Voq,
                     .allocator = kAllocators[GetParam() % 3],
                     .iterations = static_cast<std::uint32_t>(1 + random.below(3)),
                     .speedup = 0.5 + 2 * random.uniform(),
                     .cell = random.chance(0.5) ? 0U : 128U,
                     .output_buffer = 1 + random.below(4000),
                     .tile_radix = static_cast<std::uint32_t>(1 + random.below(8)),
                     .row_buffer = 1 + random.below(4000),
                     .column_buffer = 1 + random.below(4000)};
  for (PortConfig& port : site.ports) port.link.lanes = 2;
  build();
  for (std::uint32_t index = 0; index < 2000; ++index) {
    Packet packet = packet_of(static_cast<std::uint16_t>(30 + random.below(4000)),
                              static_cast<Address>(random.below(7)),
                              static_cast<std::uint8_t>(random.below(2)));
    packet.source = static_cast<Address>(random.below(7));
    packet.psn = index + 1;
    ends[packet.source].send_at(index * 2_ns, packet);
  }
  finish();
  std::size_t received = 0;
  for (std::size_t port = 0; port < ends.size(); ++port) {
    std::map<std::pair<Address, int>, std::uint32_t> last;
    for (const Packet& packet : ends[port].received) {
      EXPECT_EQ(packet.destination, port);
      EXPECT_LT(std::exchange(last[{packet.source, packet.lane}], packet.psn), packet.psn);
    }
    received += ends[port].received.size();
  }
  EXPECT_EQ(received, 2000U);
}

INSTANTIATE_TEST_SUITE_P(Seeded, AnyCrossbar, testing::Range(0, 12));

/// The share of ports that are matched in a slot, if every input asks for every output.
double matched_share(const std::string& name, std::uint16_t ports, std::uint32_t iterations) {
  constexpr int kSlots = 20'000;
  const auto allocator = allocator_policies().make(name, {ports, ports, iterations, Seed{1}});
  std::vector<Allocator::Request> requests(ports);
  std::vector<Allocator::Match> matches;
  for (int slot = -ports; slot < kSlots; ++slot) {
    if (slot == 0) matches.clear();
    for (std::uint16_t output = 0; output < ports; ++output)
      requests[output] = {output, ~PortSet(ports)};
    allocator->match(requests, matches);
  }
  return static_cast<double>(matches.size()) / kSlots / ports;
}

// PIM's figures are those of its exact Markov chain.
TEST(Allocators, MatchAsTheirTheorySays) {
  EXPECT_NEAR(matched_share("pim", 8, 1), 0.6564, 0.003);
  EXPECT_NEAR(matched_share("pim", 8, 2), 0.9023, 0.003);
  EXPECT_NEAR(matched_share("pim", 16, 3), 0.9727, 0.003);
  EXPECT_EQ(matched_share("islip", 16, 1), 1);
  EXPECT_EQ(matched_share("random", 16, 1), 1);
}

}  // namespace
}  // namespace weft
