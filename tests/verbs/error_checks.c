// How requests end, and the state in which they leave both ends.

#include "bench.h"

static void check_refused(struct ends ends, struct ibv_send_wr request, uint32_t bytes,
                          enum ibv_wc_status status, enum ibv_event_type event) {
  CHECK(outcome(ends.requester, request, bytes) == status);
  CHECK(next_event_is(event, ends.responder));
  CHECK(query(ends.requester).qp_state == IBV_QPS_ERR &&
        query(ends.responder).qp_state == IBV_QPS_ERR);
  CHECK(move(ends.requester, IBV_QPS_RTS, usual(), 0) == EINVAL);
}

static void check_invalid(struct ends ends, enum ibv_wr_opcode opcode, uint32_t bytes) {
  check_refused(ends, request_for(opcode), bytes, IBV_WC_REM_INV_REQ_ERR, IBV_EVENT_QP_REQ_ERR);
}

static void check_access(void) {
  struct ibv_qp_attr closed = usual();
  closed.qp_access_flags = 0;
  for (int opcode = IBV_WR_RDMA_WRITE; opcode <= IBV_WR_ATOMIC_FETCH_AND_ADD; ++opcode) {
    if (opcode != IBV_WR_SEND && opcode != IBV_WR_SEND_WITH_IMM)
      check_invalid(join(usual(), closed), (enum ibv_wr_opcode)opcode, 8);
  }
  struct ibv_send_wr atomic = request_for(IBV_WR_ATOMIC_FETCH_AND_ADD);
  atomic.wr.atomic.remote_addr += 4;
  check_refused(join(usual(), usual()), atomic, 8, IBV_WC_REM_INV_REQ_ERR, IBV_EVENT_QP_REQ_ERR);
  ++atomic.wr.atomic.rkey;
  check_refused(join(usual(), usual()), atomic, 8, IBV_WC_REM_ACCESS_ERR, IBV_EVENT_QP_ACCESS_ERR);
}

static struct ends with_mtus(enum ibv_mtu own, enum ibv_mtu peers) {
  struct ibv_qp_attr requester = usual(), responder = usual();
  requester.path_mtu = own;
  responder.path_mtu = peers;
  return join(requester, responder);
}

static void check_unequal_mtus(enum ibv_mtu own, enum ibv_mtu peers) {
  for (uint32_t bytes = 1025; bytes < 20000; bytes *= 8) {
    check_invalid(with_mtus(own, peers), IBV_WR_RDMA_WRITE, bytes);

    struct ends ends = with_mtus(own, peers);
    receive(ends.responder, kHalf);
    CHECK(outcome(ends.requester, request_for(IBV_WR_SEND), bytes) == IBV_WC_REM_INV_REQ_ERR);
    CHECK(next_completion(ends.responder).status == IBV_WC_LOC_LEN_ERR);

    ends = with_mtus(own, peers);
    CHECK(outcome(ends.requester, request_for(IBV_WR_RDMA_WRITE), 1024) == IBV_WC_SUCCESS);
    CHECK(outcome(ends.requester, request_for(IBV_WR_RDMA_READ), 1024) == IBV_WC_SUCCESS);
    CHECK(outcome(ends.requester, request_for(IBV_WR_RDMA_READ), bytes) ==
          (bytes <= 4096 ? IBV_WC_BAD_RESP_ERR : IBV_WC_LOC_LEN_ERR));
    CHECK(query(ends.requester).qp_state == IBV_QPS_ERR);
    CHECK(stays_quiet(ends.responder) && query(ends.responder).qp_state == IBV_QPS_RTS);
  }
}

/// Returns the first error of 16 reads that are posted together.
static enum ibv_wc_status read_many(struct ibv_qp* qp) {
  for (int count = 0; count < 16; ++count) post(qp, request_for(IBV_WR_RDMA_READ), kHalf);
  enum ibv_wc_status status = IBV_WC_SUCCESS;
  for (int count = 0; count < 16 && status == IBV_WC_SUCCESS; ++count)
    status = next_completion(qp).status;
  return status;
}

