#pragma once

/// Queue pairs of one host, joined through its switch. A hang ends in SIGALRM.

#include <poll.h>
#include <stdbool.h>
#include <stdlib.h>

#include "checks.h"

enum { kKey = 0x01020304, kHalf = 1 << 16 };

static struct ibv_context* context;
static struct ibv_pd* domain;
static struct ibv_mr* region;
static uint64_t memory[2][kHalf / 8];  // local, and remote

static inline void open_device(void) {
  alarm(120);
  struct ibv_device** const devices = ibv_get_device_list(NULL);
  context = ibv_open_device(devices[0]);
  ibv_free_device_list(devices);
  domain = ibv_alloc_pd(context);
  region = ibv_reg_mr(domain, memory, sizeof memory, kEveryAccess);
}

static inline struct ibv_qp* make_qp(enum ibv_qp_type type) {
  struct ibv_cq* const cq = ibv_create_cq(context, 64, NULL, NULL, 0);
  struct ibv_qp_init_attr wanted = {
      .send_cq = cq, .recv_cq = cq, .cap = {32, 32, 1, 1}, .qp_type = type, .sq_sig_all = 1};
  return ibv_create_qp(domain, &wanted);
}

/// A good value for every attribute.
static inline struct ibv_qp_attr usual(void) {
  return (struct ibv_qp_attr){.path_mtu = IBV_MTU_4096,
                              .qkey = kKey,
                              .rq_psn = 0x123456,
                              .sq_psn = 0x123456,
                              .qp_access_flags = kEveryAccess,
                              .ah_attr = {.dlid = 1, .port_num = 1},
                              .alt_ah_attr = {.dlid = 1, .port_num = 1},
                              .max_rd_atomic = 16,
                              .max_dest_rd_atomic = 16,
                              .min_rnr_timer = 1,
                              .port_num = 1,
                              .timeout = 8,
                              .retry_cnt = 2,
                              .alt_port_num = 1};
}

/// What the manual of ibv_modify_qp requires on the way to INIT, RTR and RTS.
static inline int required_for(const struct ibv_qp* qp, int state) {
  const int reliable[] = {0, IBV_QP_PKEY_INDEX | IBV_QP_PORT | IBV_QP_ACCESS_FLAGS,
                          IBV_QP_AV | IBV_QP_PATH_MTU | IBV_QP_DEST_QPN | IBV_QP_RQ_PSN |
                              IBV_QP_MAX_DEST_RD_ATOMIC | IBV_QP_MIN_RNR_TIMER,
                          IBV_QP_SQ_PSN | IBV_QP_TIMEOUT | IBV_QP_RETRY_CNT | IBV_QP_RNR_RETRY |
                              IBV_QP_MAX_QP_RD_ATOMIC};
  const int datagram[] = {0, IBV_QP_PKEY_INDEX | IBV_QP_PORT | IBV_QP_QKEY, 0, IBV_QP_SQ_PSN};
  const int unreliable[] = {
      0, reliable[1], IBV_QP_AV | IBV_QP_PATH_MTU | IBV_QP_DEST_QPN | IBV_QP_RQ_PSN, IBV_QP_SQ_PSN};
  return (qp->qp_type == IBV_QPT_RC   ? reliable
          : qp->qp_type == IBV_QPT_UC ? unreliable
                                      : datagram)[state];
}

static inline int move(struct ibv_qp* qp, int state, struct ibv_qp_attr attributes, int mask) {
  attributes.qp_state = (enum ibv_qp_state)state;
  return ibv_modify_qp(qp, &attributes, IBV_QP_STATE | mask);
}

/// From RESET as far as `last`. Returns the first error.
static inline int bring_up(struct ibv_qp* qp, struct ibv_qp_attr attributes, int last) {
  int error = 0;
  for (int state = IBV_QPS_RESET; state <= last && error == 0; ++state)
    error = move(qp, state, attributes, required_for(qp, state));
  return error;
}

static inline struct ibv_qp_attr query(struct ibv_qp* qp) {
  struct ibv_qp_attr attributes;
  struct ibv_qp_init_attr created;
  CHECK(ibv_query_qp(qp, &attributes, IBV_QP_STATE, &created) == 0);
  return attributes;
}

struct ends {
  struct ibv_qp *requester, *responder;
};

static inline struct ends join(struct ibv_qp_attr requester, struct ibv_qp_attr responder) {
  const struct ends ends = {make_qp(IBV_QPT_RC), make_qp(IBV_QPT_RC)};
  requester.dest_qp_num = ends.responder->qp_num;
  responder.dest_qp_num = ends.requester->qp_num;
  CHECK(bring_up(ends.requester, requester, IBV_QPS_RTS) == 0);
  CHECK(bring_up(ends.responder, responder, IBV_QPS_RTS) == 0);
  return ends;
}

static inline struct ibv_send_wr request_for(enum ibv_wr_opcode opcode) {
  struct ibv_send_wr request = {.opcode = opcode, .wr.rdma = {(uintptr_t)memory[1], region->rkey}};
  if (opcode > IBV_WR_RDMA_READ) request.wr.atomic.rkey = region->rkey;
  return request;
}

/// To the queue pair itself.
static inline struct ibv_send_wr datagram_for(const struct ibv_qp* qp, uint8_t service_level) {
  struct ibv_ah_attr path = {.dlid = 1, .sl = service_level, .port_num = 1};
  return (struct ibv_send_wr){.opcode = IBV_WR_SEND,
                              .wr.ud = {ibv_create_ah(domain, &path), qp->qp_num, kKey}};
}

static inline void post(struct ibv_qp* qp, struct ibv_send_wr request, uint32_t bytes) {
  struct ibv_sge segment = {(uintptr_t)memory[0], bytes, region->lkey};
  struct ibv_send_wr* bad = NULL;
  request.sg_list = &segment;
  request.num_sge = 1;
  CHECK(ibv_post_send(qp, &request, &bad) == 0);
}

static inline void receive(struct ibv_qp* qp, uint32_t bytes) {
  struct ibv_sge segment = {(uintptr_t)memory[1], bytes, region->lkey};
  struct ibv_recv_wr request = {.sg_list = &segment, .num_sge = 1}, *bad = NULL;
  CHECK(ibv_post_recv(qp, &request, &bad) == 0);
}

static inline struct ibv_wc next_completion(struct ibv_qp* qp) {
  struct ibv_wc completion;
  while (ibv_poll_cq(qp->send_cq, 1, &completion) == 0) continue;
  return completion;
}

static inline enum ibv_wc_status outcome(struct ibv_qp* qp, struct ibv_send_wr request,
                                         uint32_t bytes) {
  post(qp, request, bytes);
  return next_completion(qp).status;
}

static inline bool stays_quiet(struct ibv_qp* qp) {
  struct ibv_wc completion;
  usleep(1000);
  return ibv_poll_cq(qp->send_cq, 1, &completion) == 0;
}

static inline bool is_roce(void) {
  struct ibv_port_attr port;
  return ibv_query_port(context, 1, &port) == 0 && port.link_layer == IBV_LINK_LAYER_ETHERNET;
}

static inline bool next_event_is(enum ibv_event_type type, const struct ibv_qp* qp) {
  struct ibv_async_event event;
  if (poll(&(struct pollfd){context->async_fd, POLLIN, 0}, 1, 20000) != 1 ||
      ibv_get_async_event(context, &event) != 0)
    return false;
  ibv_ack_async_event(&event);
  return event.event_type == type && event.element.qp == qp;
}
