// A quick way to the clocks. Weft serves the system calls too, but each takes it microseconds.

#include <sys/syscall.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>

#include "weft/verbs/bus.h"

static int read_clock(clockid_t id, struct timespec* time) {
  volatile struct weft_clock* const clock = shared_clock();
  const bool is_real = id == CLOCK_REALTIME || id == CLOCK_REALTIME_COARSE;
  const bool is_monotonic =
      id == CLOCK_MONOTONIC || id == CLOCK_MONOTONIC_COARSE || id == CLOCK_MONOTONIC_RAW;
  if (clock == NULL || clock->clock_time == 0 || !(is_real || is_monotonic))
    return (int)syscall(SYS_clock_gettime, id, time);
  clock->has_read_clock = 1;
  if ((clock->now += clock->clock_time) > clock->clock_limit)
    call_weft(WEFT_CALL_CLOCK, 0, 0, 0, 0);
  const int64_t nanoseconds = clock->now / 1000;
  *time = (struct timespec){
      nanoseconds / 1000000000 + (is_real ? WEFT_EPOCH_SECONDS : WEFT_UPTIME_SECONDS),
      nanoseconds % 1000000000};
  return 0;
}

int clock_gettime(clockid_t id, struct timespec* time) { return read_clock(id, time); }

// Under another name, because the header says that `day` is never null, and it may be.
int time_of_day(struct timeval* day, void* zone) __asm__("gettimeofday");
int time_of_day(struct timeval* day, void* zone) {
  if (day == NULL || zone != NULL) return (int)syscall(SYS_gettimeofday, day, zone);
  struct timespec time;
  read_clock(CLOCK_REALTIME, &time);
  *day = (struct timeval){time.tv_sec, time.tv_nsec / 1000};
  return 0;
}
