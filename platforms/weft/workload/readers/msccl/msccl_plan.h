#pragma once

#include "weft/input/text_file.h"
#include "weft/workload/collectives/expressions.h"
#include "weft/workload/collectives/methods.h"

namespace weft::readers {

/// An MSCCL algorithm. Places are in chunks, in one space that holds a rank's input, then its
/// output unless that is in place, and then its scratch buffer.
struct MscclPlan {
  static constexpr std::uint32_t kNone = ~0U;

  enum class Protocol : std::uint8_t { Simple, LL, LL128 };

  /// With a receive, what came is combined, stored and sent, in that order.
  struct Action {
    bool receives = false;
    bool combines = false;
    bool stores = false;
    bool sends = false;

    bool reads_source() const { return receives ? combines : stores || sends; }
  };

  /// A message's staging buffer at one end. Slots count chunks, in an address space of their own.
  struct Landing {
    std::uint32_t slot = 0;
    std::uint32_t tag = 0;
  };

  struct Step {
    Action action;
    std::uint32_t source = 0;
    std::uint32_t destination = 0;
    std::uint32_t count = 0;
    std::uint32_t awaited_block = kNone;
    std::uint32_t awaited_step = 0;
    bool announces = true;  ///< hasdep
    std::uint32_t line = 0;

    Landing own;     ///< where it receives, or else stages what it sends
    Landing remote;  ///< where what it sends lands
  };

  struct Block {
    std::uint32_t send_peer = kNone;
    std::uint32_t receive_peer = kNone;
    std::uint32_t channel = 0;
    std::vector<Step> steps;
  };

  std::string name;
  const workload::CollectiveKind* kind = workload::kAllReduce;
  Protocol protocol = Protocol::Simple;
  bool is_in_place = false;
  std::optional<std::uint32_t> root;
  std::uint32_t chunks = 0;  ///< in the whole vector
  std::uint32_t places = 0;
  std::uint64_t min_bytes = 0;
  std::uint64_t max_bytes = ~std::uint64_t{0};
  std::vector<std::vector<Block>> gpus;

  // What link_msccl finds.
  std::uint32_t slots = 0;  ///< the most that a rank needs
  std::uint32_t tags = 0;   ///< the most that a rank receives
  workload::Expressions sums;
  std::vector<std::vector<workload::Expressions::Id>> outputs;  ///< by rank and chunk, if it sums

  std::uint32_t ranks() const { return static_cast<std::uint32_t>(gpus.size()); }
  std::uint32_t output_base() const { return is_in_place ? 0 : chunks; }

  /// The chunks of the whole vector that a rank's input or output holds.
  struct Span {
    std::uint32_t first = 0;
    std::uint32_t count = 0;
  };
  Span own_part(std::uint32_t rank) const { return {chunks / ranks() * rank, chunks / ranks()}; }
  Span input(std::uint32_t rank) const {
    return kind->input == workload::Data::OwnPart ? own_part(rank) : Span{0, chunks};
  }
  Span output(std::uint32_t rank) const {
    return kind->output == workload::Data::OwnPart ? own_part(rank) : Span{0, chunks};
  }
};

/// Throws InputError.
MscclPlan parse_msccl(const TextFile& file);

/// Pairs up the messages and follows the data. Returns warnings. Throws InputError if they do not
/// pair up, or if the algorithm deadlocks.
std::vector<std::string> link_msccl(MscclPlan& plan, const TextFile& file);

std::shared_ptr<const workload::Method> make_msccl_method(MscclPlan plan);

}  // namespace weft::readers
