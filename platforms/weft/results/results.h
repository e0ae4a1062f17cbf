#pragma once

#include <optional>
#include <string>
#include <vector>

#include "weft/axis/rtl_link_counters.h"
#include "weft/core/counter.h"
#include "weft/core/units.h"
#include "weft/results/program.h"
#include "weft/results/recording.h"
#include "weft/workload/critical_path.h"
#include "weft/workload/tally.h"

namespace weft::results {

inline constexpr int kFormat = 1;

enum class Status : std::uint8_t { Complete, Stalled, Failed };
inline constexpr std::string_view kStatusNames[] = {"complete", "stalled", "failed"};

struct Flow {
  std::uint32_t source = 0;
  std::uint32_t destination = 0;
  std::uint64_t bytes = 0;
  std::optional<Time> start;
  std::optional<Time> finish;
};

struct Collective {
  std::string kind;
  std::string algorithm;
  std::optional<std::string> tree;
  std::optional<std::string> type;
  std::optional<std::string> op;
  std::optional<std::string> job;
  std::uint32_t ranks = 0;
  std::uint64_t bytes = 0;
  double bus_factor = 1;  ///< nccl-tests' ratio of bus bandwidth to algorithm bandwidth
  std::string description;
  std::uint64_t calls = 0;    ///< that finished
  std::optional<Time> start;  ///< when its first rank joined
  std::optional<Time> time;   ///< from then until its last rank finished; a mean over calls
  std::optional<std::uint64_t> wrong;
  std::optional<std::string> digest;

  std::string library;
  std::optional<std::string> variant;  ///< the library's own name for its algorithm
  std::optional<std::string> protocol;
  std::uint32_t channels = 1;
  std::optional<workload::TimeSplit> split;  ///< of `time`, along the critical path
  std::optional<Time> bound;                 ///< the time with no library, by loose timing

  /// In GB/s; 0 if it took no time or did not finish.
  double algorithm_bandwidth() const {
    return time > 0_ps ? static_cast<double>(bytes) / to_ns(time.value()) : 0;
  }
  double bus_bandwidth() const { return algorithm_bandwidth() * bus_factor; }
};

struct Job {
  struct Times {
    Time mean, median, p99, p999, max;
  };
  struct Memory {
    std::uint64_t bytes = 0;  ///< that its fullest GPU needs
    double share = 0;
  };
  struct Training {
    double tflops = 0;  ///< of one GPU, without what it recomputes
    std::array<Time, std::size(workload::kAxisNames)> exposed{};
    std::vector<workload::StageSpan> timeline;
  };
  struct Serving {
    std::optional<Times> token, request;
    double output_tokens_a_second = 0;
    double batched = 0;  ///< the mean requests in batches that decode, over all workers
  };

  /// A whole training run. Counts are means over the draws.
  struct Forecast {
    struct Failures {
      std::string_view kind;
      double count = 0;
      std::optional<Time> recovery;  ///< absent if the job must restart
    };

    double steps = 0;
    double days_of_steps = 0;
    std::optional<double> days;  ///< absent if it fails too often to finish
    double restarts = 0;
    std::vector<Failures> failures;
  };

  std::string name;
  std::string kind;
  std::vector<std::uint32_t> hosts;
  Time start{0};
  std::string measure;  ///< what its times are those of
  std::uint64_t count = 0;
  std::optional<Time> finish;
  std::optional<Times> times;
  std::optional<Time> computing;  ///< a rank's mean in a step
  std::optional<Time> exposed;
  std::optional<double> tokens_a_second;
  std::optional<Time> mean_alone;
  std::optional<Memory> memory;
  std::optional<Training> training;
  std::optional<Serving> serving;
  std::optional<Forecast> forecast;

  std::string name_of_time() const {
    return measure == "first-token" ? "time to first token" : measure + " time";
  }

  std::optional<double> slowdown() const {
    if (!times || !mean_alone || *mean_alone == 0_ps) return std::nullopt;
    return to_ns(times->mean) / to_ns(*mean_alone);
  }
};

/// Synthetic traffic, over the packets that reached their sinks after the warm-up. A load is a
/// share of the link rate, and a margin is half the width of a 95% confidence interval.
struct Synthetic {
  struct Latency {
    Time mean, margin, median, p99, max;
    Time network;  ///< the mean, without the wait at the source
    Time wait;     ///< the mean, beyond the unloaded latency
  };

  double offered = 0;
  double accepted = 0;
  double accepted_margin = 0;
  bool is_saturated = false;
  std::optional<bool> has_converged;  ///< absent if the duration is fixed
  std::optional<Latency> latency;     ///< absent if no packet arrived
  Time unloaded{0};
  Time packet_time{0};
  double goodput_gbps = 0;  ///< these two are means for a port
  double packets_per_second = 0;

