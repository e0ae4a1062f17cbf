#pragma once

#include "weft/cycle/platform.h"

namespace weft::cycle {

/// Makes a Recording by reading the platform while it is stopped, so that it costs the chips
/// nothing. At its limit of steps it merges them in pairs, and doubles the step. Each process
/// samples its own ports, and the root gets the recording.
class Sampler {
 public:
  Sampler(Platform& platform, bool keeps_spans);

  /// When it must next read the platform; kNever once the workload is done.
  Time next() const;
  void read(Time now);

  /// Once the run has ended.
  results::Recording report(const results::Results& results);

 private:
  struct PortStep {
    float busy_ns = 0;
    float stalled_ns = 0;
    float queue_bytes = 0;
  };

  /// What happened in one step.
  struct Step {
    std::vector<double> counts;  // the fabric's, and then the bytes of each flow that is followed
    std::vector<PortStep> ports;

    void absorb(const Step& later);
  };

  Step take_step(Time now);
  std::vector<double> read_counts();
  void add_loads(results::Recording& recording);
  void add_ports(results::Recording& recording);

  Platform& platform_;
  std::size_t max_steps_;
  Time step_;
  bool is_done_ = false;
  std::vector<Step> steps_;
  std::vector<std::uint32_t> flows_;
  std::vector<std::uint64_t> flow_bytes_;
  std::vector<double> counts_;
  std::vector<std::size_t> ports_;                 // this process's, by their places among all
  std::vector<std::pair<Time, Time>> port_times_;  // busy and stalled
};

}  // namespace weft::cycle
