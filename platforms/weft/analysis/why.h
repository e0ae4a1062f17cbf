#pragma once

#include <functional>
#include <map>

#include "weft/runtime/outcome.h"

/// Why a run that has ended took as long as it did.
namespace weft::analysis {

using workload::scaled;

/// Ranks what may have set a run's pace, and keeps the worst place of each resource.
///
/// Something that works scores the share of the run for which it did. A stall scores the share of a
/// wire's idle time that it explains, since a sender that is held for a third of the run and sends
/// for the rest has nothing else to wait for. Whatever is nearly always busy stalls all that lies
/// before it, so work counts for a little more than a stall, and a stall that is passed on for
/// less.
class Bottlenecks {
 public:
  struct Words {
    std::string place;
    std::string what;
  };
  using Describe = std::function<Words()>;

  /// Every wire is idle for `round_trip` at the run's ends, whatever limits it.
  Bottlenecks(Time finish, Time round_trip) : finish_(finish), round_trip_(round_trip) {}

  void add_work(std::string_view resource, Time busy, const Describe& describe);
  void add_stall(std::string_view resource, Time stalled, Time sending, const Describe& describe);

  /// A chip held packets for a port, and its wire was `starved` of them. That outranks the wire.
  void add_starvation(std::string_view resource, Time starved, Time sending,
                      const Describe& describe);

  /// `concern` is from 0 to 1: how much the stalled port's load matters to the run's length.
  void add_backpressure(std::string_view resource, Time stalled, Time sending, double concern,
                        const Describe& describe);

  /// Time that is left over when nothing else is to blame.
  void add_rest(std::string_view resource, Time time, const Describe& describe);

  /// The first, and then those that took a twentieth of the run or more.
  std::vector<results::Limit> ranked() const;

 private:
  struct Bottleneck {
    double score = 0;
    results::Limit limit;
  };

  double share_of_idle(Time stalled, Time sending) const;
  void add(std::string_view resource, Time time, double score, const Describe& describe);

  Time finish_;
  Time round_trip_;
  std::map<std::string_view, Bottleneck> worst_;
};

/// With "for N% of the run" after its words.
results::Limit limit_of(std::string_view resource, const Bottlenecks::Words& words, double share);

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

/// A switch's stages, banks, crossbar and replication engine.
void weigh_switch_blocks(const runtime::Outcome& outcome, std::uint32_t chip,
                         Bottlenecks& bottlenecks);
std::vector<results::SwitchBlock> list_switch_blocks(const runtime::Outcome& outcome,
                                                     const runtime::ChipStates& chips);

/// Links, flow control, and switches' insides.
void weigh_network(const runtime::Outcome& outcome, Bottlenecks& bottlenecks);

/// NICs, the rest of hosts, and their software. Needs results.latency.
void weigh_hosts(const runtime::Outcome& outcome, const results::Results& results,
                 Bottlenecks& bottlenecks);

/// The part of a host that was busiest, if it was for most of the run and more so than any cable.
std::optional<results::Limit> find_host_limit(const runtime::Outcome& outcome);

Time busiest_link(const runtime::Outcome& outcome);

/// Such as "leaf0 port 3 to host2".
std::string link_name(const topology::Graph& graph, const topology::End& from);

inline double fraction(std::uint64_t part, std::uint64_t rest) {
  return part == 0 ? 0 : static_cast<double>(part) / static_cast<double>(part + rest);
}

}  // namespace weft::analysis