  Time from{0};
  Time until{0};
  std::uint64_t packets = 0;
  std::uint64_t drops = 0;  ///< trimmed packets included
};

/// Where everything is when the run ends. Packets include ACKs.
struct Accounting {
  std::uint64_t packets_made = 0;
  std::uint64_t packets_received = 0;
  std::uint64_t packets_dropped = 0;
  std::uint64_t packets_held = 0;
  std::uint64_t cells_held = 0;
  std::uint64_t credits_held = 0;
  std::uint64_t slots_held = 0;
};

/// A deadlock or a pause storm.
struct Incident {
  std::string kind;
  std::optional<Time> time;  ///< absent for a deadlock that nothing broke
  std::vector<std::string> ports;
  std::string description;
};

/// What happened between sim.measure_from and sim.measure_until.
struct Window {
  struct Switch {
    std::uint64_t pauses_sent = 0;
    std::uint64_t pauses_received = 0;
    std::uint64_t ecn_marks = 0;
    std::uint64_t deepest_queue = 0;
  };

  Time from{0};
  Time until{0};
  std::vector<std::uint64_t> flow_bytes;  ///< acknowledged
  std::vector<Switch> switches;
};

/// What the CSIG tags from one host to another named most often.
struct Bottleneck {
  std::uint32_t source = 0;
  std::uint32_t destination = 0;
  std::optional<std::string> place;  ///< absent if no switch replaced them
  std::uint64_t tags = 0;
  double share = 0;  ///< of the tags
  double mean = 0;   ///< of their values
};

/// What one entry of the scenario's faults cost. Times count from the fault, and goodput is the
/// payload that reached any host's memory, in Gb/s.
struct FaultCost {
  std::optional<Time> reroute;  ///< until the last change of a table
  std::optional<Time> recovery;
  std::optional<double> goodput_before;
  std::optional<double> goodput_during;
  std::optional<double> goodput_after;
  std::optional<std::uint64_t> lost_bytes;
};

struct Limit {
  std::string resource;
  std::string place;
  double share = 0;  ///< of the run's time
  std::string description;
};

/// How far a run fell short of a perfect network, and what it waited for.
struct Why {
  Time ideal{0};
  std::string ideal_basis;
  std::optional<double> achieved;  ///< ideal over actual; absent if the run did not complete
  std::vector<Limit> limits;       ///< the worst place of each resource; the limiting one first
};

/// Means over the data packets that took one step of their way.
struct Hop {
  std::string name;      ///< such as "leaf to spine"
  double crossings = 0;  ///< of this step, for each packet that hosts received
  Time pipeline{0};
  Time serialisation{0};
  Time queue{0};
  Time wire{0};

  Time total() const { return pipeline + serialisation + queue + wire; }
};

/// One block of the switches, at the switch where it was busiest.
struct SwitchBlock {
  std::string name;
  std::string place;
  std::optional<std::uint32_t> cycles;  ///< of a stage of the pipeline
  double busy = 0;                      ///< a share of the run, in the busiest pipe, slice or port
  std::optional<double> occupancy;      ///< the mean count of packets in it
  Time stall{0};                        ///< that it caused, for each packet
};

struct CounterValue {
  std::string chip;
  std::optional<std::uint16_t> port;
  std::string_view name;  ///< which lasts as long as the program
  std::uint64_t value = 0;
};

struct RtlBlock {
  std::string link;
  RtlLinkCounters counters;
};

/// How loose timing timed the data packets.
struct Detail {
  std::uint64_t simulated = 0;  ///< in the cycle models: the whole run's, or those of samples
  std::uint64_t skipped = 0;    ///< as bursts
  std::uint64_t reused = 0;     ///< by a call or a sample that had been timed before
  std::uint64_t samples = 0;

  bool is_whole() const { return skipped + reused + samples == 0 && simulated > 0; }
};

/// A front-end network of its own. The other figures of the results are those of the back end.
struct FrontEnd {
  Time finish{0};
  Totals totals;
};

struct Results {
  Status status = Status::Complete;
  Time finish{0};
  std::vector<Flow> flows;
  std::vector<Collective> collectives;
  std::vector<Job> jobs;
  std::optional<Synthetic> synthetic;
  std::vector<std::string> fallbacks;  ///< from trees that were lost
  std::vector<std::string> caveats;    ///< what the run met, and its level of detail leaves out
  Totals totals;
  std::optional<Detail> detail;
  std::optional<FrontEnd> front_end;
  Accounting accounting;
  std::vector<Incident> incidents;
  std::vector<FaultCost> faults;  ///< in the order of the scenario's list
  std::optional<Window> window;
  std::vector<Bottleneck> bottlenecks;
  std::optional<Limit> limit;  ///< only if it is part of a host
  Why why;
  std::vector<Hop> latency;
  std::vector<SwitchBlock> switch_blocks;
  std::vector<RtlBlock> rtl_links;
  std::vector<Program> programs;
  std::vector<std::string> problems;   ///< why the status is not Complete
  std::vector<CounterValue> counters;  ///< only if asked for
  std::optional<Recording> recording;  ///< likewise

  bool has_moved_packets() const { return !detail || detail->is_whole(); }

  std::uint32_t processes = 1;
  double cpu_seconds = 0;            ///< of all of them
  double wall_seconds = 0;           ///< from reading the scenario on; 0 if it was not measured
  std::uint64_t peak_rss_bytes = 0;  ///< of the largest
  std::uint64_t rtl_cycles = 0;
};

}  // namespace weft::results
