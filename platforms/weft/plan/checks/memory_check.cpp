#include <fmt/format.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>

#include "weft/core/quantity.h"
#include "weft/core/text.h"
#include "weft/plan/checks/checks.h"
#include "weft/plan/checks/machine.h"
#include "weft/workload/collectives/methods.h"

namespace weft::plan {
namespace {

/// Measured on permutations.
struct Footprint {
  std::uint64_t port;  // with its sockets
  std::uint64_t host;  // with one NIC, a queue pair and its packets in flight
  std::uint64_t connection;
};
constexpr Footprint kCycle{4_KiB, 53_KiB, 4_KiB};
constexpr Footprint kLoose{512, 4_KiB, 512};
constexpr std::uint64_t kBytesPerCableOfGraph = 256;  // which every process holds whole
constexpr std::uint64_t kBytesOfProgram = 32_MiB;

std::uint64_t machine_memory(std::uint32_t processes_here) {
  std::uint64_t bytes = static_cast<std::uint64_t>(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGESIZE);
  for (const char* file :
       {"/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes"}) {
    std::uint64_t container_limit = 0;
    if (std::ifstream(file) >> container_limit) bytes = std::min(bytes, container_limit);
  }
  for (const auto resource : {RLIMIT_AS, RLIMIT_DATA}) {
    rlimit limit{};
    if (getrlimit(resource, &limit) == 0 && limit.rlim_cur < bytes / processes_here)
      bytes = limit.rlim_cur * processes_here;
  }
  return bytes;
}

}  // namespace

Processes& processes() {
  static Processes spread;
  return spread;
}

void check_memory(const scenario::Keys& keys, const Scenario& scenario, bool with_linear_tables) {
  const topology::Graph& graph = scenario.graph;
  const Footprint& each = scenario.is_loose() ? kLoose : kCycle;
  std::uint64_t addresses = 0;
  for (const topology::Node& host : graph.hosts) addresses += host.ports.size();
  const std::uint64_t tables =
      2 * graph.switches.size() * (graph.switches.size() + (with_linear_tables ? addresses : 0));
  const Processes spread = scenario.is_loose() ? Processes{} : processes();
  const std::uint64_t available = machine_memory(spread.here);
  const std::uint64_t whole =
      kBytesOfProgram + tables + graph.cables.size() * kBytesPerCableOfGraph;
  Uint128 split = 0;
  const auto add = [&](Uint128 bytes, std::string_view key, std::string_view what) {
    split += bytes;
    const Uint128 needed = (whole + split / spread.all) * spread.here;
    if (needed <= available) return;
    keys.fail(key, fmt::format("{} needs about {} of memory, and this machine has {}", what,
                               readable_size(static_cast<std::uint64_t>(
                                   std::min<Uint128>(needed, ~std::uint64_t{0}))),
                               readable_size(available)));
  };
  if (!scenario.is_loose())
    add(Uint128{2} * scenario.place_in_server.size() * scenario.settings.server.links * each.port,
        "server.fabric", "the scale-up fabric");
  add(2 * graph.cables.size() * each.port + graph.hosts.size() * each.host + tables,
      "topology.hosts", "the platform");
  std::uint64_t widest = 0;
  Uint128 buffers = 0;
  const bool has_payload = scenario.settings.nic.carries_payload && !scenario.is_loose();
  for (const workload::Collective& job : scenario.workload.collectives) {
    if (job.kind->output == workload::Data::PartFromEach)
      widest = std::max<std::uint64_t>(widest, job.ranks());
    if (has_payload) buffers += Uint128{method_of(job).footprint(job)} * job.ranks();
  }
  add(Uint128{widest} * widest * each.connection, "workload.kind",
      "an all-to-all of " + count_of(widest, "rank"));
  add(buffers, "workload.size", "with sim.payload on, the run");
}

}  // namespace weft::plan
