// What middleware needs beyond RC: shared receive queues, UC, the GRH and timestamps. The queue
// pairs are of one host, and joined through its switch.

#include <arpa/inet.h>
#include <string.h>
#include <time.h>

#include "bench.h"

static uint8_t* const kLanding = (uint8_t*)memory[1];

static struct ibv_qp* make_sharing_qp(struct ibv_srq* srq, struct ibv_cq* cq) {
  struct ibv_qp_init_attr wanted = {
      .send_cq = cq, .recv_cq = cq, .srq = srq, .cap = {1, 0, 1, 0}, .qp_type = IBV_QPT_RC};
  return ibv_create_qp(domain, &wanted);
}

static void connect_ends(struct ibv_qp* one, struct ibv_qp* other) {
  struct ibv_qp_attr attributes = usual();
  attributes.dest_qp_num = other->qp_num;
  CHECK(bring_up(one, attributes, IBV_QPS_RTS) == 0);
  attributes.dest_qp_num = one->qp_num;
  CHECK(bring_up(other, attributes, IBV_QPS_RTS) == 0);
}

static int share(struct ibv_srq* srq, uint64_t id) {
  struct ibv_sge segment = {(uintptr_t)kLanding + id % 4 * 10000, 10000, region->lkey};
  struct ibv_recv_wr request = {.wr_id = id, .sg_list = &segment, .num_sge = 1}, *bad = NULL;
  return ibv_post_srq_recv(srq, &request, &bad);
}

static enum ibv_event_type next_event(void) {
  struct ibv_async_event event;
  CHECK(ibv_get_async_event(context, &event) == 0);
  ibv_ack_async_event(&event);
  return event.event_type;
}

static void check_shared_queue(void) {
  struct ibv_srq* const srq = ibv_create_srq(domain, &(struct ibv_srq_init_attr){.attr = {4, 1}});
  struct ibv_cq* const cq = ibv_create_cq(context, 16, NULL, NULL, 0);
  struct ibv_qp *senders[2], *receivers[2];
  for (int end = 0; end < 2; ++end)
    connect_ends(senders[end] = make_qp(IBV_QPT_RC), receivers[end] = make_sharing_qp(srq, cq));
  struct ibv_recv_wr own = {0}, *bad = NULL;
  CHECK(ibv_post_recv(receivers[0], &own, &bad) == EINVAL && ibv_destroy_srq(srq) == EBUSY);

  // The requests go in order to whichever queue pair comes, for several laps of the ring.
  for (uint64_t id = 0; id < 4; ++id) CHECK(share(srq, id) == 0);
  CHECK(share(srq, 4) == ENOMEM);
  for (uint64_t id = 0; id < 14; ++id) {
    const int end = id % 3 == 0;
    memset(memory[0], (int)id + 1, 10000);
    CHECK(outcome(senders[end], request_for(IBV_WR_SEND), 9000) == IBV_WC_SUCCESS);
    const struct ibv_wc received = next_completion(receivers[end]);
    CHECK(received.wr_id == id && received.qp_num == receivers[end]->qp_num &&
          received.byte_len == 9000);
    CHECK(memcmp(kLanding + id % 4 * 10000, memory[0], 9000) == 0);
    if (id < 12) CHECK(share(srq, id + 4) == 0);
  }

  // Two are left.
  CHECK(ibv_modify_srq(srq, &(struct ibv_srq_attr){.srq_limit = 2}, IBV_SRQ_LIMIT) == 0);
  CHECK(outcome(senders[0], request_for(IBV_WR_RDMA_WRITE_WITH_IMM), 0) == IBV_WC_SUCCESS);
  CHECK(next_completion(receivers[0]).wr_id == 14 && next_event() == IBV_EVENT_SRQ_LIMIT_REACHED);
  CHECK(move(receivers[0], IBV_QPS_ERR, usual(), 0) == 0);
  CHECK(next_event_is(IBV_EVENT_QP_LAST_WQE_REACHED, receivers[0]) && stays_quiet(receivers[0]));
  CHECK(outcome(senders[1], request_for(IBV_WR_SEND), 1) == IBV_WC_SUCCESS &&
        next_completion(receivers[1]).wr_id == 15);
  CHECK(outcome(senders[1], request_for(IBV_WR_SEND), 1) == IBV_WC_RNR_RETRY_EXC_ERR);
  CHECK(ibv_destroy_qp(receivers[0]) == 0 && ibv_destroy_qp(receivers[1]) == 0 &&
        ibv_destroy_srq(srq) == 0);
}

static void check_unreliable(void) {
  struct ibv_qp *const sender = make_qp(IBV_QPT_UC), *const receiver = make_qp(IBV_QPT_UC);
  connect_ends(sender, receiver);
  struct ibv_send_wr read = request_for(IBV_WR_RDMA_READ), stray = request_for(IBV_WR_RDMA_WRITE),
                     *bad = NULL;
  CHECK(ibv_post_send(sender, &read, &bad) == EINVAL);

  // With no receive request or a bad key, a message is dropped, and nobody is told.
  ++stray.wr.rdma.rkey;
  CHECK(outcome(sender, request_for(IBV_WR_SEND), 9000) == IBV_WC_SUCCESS &&
        outcome(sender, stray, 9000) == IBV_WC_SUCCESS);
  CHECK(stays_quiet(receiver) && query(receiver).qp_state == IBV_QPS_RTS);
  memset(memory[0], 0x5a, 9000);
  receive(receiver, 9000);
  usleep(10);
  CHECK(outcome(sender, request_for(IBV_WR_RDMA_WRITE_WITH_IMM), 9000) == IBV_WC_SUCCESS);
  CHECK(next_completion(receiver).opcode == IBV_WC_RECV_RDMA_WITH_IMM &&
        memcmp(kLanding, memory[0], 9000) == 0);
}

