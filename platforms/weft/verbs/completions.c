// Completion queues.

#include <endian.h>

#include "weft/verbs/stand_in.h"

struct ibv_cq* ibv_create_cq(struct ibv_context* context, int entries, void* own,
                             struct ibv_comp_channel* channel, int vector) {
  if (entries < 1 || vector != 0) return fail_with(EINVAL);
  struct completion_queue* const queue = calloc(1, sizeof *queue);
  if (queue == NULL) return NULL;
  // The NIC learns late of what has been taken, so without a spare entry completions would wait.
  const uint32_t room = (uint32_t)entries + (entries < WEFT_MOST_COMPLETIONS);
  struct context* const owner = context_of(context);
  const int error = error_of(weft_create_cq(&owner->nic.driver, &queue->cq, room));
  if (error == 0) {
    queue->public = (struct ibv_cq){context,
                                    channel,
                                    own,
                                    queue->cq.handle,
                                    (int)queue->cq.entries,
                                    PTHREAD_MUTEX_INITIALIZER,
                                    PTHREAD_COND_INITIALIZER};
    queue->next = owner->queues;
    owner->queues = queue;
    if (channel != NULL) {
      ++channel->refcnt;
      send_events_to(owner, queue->cq.handle, ((struct channel*)channel)->far_end);
    }
  }
  if (error == 0) return &queue->public;
  free(queue);
  return fail_with(error);
}

int ibv_destroy_cq(struct ibv_cq* cq) {
  struct completion_queue* const queue = (struct completion_queue*)cq;
  const int error = error_of(weft_destroy_cq(&queue->cq));
  if (error == 0) {
    struct completion_queue** link = &context_of(cq->context)->queues;
    while (*link != queue) link = &(*link)->next;
    *link = queue->next;
    if (cq->channel != NULL) --cq->channel->refcnt;
  }
  if (error != 0) return errno = error;
  pthread_mutex_lock(&cq->mutex);
  while ((int32_t)(queue->events - cq->comp_events_completed) > 0)
    pthread_cond_wait(&cq->cond, &cq->mutex);
  pthread_mutex_unlock(&cq->mutex);
  free(queue);
  return 0;
}

static struct ibv_wc translate(const struct weft_completion* entry, const struct weft_qp* qp) {
  const struct queue_pair* const pair =
      (const void*)((const char*)qp - offsetof(struct queue_pair, qp));
  enum { kUdpOverIpv4 = 0xa };
  static const enum ibv_wc_status kStatuses[] = {
      IBV_WC_SUCCESS,       IBV_WC_LOC_QP_OP_ERR,     IBV_WC_LOC_LEN_ERR,    IBV_WC_LOC_PROT_ERR,
      IBV_WC_WR_FLUSH_ERR,  IBV_WC_REM_INV_REQ_ERR,   IBV_WC_REM_ACCESS_ERR, IBV_WC_REM_OP_ERR,
      IBV_WC_RETRY_EXC_ERR, IBV_WC_RNR_RETRY_EXC_ERR, IBV_WC_BAD_RESP_ERR};
  static const enum ibv_wc_opcode kOpcodes[] = {IBV_WC_SEND,       IBV_WC_SEND,
                                                IBV_WC_RDMA_WRITE, IBV_WC_RDMA_READ,
                                                IBV_WC_FETCH_ADD,  IBV_WC_COMP_SWAP};
  const enum ibv_wc_opcode opcode =
      entry->opcode <= WEFT_OPCODE_COMPARE_SWAP ? kOpcodes[entry->opcode]
      : entry->opcode == WEFT_OPCODE_WRITTEN    ? IBV_WC_RECV_RDMA_WITH_IMM
                                                : IBV_WC_RECV;
  return (struct ibv_wc){
      .wr_id = entry->id,
      .status = kStatuses[entry->status],
      .opcode = opcode,
      .byte_len = entry->bytes,
      .imm_data = htobe32(entry->immediate),
      .qp_num = pair->public.qp_base.qp_num,
      .src_qp = kFirstNumber + entry->source_number,
      .wc_flags = ((entry->flags & WEFT_FLAG_IMMEDIATE) != 0 ? IBV_WC_WITH_IMM : 0) |
                  ((entry->flags & WEFT_FLAG_GLOBAL) != 0 ? IBV_WC_GRH : 0),
      .slid = (uint16_t)(entry->source + 1),
      // On Ethernet, a ConnectX gives the kind of a datagram's header here, and UCX relies on that.
      .sl = is_ethernet(device_of(pair->public.qp_base.context)) &&
                    (entry->flags & WEFT_FLAG_GLOBAL) != 0
                ? kUdpOverIpv4
                : entry->service_level};
}

bool take_completion(struct completion_queue* queue, struct ibv_wc* completion, uint64_t* time) {
  struct weft_completion entry;
  const struct weft_qp* const qp = weft_poll(&queue->cq, &entry);
  if (qp == NULL) return false;
  *completion = translate(&entry, qp);
  *time = entry.time;
  return true;
}

int poll_cq(struct ibv_cq* cq, int max, struct ibv_wc* completions) {
  struct completion_queue* const queue = (struct completion_queue*)cq;
  int count = 0;
  for (uint64_t time = 0; count < max && take_completion(queue, &completions[count], &time);)
    ++count;
  count > 0 ? note_taken(&queue->cq) : note_empty_poll();
  return count;
}

int request_notification(struct ibv_cq* cq, int solicited_only) {
  weft_arm(&((struct completion_queue*)cq)->cq, solicited_only != 0);
  return 0;
}

int modify_cq(struct ibv_cq* cq, struct ibv_modify_cq_attr* attributes) {
  if (attributes->attr_mask != IBV_CQ_ATTR_MODERATE) return EINVAL;
  const int error =
      error_of(weft_moderate(&((struct completion_queue*)cq)->cq, attributes->moderate.cq_count,
                             attributes->moderate.cq_period * 1000U));
  return error;
}
