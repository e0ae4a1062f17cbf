#include "weft/workload/libraries/nccl/method.h"

#include "weft/workload/libraries/nccl/kernel.h"

namespace weft::libraries::nccl {
namespace {

using workload::Collective;

class NcclMethod final : public workload::Method {
 public:
  NcclMethod(std::shared_ptr<const Communicator> comm, const Collective& coll, const Choice& choice,
             std::uint64_t bytes)
      : schedule_(std::move(comm), coll, choice, bytes), footprint_(schedule_.footprint()) {}

  std::uint64_t footprint(const Collective& /*coll*/) const override { return footprint_; }
  std::uint64_t tags(const Collective& /*coll*/) const override {
    return std::uint64_t{2} * schedule_.tags();
  }
  std::uint32_t streams(const Collective& /*coll*/) const override {
    return schedule_.channels_in_all() * (schedule_.comm->system.config.queue_pairs + 1);
  }

  double bytes_moved(const Collective& coll) const override {
    const Format format = format_of(schedule_.choice.protocol);
    const double ranks = coll.ranks();
    const double copies = coll.kind->has_root() ? ranks - 1 : coll.kind->bus_factor(ranks) * ranks;
    return static_cast<double>(schedule_.bytes) * copies * format.line / format.data;
  }
  std::uint64_t bytes_from_trees(const Collective& /*coll*/) const override {
    return schedule_.bytes * schedule_.comm->nodes();
  }

  void for_each_pair(const Collective& /*coll*/, const VisitPair& visit) const override {
    for (const Connection& connection : schedule_.connections) {
      if (connection.from != connection.to) visit(connection.from, connection.to);
    }
    for (const Counter& counter : schedule_.counters) {
      const std::span<const std::uint32_t> gpus = schedule_.comm->members(counter.node);
      if (counter.tag == 0) visit(gpus.front(), gpus.back());
    }
  }

  std::unique_ptr<workload::Program> program(const workload::Call& call) const override {
    return make_kernel(schedule_, call);
  }

  Extent result(const Collective& coll, std::uint32_t rank) const override {
    return schedule_.choice.algorithm == Algorithm::SendReceive ? Extent{0, schedule_.output_bytes}
                                                                : Method::result(coll, rank);
  }

  void for_each_expectation(const Collective& coll, const VisitExpectation& visit) const override {
    if (coll.bytes > 0) schedule_.expect(coll, visit);
  }

  std::optional<Loop> loop() const override {
    if (schedule_.loop_bytes == 0) return std::nullopt;
    return Loop{schedule_.loop_bytes, schedule_.depth};
  }
  std::shared_ptr<const Method> cut_to(const Collective& coll, std::uint64_t bytes) const override {
    return std::make_shared<NcclMethod>(schedule_.comm, coll, schedule_.choice, bytes);
  }

 private:
  Schedule schedule_;
  std::uint64_t footprint_;
};

}  // namespace

std::shared_ptr<const workload::Method> make_method(std::shared_ptr<const Communicator> comm,
                                                    const Collective& coll, const Choice& choice) {
  return std::make_shared<NcclMethod>(std::move(comm), coll, choice, bytes_of(coll));
}

}  // namespace weft::libraries::nccl
