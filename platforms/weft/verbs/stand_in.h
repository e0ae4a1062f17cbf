#pragma once

/// A stand-in for libibverbs, over the C driver. One lock guards all of it.

#include <errno.h>
#include <infiniband/verbs.h>
#include <stdlib.h>
#include <string.h>

#include "weft/driver/driver.h"

enum {
  kFirstNumber = 0x100,  // a queue pair's number is this and its handle
  kMaxSegments = (WEFT_LARGEST_STRIDE - sizeof(struct weft_send)) / sizeof(struct weft_segment),
  kMaxInline = WEFT_LARGEST_STRIDE - sizeof(struct weft_send),
};

struct domain {
  struct ibv_pd public;
  int users;
};

struct address {
  struct ibv_ah public;
  uint32_t peer;
  uint8_t service_level;
};

struct completion_queue {
  struct ibv_cq public;
  struct weft_cq cq;
  uint32_t events;  // given to the program, which must acknowledge them
  struct completion_queue* next;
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
  bool was_queried;  // since it was last modified
  struct ibv_qp_attr attributes;
  struct ibv_qp_init_attr created;
  struct batch batch;
  struct queue_pair* next;
};

struct device {
  struct weft_device driver;
  int users;
  uint32_t features, ports, mtu, lanes, data_lane, max_reads;
  struct completion_queue* queues;
  struct queue_pair* pairs;
};

extern struct device the_device;

// link.c. All but the first two need the lock.
void lock(void);
void unlock(void);
bool is_launched(void);
int use_device(void);
void release_device(void);
uint32_t read_register(uint32_t offset);
uint64_t map_memory(const void* start, size_t bytes);
void unmap_memory(uint64_t bus_address);
void wait_for_device(void);
void send_events_to(uint32_t handle, int socket);

/// Returns the end to read, or -1.
int open_event_socket(int* other_end);
bool take_event(int socket, uint32_t* kind, uint32_t* handle);

// device.c
bool is_ethernet(void);
bool has_port(uint32_t number);
enum ibv_mtu active_mtu(void);
uint32_t megabits_of(uint32_t port);  // needs the lock
uint64_t guid_of(uint32_t address);
int error_of(enum weft_outcome outcome);
void* fail_with(int error);

// addresses.c. The first needs the lock.
int peer_of(const struct ibv_ah_attr* path, uint32_t* peer);
void gid_of(uint32_t address, union ibv_gid* gid);

// completions.c
int poll_cq(struct ibv_cq* cq, int max, struct ibv_wc* completions);
int request_notification(struct ibv_cq* cq, int solicited_only);
int modify_cq(struct ibv_cq* cq, struct ibv_modify_cq_attr* attributes);

// queue_pairs.c, posting.c and batches.c
struct ibv_qp* create_extended_qp(struct ibv_context* context, struct ibv_qp_init_attr_ex* wanted);
int post_send(struct ibv_qp* qp, struct ibv_send_wr* request, struct ibv_send_wr** bad);
int post_receive(struct ibv_qp* qp, struct ibv_recv_wr* request, struct ibv_recv_wr** bad);
int add_send(struct queue_pair* pair, const struct ibv_send_wr* request);
void offer_batches(struct queue_pair* pair);
