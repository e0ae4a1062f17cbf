#pragma once

#include "weft/analysis/bottlenecks.h"
#include "weft/runtime/outcome.h"

/// Why a run that has ended took as long as it did.
namespace weft::analysis {

/// Fills in `why`, `limit` and `latency`, from the rest.
void explain_pace(const runtime::Outcome& outcome, results::Results& results);

struct Ideal {
  Time time{0};
  std::string basis;
  Time unscheduled{0};  ///< if all work could start at once
};

/// The minimum time that the workload could take on these hosts, if the network were perfect.
Ideal find_ideal(const runtime::Outcome& outcome);

std::vector<results::Hop> break_down_latency(const runtime::Outcome& outcome,
                                             const runtime::ChipStates& chips);

/// Links, flow control, and switches' pipes and aggregation nodes.
void weigh_network(const runtime::Outcome& outcome, Bottlenecks& bottlenecks);

/// NICs, the rest of hosts, and their software. Needs results.latency.
void weigh_hosts(const runtime::Outcome& outcome, const results::Results& results,
                 Bottlenecks& bottlenecks);

/// The part of a host that was busiest, if it was for most of the run and more so than any cable.
std::optional<results::Limit> find_host_limit(const runtime::Outcome& outcome);

using HostPartVisitor = std::function<void(Time busy, const char* resource, std::string_view what)>;

/// PCIe, memory, the NICs' caches, posting, staging and scale-up links.
void visit_host_parts(const runtime::Outcome& outcome, std::size_t host,
                      const HostPartVisitor& visit);

Time time_on_scale_up(const plan::Scenario& scenario, std::uint64_t bytes);
Time busiest_link(const runtime::Outcome& outcome);

/// Such as "leaf0 port 3 to host2".
std::string link_name(const topology::Graph& graph, const topology::End& from);

inline Time scaled(Time time, double factor) {
  return Time(static_cast<std::int64_t>(static_cast<double>(time.count()) * factor));
}

inline double fraction(std::uint64_t part, std::uint64_t rest) {
  return part == 0 ? 0 : static_cast<double>(part) / static_cast<double>(part + rest);
}

}  // namespace weft::analysis
