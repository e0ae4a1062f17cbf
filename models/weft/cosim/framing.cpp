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
  if (beat.header != expected.bits()) {
    throw ProtocolError(fmt::format("{}: the RTL gave header {:08x} in segment {}, not {:08x}",
                                    owner_, beat.header, sequence, expected.bits()));
  }
  if (const SlotLedger::Slot& slot = ledger_[sequence]; slot.has_data) {
    if (offset_ == 0) data_ = Payload::allocate(slot.bytes);
    std::copy_n(beat.data, expected.bytes, data_.fill().data() + offset_);
  }
  offset_ = expected.last ? 0 : offset_ + expected.bytes;
  return expected.last;
}

}  // namespace weft
