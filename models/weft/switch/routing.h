#pragma once

#include "weft/core/random.h"
#include "weft/core/registry.h"
#include "weft/packet/wire.h"
#include "weft/switch/lookup/forwarding_table.h"
#include "weft/switch/lookup/port_quality.h"
#include "weft/switch/lookup/queue_grades.h"

namespace weft {

class RemoteQueues;

/// What a routing policy may see. The references outlive it.
struct RoutingContext {
  const ForwardingTable& table;
  const QueueGrades& grades;
  const SwitchConfig& config;
  Protocol protocol;
  Seed seed;
  const Calendar* calendar = nullptr;

  /// Starts the measuring, so a policy that has no use for it does not call this.
  std::function<const PortQuality*()> quality = [] { return nullptr; };

  const RemoteQueues* remote = nullptr;  ///< if the switch has a fault to weigh its ports for
};

/// What a policy reads and what it promises. A scenario may give the keys of what it reads.
struct RoutingTraits {
  bool reads_grades = true;
  bool reads_hash = true;        ///< switch.hash_queue_pair
  bool reads_flow_table = true;  ///< dlb.idle_time and dlb.table
  bool reads_quality = false;    ///< set for any policy whose constructor calls quality()
  bool reads_lft = false;        ///< the linear forwarding table, which is otherwise not built
  bool reads_exact_matches = false;

  /// Loose timing follows a policy that promises one of these.
  bool is_stateless = false;  ///< the same headers always take the same port
  bool spreads_evenly = false;

  /// It keeps a connection's packets in order. If not, it is asked only about packets that may be
  /// reordered.
  bool keeps_order = false;

  static constexpr RoutingTraits reading_nothing() { return {false, false, false}; }
};

/// A switch makes its policy afresh whenever a fault changes its table. A port may then stand in a
/// group several times, for its weight.
class Routing {
 public:
  virtual ~Routing() = default;

  virtual RoutingTraits traits() const { return {}; }
  virtual bool keeps_order() const { return traits().keeps_order; }

  /// Chooses one of table.groups[group].
  virtual std::uint16_t pick(const Packet& packet, std::uint16_t group) = 0;
};

Registry<Routing, RoutingContext>& routing_policies();

/// Of the policy that the configuration names.
RoutingTraits routing_traits(const SwitchConfig& config);

/// The policy for packets that must stay in order, where the chosen one would not keep them so.
constexpr std::string_view ordered_routing(Protocol protocol) {
  return wire::format(protocol).has_entropy ? "ecmp" : "static";
}

}  // namespace weft
