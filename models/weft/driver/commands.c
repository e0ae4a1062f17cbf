// Creating and destroying the NIC's objects.

#include "weft/driver/driver.h"

enum { kContextBytes = 16384 };

static enum weft_outcome command(struct weft_device* device, uint32_t code, const void* arguments,
                                 uint32_t bytes) {
  const struct weft_bus* const bus = &device->bus;
  if (bytes > 0) bus->write(bus->user, WEFT_REGISTER_ARGUMENTS, arguments, bytes);
  bus->write(bus->user, WEFT_REGISTER_COMMAND, &code, sizeof code);
  uint32_t outcome = 0;
  while ((outcome = bus->read(bus->user, WEFT_REGISTER_OUTCOME)) == WEFT_OUTCOME_BUSY)
    bus->wait(bus->user);
  return (enum weft_outcome)outcome;
}

static enum weft_outcome command_on(struct weft_device* device, uint32_t code, uint32_t handle) {
  const struct weft_handle_command arguments = {.handle = handle};
  return command(device, code, &arguments, sizeof arguments);
}

static uint32_t result(struct weft_device* device) {
  return device->bus.read(device->bus.user, WEFT_REGISTER_RESULT);
}

static bool allocate(struct weft_device* device, struct weft_memory* memory, size_t size) {
  *memory = device->bus.allocate(device->bus.user, size);
  return memory->bytes != NULL;
}

static void release(struct weft_device* device, struct weft_memory memory) {
  device->bus.release(device->bus.user, memory);
}

/// Ends a command that creates something in `memory`.
static enum weft_outcome created(struct weft_device* device, enum weft_outcome outcome,
                                 struct weft_memory memory, uint32_t* handle) {
  if (outcome == WEFT_OUTCOME_DONE) {
    *handle = result(device);
  } else {
    release(device, memory);
  }
  return outcome;
}

static uint64_t power_of_two_for(uint64_t least) {
  uint64_t power = 1;
  while (power < least) power *= 2;
  return least == 0 ? 0 : power;
}

enum weft_outcome weft_open(struct weft_device* device, struct weft_bus bus, uint64_t interrupts) {
  device->bus = bus;
  if (bus.read(bus.user, WEFT_REGISTER_IDENTITY) != WEFT_MAGIC) return WEFT_OUTCOME_BAD_STATE;
  command(device, WEFT_COMMAND_RESET, NULL, 0);
  if (!allocate(device, &device->contexts, kContextBytes)) return WEFT_OUTCOME_NO_ROOM;
  const struct weft_open_command arguments = {device->contexts.bus_address, kContextBytes,
                                              interrupts};
  return command(device, WEFT_COMMAND_OPEN, &arguments, sizeof arguments);
}

void weft_close(struct weft_device* device) {
  command(device, WEFT_COMMAND_RESET, NULL, 0);
  release(device, device->contexts);
}

enum weft_outcome weft_register(struct weft_device* device, struct weft_region region,
                                uint32_t* key) {
  const enum weft_outcome outcome = command(device, WEFT_COMMAND_REGISTER, &region, sizeof region);
  *key = result(device);
  return outcome;
}

enum weft_outcome weft_deregister(struct weft_device* device, uint32_t key) {
  return command_on(device, WEFT_COMMAND_DEREGISTER, key);
}

enum weft_outcome weft_create_cq(struct weft_device* device, struct weft_cq* cq, uint32_t entries) {
  if (entries == 0 || entries > WEFT_MOST_COMPLETIONS) return WEFT_OUTCOME_BAD_ARGUMENT;
  *cq = (struct weft_cq){.device = device, .entries = (uint32_t)power_of_two_for(entries)};
  const size_t ring_bytes = cq->entries * sizeof(struct weft_completion);
  if (!allocate(device, &cq->memory, ring_bytes + sizeof(uint64_t))) return WEFT_OUTCOME_NO_ROOM;
  const struct weft_cq_command arguments = {cq->memory.bus_address,
                                            cq->memory.bus_address + ring_bytes, cq->entries};
  return created(device, command(device, WEFT_COMMAND_CREATE_CQ, &arguments, sizeof arguments),
                 cq->memory, &cq->handle);
}

