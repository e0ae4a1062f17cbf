// Completion channels and asynchronous events.

#include <sys/socket.h>
#include <unistd.h>

#include "weft/verbs/stand_in.h"

int open_event_socket(int* other_end) {
  int ends[2] = {-1, -1};
  socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends);
  *other_end = ends[1];
  return ends[0];
}

void send_events_to(const struct context* context, uint32_t source, int socket) {
  call_weft(WEFT_CALL_NOTIFY, context->nic.context, source, (uint64_t)socket, 0);
}

static bool take_event(int socket, uint32_t* kind, uint32_t* handle) {
  uint64_t event = 0;
  if (read(socket, &event, sizeof event) != sizeof event) return false;
  *kind = (uint32_t)(event >> WEFT_EVENT_SHIFT);
  *handle = (uint32_t)(event % (1U << WEFT_EVENT_SHIFT));
  return true;
}

struct ibv_comp_channel* ibv_create_comp_channel(struct ibv_context* context) {
  struct channel* const channel = calloc(1, sizeof *channel);
  if (channel == NULL) return NULL;
  channel->public = (struct ibv_comp_channel){context, open_event_socket(&channel->far_end)};
  if (channel->public.fd >= 0) return &channel->public;
  free(channel);
  return fail_with(EMFILE);
}

int ibv_destroy_comp_channel(struct ibv_comp_channel* channel) {
  if (channel->refcnt > 0) return errno = EBUSY;
  close(channel->fd);
  close(((struct channel*)channel)->far_end);
  free(channel);
  return 0;
}

static struct completion_queue* find_cq(const struct context* context, uint32_t handle) {
  struct completion_queue* queue = context->queues;
  while (queue != NULL && queue->cq.handle != handle) queue = queue->next;
  return queue;
}

int ibv_get_cq_event(struct ibv_comp_channel* channel, struct ibv_cq** cq, void** own) {
  uint32_t kind = 0, handle = 0;
  while (take_event(channel->fd, &kind, &handle)) {
    struct completion_queue* const queue = find_cq(context_of(channel->context), handle);
    if (queue == NULL || queue->public.channel != channel) continue;
    ++queue->events;
    weft_note_event(&queue->cq);
    *cq = &queue->public;
    *own = queue->public.cq_context;
    return 0;
  }
  return -1;
}

void ibv_ack_cq_events(struct ibv_cq* cq, unsigned events) {
  pthread_mutex_lock(&cq->mutex);
  cq->comp_events_completed += events;
  pthread_cond_signal(&cq->cond);
  pthread_mutex_unlock(&cq->mutex);
}

static bool find_subject(const struct context* context, uint32_t kind, uint32_t handle,
                         struct ibv_async_event* event) {
  static const enum ibv_event_type kTypes[] = {
      [WEFT_EVENT_CQ_OVERRUN] = IBV_EVENT_CQ_ERR,
      [WEFT_EVENT_QP_FATAL] = IBV_EVENT_QP_FATAL,
      [WEFT_EVENT_QP_ACCESS] = IBV_EVENT_QP_ACCESS_ERR,
      [WEFT_EVENT_QP_REQUEST] = IBV_EVENT_QP_REQ_ERR,
      [WEFT_EVENT_SQ_DRAINED] = IBV_EVENT_SQ_DRAINED,
      [WEFT_EVENT_QP_ESTABLISHED] = IBV_EVENT_COMM_EST,
      [WEFT_EVENT_SRQ_LIMIT] = IBV_EVENT_SRQ_LIMIT_REACHED,
      [WEFT_EVENT_SRQ_FATAL] = IBV_EVENT_SRQ_ERR,
      [WEFT_EVENT_LAST_WQE] = IBV_EVENT_QP_LAST_WQE_REACHED};
  *event = (struct ibv_async_event){.event_type = kTypes[kind]};
  if (kind == WEFT_EVENT_CQ_OVERRUN) {
    event->element.cq = (struct ibv_cq*)find_cq(context, handle);
    return event->element.cq != NULL;
  }
  if (kind == WEFT_EVENT_SRQ_LIMIT || kind == WEFT_EVENT_SRQ_FATAL) {
    struct shared_queue* queue = context->shared_queues;
    while (queue != NULL && queue->srq.handle != handle) queue = queue->next;
    if (queue != NULL) queue->attributes.srq_limit = 0;
    event->element.srq = (struct ibv_srq*)queue;
    return queue != NULL;
  }
  struct queue_pair* pair = context->pairs;
  while (pair != NULL && pair->qp.handle != handle) pair = pair->next;
  event->element.qp = (struct ibv_qp*)pair;
  return pair != NULL;
}

int ibv_get_async_event(struct ibv_context* context, struct ibv_async_event* event) {
  uint32_t kind = 0, handle = 0;
  while (take_event(context->async_fd, &kind, &handle)) {
    if (find_subject(context_of(context), kind, handle, event)) return 0;
  }
  return -1;
}

void ibv_ack_async_event(struct ibv_async_event* event) { (void)event; }
