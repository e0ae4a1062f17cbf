#pragma once

#include <optional>
#include <string>
#include <vector>

#include "weft/core/random.h"
#include "weft/workload/jobs/job.h"

namespace weft::workload {

inline constexpr std::uint64_t kLargestTransfer = 1024_GiB;
inline constexpr std::uint32_t kMaxFlows = 1U << 22;
inline constexpr Time kLatestStart = 100'000'000_ms;

/// Holds a flow back until a trigger has been signalled `signals` times.
struct Gate {
  std::uint32_t trigger = 0;
  std::uint32_t signals = 1;
};

struct Flow {
  std::uint32_t source = 0;
  std::uint32_t destination = 0;
  std::uint64_t bytes = 0;
  Time start{0};
  std::uint8_t lane = 0;
  std::optional<Gate> gate;
  std::optional<std::uint32_t> signals_when_sent;      ///< a trigger, once all is acknowledged
  std::optional<std::uint32_t> signals_when_received;  ///< a trigger, once all is in memory
  std::uint32_t line = 0;                              ///< in the file that lists it
  bool is_read = false;                                ///< its destination fetches it

  std::uint32_t initiator() const { return is_read ? destination : source; }
  std::uint32_t target() const { return is_read ? source : destination; }
};

struct Workload {
  std::vector<Flow> flows;
  std::vector<std::uint64_t> trigger_ids;  ///< what the user's file calls each trigger
  std::vector<Collective> collectives;
  std::vector<std::string> job_names;  ///< of listed collectives' jobs; empty where unnamed
  std::vector<Job> jobs;
  std::optional<std::uint32_t> only_job;  ///< the others stay idle
  Time launch_overhead{0};                ///< before a rank starts on each call of a collective
  std::uint32_t streams_of_job = 1;       ///< each job has so many, in their order

  /// A job's number is beyond `jobs` if it is only a list of collectives.
  bool runs(std::uint32_t job) const {
    return only_job.value_or(job) == job && (job >= jobs.size() || !jobs[job].is_elsewhere);
  }
};

/// The error message for a host that does not exist.
std::string out_of_range(std::uint64_t host, std::uint32_t hosts);

/// Why a flow cannot run on so many hosts; empty if it can.
std::string flow_problem(std::uint64_t source, std::uint64_t destination, std::uint32_t hosts);

/// Each of two or more hosts sends to one other and receives from one other.
std::vector<Flow> permutation(std::uint32_t hosts, std::uint64_t bytes, Seed seed);

/// The last `senders` hosts, which are the farthest, send to host 0.
std::vector<Flow> incast(std::uint32_t hosts, std::uint32_t senders, std::uint64_t bytes);

}  // namespace weft::workload
