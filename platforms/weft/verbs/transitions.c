// Moving queue pairs between states, by the rules of Linux.

#include "weft/verbs/stand_in.h"

struct attributes {
  int required;
  int optional;
};

struct transition {
  enum ibv_qp_state from, to;
  struct attributes rc, ud;
};

enum {
  kPort = IBV_QP_PKEY_INDEX | IBV_QP_PORT,
  kPeer = IBV_QP_AV | IBV_QP_PATH_MTU | IBV_QP_DEST_QPN | IBV_QP_RQ_PSN,
  kResponder = IBV_QP_MAX_DEST_RD_ATOMIC | IBV_QP_MIN_RNR_TIMER,
  kRequester = IBV_QP_TIMEOUT | IBV_QP_RETRY_CNT | IBV_QP_RNR_RETRY | IBV_QP_MAX_QP_RD_ATOMIC,
  kWhileRunning =
      IBV_QP_ACCESS_FLAGS | IBV_QP_MIN_RNR_TIMER | IBV_QP_ALT_PATH | IBV_QP_PATH_MIG_STATE,
  kRcToRts = IBV_QP_CUR_STATE | kWhileRunning,
  kUdToRts = IBV_QP_CUR_STATE | IBV_QP_QKEY,
};

// Besides these, any state may become RESET, and any but RESET may become ERR.
static const struct transition kTransitions[] = {
    {IBV_QPS_RESET, IBV_QPS_INIT, {kPort | IBV_QP_ACCESS_FLAGS, 0}, {kPort | IBV_QP_QKEY, 0}},
    {IBV_QPS_INIT, IBV_QPS_INIT, {0, kPort | IBV_QP_ACCESS_FLAGS}, {0, kPort | IBV_QP_QKEY}},
    {IBV_QPS_INIT,
     IBV_QPS_RTR,
     {kPeer | kResponder, IBV_QP_PKEY_INDEX | IBV_QP_ACCESS_FLAGS | IBV_QP_ALT_PATH},
     {0, IBV_QP_PKEY_INDEX | IBV_QP_QKEY}},
    {IBV_QPS_RTR, IBV_QPS_RTS, {IBV_QP_SQ_PSN | kRequester, kRcToRts}, {IBV_QP_SQ_PSN, kUdToRts}},
    {IBV_QPS_RTS, IBV_QPS_RTS, {0, kRcToRts}, {0, kUdToRts}},
    {IBV_QPS_RTS, IBV_QPS_SQD, {0, IBV_QP_EN_SQD_ASYNC_NOTIFY}, {0, IBV_QP_EN_SQD_ASYNC_NOTIFY}},
    {IBV_QPS_SQD, IBV_QPS_RTS, {0, kRcToRts}, {0, kUdToRts}},
    {IBV_QPS_SQD,
     IBV_QPS_SQD,
     {0, kPort | IBV_QP_AV | kRequester | kResponder | kWhileRunning},
     {0, IBV_QP_PKEY_INDEX | IBV_QP_QKEY}},
    {IBV_QPS_SQE, IBV_QPS_RTS, {0, 0}, {0, kUdToRts}}};

static bool is_legal(const struct ibv_qp* qp, enum ibv_qp_state to, int mask) {
  mask &= ~IBV_QP_STATE;
  if (to == IBV_QPS_RESET || (to == IBV_QPS_ERR && qp->state != IBV_QPS_RESET)) return mask == 0;
  for (size_t index = 0; index < sizeof kTransitions / sizeof *kTransitions; ++index) {
    const struct transition* const row = &kTransitions[index];
    struct attributes rule = qp->qp_type == IBV_QPT_UD ? row->ud : row->rc;
    if (qp->qp_type == IBV_QPT_UC)  // as RC, without what is for ACKs and responses
      rule = (struct attributes){rule.required & ~(kResponder | kRequester),
                                 rule.optional & ~(kResponder | kRequester)};
    if (row->from == qp->state && row->to == to) return (mask & ~rule.optional) == rule.required;
  }
  return false;
}

// As mlx5 and rxe do. A value past the device's limit stays past it.
static uint8_t rounded_reads(const struct device* device, uint8_t reads) {
  while (reads < device->max_reads && (reads & (reads - 1)) != 0) ++reads;
  return reads;
}

