// Asks the reference model for one FP32 sum in two orders.
#include <inttypes.h>
#include <stdio.h>

#include "weft/reference/reference.h"

int main(void) {
  const uint64_t one = 0x3f800000, big = 0x4cbebc20, minus_big = 0xccbebc20;  // 1, 1e8 and -1e8
  const uint64_t orders[2][3] = {{big, one, minus_big}, {big, minus_big, one}};
  for (int order = 0; order < 2; ++order) {
    uint64_t sum;
    int flags;
    if (weft_ref_reduce_element(WEFT_REF_FP32, WEFT_REF_SUM, orders[order], 3, &sum, &flags)) {
      fprintf(stderr, "%s\n", weft_ref_error());
      return 1;
    }
    printf("%08" PRIx64 " %s\n", sum, flags & WEFT_REF_INEXACT ? "inexact" : "exact");
  }
  return 0;
}