enum weft_outcome weft_moderate(struct weft_cq* cq, uint32_t count, uint32_t period_ns) {
  const struct weft_moderation arguments = {cq->handle, count, period_ns};
  return command(cq->device, WEFT_COMMAND_MODERATE_CQ, &arguments, sizeof arguments);
}

enum weft_outcome weft_destroy_cq(struct weft_cq* cq) {
  const enum weft_outcome outcome = command_on(cq->device, WEFT_COMMAND_DESTROY_CQ, cq->handle);
  if (outcome == WEFT_OUTCOME_DONE) release(cq->device, cq->memory);
  return outcome;
}

static bool shape_ring(struct weft_ring* ring, struct weft_cq* cq, uint32_t entries,
                       uint64_t bytes) {
  *ring = (struct weft_ring){.cq = cq,
                             .entries = (uint32_t)power_of_two_for(entries),
                             .stride = (uint32_t)power_of_two_for(bytes)};
  return entries <= WEFT_MOST_REQUESTS && bytes <= WEFT_LARGEST_STRIDE;
}

static uint64_t bytes_for(uint32_t segments) {
  return (uint64_t)(segments > 0 ? segments : 1) * sizeof(struct weft_segment);
}

enum weft_outcome weft_create_srq(struct weft_device* device, struct weft_srq* srq,
                                  uint32_t receives, uint32_t segments, uint32_t domain) {
  struct weft_ring* const ring = &srq->ring;
  if (receives == 0 ||
      !shape_ring(ring, NULL, receives, sizeof(struct weft_receive) + bytes_for(segments)))
    return WEFT_OUTCOME_BAD_ARGUMENT;
  if (!allocate(device, &srq->memory, (size_t)ring->entries * ring->stride))
    return WEFT_OUTCOME_NO_ROOM;
  srq->device = device;
  ring->bytes = srq->memory.bytes;
  const struct weft_srq_command arguments = {srq->memory.bus_address, ring->entries, ring->stride,
                                             domain};
  return created(device, command(device, WEFT_COMMAND_CREATE_SRQ, &arguments, sizeof arguments),
                 srq->memory, &srq->handle);
}

enum weft_outcome weft_arm_srq(struct weft_srq* srq, uint32_t limit) {
  const struct weft_handle_command arguments = {srq->handle, limit};
  return command(srq->device, WEFT_COMMAND_ARM_SRQ, &arguments, sizeof arguments);
}

enum weft_outcome weft_destroy_srq(struct weft_srq* srq) {
  const enum weft_outcome outcome = command_on(srq->device, WEFT_COMMAND_DESTROY_SRQ, srq->handle);
  if (outcome == WEFT_OUTCOME_DONE) release(srq->device, srq->memory);
  return outcome;
}

enum weft_outcome weft_create_qp(struct weft_device* device, struct weft_qp* qp,
                                 struct weft_qp_shape shape) {
  const uint64_t listed = bytes_for(shape.send_segments);
  const uint64_t send_bytes =
      sizeof(struct weft_send) + (listed > shape.inline_bytes ? listed : shape.inline_bytes);
  if (shape.srq != NULL) {
    shape.receives = shape.receive_segments = 0;
    shape.flags |= WEFT_KIND_SHARED_RECEIVES;
  }
  if (shape.send_cq == NULL || shape.receive_cq == NULL ||
      !shape_ring(&qp->sends, shape.send_cq, shape.sends, send_bytes) ||
      !shape_ring(&qp->receives, shape.receive_cq, shape.receives,
                  sizeof(struct weft_receive) + bytes_for(shape.receive_segments)))
    return WEFT_OUTCOME_BAD_ARGUMENT;
  const size_t first = (size_t)qp->sends.entries * qp->sends.stride;
  const size_t both = first + (size_t)qp->receives.entries * qp->receives.stride;
  if (!allocate(device, &qp->memory, both > 0 ? both : 1)) return WEFT_OUTCOME_NO_ROOM;
  qp->device = device;
  qp->srq = shape.srq;
  qp->sends.bytes = qp->memory.bytes;
  qp->receives.bytes = qp->sends.bytes + first;
  const struct weft_qp_command arguments = {.send_ring = qp->memory.bus_address,
                                            .receive_ring = qp->memory.bus_address + first,
                                            .context = (uintptr_t)qp,
                                            .send_entries = qp->sends.entries,
                                            .send_stride = qp->sends.stride,
                                            .receive_entries = qp->receives.entries,
                                            .receive_stride = qp->receives.stride,
                                            .send_cq = shape.send_cq->handle,
                                            .receive_cq = shape.receive_cq->handle,
                                            .domain = shape.domain,
                                            .flags = shape.flags,
                                            .srq = shape.srq != NULL ? shape.srq->handle : 0};
  return created(device, command(device, WEFT_COMMAND_CREATE_QP, &arguments, sizeof arguments),
                 qp->memory, &qp->handle);
}