static struct ibv_qp_attr merge(const struct device* device, struct ibv_qp_attr kept,
                                const struct ibv_qp_attr* given, int mask) {
#define KEEP(bit, field) \
  if ((mask & (bit)) != 0) kept.field = given->field
  KEEP(IBV_QP_PKEY_INDEX, pkey_index);
  KEEP(IBV_QP_PORT, port_num);
  KEEP(IBV_QP_ACCESS_FLAGS, qp_access_flags);
  KEEP(IBV_QP_QKEY, qkey);
  KEEP(IBV_QP_AV, ah_attr);
  KEEP(IBV_QP_PATH_MTU, path_mtu);
  KEEP(IBV_QP_DEST_QPN, dest_qp_num);
  KEEP(IBV_QP_RQ_PSN, rq_psn);
  KEEP(IBV_QP_MAX_DEST_RD_ATOMIC, max_dest_rd_atomic);
  KEEP(IBV_QP_MIN_RNR_TIMER, min_rnr_timer);
  KEEP(IBV_QP_SQ_PSN, sq_psn);
  KEEP(IBV_QP_TIMEOUT, timeout);
  KEEP(IBV_QP_RETRY_CNT, retry_cnt);
  KEEP(IBV_QP_RNR_RETRY, rnr_retry);
  KEEP(IBV_QP_MAX_QP_RD_ATOMIC, max_rd_atomic);
  KEEP(IBV_QP_PATH_MIG_STATE, path_mig_state);
  KEEP(IBV_QP_ALT_PATH, alt_ah_attr);
  KEEP(IBV_QP_ALT_PATH, alt_pkey_index);
  KEEP(IBV_QP_ALT_PATH, alt_port_num);
  KEEP(IBV_QP_ALT_PATH, alt_timeout);
#undef KEEP
  kept.en_sqd_async_notify = (mask & IBV_QP_EN_SQD_ASYNC_NOTIFY) != 0 && given->en_sqd_async_notify;
  kept.dest_qp_num &= 0xffffff;
  kept.rq_psn &= 0xffffff;
  kept.sq_psn &= 0xffffff;
  kept.max_rd_atomic = rounded_reads(device, kept.max_rd_atomic);
  kept.max_dest_rd_atomic = rounded_reads(device, kept.max_dest_rd_atomic);
  return kept;
}

static bool is_within_limits(const struct device* device, const struct ibv_qp_attr* wanted,
                             int mask) {
  if ((mask & IBV_QP_PATH_MTU) != 0 &&
      (wanted->path_mtu < IBV_MTU_256 || wanted->path_mtu > active_mtu(device)))
    return false;
  if ((mask & IBV_QP_AV) != 0 && wanted->ah_attr.port_num != wanted->port_num) return false;
  // Linux has alternate paths only on InfiniBand.
  if ((mask & IBV_QP_ALT_PATH) != 0 &&
      (is_ethernet(device) || wanted->alt_ah_attr.port_num != wanted->alt_port_num))
    return false;
  return has_port(device, wanted->port_num) && wanted->pkey_index == 0 &&
         wanted->alt_pkey_index == 0 && wanted->max_rd_atomic <= device->max_reads &&
         wanted->max_dest_rd_atomic <= device->max_reads && wanted->min_rnr_timer <= 31 &&
         wanted->timeout <= 31 && wanted->alt_timeout <= 31 && wanted->retry_cnt <= 7 &&
         wanted->rnr_retry <= 7 && (unsigned)wanted->path_mig_state <= IBV_MIG_ARMED;
}

static uint32_t lane_of(const struct device* device, const struct ibv_qp_attr* attributes) {
  return weft_lane_of(attributes->ah_attr.sl, device->lanes, device->data_lane);
}

static enum weft_outcome connect_pair(struct queue_pair* pair, const struct ibv_qp_attr* wanted,
                                      uint32_t peer) {
  const struct device* const device = device_of(pair->public.qp_base.context);
  const bool has_peer = pair->created.qp_type != IBV_QPT_UD;
  const uint32_t mtu = 128U << (has_peer ? wanted->path_mtu : active_mtu(device));
  const enum weft_outcome outcome = weft_connect(
      &pair->qp, (struct weft_connection){.port = wanted->port_num - 1U,
                                          .number = pair->public.qp_base.qp_num - kFirstNumber,
                                          .peer = peer,
                                          .peer_number = wanted->dest_qp_num - kFirstNumber,
                                          .psn = wanted->rq_psn,
                                          .mtu = has_peer || mtu <= device->mtu ? mtu : 0,
                                          .lane = lane_of(device, wanted)});
  if (outcome != WEFT_OUTCOME_DONE) return outcome;
  pair->peer = peer;
  return weft_modify_qp(&pair->qp, WEFT_ATTRIBUTE_REPORT_ESTABLISHED, has_peer);
}

