#include "weft/adapter/wqe.h"

#include "weft/nic/wqe/work_request.h"
#include "weft/packet/checksums.h"

namespace weft {
namespace {

weft_status read_segments(Wqe& wqe, ByteView list, std::uint32_t count, const Wqe::Rules& rules,
                          std::uint32_t access) {
  if (count > list.size() / sizeof(weft_segment)) return WEFT_STATUS_MALFORMED;
  std::uint64_t total = 0;
  for (std::uint32_t index = 0; index < count; ++index) {
    const auto segment = load<weft_segment>(list.subspan(index * sizeof(weft_segment)));
    if (segment.bytes == 0) continue;
    if (!rules.keys.translate(segment, rules.domain, access)) return WEFT_STATUS_LOCAL_PROTECTION;
    wqe.segments.push_back(segment);
    total += segment.bytes;
  }
  wqe.bytes = static_cast<std::uint32_t>(std::min<std::uint64_t>(total, kLargestMessage + 1));
  return WEFT_STATUS_OK;
}

bool is_well_formed(const Wqe& wqe, const Wqe::Rules& rules) {
  const weft_send& head = wqe.head;
  if (head.opcode < WEFT_OPCODE_SEND || head.opcode > rules.last_opcode) return false;
  if (rules.writes_only && (head.opcode != WEFT_OPCODE_WRITE || wqe.has(WEFT_FLAG_IMMEDIATE)))
    return false;
  unsigned allowed = WEFT_FLAG_SIGNALLED | WEFT_FLAG_FENCE | WEFT_FLAG_SOLICITED;
  if (!wqe.wants_response())
    allowed |= WEFT_FLAG_INLINE | (rules.aggregates ? WEFT_FLAG_WITHHOLD : WEFT_FLAG_IMMEDIATE);
  if (rules.datagrams) allowed |= WEFT_FLAG_SERVICE_LEVEL | WEFT_FLAG_GLOBAL;
  if ((head.flags & ~allowed) != 0 || wqe.service_level() >= WEFT_SERVICE_LEVELS) return false;
  const Reduction reduction = wqe.reduction();
  return !rules.aggregates || (reduction.type <= DataType::Uint64 &&
                               reduction.op <= ReduceOp::Xor && reduction.is_defined());
}

weft_status read_data(Wqe& wqe, ByteView rest, const Wqe::Rules& rules) {
  if (!wqe.has(WEFT_FLAG_INLINE))
    return read_segments(wqe, rest, wqe.head.count, rules,
                         wqe.wants_response() ? WEFT_ACCESS_LOCAL_WRITE : 0);
  if (wqe.head.count > rest.size()) return WEFT_STATUS_MALFORMED;
  wqe.bytes = wqe.head.count;
  wqe.inline_bytes = Payload::allocate(wqe.bytes);
  if (wqe.bytes > 0) std::memcpy(wqe.inline_bytes.fill().data(), rest.data(), wqe.bytes);
  return WEFT_STATUS_OK;
}

}  // namespace

Wqe Wqe::read_send(ByteView entry, const Rules& rules) {
  Wqe wqe{.head = load<weft_send>(entry)};
  wqe.status = is_well_formed(wqe, rules) ? read_data(wqe, entry.subspan(sizeof(weft_send)), rules)
                                          : WEFT_STATUS_MALFORMED;
  const bool fits =
      wqe.head.opcode >= WEFT_OPCODE_FETCH_ADD ? wqe.bytes == 8 : wqe.bytes <= rules.max_bytes;
  if (wqe.status == WEFT_STATUS_OK && !fits) wqe.status = WEFT_STATUS_BAD_LENGTH;
  wqe.has_ended = wqe.status != WEFT_STATUS_OK;
  return wqe;
}

Wqe Wqe::read_receive(ByteView entry, const Rules& rules) {
  const auto head = load<weft_receive>(entry);
  Wqe wqe{.head = {.id = head.id}};
  wqe.status = head.reserved != 0 ? WEFT_STATUS_MALFORMED
                                  : read_segments(wqe, entry.subspan(sizeof head), head.count,
                                                  rules, WEFT_ACCESS_LOCAL_WRITE);
  return wqe;
}

}  // namespace weft
