#pragma once

#include <functional>

#include "weft/cli/commands.h"
#include "weft/mpi/team.h"
#include "weft/plan/scenario.h"

/// How the processes that mpirun or srun started come to share one `weft run`.
namespace weft::cli {

/// Ends a process other than the root. It exits with success, because after a failure the launcher
/// would kill the root before that had printed its message.
struct Dismissed {};

/// The launcher's processes if they all have this command line, and otherwise this one alone.
mpi::Team& form_team(const CommonOptions& options);

/// Runs `step` on every process. If any meets bad input, the root throws that error and the others
/// throw Dismissed.
void together(mpi::Team& team, const std::function<void()>& step);

/// Throws on every process, as together() does, unless the team can run this scenario.
void check_shareable(mpi::Team& team, const plan::Scenario& scenario);

/// Ends the team. Only the root returns.
void dismiss_others(mpi::Team& team);

}  // namespace weft::cli
