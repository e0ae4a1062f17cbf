#pragma once

#include "weft/loose/estimate.h"

namespace weft::loose {

/// Runs a library's calls as a whole. Each shape of call is first run step by step, by itself. Its
/// later calls start when their last rank joins, keep that pace, and load the links that their own
/// connections take, so they meet one another and all other traffic.
class Replays final : public runtime::Replayer {
 public:
  /// Also folds the calls that jobs need not make.
  Replays(plan::Scenario& scenario, runtime::RunState& run, Calendar& calendar, Network& network,
          Mover& mover, Hosts& hosts);
  Replays(const Replays&) = delete;
  Replays& operator=(const Replays&) = delete;
  ~Replays();

  bool take(workload::OperationId id, const workload::Join& join) override;

  /// After the run, adds the calls to each host's bytes.
  void settle();

 private:
  class Call;

  /// Null if the collective runs step by step.
  const CallProfile* profile(std::uint32_t collective);
  Route route_of(const workload::Collective& coll, const CallProfile& profile, std::uint64_t bytes);
  Call& call_of(std::uint32_t collective);

  runtime::RunState& run_;
  Network& network_;
  Mover& mover_;
  Hosts& hosts_;
  EventQueue<Call*> ends_;
  std::optional<plan::Scenario> alone_;

  using Shape = std::tuple<std::shared_ptr<const workload::Method>, std::vector<std::uint32_t>,
                           std::vector<std::uint32_t>>;
  std::map<Shape, CallProfile> profiles_;
  std::vector<std::unique_ptr<Call>> calls_;  // by collective
  std::vector<std::pair<std::uint32_t, std::uint64_t>> folded_;
};

}  // namespace weft::loose
