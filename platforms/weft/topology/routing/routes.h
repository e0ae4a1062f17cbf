#pragma once

#include <functional>

#include "weft/core/random.h"
#include "weft/topology/graph.h"

namespace weft::topology {

inline constexpr std::uint16_t kNoRoute = 0xffff;
inline constexpr std::uint32_t kNoLeaf = ~0U;

/// Where an address is cabled. A leaf is a switch with hosts; leaves are numbered from 0.
struct Attachment {
  std::uint32_t leaf = kNoLeaf;  ///< kNoLeaf on a cable between two hosts
  std::uint16_t port = 0;        ///< of that leaf
};

struct SwitchRoutes {
  std::uint32_t own_leaf = kNoLeaf;
  std::vector<std::vector<std::uint16_t>> groups;  ///< distinct sets of equally good ports
  std::vector<std::uint16_t> group_of_leaf;        ///< kNoRoute if no route, or own_leaf
  std::vector<std::uint16_t> port_of_address;      ///< the linear forwarding table, if asked for
  std::vector<std::uint16_t> detour_of_leaf;       ///< on a dragonfly, a group of longer ways
};

/// With up/down routes no cycle of buffers can form, whichever port of a group each packet takes.
/// Shortest paths, which routing protocols on Ethernet find, make no such promise.
enum class RouteRule : std::uint8_t { UpDown, Shortest };

/// Every host port has an address: those of host h start at first_address[h].
struct Routes {
  std::vector<std::uint32_t> first_address;  ///< one more entry than there are hosts
  std::vector<Attachment> attachments;       ///< by address
  std::vector<SwitchRoutes> switches;
};

/// By cable.
using DownCables = std::vector<bool>;

/// Throws ConfigError if the tables would take more than 2 GiB.
Routes compute_routes(const Graph& graph, bool with_linear_tables,
                      RouteRule rule = RouteRule::UpDown, const DownCables& down = {});

/// Whether packets get from one host port to the other, and back.
bool connects(const Graph& graph, const Routes& routes, const End& from, const End& to);

/// Fills each switch's linear forwarding table (LFT), with one port for each address.
///
/// A switch balances only the addresses whose packets do pass through it. It assigns them in order,
/// each to the port of its group that has the fewest. On a regular tree that is destination-mod-k
/// routing.
void fill_linear_tables(const Graph& graph, Routes& routes);

/// Gives the spines of a dragonfly, for each leaf of another group, the ports to the third groups
/// by way of which a packet may go. The routes must be the shortest. No cycle of buffers can form,
/// provided that a packet takes a detour only at its first spine.
void add_detours(const Graph& graph, Routes& routes);

/// Switch ports that could each wait for the next, and so deadlock; empty if the routes have no
/// such cycle. Only cables that hold a sender back can be part of one.
std::vector<End> find_buffer_cycle(const Graph& graph, const Routes& routes,
                                   const std::function<bool(const Cable&)>& is_lossless);

/// Traffic between two connected host ports, which must stay on one path.
struct Demand {
  End from;
  End to;
  double bytes = 0;
};

/// The switch ports by which a demand leaves, up to the leaf of its destination.
using PlacedPath = std::vector<End>;

/// Places demands on the paths that the routes allow, so that cables are evenly loaded.
///
/// Each demand in turn takes the path that adds least to the sum of squared loads. Demands are then
/// moved one at a time by the same rule, with ties broken at random, until many passes bring no
/// gain.
std::vector<PlacedPath> place_demands(const Graph& graph, const Routes& routes,
                                      const std::vector<Demand>& demands,
                                      const std::function<Rate(const Cable&)>& rate_of, Seed seed);

}  // namespace weft::topology