// Under loss, a message arrives whole or not at all, and the next takes a lost one's receive
// request.
static void count_unreliable_losses(void) {
  enum { kMessages = 400, kBytes = 4 * 4096 };
  struct ibv_qp *const sender = make_qp(IBV_QPT_UC), *const receiver = make_qp(IBV_QPT_UC);
  connect_ends(sender, receiver);
  int arrived = 0;
  receive(receiver, kBytes);
  for (int message = 0; message < kMessages; ++message) {
    memset(memory[0], message, kBytes);
    CHECK(outcome(sender, request_for(IBV_WR_SEND), kBytes) == IBV_WC_SUCCESS);
    usleep(20);
    struct ibv_wc received;
    if (ibv_poll_cq(receiver->recv_cq, 1, &received) == 0) continue;
    CHECK(received.byte_len == kBytes && memcmp(kLanding, memory[0], kBytes) == 0);
    ++arrived;
    receive(receiver, kBytes);
  }
  printf("%d of %d arrived\n", arrived, kMessages);
}

static void check_grh(void) {
  struct ibv_qp* const qp = make_qp(IBV_QPT_UD);
  CHECK(bring_up(qp, usual(), IBV_QPS_RTS) == 0);
  struct ibv_ah_attr path = {.dlid = 1, .is_global = 1, .port_num = 1}, back;
  CHECK(ibv_query_gid(context, 1, 0, &path.grh.dgid) == 0);
  struct ibv_send_wr request = {.opcode = IBV_WR_SEND,
                                .wr.ud = {ibv_create_ah(domain, &path), qp->qp_num, kKey}};
  for (int is_global = 1; is_global >= 0; --is_global, request = datagram_for(qp, 0)) {
    receive(qp, 40 + 4096);
    usleep(10);
    CHECK(outcome(qp, request, 4096) == IBV_WC_SUCCESS);
    struct ibv_wc received = next_completion(qp);
    CHECK(received.byte_len == 40 + 4096 &&
          ((received.wc_flags & IBV_WC_GRH) != 0) == (is_global || is_roce()));
    if (!is_global) continue;
    struct ibv_grh* const header = (struct ibv_grh*)kLanding;
    if (is_roce()) {
      CHECK(kLanding[20] == 0x45 && kLanding[29] == IPPROTO_UDP &&
            memcmp(kLanding + 36, &path.grh.dgid.raw[12], 4) == 0);
    } else {  // the length counts the BTH, the DETH and the ICRC
      CHECK(kLanding[0] >> 4 == 6 && header->next_hdr == 0x1b &&
            ntohs(header->paylen) == 12 + 8 + 4096 + 4);
      CHECK(memcmp(&header->dgid, &path.grh.dgid, 16) == 0);
    }
    CHECK(ibv_init_ah_from_wc(context, 1, &received, header, &back) == 0 &&
          memcmp(&back.grh.dgid, &path.grh.dgid, 16) == 0);
  }
}

static uint64_t device_clock(void) {
  struct ibv_values_ex values = {IBV_VALUES_MASK_RAW_CLOCK};
  CHECK(ibv_query_rt_values_ex(context, &values) == 0);
  return (uint64_t)values.raw_clock.tv_nsec;
}

static void check_timestamps(void) {
  struct ibv_device_attr_ex device;
  CHECK(ibv_query_device_ex(context, NULL, &device) == 0 && device.hca_core_clock == 1000000);
  struct ibv_cq_ex* const cq = ibv_create_cq_ex(
      context,
      &(struct ibv_cq_init_attr_ex){
          .cqe = 4, .wc_flags = IBV_WC_EX_WITH_BYTE_LEN | IBV_WC_EX_WITH_COMPLETION_TIMESTAMP});
  struct ibv_qp_init_attr wanted = {.send_cq = ibv_cq_ex_to_cq(cq),
                                    .recv_cq = ibv_cq_ex_to_cq(cq),
                                    .cap = {4, 4, 1, 1},
                                    .qp_type = IBV_QPT_RC,
                                    .sq_sig_all = 1};
  struct ibv_qp* const qp = ibv_create_qp(domain, &wanted);
  connect_ends(qp, make_qp(IBV_QPT_RC));
  post(qp, request_for(IBV_WR_RDMA_READ), 24);
  while (ibv_start_poll(cq, &(struct ibv_poll_cq_attr){0}) == ENOENT) continue;
  // The CQE was made one crossing of PCIe ago, which takes 245 ns.
  const uint64_t age = device_clock() - ibv_wc_read_completion_ts(cq);
  CHECK(age >= 245 && age < 300);
  CHECK(cq->status == IBV_WC_SUCCESS && ibv_wc_read_opcode(cq) == IBV_WC_RDMA_READ &&
        ibv_wc_read_byte_len(cq) == 24);
  CHECK(ibv_next_poll(cq) == ENOENT);
  ibv_end_poll(cq);
}

static void check_spin_with_a_bound(void) {
  const struct ends ends = join(usual(), usual());
  volatile uint64_t* const word = memory[1];
  *word = 0;
  memory[0][0] = 1;
  post(ends.requester, request_for(IBV_WR_RDMA_WRITE), 8);
  for (long tries = 0; *word == 0 && tries < 20000000000; ++tries) continue;
  CHECK(*word == 1);
}

int main(int argc, char** argv) {
  open_device();
  if (argc > 1 && strcmp(argv[1], "loss") == 0) {
    count_unreliable_losses();
    return failures > 0;
  }
  check_shared_queue();
  check_unreliable();
  check_grh();
  check_timestamps();
  check_spin_with_a_bound();
  return failures > 0;
}
