#include "switch/switch_bench.h"

namespace weft {
namespace {

/// Each of 8 ports sends to the next. A cell of 100 bytes takes a clock on a link.
struct BankedSwitch : SwitchBench {
  BankedSwitch() {
    config.cell = 100;
    config.cells_per_clock = 2;
    for (PortConfig& port : site.ports) {
      port.link.credit_block = 100;
      port.link.credit_batch = 50'000;
      port.lane_buffer = port.peer_lane_buffer = 200'000;
    }
  }

  /// As a share of the links' rate.
  double throughput(std::uint16_t bytes, int packets) {
    build();
    for (Address port = 0; port < 8; ++port)
      ends[port].send_at(0_ps, packet_of(bytes, (port + 1) % 8), packets);
    sc_core::sc_start();
    double sum = 0;
    for (const Terminal& end : ends) {
      const std::vector<Packet>& all = end.received;
      sum += packets / 2.0 * bytes * 10 /
             to_ps(all.at(packets * 3 / 4).first_byte - all.at(packets / 4).first_byte);
    }
    return sum / 8;
  }
};

TEST_F(BankedSwitch, TooFewBanksGiveTheirBandwidth) {
  config.banks = 3;
  EXPECT_NEAR(throughput(2000, 1000), 3 / 8.0, 0.005);
}

TEST_F(BankedSwitch, EachSliceHasItsOwnBanks) {
  config.banks = 3;
  config.slices = 2;
  EXPECT_NEAR(throughput(2000, 1000), 6 / 8.0, 0.01);
}

TEST_F(BankedSwitch, ATransmitFifoHidesConflicts) {
  config.banks = 10;
  EXPECT_NEAR(throughput(100, 20'000), 1, 0.005);
}

// The figures are those of the exact Markov chain for 8 readers that retry.
class Conflicts : public BankedSwitch,
                  public testing::WithParamInterface<std::pair<std::uint32_t, double>> {};

TEST_P(Conflicts, CostReadersWithoutAFifoWhatTheorySays) {
  config.banks = GetParam().first;
  config.read_ahead = 0;
  EXPECT_NEAR(throughput(100, 20'000), GetParam().second, 0.01);
}

INSTANTIATE_TEST_SUITE_P(Banks, Conflicts,
                         testing::Values(std::pair(8U, 0.6184), std::pair(16U, 0.7894),
                                         std::pair(64U, 0.9454)));

TEST_F(BankedSwitch, TheSlowestIngressStageSetsThePacketRate) {
  config.stages[1].rate = 0.75;
  config.stages[2].rate = 0.6;
  EXPECT_NEAR(throughput(100, 4000), 0.6, 0.002);
}

TEST_F(BankedSwitch, PortsShareTheirEgressPipe) {
  config.ports_per_pipe = 2;
  config.cells_per_clock = 4;
  config.stages[5].rate = 0.25;
  EXPECT_NEAR(throughput(400, 4000), 0.5, 0.002);
}

TEST(Stages, KeepTheirSumWhenScaled) {
  for (const std::uint64_t cycles : {0, 1, 7, 100, 413})
    EXPECT_EQ(Stages().scaled_to(cycles).cycles(), cycles);
}

}  // namespace
}  // namespace weft