enum weft_outcome weft_set_access(struct weft_qp* qp, uint32_t access) {
  const struct weft_handle_command arguments = {qp->handle, access};
  return command(qp->device, WEFT_COMMAND_SET_ACCESS, &arguments, sizeof arguments);
}

enum weft_outcome weft_connect(struct weft_qp* qp, struct weft_connection connection) {
  connection.handle = qp->handle;
  return command(qp->device, WEFT_COMMAND_CONNECT, &connection, sizeof connection);
}

enum weft_outcome weft_start(struct weft_qp* qp, struct weft_sending sending) {
  sending.handle = qp->handle;
  return command(qp->device, WEFT_COMMAND_START, &sending, sizeof sending);
}

enum weft_outcome weft_modify_qp(struct weft_qp* qp, enum weft_attribute attribute,
                                 uint32_t value) {
  const struct weft_modification arguments = {qp->handle, attribute, value};
  return command(qp->device, WEFT_COMMAND_MODIFY_QP, &arguments, sizeof arguments);
}

enum weft_outcome weft_drain_qp(struct weft_qp* qp, bool raises_event) {
  const struct weft_handle_command arguments = {qp->handle, raises_event};
  return command(qp->device, WEFT_COMMAND_DRAIN_QP, &arguments, sizeof arguments);
}

enum weft_outcome weft_resume_qp(struct weft_qp* qp, struct weft_sending sending) {
  sending.handle = qp->handle;
  return command(qp->device, WEFT_COMMAND_RESUME_QP, &sending, sizeof sending);
}

enum weft_state weft_state_of(struct weft_qp* qp) {
  if (command_on(qp->device, WEFT_COMMAND_QUERY_QP, qp->handle) != WEFT_OUTCOME_DONE)
    return WEFT_STATE_FAILED;
  return (enum weft_state)result(qp->device);
}

enum weft_outcome weft_fail_qp(struct weft_qp* qp) {
  return command_on(qp->device, WEFT_COMMAND_FAIL_QP, qp->handle);
}

static void empty_ring(struct weft_qp* qp, struct weft_ring* ring) {
  const struct weft_cq* const cq = ring->cq;
  struct weft_completion* const entries = cq->memory.bytes;
  for (uint32_t count = cq->taken; count - cq->taken < cq->entries; ++count) {
    struct weft_completion* const entry = &entries[count % cq->entries];
    if (entry->phase == count / cq->entries % 2) break;
    if (entry->context == (uintptr_t)qp) entry->context = 0;
  }
  ring->written = ring->rung = ring->ended = 0;
}

static enum weft_outcome end_qp(struct weft_qp* qp, uint32_t code) {
  const enum weft_outcome outcome = command_on(qp->device, code, qp->handle);
  empty_ring(qp, &qp->sends);
  empty_ring(qp, &qp->receives);
  return outcome;
}

enum weft_outcome weft_reset_qp(struct weft_qp* qp) { return end_qp(qp, WEFT_COMMAND_RESET_QP); }

enum weft_outcome weft_destroy_qp(struct weft_qp* qp) {
  const enum weft_outcome outcome = end_qp(qp, WEFT_COMMAND_DESTROY_QP);
  if (outcome == WEFT_OUTCOME_DONE) release(qp->device, qp->memory);
  return outcome;
}
