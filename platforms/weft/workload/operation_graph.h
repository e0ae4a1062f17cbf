#pragma once

#include <boost/container/small_vector.hpp>
#include <memory>
#include <vector>

#include "weft/core/fifo.h"
#include "weft/workload/operation.h"

namespace weft::workload {

using OperationId = std::uint32_t;
inline constexpr OperationId kNoOperation = ~0U;

class OperationGraph;

/// One host's share of a workload. It adds operations a few at a time, as earlier ones finish, so
/// that memory follows the work in flight.
class Program {
 public:
  virtual ~Program() = default;
  virtual void start(OperationGraph& graph) = 0;

  /// An operation that the program watches has finished.
  virtual void resume(OperationGraph& graph, std::uint64_t note) = 0;
};

/// The unfinished operations of one host. A finished one is forgotten, and its id is used again.
class OperationGraph {
 public:
  /// The new operation waits for those in `after`, which are unfinished or kNoOperation.
  OperationId add(const Operation& operation, std::initializer_list<OperationId> after = {});

  /// The same, but an expansion that adds it does not wait for it.
  OperationId add_detached(const Operation& operation, OperationId after = kNoOperation);
  void watch(OperationId id, Program& program, std::uint64_t note);

  /// Adds an operation, and watches it.
  void await(const Operation& operation, Program& program, std::uint64_t note = 0,
             OperationId after = kNoOperation) {
    watch(add(operation, {after}), program, note);
  }

  /// Adds the software's time before a message, if there is any. Returns what the message waits
  /// for.
  OperationId add_overhead(Time overhead, OperationId after) {
    return overhead > 0_ps ? add(Delay{overhead, true}, {after}) : after;
  }

  /// Replaces a running operation with another one, which starts from the beginning.
  void restart(OperationId id, const Operation& operation);

  /// The time at which the latest operation finished.
  Time now() const { return now_; }

  /// Returns operations in the order in which they became ready.
  std::optional<OperationId> take_ready();
  const Operation& operator[](OperationId id) const { return nodes_[id].operation; }
  void finish(OperationId id, Time now = {});

  /// Runs a program in place of a running operation, which becomes ready a second time once
  /// everything that the program added has finished.
  void expand(OperationId id, std::unique_ptr<Program> program);
  bool is_expanded(OperationId id) const { return nodes_[id].expansion != nullptr; }

  /// The operation whose expansion added this one, or kNoOperation.
  OperationId parent(OperationId id) const { return nodes_[id].parent; }

  std::size_t size() const { return nodes_.size() - free_.size(); }

  /// The most operations that were ever unfinished at once.
  std::size_t peak_size() const { return nodes_.size(); }

  /// The operations that were taken and have not finished, except for expanded ones.
  std::vector<OperationId> running() const;

 private:
  struct Node {  // NOLINT(bugprone-exception-escape): moving a small_vector allocates nothing
    Operation operation;
    std::uint32_t waits_for = 0;
    bool is_running = false;
    OperationId parent = kNoOperation;
    std::uint32_t unfinished_children = 0;
    std::unique_ptr<Program> expansion;
    Program* watcher = nullptr;
    std::uint64_t note = 0;
    boost::container::small_vector<OperationId, 2> successors;
  };

  std::vector<Node> nodes_;
  std::vector<OperationId> free_;
  Fifo<OperationId> ready_;
  Time now_{0};
  OperationId expanding_ = kNoOperation;  // the parent of whatever is added now
};

}  // namespace weft::workload
