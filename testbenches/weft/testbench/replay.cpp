#include "weft/testbench/replay.h"

#include <fmt/format.h>

#include <ranges>

#include "weft/testbench/header_fields.h"

namespace weft::testbench {

Replay::Replay(const RtlDesign& design, const Recording& recording, const BenchOptions& options)
    : recording_(recording),
      check_cycles_(options.check_cycles),
      senders_(recording.engine.children, std::vector<Sender>(recording.engine.trees)),
      receivers_(recording.engine.trees) {
  const std::uint32_t children = recording.engine.children;
  shape_ = recording.engine.trees > 1 ? shared_bench_.emplace(design, children, options).shape()
                                      : bench_.emplace(design, children, options).shape();
  for (const RecordedSegment& operand : recording.operands)
    senders_.at(operand.segment.child).at(operand.segment.tree).segments.push_back(&operand);
  for (const RecordedSegment& result : recording.results)
    receivers_.at(result.segment.tree).segments.push_back(&result);
}

SharedOutputs Replay::step(const SharedInputs& inputs) {
  if (shared_bench_) return shared_bench_->step(inputs);
  Inputs of_one_tree;
  for (const SharedInputs::Offer& offer : inputs.operands)
    of_one_tree.operands.push_back(offer.beat);
  bench_->step(of_one_tree, true);
  SharedOutputs outputs{.result = bench_->ports().out.result};
  for (std::uint32_t child = 0; child < senders_.size(); ++child)
    outputs.taken.push_back(bench_->ports().operand_moves(child));
  return outputs;
}

void Replay::run() {
  SharedInputs inputs{.operands = std::vector<SharedInputs::Offer>(senders_.size())};
  for (std::uint64_t quiet_cycles = 0;; ++edge_) {
    if (quiet_cycles > shape_.timeout) {
      const std::optional<std::uint64_t> start = next_start();
      if (!start) break;
      edge_ = std::max(edge_, *start);
    }
    for (std::uint32_t child = 0; child < senders_.size(); ++child) {
      inputs.operands[child] = offer(child);
    }
    const SharedOutputs outputs = step(inputs);
    if (outputs.result) compare(receivers_.at(outputs.tree), *outputs.result);
    quiet_cycles = outputs.result ? 0 : quiet_cycles + 1;
    for (std::uint32_t child = 0; child < senders_.size(); ++child) {
      if (!outputs.taken[child]) continue;
      move_on(senders_[child][inputs.operands[child].tree]);
      quiet_cycles = 0;
    }
  }
  if (results_ < recording_.results.size()) {
    throw CheckFailure(fmt::format("leftovers: the design gave {} of the {} recorded results",
                                   results_, recording_.results.size()));
  }
}

// The oldest that there is room for, so that a tree whose smaller buffer is full holds up no other.
SharedInputs::Offer Replay::offer(std::uint32_t child) {
  SharedInputs::Offer oldest;
  std::int64_t its_edge = INT64_MAX;
  for (std::uint32_t tree = 0; tree < receivers_.size(); ++tree) {
    Sender& sender = senders_[child][tree];
    const PortBeat* const beat = beat_of(sender);
    if (beat == nullptr || sender.segments.front()->cycle >= its_edge) continue;
    if (shared_bench_ && !shared_bench_->operand_ready(child, tree)) continue;
    oldest = {beat, tree};
    its_edge = sender.segments.front()->cycle;
  }
  return oldest;
}

const PortBeat* Replay::beat_of(Sender& sender) const {
  if (sender.segments.empty()) return nullptr;
  const auto& [first_edge, segment] = *sender.segments.front();
  if (sender.beat) return &*sender.beat;
  if (edge_ < std::uint64_t(first_edge)) return nullptr;

  const std::uint32_t width = shape_.width;
  const std::uint32_t bytes = std::min(width, segment.bytes - sender.offset);
  const BeatHeader header{.reduction = segment.reduction,
                          .bytes = bytes,
                          .last = sender.offset + bytes == segment.bytes,
                          .error = segment.error,
                          .tag = std::uint32_t(segment.sequence % BeatHeader::kTags)};
  sender.beat = {header.bits(), Bytes(width)};
  if (segment.data) {
    std::copy_n(&segment.data.bytes()[sender.offset], bytes, sender.beat->data.begin());
  }
  if (sender.offset == segment.damaged_beat * width) sender.beat->bit_errors = segment.bit_errors;
  return &*sender.beat;
}

void Replay::move_on(Sender& sender) const {
  sender.beat.reset();
  sender.offset += shape_.width;
  if (sender.offset < sender.segments.front()->segment.bytes) return;
  sender.offset = 0;
  sender.segments.pop_front();
}

std::optional<std::uint64_t> Replay::next_start() const {
  std::optional<std::uint64_t> start;
  for (const Sender& sender : senders_ | std::views::join) {
    if (sender.beat || sender.segments.empty()) continue;
    start = std::min<std::uint64_t>(start.value_or(UINT64_MAX), sender.segments.front()->cycle);
  }
  return start;
}

// The scoreboard has passed the beat, so it is an error only in a segment that was recorded as one.
void Replay::compare(Receiver& receiver, const PortBeat& beat) {
  if (receiver.segments.empty()) return;  // the run stopped before this one
  const auto& [last_edge, segment] = *receiver.segments.front();
  const std::uint32_t bytes = std::min(shape_.width, segment.bytes - receiver.offset);
  for (std::uint32_t index = 0; segment.data && !segment.error && index < bytes; ++index) {
    const std::uint8_t recorded = segment.data.bytes()[receiver.offset + index];
    if (beat.data[index] == recorded) continue;
    throw CheckFailure(
        fmt::format("recorded bits: byte {} of segment {} is {:02x}, and was recorded as {:02x}",
                    receiver.offset + index, segment.sequence, beat.data[index], recorded));
  }
  receiver.offset += bytes;
  if (receiver.offset < segment.bytes) return;
  if (check_cycles_ && edge_ != std::uint64_t(last_edge)) {
    throw CheckFailure(fmt::format("recorded cycle: segment {} left at {}, and was recorded at {}",
                                   segment.sequence, edge_, last_edge));
  }
  receiver.offset = 0;
  receiver.segments.pop_front();
  ++results_;
}

}  // namespace weft::testbench
