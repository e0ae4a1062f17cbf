// Finding, opening and describing the device.

#include <endian.h>
#include <stdio.h>
#include <unistd.h>

#include "weft/verbs/channel.h"
#include "weft/verbs/stand_in.h"

#undef ibv_query_port
#undef ibv_get_device_list

// perftest sends inline only on parts that it knows. This is ConnectX-7's number.
enum { kPartNumber = 4129 };

// A provider's library looks behind the device to see whether it is its own, and must find zeros.
static struct {
  struct ibv_device public;
  void* provider_fields[32];
} only_device = {{.node_type = IBV_NODE_CA,
                  .transport_type = IBV_TRANSPORT_IB,
                  .name = "weft0",
                  .dev_name = "weft0"}};

bool is_ethernet(void) { return (the_device.features & WEFT_FEATURE_ETHERNET) != 0; }
bool has_port(uint32_t number) { return number >= 1 && number <= the_device.ports; }
uint32_t megabits_of(uint32_t port) {
  return read_register(WEFT_REGISTER_PORT_RATE + 4 * (port - 1));
}

enum ibv_mtu active_mtu(void) {
  enum ibv_mtu mtu = IBV_MTU_256;
  while (mtu < IBV_MTU_4096 && 256U << mtu <= the_device.mtu) ++mtu;
  return mtu;
}

int error_of(enum weft_outcome outcome) {
  return outcome == WEFT_OUTCOME_DONE      ? 0
         : outcome == WEFT_OUTCOME_NO_ROOM ? ENOMEM
         : outcome == WEFT_OUTCOME_IN_USE  ? EBUSY
                                           : EINVAL;
}

void* fail_with(int error) {
  errno = error;
  return NULL;
}

uint64_t guid_of(uint32_t address) { return 0x0200000000000000 | (0x0a000001 + address); }

struct ibv_device** ibv_get_device_list(int* count) {
  struct ibv_device** const list = calloc(2, sizeof(struct ibv_device*));
  if (list == NULL) return NULL;
  if (is_launched()) {
    list[0] = &only_device.public;
  } else {
    fputs("weft0: this process has not inherited the descriptor in " WEFT_CHANNEL_VARIABLE "\n",
          stderr);
  }
  if (count != NULL) *count = list[0] != NULL;
  return list;
}

void ibv_free_device_list(struct ibv_device** list) { free((void*)list); }
const char* ibv_get_device_name(struct ibv_device* device) { return device->name; }
int ibv_get_device_index(struct ibv_device* device) {
  return device == &only_device.public ? 0 : -1;
}

__be64 ibv_get_device_guid(struct ibv_device* device) {
  uint64_t guid = 0;
  lock();
  if (device == &only_device.public && use_device() == 0) {
    guid = guid_of(read_register(WEFT_REGISTER_PORT_ADDRESS));
    release_device();
  }
  unlock();
  return htobe64(guid);
}

/// The nearest that verbs can say. Its fastest lane is 100 Gb/s.
static void describe_rate(uint32_t megabits, struct ibv_port_attr* port) {
  static const struct {
    uint32_t megabits;
    uint8_t width, speed;
  } kRates[] = {{10000, 1, 4},    {25000, 1, 32},   {40000, 2, 4},
                {56000, 2, 16},   {100000, 2, 32},  {200000, 2, 64},
                {400000, 2, 128}, {800000, 4, 128}, {1200000, 8, 128}};
  for (size_t row = 0;
       row == 0 || (row < sizeof kRates / sizeof *kRates && kRates[row].megabits <= megabits);
       ++row) {
    port->active_width = kRates[row].width;
    port->active_speed = kRates[row].speed;
  }
}

/// The caller's structure may be of an older or a newer release.
static int copy_out(void* result, size_t size, const void* own, size_t own_size) {
  memset(result, 0, size);
  memcpy(result, own, size < own_size ? size : own_size);
  return 0;
}

