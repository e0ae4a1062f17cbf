#include <fmt/format.h>

#include "weft/cli/common.h"
#include "weft/cli/simulation.h"
#include "weft/core/quantity.h"
#include "weft/launch/launcher.h"

namespace weft::cli {

int launch(const std::string& file, const CommonOptions& options, const ProbeOptions& probes,
           const LaunchOptions& programs) {
  constexpr std::size_t kMaxRanks = 256;
  const plan::Scenario scenario = load_scenario(file, options, true);
  const std::size_t ranks = programs.commands.size();
  if (ranks > scenario.hosts())
    throw InputError({"--rank"}, fmt::format("there are {} ranks, and the scenario has {}", ranks,
                                             count_of(scenario.hosts(), "host")));
  if (ranks > kMaxRanks)
    throw InputError({"--rank"}, fmt::format("at most {} ranks can run", kMaxRanks));
  return simulate_and_report(
      scenario, options, probes, mpi::Team::alone(), [&](runtime::RunOptions run_options) {
        return launch::run_programs(
            scenario,
            {programs.commands, options.json, std::chrono::seconds(programs.stall_timeout_s)},
            std::move(run_options));
      });
}

}  // namespace weft::cli
