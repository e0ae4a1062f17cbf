#include "weft/adapter/adapter.h"

namespace weft {
namespace {

struct Register {
  weft_register_offset offset;
  std::uint32_t bytes;
  bool is_readable;
  bool is_writable;
  bool is_doorbell;
};

constexpr Register kRegisters[] = {
#include "weft/adapter/register_table.inc"
};

const Register* decode(std::uint64_t address, std::uint32_t bytes) {
  if (address % 4 != 0 || bytes % 4 != 0 || bytes == 0) return nullptr;
  for (const Register& row : kRegisters) {
    const std::uint64_t offset = address - row.offset;
    if (offset < row.bytes && bytes <= row.bytes - offset) return &row;
  }
  return nullptr;
}

}  // namespace

Adapter::Adapter(const sc_core::sc_module_name& name, Domain& domain, Nic& nic,
                 const AdapterConfig& config, RoundTrips round_trips)
    : sc_module(name), parts_(domain, nic, config, interrupt), commands_(parts_) {
  if (config.queue_pair_cache == 0 || config.translation_cache == 0 || config.cache_misses == 0 ||
      config.max_reads == 0 || config.page_size < 4_KiB)
    throw ConfigError(
        "an adapter needs a line in each cache, a miss, a read, and pages of at least 4KiB");
  parts_.round_trips = std::move(round_trips);
  registers.bind(*this);
  nic.attach(*this);
}

void Adapter::end_of_elaboration() {
  parts_.domain.stay_in_step_unless_safe(registers.operator->());
  if (interrupt.size() > 0) parts_.domain.stay_in_step();
}

const QueuePair* Adapter::connection_of(std::uint32_t handle) const {
  const auto pair = commands_.qp(handle);
  return pair ? pair->connection() : nullptr;
}

void Adapter::b_transport(tlm::tlm_generic_payload& payload, sc_core::sc_time& delay) {
  if (!is_plain_or_refuse(payload)) return;
  parts_.domain.catch_up();
  payload.set_response_status(
      access(payload, std::max(parts_.domain.kernel().instant(delay), parts_.now()), true));
}

unsigned int Adapter::transport_dbg(tlm::tlm_generic_payload& payload) {
  return access(payload, parts_.domain.kernel().now(), false) == tlm::TLM_OK_RESPONSE
             ? payload.get_data_length()
             : 0;
}

tlm::tlm_response_status Adapter::access(tlm::tlm_generic_payload& payload, Time time,
                                         bool has_effects) {
  const std::span<std::uint8_t> bytes(payload.get_data_ptr(), payload.get_data_length());
  const Register* const row = decode(payload.get_address(), payload.get_data_length());
  if (row == nullptr) return tlm::TLM_ADDRESS_ERROR_RESPONSE;
  const auto offset = static_cast<std::uint32_t>(payload.get_address() - row->offset);
  if (payload.is_read()) {
    if (!row->is_readable) return tlm::TLM_COMMAND_ERROR_RESPONSE;
    for (std::uint32_t done = 0; done < bytes.size(); done += 4) {
      const std::uint32_t word = word_at(row->offset, (offset + done) / 4, time);
      std::memcpy(&bytes[done], &word, sizeof word);
    }
    if (has_effects && row->offset == WEFT_REGISTER_EVENT) parts_.interrupts.take();
  } else if (payload.is_write()) {
    if (row->offset == WEFT_REGISTER_ARGUMENTS) {
      std::copy(bytes.begin(), bytes.end(), arguments_.begin() + offset);
    } else if (!has_effects || (!row->is_writable && !row->is_doorbell)) {
      return tlm::TLM_COMMAND_ERROR_RESPONSE;
    } else if (row->is_writable) {
      run_from_registers(load<std::uint32_t>(bytes));
    } else if (offset != 0 || bytes.size() < sizeof(weft_doorbell)) {
      return tlm::TLM_BURST_ERROR_RESPONSE;
    } else {
      ring(row->offset, bytes, time);
    }
  }
  return tlm::TLM_OK_RESPONSE;
}

void Adapter::run_command(std::uint32_t code, std::span<const std::uint8_t> arguments,
                          Commands::Then then) {
  parts_.domain.catch_up();
  commands_.run(code, arguments, std::move(then));
}

void Adapter::run_from_registers(std::uint32_t code) {
  if (busy_commands_ > 0 && code != WEFT_COMMAND_RESET) return;
  ++busy_commands_;
  commands_.run(code, arguments_, [this](Commands::Reply reply) {
    --busy_commands_;
    reply_ = reply;
  });
}

std::uint32_t Adapter::word_at(weft_register_offset first, std::uint32_t index, Time time) const {
  Nic& nic = parts_.nic;
  const bool has_port = index < nic.nameable_ports();
  switch (first) {
    case WEFT_REGISTER_IDENTITY:
      return WEFT_MAGIC;
    case WEFT_REGISTER_VERSION:
      return WEFT_INTERFACE_VERSION;
    case WEFT_REGISTER_FEATURES:
      return (wire::format(nic.traits().transport.protocol).has_mac_addresses
                  ? WEFT_FEATURE_ETHERNET
                  : 0) |
             (nic.traits().framing != Framing::SelfLocating ? WEFT_FEATURE_PLACES_IN_ORDER : 0);
    case WEFT_REGISTER_PORTS:
      return static_cast<std::uint32_t>(nic.nameable_ports());
    case WEFT_REGISTER_MTU:
      return nic.config().mtu;
    case WEFT_REGISTER_LANES:
      return nic.lanes();
    case WEFT_REGISTER_DATA_LANE:
      return parts_.config.data_lane;
    case WEFT_REGISTER_MAX_READS:
      return parts_.config.max_reads;
    case WEFT_REGISTER_EVENT:
      return parts_.interrupts.oldest();
    case WEFT_REGISTER_CLOCK:
      return static_cast<std::uint32_t>(time / 1_ns >> 32 * index);
    case WEFT_REGISTER_PORT_ADDRESS:
      return has_port ? nic.address(index) : 0;
    case WEFT_REGISTER_PORT_RATE:
      return has_port
                 ? static_cast<std::uint32_t>(nic.port(index).rate().bits_per_second / 1'000'000 *
                                              (nic.port_count() / nic.nameable_ports()))
                 : 0;
    case WEFT_REGISTER_ARGUMENTS:
      return load<std::uint32_t>(std::span(arguments_).subspan(4 * index));
    case WEFT_REGISTER_OUTCOME:
      return busy_commands_ > 0 ? WEFT_OUTCOME_BUSY : reply_.outcome;
    default:
      return busy_commands_ > 0 ? 0 : reply_.result;
  }
}

// The handle is looked up at once, so that a delayed doorbell cannot reach a queue that reuses it.
void Adapter::ring(weft_register_offset doorbell, std::span<const std::uint8_t> bytes, Time time) {
  const auto bell = load<weft_doorbell>(bytes);
  const std::uint32_t count = bell.count;
  if (doorbell == WEFT_REGISTER_ARM_DOORBELL || doorbell == WEFT_REGISTER_SOLICIT_DOORBELL) {
    if (auto ring = commands_.cq(bell.handle))
      parts_.later.add(time, [ring, count, doorbell] {
        ring->arm(count, doorbell == WEFT_REGISTER_SOLICIT_DOORBELL);
      });
    return;
  }
  if (doorbell == WEFT_REGISTER_SRQ_DOORBELL) {
    if (auto queue = commands_.srq(bell.handle))
      parts_.later.add(time, [queue, count] { queue->ring(count); });
    return;
  }
  const auto pair = commands_.qp(bell.handle);
  if (!pair) return;
  if (doorbell == WEFT_REGISTER_RECEIVE_DOORBELL)
    return parts_.later.add(time, [pair, count] { pair->ring_receives(count); });
  pair->expect_sends(count);
  parts_.later.add(time,
                   [pair, count, pushed = std::vector(bytes.begin() + sizeof bell, bytes.end())] {
                     pair->ring_sends(count, pushed);
                   });
}

void Adapter::move(const QueuePair& pair, Locator place, Transfers::Channel channel,
                   std::uint32_t bytes, Transfer transfer) {
  if (QueueContext* const context = context_of(pair)) {
    context->locate(place, channel == Transfers::kWrite, bytes, transfer);
  } else {
    transfer.succeeded = false;
  }
  parts_.transfers.add(channel, std::move(transfer));
}

// The packet stays where it is until the NIC hears that its transfer has ended.
void Adapter::read(const QueuePair& pair, Locator place, Packet& packet) {
  Transfer transfer{
      .data = packet.payload ? packet.payload.fill().data() : nullptr,
      .done = [this](const Transfer& done) { parts_.nic.finish_read(done.succeeded); }};
  const QueueContext* const context = context_of(pair);
  if (parts_.observer != nullptr && context != nullptr && place.space == Locator::Space::SendList &&
      (packet.starts_message() || packet.ends_message())) {
    parts_.observer->on_read(context->handle(), place.key, pair, packet, false);
    transfer.done = [this, handle = context->handle(), place, &pair,
                     &packet](const Transfer& done) {
      if (parts_.observer != nullptr)
        parts_.observer->on_read(handle, place.key, pair, packet, true);
      parts_.nic.finish_read(done.succeeded);
    };
  }
  move(pair, place, Transfers::kRead, packet.payload_bytes, std::move(transfer));
}

void Adapter::write(const QueuePair& pair, Locator place, const Packet& packet) {
  Transfer transfer{
      .data = packet.payload ? const_cast<std::uint8_t*>(packet.payload.bytes().data()) : nullptr,
      .done = [this](const Transfer& done) { parts_.nic.finish_write(done.succeeded); }};
  QueueContext* const context = context_of(pair);
  if (context != nullptr && packet.is_datagram_send()) context->place_grh(packet);
  if (parts_.observer != nullptr && context != nullptr && packet.ends_message()) {
    parts_.observer->on_write(context->handle(), pair, packet, false);
    transfer.done = [this, handle = context->handle(), &pair, &packet](const Transfer& done) {
      if (parts_.observer != nullptr) parts_.observer->on_write(handle, pair, packet, true);
      parts_.nic.finish_write(done.succeeded);
    };
  }
  move(pair, place, Transfers::kWrite, packet.payload_bytes, std::move(transfer));
}

}  // namespace weft
