#include "weft/switch/voq/reassembly.h"

namespace weft {

Reassembly::Reassembly(const CellParts& parts, Protocol protocol)
    : parts_(parts),
      protocol_(protocol),
      streams_(parts.table.group_of_leaf.size()),
      deadlines_(parts.calendar, Phase::Timeout, [this](Stream* stream) { on_deadline(*stream); }) {
}

void Reassembly::add(PacketPtr group) {
  Stream& stream = streams_[parts_.table.leaf_of(group->source)];
  const auto distance = static_cast<std::int32_t>(group->cell.sequence - stream.next);
  if (distance < 0) return finish(std::move(group), false);  // it came after its timeout
  while (static_cast<std::int32_t>(stream.window.size()) <= distance) stream.window.push({});
  ++held_;
  held_bytes_ += group->wire_bytes;
  parts_.counters.reassembly_watermark =
      std::max(parts_.counters.reassembly_watermark, held_bytes_);
  stream.window[distance] = std::move(group);
  drain(stream);
}

void Reassembly::drain(Stream& stream) {
  while (!stream.window.empty() && stream.window.front()) {
    PacketPtr group = stream.window.pop();
    ++stream.next;
    stream.unbroken = std::min(stream.unbroken + 1, 1U << 16);
    stream.stuck_since = kNever;
    --held_;
    held_bytes_ -= group->wire_bytes;
    const bool is_whole = stream.unbroken >= group->cell.groups;
    finish(std::move(group), is_whole);
  }
  if (stream.window.empty() || parts_.config.timeout == 0_ps) return;
  if (stream.stuck_since == kNever) {
    // The timeout starts when the group after the gap arrived, so waits for several gaps overlap.
    std::uint32_t behind = 1;
    while (!stream.window[behind]) ++behind;
    stream.stuck_since = stream.window[behind]->last_byte;
  }
  if (!std::exchange(stream.is_watched, true))
    deadlines_.add(std::max(stream.stuck_since + parts_.config.timeout, deadlines_.now()), &stream);
}

void Reassembly::on_deadline(Stream& stream) {
  stream.is_watched = false;
  if (stream.stuck_since != kNever &&
      deadlines_.now() >= stream.stuck_since + parts_.config.timeout) {
    ++parts_.counters.reassembly_timeouts;
    for (; !stream.window.front(); stream.window.pop()) ++stream.next;
    stream.unbroken = 0;
  }
  drain(stream);
}

void Reassembly::finish(PacketPtr group, bool is_whole) {
  if (group->opcode == Opcode::Cells || !is_whole) {
    ++(group->opcode == Opcode::Cells ? parts_.counters.consumed
                                      : parts_.counters.reassembly_drops);
    return;
  }
  group->lane = group->cell.lane;
  group->wire_bytes = wire::bytes(protocol_, *group);
  parts_.host.send_to_host(std::move(group));
}

}  // namespace weft
