// Requests whose fields a test then looks for in a capture.

#include <endian.h>

#include "bench.h"

static void meet_rnr_timer(uint8_t code) {
  struct ibv_qp_attr attributes = usual();
  const struct ends ends = join(attributes, attributes);
  attributes.min_rnr_timer = code;
  CHECK(ibv_modify_qp(ends.responder, &attributes, IBV_QP_MIN_RNR_TIMER) == 0);
  CHECK(outcome(ends.requester, request_for(IBV_WR_SEND), 8) == IBV_WC_RNR_RETRY_EXC_ERR);
}

int main(void) {
  open_device();
  const struct ends ends = join(usual(), usual());
  struct ibv_send_wr request = request_for(IBV_WR_RDMA_WRITE);
  request.send_flags = IBV_SEND_SOLICITED;
  CHECK(outcome(ends.requester, request, 8) == IBV_WC_SUCCESS);
  request.opcode = IBV_WR_RDMA_WRITE_WITH_IMM;
  request.imm_data = htobe32(0xa1a2a3a4);
  receive(ends.responder, 0);
  CHECK(outcome(ends.requester, request, 258) == IBV_WC_SUCCESS);

  memory[1][0] = 0x0102030405060708;
  request = request_for(IBV_WR_ATOMIC_FETCH_AND_ADD);
  request.wr.atomic.compare_add = 0x1112131415161718;
  CHECK(outcome(ends.requester, request, 8) == IBV_WC_SUCCESS &&
        memory[0][0] == 0x0102030405060708);
  request.opcode = IBV_WR_ATOMIC_CMP_AND_SWP;
  request.wr.atomic.compare_add = memory[1][0];
  request.wr.atomic.swap = 7;
  CHECK(outcome(ends.requester, request, 8) == IBV_WC_SUCCESS && memory[1][0] == 7);

  meet_rnr_timer(12);
  meet_rnr_timer(5);

  struct ibv_qp* const qp = make_qp(IBV_QPT_UD);
  CHECK(bring_up(qp, usual(), IBV_QPS_RTS) == 0);
  CHECK(outcome(qp, datagram_for(qp, 0), 8) == IBV_WC_SUCCESS);

  struct ibv_ah_attr path = {.is_global = 1, .port_num = 1};
  CHECK(ibv_query_gid(context, 1, 0, &path.grh.dgid) == 0);
  request = datagram_for(qp, 0);
  request.wr.ud.ah = ibv_create_ah(domain, &path);
  request.wr.ud.remote_qkey = kKey + 1;
  CHECK(outcome(qp, request, 8) == IBV_WC_SUCCESS);

  struct ibv_qp* const unreliable = make_qp(IBV_QPT_UC);
  struct ibv_qp_attr attributes = usual();
  attributes.dest_qp_num = unreliable->qp_num;
  CHECK(bring_up(unreliable, attributes, IBV_QPS_RTS) == 0);
  CHECK(outcome(unreliable, request_for(IBV_WR_RDMA_WRITE), 24) == IBV_WC_SUCCESS);
  CHECK(stays_quiet(unreliable));
  return failures > 0;
}
