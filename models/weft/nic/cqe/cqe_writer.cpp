#include "weft/nic/cqe/cqe_writer.h"

#include "weft/nic/context/queue_pair.h"

namespace weft {

void CqeWriter::complete_sends(QueuePair& pair) {
  while (const auto done = pair.sends.retire_before(pair.sender.acknowledged()))
    pair.complete({.id = done->id, .bytes = done->bytes});
  Failure failure = pair.sender.failure();
  if (failure == Failure::None) return;
  while (const auto lost = pair.sends.retire_before(kNoSequence))
    pair.complete({.id = lost->id, .failure = std::exchange(failure, Failure::Flushed)});
}

void CqeWriter::complete_receives(QueuePair& pair) const {
  const std::uint64_t placed = pair.responder.placed;
  if (!parts_.reorder_pool.is_spilling(pair.reorder.pool))
    return complete_receives_before(pair, placed);
  parts_.reorder_pool.after_spills(pair.reorder.pool, [this, &pair, placed] {
    if (!pair.has_failed()) complete_receives_before(pair, placed);
  });
}

void CqeWriter::complete_receives_before(QueuePair& pair, std::uint64_t sequence) const {
  while (pair.reorder.completions > 0) {
    const auto completion = pair.receives.retire_before(sequence);
    if (!completion) break;
    --pair.reorder.completions;
    pair.complete(*completion);
  }
  while (const auto notice = pair.receives.notice_before(sequence))
    parts_.front->on_notice(pair, *notice);
}

void CqeWriter::flush_receives(QueuePair& pair, Failure failure) {
  while (auto completion = pair.receives.retire_before(kNoSequence)) {
    completion->failure = std::exchange(failure, Failure::Flushed);
    pair.complete(*completion);
  }
}

}  // namespace weft
