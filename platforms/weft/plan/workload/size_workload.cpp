#include <algorithm>
#include <bit>

#include "weft/plan/workload/alone.h"
#include "weft/plan/workload/mpi_planner.h"
#include "weft/plan/workload/workload.h"
#include "weft/workload/collectives/methods.h"
#include "weft/workload/collectives/slicing.h"
#include "weft/workload/programs.h"

namespace weft::plan {
namespace {

using workload::Collective;

void add_fallbacks(Resolver& resolver) {
  std::vector<Collective>& colls = resolver.scenario.workload.collectives;
  for (std::size_t index = 0, count = colls.size(); index < count; ++index) {
    if (resolver.scenario.tree_lost_at(colls[index]) == kNever) continue;
    colls[index].fallback = colls.size();
    colls.push_back(fallback_for(resolver, colls[index]));
    resolver.collective_places.push_back(Location(resolver.collective_places[index]));
  }
}

// Chunks are whole packets, and every channel gets the same number of them.
std::uint64_t default_chunk(const Collective& coll, std::uint64_t mtu) {
  std::uint64_t part =
      coll.bytes / (coll.kind->output == workload::Data::FromPrevious ? 1 : coll.ranks());
  std::uint64_t wanted = part;
  if (const workload::Pattern* const pattern = pattern_of(coll)) {
    const workload::Shape shape = pattern->shape(coll);
    part = coll.part(0, shape.parts).bytes;
    wanted = pattern->chunk(coll, shape);
  }
  wanted = std::clamp<std::uint64_t>(wanted, 1, 512_KiB);
  if (coll.channels > 1 && part > 0)
    wanted = ceil_div(part, ceil_div(part, wanted * coll.channels) * coll.channels);
  const std::uint64_t element = size_of(coll.reduction.type);
  return std::max(ceil_div(wanted, mtu) * mtu / element, std::uint64_t{1}) * element;
}

std::uint64_t default_in_flight(const Scenario& scenario, const Collective& coll) {
  const Scale& scale = scenario.scale;
  const std::uint64_t ports = scenario.graph.hosts[coll.hosts.front()].ports.size();
  const std::uint64_t in_four_trips =
      ports * scale.fastest.bytes_in(4 * scale.round_trip) / coll.chunk_bytes;
  const std::uint64_t hops = pattern_of(coll) != nullptr ? workload::Slicing(coll).shape.hops : 1;
  const std::uint64_t chunks =
      hops > 1 ? hops * coll.channels * (2 + in_four_trips / 8)
               : std::max<std::uint64_t>(in_four_trips, std::uint64_t{4} * coll.channels);
  return std::clamp<std::uint64_t>(chunks, 32, 1U << 20);
}

void size_chunks(Resolver& resolver) {
  scenario::WorkloadSettings& wanted = resolver.settings.workload;
  std::vector<Collective>& colls = resolver.scenario.workload.collectives;
  for (Collective& coll : colls) {
    coll.message_overhead = wanted.message_overhead;
    if (coll.library != workload::Library::None) continue;
    coll.chunk_bytes = resolver.given("workload.chunk")
                           ? wanted.chunk
                           : default_chunk(coll, resolver.settings.nic.mtu);
    if (coll.chunk_bytes % size_of(coll.reduction.type) != 0)
      resolver.fail("workload.chunk", "must be whole elements");
    coll.chunks_in_flight =
        resolver.given("workload.chunks_in_flight")
            ? wanted.chunks_in_flight
            : static_cast<std::uint32_t>(default_in_flight(resolver.scenario, coll));
  }
  if (colls.size() == 1 && colls.front().library == workload::Library::None) {
    const Collective& coll = colls.front();
    resolver.derive("workload.chunk", wanted.chunk, coll.chunk_bytes);
    resolver.derive("workload.chunks_in_flight", wanted.chunks_in_flight, coll.chunks_in_flight);
    return resolver.derive("workload.channels", wanted.channels,
                           coll.channels / (coll.algorithm->is_double_tree ? 2 : 1));
  }
  // Each collective derives its own.
  for (const char* key : {"workload.chunk", "workload.chunks_in_flight", "workload.channels"}) {
    if (!resolver.given(key)) resolver.omit(key);
  }
}

void size_control_latency(Resolver& resolver) {
  const Scenario& scenario = resolver.scenario;
  const std::vector<Collective>& colls = scenario.workload.collectives;
  const auto has_fallback = [](const Collective& coll) { return coll.fallback.has_value(); };
  if (scenario.workload.trigger_ids.empty() && std::ranges::none_of(colls, has_fallback))
    return resolver.set_aside("sim.control_latency", "the workload has no triggers");
  const auto latency = [&](const topology::Cable& cable, const topology::End& /*end*/) {
    return scenario.latency_of(cable);
  };
  const Time flight = topology::RouteCosts(scenario.graph, scenario.routes, latency).longest();
  resolver.derive("sim.control_latency", resolver.settings.sim.control_latency,
                  std::clamp(flight, 1_ps, 1000_ms));
}

}  // namespace

void allocate(Scenario& scenario) {
  constexpr std::uint64_t kStreams = 1U << 17;
  workload::Workload& work = scenario.workload;
  std::vector<std::uint64_t> next_tag(scenario.hosts());
  const auto take_tags = [&](const std::vector<std::uint32_t>& hosts, std::uint64_t count) {
    std::uint64_t first = 0;
    for (const std::uint32_t host : hosts) first = std::max(first, next_tag[host]);
    for (const std::uint32_t host : hosts) next_tag[host] = first + count;
    return static_cast<std::uint32_t>(first);
  };
  std::uint64_t max_channels = 1;
  for (const Collective& coll : work.collectives)
    max_channels = std::max<std::uint64_t>(max_channels, method_of(coll).streams(coll));
  work.streams_of_job = static_cast<std::uint32_t>(max_channels);
  if (work.jobs.size() * max_channels > kStreams && std::popcount(scenario.workload_lanes()) > 1)
    throw ConfigError("jobs on several lanes can have 131,072 channels in all");
  for (std::size_t index = 0; index < work.jobs.size(); ++index) {
    workload::Job& job = work.jobs[index];
    job.first_tag = take_tags(job.hosts, job.activity->tags());
    job.stream = static_cast<std::uint32_t>(index * max_channels % kStreams);
    job.message_overhead = scenario.settings.workload.message_overhead;
  }
  std::uint64_t address = workload::kBuffersBase;
  for (Collective& coll : work.collectives) {
    const workload::Method& method = method_of(coll);
    coll.address = std::exchange(address, address + ceil_div(method.footprint(coll), 8) * 8);
    if (address > workload::kRepeatsBase)
      throw ConfigError("the collectives take more than 2^59 bytes of addresses");
    coll.first_tag = take_tags(coll.hosts, method.tags(coll));
    coll.first_stream = static_cast<std::uint32_t>(coll.job * max_channels % kStreams);
  }
}

Collective without_library(const Scenario& scenario, const Collective& coll) {
  if (coll.library == workload::Library::Mpi) return without_mpi_costs(scenario, coll);
  Collective bare = coll;
  const workload::Layout& layout = coll.layout;
  const bool has_own_trees = coll.offloads.size() * layout.groups() == coll.ranks() &&
                             (coll.offloads.size() == 1 || coll.offloads.front().streams);
  const bool is_tree = !coll.offloads.empty() || coll.algorithm->name.ends_with("tree");
  bare.algorithm = has_own_trees ? workload::kSharp
                   : is_tree     ? workload::kTree
                                 : coll.kind->default_algorithm();
  if (!has_own_trees) bare.offloads.clear();
  bare.library = workload::Library::None;
  bare.custom.reset();
  bare.fallback.reset();
  bare.enqueue_time = bare.kernel_time = bare.message_overhead = 0_ps;
  const auto first = std::span(layout.ranks).first(layout.length(0));
  const auto nics = std::ranges::count_if(
      first, [&](std::uint32_t rank) { return scenario.has_nic(coll.hosts[rank]); });
  arrange(bare, scenario.lacks_nic.empty() ? std::nullopt
                                           : std::optional(static_cast<std::uint32_t>(nics)));
  bare.chunk_bytes = default_chunk(bare, scenario.settings.nic.mtu);
  bare.chunks_in_flight = static_cast<std::uint32_t>(default_in_flight(scenario, bare));
  return bare;
}

void keep_only(Scenario& scenario, Collective coll) {
  coll.start = 0_ps;
  coll.is_listed = true;
  coll.calls = 1;
  coll.iterations = 1;
  coll.fallback.reset();
  scenario.workload = {.collectives = {std::move(coll)}};
  allocate(scenario);
}

void size_workload(Resolver& resolver) {
  resolver.scenario.workload.launch_overhead = resolver.settings.workload.launch_overhead;
  add_fallbacks(resolver);
  size_chunks(resolver);
  allocate(resolver.scenario);
  size_control_latency(resolver);
}

}  // namespace weft::plan
