#include "weft/nic/dma/dma_engine.h"

#include "weft/core/error.h"
#include "weft/packet/payload.h"

namespace weft {

DmaEngine::DmaEngine(const sc_core::sc_module_name& name, Domain& domain, Done read_done,
                     Done write_done)
    : sc_module(name), domain_(domain), turn_(domain.calendar(), Phase::Memory, [this] {
        issue();
        for (Direction& direction : directions_) retire(direction);
      }) {
  directions_[tlm::TLM_READ_COMMAND].done = std::move(read_done);
  directions_[tlm::TLM_WRITE_COMMAND].done = std::move(write_done);
  socket.bind(static_cast<tlm::tlm_bw_transport_if<>&>(*this));
}

void DmaEngine::end_of_elaboration() { domain_.stay_in_step_unless_safe(socket.operator->()); }

void DmaEngine::start(tlm::tlm_command command, std::uint64_t address, std::uint8_t* data,
                      std::uint32_t bytes) {
  static std::array<std::uint8_t, Payload::kLargest> scratch;
  if (spare_.empty()) {
    spare_.push_back(transfers_.emplace_back(std::make_unique<Transfer>()).get());
    spare_.back()->set_mm(this);
  }
  Transfer& transfer = *spare_.back();
  spare_.pop_back();
  transfer.acquire();
  transfer.set_command(command);
  transfer.set_address(address);
  transfer.set_data_ptr(data != nullptr ? data : scratch.data());
  transfer.set_data_length(bytes);
  transfer.set_streaming_width(bytes);
  transfer.set_dmi_allowed(false);
  directions_[command].in_flight.push(&transfer);

  // The protocol has no empty transaction, but an empty transfer still keeps its place in line.
  transfer.set_response_status(bytes == 0 ? tlm::TLM_OK_RESPONSE : tlm::TLM_INCOMPLETE_RESPONSE);
  transfer.done_at = bytes == 0 ? domain_.now() : kNever;
  if (bytes > 0) unissued_.push(&transfer);
  issue();
  retire(directions_[command]);
}

void DmaEngine::issue() {
  while (!unissued_.empty() && open_request_ == nullptr) {
    if (domain_.now() < next_request_at_) return turn_.no_later_than(next_request_at_);
    begin_request(*unissued_.pop());
  }
}

void DmaEngine::begin_request(Transfer& transfer) {
  tlm::tlm_phase phase = tlm::BEGIN_REQ;
  sc_core::sc_time delay = domain_.kernel().delay_until(domain_.now());
  open_request_ = &transfer;
  const tlm::tlm_sync_enum status = socket->nb_transport_fw(transfer, phase, delay);
  if (status == tlm::TLM_ACCEPTED) return;

  open_request_ = nullptr;
  const Time time = domain_.kernel().instant(delay);
  if (status == tlm::TLM_UPDATED) next_request_at_ = time;
  if (status == tlm::TLM_UPDATED && phase == tlm::END_REQ) return;
  transfer.done_at = time;
  if (time > domain_.now()) turn_.no_later_than(time);
  if (status == tlm::TLM_UPDATED) {
    phase = tlm::END_RESP;
    socket->nb_transport_fw(transfer, phase, delay);
  }
}

tlm::tlm_sync_enum DmaEngine::nb_transport_bw(tlm::tlm_generic_payload& payload,
                                              tlm::tlm_phase& phase, sc_core::sc_time& delay) {
  if (phase != tlm::END_REQ && phase != tlm::BEGIN_RESP) return tlm::TLM_ACCEPTED;  // ignorable
  // The domain may or may not have run this instant yet, so the answer counts from the next.
  const Time time = std::max(domain_.kernel().instant(delay), domain_.kernel().now() + 1_ps);
  auto& transfer = static_cast<Transfer&>(payload);
  if (open_request_ == &transfer) {
    open_request_ = nullptr;
    next_request_at_ = time;
  }
  turn_.no_later_than(time);
  if (phase == tlm::END_REQ) return tlm::TLM_ACCEPTED;
  transfer.done_at = time;
  return tlm::TLM_COMPLETED;
}

void DmaEngine::retire(Direction& direction) {
  while (!direction.in_flight.empty()) {
    const Time done_at = direction.in_flight.front()->done_at;
    if (done_at > domain_.now()) return turn_.no_later_than(done_at);
    Transfer& transfer = *direction.in_flight.pop();
    const bool succeeded = transfer.is_response_ok();
    transfer.release();
    direction.done(succeeded);
  }
}

void DmaEngine::free(tlm::tlm_generic_payload* payload) {
  payload->reset();
  spare_.push_back(static_cast<Transfer*>(payload));
}

}  // namespace weft
