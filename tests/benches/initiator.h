#pragma once

#include <gmock/gmock.h>
#include <tlm_utils/simple_initiator_socket.h>

#include <deque>

#include "weft/core/domain.h"

namespace weft {

/// An initiator that takes all four phases, and is slow to end a response.
struct Initiator : sc_core::sc_module {
  struct Access : tlm::tlm_generic_payload {
    std::vector<std::uint8_t> bytes;
    Time answered_at = kNever;
  };

  explicit Initiator(const sc_core::sc_module_name& name) : sc_module(name) {
    socket.register_nb_transport_bw(this, &Initiator::backward);
  }

  Access& make(tlm::tlm_command command, std::uint64_t address, std::uint32_t bytes) {
    Access& access = accesses.emplace_back();
    access.bytes.assign(bytes, 0xab);
    access.set_command(command);
    access.set_address(address);
    access.set_data_ptr(access.bytes.data());
    access.set_data_length(bytes);
    access.set_streaming_width(bytes);
    return access;
  }

  tlm::tlm_sync_enum send(Access& access, tlm::tlm_phase phase) {
    sc_core::sc_time delay;
    return socket->nb_transport_fw(access, phase, delay);
  }

  tlm::tlm_response_status block(Access& access, sc_core::sc_time* took = nullptr) {
    sc_core::sc_time delay;
    socket->b_transport(access, took != nullptr ? *took : delay);
    return access.get_response_status();
  }

  tlm::tlm_sync_enum backward(tlm::tlm_generic_payload& payload, tlm::tlm_phase& phase,
                              sc_core::sc_time& delay) {
    EXPECT_EQ(phase, tlm::BEGIN_RESP);
    EXPECT_EQ(open, nullptr) << "the response exclusion rule";
    open = &static_cast<Access&>(payload);
    open->answered_at = KernelClock().instant(delay);
    return holds_responses ? tlm::TLM_ACCEPTED : (open = nullptr, tlm::TLM_COMPLETED);
  }

  tlm_utils::simple_initiator_socket<Initiator> socket{"socket"};
  std::deque<Access> accesses;
  bool holds_responses = false;
  Access* open = nullptr;
};

}  // namespace weft
