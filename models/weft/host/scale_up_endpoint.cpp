#include "weft/host/scale_up_endpoint.h"

#include <cstring>

#include "weft/switch/egress/egress_queues.h"

namespace weft {
namespace {

// Frames have no use for these two fields of a packet.
constexpr auto kSequence = &Packet::remote_address;
constexpr auto kAnswered = &Packet::selective;

constexpr std::uint32_t kMaxPieces = 256;
constexpr std::uint64_t kMaxPieceBytes = 1_GiB;  // for loads with no header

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

void ScaleUpEndpoint::start(Address peer, const Driver::Write& write, bool is_read) {
  Peer& state = peer_at(peer);
  state.transfers.push({write, is_read ? Kind::Load : Kind::Store});
  if (is_read) state.reads.push(write.token);
  offer_turn(state);
}

void ScaleUpEndpoint::offer_turn(Peer& peer) {
  if ((!peer.transfers.empty() || peer.is_owed_answer) && !std::exchange(peer.has_turn, true))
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
    if (!peer.transfers.empty()) pack(peer, *frame);
    frame->wire_bytes = std::max<std::uint16_t>(frame->wire_bytes, 1);
    peer.is_owed_answer = false;
    peer.has_turn = !peer.transfers.empty();
    if (peer.has_turn) turns_.push(&peer);
    idle_.pop()->send(std::move(frame));
  }
}

void ScaleUpEndpoint::pack(Peer& peer, Packet& frame) {
  std::uint32_t packed = 0;
  contents_.clear();
  for (std::uint32_t pieces = 0; !peer.transfers.empty() && pieces < kMaxPieces; ++pieces) {
    Transfer& next = peer.transfers.front();
    const bool has_data = next.kind != Kind::Load;
    const auto size_of = [&](std::uint64_t bytes) {
      return (has_data ? bytes : 0) +
             std::max<std::uint64_t>(ceil_div(bytes, config_.packet), 1) * config_.header;
    };
    const std::uint64_t whole = std::max<std::uint64_t>(size_of(config_.packet), 1);
    const std::uint64_t room = pieces == 0 ? std::max<std::uint64_t>(config_.frame, whole)
                                           : config_.frame - std::min(packed, config_.frame);
    const bool ends = next.bytes <= kMaxPieceBytes && size_of(next.bytes) <= room;
    const auto bytes = static_cast<std::uint32_t>(
        ends ? next.bytes : std::min(room / whole * config_.packet, next.bytes));
    if (!ends && bytes == 0) break;

    const std::uint64_t source = next.address;
    Piece piece{next.remote_address.value_or(source), bytes, next.tag, next.kind,
                ends && next.is_last};
    piece.request_bytes = next.advance(bytes);
    const std::uint32_t carried = memory_ != nullptr && has_data ? bytes : 0;
    const std::size_t start = contents_.size();
    contents_.resize(start + sizeof piece + carried);
    std::memcpy(&contents_[start], &piece, sizeof piece);
    if (carried > 0)
      access_as_gpu(*memory_, tlm::TLM_READ_COMMAND, source, std::span(contents_).last(bytes));
    packed += static_cast<std::uint32_t>(size_of(bytes));
    if (!ends) continue;
    if (next.kind == Kind::Store) peer.unanswered.push({peer.sent, next.token});
    peer.transfers.pop();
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
    if (piece.kind == Kind::Load) {
      peer.transfers.push(
          {{.address = piece.address, .bytes = piece.bytes}, Kind::Response, piece.is_last});
      continue;
    }
    if (memory_ != nullptr && piece.bytes > 0) {
      data_.assign(rest.begin(), rest.begin() + piece.bytes);
      access_as_gpu(*memory_, tlm::TLM_WRITE_COMMAND, piece.address, data_);
      rest = rest.subspan(piece.bytes);
    }
    delivered_bytes_ += piece.bytes - piece.request_bytes;
    peer.is_owed_answer |= piece.is_last && piece.kind == Kind::Store;
    if (piece.is_last && piece.kind == Kind::Response)
      client_.on_done(peer.reads.pop(), Failure::None);
    if (piece.tag) client_.on_arrived(*piece.tag, piece.bytes);
  }
}

}  // namespace weft
