// Extended completion queues, which give a completion field by field, and with its time.

#include "weft/verbs/stand_in.h"

static struct completion_queue* queue_of(struct ibv_cq_ex* cq) {
  return (struct completion_queue*)cq;
}
static const struct ibv_wc* current(struct ibv_cq_ex* cq) { return &queue_of(cq)->current; }

static bool advance(struct ibv_cq_ex* cq) {
  struct completion_queue* const queue = queue_of(cq);
  if (!take_completion(queue, &queue->current, &queue->current_time)) return false;
  cq->status = queue->current.status;
  cq->wr_id = queue->current.wr_id;
  return true;
}

// Until end_poll(), the mutex keeps other threads from the current completion.
static int start_poll(struct ibv_cq_ex* cq, struct ibv_poll_cq_attr* attributes) {
  if (attributes->comp_mask != 0) return EINVAL;
  pthread_mutex_lock(&cq->mutex);
  if (advance(cq)) return 0;
  pthread_mutex_unlock(&cq->mutex);
  note_empty_poll();
  return ENOENT;
}

static int next_poll(struct ibv_cq_ex* cq) {
  if (advance(cq)) return 0;
  note_empty_poll();
  return ENOENT;
}

static void end_poll(struct ibv_cq_ex* cq) {
  pthread_mutex_unlock(&cq->mutex);
  note_taken(&queue_of(cq)->cq);
}

static enum ibv_wc_opcode read_opcode(struct ibv_cq_ex* cq) { return current(cq)->opcode; }
static uint32_t read_vendor_error(struct ibv_cq_ex* cq) { return current(cq)->vendor_err; }
static uint32_t read_length(struct ibv_cq_ex* cq) { return current(cq)->byte_len; }
static __be32 read_immediate(struct ibv_cq_ex* cq) { return current(cq)->imm_data; }
static uint32_t read_qp(struct ibv_cq_ex* cq) { return current(cq)->qp_num; }
static uint32_t read_source_qp(struct ibv_cq_ex* cq) { return current(cq)->src_qp; }
static unsigned read_flags(struct ibv_cq_ex* cq) { return current(cq)->wc_flags; }
static uint32_t read_source_lid(struct ibv_cq_ex* cq) { return current(cq)->slid; }
static uint8_t read_service_level(struct ibv_cq_ex* cq) { return current(cq)->sl; }
static uint8_t read_path_bits(struct ibv_cq_ex* cq) { return current(cq)->dlid_path_bits; }
static uint64_t read_timestamp(struct ibv_cq_ex* cq) { return queue_of(cq)->current_time; }
static uint64_t read_real_time(struct ibv_cq_ex* cq) {
  return WEFT_EPOCH_SECONDS * 1000000000 + read_timestamp(cq);
}

struct ibv_cq_ex* create_extended_cq(struct ibv_context* context,
                                     struct ibv_cq_init_attr_ex* wanted) {
  const uint64_t fields = (uint64_t)IBV_WC_STANDARD_FLAGS | IBV_WC_EX_WITH_COMPLETION_TIMESTAMP |
                          IBV_WC_EX_WITH_COMPLETION_TIMESTAMP_WALLCLOCK;
  const uint32_t flags = (wanted->comp_mask & IBV_CQ_INIT_ATTR_MASK_FLAGS) != 0 ? wanted->flags : 0;
  if ((wanted->wc_flags & ~fields) != 0 ||
      (flags & ~(uint32_t)IBV_CREATE_CQ_ATTR_SINGLE_THREADED) != 0 ||
      (wanted->comp_mask & ~(uint32_t)IBV_CQ_INIT_ATTR_MASK_FLAGS) != 0)
    return fail_with(EOPNOTSUPP);
  struct ibv_cq_ex* const cq = (struct ibv_cq_ex*)ibv_create_cq(
      context, (int)wanted->cqe, wanted->cq_context, wanted->channel, (int)wanted->comp_vector);
  if (cq == NULL) return NULL;
  cq->start_poll = start_poll;
  cq->next_poll = next_poll;
  cq->end_poll = end_poll;
  cq->read_opcode = read_opcode;
  cq->read_vendor_err = read_vendor_error;
  cq->read_byte_len = read_length;
  cq->read_imm_data = read_immediate;
  cq->read_qp_num = read_qp;
  cq->read_src_qp = read_source_qp;
  cq->read_wc_flags = read_flags;
  cq->read_slid = read_source_lid;
  cq->read_sl = read_service_level;
  cq->read_dlid_path_bits = read_path_bits;
  cq->read_completion_ts = read_timestamp;
  cq->read_completion_wallclock_ns = read_real_time;
  return cq;
}
