#include "weft/adapter/wqe.h"

#include "weft/nic/wqe/work_request.h"

namespace weft {
namespace {

using Bytes = std::span<const std::uint8_t>;

weft_status read_segments(Wqe& request, Bytes list, std::uint32_t count, const Wqe::Rules& rules,
                          std::uint32_t access) {
  if (count > list.size() / sizeof(weft_segment)) return WEFT_STATUS_MALFORMED;
  std::uint64_t total = 0;
  for (std::uint32_t index = 0; index < count; ++index) {
    const auto segment = load<weft_segment>(list.subspan(index * sizeof(weft_segment)));
    if (segment.bytes == 0) continue;
    if (!rules.keys.translate(segment, rules.domain, access)) return WEFT_STATUS_LOCAL_PROTECTION;
    request.segments.push_back(segment);
    total += segment.bytes;
  }
  request.bytes = static_cast<std::uint32_t>(std::min<std::uint64_t>(total, kLargestMessage + 1));
  return WEFT_STATUS_OK;
}

bool is_well_formed(const Wqe& request, const Wqe::Rules& rules) {
  const weft_send& head = request.head;
  if (head.opcode < WEFT_OPCODE_SEND ||
      head.opcode > (rules.sends_only ? WEFT_OPCODE_SEND : WEFT_OPCODE_COMPARE_SWAP))
    return false;
  if (rules.writes_only && (head.opcode != WEFT_OPCODE_WRITE || request.has(WEFT_FLAG_IMMEDIATE)))
    return false;
  unsigned allowed = WEFT_FLAG_SIGNALLED | WEFT_FLAG_FENCE | WEFT_FLAG_SOLICITED;
  if (!request.wants_response())
    allowed |= WEFT_FLAG_INLINE | (rules.aggregates ? WEFT_FLAG_WITHHOLD : WEFT_FLAG_IMMEDIATE);
  if (rules.datagrams) allowed |= WEFT_FLAG_SERVICE_LEVEL;
  if ((head.flags & ~allowed) != 0 || request.service_level() >= WEFT_SERVICE_LEVELS) return false;
  const Reduction reduction = request.reduction();
  return !rules.aggregates || (reduction.type <= DataType::Uint64 &&
                               reduction.op <= ReduceOp::Xor && reduction.is_defined());
}

weft_status read_data(Wqe& request, Bytes rest, const Wqe::Rules& rules) {
  if (!request.has(WEFT_FLAG_INLINE))
    return read_segments(request, rest, request.head.count, rules,
                         request.wants_response() ? WEFT_ACCESS_LOCAL_WRITE : 0);
  if (request.head.count > rest.size()) return WEFT_STATUS_MALFORMED;
  request.bytes = request.head.count;
  request.inline_bytes = Payload::allocate(request.bytes);
  if (request.bytes > 0)
    std::memcpy(request.inline_bytes.fill().data(), rest.data(), request.bytes);
  return WEFT_STATUS_OK;
}

}  // namespace

Wqe Wqe::read_send(Bytes entry, const Rules& rules) {
  Wqe request{.head = load<weft_send>(entry)};
  request.status = is_well_formed(request, rules)
                       ? read_data(request, entry.subspan(sizeof(weft_send)), rules)
                       : WEFT_STATUS_MALFORMED;
  const bool fits = request.head.opcode >= WEFT_OPCODE_FETCH_ADD ? request.bytes == 8
                                                                 : request.bytes <= rules.longest;
  if (request.status == WEFT_STATUS_OK && !fits) request.status = WEFT_STATUS_BAD_LENGTH;
  request.has_ended = request.status != WEFT_STATUS_OK;
  return request;
}

Wqe Wqe::read_receive(Bytes entry, const Rules& rules) {
  const auto head = load<weft_receive>(entry);
  Wqe request{.head = {.id = head.id}};
  request.status = head.reserved != 0 ? WEFT_STATUS_MALFORMED
                                      : read_segments(request, entry.subspan(sizeof head),
                                                      head.count, rules, WEFT_ACCESS_LOCAL_WRITE);
  return request;
}

}  // namespace weft
