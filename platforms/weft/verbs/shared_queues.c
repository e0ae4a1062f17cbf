// Shared receive queues.

#include "weft/verbs/stand_in.h"

struct ibv_srq* ibv_create_srq(struct ibv_pd* pd, struct ibv_srq_init_attr* wanted) {
  if (wanted->attr.max_sge > kMaxSegments) return fail_with(EINVAL);
  struct shared_queue* const queue = calloc(1, sizeof *queue);
  if (queue == NULL) return NULL;
  struct context* const context = context_of(pd->context);
  const int error = error_of(weft_create_srq(&context->nic.driver, &queue->srq, wanted->attr.max_wr,
                                             wanted->attr.max_sge, pd->handle));
  if (error != 0) {
    free(queue);
    return fail_with(error);
  }
  wanted->attr.max_wr = queue->srq.ring.entries;
  if (wanted->attr.max_sge == 0) wanted->attr.max_sge = 1;
  queue->attributes = (struct ibv_srq_attr){wanted->attr.max_wr, wanted->attr.max_sge};
  queue->public =
      (struct ibv_srq){pd->context,       wanted->srq_context,       pd,
                       queue->srq.handle, PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER};
  ++((struct domain*)pd)->users;
  queue->next = context->shared_queues;
  context->shared_queues = queue;
  return &queue->public;
}

int ibv_modify_srq(struct ibv_srq* srq, struct ibv_srq_attr* attributes, int mask) {
  struct shared_queue* const queue = (struct shared_queue*)srq;
  if (mask != IBV_SRQ_LIMIT || attributes->srq_limit > queue->attributes.max_wr)
    return errno = EINVAL;
  queue->attributes.srq_limit = attributes->srq_limit;
  return error_of(weft_arm_srq(&queue->srq, attributes->srq_limit));
}

int ibv_query_srq(struct ibv_srq* srq, struct ibv_srq_attr* attributes) {
  *attributes = ((struct shared_queue*)srq)->attributes;
  return 0;
}

int ibv_destroy_srq(struct ibv_srq* srq) {
  struct shared_queue* const queue = (struct shared_queue*)srq;
  const int error = error_of(weft_destroy_srq(&queue->srq));
  if (error != 0) return errno = error;
  struct shared_queue** link = &context_of(srq->context)->shared_queues;
  while (*link != queue) link = &(*link)->next;
  *link = queue->next;
  --((struct domain*)srq->pd)->users;
  free(queue);
  return 0;
}
