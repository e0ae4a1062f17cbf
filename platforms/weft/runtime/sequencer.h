#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <functional>
#include <map>

#include "weft/core/event_queue.h"
#include "weft/runtime/host_meter.h"
#include "weft/runtime/run_state.h"
#include "weft/workload/collectives/methods.h"

namespace weft::runtime {

/// Carries one host's Joins from start to finish.
///
/// When a collective's tree is lost, its hosts stop and say how far they have come. One control
/// latency later they all know, and repeat with its fallback every call that some host has not
/// finished. Calls that some host had begun are first played out, since their other messages
/// are on the way.
class Sequencer {
 public:
  using Id = workload::OperationId;

  /// `finish` ends an operation, and `run_ready` carries out those that are ready.
  Sequencer(RunState& run, std::uint32_t host, Calendar& calendar, workload::OperationGraph& graph,
            HostMeter& meter, workload::CallMemory* memory, std::function<void(Id)> finish,
            std::function<void()> run_ready);

  /// Call this each time that a Join becomes ready.
  void step(Id id, const workload::Join& join);
  void end(const workload::Join& join);

 private:
  enum class Tree : std::uint8_t { Sound, Lost, Replaced };

  /// A call that is timed.
  struct Ticket {
    std::uint32_t collective = 0;
    std::uint64_t call = 0;
    Time joined{0};
  };
  struct State {
    std::uint64_t started = 0;
    std::uint64_t finished = 0;
    Time joined{0};
    Id running = workload::kNoOperation;
    bool has_ended = false;  // and is held
    std::vector<Id> waiting;
    Tree tree = Tree::Sound;
  };

  void start_next(const workload::Join& join);
  void expand(Id id);
  void on_tree_news(const workload::Membership& member);

  RunState& run_;
  const workload::Workload& work_;
  workload::OperationGraph& graph_;
  HostMeter& meter_;
  workload::CallMemory* memory_;  // if calls carry data
  std::optional<Time> cpu_free_at_;
  std::function<void(Id)> finish_;
  std::function<void()> run_ready_;
  boost::unordered_flat_map<std::uint32_t, State> states_;  // by collective
  std::map<Id, Ticket> tickets_;
  EventQueue<Id> launches_;
  EventQueue<workload::Membership> news_;
};

}  // namespace weft::runtime
