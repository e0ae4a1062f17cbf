#include "weft/adapter/commands.h"

#include <bit>

namespace weft {
namespace {

constexpr std::uint32_t kEveryAccess = WEFT_ACCESS_LOCAL_WRITE | WEFT_ACCESS_REMOTE_WRITE |
                                       WEFT_ACCESS_REMOTE_READ | WEFT_ACCESS_REMOTE_ATOMIC;

bool wraps(std::uint64_t address, std::uint64_t bytes) { return address + bytes < address; }

bool is_ring(std::uint64_t base, std::uint32_t entries, std::uint32_t stride,
             std::uint32_t min_stride) {
  return entries == 0 ||
         (std::has_single_bit(entries) && entries <= WEFT_MOST_REQUESTS &&
          std::has_single_bit(stride) && stride >= min_stride && stride <= WEFT_LARGEST_STRIDE &&
          !wraps(base, std::uint64_t{entries} * stride));
}

bool is_kind(std::uint32_t flags) {
  const std::uint32_t service = flags & ~std::uint32_t{WEFT_KIND_SHARED_RECEIVES};
  return flags == WEFT_KIND_BARE_NOTICES || service == 0 || service == WEFT_KIND_DATAGRAMS ||
         service == WEFT_KIND_UNRELIABLE;
}

}  // namespace

void Commands::run(std::uint32_t code, std::span<const std::uint8_t> arguments, Then then) {
  result_ = 0;
  then_ = std::move(then);
  const weft_outcome outcome = dispatch(code, arguments);
  if (then_) std::exchange(then_, nullptr)({outcome, result_});
}

weft_outcome Commands::dispatch(std::uint32_t code, std::span<const std::uint8_t> arguments) {
  if (code < WEFT_COMMAND_RESET || code > WEFT_COMMAND_DESTROY_SRQ) return WEFT_OUTCOME_BAD_COMMAND;
  if (code == WEFT_COMMAND_RESET) return reset();
  if (parts_.transfers.has_context_memory() == (code == WEFT_COMMAND_OPEN))
    return WEFT_OUTCOME_BAD_STATE;
  const auto handle = load<std::uint32_t>(arguments);
  switch (code) {
    case WEFT_COMMAND_OPEN:
      return open(load<weft_open_command>(arguments));
    case WEFT_COMMAND_REGISTER:
      return add_region(load<weft_region>(arguments));
    case WEFT_COMMAND_DEREGISTER:
      return parts_.keys.remove(handle) ? flush() : WEFT_OUTCOME_BAD_HANDLE;
    case WEFT_COMMAND_CREATE_CQ:
      return create_cq(load<weft_cq_command>(arguments));
    case WEFT_COMMAND_MODERATE_CQ:
      return moderate(load<weft_moderation>(arguments));
    case WEFT_COMMAND_DESTROY_CQ:
      return destroy_cq(handle);
    case WEFT_COMMAND_CREATE_SRQ:
      return create_srq(load<weft_srq_command>(arguments));
    case WEFT_COMMAND_ARM_SRQ:
      if (!srqs_.has(handle)) return WEFT_OUTCOME_BAD_HANDLE;
      srqs_[handle]->arm(load<weft_handle_command>(arguments).value);
      return WEFT_OUTCOME_DONE;
    case WEFT_COMMAND_DESTROY_SRQ:
      return destroy_srq(handle);
    case WEFT_COMMAND_CREATE_QP:
      return create_qp(load<weft_qp_command>(arguments));
    default:
      return qps_.has(handle) ? run_on_qp(code, arguments) : WEFT_OUTCOME_BAD_HANDLE;
  }
}

weft_outcome Commands::run_on_qp(std::uint32_t code, std::span<const std::uint8_t> arguments) {
  const auto [handle, value] = load<weft_handle_command>(arguments);
  QueueContext& pair = *qps_[handle];
  switch (code) {
    case WEFT_COMMAND_SET_ACCESS:
      if ((value & ~kEveryAccess) != 0) return WEFT_OUTCOME_BAD_ARGUMENT;
      pair.set_access(value);
      return WEFT_OUTCOME_DONE;
    case WEFT_COMMAND_CONNECT:
      return pair.connect(load<weft_connection>(arguments));
    case WEFT_COMMAND_START:
      return pair.start(load<weft_sending>(arguments));
    case WEFT_COMMAND_MODIFY_QP:
      return pair.modify(load<weft_modification>(arguments));
    case WEFT_COMMAND_DRAIN_QP:
      return pair.drain(value != 0);
    case WEFT_COMMAND_RESUME_QP:
      return pair.resume(load<weft_sending>(arguments));
    case WEFT_COMMAND_QUERY_QP:
      result_ = pair.state();
      return WEFT_OUTCOME_DONE;
    case WEFT_COMMAND_FAIL_QP:
      pair.fail();
      return WEFT_OUTCOME_DONE;
    case WEFT_COMMAND_RESET_QP:
      pair.close();
      qps_[handle] = pair.renewed();
      return flush();
    default:
      pair.close();
      qps_.remove(handle);
      return flush();
  }
}

weft_outcome Commands::flush() {
  parts_.transfers.flush([then = std::exchange(then_, nullptr)] { then({}); });
  return WEFT_OUTCOME_DONE;
}

weft_outcome Commands::reset() {
  if (!parts_.transfers.has_context_memory()) return WEFT_OUTCOME_DONE;
  for (const auto& pair : qps_.places()) {
    if (pair) pair->close();
  }
  for (const auto& ring : cqs_.places()) {
    if (ring) ring->close();
  }
  for (const auto& queue : srqs_.places()) {
    if (queue) queue->close();
  }
  srqs_ = {};
  qps_ = {};
  cqs_ = {};
  parts_.keys.clear();
  parts_.interrupts.reset(0);
  flush();
  parts_.transfers.set_context_memory(0, 0);
  return WEFT_OUTCOME_DONE;
}

weft_outcome Commands::open(const weft_open_command& command) {
  if (command.context_bytes < 4_KiB || wraps(command.contexts, command.context_bytes))
    return WEFT_OUTCOME_BAD_ARGUMENT;
  parts_.transfers.set_context_memory(command.contexts, command.context_bytes);
  parts_.interrupts.reset(command.interrupts);
  return WEFT_OUTCOME_DONE;
}

weft_outcome Commands::add_region(const weft_region& region) {
  if (region.bytes == 0 || wraps(region.address, region.bytes) ||
      wraps(region.bus_address, region.bytes) || (region.access & ~kEveryAccess) != 0)
    return WEFT_OUTCOME_BAD_ARGUMENT;
  const auto key = parts_.keys.add(region);
  result_ = key.value_or(0);
  return key ? WEFT_OUTCOME_DONE : WEFT_OUTCOME_NO_ROOM;
}

weft_outcome Commands::create_cq(const weft_cq_command& command) {
  if (!std::has_single_bit(command.entries) || command.entries > WEFT_MOST_COMPLETIONS ||
      wraps(command.ring, command.entries * sizeof(weft_completion)))
    return WEFT_OUTCOME_BAD_ARGUMENT;
  const auto handle = cqs_.claim();
  if (!handle) return WEFT_OUTCOME_NO_ROOM;
  result_ = *handle;
  cqs_[*handle] = std::make_shared<CqeRing>(parts_, *handle, command, [this, own = *handle] {
    for (const auto& pair : qps_.places()) {
      if (pair && pair->completes_into(*cqs_[own])) pair->fail(WEFT_EVENT_QP_FATAL);
    }
  });
  return WEFT_OUTCOME_DONE;
}

weft_outcome Commands::moderate(const weft_moderation& moderation) {
  if (!cqs_.has(moderation.handle)) return WEFT_OUTCOME_BAD_HANDLE;
  if (moderation.count > 1 && moderation.period_ns == 0) return WEFT_OUTCOME_BAD_ARGUMENT;
  cqs_[moderation.handle]->moderate(moderation);
  return WEFT_OUTCOME_DONE;
}

weft_outcome Commands::destroy_cq(std::uint32_t handle) {
  if (!cqs_.has(handle)) return WEFT_OUTCOME_BAD_HANDLE;
  if (cqs_[handle]->users > 0) return WEFT_OUTCOME_IN_USE;
  cqs_[handle]->close();
  cqs_.remove(handle);
  return flush();
}

weft_outcome Commands::create_srq(const weft_srq_command& command) {
  if (command.entries == 0 || !is_ring(command.ring, command.entries, command.stride, 32))
    return WEFT_OUTCOME_BAD_ARGUMENT;
  const auto handle = srqs_.claim();
  if (!handle) return WEFT_OUTCOME_NO_ROOM;
  result_ = *handle;
  srqs_[*handle] = std::make_shared<SharedReceiveQueue>(parts_, *handle, command);
  return WEFT_OUTCOME_DONE;
}

weft_outcome Commands::destroy_srq(std::uint32_t handle) {
  if (!srqs_.has(handle)) return WEFT_OUTCOME_BAD_HANDLE;
  if (srqs_[handle]->users > 0) return WEFT_OUTCOME_IN_USE;
  srqs_[handle]->close();
  srqs_.remove(handle);
  return flush();
}

weft_outcome Commands::create_qp(const weft_qp_command& command) {
  const bool shares = (command.flags & WEFT_KIND_SHARED_RECEIVES) != 0;
  if (shares && !srqs_.has(command.srq)) return WEFT_OUTCOME_BAD_HANDLE;
  if (!cqs_.has(command.send_cq) || !cqs_.has(command.receive_cq)) return WEFT_OUTCOME_BAD_HANDLE;
  if (!cqs_[command.send_cq]->is_open() || !cqs_[command.receive_cq]->is_open())
    return WEFT_OUTCOME_BAD_STATE;
  if (!is_ring(command.send_ring, command.send_entries, command.send_stride, 64) ||
      !is_ring(command.receive_ring, command.receive_entries, command.receive_stride, 32) ||
      !is_kind(command.flags) ||
      ((shares || command.flags == WEFT_KIND_BARE_NOTICES) && command.receive_entries > 0))
    return WEFT_OUTCOME_BAD_ARGUMENT;
  const auto handle = qps_.claim();
  if (!handle) return WEFT_OUTCOME_NO_ROOM;
  result_ = *handle;
  qps_[*handle] = std::make_shared<QueueContext>(parts_, *handle, command, cqs_[command.send_cq],
                                                 cqs_[command.receive_cq],
                                                 shares ? srqs_[command.srq] : nullptr);
  return WEFT_OUTCOME_DONE;
}

}  // namespace weft
