#include "weft/host/driver.h"

#include <deque>

#include "benches/refusal.h"
#include "nic/nic_bench.h"

namespace weft {
namespace {

using testing::ElementsAre;
using testing::Pair;

/// A host whose ports have consecutive addresses, and the software above its driver.
struct Server final : DriverClient {
  Server(Address first, std::size_t nic_count, std::size_t ports_each,
         const DriverConfig& library = {})
      : memory(nic_count, Seed{first}) {
    const NicConfig config{.mtu = 1024, .queue_depth = 4, .carries_payload = true};
    std::vector<WorkQueues*> pointers;
    for (std::size_t index = 0; index < nic_count; ++index) {
      std::vector<NicPort> ports(ports_each, {kNicPort});
      for (NicPort& port : ports) port.address = first++;
      Nic& nic = nics.emplace_back(sc_core::sc_gen_unique_name("nic"), domain, config, ports);
      nic.dma_socket().bind(memory.module.socket(index));
      pointers.push_back(&queues.emplace_back(nic));
    }
    driver.emplace(domain, pointers, *this, library);
  }

  std::vector<Rail> rails_to(std::uint32_t /*host*/) override { return rails; }
  Time round_trip(const Rail& /*rail*/) override { return 2_us; }
  void on_done(std::uint64_t token, Failure failure) override { done.emplace_back(token, failure); }
  void on_arrived(std::uint32_t tag, std::uint32_t bytes) override { arrived.at(tag) += bytes; }

  Domain domain{sc_core::sc_gen_unique_name("host")};
  NoisyMemory memory;
  std::deque<Nic> nics;
  std::deque<DirectQueues> queues;
  std::optional<Driver> driver;
  std::vector<Rail> rails;
  std::vector<std::pair<std::uint64_t, Failure>> done;
  std::array<std::uint32_t, 2> arrived{};
};

/// Forwards by address, with no contention of its own.
struct Hub {
  void attach(Server& server) {
    for (Nic& nic : server.nics) {
      for (std::size_t port = 0; port < nic.port_count(); ++port) {
        Terminal& end = ends.emplace_back(sc_core::sc_gen_unique_name("end"), domain, kNicPort);
        connect(end.port, nic.port(port));
        end.on_packet = [this](const Packet& packet) {
          ends.at(packet.destination).send_at(domain.now(), packet);
        };
      }
    }
  }

  Domain domain{"hub"};
  std::deque<Terminal> ends;
};

/// Host a has one port, at address 0. Host b has addresses 1 and 2, on one NIC or on two.
struct DriverRails : testing::TestWithParam<int> {
  DriverRails() {
    hub.attach(a);
    hub.attach(b);
    a.rails = {{0, 0, 1}, {0, 0, 2}};
    b.rails = {{0, 0, 0}, GetParam() == 2 ? Rail{1, 0, 0} : Rail{0, 1, 0}};
  }

  void expect_striped(Server& from, Server& to) {
    from.driver->start(Driver::Write{.token = 5, .bytes = 4500, .tag = 1});
    sc_core::sc_start();
    EXPECT_THAT(from.done, ElementsAre(Pair(5, Failure::None)));
    EXPECT_THAT(to.arrived, ElementsAre(0, 4500));
    EXPECT_EQ(to.memory.at(0, 4500), from.memory.at(0, 4500));
  }

  Hub hub;
  Server a{0, 1, 1};
  Server b{1, std::size_t(GetParam()), std::size_t(2 / GetParam())};
};

TEST_P(DriverRails, TwoLocalPortsStripeToOneAddress) {
  expect_striped(b, a);
  EXPECT_EQ(hub.ends[1].received.size(), 3U);
  EXPECT_EQ(hub.ends[2].received.size(), 2U);
}

TEST_P(DriverRails, TwoLocalPortsAcceptFromOneAddress) { expect_striped(a, b); }

TEST_P(DriverRails, WorkBeyondTheQueueDepthWaitsInBothDirections) {
  for (std::uint64_t token = 0; token < 30; ++token) {
    a.driver->start(Driver::Write{.token = token, .bytes = 100, .tag = 0});
    b.driver->start(Driver::Write{.token = token,
                                  .bytes = token % 2,
                                  .tag = 1,
                                  .stream = token < 5 ? std::nullopt : std::optional(0U)});
  }
  sc_core::sc_start();
  EXPECT_EQ(a.done.size() + b.done.size(), 60U);
  EXPECT_THAT(b.arrived, ElementsAre(3000, 0));
  EXPECT_THAT(a.arrived, ElementsAre(0, 15));
  EXPECT_EQ(a.nics[0].counters().not_ready_naks, 0U);
}

TEST_P(DriverRails, AFailureOnBothRailsIsReportedOnce) {
  a.driver->start(Driver::Write{.token = 9, .address = NoisyMemory::kBytes, .bytes = 4096});
  sc_core::sc_start();
  EXPECT_THAT(a.done, ElementsAre(Pair(9, Failure::LocalAccessError)));
}

INSTANTIATE_TEST_SUITE_P(Nics, DriverRails, testing::Values(1, 2));

struct DriverPair {
  explicit DriverPair(const DriverConfig& config) : a(0, 1, 1, config), b(1, 1, 1, config) {
    hub.attach(a);
    hub.attach(b);
    a.rails = {{0, 0, 1}};
  }

  /// Writes 12 packets, and returns them as they were sent.
  std::vector<Packet> transfer() {
    a.driver->start(Driver::Write{.token = 5, .bytes = 12_KiB, .tag = 1});
    sc_core::sc_start();
    EXPECT_THAT(a.done, ElementsAre(Pair(5, Failure::None)));
    EXPECT_THAT(b.arrived, ElementsAre(0, 12_KiB));
    EXPECT_EQ(b.memory.at(0, 12_KiB), a.memory.at(0, 12_KiB));
    std::vector<Packet> data = hub.ends[0].received;
    std::erase_if(data, [](const Packet& packet) { return packet.payload_bytes == 0; });
    return data;
  }

  Hub hub;
  Server a;
  Server b;
};

TEST(Driver, QueuePairsShareATransferEquallyWithSourcePortsOfTheirOwn) {
  std::map<int, int> packets;
  for (const Packet& packet : DriverPair({.queue_pairs = 4}).transfer()) ++packets[packet.entropy];
  EXPECT_THAT(packets, testing::AllOf(testing::SizeIs(4), testing::Each(Pair(testing::_, 3))));
}

// A slot comes back after two cables and two NIC latencies each way, which is 1.6 us.
TEST(Driver, ASenderWaitsForItsSlotsToBeOfferedAgain) {
  const std::vector<Packet> sent =
      DriverPair({.queue_pairs = 3, .clear_to_send = true, .slots = 2, .slot_bytes = 2_KiB})
          .transfer();
  ASSERT_EQ(sent.size(), 12U);
  EXPECT_LT(sent[3].first_byte - sent[0].first_byte, 50_ns);
  for (std::size_t index = 4; index < sent.size(); index += 4)
    EXPECT_GT(sent[index].first_byte - sent[index - 4].first_byte, 1600_ns);
}

TEST(Driver, AHostWithNoPathIsNamed) {
  Server server(0, 1, 1);
  EXPECT_EQ(refusal<ConfigError>([&] { server.driver->start(Driver::Write{.host = 7}); }),
            "no path leads to host 7");
}

}  // namespace
}  // namespace weft
