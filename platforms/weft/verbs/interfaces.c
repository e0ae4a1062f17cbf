// What librdmacm and its users need beside libibverbs: an IP interface for each port, and a channel
// to the connection manager.

#include <arpa/inet.h>
#include <ifaddrs.h>
#include <net/if.h>
#include <stdio.h>
#include <unistd.h>

#include "weft/verbs/stand_in.h"

/// The C library's freeifaddrs() frees a list as one block.
struct interface {
  struct ifaddrs public;
  struct sockaddr_in address, mask;
  char name[IF_NAMESIZE];
};

static void describe_interface(struct interface* interface, uint32_t ip, unsigned flags) {
  interface->address = (struct sockaddr_in){.sin_family = AF_INET, .sin_addr = {htonl(ip)}};
  interface->mask = (struct sockaddr_in){.sin_family = AF_INET, .sin_addr = {htonl(IN_CLASSA_NET)}};
  interface->public = (struct ifaddrs){.ifa_name = interface->name,
                                       .ifa_flags = IFF_UP | IFF_RUNNING | flags,
                                       .ifa_addr = (struct sockaddr*)&interface->address,
                                       .ifa_netmask = (struct sockaddr*)&interface->mask};
}

int getifaddrs(struct ifaddrs** list) {
  uint32_t count = 0, ports = 0;
  const struct device* const devices = find_devices(&count);
  for (uint32_t index = 0; index < count; ++index) ports += devices[index].ports;
  struct interface* const all = calloc(1 + ports, sizeof *all);
  if (all == NULL) return -1;
  snprintf(all->name, sizeof all->name, "lo");
  describe_interface(all, INADDR_LOOPBACK, IFF_LOOPBACK);
  struct interface* last = all;
  for (const struct device* device = devices; device != devices + count; ++device) {
    for (uint32_t port = 0; port < device->ports; ++port, ++last) {
      snprintf(last[1].name, sizeof last->name, is_ethernet(device) ? "eth%u" : "ib%u",
               (uint16_t)(last - all));
      describe_interface(&last[1], (uint32_t)guid_of(device->addresses[port]), 0);
      last->public.ifa_next = &last[1].public;
    }
  }
  *list = &all->public;
  return 0;
}

/// A struct rdma_event_channel is one descriptor. librdmacm does the rest by writing to that.
int* rdma_create_event_channel(void) {
  int* const channel = malloc(sizeof *channel);
  if (channel == NULL) return NULL;
  int far_end = -1;
  *channel = open_event_socket(&far_end);
  const bool is_open =
      *channel >= 0 && call_weft(WEFT_CALL_CM_CHANNEL, *channel, far_end, 0, 0) == 0;
  if (*channel >= 0) close(far_end);
  if (is_open) return channel;
  if (*channel >= 0) close(*channel);
  free(channel);
  return fail_with(ENODEV);
}
