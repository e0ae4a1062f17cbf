#include <tlm_utils/simple_initiator_socket.h>

#include "nic/nic_bench.h"

namespace weft {
namespace {

using sc_core::sc_time;
using Transaction = tlm::tlm_generic_payload;

/// The ways in which the base protocol lets a target answer.
enum class DmaPath { Backward, EndRequestOnReturn, NoEndRequest, ResponseOnReturn };

/// A user's memory. It is slow, moves data only as it answers, and checks the initiator's side of
/// the base protocol.
struct SlowTarget : sc_core::sc_module, tlm::tlm_fw_transport_if<> {
  SlowTarget(const sc_core::sc_module_name& name, Memory& backing, DmaPath answers_by)
      : sc_module(name), memory(backing), path(answers_by) {
    socket.bind(*this);
    unused.bind(memory.socket(0));
    domain.stay_in_step();
  }

  tlm::tlm_sync_enum nb_transport_fw(Transaction& transaction, tlm::tlm_phase& phase,
                                     sc_time& delay) override {
    const Time now = domain.kernel().instant(delay);
    if (phase == tlm::END_RESP) {
      EXPECT_EQ(std::exchange(open_response, nullptr), &transaction);
      EXPECT_GE(now, request_ends_at);
      transaction.release();
      return tlm::TLM_COMPLETED;
    }
    check_request(transaction, phase, now);
    transaction.acquire();
    max_in_flight = std::max(max_in_flight, ++in_flight);
    const std::uint64_t number = requests++;
    if (path == DmaPath::ResponseOnReturn) {
      serve(transaction, number);
      open_response = &transaction;
      return update(phase, tlm::BEGIN_RESP, delay, now + 20_ns);
    }
    const Time latency = Time(500'000 + random.below(500'000));
    events.add(now + latency, [this, &transaction, number] { respond(transaction, number); });
    if (path == DmaPath::EndRequestOnReturn) return update(phase, tlm::END_REQ, delay, now + 20_ns);
    request_ends_at = kNever;
    if (path == DmaPath::Backward) {
      events.add(now + 15_ns, [this, &transaction] { call(transaction, tlm::END_REQ); });
    }
    return tlm::TLM_ACCEPTED;
  }

  void check_request(const Transaction& transaction, const tlm::tlm_phase& phase, Time now) const {
    EXPECT_EQ(phase, tlm::BEGIN_REQ);
    EXPECT_GE(now, request_ends_at) << "the request exclusion rule";
    EXPECT_EQ(open_response, nullptr);
    EXPECT_TRUE(transaction.has_mm() && transaction.get_ref_count() == 1);
    EXPECT_EQ(transaction.get_response_status(), tlm::TLM_INCOMPLETE_RESPONSE);
    EXPECT_GT(transaction.get_data_length(), 0U);
    EXPECT_GE(transaction.get_streaming_width(), transaction.get_data_length());
    EXPECT_NE(transaction.get_data_ptr(), nullptr);
    EXPECT_FALSE(transaction.is_dmi_allowed());
  }

  tlm::tlm_sync_enum update(tlm::tlm_phase& phase, tlm::tlm_phase_enum next, sc_time& delay,
                            Time time) {
    phase = next;
    request_ends_at = time;
    delay = domain.kernel().delay_until(time);
    return tlm::TLM_UPDATED;
  }

  tlm::tlm_sync_enum call(Transaction& transaction, tlm::tlm_phase phase) {
    sc_time delay(5, sc_core::SC_NS);
    if (phase == tlm::END_REQ || path == DmaPath::NoEndRequest)
      request_ends_at = domain.now() + 5_ns;
    return socket->nb_transport_bw(transaction, phase, delay);
  }

  void serve(Transaction& transaction, std::uint64_t number) {
    sc_time ignored;
    memory.b_transport(transaction, ignored);
    reordered |= number != answers++;
    --in_flight;
  }

  void respond(Transaction& transaction, std::uint64_t number) {
    serve(transaction, number);
    EXPECT_EQ(call(transaction, tlm::BEGIN_RESP), tlm::TLM_COMPLETED);
    transaction.release();
  }

  void b_transport(Transaction& /*transaction*/, sc_time& /*delay*/) override { ADD_FAILURE(); }
  bool get_direct_mem_ptr(Transaction& /*transaction*/, tlm::tlm_dmi& /*dmi*/) override {
    return false;
  }
  unsigned int transport_dbg(Transaction& /*transaction*/) override { return 0; }

  tlm::tlm_target_socket<> socket{"socket"};
  tlm_utils::simple_initiator_socket<SlowTarget> unused{"unused"};  // a socket must be bound
  Memory& memory;
  DmaPath path;
  Domain domain{"domain"};
  EventQueue<std::function<void()>> events{domain.calendar(), Phase::Memory,
                                           [](const std::function<void()>& event) { event(); }};
  RandomStream random{Seed{}};
  Time request_ends_at{0};
  const Transaction* open_response = nullptr;
  std::uint64_t requests = 0;
  std::uint64_t answers = 0;
  int in_flight = 0;
  int max_in_flight = 0;
  bool reordered = false;
};

struct NicDma : NicBench, testing::WithParamInterface<DmaPath> {};

TEST_P(NicDma, FollowsTheBaseProtocolAndCompletesOnlyWhatIsInMemory) {
  config.dma_reads = 5;
  config.send_buffer = 1_MiB;
  build_without_memory();
  SlowTarget source("source", a->memory.module, GetParam());
  SlowTarget sink("sink", b->memory.module, GetParam());
  a->nic.dma_socket().bind(source.socket);
  b->nic.dma_socket().bind(sink.socket);
  a->on_done = b->on_done = [&](const Completion& done) { EXPECT_TRUE(landed(0, done.id)); };
  for (std::uint64_t address = 0; address < 40 * kMtu; address += 4 * kMtu) {
    const std::uint64_t end = address + 4 * kMtu;
    b->receive({.id = end});
    a->send({end, Opcode::WriteWithImmediate, address, address, 4 * kMtu});
  }
  a->send({.id = 40 * kMtu});  // empty, so it needs no transaction
  finish();
  EXPECT_EQ(a->failures(), std::vector<Failure>(11, Failure::None));
  EXPECT_EQ(b->done.size(), 10U);
  EXPECT_EQ(source.requests, 40U);
  EXPECT_EQ(sink.requests, 40U);
  const bool overlaps =
      GetParam() == DmaPath::Backward || GetParam() == DmaPath::EndRequestOnReturn;
  EXPECT_EQ(source.max_in_flight, overlaps ? 5 : 1);
  EXPECT_EQ(source.reordered && sink.reordered, overlaps);
  EXPECT_EQ(a->nic.counters().retransmissions, 0U);
}

INSTANTIATE_TEST_SUITE_P(Paths, NicDma,
                         testing::Values(DmaPath::Backward, DmaPath::EndRequestOnReturn,
                                         DmaPath::NoEndRequest, DmaPath::ResponseOnReturn));

TEST(DmaEngine, AForeignTargetKeepsTheDomainInStepAndWeftsMemoryDoesNot) {
  Domain native("native");
  Domain mixed("mixed");
  DmaEngine to_memory("to_memory", native, {}, {});
  DmaEngine to_target("to_target", mixed, {}, {});
  Memory memory("memory", 2, 1_ns);
  SlowTarget target("target", memory, DmaPath::Backward);
  to_memory.socket.bind(memory.socket(1));
  to_target.socket.bind(target.socket);
  run_for(0_ps);
  EXPECT_FALSE(native.in_step());
  EXPECT_TRUE(mixed.in_step());
}

}  // namespace
}  // namespace weft
