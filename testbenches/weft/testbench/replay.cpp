#include "weft/testbench/replay.h"

#include <fmt/format.h>

#include "weft/testbench/header_fields.h"

namespace weft::testbench {

Replay::Replay(Bench& bench, const Recording& recording, bool check_cycles)
    : bench_(bench),
      recording_(recording),
      check_cycles_(check_cycles),
      senders_(recording.engine.children) {
  for (const RecordedSegment& operand : recording.operands) {
    senders_.at(operand.segment.child).segments.push_back(&operand);
  }
}

void Replay::run() {
  Inputs inputs{.operands = std::vector<const PortBeat*>(senders_.size())};
  for (std::uint64_t quiet_cycles = 0;; ++edge_) {
    if (quiet_cycles > bench_.shape().timeout) {
      const std::optional<std::uint64_t> start = next_start();
      if (!start) break;
      edge_ = std::max(edge_, *start);
    }
    for (std::uint32_t child = 0; child < senders_.size(); ++child) {
      inputs.operands[child] = offer(senders_[child]);
    }
    if (const auto transaction = bench_.step(inputs, true)) compare(transaction->result);
    quiet_cycles = bench_.ports().any_beat_moves() ? 0 : quiet_cycles + 1;
    for (std::uint32_t child = 0; child < senders_.size(); ++child) {
      if (bench_.ports().operand_moves(child)) move_on(senders_[child]);
    }
  }
  if (results_ < recording_.results.size()) {
    throw CheckFailure(fmt::format("leftovers: the design gave {} of the {} recorded results",
                                   results_, recording_.results.size()));
  }
}

const PortBeat* Replay::offer(Sender& sender) const {
  if (sender.beat) return &*sender.beat;
  if (sender.segments.empty()) return nullptr;
  const auto& [first_edge, segment] = *sender.segments.front();
  if (edge_ < std::uint64_t(first_edge)) return nullptr;

  const std::uint32_t width = bench_.shape().width;
  const std::uint32_t bytes = std::min(width, segment.bytes - sender.offset);
  const BeatHeader header{.reduction = segment.reduction,
                          .bytes = bytes,
                          .last = sender.offset + bytes == segment.bytes,
                          .tag = std::uint32_t(segment.sequence % BeatHeader::kTags)};
  sender.beat = {header.bits(), Bytes(width)};
  if (segment.data) {
    std::copy_n(&segment.data.bytes()[sender.offset], bytes, sender.beat->data.begin());
  }
  return &*sender.beat;
}

void Replay::move_on(Sender& sender) const {
  sender.beat.reset();
  sender.offset += bench_.shape().width;
  if (sender.offset < sender.segments.front()->segment.bytes) return;
  sender.offset = 0;
  sender.segments.pop_front();
}

std::optional<std::uint64_t> Replay::next_start() const {
  std::optional<std::uint64_t> start;
  for (const Sender& sender : senders_) {
    if (sender.beat || sender.segments.empty()) continue;
    start = std::min<std::uint64_t>(start.value_or(UINT64_MAX), sender.segments.front()->cycle);
  }
  return start;
}

// The scoreboard has passed the header, so the beat lies inside the segment.
void Replay::compare(const PortBeat& beat) {
  if (results_ == recording_.results.size()) return;  // the run stopped before this one
  const auto& [last_edge, segment] = recording_.results[results_];
  for (std::uint32_t index = 0; segment.data && index < kBytesField.of(beat.header); ++index) {
    const std::uint8_t recorded = segment.data.bytes()[result_offset_ + index];
    if (beat.data[index] == recorded) continue;
    throw CheckFailure(
        fmt::format("recorded bits: byte {} of segment {} is {:02x}, and was recorded as {:02x}",
                    result_offset_ + index, segment.sequence, beat.data[index], recorded));
  }
  result_offset_ += kBytesField.of(beat.header);
  if (result_offset_ < segment.bytes) return;
  if (check_cycles_ && edge_ != std::uint64_t(last_edge)) {
    throw CheckFailure(fmt::format("recorded cycle: segment {} left at {}, and was recorded at {}",
                                   segment.sequence, edge_, last_edge));
  }
  result_offset_ = 0;
  ++results_;
}

}  // namespace weft::testbench
