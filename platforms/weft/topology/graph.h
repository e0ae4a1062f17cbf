#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "weft/core/units.h"

namespace weft::topology {

inline constexpr std::uint32_t kMaxHosts = 1U << 18;
inline constexpr std::uint32_t kMaxSwitches = 1U << 15;
inline constexpr std::uint32_t kMaxCables = 1U << 22;
inline constexpr std::uint32_t kMaxSwitchPorts = 4096;
inline constexpr std::uint32_t kMaxHostPorts = 16;

enum class NodeKind : std::uint8_t { Host, Switch };

/// One end of a cable. Ports count from 0 and leave no gaps.
struct End {
  NodeKind kind = NodeKind::Host;
  std::uint32_t node = 0;
  std::uint16_t port = 0;

  bool operator==(const End&) const = default;
};

enum class Medium : std::uint8_t { Copper, Pluggable, CoPackaged };

/// Each property is present only if it was stated for this cable.
struct Cable {
  End a;
  End b;
  std::optional<Rate> rate;
  std::optional<Time> latency;
  std::optional<double> loss;
  std::optional<Medium> medium;
};

struct Port {
  std::uint32_t cable = 0;
  std::uint16_t label = 0;  ///< the number that users know it by: the file's, or counted from 1
};

struct Node {
  std::string name;  ///< printable, and unique in the graph
  std::vector<Port> ports;
};

struct Switch : Node {
  std::optional<Time> latency;
  bool can_reduce = true;
};

/// The links that join a server's GPUs. They are not among the cables.
struct ScaleUp {
  std::vector<std::uint32_t> server_of_host;  ///< empty if every host stands alone
  std::optional<Rate> rate;                   ///< of one GPU, each way
  std::optional<Time> latency;                ///< from one GPU to another
};

/// Hosts are numbered leaf by leaf, or on rails server by server.
struct Graph {
  std::vector<Node> hosts;
  std::vector<Switch> switches;
  std::vector<Cable> cables;
  ScaleUp scale_up;
  std::vector<std::uint32_t> host_ids;  ///< where a file numbers its hosts among its switches
  std::vector<std::vector<std::uint32_t>> meshes;  ///< a dragonfly's fully meshed sets of spines

  const Node& node(const End& end) const {
    return end.kind == NodeKind::Host ? hosts[end.node] : switches[end.node];
  }
  /// Such as "leaf0 port 3".
  std::string port_name(const End& end) const {
    return node(end).name + " port " + std::to_string(node(end).ports[end.port].label);
  }
  const Cable& cable_at(const End& end) const { return cables[node(end).ports[end.port].cable]; }
  /// The node that a host's first port is cabled to.
  std::uint32_t leaf_of(std::uint32_t host) const { return peer({NodeKind::Host, host, 0}).node; }
  const End& peer(const End& end) const {
    const Cable& cable = cable_at(end);
    return cable.a == end ? cable.b : cable.a;
  }
};

}  // namespace weft::topology
