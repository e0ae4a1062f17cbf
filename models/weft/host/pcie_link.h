#pragma once

#include "weft/core/busy_time.h"
#include "weft/core/event_queue.h"
#include "weft/core/immediate_target.h"
#include "weft/host/host_config.h"
#include "weft/link/serialiser.h"
#include "weft/nic/dma/dma_engine.h"
#include "weft/packet/payload.h"

namespace weft {

/// PCIe between one device and its host. DMA goes up from `from_device` to memory, and register
/// accesses go down from `from_processor` to `to_device`, whose target must not wait.
///
/// Writes are posted: one is answered when it has left the device. A read never overtakes a
/// write that has left.
class PcieLink final : public sc_core::sc_module,
                       public tlm::tlm_fw_transport_if<>,
                       public RunAheadSafe {
 public:
  PcieLink(const sc_core::sc_module_name& name, Domain& domain, const PcieConfig& config);

  tlm::tlm_initiator_socket<>& to_memory() { return memory_.socket; }
  PcieCounters counters() const;

  /// No write of the device reaches memory before this.
  Time next_write(Time now) const {
    return write_arrivals_.empty() ? now + config_.latency : write_arrivals_.front();
  }

  tlm::tlm_target_socket<> from_device{"from_device"};
  tlm::tlm_target_socket<> from_processor{"from_processor"};
  tlm::tlm_initiator_socket<> to_device{"to_device"};

 private:
  using Transaction = tlm::tlm_generic_payload;

  /// One read request, or a write that is short enough for the host's buffer.
  struct Part {
    Transaction* whole = nullptr;  // null once a write has been answered
    std::uint64_t address = 0;
    std::uint8_t* data = nullptr;
    std::uint32_t bytes = 0;
    bool is_last = false;
    Payload posted;
  };

  struct Registers final : ImmediateTarget {
    explicit Registers(PcieLink& owner) : link(owner) {}
    void b_transport(Transaction& payload, sc_core::sc_time& delay) override;
    unsigned int transport_dbg(Transaction& payload) override {
      return link.to_device->transport_dbg(payload);
    }
    PcieLink& link;
  };

  void end_of_elaboration() override;
  tlm::tlm_sync_enum nb_transport_fw(Transaction& payload, tlm::tlm_phase& phase,
                                     sc_core::sc_time& delay) override;
  void b_transport(Transaction& payload, sc_core::sc_time& delay) override;
  unsigned int transport_dbg(Transaction& payload) override {
    return memory_.socket->transport_dbg(payload);
  }
  bool get_direct_mem_ptr(Transaction& payload, tlm::tlm_dmi& dmi) override;

  void split(Transaction& payload);
  void send_up();
  Time send_down(std::uint64_t bytes);
  void on_arrival(Part part);
  void on_read(bool succeeded);
  void on_written(bool succeeded);
  void finish(Transaction& payload);
  void respond();

  Domain& domain_;
  PcieConfig config_;
  Registers registers_{*this};
  ImmediateInitiator backward_;
  Serialiser up_;
  Serialiser down_;
  Fifo<Part> reads_waiting_;
  Fifo<Part> writes_waiting_;
  Fifo<Part> reads_in_memory_;
  Fifo<Part> writes_in_memory_;
  Fifo<Time> write_arrivals_;
  std::uint32_t tags_used_ = 0;
  std::uint64_t credits_used_ = 0;
  Fifo<Transaction*> answers_;
  bool awaits_end_of_response_ = false;
  Time next_response_at_{0};
  PcieCounters counters_;
  BusyTime tag_wait_;
  BusyTime credit_wait_;
  Timer up_turn_;
  Timer response_turn_;
  EventQueue<Transaction*> requests_;
  EventQueue<Part> going_up_;
  EventQueue<Transaction*> writes_leaving_;
  EventQueue<Part> completions_;
  EventQueue<std::uint32_t> credits_;
  DmaEngine memory_;
};

}  // namespace weft
