#pragma once

#include "weft/mpi/team.h"

/// The one place that knows of MPI, which a build may lack.
namespace weft::mpi {

/// Starts MPI, once in a process. Null in a build without it.
Team* join_mpi();

/// Counts the processes of the team that join_mpi() returned.
std::uint32_t processes_on_this_machine();

/// Every process calls this after the team's last operation. Does nothing without a team.
void leave_mpi();

/// Ends every process, if any could still be waiting for this one.
void abort_mpi(int status);

}  // namespace weft::mpi
