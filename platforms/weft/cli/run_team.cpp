#include <fmt/format.h>

#include <boost/json/serialize.hpp>

#include "weft/cli/common.h"
#include "weft/core/error.h"
#include "weft/mpi/mpi.h"
#include "weft/mpi/share.h"
#include "weft/plan/checks/machine.h"
#include "weft/results/json.h"

namespace weft::cli {
namespace {

/// A digest of the keys, and of the topology and workload that their files gave.
std::uint64_t digest_of(const plan::Scenario& scenario) {
  Seed digest = Seed{} / serialize(results::config_json(scenario)) / scenario.workload_summary;
  for (const topology::Cable& cable : scenario.graph.cables) {
    digest = digest / cable.a.node / cable.b.node / scenario.rate_of(cable).bits_per_second /
             static_cast<std::uint64_t>(scenario.latency_of(cable).count());
  }
  for (const workload::Flow& flow : scenario.workload.flows) {
    digest = digest / flow.source / flow.destination / flow.bytes /
             static_cast<std::uint64_t>(flow.start.count());
  }
  for (const workload::Collective& job : scenario.workload.collectives)
    digest = digest / job.bytes / job.ranks() / job.calls;
  return digest.value;
}

}  // namespace

mpi::Team& form_team(const CommonOptions& options) {
  const mpi::Launch launch = mpi::find_launch();
  if (launch.size == 1) return mpi::Team::alone();
  mpi::Team* const team = mpi::join_mpi();
  if (team == nullptr) {
    print_warnings({"this weft was built without MPI, so each process runs the whole scenario"});
    return mpi::Team::alone();
  }
  if (team->size() != launch.size) {
    throw InputError({"MPI"}, fmt::format("{} processes were started, but Open MPI sees {}; use "
                                          "its mpirun, or srun --mpi=pmix",
                                          launch.size, team->size()));
  }
  const std::vector<std::string> arguments(options.command.begin() + 1, options.command.end());
  if (mpi::any(*team, mpi::broadcast(*team, arguments) != arguments)) {
    mpi::leave_mpi();
    return mpi::Team::alone();
  }
  plan::processes() = {team->size(), mpi::processes_on_this_machine()};
  return *team;
}

void together(mpi::Team& team, const std::function<void()>& step) {
  if (team.size() == 1) return step();
  std::string error;
  try {
    step();
  } catch (const InputError& refusal) {
    error = refusal.what();
  } catch (const ConfigError& refusal) {
    error = refusal.what();
  }
  const std::vector<std::string> errors = mpi::all_gather(team, error);
  const auto first = std::ranges::find_if_not(errors, &std::string::empty);
  if (first == errors.end()) return;
  dismiss_others(team);
  throw ConfigError(first == errors.begin()
                        ? *first
                        : fmt::format("on process {}: {}", first - errors.begin(), *first));
}

void check_shareable(mpi::Team& team, const plan::Scenario& scenario) {
  if (team.size() == 1) return;
  const std::uint64_t own = digest_of(scenario);
  const std::uint64_t roots = mpi::broadcast(team, own);
  together(team, [&] {
    if (own != roots)
      throw InputError({scenario.name}, "it, or a file that it names, differs from process 0's");
    if (scenario.settings.sim.check_links && !scenario.is_loose()) {
      throw InputError({scenario.name},
                       "sim.check_links watches both ends of each cable, and so needs one process");
    }
  });
}

void dismiss_others(mpi::Team& team) {
  if (team.size() > 1) mpi::leave_mpi();
  if (!team.is_root()) throw Dismissed{};
}

}  // namespace weft::cli
