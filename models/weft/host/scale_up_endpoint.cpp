#include "weft/host/scale_up_endpoint.h"

#include <cstring>

#include "weft/switch/egress/egress_queues.h"

namespace weft {
namespace {

// Frames have no use for these two fields of a packet.
constexpr auto kSequence = &Packet::remote_address;
constexpr auto kAnswered = &Packet::selective;

constexpr std::uint32_t kMaxPieces = 256;

}  // namespace

ScaleUpEndpoint::ScaleUpEndpoint(const sc_core::sc_module_name& name, Domain& domain,
                                 const ScaleUpConfig& config, Address address,
                                 const std::vector<PortConfig>& links, Memory* memory,
                                 DriverClient& client)
    : sc_module(name),
      config_(config),
      address_(address),
      memory_(memory),
      client_(client),
      turn_(domain.calendar(), Phase::Transmit, [this] { send(); }) {
  constexpr Intake kAtLastByte{Clock(Frequency{kPicosPerSecond}), 0_ps, true};
  PortOwner& owner = *this;
  for (const PortConfig& link : links) {
    const auto index = static_cast<std::uint16_t>(ports_.size());
    ports_.push_back(std::make_unique<LinkPort>(
        ("port" + std::to_string(index)).c_str(), domain, owner, index, link, kAtLastByte,
        std::make_unique<EgressQueues>(link, domain.calendar())));
    idle_.push(ports_.back().get());
  }
}

ScaleUpEndpoint::Peer& ScaleUpEndpoint::peer_at(Address address) {
  Peer& peer = peers_[address];
  peer.address = address;
  return peer;
}

void ScaleUpEndpoint::start(Address peer, const Driver::Write& write) {
  Peer& state = peer_at(peer);
  state.writes.push(write);
  offer_turn(state);
}

void ScaleUpEndpoint::offer_turn(Peer& peer) {
  if ((!peer.writes.empty() || peer.is_owed_answer) && !std::exchange(peer.has_turn, true))
    turns_.push(&peer);
  if (!turns_.empty() && !idle_.empty()) turn_.no_later_than(turn_.now());
}

void ScaleUpEndpoint::on_departure(LinkPort& port, const Departure& /*departure*/) {
  idle_.push(&port);
  if (!turns_.empty()) turn_.no_later_than(turn_.now());
}

void ScaleUpEndpoint::send() {
  while (!turns_.empty() && !idle_.empty()) {
    Peer& peer = *turns_.pop();
    PacketPtr frame = make_packet();
    frame->source = address_;
    frame->destination = peer.address;
    frame->first_byte = frame->last_byte = turn_.now();
    (*frame).*kAnswered = peer.placed;
    frame->wire_bytes = static_cast<std::uint16_t>(config_.frame_header + config_.header);
    if (!peer.writes.empty()) pack(peer, *frame);
    frame->wire_bytes = std::max<std::uint16_t>(frame->wire_bytes, 1);
    peer.is_owed_answer = false;
    peer.has_turn = !peer.writes.empty();
    if (peer.has_turn) turns_.push(&peer);
    idle_.pop()->send(std::move(frame));
  }
}

void ScaleUpEndpoint::pack(Peer& peer, Packet& frame) {
  const std::uint32_t store = config_.packet + config_.header;
  std::uint32_t packed = 0;
  contents_.clear();
  for (std::uint32_t pieces = 0; !peer.writes.empty() && pieces < kMaxPieces; ++pieces) {
    Driver::Write& write = peer.writes.front();
    const auto size_of = [&](std::uint64_t bytes) {
      return bytes + std::max<std::uint64_t>(ceil_div(bytes, config_.packet), 1) * config_.header;
    };
    const std::uint32_t room = pieces == 0 ? std::max(config_.frame, store)
                                           : config_.frame - std::min(packed, config_.frame);
    const bool ends = size_of(write.bytes) <= room;
    const auto bytes = static_cast<std::uint32_t>(
        ends ? write.bytes : std::min<std::uint64_t>(room / store * config_.packet, write.bytes));
    if (!ends && bytes == 0) break;

    const Piece piece{write.remote_address.value_or(write.address), bytes, write.tag, ends};
    const std::size_t start = contents_.size();
    contents_.resize(start + sizeof piece + (memory_ != nullptr ? bytes : 0));
    std::memcpy(&contents_[start], &piece, sizeof piece);
    if (memory_ != nullptr && bytes > 0)
      access_as_gpu(*memory_, tlm::TLM_READ_COMMAND, write.address,
                    std::span(contents_).last(bytes));
    packed += static_cast<std::uint32_t>(size_of(bytes));
    write.address += bytes;
    write.remote_address = piece.address + bytes;
    write.bytes -= bytes;
    if (ends) peer.unanswered.push({peer.sent, peer.writes.pop().token});
  }
  frame.*kSequence = peer.sent++;
  frame.wire_bytes = static_cast<std::uint16_t>(config_.frame_header + packed);
  frame.payload = Payload::allocate(static_cast<std::uint32_t>(contents_.size()));
  std::ranges::copy(contents_, frame.payload.fill().begin());
}

void ScaleUpEndpoint::on_arrival(LinkPort& port) {
  const PacketPtr frame = port.take();
  if (!frame) return;
  port.release(frame->lane, frame->wire_bytes);
  Peer& peer = peer_at(frame->source);
  if (frame->payload) peer.early.emplace((*frame).*kSequence, frame->payload);
  while (!peer.early.empty() && peer.early.begin()->first == peer.placed) {
    ++peer.placed;
    place(peer, peer.early.extract(peer.early.begin()).mapped());
  }
  offer_turn(peer);
  while (!peer.unanswered.empty() && peer.unanswered.front().first < (*frame).*kAnswered)
    client_.on_done(peer.unanswered.pop().second, Failure::None);
}

void ScaleUpEndpoint::place(Peer& peer, const Payload& frame) {
  for (std::span<const std::uint8_t> rest = frame.bytes(); !rest.empty();) {
    Piece piece;
    std::memcpy(&piece, rest.data(), sizeof piece);
    rest = rest.subspan(sizeof piece);
    if (memory_ != nullptr && piece.bytes > 0) {
      data_.assign(rest.begin(), rest.begin() + piece.bytes);
      access_as_gpu(*memory_, tlm::TLM_WRITE_COMMAND, piece.address, data_);
      rest = rest.subspan(piece.bytes);
    }
    delivered_bytes_ += piece.bytes;
    peer.is_owed_answer |= piece.ends_write;
    if (piece.tag) client_.on_arrived(*piece.tag, piece.bytes);
  }
}

}  // namespace weft
