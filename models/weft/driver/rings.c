// Posting and polling.

#include <stdatomic.h>
#include <string.h>

#include "weft/driver/driver.h"

static uint8_t* entry_of(const struct weft_ring* ring, uint32_t count) {
  return ring->bytes + (size_t)(count % ring->entries) * ring->stride;
}

static enum weft_outcome add(struct weft_ring* ring, const void* head, size_t head_bytes,
                             const void* tail, uint64_t tail_bytes) {
  if (head_bytes + tail_bytes > ring->stride) return WEFT_OUTCOME_BAD_ARGUMENT;
  if (ring->written - ring->ended == ring->entries) return WEFT_OUTCOME_NO_ROOM;
  uint8_t* const entry = entry_of(ring, ring->written++);
  memcpy(entry, head, head_bytes);
  if (tail_bytes > 0) memcpy(entry + head_bytes, tail, (size_t)tail_bytes);
  return WEFT_OUTCOME_DONE;
}

static uint32_t data_bytes(const struct weft_send* send) {
  return send->count *
         (uint32_t)((send->flags & WEFT_FLAG_INLINE) != 0 ? 1 : sizeof(struct weft_segment));
}

enum weft_outcome weft_add_send(struct weft_qp* qp, const struct weft_send* send,
                                const void* data) {
  return add(&qp->sends, send, sizeof *send, data, data_bytes(send));
}

static enum weft_outcome add_receive(struct weft_ring* ring, uint64_t id,
                                     const struct weft_segment* segments, uint32_t count) {
  const struct weft_receive receive = {.id = id, .count = count};
  return add(ring, &receive, sizeof receive, segments, (uint64_t)count * sizeof *segments);
}

enum weft_outcome weft_add_receive(struct weft_qp* qp, uint64_t id,
                                   const struct weft_segment* segments, uint32_t count) {
  return add_receive(&qp->receives, id, segments, count);
}

enum weft_outcome weft_add_srq_receive(struct weft_srq* srq, uint64_t id,
                                       const struct weft_segment* segments, uint32_t count) {
  return add_receive(&srq->ring, id, segments, count);
}

static void ring_bell(const struct weft_device* device, uint32_t offset, const void* data,
                      uint32_t bytes) {
  atomic_thread_fence(memory_order_release);
  device->bus.write(device->bus.user, offset, data, bytes);
}

void weft_ring_sends(struct weft_qp* qp) {
  struct weft_ring* const ring = &qp->sends;
  if (ring->rung == ring->written) return;
  struct {
    struct weft_doorbell bell;
    uint8_t request[WEFT_LARGEST_PUSH];
  } message = {.bell = {qp->handle, ring->written}};
  const struct weft_send* const last = (const struct weft_send*)entry_of(ring, ring->written - 1);
  uint32_t pushed = ((uint32_t)sizeof *last + data_bytes(last) + 7) / 8 * 8;
  if (ring->written - ring->rung > 1 || pushed > WEFT_LARGEST_PUSH) pushed = 0;
  memcpy(message.request, last, pushed);
  ring->rung = ring->written;
  ring_bell(qp->device, WEFT_REGISTER_SEND_DOORBELL, &message,
            (uint32_t)sizeof message.bell + pushed);
}

static void ring_receives(const struct weft_device* device, uint32_t offset, uint32_t handle,
                          struct weft_ring* ring) {
  if (ring->rung == ring->written) return;
  ring->rung = ring->written;
  const struct weft_doorbell bell = {handle, ring->written};
  ring_bell(device, offset, &bell, sizeof bell);
}

void weft_ring_receives(struct weft_qp* qp) {
  ring_receives(qp->device, WEFT_REGISTER_RECEIVE_DOORBELL, qp->handle, &qp->receives);
}

void weft_ring_srq(struct weft_srq* srq) {
  ring_receives(srq->device, WEFT_REGISTER_SRQ_DOORBELL, srq->handle, &srq->ring);
}

static bool is_written(const struct weft_cq* cq, uint32_t count) {
  const struct weft_completion* const entries = cq->memory.bytes;
  return *(const volatile uint8_t*)&entries[count % cq->entries].phase != count / cq->entries % 2;
}

struct weft_qp* weft_poll(struct weft_cq* cq, struct weft_completion* completion) {
  struct weft_completion* const entries = cq->memory.bytes;
  for (;;) {
    if (!is_written(cq, cq->taken)) return NULL;
    atomic_thread_fence(memory_order_acquire);
    *completion = entries[cq->taken % cq->entries];
    atomic_thread_fence(memory_order_release);
    *(volatile uint32_t*)&entries[cq->entries] = ++cq->taken;
    if (cq->announced > 0) --cq->announced;
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the NIC gives back what it was given
    struct weft_qp* const qp = (struct weft_qp*)(uintptr_t)completion->context;
    if (qp == NULL) continue;  // discarded
    struct weft_ring* const receives = qp->srq != NULL ? &qp->srq->ring : &qp->receives;
    struct weft_ring* const ring =
        completion->opcode >= WEFT_OPCODE_RECEIVED ? receives : &qp->sends;
    // A shared queue's completions may be in several completion queues, and so come in any order.
    if ((int32_t)(completion->count - ring->ended) > 0) ring->ended = completion->count;
    return qp;
  }
}

void weft_arm(struct weft_cq* cq, bool solicited_only) {
  const struct weft_doorbell bell = {cq->handle, cq->taken + cq->announced};
  ring_bell(cq->device,
            solicited_only ? WEFT_REGISTER_SOLICIT_DOORBELL : WEFT_REGISTER_ARM_DOORBELL, &bell,
            sizeof bell);
}

void weft_note_event(struct weft_cq* cq) {
  if (is_written(cq, cq->taken + cq->announced)) ++cq->announced;
}
