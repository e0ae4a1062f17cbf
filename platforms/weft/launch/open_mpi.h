#pragma once

#include <optional>

#include "weft/launch/sandbox/namespaces.h"

/// Open MPI's own mpirun runs on host 0, and starts a daemon on each other host as it would by ssh.
namespace weft::launch::open_mpi {

bool has_profiling_library();

/// The scripts that start a rank and a daemon.
void add_files(HostFiles& files, const std::vector<std::string>& program, bool uses_sharp);

/// Sets what every process of the job needs, unless the user has.
void add_environment(Command& command);

std::vector<std::string> mpirun_words(std::uint32_t ranks);

/// Takes the next whole request for a daemon off what host 0 has written: its host, and its shell
/// command.
std::optional<std::pair<std::string, std::string>> take_request(std::string& requests);

}  // namespace weft::launch::open_mpi
