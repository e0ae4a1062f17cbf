#pragma once

#include "weft/adapter/commands.h"
#include "weft/core/immediate_target.h"

namespace weft {

/// What software sees of a NIC: registers, rings in host memory, keys and interrupts. It belongs to
/// the NIC's domain, and reaches memory through the NIC's DMA socket.
class Adapter final : public sc_core::sc_module, public ImmediateTarget, private FrontEnd {
 public:
  /// Without `round_trips`, congestion control starts from 10 us.
  Adapter(const sc_core::sc_module_name& name, Domain& domain, Nic& nic,
          const AdapterConfig& config = {}, RoundTrips round_trips = {});

  const AdapterCounters& counters() const { return parts_.counters; }
  Time last_completion() const { return parts_.last_completion; }

  /// For measuring. Null unless that queue pair is connected.
  const QueuePair* connection_of(std::uint32_t handle) const;

  void observe(AdapterObserver* observer) { parts_.observer = observer; }

  /// For an operating system, whose commands neither wait for nor hold up those of the registers.
  void run_command(std::uint32_t code, std::span<const std::uint8_t> arguments,
                   Commands::Then then);

  void b_transport(tlm::tlm_generic_payload& payload, sc_core::sc_time& delay) override;
  unsigned int transport_dbg(tlm::tlm_generic_payload& payload) override;

  tlm::tlm_target_socket<> registers{"registers"};
  InterruptPort interrupt{"interrupt"};  ///< may be left unbound

 private:
  void end_of_elaboration() override;
  tlm::tlm_response_status access(tlm::tlm_generic_payload& payload, Time time, bool has_effects);
  std::uint32_t word_at(weft_register_offset first, std::uint32_t index, Time time) const;
  void ring(weft_register_offset doorbell, std::span<const std::uint8_t> bytes, Time time);

  void run_from_registers(std::uint32_t code);

  void move(const QueuePair& pair, Locator place, Transfers::Channel channel, std::uint32_t bytes,
            Transfer transfer);
  QueueContext* context_of(const QueuePair& pair) const {
    return parts_.by_context.at(pair.config.context);
  }
  void read(const QueuePair& pair, Locator place, Packet& packet) override;
  void write(const QueuePair& pair, Locator place, const Packet& packet) override;
  Syndrome check(const QueuePair& pair, const Packet& packet) override {
    return context_of(pair)->check(packet);
  }
  void on_notice(const QueuePair& pair, const Notice& notice) override {
    context_of(pair)->on_notice(notice);
  }
  void number_response(const QueuePair& pair, std::uint64_t sequence, Packet& packet) override {
    context_of(pair)->number_response(sequence, packet);
  }
  bool accept_response(const QueuePair& pair, Packet& packet) override {
    return context_of(pair)->accept_response(packet);
  }
  void on_missing_response(const QueuePair& pair) override {
    if (QueueContext* const context = context_of(pair)) context->repeat_request();
  }
  void replay_responses(const QueuePair& pair, std::uint32_t psn) override {
    context_of(pair)->replay_responses(psn);
  }
  void on_fault(const QueuePair& pair, Syndrome fault) override {
    context_of(pair)->on_fault(fault);
  }
  void on_dma_done(bool was_write, bool succeeded) override {
    parts_.transfers.on_dma_done(was_write, succeeded);
  }

  AdapterParts parts_;
  Commands commands_;
  std::array<std::uint8_t, 64> arguments_{};
  Commands::Reply reply_;
  std::uint32_t busy_commands_ = 0;
};

}  // namespace weft
