#pragma once

/// A stand-in for libibverbs, over the C driver.

#include <errno.h>
#include <infiniband/verbs.h>
#include <stdlib.h>
#include <string.h>

#include "weft/verbs/bus.h"

enum {
  kFirstNumber = 0x100,  // on the wire, a queue pair's number is this much higher
  kMaxSegments = (WEFT_LARGEST_STRIDE - sizeof(struct weft_send)) / sizeof(struct weft_segment),
  kMaxInline = WEFT_LARGEST_STRIDE - sizeof(struct weft_send),
  kMaxPorts = 16,
};

struct device {
  struct ibv_device public;
  void* provider_fields[32];  // a provider's library looks here for its own, and must find zeros
  uint32_t index, first_number;
  uint32_t features, ports, mtu, lanes, data_lane, max_reads;
  uint32_t addresses[kMaxPorts], megabits[kMaxPorts];
};

struct context {
  struct opening nic;
  struct completion_queue* queues;
  struct shared_queue* shared_queues;
  struct queue_pair* pairs;
  struct verbs_context verbs;
};

struct domain {
  struct ibv_pd public;
  int users;
};

struct address {
  struct ibv_ah public;
  uint32_t peer;
  uint8_t service_level;
  bool is_global;
};

struct channel {
  struct ibv_comp_channel public;
  int far_end;
};

struct completion_queue {
  union {
    struct ibv_cq public;
    struct ibv_cq_ex extended;
  };
  struct weft_cq cq;
  uint32_t events;        // given to the program, which must acknowledge them
  struct ibv_wc current;  // between ibv_start_poll() and ibv_end_poll()
  uint64_t current_time;
  struct completion_queue* next;
};

struct shared_queue {
  struct ibv_srq public;
  struct weft_srq srq;
  struct ibv_srq_attr attributes;
  struct shared_queue* next;
};

/// Requests of the ibv_wr_ calls, until they are posted together.
struct batch {
  struct batched* requests;
  uint32_t count;
  uint32_t room;
  int error;
};

struct queue_pair {
  struct ibv_qp_ex public;
  void (*later_operations[64])(void);  // where a newer header has more of the ibv_wr_ calls
  struct weft_qp qp;
  uint32_t peer;
  struct ibv_qp_attr attributes;
  struct ibv_qp_init_attr created;
  struct batch batch;
  struct queue_pair* next;
};

static inline struct context* context_of(const struct ibv_context* context) {
  return (struct context*)((const char*)context - offsetof(struct context, verbs.context));
}
static inline const struct device* device_of(const struct ibv_context* context) {
  return (const struct device*)context->device;
}
static inline bool is_ethernet(const struct device* device) {
  return (device->features & WEFT_FEATURE_ETHERNET) != 0;
}
static inline bool has_port(const struct device* device, uint32_t number) {
  return number >= 1 && number <= device->ports;
}
static inline void* fail_with(int error) {
  errno = error;
  return NULL;
}

// device.c
struct device* find_devices(uint32_t* count);
enum ibv_mtu active_mtu(const struct device* device);

// events.c

/// Returns the end to read, or -1.
int open_event_socket(int* other_end);
void send_events_to(const struct context* context, uint32_t source, int socket);

// addresses.c
uint64_t guid_of(uint32_t address);
int peer_of(const struct device* device, const struct ibv_ah_attr* path, uint32_t* peer);

// completions.c and extended_completions.c
bool take_completion(struct completion_queue* queue, struct ibv_wc* completion, uint64_t* time);
int poll_cq(struct ibv_cq* cq, int max, struct ibv_wc* completions);
int request_notification(struct ibv_cq* cq, int solicited_only);
int modify_cq(struct ibv_cq* cq, struct ibv_modify_cq_attr* attributes);
struct ibv_cq_ex* create_extended_cq(struct ibv_context* context,
                                     struct ibv_cq_init_attr_ex* wanted);

// queue_pairs.c, posting.c and batches.c
struct ibv_qp* create_extended_qp(struct ibv_context* context, struct ibv_qp_init_attr_ex* wanted);
int post_send(struct ibv_qp* qp, struct ibv_send_wr* request, struct ibv_send_wr** bad);
int post_receive(struct ibv_qp* qp, struct ibv_recv_wr* request, struct ibv_recv_wr** bad);
int post_shared_receive(struct ibv_srq* srq, struct ibv_recv_wr* request, struct ibv_recv_wr** bad);
int add_send(struct queue_pair* pair, const struct ibv_send_wr* request);
void offer_batches(struct queue_pair* pair);
