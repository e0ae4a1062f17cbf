// Sums a vector over all ranks in the switches, and checks the result:
//   weft launch examples/cluster.yaml --ranks 8 --sharp -- build/examples/sharp-sum [ELEMENTS]

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <weft/sharp/sharp.h>

static double microseconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec * 1e6 + (double)now.tv_nsec / 1e3;
}

static int number_in(const char* text, int otherwise) {
  return text != NULL ? (int)strtol(text, NULL, 10) : otherwise;
}

static int sum(struct weft_sharp_group* group, const float* input, float* output, int count) {
  const int error =
      weft_sharp_post(group, input, output, (size_t)count, WEFT_SHARP_FP32, WEFT_SHARP_SUM);
  return error != 0 ? error : weft_sharp_wait(group);
}

int main(int argc, char** argv) {
  const int rank = number_in(getenv("WEFT_RANK"), 0), ranks = number_in(getenv("WEFT_RANKS"), 1);
  const int count = number_in(argc > 1 ? argv[1] : NULL, 16);
  struct weft_sharp_group* group = NULL;
  int error = weft_sharp_join(NULL, 0, &group);
  if (error != 0) {
    fprintf(stderr, "cannot join: %s\n", strerror(error));
    return 1;
  }
  float* const input = calloc(2 * (size_t)count, sizeof *input);
  float* const output = input + count;
  for (int index = 0; index < count; ++index) input[index] = (float)(rank + index % 1000);

  error = sum(group, input, output, count);  // which also waits for the last rank to start
  const double start = microseconds();
  if (error == 0) error = sum(group, input, output, count);
  const double time = microseconds() - start;

  int wrong = 0;
  for (int index = 0; index < count; ++index) {
    const int expected = ranks * (ranks - 1) / 2 + ranks * (index % 1000);
    wrong += output[index] != (float)expected;
  }
  if (error != 0) fprintf(stderr, "the all-reduce failed: %s\n", strerror(error));
  if (error == 0 && rank == 0) printf("%d sums in %.2f us, %d wrong\n", count, time, wrong);
  weft_sharp_leave(group);
  free(input);
  return error != 0 || wrong > 0;
}
