#include <linux/rtnetlink.h>
#include <net/if.h>
#include <netinet/in.h>
#include <sys/ioctl.h>

#include <cstring>
#include <fstream>

#include "weft/launch/sandbox/namespaces.h"

namespace weft::launch {
namespace {

constexpr int kLoopbackIndex = 1;

/// A request to the kernel's routing, in netlink's format.
class RoutingRequest {
 public:
  template <class Head>
  RoutingRequest(std::uint16_t type, std::uint16_t flags, const Head& head) {
    append(nlmsghdr{.nlmsg_type = type,
                    .nlmsg_flags = static_cast<std::uint16_t>(NLM_F_REQUEST | NLM_F_ACK | flags)});
    append(head);
  }

  template <class Value>
  RoutingRequest& with(std::uint16_t attribute, const Value& value) {
    append(rtattr{RTA_LENGTH(sizeof value), attribute});
    append(value);
    return *this;
  }

  /// Returns 0, or -1 with errno.
  int send() {
    const auto length = static_cast<std::uint32_t>(bytes_.size());
    std::memcpy(bytes_.data(), &length, sizeof length);
    const File routing(
        checked(socket(AF_NETLINK, SOCK_RAW | SOCK_CLOEXEC, NETLINK_ROUTE), "netlink"));
    struct {
      nlmsghdr header;
      nlmsgerr outcome;
    } answer{};
    if (write(routing.get(), bytes_.data(), length) < 0 ||
        read(routing.get(), &answer, sizeof answer) < 0)
      return -1;
    errno = -answer.outcome.error;
    return errno == 0 ? 0 : -1;
  }

 private:
  template <class Value>
  void append(const Value& value) {
    static_assert(sizeof value % NLMSG_ALIGNTO == 0);
    bytes_.append(reinterpret_cast<const char*>(&value), sizeof value);
  }

  std::string bytes_;
};

// A delayed ACK or a paced segment would wait for the wall clock.
template <class Ip>
int route_without_timers(std::uint8_t family, const Ip& address, std::uint8_t prefix) {
  struct Metrics {
    rtattr quick_ack{RTA_LENGTH(4), RTAX_QUICKACK};
    std::uint32_t is_on = 1;
    rtattr algorithm{RTA_LENGTH(5), RTAX_CC_ALGO};
    char name[8] = "reno";
  };
  const rtmsg route{.rtm_family = family,
                    .rtm_dst_len = prefix,
                    .rtm_table = RT_TABLE_LOCAL,
                    .rtm_protocol = RTPROT_KERNEL,
                    .rtm_scope = RT_SCOPE_HOST,
                    .rtm_type = RTN_LOCAL};
  RoutingRequest(RTM_DELROUTE, 0, route).with(RTA_DST, address).send();
  return RoutingRequest(RTM_NEWROUTE, NLM_F_CREATE, route)
      .with(RTA_DST, address)
      .with(RTA_OIF, kLoopbackIndex)
      .with(RTA_METRICS, Metrics{})
      .send();
}

}  // namespace

void set_up_loopback() {
  constexpr std::uint32_t kFabric = 0x0a000000, kSpareAddress = 0x0afffffe;
  const ifinfomsg up{.ifi_index = kLoopbackIndex, .ifi_flags = IFF_UP, .ifi_change = IFF_UP};
  checked(RoutingRequest(RTM_NEWLINK, 0, up).send(), "cannot bring up the loopback");
  // getaddrinfo() gives no IPv4 address to a machine that has only 127.0.0.1.
  const ifaddrmsg address{.ifa_family = AF_INET, .ifa_prefixlen = 32, .ifa_index = kLoopbackIndex};
  checked(RoutingRequest(RTM_NEWADDR, NLM_F_CREATE, address)
              .with(IFA_LOCAL, htonl(kSpareAddress))
              .send(),
          "cannot give the loopback an address");
  for (const auto& [network, prefix] :
       {std::pair(kFabric, 8), std::pair(kSpareAddress, 32), std::pair(INADDR_LOOPBACK, 32),
        std::pair(INADDR_LOOPBACK & IN_CLASSA_NET, 8)})
    checked(route_without_timers(AF_INET, htonl(network), static_cast<std::uint8_t>(prefix)),
            "cannot route to the loopback");
  route_without_timers(AF_INET6, in6addr_loopback, 128);  // if the machine has IPv6
}

std::uint64_t loopback_bytes() {
  std::ifstream table("/proc/self/net/dev");
  std::uint64_t bytes = 0;
  for (std::string word; table >> word && word != "lo:";) continue;
  table >> bytes;
  return bytes;
}

}  // namespace weft::launch
