#include "weft/host/memory.h"

#include "benches/initiator.h"
#include "benches/refusal.h"
#include "weft/core/error.h"

namespace weft {
namespace {

using sc_core::sc_time;

TEST(Memory, AnswersAfterItsLatencyAndRefusesWhatItCannotDo) {
  Memory memory("memory", 0, 50_ns);
  Buffer buffer(16);
  memory.map(100, 16, &buffer);
  memory.map(116, 16, nullptr);
  EXPECT_THAT(refusal<ConfigError>([&] { memory.map(99, 2, nullptr); }),
              testing::HasSubstr("overlap"));

  std::array<std::uint8_t, 4> data{1, 2, 3, 4};
  tlm::tlm_generic_payload transaction;
  transaction.set_write();
  transaction.set_data_ptr(data.data());
  transaction.set_data_length(4);
  const auto write = [&](std::uint64_t address, unsigned width = 4) {
    transaction.set_address(address);
    transaction.set_streaming_width(width);
    sc_time delay(1, sc_core::SC_NS);
    memory.b_transport(transaction, delay);
    EXPECT_EQ(delay, sc_time(51, sc_core::SC_NS));
    return transaction.get_response_status();
  };
  EXPECT_EQ(write(112), tlm::TLM_OK_RESPONSE);
  EXPECT_EQ(buffer.bytes()[15], 4);
  EXPECT_EQ(write(128), tlm::TLM_OK_RESPONSE);
  EXPECT_EQ(write(99), tlm::TLM_ADDRESS_ERROR_RESPONSE);
  EXPECT_EQ(write(129), tlm::TLM_ADDRESS_ERROR_RESPONSE);
  EXPECT_EQ(write(100, 2), tlm::TLM_BURST_ERROR_RESPONSE);
  transaction.set_byte_enable_ptr(data.data());
  EXPECT_EQ(write(100), tlm::TLM_BYTE_ENABLE_ERROR_RESPONSE);
}

// 1,000 bytes take 80 ns at 100 Gb/s.
TEST(Memory, WithARateAccessesTakeTurnsAndGetNoPointer) {
  Memory memory("memory", 1, 50_ns, 100_Gbps);
  Initiator initiator("initiator");
  initiator.socket.bind(memory.socket(0));
  Buffer buffer(1000);
  memory.map(0, 1000, &buffer);
  sc_core::sc_start(sc_core::SC_ZERO_TIME);
  const auto answered_at = [&](double start_ns) {
    sc_time delay(start_ns, sc_core::SC_NS);
    initiator.block(initiator.make(tlm::TLM_READ_COMMAND, 0, 1000), &delay);
    return KernelClock().instant(delay);
  };
  EXPECT_EQ(answered_at(0), 80_ns + 50_ns);
  EXPECT_EQ(answered_at(10), 160_ns + 50_ns);
  EXPECT_EQ(answered_at(500), 580_ns + 50_ns);
  EXPECT_EQ(memory.busy(), 240_ns);
  tlm::tlm_dmi dmi;
  EXPECT_FALSE(memory.get_direct_mem_ptr(initiator.make(tlm::TLM_READ_COMMAND, 0, 1), dmi));
}

TEST(Memory, AnUnmappedRangeIsAnErrorAndCanBeMappedAgain) {
  Memory memory("memory", 0, 0_ns);
  Initiator initiator("initiator");
  Buffer buffer(16);
  memory.map(64, 16, nullptr);
  memory.unmap(64);
  EXPECT_EQ(memory.transport_dbg(initiator.make(tlm::TLM_WRITE_COMMAND, 64, 4)), 0U);
  memory.map(60, 16, &buffer);
  EXPECT_EQ(memory.transport_dbg(initiator.make(tlm::TLM_WRITE_COMMAND, 64, 4)), 4U);
  EXPECT_EQ(std::pair(+buffer.bytes()[3], +buffer.bytes()[4]), std::pair(0, 0xab));
}

}  // namespace
}  // namespace weft
