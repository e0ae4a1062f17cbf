#include "adapter/adapter_bench.h"
#include "benches/initiator.h"

namespace weft {
namespace {

TEST(Registers, AnswerEveryKindOfAccess) {
  Domain domain("domain");
  Nic nic("nic", domain, {}, {{{}, 5}});
  Adapter adapter("adapter", domain, nic);
  Memory memory("memory", 1, 0_ns);
  Initiator processor("processor");
  nic.port(0).tx.bind(nic.port(0).rx);
  nic.dma_socket().bind(memory.socket(0));
  processor.socket.bind(adapter.registers);
  run_for(7_ns);
  const auto read = [&](std::uint64_t offset, std::uint32_t bytes) -> Initiator::Access& {
    return processor.make(tlm::TLM_READ_COMMAND, offset, bytes);
  };

  EXPECT_EQ(processor.send(read(WEFT_REGISTER_IDENTITY, 4), tlm::BEGIN_REQ), tlm::TLM_COMPLETED);
  EXPECT_THAT(processor.accesses.back().bytes, testing::ElementsAre('W', 'E', 'F', 'T'));
  EXPECT_EQ(processor.socket->transport_dbg(read(WEFT_REGISTER_CLOCK, 8)), 8U);
  EXPECT_EQ(load<std::uint64_t>(processor.accesses.back().bytes), 7U);
  EXPECT_EQ(processor.socket->transport_dbg(
                processor.make(tlm::TLM_WRITE_COMMAND, WEFT_REGISTER_COMMAND, 4)),
            0U);
  EXPECT_EQ(processor.block(read(WEFT_REGISTER_IDENTITY + 2, 4)), tlm::TLM_ADDRESS_ERROR_RESPONSE);
  EXPECT_EQ(processor.block(read(WEFT_WINDOW, 4)), tlm::TLM_ADDRESS_ERROR_RESPONSE);
  EXPECT_EQ(processor.block(read(WEFT_REGISTER_COMMAND, 4)), tlm::TLM_COMMAND_ERROR_RESPONSE);
  EXPECT_EQ(processor.block(processor.make(tlm::TLM_WRITE_COMMAND, WEFT_REGISTER_SEND_DOORBELL, 4)),
            tlm::TLM_BURST_ERROR_RESPONSE);
  Initiator::Access& masked = read(WEFT_REGISTER_IDENTITY, 4);
  masked.set_byte_enable_ptr(masked.bytes.data());
  EXPECT_EQ(processor.block(masked), tlm::TLM_BYTE_ENABLE_ERROR_RESPONSE);
  tlm::tlm_dmi dmi;
  EXPECT_FALSE(processor.socket->get_direct_mem_ptr(read(0, 4), dmi));
  EXPECT_TRUE(domain.in_step());
}

}  // namespace
}  // namespace weft