static int query_port(struct ibv_context* context __attribute__((unused)), uint8_t number,
                      struct ibv_port_attr* result, size_t size) {
  enum { kLinkUp = 5, kLastLid = 0xbfff };
  if (!has_port(number)) return errno = EINVAL;
  struct ibv_port_attr port = {
      .state = IBV_PORT_ACTIVE,
      .max_mtu = active_mtu(),
      .active_mtu = active_mtu(),
      .gid_tbl_len = 1,
      .max_msg_sz = 1U << 31,
      .pkey_tbl_len = 1,
      .max_vl_num = (uint8_t)(32 - __builtin_clz(the_device.lanes)),
      .phys_state = kLinkUp,
      .link_layer = is_ethernet() ? IBV_LINK_LAYER_ETHERNET : IBV_LINK_LAYER_INFINIBAND};
  lock();
  const uint32_t address = read_register(WEFT_REGISTER_PORT_ADDRESS + 4U * (number - 1U));
  describe_rate(megabits_of(number), &port);
  unlock();
  port.lid = (uint16_t)(address < kLastLid ? address + 1 : 0);
  return copy_out(result, size, &port, sizeof port);
}

/// In units of 100 Mb/s.
int ibv_query_port_speed(struct ibv_context* context __attribute__((unused)), uint32_t number,
                         uint64_t* speed) {
  if (!has_port(number)) return errno = EINVAL;
  lock();
  *speed = megabits_of(number) / 100;
  unlock();
  return 0;
}

int ibv_query_port(struct ibv_context* context, uint8_t number,
                   struct _compat_ibv_port_attr* result) {
  return query_port(context, number, (struct ibv_port_attr*)result,
                    offsetof(struct ibv_port_attr, flags));
}

int ibv_query_device(struct ibv_context* context, struct ibv_device_attr* result) {
  const __be64 guid = ibv_get_device_guid(context->device);
  const int max_reads = (int)the_device.max_reads;
  *result = (struct ibv_device_attr){.fw_ver = "1",
                                     .node_guid = guid,
                                     .sys_image_guid = guid,
                                     .max_mr_size = UINT64_C(1) << 47,
                                     .page_size_cap = 4096,
                                     .vendor_part_id = kPartNumber,
                                     .max_qp = WEFT_MOST_HANDLES,
                                     .max_qp_wr = WEFT_MOST_REQUESTS,
                                     .device_cap_flags = IBV_DEVICE_RC_RNR_NAK_GEN |
                                                         IBV_DEVICE_CURR_QP_STATE_MOD |
                                                         IBV_DEVICE_SYS_IMAGE_GUID,
                                     .max_sge = kMaxSegments,
                                     .max_sge_rd = kMaxSegments,
                                     .max_cq = WEFT_MOST_HANDLES,
                                     .max_cqe = WEFT_MOST_COMPLETIONS,
                                     .max_mr = WEFT_MOST_HANDLES,
                                     .max_pd = INT32_MAX,
                                     .max_qp_rd_atom = max_reads,
                                     .max_res_rd_atom = max_reads * WEFT_MOST_HANDLES,
                                     .max_qp_init_rd_atom = max_reads,
                                     .atomic_cap = IBV_ATOMIC_HCA,
                                     .max_ah = INT32_MAX,
                                     .max_pkeys = 1,
                                     .phys_port_cnt = (uint8_t)the_device.ports};
  return 0;
}

static int query_extended(struct ibv_context* context,
                          const struct ibv_query_device_ex_input* input __attribute__((unused)),
                          struct ibv_device_attr_ex* result, size_t size) {
  struct ibv_device_attr_ex device = {.cq_mod_caps = {UINT16_MAX, UINT16_MAX},
                                      .phys_port_cnt_ex = the_device.ports};
  ibv_query_device(context, &device.orig_attr);
  device.device_cap_flags_ex = device.orig_attr.device_cap_flags;
  return copy_out(result, size, &device, sizeof device);
}

