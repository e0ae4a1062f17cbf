#pragma once

#include <map>

#include "weft/mpi/team.h"
#include "weft/runtime/mailbox.h"
#include "weft/runtime/measurements.h"
#include "weft/runtime/sequencer.h"
#include "weft/transport/reliable_sender.h"

namespace weft::runtime {

/// Moves a host's data, and tells its Runner what is done and what has arrived.
class Carrier {
 public:
  virtual void start(workload::OperationId id, const workload::Write& write) = 0;
  virtual void start(workload::OperationId id, const workload::Aggregate& aggregate) = 0;

  /// Whether the host has heard that one of the scenario's trees is lost.
  virtual bool has_abandoned(std::uint32_t tree) const = 0;

 protected:
  ~Carrier() = default;
};

class HostData;

/// A host's software: it carries out the operation graph.
class Runner final : private workload::CallMemory {
 public:
  using Id = workload::OperationId;

  /// Without `data`, operations on memory do nothing.
  Runner(RunState& run, std::uint32_t host, Calendar& calendar, Carrier& carrier, HostData* data);

  // From its carrier.
  void on_done(Id id, Failure failure);
  void on_arrived(std::uint32_t tag, std::uint64_t bytes);

  /// From the Replayer.
  void on_replayed(Id id);

  /// From another host.
  void hear_signal(Time at, std::uint32_t trigger) {
    remote_signals_.add_ranked(at, trigger, {false, trigger});
  }

  bool finished() const { return graph_.size() == 0; }
  Time last_finish() const { return last_finish_; }
  const workload::OperationGraph& graph() const { return graph_; }
  HostMeter& meter() { return meter_; }
  HostData* data() const { return data_; }
  SoftwareState state(Time finish) const;

 private:
  struct Trigger {
    std::uint32_t signals = 0;
    std::multimap<std::uint32_t, Id> waiting;  // by the count of signals they need
  };

  /// A trigger's signal, or a Notify's tag.
  struct RemoteSignal {
    bool is_tag = false;
    std::uint32_t number = 0;
  };

  /// An operation that a host has on another's NIC. It takes server.latency to reach that NIC, and
  /// so does its completion to come back.
  struct Loan {
    Runner* borrower = nullptr;
    Id id = 0;
    std::optional<workload::Operation> operation;  ///< on the way there
  };

  void borrow_nic(Id id, std::uint32_t lender, const workload::Operation& operation);
  void pass(Runner& to, const Loan& loan);
  void on_loan(const Loan& loan);

  std::span<std::uint8_t> bytes(std::uint32_t host, workload::Extent extent) override;
  void read_input(std::uint64_t address, std::uint64_t offset,
                  std::span<std::uint8_t> bytes) override;

  Time now() const { return boot_.now(); }
  void boot();
  void run_ready();
  void finish(Id id);
  void begin(Id id, const workload::Write& write);
  void begin(Id id, const workload::Receive& receive);
  void begin(Id id, const workload::Notify& notify);
  void begin(Id id, const workload::Load& load);
  void begin(Id id, const workload::Copy& copy);
  void begin(Id id, const workload::Delay& delay);
  void begin(Id id, const workload::Combine& combine);
  void begin(Id id, const workload::Aggregate& aggregate);
  void begin(Id id, const workload::Join& join) { sequencer_.step(id, join); }
  void begin(Id id, const workload::Sleep& sleep);
  void begin(Id id, const workload::Signal& signal);
  void begin(Id id, const workload::Await& await);
  void match(std::uint32_t tag);
  void count_signal(std::uint32_t trigger);
  std::string describe(const workload::Operation& operation) const;

  RunState& run_;
  std::uint32_t host_;
  Carrier& carrier_;
  HostData* data_;
  HostMeter meter_;
  workload::OperationGraph graph_;
  workload::FlowProgram flows_;
  std::vector<std::unique_ptr<workload::Program>> jobs_;
  Sequencer sequencer_;
  Timer boot_;
  EventQueue<Id> sleepers_;
  EventQueue<RemoteSignal> remote_signals_;
  EventQueue<Loan> loans_;
  boost::unordered_flat_map<Id, Loan> lent_;  // by this host's id for the operation
  std::uint32_t loans_passed_ = 0;
  Mailbox mailbox_;
  boost::unordered_flat_map<std::uint32_t, Trigger> triggers_;
  std::map<Id, Failure> failures_;
  Time last_finish_{0};
  bool is_running_ = false;
};

/// Has the runners keep their operations, for a trace. Call this before the run.
void keep_spans(RunState& run);

/// Every process calls it, and the root's recording gets them all.
void take_spans(RunState& run, mpi::Team& team, results::Recording& recording);

}  // namespace weft::runtime
