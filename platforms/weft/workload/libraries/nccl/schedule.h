#pragma once

#include <boost/container/small_vector.hpp>
#include <functional>

#include "weft/workload/collectives/methods.h"
#include "weft/workload/libraries/nccl/protocols.h"
#include "weft/workload/libraries/nccl/tuner.h"

/// What every rank's kernel does in one call: groups of warps that move data between connections.
namespace weft::libraries::nccl {

using workload::Extent;

/// A circular buffer of slots, which carries messages one way. Addresses are offsets in a call's
/// memory.
struct Connection {
  enum class Medium : std::uint8_t { NvLink, Network, CollNet };

  Medium medium = Medium::NvLink;
  Protocol protocol = Protocol::Simple;
  bool is_offered_late = false;  ///< when its receiver starts, and not when the call is enqueued
  bool is_relayed = false;       ///< its receiver passes each message on to the next connection
  std::uint32_t from = 0;
  std::uint32_t to = 0;
  std::uint32_t channel = 0;
  std::uint32_t rail = 0;  ///< whose aggregation trees a CollNet connection uses
  std::uint32_t slots = 0;
  std::uint64_t slot_bytes = 0;  ///< on the wire
  std::uint64_t messages = 0;
  std::uint64_t source = 0;
  std::uint64_t landing = 0;
  std::uint32_t tag = 0;  ///< of the first slot; each has its own
  std::uint32_t credit_tag = 0;

  std::uint32_t slot(std::uint64_t message) const {
    return static_cast<std::uint32_t>(message % slots);
  }
  bool awaits_offer(std::uint64_t message) const {
    return message >= slots || (message == 0 && is_offered_late);
  }

  /// LL's flags are in its lines, so a GPU starts on a message while another still writes it.
  bool cuts_through() const { return medium == Medium::NvLink && protocol != Protocol::Simple; }
};

/// A counter in the multicast memory of a node. All its GPUs see when `writers` have added to it.
struct Counter {
  std::uint32_t node = 0;
  std::uint32_t writers = 0;
  std::uint32_t tag = 0;  ///< below twice the channels
};

/// One extent's way through a group of warps. It is combined in the order of these fields.
struct Move {
  enum class Source : std::uint8_t { None, Input, Output, NvSwitch };
  enum class Sink : std::uint8_t { None, Output, NvSwitch };

  Extent extent;  ///< in the output
  Source source = Source::None;
  std::uint32_t from = 0;  ///< a bit for each of the group's receiving connections
  Sink sink = Sink::None;
  std::uint32_t to = 0;                       ///< and for each of its sending ones
  std::optional<std::uint64_t> input_offset;  ///< if it is not the extent's
  std::uint32_t parts = 1;                    ///< that are copied one after another
};

/// The moves between two synchronisations. Each connection that they use carries one message.
struct Step {
  boost::container::small_vector<Move, 1> moves;
  /// What the node's heads load from this GPU, and what this one loads.
  std::uint64_t multimem_bytes = 0;
};

struct WarpGroup {
  using Connections = boost::container::small_vector<std::uint32_t, 3>;

  double warps = 0;  ///< none for a relay, which is the proxy's work
  Protocol protocol = Protocol::Simple;
  Connections receives;
  Connections sends;
  std::uint64_t steps = 0;
  std::function<Step(std::uint64_t)> step;
  std::optional<std::uint32_t> waits_for;  ///< a counter, before each step
  std::optional<std::uint32_t> adds_to;    ///< and after it

