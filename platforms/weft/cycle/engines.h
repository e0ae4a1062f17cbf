#pragma once

#include "weft/cosim/recording.h"
#include "weft/plan/workload/engine_sites.h"
#include "weft/reduce/engine.h"
#include "weft/runtime/run_options.h"

namespace weft::cycle {

/// Where one engine's traffic goes.
struct Recorder {
  plan::EngineSite site;
  std::ostream& out;
  std::optional<RecordingWriter> writer;  ///< from when the engine is built
};

/// Makes the reduction engines of a run.
class Engines {
 public:
  Engines(const plan::Scenario& scenario, runtime::RunOptions options);

  /// For the engine of a switch that scenario.trees[tree] is the first to use.
  EngineFactory factory(std::uint32_t switch_index, std::uint32_t tree);

  /// When and why an engine called sc_stop(), if one did.
  using Stop = std::pair<Time, std::string>;
  const std::optional<Stop>& failure() const { return failure_; }

 private:
  EngineFactory plain_factory(const std::string& switch_name, std::uint32_t tree);
  void fail(const std::string& switch_name, std::uint32_t tree, const std::string& cause);

  const plan::Scenario& scenario_;
  runtime::RunOptions options_;
  std::optional<Stop> failure_;
};

}  // namespace weft::cycle
