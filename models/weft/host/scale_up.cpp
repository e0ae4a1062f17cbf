#include "weft/host/scale_up.h"

namespace weft {

void access_as_gpu(Memory& memory, tlm::tlm_command command, std::uint64_t address,
                   std::span<std::uint8_t> data) {
  tlm::tlm_generic_payload payload;
  payload.set_command(command);
  payload.set_address(address);
  payload.set_data_ptr(data.data());
  payload.set_data_length(static_cast<unsigned>(data.size()));
  if (memory.transport_dbg(payload) != data.size())
    throw std::out_of_range("a GPU wrote to memory that does not exist");
}

ScaleUpPort::ScaleUpPort(Domain& domain, const ScaleUpConfig& config, std::uint32_t number,
                         Memory* memory, DriverClient& client)
    : config_(config),
      number_(number),
      memory_(memory),
      client_(client),
      burst_bytes_(
          static_cast<std::uint32_t>(64_KiB / config.frame_payload() * config.frame_payload())),
      window_(config.rate.bytes_in(2 * config.latency) + std::uint64_t{2} * burst_bytes_),
      turn_(domain.calendar(), Phase::Transmit, [this] { send(); }),
      arriving_(domain.calendar(), Phase::Receive,
                [this](Burst burst) { on_first_byte(std::move(burst)); }),
      landing_(domain.calendar(), Phase::Software,
               [this](Burst burst) { on_last_byte(std::move(burst)); }),
      receipts_(domain.calendar(), Phase::Software,
                [this](const Receipt& receipt) { on_receipt(receipt); }),
      freed_links_(domain.calendar(), Phase::Software, [this](Peer* peer) {
        peer->has_turn = false;
        offer_turn(*peer);
      }) {
  domain.add_input(config.latency);
}

Time ScaleUpPort::time_for(std::uint32_t bytes) const {
  return std::max(config_.time_for(bytes), 1_ps);
}

void ScaleUpPort::start(ScaleUpPort& peer, const Driver::Write& write) {
  Peer& state = peers_[peer.number_];
  state.port = &peer;
  state.writes.push(write);
  offer_turn(state);
}

void ScaleUpPort::offer_turn(Peer& peer) {
  if (!peer.has_turn && !peer.writes.empty() && peer.in_flight < window_) {
    peer.has_turn = true;
    turns_.push(&peer);
  }
  if (!turns_.empty()) turn_.no_later_than(std::max(turn_.now(), sends_at_));
}

void ScaleUpPort::send() {
  Peer& peer = *turns_.pop();
  Driver::Write& write = peer.writes.front();
  const auto bytes = static_cast<std::uint32_t>(std::min<std::uint64_t>(write.bytes, burst_bytes_));
  Burst burst{this, write.address, bytes, write.tag};
  access(tlm::TLM_READ_COMMAND, burst);
  burst.address = write.remote_address.value_or(write.address);
  burst.request_bytes = write.advance(bytes);
  if (write.bytes == 0) burst.ends = peer.writes.pop().token;

  peer.in_flight += bytes;
  sends_at_ = turn_.now() + time_for(bytes);
  // One link of a mesh takes so much longer than all of them would.
  const Time longer = time_for(bytes) * (std::max(config_.mesh_links, 1U) - 1);
  peer.has_turn = longer > 0_ps;
  if (peer.has_turn) freed_links_.add(sends_at_ + longer, &peer);
  peer.port->arriving_.add_ranked(turn_.now() + longer + config_.latency, number_,
                                  std::move(burst));
  offer_turn(peer);
}

void ScaleUpPort::on_first_byte(Burst burst) {
  receives_at_ = std::max(receives_at_, arriving_.now()) + time_for(burst.bytes);
  landing_.add(receives_at_, std::move(burst));
}

void ScaleUpPort::on_last_byte(Burst burst) {
  access(tlm::TLM_WRITE_COMMAND, burst);
  delivered_bytes_ += burst.bytes - burst.request_bytes;
  burst.sender->receipts_.add_ranked(landing_.now() + config_.latency, number_,
                                     {number_, burst.bytes, burst.ends});
  if (burst.tag) client_.on_arrived(*burst.tag, burst.bytes);
}

void ScaleUpPort::on_receipt(const Receipt& receipt) {
  Peer& peer = peers_.at(receipt.receiver);
  peer.in_flight -= receipt.bytes;
  offer_turn(peer);
  if (receipt.ends) client_.on_done(*receipt.ends, Failure::None);
}

void ScaleUpPort::access(tlm::tlm_command command, Burst& burst) const {
  if (memory_ == nullptr || burst.bytes == 0) return;
  burst.data.resize(burst.bytes);
  access_as_gpu(*memory_, command, burst.address, burst.data);
}

}  // namespace weft
