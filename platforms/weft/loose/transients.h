#pragma once

#include <functional>
#include <map>

#include "weft/core/random.h"
#include "weft/loose/mover.h"
#include "weft/plan/scenario.h"

namespace weft::loose {

/// Runs a scenario's flows in the cycle models. Gives each one's time, or nothing if any failed.
using TimeFlows = std::function<std::vector<Time>(const plan::Scenario&)>;

/// What queues, congestion control, windows and loss add to the time of bursts that share a link
/// fairly. Each shape of congestion is simulated once, on a fabric of just the flows that meet
/// there.
class Transients {
 public:
  Transients(const plan::Scenario& scenario, bool is_sprayed, TimeFlows time_flows);

  /// Absent if the message needs no sample.
  std::optional<Time> delay(const Route& route, const Service& service, bool takes_slowest);

  /// What a connection loses in all to an outage that has just ended.
  Time delay(const Route& route, const Outage& outage, Time now);

  std::uint64_t samples() const { return known_.size(); }
  std::uint64_t packets() const { return packets_; }

  /// Why some sample's flows did not finish, if so.
  const std::string& failure() const { return failure_; }

 private:
  struct Shape {
    std::uint32_t flows = 1;
    std::uint32_t paths = 1;  ///< between two leaves; 0 if the flows meet at one host
    std::uint64_t bits_a_second = 0;
    Time latency{0};
    double loss = 0;
    std::uint64_t bytes = 0;
    Time outage{0};  ///< of its first path, soon after the start

    auto operator<=>(const Shape&) const = default;
  };

  static Shape shape_of(const Route::Cables& cables);
  static void add_outage(plan::Scenario& sample, const Shape& shape);

  /// How much longer each flow took than as bursts, as a share, in rising order.
  const std::vector<double>& stretches(const Shape& shape);
  plan::Scenario scenario_of(const Shape& shape) const;

  const plan::Scenario& scenario_;
  bool is_sprayed_;
  TimeFlows time_flows_;
  RandomStream random_;
  std::map<Shape, std::vector<double>> known_;
  std::uint64_t packets_ = 0;
  std::string failure_;
};

}  // namespace weft::loose
