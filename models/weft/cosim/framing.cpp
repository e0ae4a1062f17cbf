#include "weft/cosim/framing.h"

#include <fmt/format.h>

#include <algorithm>

#include "weft/core/error.h"

namespace weft {

BeatHeader header_at(const SlotLedger& ledger, std::uint64_t sequence, std::uint32_t offset,
                     std::uint32_t width) {
  const SlotLedger::Slot& slot = ledger[sequence];
  const std::uint32_t left = slot.bytes - offset;
  return {.reduction = slot.reduction,
          .bytes = std::min(left, width),
          .last = left <= width,
          .tag = static_cast<std::uint32_t>(sequence % BeatHeader::kTags)};
}

bool ResultCollector::collect(const Beat& beat) {
  if (ledger_.in_use() == 0)
    throw ProtocolError(fmt::format("{}: the RTL gave a result that nothing asked for", owner_));
  const std::uint64_t sequence = ledger_.oldest();
  const BeatHeader expected = header_at(ledger_, sequence, offset_, width_);
  const SlotLedger::Slot& slot = ledger_[sequence];
  // Every child's header may have had a double error, so the rest of that means nothing either.
  const bool is_error = slot.is_lost && (beat.header & BeatHeader::kError) != 0;
  if (!is_error && beat.header != expected.bits()) {
    throw ProtocolError(fmt::format("{}: the RTL gave header {:08x} in segment {}, not {:08x}",
                                    owner_, beat.header, sequence, expected.bits()));
  }
  if (slot.has_data) {
    if (offset_ == 0) result_.data = Payload::allocate(slot.bytes);
    std::copy_n(beat.data, expected.bytes, result_.data.fill().data() + offset_);
  }
  result_.tree = beat.tree;
  result_.error |= is_error;
  result_.status |= beat.status;
  offset_ = expected.last ? 0 : offset_ + expected.bytes;
  if (!expected.last || !slot.is_lost) return expected.last;
  if (!result_.error) {
    throw ProtocolError(fmt::format("{}: the RTL gave segment {} as data, but an operand was lost",
                                    owner_, sequence));
  }
  if (slot.has_data) std::ranges::fill(result_.data.fill(), 0);
  return true;
}

}  // namespace weft
