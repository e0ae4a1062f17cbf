#pragma once

#include <array>
#include <tlm>

#include "weft/core/domain.h"
#include "weft/core/fifo.h"

namespace weft {

/// The NIC's initiator on the TLM-2.0 base protocol. A target may answer in the call or later, in
/// any order; reads complete in the order they were issued, and so do writes.
class DmaEngine : public sc_core::sc_module,
                  public tlm::tlm_bw_transport_if<>,
                  public RunAheadSafe,
                  private tlm::tlm_mm_interface {
 public:
  /// Told whether the oldest transfer of its kind succeeded, possibly before read() or write()
  /// returns.
  using Done = std::function<void(bool)>;

  DmaEngine(const sc_core::sc_module_name& name, Domain& domain, Done read_done, Done write_done);

  /// `data` must last until the transfer is done. It is null with payload off, and the target then
  /// sees a scratch buffer.
  void read(std::uint64_t address, std::uint8_t* data, std::uint32_t bytes) {
    start(tlm::TLM_READ_COMMAND, address, data, bytes);
  }
  void write(std::uint64_t address, const std::uint8_t* data, std::uint32_t bytes) {
    start(tlm::TLM_WRITE_COMMAND, address, const_cast<std::uint8_t*>(data), bytes);
  }

  tlm::tlm_initiator_socket<> socket{"socket"};

 private:
  struct Transfer : tlm::tlm_generic_payload {
    Time done_at = kNever;
  };
  struct Direction {
    Fifo<Transfer*> in_flight;
    Done done;
  };

  void end_of_elaboration() override;
  tlm::tlm_sync_enum nb_transport_bw(tlm::tlm_generic_payload& payload, tlm::tlm_phase& phase,
                                     sc_core::sc_time& delay) override;
  void invalidate_direct_mem_ptr(sc_dt::uint64 /*start*/, sc_dt::uint64 /*end*/) override {}
  void free(tlm::tlm_generic_payload* payload) override;

  void start(tlm::tlm_command command, std::uint64_t address, std::uint8_t* data,
             std::uint32_t bytes);
  void issue();
  void begin_request(Transfer& transfer);
  void retire(Direction& direction);

  Domain& domain_;
  Timer turn_;
  std::array<Direction, 2> directions_;  // by tlm_command
  Fifo<Transfer*> unissued_;
  const Transfer* open_request_ = nullptr;  // the protocol allows one at a time
  Time next_request_at_{0};
  std::vector<Transfer*> spare_;
  std::vector<std::unique_ptr<Transfer>> transfers_;
};

}  // namespace weft
