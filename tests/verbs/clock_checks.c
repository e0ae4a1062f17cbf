// Under weft launch: every clock, sleep, timer and timeout follows the simulation, to within the
// cost of the calls around it. The waits come to hours, so none of them can be real.

#include <dlfcn.h>
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/epoll.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/select.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/timerfd.h>
#include <sys/times.h>
#include <sys/wait.h>
#include <time.h>
#include <x86intrin.h>

#include "checks.h"

static const double kWait = 100;
static const struct timespec kWaitSpec = {100, 0};
static volatile sig_atomic_t signals;

static double seconds_of(struct timespec time) {
  return (double)(time.tv_sec % 1000000) + (double)time.tv_nsec * 1e-9;
}
static double on_clock(clockid_t clock) {
  struct timespec time;
  clock_gettime(clock, &time);
  return seconds_of(time);
}
static double now(void) { return on_clock(CLOCK_MONOTONIC); }
static int is_near(double value, double expected, double margin) {
  return value >= expected - margin && value <= expected + margin;
}

static struct timespec in_a_while(clockid_t clock) {
  struct timespec time;
  clock_gettime(clock, &time);
  time.tv_sec += kWaitSpec.tv_sec;
  return time;
}

#define TAKES(seconds, condition)                     \
  do {                                                \
    const double start = now();                       \
    CHECK(condition);                                 \
    CHECK(is_near(now() - start, (seconds), 200e-6)); \
  } while (0)

static void count_signal(int number) { signals += number != 0; }

static void check_clocks(void) {
  int (*from_vdso)(clockid_t, struct timespec*) = NULL;
  *(void**)&from_vdso =
      dlsym(dlopen("linux-vdso.so.1", RTLD_LAZY | RTLD_NOLOAD), "__vdso_clock_gettime");
  double readings[2][8];
  for (int turn = 0; turn < 2; ++turn) {
    struct timespec raw, vdso;
    struct timeval day;
    unsigned core = 0;
    syscall(SYS_clock_gettime, CLOCK_BOOTTIME, &raw);
    from_vdso(CLOCK_REALTIME_COARSE, &vdso);
    gettimeofday(&day, NULL);
    const double all[] = {on_clock(CLOCK_REALTIME),
                          seconds_of(raw),
                          seconds_of(vdso),
                          seconds_of((struct timespec){day.tv_sec, day.tv_usec * 1000}),
                          (double)time(NULL),
                          (double)__rdtsc() / 2.5e9,
                          (double)__rdtscp(&core) / 2.5e9,
                          (double)times(NULL) / 100};
    for (int clock = 0; clock < 8; ++clock) readings[turn][clock] = all[clock];
    sleep(100);
  }
  for (int clock = 0; clock < 8; ++clock)
    CHECK(is_near(readings[1][clock] - readings[0][clock], kWait, 1e-5));

  // Sleeping uses no CPU time, and spinning does.
  CHECK(on_clock(CLOCK_PROCESS_CPUTIME_ID) < 0.01);
  const double used = on_clock(CLOCK_THREAD_CPUTIME_ID);
  for (const double end = now() + 0.05; now() < end;) continue;
  CHECK(is_near(on_clock(CLOCK_THREAD_CPUTIME_ID) - used, 0.05, 1e-6));
  struct rusage usage;
  CHECK(getrusage(RUSAGE_SELF, &usage) == 0 &&
        is_near((double)usage.ru_utime.tv_usec, 55000, 5000));
  CHECK(clock_settime(CLOCK_REALTIME, &kWaitSpec) == -1 && errno == EPERM);
}

static void check_timeouts(void) {
  int ends[2];
  socketpair(AF_UNIX, SOCK_STREAM, 0, ends);
  struct pollfd idle = {ends[0], POLLIN, 0};
  const int epoll = epoll_create1(0);
  struct epoll_event event = {EPOLLIN};
  epoll_ctl(epoll, EPOLL_CTL_ADD, ends[0], &event);
  fd_set files;
  FD_ZERO(&files);
  FD_SET(ends[0], &files);
  struct timeval wait = {100, 0};
  setsockopt(ends[0], SOL_SOCKET, SO_RCVTIMEO, &wait, sizeof wait);
  TAKES(kWait, poll(&idle, 1, 100000) == 0);
  TAKES(kWait, ppoll(&idle, 1, &kWaitSpec, NULL) == 0);
  TAKES(kWait, epoll_wait(epoll, &event, 1, 100000) == 0);
  TAKES(kWait, select(ends[0] + 1, &files, NULL, NULL, &wait) == 0 && wait.tv_sec == 0 &&
                   !FD_ISSET(ends[0], &files));
  TAKES(kWait, read(ends[0], &event, 1) == -1 && errno == EAGAIN);

  struct timespec end = in_a_while(CLOCK_REALTIME);
  TAKES(kWait, clock_nanosleep(CLOCK_REALTIME, TIMER_ABSTIME, &end, NULL) == 0);
  sem_t never;
  sem_init(&never, 0, 0);
  end = in_a_while(CLOCK_REALTIME);
  TAKES(kWait, sem_timedwait(&never, &end) == -1 && errno == ETIMEDOUT);
  end = in_a_while(CLOCK_MONOTONIC);
  TAKES(kWait, sem_clockwait(&never, CLOCK_MONOTONIC, &end) == -1 && errno == ETIMEDOUT);
  sigset_t user;
  sigemptyset(&user);
  sigaddset(&user, SIGUSR2);
  TAKES(kWait, sigtimedwait(&user, NULL, &kWaitSpec) == -1 && errno == EAGAIN);
}

