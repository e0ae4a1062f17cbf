// The ibv_wr_ calls. They build ordinary work requests, which are posted all together or not at
// all.

#include "weft/verbs/stand_in.h"

struct batched {
  struct ibv_send_wr request;
  struct ibv_sge list[kMaxSegments];
  uint8_t bytes[kMaxInline];
};

static struct batch* batch_of(struct ibv_qp_ex* qp) { return &((struct queue_pair*)qp)->batch; }

/// After an error, calls still need somewhere to write.
static struct batched* newest(struct ibv_qp_ex* qp) {
  static _Thread_local struct batched unused;
  struct batch* const batch = batch_of(qp);
  if (batch->count == 0 && batch->error == 0) batch->error = EINVAL;
  return batch->error == 0 ? &batch->requests[batch->count - 1] : &unused;
}

static struct ibv_send_wr* begin(struct ibv_qp_ex* qp, enum ibv_wr_opcode opcode) {
  struct batch* const batch = batch_of(qp);
  if (batch->error == 0 && batch->count == batch->room) {
    struct batched* const grown =
        realloc(batch->requests, (2 * (size_t)batch->room + 1) * sizeof *grown);
    if (grown != NULL) *batch = (struct batch){grown, batch->count, 2 * batch->room + 1};
    if (grown == NULL) batch->error = ENOMEM;
  }
  ++batch->count;
  struct ibv_send_wr* const request = &newest(qp)->request;
  *request = (struct ibv_send_wr){.wr_id = qp->wr_id,
                                  .opcode = opcode,
                                  .send_flags = qp->wr_flags & ~(unsigned)IBV_SEND_INLINE};
  return request;
}

static struct ibv_send_wr* begin_remote(struct ibv_qp_ex* qp, enum ibv_wr_opcode opcode,
                                        uint32_t key, uint64_t address) {
  struct ibv_send_wr* const request = begin(qp, opcode);
  request->wr.rdma.remote_addr = address;
  request->wr.rdma.rkey = key;
  return request;
}

static struct ibv_send_wr* begin_atomic(struct ibv_qp_ex* qp, enum ibv_wr_opcode opcode,
                                        uint32_t key, uint64_t address, uint64_t operand) {
  struct ibv_send_wr* const request = begin(qp, opcode);
  request->wr.atomic.remote_addr = address;
  request->wr.atomic.rkey = key;
  request->wr.atomic.compare_add = operand;
  return request;
}

static void add_plain_send(struct ibv_qp_ex* qp) { begin(qp, IBV_WR_SEND); }
static void add_send_with_immediate(struct ibv_qp_ex* qp, __be32 immediate) {
  begin(qp, IBV_WR_SEND_WITH_IMM)->imm_data = immediate;
}
static void add_write(struct ibv_qp_ex* qp, uint32_t key, uint64_t address) {
  begin_remote(qp, IBV_WR_RDMA_WRITE, key, address);
}
static void add_read(struct ibv_qp_ex* qp, uint32_t key, uint64_t address) {
  begin_remote(qp, IBV_WR_RDMA_READ, key, address);
}

static void add_write_with_immediate(struct ibv_qp_ex* qp, uint32_t key, uint64_t address,
                                     __be32 immediate) {
  begin_remote(qp, IBV_WR_RDMA_WRITE_WITH_IMM, key, address)->imm_data = immediate;
}

static void add_fetch_add(struct ibv_qp_ex* qp, uint32_t key, uint64_t address, uint64_t addend) {
  begin_atomic(qp, IBV_WR_ATOMIC_FETCH_AND_ADD, key, address, addend);
}

static void add_compare_swap(struct ibv_qp_ex* qp, uint32_t key, uint64_t address, uint64_t compare,
                             uint64_t swap) {
  begin_atomic(qp, IBV_WR_ATOMIC_CMP_AND_SWP, key, address, compare)->wr.atomic.swap = swap;
}

