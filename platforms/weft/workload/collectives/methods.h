#pragma once

#include <functional>

#include "weft/workload/collectives/collective.h"
#include "weft/workload/critical_path.h"
#include "weft/workload/operation_graph.h"

namespace weft::workload {

/// The bytes of a call that carries data.
class CallMemory {
 public:
  /// Of this host, or of another GPU of its server.
  virtual std::span<std::uint8_t> bytes(std::uint32_t host, Extent extent) = 0;

  /// This rank's input to the collective at `address`, from `offset` on.
  virtual void read_input(std::uint64_t address, std::uint64_t offset,
                          std::span<std::uint8_t> bytes) = 0;

 protected:
  ~CallMemory() = default;
};

/// One rank's part in one call of a collective.
struct Call {
  const Collective& coll;
  std::uint32_t rank = 0;
  std::uint64_t address = 0;  ///< of the call's memory, on every rank
  Time joined{0};
  Time launched{0};              ///< which is now
  CallMemory* memory = nullptr;  ///< if the call carries data
  CriticalPath* path = nullptr;  ///< if that is traced
};

/// What a range of a collective's memory must hold in the end, on each of `holders`.
///
/// A rank's input is indexed by its place in the whole vector, so rank k of an all-gather has its
/// input at the offset of part k.
struct Expectation {
  Extent extent;  ///< as an offset
  std::uint64_t input_offset = 0;
  ReductionOrder order;
  std::vector<std::uint32_t> holders;  ///< ranks
};

/// Lowers a collective to operations. A write may land before its receiver has joined the call.
class Method {
 public:
  using VisitPair = std::function<void(std::uint32_t from, std::uint32_t to)>;
  using VisitExpectation = std::function<void(const Expectation&)>;

  virtual ~Method() = default;

  /// The memory that a call takes up on each rank, scratch space included.
  virtual std::uint64_t footprint(const Collective& coll) const = 0;

  /// An upper bound on the tags that a rank receives, which follow on from coll.first_tag.
  virtual std::uint64_t tags(const Collective& coll) const = 0;

  /// The payload that all ranks write to others in a call, or a close estimate.
  virtual double bytes_moved(const Collective& coll) const = 0;

  /// Those that it uses, from coll.first_stream on.
  virtual std::uint32_t streams(const Collective& coll) const { return coll.channels; }

  /// What aggregation trees deliver to all hosts in a call, if it has any.
  virtual std::uint64_t bytes_from_trees(const Collective& coll) const {
    return coll.offloads.size() > 1 ? coll.bytes * coll.layout.groups()
                                    : static_cast<std::uint64_t>(bytes_moved(coll));
  }

  /// Calls visit(from, to) for each pair of ranks that a message goes between, once or more.
  virtual void for_each_pair(const Collective& coll, const VisitPair& visit) const = 0;

  virtual std::unique_ptr<Program> program(const Call& call) const = 0;

  /// Where a rank's result is, as an offset. By default it replaces the input.
  virtual Extent result(const Collective& coll, std::uint32_t rank) const {
    return coll.kind->output == Data::OwnPart ? coll.part(rank) : Extent{0, coll.bytes};
  }

  /// Covers every result that the collective defines. The method decides only the order of sums.
  virtual void for_each_expectation(const Collective& coll,
                                    const VisitExpectation& visit) const = 0;

  /// A long call repeats the same steps for each so many bytes of its size.
  struct Loop {
    std::uint64_t bytes;
    std::uint32_t depth;  ///< the loops that fill its pipeline
  };
  virtual std::optional<Loop> loop() const { return std::nullopt; }

  /// If it has a loop: the same method for a size of fewer of them.
  virtual std::shared_ptr<const Method> cut_to(const Collective& /*coll*/,
                                               std::uint64_t /*bytes*/) const {
    return nullptr;
  }
};

const Method& method_of(const Collective& coll);

/// The ranks that end up with `part` of an in-place result.
std::vector<std::uint32_t> holders_of(const Collective& coll, std::uint32_t part);

/// The order for data that is copied from one rank and not reduced.
inline ReductionOrder copy_of(std::uint32_t rank) { return {{{{true, rank}}}}; }

/// Stands for every CustomAlgorithm in results. Users choose it by giving a file.
inline constexpr Algorithm kMsccl{.name = "msccl"};

/// The same for DeepEP, which a job chooses as its dispatcher.
inline constexpr Algorithm kDeepEp{.name = "deepep"};

/// A method that a file describes, for one kind of collective and one count of ranks.
struct CustomAlgorithm {
  std::string name;  ///< printable
  const CollectiveKind* kind = kAllReduce;
  std::uint32_t ranks = 0;
  std::optional<std::uint32_t> root;
  std::uint32_t chunks = 1;     ///< a size must be whole elements for each
  std::uint32_t streams = 1;    ///< that it uses, from coll.first_stream on
  std::uint64_t min_bytes = 0;  ///< the sizes that the file says it is for
  std::uint64_t max_bytes = ~std::uint64_t{0};
  std::shared_ptr<const Method> method;
};

}  // namespace weft::workload
