#include "weft/plan/workload/nccl_planner.h"

#include <fmt/format.h>

#include "weft/plan/workload/workload.h"
#include "weft/workload/libraries/nccl/method.h"

namespace weft::plan {
namespace {

namespace nccl = libraries::nccl;
using workload::Collective;

std::string_view name_of(nccl::Algorithm algorithm) {
  return nccl::kAlgorithmNames[static_cast<std::size_t>(algorithm)];
}

/// NCCL's algorithms that a value of workload.algorithm stands for.
std::vector<nccl::Algorithm> meant_by(const workload::Algorithm& asked,
                                      const workload::CollectiveKind& kind) {
  using enum nccl::Algorithm;
  // Ring is also what a user may say of an all-to-all.
  const bool is_open =
      &asked == workload::kAuto || (&asked == workload::kRing && !has_algorithm(Ring, kind));
  std::vector<nccl::Algorithm> all;
  for (const nccl::Algorithm algorithm :
       {Tree, Ring, CollNetDirect, CollNetChain, Nvls, NvlsTree, Pat, SendReceive}) {
    const bool is_sharp =
        algorithm == CollNetDirect || algorithm == CollNetChain || algorithm == Nvls;
    if (has_algorithm(algorithm, kind) &&
        (is_open || asked.name == name_of(algorithm) || (&asked == workload::kSharp && is_sharp)))
      all.push_back(algorithm);
  }
  return all;
}

/// From the proxy's post until the data is in the other GPU's memory, less the NICs and the fabric.
/// A host with PCIe takes this time by itself, apart from what loose timing leaves out.
Time pcie_time_left_out(const Scenario& scenario, Time round_trip) {
  const scenario::HostSettings& host = scenario.settings.host;
  const Time doorbell_and_wqe = host.post_time + host.pcie.latency + round_trip;
  if (host.has_pcie()) return scenario.is_loose() ? doorbell_and_wqe : 0_ps;
  const Time memory = host.memory_time_left_out();
  return doorbell_and_wqe + (2 * host.pcie.latency + memory) + (host.pcie.latency + memory);
}

}  // namespace

NcclPlanner::NcclPlanner(const Scenario& scenario) : scenario_(scenario) {
  const scenario::Settings& settings = scenario.settings;
  const scenario::Preset& gpu =
      scenario::preset(scenario::PresetKind::Gpu, settings.software.gpu.chip);
  const ScaleUpConfig& link = settings.server.link;
  const bool has_servers = !scenario.graph.scale_up.server_of_host.empty();
  const Time round_trip =
      2 * settings.host.pcie.latency + scenario::HostSettings::kUsualMemoryLatency;
  system_ = {
      .config = settings.software.nccl,
      .gpu = settings.software.gpu,
      .cpu = settings.software.cpu,
      .architecture = static_cast<nccl::Architecture>(
          std::ranges::find(nccl::kArchitectureNames, gpu.figure("architecture").value) -
          nccl::kArchitectureNames),
      .nvlink_share = !has_servers
                          ? 1
                          : static_cast<double>(link.rate.bits_per_second) /
                                static_cast<double>(
                                    parse_rate(gpu.figure("server.rate").value).bits_per_second),
      // A load has a request as well as a response, each with a header.
      .multimem_bytes = (link.packet + 2.0 * link.header) / (link.packet + link.header),
      .pcie_time = pcie_time_left_out(scenario, round_trip),
      .pcie_round_trip = round_trip,
      .is_mesh = link.mesh_links > 0,
      .switch_reduces = settings.server.reduces,
      .has_ll128 = settings.software.nccl.gpudirect &&
                   (settings.driver.staging.is_direct || !settings.host.has_pcie())};
  if (!system_.config.gpudirect) system_.host_link = settings.host.pcie_goodput(4_KiB);
}

bool NcclPlanner::has(const workload::Algorithm& asked, const workload::CollectiveKind& kind) {
  return !meant_by(asked, kind).empty();
}

const std::shared_ptr<const nccl::Communicator>& NcclPlanner::communicator(const Collective& coll) {
  const workload::Layout& layout = coll.layout;
  std::vector<bool> has_nic;
  Rate rate{1};
  for (const std::uint32_t host : coll.hosts) {
    has_nic.push_back(scenario_.has_nic(host));
    rate = std::max(rate, scenario_.rate_of(scenario_.graph.hosts[host]));
  }
  Numbers shape{rate.bits_per_second, layout.ranks.size()};
  for (const std::uint32_t rank : layout.ranks)
    shape.push_back(std::uint64_t{2} * rank + (has_nic[rank] ? 1 : 0));
  shape.insert(shape.end(), layout.starts.begin(), layout.starts.end());
  std::shared_ptr<const Communicator>& known = communicators_[shape];
  if (known) return known;

  require_nic_in_each_server(scenario_, coll);
  nccl::System system = system_;
  system.nic_rate = rate;
  return known = std::make_shared<const Communicator>(system, layout, has_nic);
}

std::string NcclPlanner::obstacle(const Collective& coll) {
  const std::vector<nccl::Algorithm> all = meant_by(*coll.algorithm, *coll.kind);
  if (all.empty()) return fmt::format("NCCL has no {} {}", coll.algorithm->name, coll.kind->name);
  if (coll.ranks() == 1 || !candidates(coll, true).empty()) return {};
  return nccl::obstacle(
      coll.algorithm == workload::kSharp ? nccl::Algorithm::CollNetChain : all.front(),
      *communicator(coll), coll);
}

std::vector<nccl::Algorithm> NcclPlanner::candidates(const Collective& coll, bool may_offload) {
  const Communicator& comm = *communicator(coll);
  const bool is_open = coll.algorithm == workload::kAuto;
  std::vector<nccl::Algorithm> all =
      meant_by(coll.ranks() == 1 ? *workload::kRing : *coll.algorithm, *coll.kind);
  std::erase_if(all, [&](nccl::Algorithm algorithm) {
    const bool is_barred = uses_sharp(algorithm, comm)
                               ? !may_offload || (is_open && !system_.config.collnet)
                               : coll.algorithm == workload::kSharp && coll.ranks() > 1;
    return is_barred || !nccl::obstacle(algorithm, comm, coll).empty();
  });
  return all;
}

NcclPlanner::Choice NcclPlanner::choose(const Collective& coll, bool may_offload) {
  return tune(candidates(coll, may_offload), *communicator(coll), coll);
}

std::vector<Collective> NcclPlanner::requests(const Collective& coll, const Choice& choice) {
  const Communicator& comm = *communicator(coll);
  if (!uses_sharp(choice.algorithm, comm)) return {};
  const std::uint32_t rails =
      choice.algorithm == nccl::Algorithm::Nvls ? comm.nvls_heads : comm.rails();
  const std::uint32_t parts =
      choice.channels * (choice.algorithm == nccl::Algorithm::CollNetChain ? 1 : rails);
  const std::uint64_t message = std::min(choice.chunk, ceil_div(nccl::bytes_of(coll), parts));
  std::vector<Collective> all(rails, {workload::kAllReduce,
                                      workload::kSharp,
                                      coll.reduction,
                                      message,
                                      {},
                                      0,
                                      coll.job,
                                      coll.family});
  for (std::uint32_t rail = 0; rail < rails; ++rail) {
    for (std::uint32_t node = 0; node < comm.nodes(); ++node)
      all[rail].hosts.push_back(coll.hosts[comm.head(node, rail)]);
  }
  return all;
}

void NcclPlanner::lower(Collective& coll, const Choice& choice) {
  const std::shared_ptr<const Communicator>& comm = communicator(coll);
  Numbers shape{static_cast<std::uint64_t>(coll.kind - workload::kCollectives),
                nccl::bytes_of(coll),
                coll.root,
                static_cast<std::uint64_t>(choice.algorithm),
                static_cast<std::uint64_t>(choice.protocol),
                coll.from_experts ? 1U : 0U};
  shape.insert(shape.end(), coll.shares.begin(), coll.shares.end());
  std::shared_ptr<const workload::Method>& method = methods_[{comm.get(), shape}];
  if (!method) method = nccl::make_method(comm, coll, choice);
  coll.custom = method;
  coll.variant = name_of(choice.algorithm);
  if (coll.algorithm != workload::kSharp || coll.offloads.empty())
    coll.algorithm = find_row(workload::kAlgorithms, coll.variant);
  coll.protocol = nccl::kProtocolNames[static_cast<std::size_t>(choice.protocol)];
  if (choice.algorithm == nccl::Algorithm::SendReceive && comm->nodes() > 1)
    coll.protocol = "simple";
  coll.channels = choice.channels;
  coll.chunk_bytes = choice.chunk;
  coll.enqueue_time =
      system_.config.graph ? 0_ps : system_.config.gpus_per_thread * system_.cpu.enqueue_time;
  coll.kernel_time = system_.gpu.kernel_time;
  if (choice.protocol == nccl::Protocol::Ll128) coll.kernel_time += system_.gpu.ll128_setup;
}

}  // namespace weft::plan
