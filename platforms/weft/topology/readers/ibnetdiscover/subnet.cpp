#include "weft/topology/readers/ibnetdiscover/subnet.h"

#include <fmt/format.h>

#include "weft/core/quantity.h"
#include "weft/core/text.h"

namespace weft::topology {
namespace {

void reconcile_cable(Subnet& subnet, const TextFile& file, std::uint32_t index, std::uint16_t port,
                     ListedPort& near) {
  const Device& device = subnet.devices[index];
  Device& peer = subnet.devices[near.peer];
  const auto claim = [&] {
    return fmt::format("port {} of {} leads to port {} of {}", port, device.label(), near.peer_port,
                       peer.label());
  };
  const auto fail = [&](std::string_view objection) {
    throw InputError(file.at(near.line), "{}, {}", claim(), objection);
  };
  if (peer.line == 0 && peer.is_aggregation_node()) {
    // Nothing is lost: the engine's own record would only repeat this line.
    subnet.warnings.push_back(message_at(
        file.at(near.line), "{}, which is never defined; is the file cut off?", claim()));
    return;
  }
  if (peer.line == 0) fail("which is never defined; is the file cut off?");
  const auto found = peer.ports.find(near.peer_port);
  if (found == peer.ports.end()) {
    fail(fmt::format("which does not list that port (see line {}); is the file cut off?",
                     peer.line));
  }
  const ListedPort& far = found->second;
  if (far.peer != index || far.peer_port != port) {
    fail(fmt::format("but line {} says that that port leads to port {} of {}", far.line,
                     far.peer_port, subnet.devices[far.peer].label()));
  }
  if (near.rate && far.rate && *near.rate != *far.rate) {
    fail(fmt::format("at {}, but line {} says {}", format_rate(*near.rate), far.line,
                     format_rate(*far.rate)));
  }
  if (!near.rate) near.rate = far.rate;
}

}  // namespace

bool Device::is_aggregation_node() const {
  return kind == DeviceKind::Adapter &&
         lower_case(description).find("aggregation node") != std::string::npos;
}

std::string Device::label() const {
  return description.empty() ? quote(id) : fmt::format("{} ({})", quote(description), quote(id));
}

std::uint32_t Subnet::mention(std::string_view key, std::string_view id, const LineReader& line) {
  const auto fresh = static_cast<std::uint32_t>(devices.size());
  const std::uint32_t index = device_of_key.try_emplace(lower_case(key), fresh).first->second;
  if (index != fresh) return index;
  if (fresh == kMaxHosts + 2 * kMaxSwitches) {  // each switch may bring an aggregation node
    line.fail("too many nodes: the limits are {} and {}", count_of(kMaxHosts, "host"),
              count_of(kMaxSwitches, "switch", "switches"));
  }
  devices.push_back({std::string(id)});
  return index;
}

void Subnet::define(std::uint32_t device, const LineReader& line) {
  devices[device].line = line.number();
  defined.push_back(device);
}

void Subnet::add_port(std::uint32_t device, std::uint16_t port, const ListedPort& listed,
                      const LineReader& line) {
  const auto [entry, is_new] = devices[device].ports.emplace(port, listed);
  if (!is_new) {
    line.fail("port {} of {} was already listed on line {}", port, devices[device].label(),
              entry->second.line);
  }
  if (++listed_ports > 2 * std::size_t{kMaxCables})
    line.fail("too many cables: the limit is {}", readable_count(kMaxCables));
}

void reconcile(Subnet& subnet, const TextFile& file) {
  for (const std::uint32_t index : subnet.defined) {
    for (auto& [port, listed] : subnet.devices[index].ports)
      reconcile_cable(subnet, file, index, port, listed);
  }
}

}  // namespace weft::topology
