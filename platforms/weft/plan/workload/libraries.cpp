#include <fmt/format.h>

#include "weft/core/error.h"
#include "weft/core/quantity.h"
#include "weft/plan/network/network.h"
#include "weft/plan/workload/mpi_planner.h"
#include "weft/plan/workload/nccl_planner.h"
#include "weft/plan/workload/workload.h"
#include "weft/scenario/calibration_file.h"

namespace weft::plan {
namespace {

using workload::Collective;
using workload::Library;

constexpr std::string_view kLibrary = "workload.library";

/// What the scenario asks of a collective that Weft can do only without a library, if anything.
std::string beyond_nccl(const Resolver& resolver, const Collective& coll) {
  for (const char* key : {"workload.chunk", "workload.chunks_in_flight"}) {
    if (resolver.given(key)) return fmt::format("NCCL has no {}", key);
  }
  if (!coll.kind->runs_by(coll.algorithm) || NcclPlanner::has(*coll.algorithm, *coll.kind))
    return {};
  return fmt::format("NCCL has no {} {}", coll.algorithm->name, coll.kind->name);
}

void assign_libraries(Resolver& resolver) {
  std::vector<Collective>& colls = resolver.scenario.workload.collectives;
  Library& wanted = resolver.settings.software.library;
  const bool is_given = resolver.given(kLibrary);
  std::set<Library> used;
  std::set<std::string> warned;
  for (std::size_t index = 0; index < colls.size(); ++index) {
    Collective& coll = colls[index];
    if (coll.custom) continue;  // a schedule that is already expanded
    coll.library = wanted;
    const std::string lack = is_given ? "" : beyond_nccl(resolver, coll);
    if (!lack.empty()) {
      coll.library = Library::None;
      const std::string text = message_at(
          resolver.collective_places[index],
          "{}, so software takes no time here; to say so, set workload.library: none", lack);
      if (warned.insert(text).second) resolver.scenario.warnings.push_back(text);
    }
    if (coll.library != Library::Nccl && coll.algorithm->needs_nccl)
      throw InputError(resolver.collective_places[index],
                       "algorithm: {} needs workload.library: nccl", coll.algorithm->name);
    if (coll.library != Library::Mpi && coll.algorithm->needs_mpi)
      throw InputError(resolver.collective_places[index],
                       "algorithm: {} needs workload.library: mpi", coll.algorithm->name);
    used.insert(coll.library);
  }
  if (used.size() == 1) return resolver.derive(kLibrary, wanted, *used.begin());
  if (used.empty() && wanted != Library::None)
    return resolver.exclude({kLibrary}, "workload.kind", "where no collective is called");
  resolver.omit(kLibrary);
}

void resolve_nccl_keys(Resolver& resolver) {
  scenario::Settings& settings = resolver.settings;
  libraries::nccl::Config& config = settings.software.nccl;
  if (resolver.given("workload.channels") && !resolver.given("workload.nccl.channels")) {
    if (settings.workload.channels > 64) resolver.fail("workload.channels", "NCCL has at most 64");
    config.channels = settings.workload.channels;
  } else if (resolver.given("workload.channels")) {
    resolver.exclude({"workload.channels"}, "workload.nccl.channels",
                     "beside workload.nccl.channels");
  }
  if (!resolver.given("workload.nccl.channels")) resolver.omit("workload.nccl.channels");

  const bool has_rdma = !resolver.scenario.transport().runs_on_cores;
  const bool is_staged = settings.host.has_pcie() && !settings.driver.staging.is_direct;
  constexpr std::string_view kGpuDirect = "workload.nccl.gpudirect";
  if (is_staged) {
    resolver.exclude({kGpuDirect}, "host.gpudirect",
                     "while the driver stages data (host.gpudirect)");
    config.gpudirect = true;
  } else if (resolver.given(kGpuDirect) && config.gpudirect && !has_rdma) {
    resolver.exclude({kGpuDirect}, "fabric", "without RDMA");
    config.gpudirect = false;
  } else if (!resolver.given(kGpuDirect)) {
    resolver.omit(kGpuDirect);  // it follows the fabric
    config.gpudirect = has_rdma;
  }
  if (config.graph)
    resolver.exclude({"workload.nccl.gpus_per_thread"}, "workload.nccl.graph", "in a CUDA graph");
}

void exclude_unused_rates(Resolver& resolver) {
  Parameters rates;
  resolver.settings.software.rates.declare(rates);
  for (const Parameter& rate : rates.all()) {
    if (!resolver.used_gpu_keys.contains(rate.key))
      resolver.exclude({rate.key}, "workload.kind", "where no model's operators are timed by it");
  }
}

void resolve_calibration(Resolver& resolver, bool has_gpu) {
  constexpr std::string_view kKey = scenario::kCalibrationKey;
  if (!has_gpu) return resolver.set_aside(kKey, "NCCL does not run");
  resolver.omit(kKey);
  if (!resolver.given(kKey)) return;
  if (resolver.gives_every_key())
    resolver.warn(kKey, "the constants that this resolved scenario lists override the calibration");
  resolver.scenario.notes.push_back(
      fmt::format("the {} is calibrated by {}", resolver.settings.software.gpu.chip,
                  printable(resolver.document.find(kKey)->value.text)));
}

}  // namespace

void require_nic_in_each_server(const Scenario& scenario, const Collective& coll) {
  const workload::Layout& layout = coll.layout;
  const auto has_nic = [&](std::uint32_t rank) { return scenario.has_nic(coll.hosts[rank]); };
  for (std::uint32_t server = 0; server < layout.groups() && layout.groups() > 1; ++server) {
    const auto ranks =
        std::span(layout.ranks).subspan(layout.starts[server], layout.length(server));
    if (std::ranges::any_of(ranks, has_nic)) continue;
    throw ConfigError(
        fmt::format("host {} has no NIC (server.nics), nor has any other rank of the {} in its "
                    "server; Weft lends a NIC only within a collective",
                    coll.hosts[ranks.front()], coll.kind->name));
  }
}

void resolve_libraries(Resolver& resolver) {
  assign_libraries(resolver);
  const Scenario& scenario = resolver.scenario;
  const auto runs_nccl = [](const Collective& coll) { return coll.library == Library::Nccl; };
  const bool has_nccl = std::ranges::any_of(scenario.workload.collectives, runs_nccl);
  const bool has_servers = !scenario.graph.scale_up.server_of_host.empty();
  const std::string_view decider = resolver.given(kLibrary) ? kLibrary : "workload.kind";
  const auto runs_mpi = [](const Collective& coll) { return coll.library == Library::Mpi; };
  const bool has_mpi = std::ranges::any_of(scenario.workload.collectives, runs_mpi);
  has_mpi ? resolve_mpi_keys(resolver)
          : resolver.exclude({"workload.mpi.", "cpu.mpi."}, decider, "where MPI does not run");

  const bool names_gpu = resolver.given("gpu.chip") || resolver.given(scenario::kCalibrationKey);
  const bool has_gpu = has_nccl || resolver.has_models || (has_servers && !has_mpi && names_gpu);
  resolve_calibration(resolver, has_gpu);
  if (!has_mpi || !scenario.workload.jobs.empty()) resolve_scale_up_links(resolver, has_gpu);
  resolve_scale_up_fabric(resolver);
  exclude_unused_rates(resolver);
  if (!has_gpu) {
    resolver.set_aside("gpu.chip", has_mpi ? "MPI runs on the CPUs"
                                           : "no library runs, and no GPUs share a server");
  }
  if (has_nccl) {
    if (scenario::preset(scenario::PresetKind::Gpu, resolver.settings.software.gpu.chip)
            .find("gpu.warp_multimem_rate") == nullptr)
      resolver.exclude({"gpu.warp_multimem_rate"}, "gpu.chip", "where NVSwitch does not reduce");
    return resolve_nccl_keys(resolver);
  }
  resolver.exclude({"workload.nccl.", "cpu.enqueue_time", "cpu.proxy_", "cpu.flag_rate",
                    "gpu.kernel_time", "gpu.memory_wait", "gpu.ll128_", "gpu.simple_step",
                    "gpu.fence_time", "gpu.host_fence_time", "gpu.warp_"},
                   decider, "where NCCL does not run");
}

}  // namespace weft::plan
