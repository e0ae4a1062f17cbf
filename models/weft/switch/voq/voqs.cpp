#include "weft/switch/voq/voqs.h"

#include "weft/packet/wire.h"

namespace weft {
namespace {

// Enough to keep a fabric port busy. Beyond it, packets stay in the queues of their destinations.
constexpr std::uint64_t kBytesForEachFabricPort = 32_KiB;
constexpr std::uint32_t kMaxCreditTimeouts = 16;

std::uint32_t cost_of(const Packet& packet) { return packet.wire_bytes + wire::kEthernetGap; }

}  // namespace

Voqs::Voqs(const CellParts& parts, std::size_t fabric_ports)
    : parts_(parts),
      next_sequence_(parts.table.group_of_leaf.size()),
      max_in_fabric_ports_(std::max<std::size_t>(fabric_ports, 1) * kBytesForEachFabricPort),
      turn_(parts.calendar, Phase::Software, [this] { pump(); }),
      deadlines_(parts.calendar, Phase::Timeout, [this](Queue* queue) { on_deadline(*queue); }) {}

void Voqs::add(PacketPtr packet) {
  std::unique_ptr<Queue>& queue = queues_[{packet->destination, packet->lane}];
  if (!queue)
    queue = std::make_unique<Queue>(Queue{packet->destination, packet->source, packet->lane});
  queue->added += cost_of(*packet);
  queue->on_chip_bytes += packet->wire_bytes;
  queue->on_chip.push(std::move(packet));
  update(*queue);
}

void Voqs::on_credit(const Packet& credit) {
  const auto found = queues_.find({credit.source, credit.cell.lane});
  if (found == queues_.end()) return;
  Queue& queue = *found->second;
  queue.given += std::max(static_cast<std::int32_t>(credit.cell.sequence - queue.given), 0);
  queue.timeouts = 0;
  update(queue);
}

// A packet may start while any credit is left. What it uses beyond that is taken from the next one.
void Voqs::update(Queue& queue) {
  const CellConfig& config = parts_.config;
  const std::uint64_t wanted =
      ceil_div(std::min(queue.added, queue.sent + config.window), config.credit);
  if (wanted > queue.asked) {
    queue.asked = wanted;
    request(queue, false);
  }
  if (queue.sent == queue.added) return;
  if (queue.sent < queue.given * config.credit) {
    if (!std::exchange(queue.is_ready, true)) ready_.push(&queue);
  } else if (config.timeout > 0_ps && !std::exchange(queue.is_watched, true)) {
    deadlines_.add(turn_.now() + config.timeout, &queue);
  }
  if (queue.on_chip_bytes > config.spill_threshold && !std::exchange(queue.is_spilling, true))
    spilling_.push(&queue);
  if (!ready_.empty()) turn_.no_later_than(turn_.now());
  if (!spilling_.empty()) turn_.no_later_than(std::max(turn_.now(), memory_free_at_));
}

void Voqs::request(const Queue& queue, bool again) const {
  PacketPtr packet = parts_.make(Opcode::CellRequest, queue.reply_to, queue.destination,
                                 {static_cast<std::uint32_t>(queue.asked), 0, queue.lane});
  packet->resent = again;
  parts_.host.send_control(std::move(packet));
}

// The credit watchdog: it asks again, and in the end empties a queue whose port is out of reach.
void Voqs::on_deadline(Queue& queue) {
  queue.is_watched = false;
  if (queue.sent == queue.added || queue.is_ready) return;
  if (++queue.timeouts > kMaxCreditTimeouts) {
    for (; queue.sent < queue.added; ++parts_.counters.watchdog_drops)
      queue.added -= cost_of(*pop(queue));
    queue.timeouts = 0;
  } else if (queue.timeouts > 1) {
    request(queue, true);
  }
  update(queue);
}

void Voqs::on_cells_sent(std::uint32_t bytes) {
  in_fabric_ports_ -= bytes;
  if (!ready_.empty() || !reading_.empty()) turn_.no_later_than(turn_.now());
}

void Voqs::pump() {
  use_memory();
  while (!ready_.empty() && in_fabric_ports_ < max_in_fabric_ports_) {
    Queue& queue = *ready_.pop();
    queue.deep.empty() ? send(queue) : reading_.push(&queue);
  }
  use_memory();
}

// Reads go first, as credits have been spent on them.
void Voqs::use_memory() {
  const auto can_read = [this] {
    return !reading_.empty() && in_fabric_ports_ < max_in_fabric_ports_;
  };
  while (can_read() || !spilling_.empty()) {
    if (turn_.now() < memory_free_at_) return turn_.no_later_than(memory_free_at_);
    if (!can_read()) {
      spill(*spilling_.pop());
      continue;
    }
    Queue& queue = *reading_.pop();
    memory_free_at_ = turn_.now() + parts_.config.deep_rate.time_for(queue.deep.front().wire_bytes);
    send(queue);
  }
}

void Voqs::spill(Queue& queue) {
  const CellConfig& config = parts_.config;
  queue.is_spilling = queue.on_chip_bytes > config.spill_threshold &&
                      deep_bytes_ + queue.on_chip.front().wire_bytes <= config.deep_buffer;
  if (!queue.is_spilling) return;
  PacketPtr packet = queue.on_chip.pop();
  parts_.host.release(*packet);
  queue.on_chip_bytes -= packet->wire_bytes;
  deep_bytes_ += packet->wire_bytes;
  parts_.counters.spilled_bytes += packet->wire_bytes;
  parts_.counters.deep_watermark = std::max(parts_.counters.deep_watermark, deep_bytes_);
  memory_free_at_ = turn_.now() + config.deep_rate.time_for(packet->wire_bytes);
  queue.deep.push(std::move(packet));
  spilling_.push(&queue);
}

PacketPtr Voqs::pop(Queue& queue) {
  const bool is_deep = !queue.deep.empty();
  PacketPtr packet = (is_deep ? queue.deep : queue.on_chip).pop();
  (is_deep ? deep_bytes_ : queue.on_chip_bytes) -= packet->wire_bytes;
  parts_.host.release(*packet);
  return packet;
}

void Voqs::send(Queue& queue) {
  PacketPtr packet = pop(queue);
  queue.sent += cost_of(*packet);
  queue.is_ready = false;
  parts_.host.signal_congestion(*packet, queue.added - queue.sent);
  if (parts_.table.leaf_of(queue.destination) == parts_.table.own_leaf) {
    parts_.host.send_to_host(std::move(packet));
  } else {
    cut_into_cells(std::move(packet));
  }
  update(queue);
}

// The packet itself travels as its last group of cells.
void Voqs::cut_into_cells(PacketPtr packet) {
  const CellConfig& config = parts_.config;
  std::uint32_t& sequence = next_sequence_[parts_.table.leaf_of(packet->destination)];
  const std::uint32_t group_payload = config.group * config.payload;
  const auto groups = static_cast<std::uint16_t>(ceil_div(packet->wire_bytes, group_payload));
  const auto launch = [&](PacketPtr group, std::uint32_t bytes) {
    const std::uint64_t cells = ceil_div(bytes, config.payload);
    parts_.counters.cells += cells;
    group->cell = {sequence++, groups, group->lane};
    group->lane = kCellLane;
    group->wire_bytes = static_cast<std::uint16_t>(bytes + cells * config.header);
    in_fabric_ports_ += group->wire_bytes;
    parts_.host.send_to_fabric(std::move(group));
  };
  std::uint32_t left = packet->wire_bytes;
  for (; left > group_payload; left -= group_payload)
    launch(parts_.make(Opcode::Cells, packet->source, packet->destination, {}), group_payload);
  launch(std::move(packet), left);
}

std::uint64_t Voqs::packets_held() const {
  std::uint64_t count = 0;
  for (const auto& [key, queue] : queues_) count += queue->deep.count() + queue->on_chip.count();
  return count;
}

}  // namespace weft
