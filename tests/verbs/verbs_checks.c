// Queue pairs of one host, joined through its switch. Prints what fails, and exits with 1 if any
// does. A hang ends in SIGALRM.

#include <errno.h>
#include <infiniband/verbs.h>
#include <poll.h>
#include <pthread.h>
#include <sys/wait.h>
#include <unistd.h>

#include "checks.h"

static struct ibv_context* context;
static struct ibv_pd* domain;
static struct ibv_comp_channel* channel;
static struct ibv_cq* cq;
static struct ibv_mr* region;
static struct ibv_qp* pairs[2];
static uint64_t words[8];  // the last is not registered

static void connect_to(struct ibv_qp* qp, const struct ibv_qp* peer) {
  struct ibv_qp_attr settings = {.path_mtu = IBV_MTU_1024,
                                 .rq_psn = 5,
                                 .sq_psn = 5,
                                 .dest_qp_num = peer->qp_num,
                                 .qp_access_flags = kEveryAccess,
                                 .ah_attr = {.dlid = 1, .port_num = 1},
                                 .max_rd_atomic = 1,
                                 .max_dest_rd_atomic = 1,
                                 .min_rnr_timer = 1,
                                 .port_num = 1,
                                 .timeout = 5};
  const int steps[] = {0, IBV_QP_PKEY_INDEX | IBV_QP_PORT | IBV_QP_ACCESS_FLAGS,
                       IBV_QP_AV | IBV_QP_PATH_MTU | IBV_QP_DEST_QPN | IBV_QP_RQ_PSN |
                           IBV_QP_MAX_DEST_RD_ATOMIC | IBV_QP_MIN_RNR_TIMER,
                       IBV_QP_SQ_PSN | IBV_QP_TIMEOUT | IBV_QP_RETRY_CNT | IBV_QP_RNR_RETRY |
                           IBV_QP_MAX_QP_RD_ATOMIC};
  for (int state = IBV_QPS_RESET; state <= IBV_QPS_RTS; ++state) {
    settings.qp_state = (enum ibv_qp_state)state;
    if (state > IBV_QPS_RESET) CHECK(ibv_modify_qp(qp, &settings, IBV_QP_STATE) == EINVAL);
    CHECK(ibv_modify_qp(qp, &settings, IBV_QP_STATE | steps[state]) == 0);
  }
}

static void join(void) {
  for (int end = 0; end < 2; ++end) connect_to(pairs[end], pairs[1 - end]);
}

static void post(enum ibv_wr_opcode opcode, int from, int to, uint32_t local_key) {
  struct ibv_sge segment = {(uintptr_t)&words[from], 8, local_key};
  struct ibv_send_wr request = {.sg_list = &segment,
                                .num_sge = 1,
                                .opcode = opcode,
                                .wr.rdma = {(uintptr_t)&words[to], region->rkey}};
  if (opcode == IBV_WR_ATOMIC_FETCH_AND_ADD) {
    request.wr.atomic.compare_add = 5;
    request.wr.atomic.rkey = region->rkey;
  }
  struct ibv_send_wr* bad = NULL;
  CHECK(ibv_post_send(pairs[0], &request, &bad) == 0);
}

static enum ibv_wc_status outcome_of(enum ibv_wr_opcode opcode, int from, int to,
                                     uint32_t local_key) {
  join();
  post(opcode, from, to, local_key);
  struct ibv_wc completion;
  while (ibv_poll_cq(cq, 1, &completion) == 0) continue;
  return completion.status;
}

static enum ibv_event_type next_event(void) {
  struct ibv_async_event event;
  CHECK(ibv_get_async_event(context, &event) == 0);
  ibv_ack_async_event(&event);
  return event.event_type;
}

/// A queue pair that is its own peer, with a completion queue of its own.
static struct ibv_qp* make_loop(void) {
  struct ibv_cq* const own = ibv_create_cq(context, 4, NULL, channel, 0);
  struct ibv_qp_init_attr wanted = {
      .send_cq = own, .recv_cq = own, .cap = {4, 4, 1, 1}, .qp_type = IBV_QPT_RC, .sq_sig_all = 1};
  struct ibv_qp* const qp = ibv_create_qp(domain, &wanted);
  connect_to(qp, qp);
  return qp;
}

static void post_empty_write(struct ibv_qp* qp) {
  struct ibv_send_wr request = {.opcode = IBV_WR_RDMA_WRITE}, *bad = NULL;
  CHECK(ibv_post_send(qp, &request, &bad) == 0);
}

static void await_completion(struct ibv_qp* qp) {
  struct ibv_wc completion;
  while (ibv_poll_cq(qp->send_cq, 1, &completion) == 0) continue;
  CHECK(completion.status == IBV_WC_SUCCESS);
}

static void take_event(void) {
  struct ibv_cq* source = NULL;
  void* own = NULL;
  CHECK(ibv_get_cq_event(channel, &source, &own) == 0);
  ibv_ack_cq_events(source, 1);
}

