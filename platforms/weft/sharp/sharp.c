#include "weft/sharp/sharp.h"

#include <errno.h>
#include <stdlib.h>

#include "weft/verbs/bus.h"

enum {
  kDepth = 256,
  kMaxInline = WEFT_LARGEST_PUSH - sizeof(struct weft_send),
  kMaxMessage = 1 << 30
};

struct weft_sharp_group {
  struct opening nic;
  struct weft_trees trees;
  struct weft_cq cq;
  struct weft_qp low_latency, streaming;
  uint32_t key;
  bool has_failed;

  // The all-reduce under way. Each piece of it is a send, and a receive for its result.
  bool streams;
  uint64_t reduction;
  const char* input;
  char* output;
  size_t bytes_left;
  uint32_t open_requests;
};

static int connect_edge(struct weft_sharp_group* group, struct weft_qp* qp,
                        const struct weft_tree_edge* edge, uint32_t domain) {
  if (edge->segment_bytes == 0) return 0;
  const struct weft_qp_shape shape = {&group->cq, &group->cq, kDepth,     kDepth,
                                      1,          1,          kMaxInline, domain};
  const struct weft_connection connection = {.number = edge->number,
                                             .peer = edge->peer,
                                             .peer_number = edge->number,
                                             .mtu = edge->segment_bytes,
                                             .lane = edge->lane,
                                             .to_aggregation = 1};
  int error = error_of(weft_create_qp(&group->nic.driver, qp, shape));
  if (error == 0) error = error_of(weft_connect(qp, connection));
  return error != 0 ? error : error_of(weft_start(qp, (struct weft_sending){0}));
}

// One region covers the whole process, as with implicit on-demand paging, so a call registers
// nothing.
static int set_up(struct weft_sharp_group* group) {
  const uint32_t domain = (uint32_t)call_weft(WEFT_CALL_NEW_DOMAIN, 0, 0, 0, 0);
  struct weft_region all = {
      .bytes = UINT64_C(1) << 47, .domain = domain, .access = WEFT_ACCESS_LOCAL_WRITE};
  int error = register_memory(&group->nic, &all, NULL, WEFT_MAP_ON_DEMAND, &group->key);
  if (error == 0) error = error_of(weft_create_cq(&group->nic.driver, &group->cq, 4 * kDepth));
  if (error == 0)
    error = connect_edge(group, &group->low_latency, &group->trees.low_latency, domain);
  return error != 0 ? error
                    : connect_edge(group, &group->streaming, &group->trees.streaming, domain);
}

int weft_sharp_join(const uint32_t* ranks, size_t count, struct weft_sharp_group** joined) {
  struct weft_trees trees;
  if (call_weft(WEFT_CALL_JOIN, (uintptr_t)ranks, count, (uintptr_t)&trees, 0) != 0)
    return errno == ENOSYS ? ENODEV : errno;
  struct weft_sharp_group* const group = calloc(1, sizeof *group);
  if (group == NULL) return ENOMEM;
  group->trees = trees;
  int error = open_nic(&group->nic, 0);
  if (error != 0) {
    free(group);
  } else if ((error = set_up(group)) != 0) {
    weft_sharp_leave(group);
  } else {
    *joined = group;
  }
  return error;
}

// Link credits pace a streaming tree. A low-latency tree has room for only so many segments.
static void post_pieces(struct weft_sharp_group* group) {
  const struct weft_tree_edge* const edge =
      group->streams ? &group->trees.streaming : &group->trees.low_latency;
  struct weft_qp* const qp = group->streams ? &group->streaming : &group->low_latency;
  const size_t piece = group->streams ? kMaxMessage / edge->segment_bytes * edge->segment_bytes
                                      : edge->segment_bytes;
  const uint32_t window = group->streams || edge->operations > kDepth ? kDepth : edge->operations;
  while (group->bytes_left > 0 && qp->receives.written - qp->receives.ended < window &&
         qp->sends.written - qp->sends.ended < kDepth) {
    const uint32_t bytes = (uint32_t)(group->bytes_left < piece ? group->bytes_left : piece);
    const bool is_inline = bytes <= kMaxInline;
    const struct weft_segment from = {(uintptr_t)group->input, bytes, group->key};
    const struct weft_send send = {
        .opcode = WEFT_OPCODE_SEND,
        .flags = (uint8_t)(WEFT_FLAG_SIGNALLED | (is_inline ? WEFT_FLAG_INLINE : 0)),
        .count = (uint16_t)(is_inline ? bytes : 1),
        .peer = UINT32_MAX,  // every rank gets the result
        .operand = group->reduction};
    weft_add_receive(qp, 0, &(struct weft_segment){(uintptr_t)group->output, bytes, group->key}, 1);
    weft_add_send(qp, &send, is_inline ? (const void*)group->input : &from);
    group->input += bytes;
    group->output += bytes;
    group->bytes_left -= bytes;
    group->open_requests += 2;
  }
  weft_ring_receives(qp);
  weft_ring_sends(qp);
}

int weft_sharp_post(struct weft_sharp_group* group, const void* input, void* output, size_t count,
                    enum weft_sharp_type type, enum weft_sharp_op op) {
  static const uint8_t kSizes[] = {8, 4, 2, 2, 1, 1, 1, 2, 4, 8, 1, 2, 4, 8};
  if ((unsigned)type >= sizeof kSizes || (unsigned)op > WEFT_SHARP_XOR || count > SIZE_MAX / 8)
    return EINVAL;
  if ((group->trees.types >> type & 1) == 0 || (type < WEFT_SHARP_INT8 && op > WEFT_SHARP_MAX))
    return EOPNOTSUPP;
  if (group->has_failed) return EIO;
  if (group->bytes_left > 0 || group->open_requests > 0) return EBUSY;
  group->input = input;
  group->output = output;
  group->bytes_left = count * kSizes[type];
  group->reduction = (uint64_t)type | (uint64_t)op << 8;
  group->streams = group->trees.streaming.segment_bytes != 0 &&
                   group->bytes_left >= group->trees.streaming_threshold;
  post_pieces(group);
  return 0;
}

int weft_sharp_test(struct weft_sharp_group* group) {
  const uint32_t before = group->open_requests;
  for (struct weft_completion entry; weft_poll(&group->cq, &entry) != NULL; --group->open_requests)
    group->has_failed |= entry.status != WEFT_STATUS_OK;
  group->open_requests < before ? note_taken(&group->cq) : note_empty_poll();
  if (group->has_failed) return EIO;
  post_pieces(group);
  return group->open_requests > 0 ? EINPROGRESS : 0;
}

int weft_sharp_wait(struct weft_sharp_group* group) {
  int error = 0;
  while ((error = weft_sharp_test(group)) == EINPROGRESS) continue;
  return error;
}

void weft_sharp_leave(struct weft_sharp_group* group) {
  close_nic(&group->nic);
  free(group->cq.memory.bytes);
  free(group->low_latency.memory.bytes);
  free(group->streaming.memory.bytes);
  free(group);
}
