#include "benches/initiator.h"
#include "benches/terminal.h"
#include "weft/host/memory.h"
#include "weft/host/pcie_link.h"

namespace weft {
namespace {

using sc_core::sc_time;

struct Pcie : testing::Test {
  void build() {
    link.emplace("pcie", domain, config);
    device.socket.bind(link->from_device);
    link->to_memory().bind(memory.socket(0));
    processor.socket.bind(link->from_processor);
    link->to_device.bind(memory.socket(1));
    other.socket.bind(memory.socket(2));
    memory.map(0, 1_MiB, &buffer);
    sc_core::sc_start(sc_core::SC_ZERO_TIME);
  }

  /// In Gb/s, once the first has been answered.
  double rate_of(tlm::tlm_command command) {
    for (int count = 0; count <= 200; ++count)
      device.send(device.make(command, 0, 4096), tlm::BEGIN_REQ);
    sc_core::sc_start();
    return 8 * 200 * 4096 /
           to_ns(device.accesses.back().answered_at - device.accesses.front().answered_at);
  }

  PcieConfig config;
  Domain domain{"domain"};
  Buffer buffer{1_MiB};
  Memory memory{"memory", 3, 50_ns};
  std::optional<PcieLink> link;
  Initiator device{"device"};
  Initiator processor{"processor"};
  Initiator other{"other"};
};

TEST_F(Pcie, Gen5WritesCost24BytesEach) {
  build();
  EXPECT_NEAR(rate_of(tlm::TLM_WRITE_COMMAND), 512.0 * 128 / 130 * 256 / 280, 0.1);
}

TEST_F(Pcie, Gen5CompletionsCost20) {
  config.payload = 512;
  build();
  EXPECT_NEAR(rate_of(tlm::TLM_READ_COMMAND), 512.0 * 128 / 130 * 512 / 532, 0.1);
}

TEST_F(Pcie, Gen6HasFlits) {
  config.generation = 6;
  config.write_buffer = 1_MiB;
  build();
  EXPECT_NEAR(rate_of(tlm::TLM_WRITE_COMMAND), 1024.0 * 236 / 256 * 256 / 272, 0.1);
}

TEST_F(Pcie, OneTagAllowsOneReadARoundTrip) {
  config.reads = 1;
  config.read_request = 512;
  build();
  EXPECT_NEAR(rate_of(tlm::TLM_READ_COMMAND), 8 * 512 / (2 * 245 + 50 + (24 + 552) * 8 / 504.12),
              0.01);
}

TEST_F(Pcie, ResponsesWaitForTheEndOfTheLast) {
  build();
  device.holds_responses = true;
  EXPECT_EQ(device.send(device.make(tlm::TLM_WRITE_COMMAND, 8, 4), tlm::BEGIN_REQ),
            tlm::TLM_UPDATED);
  run_for(10_ns);
  device.send(device.make(tlm::TLM_READ_COMMAND, 7, 3), tlm::BEGIN_REQ);
  device.send(device.make(tlm::TLM_READ_COMMAND, 1_MiB, 4), tlm::BEGIN_REQ);
  for (Initiator::Access& access : device.accesses) {
    run_for(5_us);
    ASSERT_EQ(std::exchange(device.open, nullptr), &access);
    EXPECT_EQ(device.send(access, tlm::END_RESP), tlm::TLM_COMPLETED);
  }
  EXPECT_THAT(device.accesses[1].bytes, testing::ElementsAre(0, 0xab, 0xab));
  EXPECT_EQ(device.accesses[2].get_response_status(), tlm::TLM_ADDRESS_ERROR_RESPONSE);
}

TEST_F(Pcie, BlockingAndDebugAccessPassThroughButNoPointerDoes) {
  build();
  sc_time took;
  EXPECT_EQ(device.block(device.make(tlm::TLM_READ_COMMAND, 0, 256), &took), tlm::TLM_OK_RESPONSE);
  EXPECT_NEAR(took.to_seconds() * 1e9, 2 * 245 + 50 + (24 + 276) * 8 / 504.12, 0.01);
  EXPECT_EQ(device.socket->transport_dbg(device.make(tlm::TLM_WRITE_COMMAND, 5, 1)), 1U);
  tlm::tlm_dmi dmi;
  EXPECT_FALSE(device.socket->get_direct_mem_ptr(device.make(tlm::TLM_READ_COMMAND, 0, 1), dmi));
  ASSERT_TRUE(other.socket->get_direct_mem_ptr(other.make(tlm::TLM_READ_COMMAND, 9, 1), dmi));
  EXPECT_EQ(std::pair(dmi.get_end_address(), int{dmi.get_dmi_ptr()[5]}),
            std::pair(sc_dt::uint64{1_MiB - 1}, 0xab));
}

// A write's credit comes back one latency after memory has taken it.
TEST_F(Pcie, ABufferOfOneWriteAllowsOneWriteARoundTrip) {
  config.write_buffer = 4_KiB;
  build();
  EXPECT_NEAR(rate_of(tlm::TLM_WRITE_COMMAND), 8 * 4096 / (2 * 245 + 50 + 16 * 280 * 8 / 504.12),
              0.01);
  EXPECT_EQ(link->counters().up_bytes, 201U * 16 * 280);
  EXPECT_EQ(link->counters().down_bytes, 0U);
}

TEST_F(Pcie, APostedWriteThatMemoryRefusesSucceedsAndIsCounted) {
  build();
  device.send(device.make(tlm::TLM_WRITE_COMMAND, 1_MiB, 4), tlm::BEGIN_REQ);
  sc_core::sc_start();
  EXPECT_EQ(device.accesses[0].get_response_status(), tlm::TLM_OK_RESPONSE);
  EXPECT_EQ(link->counters().failed_writes, 1U);
}

}  // namespace
}  // namespace weft
