// A program into which nothing can be preloaded. It prints the seconds that a sleep and a
// computation take.

#include <stdio.h>
#include <time.h>
#include <unistd.h>

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

int main(void) {
  const double start = now();
  sleep(3600);
  const double slept = now();
  for (volatile long count = 0; count < 100000000; ++count) continue;
  printf("slept %.3f, computed %.6f\n", slept - start, now() - slept);
  return 0;
}