static struct weft_sending sending_of(const struct ibv_qp_attr* wanted) {
  enum { kLongestTimeout = 19, kForEver = 7 };
  const unsigned exponent =
      wanted->timeout == 0 || wanted->timeout > kLongestTimeout ? kLongestTimeout : wanted->timeout;
  return (struct weft_sending){
      .psn = wanted->sq_psn,
      .timeout_ns = 4096U << exponent,
      .retries = wanted->retry_cnt,
      .not_ready_retries = wanted->rnr_retry == kForEver ? UINT32_MAX : wanted->rnr_retry,
      .reads = wanted->max_rd_atomic};
}

static enum weft_outcome step(struct queue_pair* pair, enum ibv_qp_state to,
                              const struct ibv_qp_attr* wanted, uint32_t peer) {
  const enum ibv_qp_state from = pair->public.qp_base.state;
  if (to == from || to == IBV_QPS_INIT) return WEFT_OUTCOME_DONE;
  if (to == IBV_QPS_RTR) return connect_pair(pair, wanted, peer);
  if (to == IBV_QPS_SQD) return weft_drain_qp(&pair->qp, wanted->en_sqd_async_notify);
  return (from == IBV_QPS_RTR ? weft_start : weft_resume_qp)(&pair->qp, sending_of(wanted));
}

static int enter(struct queue_pair* pair, enum ibv_qp_state to, const struct ibv_qp_attr* wanted,
                 int mask) {
  const struct device* const device = device_of(pair->public.qp_base.context);
  if (to == IBV_QPS_RESET) return error_of(weft_reset_qp(&pair->qp));
  if (to == IBV_QPS_ERR) return error_of(weft_fail_qp(&pair->qp));
  if (pair->attributes.sq_draining || !is_within_limits(device, wanted, mask)) return EINVAL;
  uint32_t peer = pair->peer, alternate = 0;
  int error = (mask & IBV_QP_AV) != 0 ? peer_of(device, &wanted->ah_attr, &peer) : 0;
  if (error == 0 && (mask & IBV_QP_ALT_PATH) != 0)
    error = peer_of(device, &wanted->alt_ah_attr, &alternate);
  if (error != 0) return error;
  // The NIC cannot move a connection.
  if (to == IBV_QPS_SQD && (peer != pair->peer || wanted->port_num != pair->attributes.port_num ||
                            lane_of(device, wanted) != lane_of(device, &pair->attributes)))
    return EOPNOTSUPP;
  error = error_of(step(pair, to, wanted, peer));
  if (error != 0 || to == IBV_QPS_INIT) return error;
  weft_set_access(&pair->qp, wanted->qp_access_flags & (2 * IBV_ACCESS_REMOTE_ATOMIC - 1));
  weft_modify_qp(&pair->qp, WEFT_ATTRIBUTE_KEY, wanted->qkey);
  weft_modify_qp(&pair->qp, WEFT_ATTRIBUTE_RNR_TIMER, wanted->min_rnr_timer);
  weft_modify_qp(&pair->qp, WEFT_ATTRIBUTE_RESPONDER_READS, wanted->max_dest_rd_atomic);
  return 0;
}

/// Takes note of what the NIC has done by itself.
static void refresh_state(struct queue_pair* pair) {
  const enum weft_state state = weft_state_of(&pair->qp);
  if (state == WEFT_STATE_FAILED) pair->public.qp_base.state = IBV_QPS_ERR;
  if (state == WEFT_STATE_SEND_FAILED) pair->public.qp_base.state = IBV_QPS_SQE;
  pair->attributes.sq_draining = state == WEFT_STATE_DRAINING;
}

int ibv_modify_qp(struct ibv_qp* qp, struct ibv_qp_attr* given, int mask) {
  struct queue_pair* const pair = (struct queue_pair*)qp;
  refresh_state(pair);
  const enum ibv_qp_state to = (mask & IBV_QP_STATE) != 0 ? given->qp_state : qp->state;
  const struct ibv_qp_attr wanted = merge(device_of(qp->context), pair->attributes, given, mask);
  const bool knows_state = (mask & IBV_QP_CUR_STATE) == 0 || given->cur_qp_state == qp->state;
  const int error = knows_state && is_legal(qp, to, mask) ? enter(pair, to, &wanted, mask) : EINVAL;
  if (error == 0) {
    pair->attributes = wanted;
    if (to == IBV_QPS_RESET) memset(&pair->attributes, 0, sizeof pair->attributes);
    qp->state = to;
  }
  return error != 0 ? errno = error : 0;
}

int ibv_query_qp(struct ibv_qp* qp, struct ibv_qp_attr* attributes,
                 int mask __attribute__((unused)), struct ibv_qp_init_attr* created) {
  struct queue_pair* const pair = (struct queue_pair*)qp;
  refresh_state(pair);
  *attributes = pair->attributes;
  attributes->qp_state = attributes->cur_qp_state = qp->state;
  attributes->cap = pair->created.cap;
  *created = pair->created;
  return 0;
}