// Packets are cut from a message's start, so without order an aligned block may arrive in two
// parts.
int ibv_query_qp_data_in_order(struct ibv_qp* qp __attribute__((unused)), enum ibv_wr_opcode opcode,
                               uint32_t flags) {
  enum { kReturnCaps = 1, kDeviceOnly = 2 };  // newer than some headers
  enum { kWholeMessage = 1, kAligned128Bytes = 2 };
  if (opcode > IBV_WR_RDMA_READ || (flags & ~(uint32_t)(kReturnCaps | kDeviceOnly)) != 0 ||
      (the_device.features & WEFT_FEATURE_PLACES_IN_ORDER) == 0)
    return 0;
  return (flags & kReturnCaps) != 0 ? kWholeMessage | kAligned128Bytes : 1;
}

// All contexts of a process share the one stream of events.
static int event_socket = -1;

struct ibv_context* ibv_open_device(struct ibv_device* device) {
  if (device != &only_device.public) return fail_with(ENODEV);
  struct verbs_context* const whole = calloc(1, sizeof *whole);
  if (whole == NULL) return NULL;
  lock();
  const bool is_first = the_device.users == 0;
  const int error = use_device();
  if (error == 0 && is_first) {
    int far_end = -1;
    event_socket = open_event_socket(&far_end);
    send_events_to(WEFT_OTHER_EVENTS, far_end);
    close(far_end);
  }
  unlock();
  if (error != 0) {
    free(whole);
    return fail_with(error);
  }
  whole->sz = sizeof *whole;
  whole->query_port = query_port;
  whole->query_device_ex = query_extended;
  whole->modify_cq = modify_cq;
  whole->create_qp_ex = create_extended_qp;
  whole->context = (struct ibv_context){
      .device = device,
      .ops = {._compat_query_device = ibv_query_device,
              ._compat_query_port = ibv_query_port,
              .poll_cq = poll_cq,
              .req_notify_cq = request_notification,
              .post_send = post_send,
              .post_recv = post_receive},
      .cmd_fd = -1,
      .async_fd = event_socket,
      .num_comp_vectors = 1,
      .mutex = PTHREAD_MUTEX_INITIALIZER,
      .abi_compat =
          __VERBS_ABI_IS_EXTENDED};  // NOLINT(performance-no-int-to-ptr): libibverbs' own mark
  return &whole->context;
}

int ibv_close_device(struct ibv_context* context) {
  lock();
  release_device();
  if (the_device.users == 0) close(event_socket);
  unlock();
  free((char*)context - offsetof(struct verbs_context, context));
  return 0;
}

static bool find_subject(uint32_t kind, uint32_t handle, struct ibv_async_event* event) {
  if (kind == WEFT_EVENT_CQ_OVERRUN) {
    for (struct completion_queue* queue = the_device.queues; queue != NULL; queue = queue->next) {
      *event =
          (struct ibv_async_event){.element.cq = &queue->public, .event_type = IBV_EVENT_CQ_ERR};
      if (queue->cq.handle == handle) return true;
    }
    return false;
  }
  static const enum ibv_event_type kTypes[] = {[WEFT_EVENT_QP_FATAL] = IBV_EVENT_QP_FATAL,
                                               [WEFT_EVENT_QP_ACCESS] = IBV_EVENT_QP_ACCESS_ERR,
                                               [WEFT_EVENT_QP_REQUEST] = IBV_EVENT_QP_REQ_ERR,
                                               [WEFT_EVENT_SQ_DRAINED] = IBV_EVENT_SQ_DRAINED,
                                               [WEFT_EVENT_QP_ESTABLISHED] = IBV_EVENT_COMM_EST};
  for (struct queue_pair* pair = the_device.pairs; pair != NULL; pair = pair->next) {
    *event =
        (struct ibv_async_event){.element.qp = &pair->public.qp_base, .event_type = kTypes[kind]};
    if (pair->qp.handle == handle) return true;
  }
  return false;
}

int ibv_get_async_event(struct ibv_context* context, struct ibv_async_event* event) {
  uint32_t kind = 0, handle = 0;
  while (take_event(context->async_fd, &kind, &handle)) {
    lock();
    const bool exists = find_subject(kind, handle, event);
    unlock();
    if (exists) return 0;
  }
  return -1;
}

void ibv_ack_async_event(struct ibv_async_event* event) { (void)event; }
