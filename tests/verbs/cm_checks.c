// librdmacm between two hosts: rank 0 listens, and rank 1 is refused, rejected and then accepted.

#include <arpa/inet.h>
#include <rdma/rdma_cma.h>
#include <stdlib.h>
#include <string.h>

#include "checks.h"

static struct rdma_event_channel* channel;
static struct rdma_cm_event last;
static char private_data[32];

static int next_is(enum rdma_cm_event_type type) {
  struct rdma_cm_event* event = NULL;
  if (rdma_get_cm_event(channel, &event) != 0) return 0;
  last = *event;
  if (last.param.conn.private_data_len >= sizeof private_data)
    memcpy(private_data, last.param.conn.private_data, sizeof private_data);
  rdma_ack_cm_event(event);
  return last.event == type;
}

static struct sockaddr* address_of(const char* ip, uint16_t port) {
  static struct sockaddr_in address;
  address = (struct sockaddr_in){AF_INET, htons(port), {inet_addr(ip)}};
  return (struct sockaddr*)&address;
}

static void add_qp(struct rdma_cm_id* id) {
  CHECK(rdma_create_qp(
            id, NULL, &(struct ibv_qp_init_attr){.cap = {1, 1, 1, 1}, .qp_type = IBV_QPT_RC}) == 0);
}

static struct rdma_cm_id* make_id(void) {
  struct rdma_cm_id* id = NULL;
  CHECK(rdma_create_id(channel, &id, NULL, RDMA_PS_TCP) == 0);
  return id;
}

static void serve(void) {
  struct rdma_cm_id* const listener = make_id();
  CHECK(rdma_bind_addr(listener, address_of("10.0.0.2", 7000)) == -1 && errno == EADDRNOTAVAIL);
  CHECK(rdma_bind_addr(listener, address_of("10.0.0.1", 7000)) == 0 && listener->verbs != NULL &&
        rdma_listen(listener, 1) == 0);
  CHECK(rdma_bind_addr(make_id(), address_of("0.0.0.0", 7000)) == -1 && errno == EADDRINUSE);
  CHECK(next_is(RDMA_CM_EVENT_CONNECT_REQUEST) && strcmp(private_data, "hello") == 0 &&
        rdma_reject(last.id, "busy", 5) == 0);
  CHECK(next_is(RDMA_CM_EVENT_CONNECT_REQUEST) && last.listen_id == listener);
  CHECK(last.param.conn.responder_resources == 4 && last.param.conn.initiator_depth == 2);
  add_qp(last.id);
  CHECK(rdma_accept(last.id, &(struct rdma_conn_param){"welcome", 8, 4, 2}) == 0 &&
        next_is(RDMA_CM_EVENT_ESTABLISHED));
  CHECK(next_is(RDMA_CM_EVENT_DISCONNECTED));  // as the client exits
}

static struct rdma_cm_id* connect_to(uint16_t port) {
  struct rdma_cm_id* const id = make_id();
  CHECK(rdma_resolve_addr(id, NULL, address_of("10.0.0.1", port), 100) == 0 &&
        next_is(RDMA_CM_EVENT_ADDR_RESOLVED));
  CHECK(rdma_resolve_route(id, 100) == 0 && next_is(RDMA_CM_EVENT_ROUTE_RESOLVED));
  add_qp(id);
  CHECK(rdma_connect(id, &(struct rdma_conn_param){"hello", 6, .responder_resources = 2,
                                                   .initiator_depth = 4}) == 0);
  return id;
}

// 8 and 28 are InfiniBand's codes for an unknown service and for the consumer's own reject.
static void ask(void) {
  CHECK(rdma_resolve_addr(make_id(), NULL, address_of("10.9.9.9", 7000), 100) == 0 &&
        next_is(RDMA_CM_EVENT_ADDR_ERROR));
  connect_to(7001);
  CHECK(next_is(RDMA_CM_EVENT_REJECTED) && last.status == 8);
  connect_to(7000);
  CHECK(next_is(RDMA_CM_EVENT_REJECTED) && last.status == 28 && strcmp(private_data, "busy") == 0);
  struct ibv_qp* const qp = connect_to(7000)->qp;
  CHECK(next_is(RDMA_CM_EVENT_ESTABLISHED) && strcmp(private_data, "welcome") == 0);
  struct ibv_qp_attr attributes;
  struct ibv_qp_init_attr initial;
  CHECK(ibv_query_qp(qp, &attributes, IBV_QP_STATE, &initial) == 0);
  CHECK(attributes.qp_state == IBV_QPS_RTS && attributes.max_rd_atomic == 4 &&
        attributes.max_dest_rd_atomic == 2);
}

int main(void) {
  channel = rdma_create_event_channel();
  const char* const rank = getenv("WEFT_RANK");
  rank != NULL&& strcmp(rank, "0") == 0 ? serve() : ask();
  return failures > 0;
}
