// Finding, opening and describing the device.

#include <endian.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

#include "weft/verbs/stand_in.h"

#undef ibv_query_port
#undef ibv_get_device_list

// perftest sends inline only on parts that it knows. This is ConnectX-7's number.
enum { kPartNumber = 4129 };
enum { kClockKilohertz = 1000000 };  // of timestamps

enum ibv_mtu active_mtu(const struct device* device) {
  enum ibv_mtu mtu = IBV_MTU_256;
  while (mtu < IBV_MTU_4096 && 256U << mtu <= device->mtu) ++mtu;
  return mtu;
}

static uint32_t read_register(const struct device* device, uint32_t offset) {
  return (uint32_t)call_weft(WEFT_CALL_READ, device->index, offset, 0, 0);
}

static void describe_device(struct device* device, uint32_t index) {
  struct ibv_device* const public = &device->public;
  *public = (struct ibv_device){.node_type = IBV_NODE_CA, .transport_type = IBV_TRANSPORT_IB};
  snprintf(public->name, sizeof public->name, "weft%u", index);
  snprintf(public->dev_name, sizeof public->dev_name, "uverbs%u", index);
  snprintf(public->ibdev_path, sizeof public->ibdev_path, "/sys/class/infiniband/weft%u", index);
  snprintf(public->dev_path, sizeof public->dev_path, "/sys/class/infiniband_verbs/uverbs%u",
           index);
  device->index = index;
  device->first_number = (uint32_t)call_weft(WEFT_CALL_FIRST_NUMBER, 0, 0, 0, 0);
  device->features = read_register(device, WEFT_REGISTER_FEATURES);
  device->ports = read_register(device, WEFT_REGISTER_PORTS);
  if (device->ports > kMaxPorts) device->ports = kMaxPorts;
  device->mtu = read_register(device, WEFT_REGISTER_MTU);
  device->lanes = read_register(device, WEFT_REGISTER_LANES);
  device->data_lane = read_register(device, WEFT_REGISTER_DATA_LANE);
  device->max_reads = read_register(device, WEFT_REGISTER_MAX_READS);
  for (uint32_t port = 0; port < device->ports; ++port) {
    device->addresses[port] = read_register(device, WEFT_REGISTER_PORT_ADDRESS + 4 * port);
    device->megabits[port] = read_register(device, WEFT_REGISTER_PORT_RATE + 4 * port);
  }
}

struct device* find_devices(uint32_t* count) {
  static struct device* known;
  static uint32_t known_count;
  const int64_t found = known == NULL ? call_weft(WEFT_CALL_DEVICES, 0, 0, 0, 0) : 0;
  struct device* const devices = found > 0 ? calloc((size_t)found, sizeof *devices) : NULL;
  if (devices != NULL) {
    for (uint32_t index = 0; index < found; ++index) describe_device(&devices[index], index);
    known = devices;
    known_count = (uint32_t)found;
  }
  *count = known_count;
  return known;
}

struct ibv_device** ibv_get_device_list(int* count) {
  uint32_t found = 0;
  struct device* const devices = find_devices(&found);
  struct ibv_device** const list = calloc(found + 1, sizeof(struct ibv_device*));
  if (list == NULL) return NULL;
  for (uint32_t index = 0; index < found; ++index) list[index] = &devices[index].public;
  if (count != NULL) *count = (int)found;
  return list;
}

void ibv_free_device_list(struct ibv_device** list) { free((void*)list); }
const char* ibv_get_device_name(struct ibv_device* device) { return device->name; }
int ibv_get_device_index(struct ibv_device* device) { return (int)((struct device*)device)->index; }
__be64 ibv_get_device_guid(struct ibv_device* device) {
  return htobe64(guid_of(((struct device*)device)->addresses[0]));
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

static int query_port(struct ibv_context* context, uint8_t number, struct ibv_port_attr* result,
                      size_t size) {
  enum { kLinkUp = 5, kLastLid = 0xbfff };
  const struct device* const device = device_of(context);
  if (!has_port(device, number)) return errno = EINVAL;
  struct ibv_port_attr port = {
      .state = IBV_PORT_ACTIVE,
      .max_mtu = active_mtu(device),
      .active_mtu = active_mtu(device),
      .gid_tbl_len = 1,
      .max_msg_sz = 1U << 31,
      .pkey_tbl_len = 1,
      .max_vl_num = (uint8_t)(32 - __builtin_clz(device->lanes)),
      .phys_state = kLinkUp,
      .link_layer = is_ethernet(device) ? IBV_LINK_LAYER_ETHERNET : IBV_LINK_LAYER_INFINIBAND};
  const uint32_t address = device->addresses[number - 1];
  describe_rate(device->megabits[number - 1], &port);
  port.lid = (uint16_t)(address < kLastLid ? address + 1 : 0);
  return copy_out(result, size, &port, sizeof port);
}

/// In units of 100 Mb/s.
int ibv_query_port_speed(struct ibv_context* context, uint32_t number, uint64_t* speed) {
  if (!has_port(device_of(context), number)) return errno = EINVAL;
  *speed = device_of(context)->megabits[number - 1] / 100;
  return 0;
}

int ibv_query_port(struct ibv_context* context, uint8_t number,
                   struct _compat_ibv_port_attr* result) {
  return query_port(context, number, (struct ibv_port_attr*)result,
                    offsetof(struct ibv_port_attr, flags));
}

int ibv_query_device(struct ibv_context* context, struct ibv_device_attr* result) {
  const __be64 guid = ibv_get_device_guid(context->device);
  const int max_reads = (int)device_of(context)->max_reads;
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
                                     .max_srq = WEFT_MOST_HANDLES,
                                     .max_srq_wr = WEFT_MOST_REQUESTS,
                                     .max_srq_sge = kMaxSegments,
                                     .max_pkeys = 1,
                                     .phys_port_cnt = (uint8_t)device_of(context)->ports};
  return 0;
}