static int event_comes(void) { return poll(&(struct pollfd){channel->fd, POLLIN, 0}, 1, 50) > 0; }

static void a_completion_raises_one_event(void) {
  struct ibv_qp* const qp = make_loop();
  for (int round = 0; round < 2; ++round) {
    ibv_req_notify_cq(qp->send_cq, 0);
    post_empty_write(qp);
    take_event();
    ibv_req_notify_cq(qp->send_cq, 0);
    CHECK(!event_comes());
    await_completion(qp);
  }
}

// More than a socket holds.
static void no_event_is_lost(void) {
  enum { kQueues = 400 };
  struct ibv_qp* qp = NULL;
  for (int count = 0; count < kQueues; ++count) {
    qp = make_loop();
    ibv_req_notify_cq(qp->send_cq, 0);
    post_empty_write(qp);
  }
  await_completion(qp);
  for (int count = 0; count < kQueues; ++count) take_event();
  CHECK(!event_comes());
}

static void* write_in_turn(void* qp) {
  for (int count = 0; count < 20; ++count) {
    post_empty_write(qp);
    await_completion(qp);
  }
  return NULL;
}

static void threads_share_the_device_across_a_fork(void) {
  pthread_t threads[4];
  for (int index = 0; index < 4; ++index)
    pthread_create(&threads[index], NULL, write_in_turn, make_loop());
  usleep(1000);
  const pid_t child = fork();
  if (child == 0) {
    domain = ibv_alloc_pd(context = ibv_open_device(context->device));
    channel = NULL;
    write_in_turn(make_loop());
    _exit(failures);
  }
  int status = -1;
  CHECK(waitpid(child, &status, 0) == child && status == 0);
  for (int index = 0; index < 4; ++index) pthread_join(threads[index], NULL);
}

static void check_events_and_threads(struct ibv_device* device) {
  context = ibv_open_device(device);
  domain = ibv_alloc_pd(context);
  channel = ibv_create_comp_channel(context);
  a_completion_raises_one_event();
  threads_share_the_device_across_a_fork();
  no_event_is_lost();
}

int main(void) {
  alarm(120);
  struct ibv_device** const devices = ibv_get_device_list(NULL);
  context = ibv_open_device(devices[0]);
  domain = ibv_alloc_pd(context);
  cq = ibv_create_cq(context, 2, NULL, NULL, 0);
  region = ibv_reg_mr(domain, words, sizeof words - 8, kEveryAccess);
  struct ibv_qp_init_attr wanted = {
      .send_cq = cq, .recv_cq = cq, .cap = {8, 8, 1, 1}, .qp_type = IBV_QPT_RC, .sq_sig_all = 1};
  for (int end = 0; end < 2; ++end) pairs[end] = ibv_create_qp(domain, &wanted);

  CHECK(ibv_reg_mr(domain, (void*)"constant", 8, IBV_ACCESS_LOCAL_WRITE) == NULL &&
        errno == EFAULT);
  CHECK(ibv_create_srq(domain, &(struct ibv_srq_init_attr){0}) == NULL && errno == EINVAL);
  CHECK(ibv_dealloc_pd(domain) == EBUSY && ibv_destroy_cq(cq) == EBUSY);

  words[0] = 37;
  CHECK(outcome_of(IBV_WR_RDMA_WRITE, 0, 6, region->lkey) == IBV_WC_SUCCESS && words[6] == 37);
  CHECK(outcome_of(IBV_WR_ATOMIC_FETCH_AND_ADD, 1, 6, region->lkey) == IBV_WC_SUCCESS &&
        words[1] == 37);
  CHECK(outcome_of(IBV_WR_RDMA_READ, 2, 6, region->lkey) == IBV_WC_SUCCESS && words[2] == 42);
  CHECK(outcome_of(IBV_WR_RDMA_WRITE, 0, 3, region->lkey + 1) == IBV_WC_LOC_PROT_ERR &&
        words[3] == 0);
  CHECK(outcome_of(IBV_WR_SEND, 0, 0, region->lkey) == IBV_WC_RNR_RETRY_EXC_ERR);
  CHECK(outcome_of(IBV_WR_RDMA_WRITE, 0, 7, region->lkey) == IBV_WC_REM_ACCESS_ERR &&
        words[7] == 0);
  CHECK(next_event() == IBV_EVENT_QP_ACCESS_ERR);

  join();
  for (int count = 0; count <= cq->cqe; ++count) post(IBV_WR_RDMA_WRITE, 0, 6, region->lkey);
  CHECK(next_event() == IBV_EVENT_CQ_ERR);

  CHECK(ibv_destroy_qp(pairs[0]) == 0 && ibv_destroy_qp(pairs[1]) == 0 && ibv_destroy_cq(cq) == 0);
  CHECK(ibv_dereg_mr(region) == 0 && ibv_dealloc_pd(domain) == 0 && ibv_close_device(context) == 0);
  check_events_and_threads(devices[0]);
  ibv_free_device_list(devices);
  return failures > 0;
}
