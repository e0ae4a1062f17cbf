#pragma once

#include "weft/switch/routing.h"
#include "weft/switch/switch_site.h"

namespace weft {

class AggregationNode;
class Egress;

/// Finds each packet's output, from the forwarding table and the routing policy.
class Lookup final : public sc_core::sc_module {
 public:
  // The outputs inside the switch.
  static constexpr std::uint16_t kAggregationPort = kNoPort - 1;
  static constexpr std::uint16_t kVoqPort = kNoPort - 2;
  static constexpr std::uint16_t kQualityPort = kNoPort - 3;

  /// Takes the site's table.
  Lookup(const sc_core::sc_module_name& name, const SwitchParts& chip, SwitchSite& site,
         Egress& egress);

  /// Makes the routing policy, once the ports exist. `remote` lets it weigh them after a fault.
  void start_routing(const RemoteQueues* remote = nullptr);
  void on_table_change(const RemoteQueues* remote) {
    seed_ = seed_ / "healed";
    start_routing(remote);
  }
  void steer_trees_to(const AggregationNode& node) { aggregation_ = &node; }
  bool feeds_voqs() const { return feeds_voqs_; }

  /// kNoPort if there is no route.
  std::uint16_t route(const Packet& packet, const LinkPort& input);

  /// Asks the routing policy for one of the group's ports.
  std::uint16_t pick(const Packet& packet, std::uint16_t group);

  void on_transmit(std::uint16_t port, const Packet& packet) {
    if (quality_ && packet.opcode != Opcode::Quality) quality_->on_sent(port, packet.wire_bytes);
  }
  void on_quality_report(std::uint16_t port, const Packet& report) {
    quality_->on_report(port, report);
  }
  void add_policy_counters(OwnCounters& sums) const;

  ForwardingTable table;
  QueueGrades grades;

 private:
  const PortQuality* measure_quality();

  const SwitchParts& chip_;
  Address address_;
  bool is_scheduled_;
  bool feeds_voqs_;
  std::unique_ptr<Routing> routing_;
  std::unique_ptr<Routing> ordered_routing_;  // absent if routing_ keeps order itself
  std::unique_ptr<PortQuality> quality_;      // if the policy asks for it
  const AggregationNode* aggregation_ = nullptr;
  Egress& egress_;
  Seed seed_;
  const Routing* chosen_ = nullptr;  // routing_, or the policy that it adds detours to
  OwnCounters replaced_counters_;    // of the policies before it
};

}  // namespace weft
