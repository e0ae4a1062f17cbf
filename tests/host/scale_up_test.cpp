#include "weft/host/scale_up.h"

#include <gmock/gmock.h>

#include <numeric>

namespace weft {
namespace {

// A byte takes 10 ps, so a burst of 64 KiB, in 256 packets with their headers, takes 737.28 ns.
constexpr ScaleUpConfig kLinks{.rate = 800_Gbps, .latency = 500_ns, .packet = 256, .header = 32};
constexpr Time kBurst = 256 * (256 + 32) * 10_ps;

struct Gpu final : DriverClient {
  explicit Gpu(std::uint32_t number) : port(domain, kLinks, number, &memory, *this) {
    memory.map(0, 1_MiB, &buffer);
  }

  std::vector<Rail> rails_to(std::uint32_t /*host*/) override { return {}; }
  Time round_trip(const Rail& /*rail*/) override { return 0_ps; }
  void on_done(std::uint64_t token, Failure /*failure*/) override { done[token] = domain.now(); }
  void on_arrived(std::uint32_t /*tag*/, std::uint32_t bytes) override {
    arrivals.emplace_back(domain.now(), bytes);
  }

  Domain domain{sc_core::sc_gen_unique_name("gpu")};
  Buffer buffer{1_MiB};
  Memory memory{sc_core::sc_gen_unique_name("memory"), 0, 0_ns};
  ScaleUpPort port;
  std::map<std::uint64_t, Time> done;
  std::vector<std::pair<Time, std::uint32_t>> arrivals;
};

struct ScaleUp : testing::Test {
  Gpu a{0};
  Gpu b{1};
  Gpu c{2};
};

TEST_F(ScaleUp, AWriteLandsAfterItsPacketsAndOneLatencyAndIsDoneAfterAnother) {
  std::iota(a.buffer.bytes().begin(), a.buffer.bytes().begin() + 300, 1);
  a.port.start(b.port, {.token = 7, .bytes = 300, .tag = 1, .remote_address = 4096});
  sc_core::sc_start();
  const Time lands = 500_ns + (300 + 2 * 32) * 10_ps;
  EXPECT_THAT(b.arrivals, testing::ElementsAre(testing::Pair(lands, 300)));
  EXPECT_EQ(a.done.at(7), lands + 500_ns);
  EXPECT_TRUE(std::ranges::equal(b.buffer.bytes().subspan(4096, 301), a.buffer.bytes().first(301)));
}

TEST_F(ScaleUp, TheWindowKeepsALongWriteAtTheLinksRate) {
  a.port.start(b.port, {.bytes = 1_MiB});
  sc_core::sc_start();
  EXPECT_EQ(a.done.at(0), 16 * kBurst + 1_us);
  EXPECT_EQ(b.port.delivered_bytes(), 1_MiB);
  EXPECT_THAT(b.arrivals, testing::IsEmpty()) << "it has no tag";
}

TEST_F(ScaleUp, ASenderServesItsPeersInTurn) {
  a.port.start(b.port, {.token = 1, .bytes = 128_KiB});
  a.port.start(c.port, {.token = 2, .bytes = 128_KiB});
  sc_core::sc_start();
  EXPECT_EQ(a.done.at(1), 3 * kBurst + 1_us);
  EXPECT_EQ(a.done.at(2), 4 * kBurst + 1_us);
}

TEST_F(ScaleUp, TwoSendersShareTheReceiversLinks) {
  a.port.start(c.port, {.bytes = 1_MiB});
  b.port.start(c.port, {.bytes = 1_MiB});
  sc_core::sc_start();
  const auto [first, last] = std::minmax(a.done.at(0), b.done.at(0));
  EXPECT_EQ(first, 31 * kBurst + 1_us);
  EXPECT_EQ(last, 32 * kBurst + 1_us);
}

}  // namespace
}  // namespace weft