  /// A group waits until those of earlier batches on its channel have ended.
  std::uint32_t channel = 0;
  std::uint32_t batch = 0;
};

/// A bit for each of them.
inline std::uint32_t all_of(const WarpGroup::Connections& connections) {
  return (1U << connections.size()) - 1;
}

class Schedule {
 public:
  /// The connections at the two ends of a route.
  struct Ends {
    std::uint32_t sender;
    std::uint32_t receiver;
  };
  struct Traffic {
    std::uint32_t channel = 0;
    std::uint64_t messages = 0;
    std::uint64_t max_bytes = 0;  ///< of data in one of them
    std::uint32_t slots = kSlots;
    std::optional<Protocol> protocol;  ///< if it is not the call's
  };
  using Expect =
      std::function<void(const workload::Collective&, const workload::Method::VisitExpectation&)>;

  /// Lowers a call of `size` bytes. Of the collective it reads nothing that is not in its shape.
  Schedule(std::shared_ptr<const Communicator> communicator, const workload::Collective& coll,
           const Choice& how, std::uint64_t size);
  Schedule(const Schedule&) = delete;

  std::shared_ptr<const Communicator> comm;
  Choice choice;
  std::uint64_t bytes;
  std::vector<Connection> connections;
  std::vector<Counter> counters;
  std::vector<std::vector<WarpGroup>> groups;  ///< by rank
  Expect expect;

  std::uint64_t output_bytes = 0;
  std::uint64_t loop_bytes = 0;  ///< of the size, that all channels move before their steps repeat
  std::uint32_t depth = 0;       ///< the loops that fill its pipeline

  std::uint64_t footprint() const {
    return round_up(output_bytes, 16) + std::ranges::max(buffer_bytes_);
  }
  std::uint32_t tags() const { return counter_tags() + std::ranges::max(tags_); }

  std::uint32_t channels_in_all() const {
    return choice.algorithm == Algorithm::SendReceive ? send_channels(*comm) : choice.channels;
  }

  // For the algorithms.
  Ends connect(std::uint32_t from, std::uint32_t to, const Traffic& traffic);
  std::uint32_t connect_to_sharp(std::uint32_t rank, std::uint32_t rail, const Traffic& traffic);
  std::uint32_t add_counter(const Counter& counter);
  void add(std::uint32_t rank, WarpGroup group);

  /// A channel's part of so many bytes.
  Extent share(std::uint64_t whole, std::uint32_t channel) const;

 private:
  std::uint32_t counter_tags() const { return 2 * choice.channels; }
  Connection& open(Connection::Medium medium, std::uint32_t from, std::uint32_t to,
                   const Traffic& traffic);

  std::vector<std::uint64_t> buffer_bytes_;  // by rank
  std::vector<std::uint32_t> tags_;
};

/// Piece `index` of an extent that is cut every `size` bytes. It is empty past the end.
inline Extent piece_of(Extent whole, std::uint64_t index, std::uint64_t size) {
  const std::uint64_t offset = std::min(index * size, whole.bytes);
  return {whole.address + offset, std::min(size, whole.bytes - offset)};
}

/// A channel's share, in loops of a chunk for each of `parts`. The last loop's are shorter.
struct Loops {
  Extent share;
  std::uint64_t chunk = 0;
  std::uint32_t parts = 1;

  std::uint64_t count() const { return ceil_div(share.bytes, chunk * parts); }
  Extent whole(std::uint64_t loop) const { return piece_of(share, loop, chunk * parts); }
  Extent part(std::uint64_t loop, std::uint32_t index) const {
    return piece_of(whole(loop), index, round_up(ceil_div(whole(loop).bytes, parts), 16));
  }
  std::uint64_t max_bytes() const { return part(0, 0).bytes; }
};

// Each algorithm has a file of its own, in algorithms/.
void schedule_ring(Schedule& schedule, const workload::Collective& coll);
void schedule_tree(Schedule& schedule);
void schedule_collnet_chain(Schedule& schedule);
void schedule_collnet_direct(Schedule& schedule);
void schedule_nvls(Schedule& schedule);
void schedule_pat(Schedule& schedule, const workload::Collective& coll);
void schedule_sends(Schedule& schedule, const workload::Collective& coll);

}  // namespace weft::libraries::nccl
