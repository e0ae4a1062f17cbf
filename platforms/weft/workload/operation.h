#pragma once

#include <optional>
#include <span>
#include <variant>

#include "weft/core/units.h"
#include "weft/packet/reduction.h"

/// The few things that a host can do. Every workload lowers to a graph of these.
namespace weft::workload {

/// Every host lays out its memory alike: the collectives' buffers end to end, then the flows.
inline constexpr std::uint64_t kBuffersBase = 0;
/// Only the first call of a collective carries data. Later calls add this to their addresses.
inline constexpr std::uint64_t kRepeatsBase = std::uint64_t{1} << 59;
inline constexpr std::uint64_t kFlowsBase = std::uint64_t{1} << 60;

/// Where a NIC that several hosts of a server share finds the collectives' buffers of each.
inline constexpr std::uint64_t kServerBase = std::uint64_t{1} << 62;
inline constexpr unsigned kServerWindowBits = 44;
constexpr std::uint64_t in_server(std::uint32_t host, std::uint64_t address) {
  return kServerBase + (std::uint64_t{host} << kServerWindowBits) + address;
}

struct Extent {
  std::uint64_t address = 0;
  std::uint64_t bytes = 0;
};

/// Writes to another host, or GPU of the same server. Done when all of it is acknowledged.
struct Write {
  std::uint32_t host = 0;
  Extent extent;
  std::optional<std::uint8_t> lane;   ///< if it is not that of its stream's job
  std::optional<std::uint32_t> tag;   ///< for the other host's Receive
  std::optional<std::uint32_t> flow;  ///< the index of the flow whose time it counts towards
  /// The writes of one stream to a host share a queue pair. Without a stream, it has its own.
  std::optional<std::uint32_t> stream;
  std::optional<std::uint64_t> remote_address;  ///< if it is not the extent's
  std::optional<std::uint32_t> via;             ///< the host of this server whose NIC sends it
  bool is_read = false;             ///< the data comes from that host, over a scale-up fabric
  std::uint32_t request_bytes = 0;  ///< of the extent, that only load the scale-up links
};

/// Done when a tagged write is in memory, even if that arrived first. Receives with the same tag
/// finish in order.
struct Receive {
  std::uint32_t host = 0;
  std::uint32_t tag = 0;
  std::uint64_t bytes = 0;
  std::optional<std::uint32_t> via;  ///< the host of this server whose NIC receives it
};

/// Adds to a counter that GPUs of this server poll. Once `writers` have done so in one round, each
/// of `ranks` has what an empty write with this tag would give it. It takes no time on the links.
struct Notify {
  const std::uint32_t* hosts = nullptr;  ///< by rank
  std::span<const std::uint32_t> ranks;
  std::uint32_t tag = 0;
  std::uint32_t writers = 1;
  std::uint64_t round = 0;
};

/// Puts this rank's input, from `offset` on, into a collective's memory.
struct Load {
  Extent extent;
  std::uint64_t offset = 0;
};

struct Copy {
  Extent extent;
  std::uint64_t from = 0;
};

/// Combines the extent with an operand, in that order, and leaves the result in the extent.
struct Combine {
  Extent extent;
  Reduction reduction;
  std::optional<std::uint64_t> operand;  ///< an address; without one, the input at the same place
};

/// Sends the buffer up an aggregation tree. Done when its answer is in its place.
struct Aggregate {
  Extent extent;
  std::uint32_t tree = 0;  ///< among the scenario's
  std::uint32_t segment_bytes = 0;
  AggregationRequest request;
};

/// Takes part in a collective. It expands to that rank's operations, and is done when they are.
/// A rank's calls of one collective take turns.
struct Join {
  std::uint32_t collective = 0;
  std::uint32_t rank = 0;
};

struct Sleep {
  Time until{0};
};

/// Lets time pass.
struct Delay {
  Time duration{0};
  bool is_overhead = false;  ///< of software, and so not compute
  bool is_metered = true;    ///< as either of those
};

struct Signal {
  std::uint32_t trigger = 0;
};

struct Await {
  std::uint32_t trigger = 0;
  std::uint32_t signals = 0;
  std::uint32_t flow = 0;  ///< the flow that waits for it
};

using Operation = std::variant<Write, Receive, Notify, Load, Copy, Combine, Aggregate, Join, Sleep,
                               Delay, Signal, Await>;

}  // namespace weft::workload
