#pragma once

#include <functional>

#include "weft/cli/commands.h"
#include "weft/input/option.h"
#include "weft/mpi/team.h"
#include "weft/plan/scenario.h"

namespace weft::cli {

/// Throws InputError for an unknown type or operation, or a pair that does not go together.
Reduction reduction_of(const ArithmeticOptions& options);

void print_warnings(const std::vector<std::string>& warnings);
void print_problems(const std::vector<std::string>& problems);

/// Writes to standard output. Throws InputError if that fails, as on a full disk.
void print(std::string_view text);

// How the processes that mpirun or srun started come to share one `weft run`.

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
