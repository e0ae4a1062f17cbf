#pragma once

/// A program's way to `weft launch`. Weft runs one thread at a time, and changes threads only in a
/// system call, so nothing here or above needs a lock.

#include "weft/driver/driver.h"
#include "weft/verbs/channel.h"

/// Returns -1 and sets errno on failure, which is ENOSYS outside Weft.
int64_t call_weft(enum weft_call call, uint64_t first, uint64_t second, uint64_t third,
                  uint64_t fourth);

/// Null outside Weft.
volatile struct weft_clock* shared_clock(void);

/// One opening of a NIC.
struct opening {
  struct weft_device driver;
  uint32_t device;
  uint32_t context;
};

/// Returns an errno.
int open_nic(struct opening* opening, uint32_t device);
void close_nic(struct opening* opening);

/// Maps and registers memory, and returns an errno.
int register_memory(struct opening* opening, struct weft_region* region, const void* start,
                    enum weft_mapping how, uint32_t* key);

/// After a poll that found nothing, and after one that found something.
void note_empty_poll(void);
void note_taken(const struct weft_cq* cq);

int error_of(enum weft_outcome outcome);
