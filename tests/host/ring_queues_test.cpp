#include "weft/host/ring_queues.h"

#include "nic/nic_bench.h"

namespace weft {
namespace {

using Role = WorkQueues::Role;

/// A host whose software drives its NIC through rings, four entries deep.
struct RingHost {
  RingHost(Address address, Time post_time)
      : nic(sc_core::sc_gen_unique_name("nic"), domain,
            {.mtu = 1024, .queue_depth = 4, .carries_payload = true}, {{kNicPort, address}}),
        memory(1, Seed{address}),
        queues(nic, {domain, adapter, bus, memory.module, RingQueues::kDataEnd, post_time}) {
    domain.stay_in_step();  // tests post work from outside
    nic.dma_socket().bind(memory.module.socket(0));
    bus.socket.bind(adapter.registers);
  }

  Domain domain{sc_core::sc_gen_unique_name("host")};
  Nic nic;
  Adapter adapter{sc_core::sc_gen_unique_name("adapter"), domain, nic};
  RegisterBus bus{sc_core::sc_gen_unique_name("bus"), domain};
  NoisyMemory memory;
  RingQueues queues;
  std::vector<Completion> done;
  std::vector<Time> done_at;
  CompletionQueue completions{1, [this] {
                                done.push_back(*completions.poll());
                                done_at.push_back(domain.now());
                              }};
};

struct Rings : testing::Test {
  Rings() {
    connect(a.nic.port(0), b.nic.port(0));
    run_for(0_ps);
    pair = a.queues.open({.peer = 2, .completions = &a.completions}, Role::Sends);
    b.queues.open({.peer = 1, .completions = &b.completions}, Role::Accepts);
  }

  RingHost a{1, 10_us};
  RingHost b{2, 0_ps};
  std::uint32_t pair = 0;
};

TEST_F(Rings, AWriteWithImmediateLandsAndCompletesAtBothEnds) {
  SendRequest write = message(4096, 3000, Opcode::WriteWithImmediate);
  write.immediate = 77;
  ASSERT_TRUE(a.queues.post_send(pair, write));
  a.queues.ring(pair);
  sc_core::sc_start();
  EXPECT_EQ(b.memory.at(4096, 3000), a.memory.at(4096, 3000));
  ASSERT_EQ(a.done.size(), 1U);
  ASSERT_EQ(b.done.size(), 1U);
  EXPECT_EQ(a.done[0].id, 4096U);
  EXPECT_EQ(b.done[0].immediate, 77U);
  EXPECT_EQ(b.done[0].bytes, 3000U);
}

// The post time is far longer than a round trip, so the writes do not meet.
TEST_F(Rings, EachDoorbellTakesTheCoresPostTime) {
  for (std::uint64_t address = 0; address < 3; ++address) {
    a.queues.post_send(pair, message(address, 1));
    a.queues.ring(pair);
  }
  sc_core::sc_start();
  EXPECT_EQ(a.queues.time_posting(), 30_us);
  ASSERT_EQ(a.done_at.size(), 3U);
  EXPECT_EQ(a.done_at[2] - a.done_at[1], 10_us);
}

TEST_F(Rings, AFullRingRefusesWorkAndStoppingFlushesIt) {
  for (std::uint64_t address = 0; address < 5; ++address)
    EXPECT_EQ(a.queues.post_send(pair, message(address, 1)), address < 4);
  a.queues.ring(pair);
  a.queues.stop(pair);
  sc_core::sc_start();
  EXPECT_THAT(a.done, testing::AllOf(
                          testing::SizeIs(4),
                          testing::Each(testing::Field(&Completion::failure, Failure::Flushed))));
}

}  // namespace
}  // namespace weft
