#pragma once

#include "weft/core/domain.h"
#include "weft/core/socket.h"

namespace weft {

/// A base-protocol target that never waits: it answers within the call, and annotates its time.
class ImmediateTarget : public tlm::tlm_fw_transport_if<>, public RunAheadSafe {
 public:
  tlm::tlm_sync_enum nb_transport_fw(tlm::tlm_generic_payload& payload, tlm::tlm_phase& phase,
                                     sc_core::sc_time& delay) final {
    if (phase != tlm::BEGIN_REQ) return tlm::TLM_ACCEPTED;
    b_transport(payload, delay);
    return tlm::TLM_COMPLETED;
  }

  bool get_direct_mem_ptr(tlm::tlm_generic_payload& /*payload*/, tlm::tlm_dmi& dmi) override {
    dmi.init();  // denied everywhere
    return false;
  }
};

/// The backward side of an initiator whose target is immediate.
class ImmediateInitiator : public NonBlockingInitiator<tlm::tlm_base_protocol_types>,
                           public RunAheadSafe {
 public:
  tlm::tlm_sync_enum nb_transport_bw(tlm::tlm_generic_payload& /*payload*/,
                                     tlm::tlm_phase& /*phase*/, sc_core::sc_time& /*delay*/) final {
    return tlm::TLM_ACCEPTED;
  }
};

/// Sets the error response for byte enables and streaming, which no target of Weft's has.
inline bool is_plain_or_refuse(tlm::tlm_generic_payload& payload) {
  if (payload.get_byte_enable_ptr() != nullptr) {
    payload.set_response_status(tlm::TLM_BYTE_ENABLE_ERROR_RESPONSE);
  } else if (payload.get_streaming_width() < payload.get_data_length()) {
    payload.set_response_status(tlm::TLM_BURST_ERROR_RESPONSE);
  } else {
    return true;
  }
  return false;
}

}  // namespace weft
