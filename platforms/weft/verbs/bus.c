#include "weft/verbs/bus.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

int64_t call_weft(enum weft_call call, uint64_t first, uint64_t second, uint64_t third,
                  uint64_t fourth) {
  return syscall(WEFT_SYSCALL, (uint64_t)call, first, second, third, fourth);
}

// Not in a constructor, because those of other libraries read clocks.
volatile struct weft_clock* shared_clock(void) {
  static struct weft_clock* clock;
  if (clock == NULL) {
    const int error = errno;
    const int file = open(WEFT_CLOCK_FILE, O_RDWR | O_CLOEXEC);
    clock = mmap(NULL, sizeof *clock, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    if (file >= 0) close(file);
    errno = error;
  }
  return clock != MAP_FAILED ? clock : NULL;
}

static uint64_t call_on(const struct opening* opening, enum weft_call call, uint64_t first,
                        uint64_t second, uint64_t third) {
  const int64_t answer = call_weft(call, opening->context, first, second, third);
  if (answer >= 0) return (uint64_t)answer;
  fprintf(stderr, "weft%u: this process does not have the device open\n", opening->device);
  _exit(1);
}

// The command registers are kept here, so that threads and processes do not overwrite each other's.
static _Thread_local uint8_t arguments[64];
static _Thread_local uint64_t reply;

static uint32_t bus_read(void* user, uint32_t offset) {
  if (offset == WEFT_REGISTER_OUTCOME) return (uint32_t)(reply % (1U << WEFT_RESULT_SHIFT));
  if (offset == WEFT_REGISTER_RESULT) return (uint32_t)(reply >> WEFT_RESULT_SHIFT);
  return (uint32_t)call_weft(WEFT_CALL_READ, ((struct opening*)user)->device, offset, 0, 0);
}

static void bus_write(void* user, uint32_t offset, const void* data, uint32_t bytes) {
  if (offset == WEFT_REGISTER_ARGUMENTS) {
    memcpy(arguments, data, bytes);
  } else if (offset == WEFT_REGISTER_COMMAND) {
    reply = call_on(user, WEFT_CALL_COMMAND, *(const uint32_t*)data, (uintptr_t)arguments, 0);
  } else {
    call_on(user, WEFT_CALL_DOORBELL, offset, (uintptr_t)data, bytes);
  }
}

static struct weft_memory bus_allocate(void* user, size_t size) {
  void* const bytes = calloc(size, 1);
  const uint64_t bus_address =
      bytes != NULL ? call_on(user, WEFT_CALL_MAP, (uintptr_t)bytes, size, WEFT_MAP_RINGS) : 0;
  return (struct weft_memory){bytes, bus_address, size};
}

static void bus_release(void* user, struct weft_memory memory) {
  call_on(user, WEFT_CALL_UNMAP, memory.bus_address, 0, 0);
  free(memory.bytes);
}

int open_nic(struct opening* opening, uint32_t device) {
  const int64_t context = call_weft(WEFT_CALL_OPEN, device, 0, 0, 0);
  if (context < 0) return ENODEV;
  *opening = (struct opening){.device = device, .context = (uint32_t)context};
  // A command's call returns only once it has ended, so there is never a wait.
  const struct weft_bus bus = {opening, bus_read, bus_write, bus_allocate, bus_release, NULL};
  return error_of(weft_open(&opening->driver, bus, 0));
}

// A child of fork() may close what it has inherited, which stays open for its parent.
void close_nic(struct opening* opening) {
  call_weft(WEFT_CALL_CLOSE, opening->context, 0, 0, 0);
  free(opening->driver.contexts.bytes);
}

int register_memory(struct opening* opening, struct weft_region* region, const void* start,
                    enum weft_mapping how, uint32_t* key) {
  const int64_t mapped =
      call_weft(WEFT_CALL_MAP, opening->context, (uintptr_t)start, region->bytes, how);
  if (mapped < 0) return errno;
  region->bus_address = (uint64_t)mapped;
  const int error = error_of(weft_register(&opening->driver, *region, key));
  if (error != 0) call_on(opening, WEFT_CALL_UNMAP, region->bus_address, 0, 0);
  return error;
}

void note_empty_poll(void) {
  volatile struct weft_clock* const clock = shared_clock();
  if (clock != NULL && clock->free_polls > 0) {
    --clock->free_polls;
  } else if (clock == NULL || (clock->now += clock->poll_time) > clock->poll_limit) {
    call_weft(WEFT_CALL_POLL, 0, 0, 0, 0);
  }
}

void note_taken(const struct weft_cq* cq) {
  call_on(cq->device->bus.user, WEFT_CALL_TAKEN, cq->handle, cq->taken, 0);
}

int error_of(enum weft_outcome outcome) {
  return outcome == WEFT_OUTCOME_DONE      ? 0
         : outcome == WEFT_OUTCOME_NO_ROOM ? ENOMEM
         : outcome == WEFT_OUTCOME_IN_USE  ? EBUSY
                                           : EINVAL;
}
