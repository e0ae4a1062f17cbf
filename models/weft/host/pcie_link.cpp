#include "weft/host/pcie_link.h"

#include <cstring>

#include "weft/core/error.h"

namespace weft {
namespace {

Time send(Serialiser& wire, Time earliest, std::uint64_t bytes, std::uint64_t& total) {
  total += bytes;
  for (std::uint64_t part = 0; bytes > 0; bytes -= part) {
    part = std::min<std::uint64_t>(bytes, 0xffff);
    wire.send(earliest, static_cast<std::uint16_t>(part));
  }
  return std::max(earliest, wire.free_at());
}

}  // namespace

PcieLink::PcieLink(const sc_core::sc_module_name& name, Domain& domain, const PcieConfig& config)
    : sc_module(name),
      domain_(domain),
      config_(config),
      up_(config.rate()),
      down_(config.rate()),
      up_turn_(domain.calendar(), Phase::Memory, [this] { send_up(); }),
      response_turn_(domain.calendar(), Phase::Memory, [this] { respond(); }),
      requests_(domain.calendar(), Phase::Memory,
                [this](Transaction* payload) { split(*payload); }),
      going_up_(domain.calendar(), Phase::Memory,
                [this](Part part) { on_arrival(std::move(part)); }),
      writes_leaving_(domain.calendar(), Phase::Memory,
                      [this](Transaction* payload) { finish(*payload); }),
      completions_(domain.calendar(), Phase::Memory,
                   [this](const Part& part) {
                     --tags_used_;
                     if (part.is_last) finish(*part.whole);
                     send_up();
                   }),
      credits_(domain.calendar(), Phase::Memory,
               [this](std::uint32_t bytes) {
                 credits_used_ -= bytes;
                 send_up();
               }),
      memory_(
          "memory", domain, [this](bool succeeded) { on_read(succeeded); },
          [this](bool succeeded) { on_written(succeeded); }) {
  if (config.lanes == 0 || config.generation > 7 || config.payload == 0 ||
      config.read_request == 0 || config.read_request > 4096 || config.reads == 0 ||
      config.write_buffer < config.payload)
    throw ConfigError(
        "PCIe needs a lane, a tag, reads of up to 4KiB, and a write buffer that holds a packet");
  from_device.bind(*this);
  from_processor.bind(registers_);
  to_device.bind(backward_);
}

void PcieLink::end_of_elaboration() {
  domain_.stay_in_step_unless_safe(from_device.operator->());
  domain_.stay_in_step_unless_safe(from_processor.operator->());
  domain_.stay_in_step_unless_safe(to_device.operator->());
}

tlm::tlm_sync_enum PcieLink::nb_transport_fw(Transaction& payload, tlm::tlm_phase& phase,
                                             sc_core::sc_time& delay) {
  domain_.catch_up();
  const Time time = std::max(domain_.kernel().instant(delay), domain_.now());
  if (phase == tlm::END_RESP) {
    awaits_end_of_response_ = false;
    next_response_at_ = time;
    response_turn_.no_later_than(time);
    return tlm::TLM_COMPLETED;
  }
  if (phase != tlm::BEGIN_REQ) return tlm::TLM_ACCEPTED;
  if (!is_plain_or_refuse(payload)) return tlm::TLM_COMPLETED;
  if (payload.get_command() == tlm::TLM_IGNORE_COMMAND || payload.get_data_length() == 0) {
    payload.set_response_status(tlm::TLM_OK_RESPONSE);
    return tlm::TLM_COMPLETED;
  }
  if (payload.has_mm()) payload.acquire();
  requests_.add(time, &payload);
  phase = tlm::END_REQ;
  return tlm::TLM_UPDATED;
}

// Loosely timed: the unloaded time, and no share in the link.
void PcieLink::b_transport(Transaction& payload, sc_core::sc_time& delay) {
  const std::uint32_t bytes = payload.get_data_length();
  const Time takes =
      payload.is_read()
          ? 2 * config_.latency +
                up_.rate().time_for(config_.request_bytes() + config_.bytes_to_complete(bytes))
          : config_.latency + up_.rate().time_for(config_.bytes_to_write(bytes));
  delay = domain_.kernel().delay_until(domain_.kernel().instant(delay) + takes);
  memory_.socket->b_transport(payload, delay);
  payload.set_dmi_allowed(false);
}

bool PcieLink::get_direct_mem_ptr(Transaction& /*payload*/, tlm::tlm_dmi& dmi) {
  dmi.init();  // a pointer would bypass the link
  return false;
}

void PcieLink::split(Transaction& payload) {
  constexpr std::uint32_t kMaxWrite = 4096;
  const std::uint32_t length = payload.get_data_length();
  const auto max_bytes = static_cast<std::uint32_t>(
      payload.is_read()
          ? config_.read_request
          : std::min<std::uint64_t>(std::max(kMaxWrite, config_.payload), config_.write_buffer) /
                config_.payload * config_.payload);
  for (std::uint32_t done = 0; done < length;) {
    const std::uint32_t bytes = std::min(max_bytes, length - done);
    (payload.is_read() ? reads_waiting_ : writes_waiting_)
        .push({&payload, payload.get_address() + done, payload.get_data_ptr() + done, bytes,
               done + bytes == length});
    done += bytes;
  }
  send_up();
}

// Read requests are short, and go first.
void PcieLink::send_up() {
  const Time now = domain_.now();
  const auto has_tag = [this] { return tags_used_ < config_.reads; };
  const auto has_credit = [this] {
    return credits_used_ + writes_waiting_.front().bytes <= config_.write_buffer;
  };
  if (now >= up_.free_at()) {
    if (!reads_waiting_.empty() && has_tag()) {
      ++tags_used_;
      going_up_.add(send(up_, now, config_.request_bytes(), counters_.up_bytes) + config_.latency,
                    reads_waiting_.pop());
    } else if (!writes_waiting_.empty() && has_credit()) {
      Part part = writes_waiting_.pop();
      credits_used_ += part.bytes;
      part.posted = Payload::allocate(part.bytes);
      std::memcpy(part.posted.fill().data(), part.data, part.bytes);
      const Time left = send(up_, now, config_.bytes_to_write(part.bytes), counters_.up_bytes);
      if (part.is_last) writes_leaving_.add(left, part.whole);
      part.whole = nullptr;
      write_arrivals_.push(left + config_.latency);
      going_up_.add(left + config_.latency, std::move(part));
    }
  }
  tag_wait_.set(!reads_waiting_.empty() && !has_tag(), now);
  credit_wait_.set(!writes_waiting_.empty() && !has_credit(), now);
  if (now < up_.free_at() && !(reads_waiting_.empty() && writes_waiting_.empty()))
    up_turn_.no_later_than(up_.free_at());
}

Time PcieLink::send_down(std::uint64_t bytes) {
  return send(down_, domain_.now(), bytes, counters_.down_bytes);
}

void PcieLink::on_arrival(Part part) {
  const Part copy = part;
  if (copy.whole != nullptr) {
    reads_in_memory_.push(std::move(part));
    return memory_.read(copy.address, copy.data, copy.bytes);
  }
  write_arrivals_.pop();
  writes_in_memory_.push(std::move(part));
  memory_.write(copy.address, copy.posted.bytes().data(), copy.bytes);
}

void PcieLink::on_read(bool succeeded) {
  Part part = reads_in_memory_.pop();
  if (!succeeded) part.whole->set_response_status(tlm::TLM_ADDRESS_ERROR_RESPONSE);
  const Time arrives = send_down(config_.bytes_to_complete(part.bytes)) + config_.latency;
  completions_.add(arrives, std::move(part));
}

void PcieLink::on_written(bool succeeded) {
  if (!succeeded) ++counters_.failed_writes;
  credits_.add(domain_.now() + config_.latency, writes_in_memory_.pop().bytes);
}

void PcieLink::finish(Transaction& payload) {
  if (payload.get_response_status() == tlm::TLM_INCOMPLETE_RESPONSE)
    payload.set_response_status(tlm::TLM_OK_RESPONSE);
  answers_.push(&payload);
  respond();
}

void PcieLink::respond() {
  while (!answers_.empty() && !awaits_end_of_response_) {
    if (domain_.now() < next_response_at_) return response_turn_.no_later_than(next_response_at_);
    Transaction& payload = *answers_.pop();
    const bool is_counted = payload.has_mm();
    tlm::tlm_phase phase = tlm::BEGIN_RESP;
    // An initiator counts an answer from the kernel's next instant at the earliest. This makes that
    // the same whether or not the domain runs ahead.
    sc_core::sc_time delay = domain_.kernel().delay_until(domain_.now() + 1_ps);
    awaits_end_of_response_ = true;
    if (from_device->nb_transport_bw(payload, phase, delay) != tlm::TLM_ACCEPTED) {
      awaits_end_of_response_ = false;
      next_response_at_ = domain_.kernel().instant(delay);
    }
    if (is_counted) payload.release();
  }
}

// An access from ahead of the domain's time takes its share of the link now.
void PcieLink::Registers::b_transport(Transaction& payload, sc_core::sc_time& delay) {
  const KernelClock& kernel = link.domain_.kernel();
  const PcieConfig& config = link.config_;
  link.domain_.catch_up();
  const std::uint64_t bytes =
      payload.is_read() ? config.request_bytes() : config.bytes_to_write(payload.get_data_length());
  const Time sent =
      std::max(link.send_down(bytes), kernel.instant(delay) + link.down_.rate().time_for(bytes));
  delay = kernel.delay_until(sent + config.latency);
  link.to_device->b_transport(payload, delay);
  delay = kernel.delay_until(payload.is_read() ? kernel.instant(delay) + config.latency : sent);
  payload.set_dmi_allowed(false);
}

PcieCounters PcieLink::counters() const {
  PcieCounters counters = counters_;
  counters.up_ns = up_.rate().time_for(counters.up_bytes) / 1_ns;
  counters.down_ns = down_.rate().time_for(counters.down_bytes) / 1_ns;
  counters.tag_wait_ns = tag_wait_.nanoseconds();
  counters.credit_wait_ns = credit_wait_.nanoseconds();
  return counters;
}

}  // namespace weft
