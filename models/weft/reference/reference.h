// Weft's reference models as a C library, for testbenches. It needs no SystemC.
//
// A function that returns an int returns a weft_ref_status, and changes nothing if it refuses its
// arguments. Any thread may call any function, but only one at a time may use a tracker.
#pragma once

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

enum weft_ref_status { WEFT_REF_OK, WEFT_REF_BAD_ARGUMENT, WEFT_REF_FAILED };

/// Why this thread's last failed call failed. The text lasts until the next one.
const char* weft_ref_error(void);

/// The codes of the reduction engine's header.
enum weft_ref_type {
  WEFT_REF_FP64,
  WEFT_REF_FP32,
  WEFT_REF_FP16,
  WEFT_REF_BF16,
  WEFT_REF_FP8E4M3,
  WEFT_REF_FP8E5M2,
  WEFT_REF_INT8,
  WEFT_REF_INT16,
  WEFT_REF_INT32,
  WEFT_REF_INT64,
  WEFT_REF_UINT8,
  WEFT_REF_UINT16,
  WEFT_REF_UINT32,
  WEFT_REF_UINT64
};
enum weft_ref_op {
  WEFT_REF_SUM,
  WEFT_REF_MIN,
  WEFT_REF_MAX,
  WEFT_REF_AND,
  WEFT_REF_OR,
  WEFT_REF_XOR
};

/// IEEE 754's exception flags, which are bits. Only sums of floats raise any.
enum weft_ref_flag { WEFT_REF_INVALID = 1, WEFT_REF_OVERFLOW = 2, WEFT_REF_INEXACT = 4 };

/// The bytes in one element.
int weft_ref_size_of(int type, int* bytes);

/// Combines `count` operands in child order. Each has `bytes` bytes of little-endian elements.
/// `result` may be one of the operands. `flags`, unless null, gets those that any element raised.
int weft_ref_reduce(int type, int op, const void* const* operands, size_t count, size_t bytes,
                    void* result, int* flags);

/// The same for one element of each operand, as a bit pattern with zeros above it.
int weft_ref_reduce_element(int type, int op, const uint64_t* operands, size_t count,
                            uint64_t* result, int* flags);

/// For weft_reference_pkg.sv. DPI-C's open arrays would tie this library to one simulator's
/// symbols, so the package pushes a 64-bit word of each operand, and pops their result. Each thread
/// has its own words, and a pop removes them even if it fails.
int weft_ref_push(uint64_t word);
int weft_ref_pop(int type, int op, int bytes, uint64_t* result, int* flags);

/// One connection of the NIC's reorder tracker, with PSNs of 24 bits.
typedef struct weft_ref_tracker weft_ref_tracker;

// Every field has 32 bits, so that DPI-C passes a packed struct as one of these.
typedef struct weft_ref_packet {
  uint32_t psn;
  uint32_t psns;    ///< that it takes, from 1 to 2^22
  uint32_t window;  ///< an early packet must be fewer PSNs than this ahead; at most 2^23
  uint32_t accept;  ///< 0 if the NIC has no place for it, so it must not be recorded
  uint32_t ack_request;
  uint32_t completes;  ///< it is the last of a message that has a completion
} weft_ref_packet;

enum weft_ref_verdict {
  WEFT_REF_EXPECTED,
  WEFT_REF_EARLY,
  WEFT_REF_DUPLICATE,
  WEFT_REF_EARLY_DUPLICATE,
  WEFT_REF_BEYOND_WINDOW
};

typedef struct weft_ref_answer {
  uint32_t verdict;
  uint32_t expected;     ///< the cumulative PSN after this packet
  uint32_t advance;      ///< how far that moved
  uint32_t completions;  ///< of messages that are now whole, with all before them
  uint32_t acknowledge;  ///< it passed an early packet that had asked for an ACK
} weft_ref_answer;

int weft_ref_tracker_new(uint32_t first_psn, weft_ref_tracker** tracker);
void weft_ref_tracker_free(weft_ref_tracker* tracker);
int weft_ref_track(weft_ref_tracker* tracker, const weft_ref_packet* packet,
                   weft_ref_answer* answer);

#ifdef __cplusplus
}
#endif
