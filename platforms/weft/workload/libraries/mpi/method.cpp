#include "weft/workload/libraries/mpi/method.h"

#include <bit>

#include "weft/workload/collectives/slicing.h"
#include "weft/workload/libraries/mpi/patterns.h"
#include "weft/workload/libraries/mpi/worker.h"

namespace weft::libraries::mpi {
namespace {

using workload::Collective;
using workload::OperationGraph;
using workload::OperationId;

/// Recursive doubling overwrites what it has sent, so its eager messages need real copies.
bool needs_bounce(const Communicator& comm, const Collective& steps) {
  return pattern_of(steps) == &kDoublingPattern &&
         comm.system.protocol_of(steps.bytes) != Protocol::Rendezvous;
}

/// One rank in one call. The algorithm adds its operations to a graph of its own, and each is
/// finished there once the worker has carried it out.
class Process final : public workload::Program {
 public:
  Process(const Communicator& comm, const Collective& steps, const workload::Call& call)
      : comm_(comm),
        steps_(steps),
        call_(call),
        algorithm_(method_of(steps).program({steps, call.rank, call.address})) {}

  void start(OperationGraph& graph) override {
    std::optional<std::uint64_t> bounce;
    if (needs_bounce(comm_, steps_)) bounce = call_.address + method_of(steps_).footprint(steps_);
    worker_ = std::make_unique<Worker>(comm_, call_, graph, bounce);
    algorithm_->start(requests_);
    progress();
  }
  void resume(OperationGraph& /*graph*/, std::uint64_t /*note*/) override {}

 private:
  void progress() {
    while (const auto id = requests_.take_ready()) begin(*id);
    if (held_send_ && !is_early(std::get<workload::Write>(requests_[*held_send_])))
      begin(std::exchange(held_send_, std::nullopt).value());
    if (requests_.size() == 0) worker_->finish();
  }

  void complete(OperationId id) {
    if (std::holds_alternative<workload::Write>(requests_[id]) && --sends_ == 0) {
      for (const OperationId sum : std::exchange(sums_, {})) begin(sum);
    }
    if (std::holds_alternative<workload::Receive>(requests_[id])) awaited_.reset();
    requests_.finish(id);
    progress();
  }

  void begin(OperationId id) {
    const workload::Operation& operation = requests_[id];
    Worker::Then then = [this, id] { complete(id); };
    if (const auto* const write = std::get_if<workload::Write>(&operation)) {
      if (is_early(*write)) {
        held_send_ = id;
        return;
      }
      ++sends_;
      worker_->send({write->host, write->tag.value(), write->extent.bytes, write->extent.address,
                     write->remote_address.value()},
                    std::move(then));
    } else if (const auto* const receive = std::get_if<workload::Receive>(&operation)) {
      awaited_ = receive->host;
      worker_->receive({receive->host, receive->tag, receive->bytes}, std::move(then));
    } else if (const auto* const load = std::get_if<workload::Load>(&operation)) {
      worker_->load(*load, is_a_copy(*load), std::move(then));
    } else if (const auto* const combine = std::get_if<workload::Combine>(&operation)) {
      // Outside a pipeline, a step is an MPI_Sendrecv, which waits for its send as well.
      if (sends_ > 0 && steps_.chunks_in_flight == 1) return sums_.push_back(id);
      worker_->combine(*combine, std::move(then));
    } else {
      worker_->aggregate(std::get<workload::Aggregate>(operation), std::move(then));
    }
  }

  /// Step k of a pairwise exchange sends to rank + k, once the earlier steps have received.
  bool is_early(const workload::Write& write) const {
    if (steps_.kind != workload::kAllToAll || steps_.chunks_in_flight > 1 || !awaited_)
      return false;
    const std::uint32_t ranks = steps_.ranks();
    return (write.host + ranks - call_.rank) % ranks > (call_.rank + ranks - *awaited_) % ranks;
  }

  /// MPI copies input to the result's buffer. What it only sends, it sends from where it is.
  bool is_a_copy(const workload::Load& load) const {
    if (pattern_of(steps_) != nullptr) return steps_.kind != workload::kBroadcast;
    return steps_.offloads.empty() &&
           load.extent.address - call_.address < method_of(steps_).result(steps_, call_.rank).bytes;
  }

  const Communicator& comm_;
  const Collective& steps_;
  workload::Call call_;
  std::unique_ptr<workload::Program> algorithm_;
  OperationGraph requests_;
  std::unique_ptr<Worker> worker_;
  std::uint32_t sends_ = 0;               // under way
  std::vector<OperationId> sums_;         // that wait for those
  std::optional<std::uint32_t> awaited_;  // the sender of the latest receive, while it is posted
  std::optional<OperationId> held_send_;
};

class MpiMethod final : public workload::Method {
 public:
  MpiMethod(Communicator comm, Collective steps)
      : comm_(std::move(comm)), steps_(std::move(steps)), method_(method_of(steps_)) {}

  std::uint64_t footprint(const Collective& /*coll*/) const override {
    const std::uint64_t sends = std::bit_width(steps_.ranks());
    return method_.footprint(steps_) + (needs_bounce(comm_, steps_) ? sends * steps_.bytes : 0);
  }
  std::uint64_t tags(const Collective& /*coll*/) const override {
    return Worker::tags_for(comm_, method_.tags(steps_));
  }
  std::uint32_t streams(const Collective& /*coll*/) const override { return 2 * comm_.slots; }

  double bytes_moved(const Collective& /*coll*/) const override {
    if (pattern_of(steps_) != &kDoublingPattern) return method_.bytes_moved(steps_);
    const std::uint32_t members = std::bit_floor(steps_.ranks());
    return static_cast<double>(steps_.bytes) *
           (members * std::countr_zero(members) + 2 * (steps_.ranks() - members));
  }
  std::uint64_t bytes_from_trees(const Collective& /*coll*/) const override {
    return method_.bytes_from_trees(steps_);
  }

  void for_each_pair(const Collective& /*coll*/, const VisitPair& visit) const override {
    method_.for_each_pair(steps_, [&](std::uint32_t from, std::uint32_t to) {
      const Place& sender = comm_.places[from];
      const Place& receiver = comm_.places[to];
      sender.server == receiver.server ? visit(from, to) : visit(sender.nic, receiver.nic);
    });
  }

  std::unique_ptr<workload::Program> program(const workload::Call& call) const override {
    return std::make_unique<Process>(comm_, steps_, call);
  }
  workload::Extent result(const Collective& /*coll*/, std::uint32_t rank) const override {
    return method_.result(steps_, rank);
  }
  void for_each_expectation(const Collective& /*coll*/,
                            const VisitExpectation& visit) const override {
    method_.for_each_expectation(steps_, visit);
  }

 private:
  Communicator comm_;
  Collective steps_;
  const Method& method_;
};

}  // namespace

std::shared_ptr<const workload::Method> make_method(Communicator comm, Collective steps) {
  return std::make_shared<MpiMethod>(std::move(comm), std::move(steps));
}

}  // namespace weft::libraries::mpi