static void set_destination(struct ibv_qp_ex* qp, struct ibv_ah* address, uint32_t number,
                            uint32_t key) {
  struct ibv_send_wr* const request = &newest(qp)->request;
  request->wr.ud.ah = address;
  request->wr.ud.remote_qpn = number;
  request->wr.ud.remote_qkey = key;
}

static void set_segments(struct ibv_qp_ex* qp, size_t count, const struct ibv_sge* list) {
  if (count > kMaxSegments) {
    batch_of(qp)->error = EINVAL;
    return;
  }
  for (size_t index = 0; index < count; ++index) newest(qp)->list[index] = list[index];
  newest(qp)->request.num_sge = (int)count;
}

static void set_segment(struct ibv_qp_ex* qp, uint32_t key, uint64_t address, uint32_t bytes) {
  set_segments(qp, 1, &(struct ibv_sge){address, bytes, key});
}

static void set_inline_parts(struct ibv_qp_ex* qp, size_t count, const struct ibv_data_buf* parts) {
  size_t length = 0;
  for (size_t index = 0; index < count; length += parts[index++].length) {
    if (parts[index].length > kMaxInline - length) {
      batch_of(qp)->error = EINVAL;
      return;
    }
    if (parts[index].length > 0)
      memcpy(newest(qp)->bytes + length, parts[index].addr, parts[index].length);
  }
  set_segment(qp, 0, 0, (uint32_t)length);
  newest(qp)->request.send_flags |= IBV_SEND_INLINE;
}

static void set_inline(struct ibv_qp_ex* qp, void* start, size_t bytes) {
  set_inline_parts(qp, 1, &(struct ibv_data_buf){start, bytes});
}

static void start(struct ibv_qp_ex* qp) {
  pthread_mutex_lock(&qp->qp_base.mutex);
  batch_of(qp)->count = 0;
  batch_of(qp)->error = 0;
}

static void abandon(struct ibv_qp_ex* qp) { pthread_mutex_unlock(&qp->qp_base.mutex); }

static int complete(struct ibv_qp_ex* qp) {
  struct queue_pair* const pair = (struct queue_pair*)qp;
  int error = pair->batch.error;
  for (uint32_t index = 0; error == 0 && index < pair->batch.count; ++index) {
    struct batched* const item = &pair->batch.requests[index];
    item->request.sg_list = item->list;
    if ((item->request.send_flags & IBV_SEND_INLINE) != 0)
      item->list[0].addr = (uintptr_t)item->bytes;
    error = add_send(pair, &item->request);
  }
  if (error != 0) pair->qp.sends.written = pair->qp.sends.rung;
  weft_ring_sends(&pair->qp);
  abandon(qp);
  return error;
}

static void refuse(struct ibv_qp_ex* qp) { batch_of(qp)->error = EOPNOTSUPP; }

void offer_batches(struct queue_pair* pair) {
  // Programs call these without a check, so none may be null.
  void (*const refusal)(struct ibv_qp_ex*) = refuse;
  for (size_t offset = offsetof(struct ibv_qp_ex, wr_atomic_cmp_swp);
       offset < offsetof(struct queue_pair, qp); offset += sizeof refusal)
    memcpy((char*)pair + offset, (const void*)&refusal, sizeof refusal);
  struct ibv_qp_ex* const qp = &pair->public;
  qp->wr_send = add_plain_send;
  qp->wr_send_imm = add_send_with_immediate;
  qp->wr_rdma_write = add_write;
  qp->wr_rdma_write_imm = add_write_with_immediate;
  qp->wr_rdma_read = add_read;
  qp->wr_atomic_fetch_add = add_fetch_add;
  qp->wr_atomic_cmp_swp = add_compare_swap;
  qp->wr_set_ud_addr = set_destination;
  qp->wr_set_sge = set_segment;
  qp->wr_set_sge_list = set_segments;
  qp->wr_set_inline_data = set_inline;
  qp->wr_set_inline_data_list = set_inline_parts;
  qp->wr_start = start;
  qp->wr_complete = complete;
  qp->wr_abort = abandon;
}
