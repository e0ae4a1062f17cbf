// Creating and destroying queue pairs.

#include "weft/verbs/stand_in.h"

static uint32_t at_least_one(uint32_t count) { return count > 0 ? count : 1; }

struct ibv_qp* ibv_create_qp(struct ibv_pd* pd, struct ibv_qp_init_attr* wanted) {
  static const uint32_t kKinds[] = {
      [IBV_QPT_UC] = WEFT_KIND_UNRELIABLE, [IBV_QPT_UD] = WEFT_KIND_DATAGRAMS};
  struct ibv_qp_cap* const room = &wanted->cap;
  if (wanted->qp_type < IBV_QPT_RC || wanted->qp_type > IBV_QPT_UD) return fail_with(EOPNOTSUPP);
  struct shared_queue* const shared = (struct shared_queue*)wanted->srq;
  if (wanted->send_cq == NULL || wanted->recv_cq == NULL ||
      (shared == NULL && room->max_recv_sge > kMaxSegments))
    return fail_with(EINVAL);
  struct context* const context = context_of(pd->context);
  struct queue_pair* const pair = calloc(1, sizeof *pair);
  if (pair == NULL) return NULL;
  const struct weft_qp_shape shape = {&((struct completion_queue*)wanted->send_cq)->cq,
                                      &((struct completion_queue*)wanted->recv_cq)->cq,
                                      room->max_send_wr,
                                      room->max_recv_wr,
                                      room->max_send_sge,
                                      room->max_recv_sge,
                                      room->max_inline_data,
                                      pd->handle,
                                      kKinds[wanted->qp_type],
                                      shared != NULL ? &shared->srq : NULL};
  const int error = error_of(weft_create_qp(&context->nic.driver, &pair->qp, shape));
  if (error == 0) {
    ++((struct domain*)pd)->users;
    pair->next = context->pairs;
    context->pairs = pair;
  }
  if (error != 0) {
    free(pair);
    return fail_with(error);
  }
  *room = (struct ibv_qp_cap){pair->qp.sends.entries, pair->qp.receives.entries,
                              at_least_one(room->max_send_sge),
                              shared != NULL ? 0 : at_least_one(room->max_recv_sge),
                              pair->qp.sends.stride - (uint32_t)sizeof(struct weft_send)};
  pair->created = *wanted;
  pair->public.qp_base =
      (struct ibv_qp){pd->context,
                      wanted->qp_context,
                      pd,
                      wanted->send_cq,
                      wanted->recv_cq,
                      wanted->srq,
                      pair->qp.handle,
                      kFirstNumber + device_of(pd->context)->first_number + pair->qp.handle,
                      IBV_QPS_RESET,
                      wanted->qp_type,
                      PTHREAD_MUTEX_INITIALIZER,
                      PTHREAD_COND_INITIALIZER};
  return &pair->public.qp_base;
}

struct ibv_qp* create_extended_qp(struct ibv_context* context __attribute__((unused)),
                                  struct ibv_qp_init_attr_ex* wanted) {
  const bool batches = (wanted->comp_mask & IBV_QP_INIT_ATTR_SEND_OPS_FLAGS) != 0;
  const uint32_t harmless = IBV_QP_INIT_ATTR_SEND_OPS_FLAGS |
                            (wanted->create_flags == 0 ? IBV_QP_INIT_ATTR_CREATE_FLAGS : 0);
  const uint64_t operations =
      wanted->qp_type == IBV_QPT_UD   ? IBV_QP_EX_WITH_SEND | IBV_QP_EX_WITH_SEND_WITH_IMM
      : wanted->qp_type == IBV_QPT_UC ? 2 * IBV_QP_EX_WITH_SEND_WITH_IMM - 1
                                      : 2 * IBV_QP_EX_WITH_ATOMIC_FETCH_AND_ADD - 1;
  if ((wanted->comp_mask & ~harmless) != IBV_QP_INIT_ATTR_PD ||
      (batches && (wanted->send_ops_flags & ~operations) != 0))
    return fail_with(EOPNOTSUPP);
  struct ibv_qp_init_attr plain = {wanted->qp_context, wanted->send_cq, wanted->recv_cq,
                                   wanted->srq,        wanted->cap,     wanted->qp_type,
                                   wanted->sq_sig_all};
  struct ibv_qp* const qp = ibv_create_qp(wanted->pd, &plain);
  wanted->cap = plain.cap;
  if (qp != NULL && batches) offer_batches((struct queue_pair*)qp);
  return qp;
}

struct ibv_qp_ex* ibv_qp_to_qp_ex(struct ibv_qp* qp) {
  return ((struct ibv_qp_ex*)qp)->wr_start != NULL ? (struct ibv_qp_ex*)qp : NULL;
}

int ibv_destroy_qp(struct ibv_qp* qp) {
  struct queue_pair* const pair = (struct queue_pair*)qp;
  weft_destroy_qp(&pair->qp);
  struct queue_pair** link = &context_of(qp->context)->pairs;
  while (*link != pair) link = &(*link)->next;
  *link = pair->next;
  --((struct domain*)qp->pd)->users;
  free(pair->batch.requests);
  free(pair);
  return 0;
}
