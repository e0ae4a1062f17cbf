#pragma once

/// The NIC's driver, in freestanding C. It reaches the NIC only through a bus and the memory that
/// the bus gives it, keeps no global state, and takes no locks.

#include <stdbool.h>
#include <stddef.h>

#include "weft/driver/registers.h"

#ifdef __cplusplus
extern "C" {
#endif

/// Memory that the NIC can reach.
struct weft_memory {
  void* bytes;
  uint64_t bus_address;
  size_t size;
};

struct weft_bus {
  void* user;
  uint32_t (*read)(void* user, uint32_t offset);
  void (*write)(void* user, uint32_t offset, const void* data, uint32_t bytes);

  /// Zeroed, and aligned to 8. Its bytes are null if there is none left.
  struct weft_memory (*allocate)(void* user, size_t size);
  void (*release)(void* user, struct weft_memory memory);

  /// Lets time pass while a command is busy.
  void (*wait)(void* user);
};

struct weft_device {
  struct weft_bus bus;
  struct weft_memory contexts;
};

struct weft_cq {
  struct weft_device* device;
  struct weft_memory memory;
  uint32_t handle;
  uint32_t entries;
  uint32_t taken;
  uint32_t announced;  ///< entries after those, which have had their event
};

struct weft_ring {
  struct weft_cq* cq;
  uint8_t* bytes;
  uint32_t entries;
  uint32_t stride;
  uint32_t written;
  uint32_t rung;
  uint32_t ended;
};

/// A shared receive queue.
struct weft_srq {
  struct weft_device* device;
  struct weft_memory memory;
  uint32_t handle;
  struct weft_ring ring;
};

/// It must not move, because completions point at it.
struct weft_qp {
  struct weft_device* device;
  struct weft_memory memory;
  uint32_t handle;
  struct weft_ring sends;
  struct weft_ring receives;
  struct weft_srq* srq;
};

/// The least that a queue pair must hold.
struct weft_qp_shape {
  struct weft_cq* send_cq;
  struct weft_cq* receive_cq;
  uint32_t sends;
  uint32_t receives;
  uint32_t send_segments;
  uint32_t receive_segments;
  uint32_t inline_bytes;
  uint32_t domain;
  uint32_t flags;
  struct weft_srq* srq;  ///< in place of `receives`
};

/// The lane of a service level, given the registers LANES and DATA_LANE.
static inline uint32_t weft_lane_of(uint32_t service_level, uint32_t lanes, uint32_t data_lane) {
  return service_level % lanes != 0 ? service_level % lanes : data_lane;
}

/// Resets the NIC and takes it over. `interrupts` is as in weft_open_command.
enum weft_outcome weft_open(struct weft_device* device, struct weft_bus bus, uint64_t interrupts);
void weft_close(struct weft_device* device);

enum weft_outcome weft_register(struct weft_device* device, struct weft_region region,
                                uint32_t* key);
enum weft_outcome weft_deregister(struct weft_device* device, uint32_t key);

enum weft_outcome weft_create_cq(struct weft_device* device, struct weft_cq* cq, uint32_t entries);
enum weft_outcome weft_moderate(struct weft_cq* cq, uint32_t count, uint32_t period_ns);
enum weft_outcome weft_destroy_cq(struct weft_cq* cq);

/// Takes the next completion, if there is one, and returns its queue pair.
struct weft_qp* weft_poll(struct weft_cq* cq, struct weft_completion* completion);
void weft_arm(struct weft_cq* cq, bool solicited_only);

/// Call it for each of the queue's events. Otherwise arming again before polling raises a second
/// event for the same completion.
void weft_note_event(struct weft_cq* cq);

enum weft_outcome weft_create_srq(struct weft_device* device, struct weft_srq* srq,
                                  uint32_t receives, uint32_t segments, uint32_t domain);
enum weft_outcome weft_arm_srq(struct weft_srq* srq, uint32_t limit);
enum weft_outcome weft_destroy_srq(struct weft_srq* srq);

enum weft_outcome weft_create_qp(struct weft_device* device, struct weft_qp* qp,
                                 struct weft_qp_shape shape);
enum weft_outcome weft_set_access(struct weft_qp* qp, uint32_t access);

/// These two fill in the handle.
enum weft_outcome weft_connect(struct weft_qp* qp, struct weft_connection connection);
enum weft_outcome weft_start(struct weft_qp* qp, struct weft_sending sending);

enum weft_outcome weft_modify_qp(struct weft_qp* qp, enum weft_attribute attribute, uint32_t value);
enum weft_outcome weft_drain_qp(struct weft_qp* qp, bool raises_event);
enum weft_outcome weft_resume_qp(struct weft_qp* qp, struct weft_sending sending);
enum weft_state weft_state_of(struct weft_qp* qp);
enum weft_outcome weft_fail_qp(struct weft_qp* qp);

/// These two discard its completions that have not been taken.
enum weft_outcome weft_reset_qp(struct weft_qp* qp);
enum weft_outcome weft_destroy_qp(struct weft_qp* qp);

/// These write a request into its ring. `data` is its segments, or its inline bytes.
enum weft_outcome weft_add_send(struct weft_qp* qp, const struct weft_send* send, const void* data);
enum weft_outcome weft_add_receive(struct weft_qp* qp, uint64_t id,
                                   const struct weft_segment* segments, uint32_t count);
enum weft_outcome weft_add_srq_receive(struct weft_srq* srq, uint64_t id,
                                       const struct weft_segment* segments, uint32_t count);

/// These tell the NIC of all that has been added.
void weft_ring_sends(struct weft_qp* qp);
void weft_ring_receives(struct weft_qp* qp);
void weft_ring_srq(struct weft_srq* srq);

#ifdef __cplusplus
}
#endif
