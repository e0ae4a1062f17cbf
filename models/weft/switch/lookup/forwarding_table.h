#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <memory>
#include <tuple>
#include <vector>

#include "weft/packet/packet.h"

namespace weft {

inline constexpr std::uint16_t kNoPort = 0xffff;

/// What the subnet manager writes into a switch. Addresses map to leaves (the switches with hosts)
/// and leaves to groups of equally good ports, which keeps the tables small.
struct ForwardingTable {
  static constexpr std::uint32_t kNoLeaf = ~0U;
  static constexpr std::uint16_t kNoGroup = 0xffff;

  struct Attachment {
    std::uint32_t leaf = kNoLeaf;
    std::uint16_t port = kNoPort;
  };

  std::shared_ptr<const std::vector<Attachment>> attachments;  ///< by address; the same everywhere
  std::uint32_t own_leaf = kNoLeaf;
  std::vector<std::vector<std::uint16_t>> groups;
  std::vector<std::uint16_t> group_of_leaf;
  std::vector<std::uint16_t> port_of_address;  ///< the linear forwarding table (LFT), or empty
  std::vector<std::uint16_t> detour_of_leaf;   ///< on a dragonfly, a group of longer paths

  /// Traffic engineering's ports, by source, destination and stripe.
  boost::unordered_flat_map<std::tuple<Address, Address, std::uint32_t>, std::uint16_t>
      exact_matches;

  std::uint32_t leaf_of(Address address) const { return (*attachments)[address].leaf; }
  bool is_last_hop(Address address) const {
    return address < attachments->size() && leaf_of(address) == own_leaf;
  }

  /// The one port for packets that must stay in order.
  std::uint16_t fixed_port(Address destination, std::uint16_t group) const {
    if (!port_of_address.empty()) return port_of_address[destination];
    return groups[group][destination % groups[group].size()];
  }
};

}  // namespace weft
