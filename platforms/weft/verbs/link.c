// The driver's bus: calls to `weft launch`.

#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <sys/socket.h>
#include <unistd.h>

#include "weft/verbs/channel.h"
#include "weft/verbs/stand_in.h"

struct device the_device;

static int own_socket = -1;

// Threads take the lock in turn, so that one that polls cannot keep out one that posts.
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t turn_changed = PTHREAD_COND_INITIALIZER;
static unsigned next_ticket, served_ticket;

void lock(void) {
  pthread_mutex_lock(&mutex);
  for (const unsigned ticket = next_ticket++; ticket != served_ticket;)
    pthread_cond_wait(&turn_changed, &mutex);
  pthread_mutex_unlock(&mutex);
}

void unlock(void) {
  pthread_mutex_lock(&mutex);
  ++served_ticket;
  pthread_cond_broadcast(&turn_changed);
  pthread_mutex_unlock(&mutex);
}

static bool send_with(int socket, const void* message, size_t bytes, int passed) {
  _Alignas(struct cmsghdr) char control[CMSG_SPACE(sizeof passed)] = {0};
  struct iovec part = {(void*)message, bytes};
  struct msghdr header = {.msg_iov = &part, .msg_iovlen = 1};
  if (passed >= 0) {
    header.msg_control = control;
    header.msg_controllen = sizeof control;
    struct cmsghdr* const rights = CMSG_FIRSTHDR(&header);
    *rights = (struct cmsghdr){
        .cmsg_len = CMSG_LEN(sizeof passed), .cmsg_level = SOL_SOCKET, .cmsg_type = SCM_RIGHTS};
    memcpy(CMSG_DATA(rights), &passed, sizeof passed);
  }
  ssize_t sent = 0;
  while ((sent = sendmsg(socket, &header, MSG_NOSIGNAL)) < 0 && errno == EINTR) continue;
  return sent == (ssize_t)bytes;
}

static void give_up(void) {
  fputs("weft0: the simulation has gone, or this process did not open the device\n", stderr);
  _exit(1);
}

static uint64_t await_answer(void) {
  uint64_t value = 0;
  ssize_t length = 0;
  while ((length = recv(own_socket, &value, sizeof value, 0)) < 0 && errno == EINTR) continue;
  if (length != sizeof value) give_up();
  return value;
}

static uint64_t ask(enum weft_call_kind kind, uint64_t address, uint64_t bytes, int passed) {
  const struct weft_call call = {kind, address, bytes};
  if (!send_with(own_socket, &call, offsetof(struct weft_call, data), passed)) give_up();
  return await_answer();
}

uint32_t read_register(uint32_t offset) { return (uint32_t)ask(WEFT_CALL_READ, offset, 0, -1); }
uint64_t map_memory(const void* start, size_t bytes) {
  return ask(WEFT_CALL_MAP, (uintptr_t)start, bytes, -1);
}
void unmap_memory(uint64_t bus_address) { ask(WEFT_CALL_UNMAP, bus_address, 0, -1); }
void wait_for_device(void) { ask(WEFT_CALL_WAIT, 0, 0, -1); }
void send_events_to(uint32_t handle, int socket) { ask(WEFT_CALL_NOTIFY, handle, 0, socket); }

static uint32_t bus_read(void* user __attribute__((unused)), uint32_t offset) {
  return read_register(offset);
}
static void bus_wait(void* user __attribute__((unused))) { wait_for_device(); }

static void bus_write(void* user __attribute__((unused)), uint32_t offset, const void* data,
                      uint32_t bytes) {
  struct weft_call call = {WEFT_CALL_WRITE, offset, bytes};
  memcpy(call.data, data, bytes);
  if (!send_with(own_socket, &call, offsetof(struct weft_call, data) + bytes, -1)) give_up();
  if (offset == WEFT_REGISTER_SEND_DOORBELL || offset == WEFT_REGISTER_RECEIVE_DOORBELL)
    await_answer();
}

