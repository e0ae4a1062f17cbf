#include "weft/packet/wire_frame.h"

#include <fmt/format.h>

#include <algorithm>
#include <boost/endian/conversion.hpp>

#include "weft/core/quantity.h"

namespace weft {
namespace {

using boost::endian::load_big_u16;
using boost::endian::load_little_u16;
using boost::endian::load_little_u32;

constexpr std::size_t kAbsent = FrameLayout::kAbsent;
constexpr std::size_t kIpChecksum = 10;
constexpr std::size_t kTcpChecksum = 16;

/// By opcode.
constexpr std::string_view kPacketNames[] = {"send",
                                             "write",
                                             "write with immediate",
                                             "read response",
                                             "atomic response",
                                             "read request",
                                             "fetch-and-add",
                                             "compare-and-swap",
                                             "ACK",
                                             "CNP",
                                             "probe",
                                             "probe reply",
                                             "credit",
                                             "credit request",
                                             "quality report"};

/// The checksum that belongs at `field` of these bytes.
std::uint16_t checksum_due(ByteView bytes, std::size_t field, std::uint64_t pseudo_header = 0) {
  Bytes cleared(bytes.begin(), bytes.end());
  cleared[field] = cleared[field + 1] = 0;
  return internet_checksum(cleared, pseudo_header);
}

template <class Word>
std::string wrong_sum(std::string_view name, Word found, Word due) {
  return fmt::format("its {0} is {1:0{3}x} and should be {2:0{3}x}", name, found, due,
                     2 * sizeof(Word));
}

std::optional<std::string> check_ip(const FrameLayout& layout, ByteView frame) {
  const ByteView header = frame.subspan(layout.ip, wire::kIpBytes);
  // By the sum, and not by the field, because zero has two forms in ones' complement.
  if (internet_checksum(header) != 0) {
    return wrong_sum("IP checksum", load_big_u16(&header[kIpChecksum]),
                     checksum_due(header, kIpChecksum));
  }
  if (layout.protocol != Protocol::Tcp) return std::nullopt;
  const ByteView segment = frame.subspan(layout.ports, layout.end - layout.ports);
  std::uint64_t pseudo_header = header[9] + segment.size();
  for (std::size_t word = 12; word < header.size(); word += 2)
    pseudo_header += load_big_u16(&header[word]);
  if (internet_checksum(segment, pseudo_header) == 0) return std::nullopt;
  return wrong_sum("TCP checksum", load_big_u16(&segment[kTcpChecksum]),
                   checksum_due(segment, kTcpChecksum, pseudo_header));
}

std::uint32_t crc_due(const FrameLayout& layout, ByteView frame) {
  const ByteView covered = frame.first(layout.crc);
  if (is_uet(layout.protocol)) return uet_crc(covered.subspan(layout.transport));
  return is_ethernet(layout.protocol) ? roce_icrc(covered.subspan(layout.ip))
                                      : infiniband_icrc(covered);
}

}  // namespace

WireFrame::WireFrame(const WireFormat& format, PacketPtr packet)
    : format_(format),
      packet_(std::move(packet)),
      bytes_(encode(format.protocol, *packet_, format.hop)),
      layout_(format.protocol, *packet_, bytes_) {
  if (format.has_fcs) ByteWriter(bytes_).little<wire::kFcsBytes>(ethernet_fcs(bytes_));
}

std::string WireFrame::describe() const {
  const Packet& packet = *packet_;
  std::string text(kPacketNames[static_cast<std::size_t>(packet.opcode)]);
  if (carries_data(packet.opcode)) {
    text = format_.protocol == Protocol::Tcp
               ? fmt::format("TCP segment, sequence number {}", packet.stream_offset + 1)
               : fmt::format("{}, PSN {}", text, packet.psn);
  }
  return text + ", " + count_of(bytes_.size(), "byte");
}

std::size_t WireFrame::distance(ByteView other) const {
  const auto differs = [&](std::size_t offset) {
    return offset >= other.size() || other[offset] != bytes_[offset];
  };
  std::size_t distance = 0;
  for (std::size_t offset = 0; offset < layout_.payload; ++offset)
    distance += !layout_.is_marking(offset) && differs(offset) ? 1 : 0;
  // If a flipped bit gives a frame its neighbour's header, the CRC still tells which one it was.
  for (std::size_t offset = layout_.crc; offset < layout_.end; ++offset) {
    if (differs(offset)) return distance + 2;
  }
  return distance;
}

WireFrame::Reading WireFrame::read(ByteView given) const {
  Reading reading{.packet = copy_packet(*packet_),
                  .is_changed = !std::ranges::equal(given, bytes_)};
  if (given.size() != bytes_.size()) {
    const bool states_its_length = layout_.stated_length(given) + bytes_.size() ==
                                   layout_.stated_length(bytes_) + given.size();
    std::optional<Defect>& defect = states_its_length ? reading.refusal : reading.damage;
    defect = {
        std::min(given.size() - 1, bytes_.size()),
        fmt::format("it came out with {}, and its length field {}", count_of(given.size(), "byte"),
                    states_its_length ? "agrees" : "does not agree")};
  } else if (const std::optional<std::string> cause = find_damage(given)) {
    const std::size_t offset = first_to_blame(given);
    reading.damage = {offset, *cause + "; " + describe_change(offset, given)};
  } else if (reading.is_changed) {
    PacketPtr changed = copy_packet(*packet_);
    take_changes(*changed, given);
    reading.refusal = find_other_change(*changed, given);
    if (!reading.refusal) reading.packet = std::move(changed);
  }
  return reading;
}

// In the order in which a receiver meets them.
std::optional<std::string> WireFrame::find_damage(ByteView given) const {
  const auto differs = [&](std::size_t offset, std::size_t count) {
    return !std::ranges::equal(given.subspan(offset, count),
                               ByteView(bytes_).subspan(offset, count));
  };
  if (!is_ethernet(format_.protocol)) {
    const std::uint16_t found = load_little_u16(&given[layout_.end]);
    const std::uint16_t due = infiniband_vcrc(given.first(layout_.end));
    if (found != due) return wrong_sum("VCRC", found, due);
  } else {
    if (format_.has_fcs) {
      const std::uint32_t found = load_little_u32(&given[layout_.size]);
      const std::uint32_t due = ethernet_fcs(given.first(layout_.size));
      if (found != due) return wrong_sum("FCS", found, due);
    }
    if (differs(0, FrameLayout::kSourceMac)) return "it is not addressed to its receiver";
    if (differs(layout_.ether_type, 2)) return "its EtherType is not the fabric's";
  }
  if (layout_.ip != kAbsent) {
    if (std::optional<std::string> cause = check_ip(layout_, given)) return cause;
  }
  if (layout_.stated_length(given) != layout_.stated_length(bytes_))
    return "its length field is wrong";
  if (layout_.crc == kAbsent) return std::nullopt;
  const std::uint32_t found = load_little_u32(&given[layout_.crc]);
  const std::uint32_t due = crc_due(layout_, given);
  if (found != due) return wrong_sum(layout_.part_at(layout_.crc), found, due);
  return std::nullopt;
}

// A mark is to blame only if nothing else has changed, as when its checksum was forgotten.
std::size_t WireFrame::first_to_blame(ByteView given) const {
  const bool has_good_ip =
      layout_.ip == kAbsent || internet_checksum(given.subspan(layout_.ip, wire::kIpBytes)) == 0;
  for (std::size_t offset = 0; offset < given.size(); ++offset) {
    const bool is_excused = has_good_ip ? layout_.is_marking(offset) : offset == layout_.congestion;
    if (given[offset] != bytes_[offset] && !is_excused) return offset;
  }
  return static_cast<std::size_t>(std::ranges::mismatch(given, bytes_).in1 - given.begin());
}

void WireFrame::take_changes(Packet& packet, ByteView given) const {
  if (layout_.congestion == kAbsent) return;
  const unsigned now = given[layout_.congestion];
  const unsigned before = bytes_[layout_.congestion];
  if (!is_ethernet(format_.protocol)) {
    if (now != before) packet.ecn = (now & 0x80) != 0 ? Ecn::Marked : Ecn::Capable;
  } else {
    constexpr Ecn kByEcnBits[] = {Ecn::NotCapable, Ecn::Capable, Ecn::Capable, Ecn::Marked};
    packet.ecn = kByEcnBits[now & 3];
    packet.lane = static_cast<std::uint8_t>(now >> 5);
    if (format_.protocol != Protocol::Tcp) packet.entropy = load_big_u16(&given[layout_.ports]);
  }
  const ByteView payload = given.subspan(layout_.payload, layout_.payload_end - layout_.payload);
  if (!packet.payload || payload.empty()) return;
  packet.payload = Payload::allocate(packet.payload_bytes);
  std::ranges::copy(payload, packet.payload.fill().begin());
}

// Whatever the changed packet does not encode to is a change that it has not taken.
std::optional<WireFrame::Defect> WireFrame::find_other_change(const Packet& changed,
                                                              ByteView given) const {
  const Bytes held = encode(format_.protocol, changed, format_.hop);
  // Several DSCPs share a priority. Only in a trimmed packet does the rest of the field matter.
  const bool has_any_class =
      is_ethernet(format_.protocol) && layout_.congestion != kAbsent &&
      (!changed.is_trimmed() || given[layout_.congestion] >> 2 == bytes_[layout_.congestion] >> 2);
  const std::size_t tcp_checksum =
      format_.protocol == Protocol::Tcp ? layout_.ports + kTcpChecksum : kAbsent;
  for (std::size_t offset = 0; offset < held.size(); ++offset) {
    if (given[offset] == held[offset] || (has_any_class && layout_.is_marking(offset)) ||
        offset == tcp_checksum || offset == tcp_checksum + 1)
      continue;
    const bool is_payload = offset >= layout_.payload && offset < layout_.payload_end;
    return Defect{offset,
                  describe_change(offset, given) + (is_payload ? ", and sim.payload is off" : "")};
  }
  if (changed.lane == packet_->lane) return std::nullopt;
  if (!format_.fixes_lanes && !changed.is_trimmed() && changed.framing != Framing::Aggregation)
    return std::nullopt;
  return Defect{layout_.congestion,
                fmt::format("its priority went from {} to {}, but credits, trimming or a tree tie "
                            "it to the first",
                            packet_->lane, changed.lane)};
}

std::string WireFrame::describe_change(std::size_t offset, ByteView given) const {
  return fmt::format("byte {} ({}) went in as {:02x} and came out as {:02x}", offset,
                     layout_.part_at(offset), bytes_[offset], given[offset]);
}

}  // namespace weft