static void check_responder_resources(void) {
  struct ibv_qp_attr few = usual();
  few.max_dest_rd_atomic = 0;
  check_invalid(join(usual(), few), IBV_WR_RDMA_READ, 8);
  check_invalid(join(usual(), few), IBV_WR_ATOMIC_CMP_AND_SWP, 8);
  CHECK(outcome(join(usual(), few).requester, request_for(IBV_WR_RDMA_WRITE), 8) == IBV_WC_SUCCESS);
  few.max_dest_rd_atomic = few.max_rd_atomic = 1;
  CHECK(read_many(join(few, few).requester) == IBV_WC_SUCCESS);
  const struct ends ends = join(usual(), few);
  CHECK(read_many(ends.requester) == IBV_WC_REM_INV_REQ_ERR);
  CHECK(next_event_is(IBV_EVENT_QP_REQ_ERR, ends.responder));
}

/// Sends one, and returns its receive's completion.
static struct ibv_wc loop_back(struct ibv_qp* qp, struct ibv_send_wr request) {
  CHECK(outcome(qp, request, 8) == IBV_WC_SUCCESS);
  return next_completion(qp);
}

static void check_service_levels(void) {
  struct ibv_qp* const qp = make_qp(IBV_QPT_UD);
  CHECK(bring_up(qp, usual(), IBV_QPS_RTS) == 0);
  struct ibv_qp_attr attributes = usual();
  for (uint8_t level = 0; level < 16; ++level) {
    attributes.ah_attr.sl = level;
    CHECK(outcome(join(attributes, attributes).requester, request_for(IBV_WR_RDMA_READ), kHalf) ==
          IBV_WC_SUCCESS);
    receive(qp, 48);
    const struct ibv_wc received = loop_back(qp, datagram_for(qp, level));
    CHECK(received.status == IBV_WC_SUCCESS && (is_roce() || received.sl == level) &&
          received.src_qp == qp->qp_num);
  }
}

static void a_bad_datagram_stops_only_sending(void) {
  struct ibv_qp *const qp = make_qp(IBV_QPT_UD), *const other = make_qp(IBV_QPT_UD);
  CHECK(bring_up(qp, usual(), IBV_QPS_RTS) == 0 && bring_up(other, usual(), IBV_QPS_RTS) == 0);
  struct ibv_send_wr request = datagram_for(qp, 0);
  for (int count = 0; count < 2; ++count) receive(qp, 48);
  ++region->lkey;
  post(qp, request, 8);
  --region->lkey;
  post(qp, request, 8);
  CHECK(next_completion(qp).status == IBV_WC_LOC_PROT_ERR);
  CHECK(next_completion(qp).status == IBV_WC_WR_FLUSH_ERR);
  CHECK(stays_quiet(qp) && query(qp).qp_state == IBV_QPS_SQE);
  CHECK(outcome(other, request, 8) == IBV_WC_SUCCESS && next_completion(qp).opcode == IBV_WC_RECV);

  struct ibv_qp_attr attributes = usual();
  attributes.qkey = kKey + 1;
  post(qp, request, 8);
  CHECK(move(qp, IBV_QPS_RTS, attributes, IBV_QP_QKEY) == 0);
  CHECK(next_completion(qp).status == IBV_WC_WR_FLUSH_ERR);
  CHECK(outcome(qp, request, 8) == IBV_WC_SUCCESS && stays_quiet(qp));  // it has the old key
  request.wr.ud.remote_qkey = attributes.qkey;
  CHECK(loop_back(qp, request).byte_len == 48);

  receive(qp, 39);
  CHECK(outcome(qp, request, 0) == IBV_WC_SUCCESS &&
        next_completion(qp).status == IBV_WC_LOC_LEN_ERR);
}

static void a_wrong_address_runs_out_of_retries(void) {
  struct ibv_qp_attr lost = usual();
  lost.ah_attr.dlid = 999;
  CHECK(outcome(join(lost, usual()).requester, request_for(IBV_WR_RDMA_WRITE), 8) ==
        IBV_WC_RETRY_EXC_ERR);
}

int main(void) {
  open_device();
  check_access();
  check_unequal_mtus(IBV_MTU_4096, IBV_MTU_1024);
  check_unequal_mtus(IBV_MTU_1024, IBV_MTU_4096);
  check_responder_resources();
  check_service_levels();
  a_bad_datagram_stops_only_sending();
  a_wrong_address_runs_out_of_retries();
  return failures > 0;
}
