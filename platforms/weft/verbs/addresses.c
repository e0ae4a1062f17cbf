// LIDs, GIDs and address handles. A LID is a port's address and 1; a GID ends in its IPv4 address.

#include <endian.h>

#include "weft/verbs/stand_in.h"

uint64_t guid_of(uint32_t address) { return 0x0200000000000000 | (0x0a000001 + address); }

static union ibv_gid gid_of(const struct device* device, uint32_t address) {
  const uint64_t guid = guid_of(address);
  return (union ibv_gid){
      .global = {is_ethernet(device) ? 0 : htobe64(0xfe80000000000000),
                 htobe64(is_ethernet(device) ? 0xffff00000000 | (uint32_t)guid : guid)}};
}

// The NIC cannot pace a path, so it takes only a static rate that holds nothing back.
static int check_rate(const struct device* device, const struct ibv_ah_attr* path) {
  // By enum ibv_rate, from 2.5 Gb/s on.
  static const uint16_t kGigabits[] = {2,   10, 30,  5,   20,  40, 60, 80,  120, 14,  56,  112,
                                       168, 25, 100, 200, 300, 28, 50, 400, 600, 800, 1200};
  if (path->static_rate == IBV_RATE_MAX) return 0;
  const unsigned index = path->static_rate - (unsigned)IBV_RATE_2_5_GBPS;
  if (index >= sizeof kGigabits / sizeof *kGigabits) return EINVAL;
  return kGigabits[index] >= device->megabits[path->port_num - 1] / 1000 ? 0 : EOPNOTSUPP;
}

int peer_of(const struct device* device, const struct ibv_ah_attr* path, uint32_t* peer) {
  if (!has_port(device, path->port_num) || path->sl >= WEFT_SERVICE_LEVELS) return EINVAL;
  const int error = check_rate(device, path);
  if (error != 0) return error;
  if (!path->is_global) {
    *peer = path->dlid - 1U;
    return path->dlid != 0 ? 0 : EINVAL;
  }
  *peer = (uint32_t)(be64toh(path->grh.dgid.global.interface_id) - guid_of(0));
  return path->grh.sgid_index == 0 ? 0 : EINVAL;
}

int ibv_query_gid(struct ibv_context* context, uint8_t port, int index, union ibv_gid* gid) {
  if (!has_port(device_of(context), port) || index != 0) return errno = EINVAL, -1;
  *gid = gid_of(device_of(context), device_of(context)->addresses[port - 1]);
  return 0;
}

int _ibv_query_gid_ex(struct ibv_context* context, uint32_t port, uint32_t index,
                      struct ibv_gid_entry* entry, uint32_t flags, size_t size) {
  if (flags != 0 || size < sizeof *entry || port > UINT8_MAX || index != 0) return EINVAL;
  *entry = (struct ibv_gid_entry){
      .port_num = port,
      .gid_type = is_ethernet(device_of(context)) ? IBV_GID_TYPE_ROCE_V2 : IBV_GID_TYPE_IB};
  return ibv_query_gid(context, (uint8_t)port, 0, &entry->gid) == 0 ? 0 : EINVAL;
}

ssize_t _ibv_query_gid_table(struct ibv_context* context, struct ibv_gid_entry* entries,
                             size_t most, uint32_t flags, size_t size) {
  if (most < device_of(context)->ports || size != sizeof *entries || flags != 0) return -EINVAL;
  for (uint32_t port = 0; port < device_of(context)->ports; ++port)
    _ibv_query_gid_ex(context, port + 1, 0, &entries[port], 0, size);
  return device_of(context)->ports;
}

// Private to libibverbs, but ibv_devinfo calls it. The type is 1 for RoCEv2.
int ibv_query_gid_type(struct ibv_context* context, uint8_t port, unsigned index, int* type) {
  if (!has_port(device_of(context), port) || index != 0) return errno = EINVAL, -1;
  *type = is_ethernet(device_of(context));
  return 0;
}

int ibv_query_pkey(struct ibv_context* context, uint8_t port, int index, __be16* key) {
  if (!has_port(device_of(context), port) || index != 0) return errno = EINVAL, -1;
  *key = 0xffff;
  return 0;
}

int ibv_get_pkey_index(struct ibv_context* context, uint8_t port, __be16 key) {
  __be16 only = 0;
  return ibv_query_pkey(context, port, 0, &only) == 0 && key == only ? 0 : -1;
}

struct ibv_ah* ibv_create_ah(struct ibv_pd* pd, struct ibv_ah_attr* path) {
  uint32_t peer = 0;
  const int error = peer_of(device_of(pd->context), path, &peer);
  if (error != 0) return fail_with(error);
  struct address* const address = malloc(sizeof *address);
  if (address != NULL)
    *address =
        (struct address){{.context = pd->context, .pd = pd}, peer, path->sl, path->is_global != 0};
  return (struct ibv_ah*)address;
}

int ibv_init_ah_from_wc(struct ibv_context* context, uint8_t port, struct ibv_wc* received,
                        struct ibv_grh* header, struct ibv_ah_attr* path) {
  *path = (struct ibv_ah_attr){.dlid = received->slid, .sl = received->sl, .port_num = port};
  if ((received->wc_flags & IBV_WC_GRH) == 0) return 0;
  // On Ethernet, the header ends in the IP addresses of the source and the destination.
  const uint8_t* const source =
      is_ethernet(device_of(context)) ? &header->dgid.raw[8] : &header->sgid.raw[12];
  uint32_t ip = 0;
  memcpy(&ip, source, sizeof ip);
  if (is_ethernet(device_of(context))) path->sl = 0;
  path->is_global = 1;
  path->grh.dgid = gid_of(device_of(context), be32toh(ip) - (uint32_t)guid_of(0));
  path->grh.hop_limit = UINT8_MAX;
  return 0;
}

struct ibv_ah* ibv_create_ah_from_wc(struct ibv_pd* pd, struct ibv_wc* received,
                                     struct ibv_grh* header, uint8_t port) {
  struct ibv_ah_attr path;
  ibv_init_ah_from_wc(pd->context, port, received, header, &path);
  return ibv_create_ah(pd, &path);
}

int ibv_destroy_ah(struct ibv_ah* address) {
  free(address);
  return 0;
}
