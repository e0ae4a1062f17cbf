#include "weft/transport/transport.h"

#include "weft/transport/rc/rc_transport.h"
#include "weft/transport/tcp/tcp_transport.h"
#include "weft/transport/uet/uet_transport.h"

namespace weft {

Registry<Transport, TransportContext, TransportConfig>& transports() {
  using Transports = Registry<Transport, TransportContext, TransportConfig>;
  static Transports known{Transports::entry<InfiniBandTransport>("infiniband"),
                          Transports::entry<RoceTransport>("roce"),
                          Transports::entry<TcpTransport>("tcp"),
                          Transports::entry<UetTransport>("uet")};
  return known;
}

std::string_view usual_transport(Protocol protocol) {
  if (is_uet(protocol)) return "uet";
  if (protocol == Protocol::Tcp) return "tcp";
  return protocol == Protocol::InfiniBand ? "infiniband" : "roce";
}

}  // namespace weft
