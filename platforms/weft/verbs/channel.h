#pragma once

/// What passes between `weft launch` and the libraries in its programs: a system call that only
/// Weft serves, and a page of memory.

#include <stdint.h>

#include "weft/driver/registers.h"

#define WEFT_FOLDER "/dev/weft"
#define WEFT_CLOCK_FILE WEFT_FOLDER "/clock"

enum { WEFT_SYSCALL = 0x5746 };

/// Its first argument. It returns a negative errno on failure. A context is an open device.
enum weft_call {
  WEFT_CALL_DEVICES,       ///< returns how many NICs the host has
  WEFT_CALL_FIRST_NUMBER,  ///< returns what a queue pair's number is above its handle
  WEFT_CALL_NEW_DOMAIN,    ///< returns a protection domain that no other process has
  WEFT_CALL_READ,          ///< device, register
  WEFT_CALL_OPEN,          ///< device; returns a context
  WEFT_CALL_CLOSE,         ///< context
  WEFT_CALL_COMMAND,     ///< context, code, 64 bytes; returns the outcome, and the result above it
  WEFT_CALL_DOORBELL,    ///< context, register, address, bytes
  WEFT_CALL_MAP,         ///< context, address, bytes, weft_mapping; returns the bus address
  WEFT_CALL_UNMAP,       ///< context, bus address
  WEFT_CALL_NOTIFY,      ///< context, a CQ or WEFT_OTHER_EVENTS, a socket for its events or -1
  WEFT_CALL_TAKEN,       ///< context, a CQ, the CQEs taken from it so far
  WEFT_CALL_POLL,        ///< an empty poll has passed `poll_limit`
  WEFT_CALL_CLOCK,       ///< a read of a clock has passed `clock_limit`
  WEFT_CALL_CM_CHANNEL,  ///< both ends of a socket pair; writes to the first go to the RDMA CM
  WEFT_CALL_JOIN         ///< an array of ranks, its length, a weft_trees to fill
};

enum { WEFT_OTHER_EVENTS = WEFT_MOST_HANDLES, WEFT_RESULT_SHIFT = 8 };

enum weft_mapping { WEFT_MAP_READ, WEFT_MAP_WRITE, WEFT_MAP_RINGS, WEFT_MAP_ON_DEMAND };

/// Lets the thread that is running read clocks and poll without a system call. In picoseconds.
struct weft_clock {
  int64_t now;
  int64_t clock_time;  ///< 0 if clocks must be read by a system call
  int64_t clock_limit;
  int64_t poll_time;
  int64_t poll_limit;
  uint32_t free_polls;
  uint32_t has_read_clock;
};

/// The real-time clock starts at 2026-01-01. The others do not start at 0, which Open MPI takes for
/// unset.
#define WEFT_EPOCH_SECONDS INT64_C(1767225600)
#define WEFT_UPTIME_SECONDS INT64_C(1000)

/// A host's connection to an aggregation tree, on the first port of its first NIC.
struct weft_tree_edge {
  uint32_t peer;
  uint32_t number;
  uint32_t lane;
  uint32_t segment_bytes;  ///< 0 if there is no such tree
  uint32_t operations;     ///< segments that a host may have in a low-latency tree
};

struct weft_trees {
  struct weft_tree_edge low_latency;
  struct weft_tree_edge streaming;
  uint64_t streaming_threshold;
  uint32_t types;  ///< a bit for each that the switches reduce
};
