#include "weft/plan/network/wire_bytes.h"

#include <fmt/format.h>

namespace weft::plan {

MacAddresses mac_addresses(const topology::Graph& graph, const topology::End& sender) {
  const auto mac_of = [](const topology::End& end) {
    const std::uint64_t local_and_kind = end.kind == topology::NodeKind::Host ? 0x02 : 0x06;
    return local_and_kind << 40 | std::uint64_t{end.node} << 16 | end.port;
  };
  return {mac_of(sender), mac_of(graph.peer(sender))};
}

void require_wire_bytes(const Scenario& scenario, const topology::Cable& cable) {
  if (scenario.carries_cells(cable))
    throw ConfigError("that cable carries cells, whose format is not public");
  if (scenario.format().has_mac_addresses) return;
  if (scenario.routes.attachments.size() + scenario.graph.switches.size() > kLastLidAddress + 1)
    throw ConfigError("the fabric has more ports than InfiniBand has LIDs (49,151)");
  if (scenario.settings.nic.mtu > kLargestInfiniBandPayload) {
    throw ConfigError(fmt::format("InfiniBand's length field allows a nic.mtu of at most {}",
                                  kLargestInfiniBandPayload));
  }
}

}  // namespace weft::plan