static int query_extended(struct ibv_context* context,
                          const struct ibv_query_device_ex_input* input __attribute__((unused)),
                          struct ibv_device_attr_ex* result, size_t size) {
  struct ibv_device_attr_ex device = {.completion_timestamp_mask = UINT64_MAX,
                                      .hca_core_clock = kClockKilohertz,
                                      .cq_mod_caps = {UINT16_MAX, UINT16_MAX},
                                      .phys_port_cnt_ex = device_of(context)->ports};
  ibv_query_device(context, &device.orig_attr);
  device.device_cap_flags_ex = device.orig_attr.device_cap_flags;
  return copy_out(result, size, &device, sizeof device);
}

// Packets are cut from a message's start, so without order an aligned block may arrive in two
// parts.
int ibv_query_qp_data_in_order(struct ibv_qp* qp, enum ibv_wr_opcode opcode, uint32_t flags) {
  enum { kReturnCaps = 1, kDeviceOnly = 2 };  // newer than some headers
  enum { kWholeMessage = 1, kAligned128Bytes = 2 };
  if (opcode > IBV_WR_RDMA_READ || (flags & ~(uint32_t)(kReturnCaps | kDeviceOnly)) != 0 ||
      (device_of(qp->context)->features & WEFT_FEATURE_PLACES_IN_ORDER) == 0)
    return 0;
  return (flags & kReturnCaps) != 0 ? kWholeMessage | kAligned128Bytes : 1;
}

static int query_clock(struct ibv_context* context __attribute__((unused)),
                       struct ibv_values_ex* values) {
  if ((values->comp_mask & ~(uint32_t)IBV_VALUES_MASK_RAW_CLOCK) != 0) return EINVAL;
  // As under mlx5, all the ticks are in the nanoseconds.
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  values->raw_clock =
      (struct timespec){0, (now.tv_sec - WEFT_UPTIME_SECONDS) * 1000000000 + now.tv_nsec};
  return 0;
}

struct ibv_context* ibv_open_device(struct ibv_device* device) {
  struct context* const context = calloc(1, sizeof *context);
  if (context == NULL) return NULL;
  const int error = open_nic(&context->nic, ((struct device*)device)->index);
  if (error != 0) {
    free(context);
    return fail_with(error);
  }
  int far_end = -1;
  const int events = open_event_socket(&far_end);
  send_events_to(context, WEFT_OTHER_EVENTS, far_end);
  close(far_end);
  struct verbs_context* const whole = &context->verbs;
  whole->sz = sizeof *whole;
  whole->query_port = query_port;
  whole->query_device_ex = query_extended;
  whole->query_rt_values = query_clock;
  whole->create_cq_ex = create_extended_cq;
  whole->modify_cq = modify_cq;
  whole->create_qp_ex = create_extended_qp;
  whole->context = (struct ibv_context){
      .device = device,
      .ops = {._compat_query_device = ibv_query_device,
              ._compat_query_port = ibv_query_port,
              .poll_cq = poll_cq,
              .req_notify_cq = request_notification,
              .post_srq_recv = post_shared_receive,
              .post_send = post_send,
              .post_recv = post_receive},
      .cmd_fd = -1,
      .async_fd = events,
      .num_comp_vectors = 1,
      .mutex = PTHREAD_MUTEX_INITIALIZER,
      .abi_compat =
          __VERBS_ABI_IS_EXTENDED};  // NOLINT(performance-no-int-to-ptr): libibverbs' own mark
  return &whole->context;
}

int ibv_close_device(struct ibv_context* context) {
  close_nic(&context_of(context)->nic);
  close(context->async_fd);
  free(context_of(context));
  return 0;
}
