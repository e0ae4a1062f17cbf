// All-reduce in the switches, for programs under `weft launch --sharp`. Link with -lweft_sharp.
//
// A function that returns an int returns 0 or an errno. Only one thread at a time may use a group.
#pragma once

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

enum weft_sharp_type {
  WEFT_SHARP_FP64,
  WEFT_SHARP_FP32,
  WEFT_SHARP_FP16,
  WEFT_SHARP_BF16,
  WEFT_SHARP_FP8E4M3,
  WEFT_SHARP_FP8E5M2,
  WEFT_SHARP_INT8,
  WEFT_SHARP_INT16,
  WEFT_SHARP_INT32,
  WEFT_SHARP_INT64,
  WEFT_SHARP_UINT8,
  WEFT_SHARP_UINT16,
  WEFT_SHARP_UINT32,
  WEFT_SHARP_UINT64
};
enum weft_sharp_op {
  WEFT_SHARP_SUM,
  WEFT_SHARP_MIN,
  WEFT_SHARP_MAX,
  WEFT_SHARP_AND,
  WEFT_SHARP_OR,
  WEFT_SHARP_XOR
};

struct weft_sharp_group;

/// Joins the group of these ranks, in any order, or with a count of 0 that of all ranks.
/// ENODEV: not under Weft. ENOENT: no such group was asked for, or this rank is not in it.
/// EBUSY: this rank has joined it before.
int weft_sharp_join(const uint32_t* ranks, size_t count, struct weft_sharp_group** group);

/// Starts an all-reduce of `count` elements, which every rank must post alike. `output` may be
/// `input`. EBUSY: the last has not ended. EOPNOTSUPP: the switches lack the type or the operation.
int weft_sharp_post(struct weft_sharp_group* group, const void* input, void* output, size_t count,
                    enum weft_sharp_type type, enum weft_sharp_op op);

/// 0 once the result is in `output`, and EINPROGRESS until then. EIO: the tree was lost, an engine
/// met an uncorrectable error, or a buffer was bad; the group is then of no more use.
int weft_sharp_test(struct weft_sharp_group* group);
int weft_sharp_wait(struct weft_sharp_group* group);

void weft_sharp_leave(struct weft_sharp_group* group);

#ifdef __cplusplus
}
#endif
