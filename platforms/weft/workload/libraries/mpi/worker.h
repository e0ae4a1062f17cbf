#pragma once

#include <functional>

#include "weft/workload/collectives/methods.h"
#include "weft/workload/libraries/mpi/system.h"

namespace weft::libraries::mpi {

/// UCX on one rank, for one call: its protocols, and the core that does their work in turn.
class Worker final : private workload::Program {
 public:
  using Then = std::function<void()>;

  /// One side of a message. A tag is used once in a call by each receiver.
  struct Message {
    std::uint32_t peer = 0;  ///< a rank
    std::uint32_t tag = 0;
    std::uint64_t bytes = 0;
    std::uint64_t source = 0;  ///< these two are for the sender
    std::uint64_t target = 0;
  };

  /// The workload's tags for messages that have so many.
  static std::uint64_t tags_for(const Communicator& comm, std::uint64_t tags) {
    return (tags + 2 * comm.places.size()) * comm.slots;
  }

  /// Eager data waits from `bounce` on until it is acknowledged. An algorithm that leaves what it
  /// has sent alone needs no such place, and pays only the copy's time.
  Worker(const Communicator& comm, const workload::Call& call, workload::OperationGraph& graph,
         std::optional<std::uint64_t> bounce);

  /// Each calls `then` later, when MPI's request would be complete.
  void send(const Message& message, Then then);
  void receive(const Message& message, Then then);
  void aggregate(const workload::Aggregate& aggregate, Then then);
  void load(const workload::Load& load, bool is_a_copy, Then then);
  void combine(const workload::Combine& combine, Then then);

  /// The call returns.
  void finish() const;

 private:
  using History = workload::CriticalPath::History;

  /// What goes between two ranks in one piece, as its receiver knows it.
  struct Transfer {
    std::uint32_t index = 0;     // among the receiver's tags
    std::uint32_t sequence = 0;  // among the call's transfers with that index
    std::uint64_t bytes = 0;
    std::optional<std::pair<std::uint64_t, std::uint64_t>> data;  // its source and its target
  };
  enum class Reply : std::uint8_t { ReadRequest, Acknowledgement };

  void start(workload::OperationGraph& /*graph*/) override {}
  void resume(workload::OperationGraph& graph, std::uint64_t note) override;

  void send_eagerly(const Message& message, Then then);
  void receive_eagerly(const Message& message, std::uint32_t segment, Then then);
  void offer(const Message& message, Then then);
  void fetch(const Message& message, Then then);
  void fetch_by_nic(const Message& message, Then then);

  void post(std::uint32_t to, const Transfer& transfer, Time copying = {});
  void transmit(std::uint32_t to, const Transfer& transfer, History history, Time over_pcie,
                bool is_response = false);
  void share(std::uint32_t to, const Transfer& transfer);
  void expect(std::uint32_t from, const Transfer& transfer, Then then);
  void take_up(const Transfer& transfer, History& history) const;

  Transfer header_of(const Message& message) const;
  Transfer segment_of(const Message& message, std::uint32_t segment) const;
  Transfer reply(Reply kind, std::uint32_t from, std::uint32_t to);
  std::uint32_t tag_of(std::uint32_t to, const Transfer& transfer) const;
  std::uint64_t address_on(std::uint32_t rank, std::uint64_t address) const;
  std::uint32_t nic_host(std::uint32_t rank) const;
  bool is_neighbour(std::uint32_t rank) const;
  bool is_matched_by_nic(const Message& message) const;
  std::uint64_t segment_size(const Message& message) const;

  Time time_for(std::uint64_t bytes, Rate rate, std::uint32_t accesses) const;
  Time copy_time(std::uint32_t peer, std::uint64_t bytes) const;
  Time dma_time(std::uint64_t bytes, Time latency) const;
  Time pcie_time(std::uint64_t bytes) const;
  void occupy(Time work);
  workload::Delay until(Time time) const;
  void await(const workload::Operation& operation, Then then,
             workload::OperationId after = workload::kNoOperation);

  const Communicator& comm_;
  const System& system_;
  const Costs& costs_;
  workload::Call call_;
  workload::OperationGraph& graph_;
  std::optional<std::uint64_t> bounce_;
  Time now_;
  History core_;  // which is busy until `at`
  Time last_aggregate_{0};
  boost::unordered_flat_map<std::pair<std::uint32_t, std::uint32_t>, std::uint32_t> replies_;
  boost::unordered_flat_map<std::uint64_t, Then> waiting_;  // by note
  std::uint64_t notes_ = 0;
};

}  // namespace weft::libraries::mpi
