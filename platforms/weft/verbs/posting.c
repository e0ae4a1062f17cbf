// Work requests, from verbs' form to the NIC's.

#include <endian.h>

#include "weft/verbs/stand_in.h"

static bool list_segments(const struct ibv_sge* list, int count, uint32_t most,
                          struct weft_segment* segments) {
  if (count < 0 || (uint32_t)count > most) return false;
  for (int index = 0; index < count; ++index)
    segments[index] = (struct weft_segment){list[index].addr, list[index].length, list[index].lkey};
  return true;
}

/// Returns the length, or -1 if it does not fit.
static int gather_inline(const struct ibv_send_wr* request, uint32_t most, uint8_t* bytes) {
  uint32_t length = 0;
  for (int index = 0; index < request->num_sge; ++index) {
    const struct ibv_sge* const part = &request->sg_list[index];
    if (part->length > most - length) return -1;
    // NOLINTNEXTLINE(performance-no-int-to-ptr): verbs gives addresses as numbers
    if (part->length > 0) memcpy(bytes + length, (const void*)(uintptr_t)part->addr, part->length);
    length += part->length;
  }
  return (int)length;
}

static bool describe(const struct queue_pair* pair, const struct ibv_send_wr* request,
                     struct weft_send* send) {
  static const uint8_t kOpcodes[] = {
      WEFT_OPCODE_WRITE, WEFT_OPCODE_WRITE,        WEFT_OPCODE_SEND,     WEFT_OPCODE_SEND,
      WEFT_OPCODE_READ,  WEFT_OPCODE_COMPARE_SWAP, WEFT_OPCODE_FETCH_ADD};
  if ((unsigned)request->opcode >=
      (pair->created.qp_type == IBV_QPT_RC ? sizeof kOpcodes : IBV_WR_RDMA_READ))
    return false;
  const unsigned flags = request->send_flags;
  const bool has_immediate =
      request->opcode == IBV_WR_RDMA_WRITE_WITH_IMM || request->opcode == IBV_WR_SEND_WITH_IMM;
  *send = (struct weft_send){.opcode = kOpcodes[request->opcode],
                             .immediate = has_immediate ? be32toh(request->imm_data) : 0,
                             .id = request->wr_id};
  send->flags =
      (uint8_t)(((flags & IBV_SEND_SIGNALED) != 0 || pair->created.sq_sig_all ? WEFT_FLAG_SIGNALLED
                                                                              : 0) |
                ((flags & IBV_SEND_INLINE) != 0 && send->opcode < WEFT_OPCODE_READ
                     ? WEFT_FLAG_INLINE
                     : 0) |
                ((flags & IBV_SEND_SOLICITED) != 0 ? WEFT_FLAG_SOLICITED : 0) |
                ((flags & IBV_SEND_FENCE) != 0 ? WEFT_FLAG_FENCE : 0) |
                (has_immediate ? WEFT_FLAG_IMMEDIATE : 0));
  if (pair->created.qp_type == IBV_QPT_UD) {
    if (send->opcode != WEFT_OPCODE_SEND || request->wr.ud.ah == NULL) return false;
    const struct address* const address = (const struct address*)request->wr.ud.ah;
    send->peer = address->peer;
    send->flags |= (uint8_t)(WEFT_FLAG_SERVICE_LEVEL | (address->is_global ? WEFT_FLAG_GLOBAL : 0));
    send->operand = address->service_level;
    send->remote_address = request->wr.ud.remote_qpn - kFirstNumber;
    // A key with its top bit set stands for the queue pair's own.
    send->remote_key =
        request->wr.ud.remote_qkey >> 31 != 0 ? pair->attributes.qkey : request->wr.ud.remote_qkey;
  } else if (send->opcode >= WEFT_OPCODE_FETCH_ADD) {
    send->remote_address = request->wr.atomic.remote_addr;
    send->remote_key = request->wr.atomic.rkey;
    send->operand = send->opcode == WEFT_OPCODE_FETCH_ADD ? request->wr.atomic.compare_add
                                                          : request->wr.atomic.swap;
    send->compare = request->wr.atomic.compare_add;
  } else if (send->opcode != WEFT_OPCODE_SEND) {
    send->remote_address = request->wr.rdma.remote_addr;
    send->remote_key = request->wr.rdma.rkey;
  }
  return true;
}

int add_send(struct queue_pair* pair, const struct ibv_send_wr* request) {
  union {
    struct weft_segment segments[kMaxSegments];
    uint8_t bytes[kMaxInline];
  } data;
  struct weft_send send;
  if (pair->public.qp_base.state < IBV_QPS_RTS || !describe(pair, request, &send)) return EINVAL;
  int count = request->num_sge;
  if ((send.flags & WEFT_FLAG_INLINE) != 0) {
    count = gather_inline(request, pair->created.cap.max_inline_data, data.bytes);
  } else if (!list_segments(request->sg_list, count, pair->created.cap.max_send_sge,
                            data.segments)) {
    count = -1;
  }
  if (count < 0) return EINVAL;
  send.count = (uint16_t)count;
  return error_of(weft_add_send(&pair->qp, &send, &data));
}

int post_send(struct ibv_qp* qp, struct ibv_send_wr* request, struct ibv_send_wr** bad) {
  struct queue_pair* const pair = (struct queue_pair*)qp;
  int error = 0;
  while (request != NULL && (error = add_send(pair, request)) == 0) request = request->next;
  weft_ring_sends(&pair->qp);
  if (error != 0) *bad = request;
  return error;
}

static int add_receive(struct queue_pair* pair, const struct ibv_recv_wr* request) {
  struct weft_segment segments[kMaxSegments];
  if (pair->public.qp_base.state == IBV_QPS_RESET || pair->qp.srq != NULL ||
      !list_segments(request->sg_list, request->num_sge, pair->created.cap.max_recv_sge, segments))
    return EINVAL;
  return error_of(
      weft_add_receive(&pair->qp, request->wr_id, segments, (uint32_t)request->num_sge));
}

int post_receive(struct ibv_qp* qp, struct ibv_recv_wr* request, struct ibv_recv_wr** bad) {
  struct queue_pair* const pair = (struct queue_pair*)qp;
  int error = 0;
  while (request != NULL && (error = add_receive(pair, request)) == 0) request = request->next;
  weft_ring_receives(&pair->qp);
  if (error != 0) *bad = request;
  return error;
}

static int add_shared_receive(struct shared_queue* queue, const struct ibv_recv_wr* request) {
  struct weft_segment segments[kMaxSegments];
  if (!list_segments(request->sg_list, request->num_sge, queue->attributes.max_sge, segments))
    return EINVAL;
  return error_of(
      weft_add_srq_receive(&queue->srq, request->wr_id, segments, (uint32_t)request->num_sge));
}

int post_shared_receive(struct ibv_srq* srq, struct ibv_recv_wr* request,
                        struct ibv_recv_wr** bad) {
  struct shared_queue* const queue = (struct shared_queue*)srq;
  int error = 0;
  while (request != NULL && (error = add_shared_receive(queue, request)) == 0)
    request = request->next;
  weft_ring_srq(&queue->srq);
  if (error != 0) *bad = request;
  return error;
}
