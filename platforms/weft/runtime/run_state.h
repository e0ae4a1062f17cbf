#pragma once

#include "weft/packet/packet.h"
#include "weft/plan/scenario.h"
#include "weft/results/results.h"
#include "weft/workload/critical_path.h"
#include "weft/workload/programs.h"

namespace weft::runtime {

class Runner;

/// Takes control messages to the hosts that other processes simulate.
class OtherProcesses {
 public:
  virtual void send_signal(Time at, std::uint32_t host, std::uint32_t trigger) = 0;
  virtual void send_progress(std::uint32_t collective, std::uint64_t finished,
                             std::uint64_t started) = 0;

 protected:
  ~OtherProcesses() = default;
};

/// Runs whole calls of collectives, in place of their steps.
class Replayer {
 public:
  /// False if the call must run step by step. Otherwise its rank's Runner hears when it has ended.
  virtual bool take(workload::OperationId id, const workload::Join& join) = 0;

 protected:
  ~Replayer() = default;
};

/// The state that the hosts of one run share. It must not depend on which host writes first.
struct RunState {
  /// The calls of one collective.
  struct Calls {
    workload::Tally tally;  ///< from the first rank's joining to the last one's finishing
    Time first_join = kNever;
    workload::CriticalPath path;  ///< of the first call, if it is traced

    /// The mean time of a call, if one has finished. Calls that a benchmark makes back to back,
    /// beyond those that were simulated, keep their period.
    std::optional<Time> time_of(const workload::Collective& coll) const;

    // How many calls its hosts had made when they heard that a tree was lost.
    std::uint64_t finished_by_all = ~std::uint64_t{0};
    std::uint64_t started_by_any = 0;

    void hear(std::uint64_t finished, std::uint64_t started) {
      finished_by_all = std::min(finished_by_all, finished);
      started_by_any = std::max(started_by_any, started);
    }
  };

  explicit RunState(const plan::Scenario& source);

  /// Aggregation nodes' addresses follow the hosts'.
  Address address_of(const topology::End& end) const {
    const std::vector<std::uint32_t>& first = scenario.routes.first_address;
    return end.kind == topology::NodeKind::Host ? first[end.node] + end.port
                                                : first.back() + end.node;
  }

  Seed inputs_of(std::uint32_t collective) const { return scenario.seed() / "inputs" / collective; }

  /// "host 3", with its name if a file gave one.
  std::string host_name(std::uint32_t host) const {
    const std::string number = std::to_string(host);
    const std::string& name = scenario.graph.hosts[host].name;
    return "host " + number + (name == "host" + number ? "" : " (" + name + ")");
  }

  /// The host port that has an address.
  topology::End port_at(Address address) const {
    const std::vector<std::uint32_t>& first = scenario.routes.first_address;
    const auto host = static_cast<std::uint32_t>(
        std::upper_bound(first.begin(), first.end(), address) - first.begin() - 1);
    return {topology::NodeKind::Host, host, static_cast<std::uint16_t>(address - first[host])};
  }

  /// Whether results list the collective.
  bool is_reported(std::uint32_t index) const {
    const workload::Collective& coll = scenario.workload.collectives[index];
    return coll.calls > 0 && (!coll.is_optional || collectives[index].first_join != kNever);
  }

  /// Whether the host receives control messages from other hosts.
  bool hears_control(std::uint32_t host) const;

  /// The unloaded round trip, on the slowest plane of a multiplane NIC. An unreachable address gets
  /// that of the longest route.
  Time round_trip(topology::End local, Address address) const;

  const plan::Scenario& scenario;
  workload::FlowIndex flow_index;
  std::vector<std::vector<workload::Membership>> memberships;  ///< of collectives
  std::vector<std::vector<workload::Membership>> job_memberships;
  std::vector<results::Flow> flows;
  std::vector<Calls> collectives;
  std::vector<workload::Tally> jobs;
  std::uint64_t bytes_due = 0;               ///< that hosts have written to each other
  mutable topology::RouteCosts route_times;  ///< mutable, because it caches
  std::vector<Runner*> runners;              ///< by host; null for another process's
  OtherProcesses* other_processes = nullptr;
  Replayer* replayer = nullptr;
  bool traces_paths = true;

  /// The writers so far of a counter in a server, and when the latest wrote: by host, tag and
  /// round.
  boost::unordered_flat_map<std::tuple<std::uint32_t, std::uint32_t, std::uint64_t>,
                            std::pair<std::uint32_t, Time>>
      counts;
};

}  // namespace weft::runtime