static void post_semaphore(union sigval semaphore) { sem_post(semaphore.sival_ptr); }

static void check_timers(void) {
  sigaction(SIGALRM, &(struct sigaction){.sa_handler = count_signal}, NULL);
  CHECK(alarm(500) == 0 && alarm(100) == 500);
  TAKES(kWait, pause() == -1 && signals == 1);
  struct timespec left;
  alarm(30);
  TAKES(30, nanosleep(&kWaitSpec, &left) == -1 && errno == EINTR &&
                is_near(seconds_of(left), 70, 1e-5));
  setitimer(ITIMER_REAL, &(struct itimerval){{10, 0}, {10, 0}}, NULL);
  TAKES(20, poll(NULL, 0, -1) == -1 && poll(NULL, 0, -1) == -1 && signals == 4);
  alarm(0);

  const struct itimerspec every_ten = {{10, 0}, {10, 0}};
  const int file = timerfd_create(CLOCK_MONOTONIC, 0);
  uint64_t ticks = 0;
  timerfd_settime(file, 0, &every_ten, NULL);
  TAKES(10, read(file, &ticks, sizeof ticks) == sizeof ticks && ticks == 1);
  TAKES(35, sleep(35) == 0 && read(file, &ticks, sizeof ticks) == sizeof ticks && ticks == 3);
  close(file);

  timer_t timer;
  sem_t fired;
  sem_init(&fired, 0, 0);
  timer_create(CLOCK_REALTIME,
               &(struct sigevent){.sigev_notify = SIGEV_THREAD,
                                  .sigev_notify_function = post_semaphore,
                                  .sigev_value.sival_ptr = &fired},
               &timer);
  timer_settime(timer, 0, &every_ten, NULL);
  TAKES(20, sem_wait(&fired) == 0 && sem_wait(&fired) == 0);
  timer_delete(timer);

  sigset_t alarms;
  sigemptyset(&alarms);
  sigaddset(&alarms, SIGALRM);
  sigprocmask(SIG_BLOCK, &alarms, NULL);
  struct signalfd_siginfo signal;
  struct pollfd arrival = {signalfd(-1, &alarms, 0), POLLIN, 0};
  alarm(100);
  TAKES(kWait, poll(&arrival, 1, 500000) == 1 &&
                   read(arrival.fd, &signal, sizeof signal) == sizeof signal);
  sigprocmask(SIG_UNBLOCK, &alarms, NULL);
}

static volatile int flag;
static volatile long spins;

static void* set_flag_later(void* microseconds) {
  usleep((useconds_t)(uintptr_t)microseconds);
  flag = 1;
  return NULL;
}

static int spin_plainly(void) {
  while (!flag) continue;
  return 1;
}
static int spin_and_count(void) {
  while (!flag) ++spins;
  return 1;
}
static int spin_and_pause(void) {
  while (!flag) {
    for (volatile int count = 0; count < 8; ++count) _mm_pause();
  }
  return 1;
}
static int spin_and_yield(void) {
  while (!flag) sched_yield();
  return 1;
}
static int spin_on_counter(void) {
  while (!flag) __rdtsc();
  return 1;
}

static void check_spins(void) {
  int (*const ways[])(void) = {spin_plainly, spin_and_count, spin_and_pause, spin_and_yield,
                               spin_on_counter};
  for (size_t way = 0; way < sizeof ways / sizeof *ways; ++way) {
    pthread_t setter;
    flag = 0;
    pthread_create(&setter, NULL, set_flag_later, (void*)1000);
    TAKES(1e-3, ways[way]());
    pthread_join(setter, NULL);
  }
  signals = 0;
  alarm(100);
  const double start = now();
  while (signals == 0) continue;
  CHECK(is_near(now() - start, kWait, 1e-5));
}

// Loops that end by themselves are no spins, however long they run, and so take no time while a
// timer is due.
static void check_computing(void) {
  alarm(1000);
  const double start = now();
  for (volatile long count = 0; count < 30000000; ++count) continue;
  for (volatile double sum = 0; sum < 1e7;) sum += 1;
  CHECK(is_near(now() - start, 0, 20e-9));
  alarm(0);
}

static void check_processes(void) {
  static char block[1 << 20];
  int ends[2];
  CHECK(pipe(ends) == 0);
  sem_t* const shared =
      mmap(NULL, sizeof *shared, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  sem_init(shared, 1, 0);
  const pid_t child = fork();
  if (child == 0) {
    sleep(100);
    for (size_t taken = 0; taken < sizeof block;)
      taken += (size_t)read(ends[0], block, sizeof block);
    sleep(100);
    sem_post(shared);
    sleep(100);
    _exit(7);
  }
  int status = 0;
  TAKES(kWait, write(ends[1], block, sizeof block) == sizeof block);
  TAKES(kWait, sem_wait(shared) == 0);
  TAKES(kWait, waitpid(child, &status, 0) == child && WEXITSTATUS(status) == 7);
}

int main(void) {
  check_clocks();
  check_timeouts();
  check_timers();
  check_spins();
  check_computing();
  check_processes();
  return failures;
}
