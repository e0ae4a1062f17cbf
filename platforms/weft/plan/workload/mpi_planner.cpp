#include "weft/plan/workload/mpi_planner.h"

#include <fmt/format.h>

#include "weft/core/quantity.h"
#include "weft/plan/workload/workload.h"
#include "weft/workload/libraries/mpi/algorithms.h"
#include "weft/workload/libraries/mpi/method.h"
#include "weft/workload/libraries/mpi/osu.h"

namespace weft::plan {
namespace {

namespace ompi = libraries::mpi;
using workload::Collective;

constexpr std::string_view kBenchmarkKey = "workload.mpi.benchmark";
constexpr Time kCacheLineTransfer = 200_ns;

/// A host with PCIe takes these times by itself, apart from the doorbell under loose timing.
ompi::PcieTimes pcie_times_left_out(const Scenario& scenario) {
  const scenario::HostSettings& host = scenario.settings.host;
  const Time crossing = host.pcie.latency;
  if (host.has_pcie())
    return scenario.is_loose() ? ompi::PcieTimes{crossing}
                               : ompi::PcieTimes{.posting = host.post_time};
  const std::uint32_t mtu = scenario.settings.nic.mtu;
  return {crossing, 2 * crossing + host.memory_time_left_out(), crossing, host.pcie_goodput(mtu),
          mtu};
}

/// A server's ranks are dealt to its NICs, each to the last one at or before it.
ompi::Communicator communicator_of(const Scenario& scenario, const Collective& coll,
                                   const ompi::System& system) {
  require_nic_in_each_server(scenario, coll);
  const workload::Layout& layout = coll.layout;
  ompi::Communicator comm{system, std::vector<ompi::Place>(coll.ranks())};
  std::vector<std::uint32_t> users(coll.ranks());
  const auto has_nic = [&](std::uint32_t rank) { return scenario.has_nic(coll.hosts[rank]); };
  for (std::uint32_t server = 0; server < layout.groups(); ++server) {
    const auto members =
        std::span(layout.ranks).subspan(layout.starts[server], layout.length(server));
    const auto first = std::ranges::find_if(members, has_nic);
    std::uint32_t nic = first != members.end() ? *first : members.front();
    for (const std::uint32_t rank : members) {
      if (has_nic(rank)) nic = rank;
      comm.places[rank] = {rank, server, layout.length(server), nic, users[nic]++};
    }
  }
  comm.slots = std::ranges::max(users);
  return comm;
}

void lower_on(const Scenario& scenario, const ompi::System& system, Collective& coll) {
  const ompi::Config& config = scenario.settings.software.mpi;
  const ompi::Choice choice = ompi::choose(coll, config.version);
  Collective steps{.kind = coll.kind,
                   .algorithm = choice.steps,
                   .reduction = coll.reduction,
                   .bytes = coll.bytes,
                   .hosts = workload::first_numbers(coll.ranks()),
                   .root = coll.root,
                   .shares = coll.shares,
                   .from_experts = coll.from_experts,
                   .layout = coll.layout,
                   .offloads = coll.offloads,
                   .chunk_bytes = choice.segment,
                   .chunks_in_flight = choice.in_flight};
  // The algorithms of `tuned` know only the ranks' numbers.
  if (coll.offloads.empty()) steps.layout = {steps.hosts, {0, coll.ranks()}};
  const bool is_iteration = is_point_to_point(config.benchmark);
  if (is_iteration) steps.custom = ompi::make_osu_iteration(config);
  arrange(steps, 1);

  coll.algorithm = choice.algorithm;
  coll.variant = !is_iteration                                  ? choice.variant
                 : config.benchmark == ompi::Benchmark::Latency ? "ping-pong"
                                                                : "window";
  const ompi::Protocol protocol = system.protocol_of(choice.largest_message);
  coll.protocol = coll.offloads.empty() || protocol == ompi::Protocol::Short
                      ? ompi::kProtocolNames[static_cast<std::size_t>(protocol)]
                      : "zero-copy";
  coll.kernel_time = is_iteration ? 0_ps : system.costs.call_time;
  if (!coll.offloads.empty()) coll.kernel_time += system.costs.sharp_time;
  if (config.benchmark != ompi::Benchmark::None) coll.timed_ranks = is_iteration ? 1 : coll.ranks();
  if (is_iteration) coll.messages = ompi::messages_timed(config);
  coll.custom = ompi::make_method(communicator_of(scenario, coll, system), std::move(steps));
}

void resolve_benchmark(Resolver& resolver) {
  ompi::Benchmark& benchmark = resolver.settings.software.mpi.benchmark;
  if (resolver.settings.workload.job.kind() != scenario::WorkloadKind::Collective) {
    resolver.exclude({kBenchmarkKey}, "workload.kind", "unless the workload is one collective");
    benchmark = ompi::Benchmark::None;
  }
  if (benchmark < ompi::Benchmark::Bandwidth)
    resolver.exclude({"workload.mpi.window"}, kBenchmarkKey, "outside a benchmark of bandwidth");
  if (benchmark == ompi::Benchmark::None) return;
  resolver.exclude({"workload.iterations"}, kBenchmarkKey, "to OSU, which times each call alone");
  Collective& coll = resolver.scenario.workload.collectives.front();
  coll.calls = coll.iterations = 1;
  if (!is_point_to_point(benchmark)) return;
  if (coll.kind->output != workload::Data::FromPrevious || coll.ranks() != 2) {
    resolver.fail(kBenchmarkKey,
                  fmt::format("this benchmark is a sendrecv on 2 ranks, and here is {} on {}; "
                              "workload.hosts picks two",
                              coll.kind->name, count_of(coll.ranks(), "rank")));
  }
  // OSU warms the NIC's caches up. The second call is the first to use the last one's addresses.
  if (resolver.settings.host.has_pcie()) coll.calls = 3;
  resolver.exclude({"cpu.mpi.call_time"}, kBenchmarkKey, "where no collective is called");
}

/// Ranks of one server meet in its memory. Only a job's own messages take its scale-up links.
void resolve_shared_memory(Resolver& resolver) {
  Scenario& scenario = resolver.scenario;
  const std::vector<std::uint32_t>& servers = scenario.graph.scale_up.server_of_host;
  if (servers.empty()) {
    return resolver.exclude({"cpu.mpi.fifo_time", "cpu.mpi.cma_time", "cpu.mpi.shared_copy_rate"},
                            "server.gpus", "with one rank to a server (server.gpus)");
  }
  resolver.derive("server.latency", resolver.settings.server.link.latency, kCacheLineTransfer);
  if (!scenario.workload.jobs.empty()) return;
  resolver.exclude({"server.rate", "server.packet", "server.header"}, "workload.library",
                   "under MPI, whose ranks share their server's memory");
  scenario.topology_summary +=
      fmt::format("; {}, whose ranks share memory",
                  count_of(std::set(servers.begin(), servers.end()).size(), "server"));
}

}  // namespace

void resolve_mpi_keys(Resolver& resolver) {
  constexpr std::string_view kDecider = "workload.library";
  if (resolver.scenario.transport().runs_on_cores) {
    resolver.fail(kDecider, fmt::format("MPI is modelled on RDMA, which {} does not have",
                                        resolver.settings.nic.transport));
  }
  resolver.exclude({"host.gpudirect", "host.staging_"}, kDecider,
                   "under MPI, whose buffers are in host memory");
  resolver.settings.driver.staging.is_direct = true;
  resolver.exclude({"workload.ring_order"}, kDecider, "under MPI, which follows the ranks' order");
  bool& offloads_tags = resolver.settings.software.mpi.offloads_tags;
  if (!resolver.scenario.transport().matches_tags) {
    resolver.exclude({"workload.mpi.tag_offload"}, "fabric", "where the NIC has no tagged sends");
    offloads_tags = false;
  } else if (!resolver.given("workload.mpi.tag_offload")) {
    resolver.omit("workload.mpi.tag_offload");  // it follows the fabric
    offloads_tags = true;
  }
  resolve_benchmark(resolver);
  resolve_shared_memory(resolver);

  const auto unless_any = [&](std::string_view key, std::string_view why, auto test) {
    if (std::ranges::none_of(resolver.scenario.workload.collectives, test))
      resolver.exclude({key}, "workload.algorithm", why);
  };
  // What asks for SHARP may fall back to MPI's choice.
  unless_any("workload.mpi.version", "unless MPI picks an all-reduce", [](const Collective& coll) {
    return coll.kind == workload::kAllReduce &&
           (coll.algorithm == workload::kAuto || coll.algorithm->is_in_network);
  });
  unless_any("cpu.mpi.sharp_time", "without SHARP",
             [](const Collective& coll) { return coll.algorithm->is_in_network; });
  unless_any("cpu.mpi.reduce_rate", "where nothing is reduced",
             [](const Collective& coll) { return coll.kind->reduces; });
}

std::string mpi_obstacle(const Scenario& scenario, const Collective& coll) {
  if (!ompi::has_algorithm(*coll.algorithm, *coll.kind))
    return fmt::format("Weft's MPI has no {} {}", coll.algorithm->name, coll.kind->name);
  if (!coll.algorithm->is_in_network) return {};
  if (coll.ranks() > 1 && coll.layout.groups() == 1) return "its ranks share one server";
  const auto has_nic = [&](std::uint32_t host) { return scenario.has_nic(host); };
  return std::ranges::all_of(coll.hosts, has_nic)
             ? ""
             : "under MPI, Weft's SHARP needs a NIC for every rank (server.nics)";
}

void lower_to_mpi(const Scenario& scenario, Collective& coll) {
  const scenario::Settings& settings = scenario.settings;
  lower_on(scenario,
           {settings.software.mpi, settings.software.mpi_costs, pcie_times_left_out(scenario),
            settings.server.link.latency},
           coll);
}

Collective without_mpi_costs(const Scenario& scenario, Collective coll) {
  constexpr std::uint64_t kUnlimited = std::uint64_t{1} << 62;
  ompi::System system{.config = {.segment_size = kUnlimited, .rendezvous_threshold = kUnlimited},
                      .server_latency = scenario.settings.server.link.latency};
  ompi::Costs& costs = system.costs;
  costs.call_time = costs.send_time = costs.receive_time = costs.fifo_time = costs.sharp_time =
      coll.message_overhead = 0_ps;
  costs.copy_rate = costs.shared_copy_rate = costs.reduce_rate = costs.memory_rate = {kUnlimited};
  lower_on(scenario, system, coll);
  return coll;
}

}  // namespace weft::plan