static struct weft_memory bus_allocate(void* user __attribute__((unused)), size_t size) {
  void* const bytes = calloc(size, 1);
  return (struct weft_memory){
      bytes, bytes != NULL ? ask(WEFT_CALL_MAP_RINGS, (uintptr_t)bytes, size, -1) : 0, size};
}

static void bus_release(void* user __attribute__((unused)), struct weft_memory memory) {
  unmap_memory(memory.bus_address);
  free(memory.bytes);
}

/// -1 unless the variable still names a socket of the right kind.
static int rank_channel(void) {
  const char* const text = getenv(WEFT_CHANNEL_VARIABLE);
  const int channel = text != NULL ? (int)strtol(text, NULL, 10) : -1;
  int type = 0;
  socklen_t size = sizeof type;
  return getsockopt(channel, SOL_SOCKET, SO_TYPE, &type, &size) == 0 && type == SOCK_SEQPACKET
             ? channel
             : -1;
}

bool is_launched(void) { return rank_channel() >= 0; }

static void hang_up(void) {
  if (own_socket >= 0) close(own_socket);
  own_socket = -1;
}

// The device stays with the process that opened it.
static void forget_in_child(void) {
  hang_up();
  the_device = (struct device){0};
  // Threads that held the lock, or waited for it, do not exist here.
  pthread_mutex_init(&mutex, NULL);
  pthread_cond_init(&turn_changed, NULL);
  next_ticket = served_ticket;
}

__attribute__((constructor)) static void watch_forks(void) {
  pthread_atfork(NULL, NULL, forget_in_child);
}

/// Returns where interrupts go, or 0.
static uint64_t attach(void) {
  int far_end = -1;
  own_socket = open_event_socket(&far_end);
  const int memory = open("/proc/self/mem", O_RDWR | O_CLOEXEC);
  const struct weft_call call = {WEFT_CALL_ATTACH};
  const bool is_sent = own_socket >= 0 && memory >= 0 &&
                       send_with(own_socket, &call, sizeof call, memory) &&
                       send_with(rank_channel(), "", 1, far_end);
  if (!is_sent) perror("weft0: cannot reach the simulation");
  if (memory >= 0) close(memory);
  if (far_end >= 0) close(far_end);
  const uint64_t interrupts = is_sent ? await_answer() : 0;
  if (is_sent && interrupts == 0)
    fputs("weft0: another process of this host has the device open\n", stderr);
  return interrupts;
}

int use_device(void) {
  if (the_device.users++ > 0) return 0;
  const uint64_t interrupts = attach();
  const struct weft_bus bus = {NULL, bus_read, bus_write, bus_allocate, bus_release, bus_wait};
  if (interrupts == 0 || weft_open(&the_device.driver, bus, interrupts) != WEFT_OUTCOME_DONE) {
    the_device.users = 0;
    hang_up();
    return EBUSY;
  }
  the_device.features = read_register(WEFT_REGISTER_FEATURES);
  the_device.ports = read_register(WEFT_REGISTER_PORTS);
  the_device.mtu = read_register(WEFT_REGISTER_MTU);
  the_device.lanes = read_register(WEFT_REGISTER_LANES);
  the_device.data_lane = read_register(WEFT_REGISTER_DATA_LANE);
  the_device.max_reads = read_register(WEFT_REGISTER_MAX_READS);
  return 0;
}

void release_device(void) {
  if (--the_device.users > 0) return;
  weft_close(&the_device.driver);
  the_device = (struct device){0};
  hang_up();
}

int open_event_socket(int* other_end) {
  int ends[2] = {-1, -1};
  socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends);
  *other_end = ends[1];
  return ends[0];
}

bool take_event(int socket, uint32_t* kind, uint32_t* handle) {
  uint64_t event = 0;
  if (read(socket, &event, sizeof event) != sizeof event) return false;
  *kind = (uint32_t)(event >> WEFT_EVENT_SHIFT);
  *handle = (uint32_t)(event % (1U << WEFT_EVENT_SHIFT));
  return true;
}
