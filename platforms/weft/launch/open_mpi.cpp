#include "weft/launch/open_mpi.h"

#include <fmt/format.h>

#include "weft/core/text.h"
#include "weft/launch/sandbox/host_files.h"

extern "C" const char weft_mpi_profiling_library[];
extern "C" const unsigned long weft_mpi_profiling_library_size;

namespace weft::launch::open_mpi {
namespace {

constexpr const char* kRankScript = WEFT_FOLDER "/rank";
constexpr const char* kRemoteShell = WEFT_FOLDER "/remote-shell";
constexpr const char* kProfilingLibrary = WEFT_FOLDER "/libweft_mpi.so";

}  // namespace

bool has_profiling_library() { return weft_mpi_profiling_library_size > 0; }

void add_files(HostFiles& files, const std::vector<std::string>& program, bool uses_sharp) {
  std::string& rank = files[kRankScript] = "#!/bin/sh\nexport WEFT_RANK=$OMPI_COMM_WORLD_RANK\n";
  if (uses_sharp) {
    files[kProfilingLibrary] = {weft_mpi_profiling_library, weft_mpi_profiling_library_size};
    rank += fmt::format("export LD_PRELOAD=\"$LD_PRELOAD {}\"\n", kProfilingLibrary);
  }
  rank += "exec " + shell_command(program) + "\n";
  files[kRemoteShell] =
      fmt::format("#!/bin/sh\nprintf '%s\\0' \"$*\" >{}\n", HostNamespaces::kRequestsFile);
}

void add_environment(Command& command) {
  // Release 4 reads the first of each pair of launcher's settings, and release 5 the second.
  constexpr std::pair<const char*, const char*> kSettings[] = {
      {"OMPI_ALLOW_RUN_AS_ROOT", "1"},
      {"OMPI_ALLOW_RUN_AS_ROOT_CONFIRM", "1"},
      {"OMPI_MCA_plm", "rsh"},
      {"PRTE_MCA_plm", "ssh"},
      {"OMPI_MCA_plm_rsh_agent", kRemoteShell},
      {"PRTE_MCA_plm_ssh_agent", kRemoteShell},
      {"OMPI_MCA_plm_rsh_no_tree_spawn", "1"},
      {"PRTE_MCA_plm_ssh_no_tree_spawn", "1"},
      {"OMPI_MCA_orte_leave_session_attached", "1"},
      {"PRTE_MCA_prte_leave_session_attached", "1"},
      {"OMPI_MCA_oob_tcp_if_include", "127.0.0.0/8"},
      {"PRTE_MCA_prte_if_include", "127.0.0.0/8"},
      {"OMPI_MCA_orte_tmpdir_base", "/dev/shm"},
      {"PRTE_MCA_prte_tmpdir_base", "/dev/shm"},
      // All data goes through UCX, which Open MPI otherwise takes only for NICs that it knows.
      {"OMPI_MCA_pml", "ucx"},
      {"OMPI_MCA_osc", "ucx"},
      {"OMPI_MCA_btl", "self"},
      {"OMPI_MCA_opal_common_ucx_tls", "any"},
      {"OMPI_MCA_opal_common_ucx_devices", "any"},
      // A host has none of the machine's devices, and looking for them is slow.
      {"HWLOC_PLUGINS_PATH", WEFT_FOLDER "/none"},
      {"HWLOC_COMPONENTS", "-pci,-x86,-linux:pci,-linux:io"}};
  for (const auto& [name, value] : kSettings) {
    if (std::getenv(name) == nullptr) command.environment[name] = value;
  }
}

std::vector<std::string> mpirun_words(std::uint32_t ranks) {
  std::string hosts = guest_name(0);
  for (std::uint32_t host = 1; host < ranks; ++host) hosts += "," + guest_name(host);
  return {"mpirun", "-n", std::to_string(ranks), "--host", hosts, "--bind-to", "none", kRankScript};
}

std::optional<std::pair<std::string, std::string>> take_request(std::string& requests) {
  const std::size_t end = requests.find('\0');
  if (end == std::string::npos) return std::nullopt;
  const std::string line = requests.substr(0, end);
  requests.erase(0, end + 1);
  const std::size_t space = std::min(line.find(' '), line.size());
  return std::pair(line.substr(0, space), line.substr(space));
}

}  // namespace weft::launch::open_mpi
