#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "weft/core/quantity.h"
#include "weft/plan/synthetic/synthetic.h"
#include "weft/plan/workload/job_builder.h"
#include "weft/plan/workload/programs.h"
#include "weft/plan/workload/workload.h"

namespace weft::plan {
namespace {

constexpr std::string_view kKind = "workload.kind";
constexpr std::string_view kFile = "workload.file";

/// Settles the kind, and returns the key that decided it.
std::string_view resolve_kind(Resolver& resolver) {
  scenario::JobSettings& job = resolver.settings.workload.job;
  // Background flows have a file too, which does not imply their kind.
  if (job.kind() == scenario::WorkloadKind::Background) return kKind;
  // Each of these keys implies the kind of the same name.
  constexpr std::string_view kKeys[] = {kFile, scenario::kFlowsKey, scenario::kCollectivesKey,
                                        scenario::kJobsKey};
  for (const std::string_view key : kKeys) {
    const auto overrides = [&](std::string_view rival) { return resolver.prevails(rival, key); };
    if (!resolver.prevails(key, kKind) || std::ranges::any_of(kKeys, overrides)) continue;
    job.kind_name = key.substr(key.find('.') + 1);
    resolver.mark_derived(kKind);
    return key;
  }
  resolver.require(
      kKind, "give a workload with a kind (such as flows, permutation or allreduce) or a file");
  return kKind;
}

void exclude_idle_keys(Resolver& resolver, std::string_view decider) {
  const workload::Workload& work = resolver.scenario.workload;
  const auto unless = [&](bool applies, std::initializer_list<std::string_view> keys) {
    if (!applies) resolver.exclude(keys, decider, "for this kind of workload");
  };
  unless(!work.collectives.empty(),
         {"workload.chunk", "workload.chunks_in_flight", "workload.channels", "workload.ring_order",
          "workload.launch_overhead"});
  const auto has_messages = [](const workload::Job& job) { return job.activity->tags() > 0; };
  unless(!work.collectives.empty() || std::ranges::any_of(work.jobs, has_messages),
         {"workload.message_overhead"});
  unless(resolver.settings.workload.job.kind() == scenario::WorkloadKind::Collective,
         {"workload.iterations"});
  unless(resolver.places_jobs, {"workload.placement"});
  unless(work.jobs.size() > 1, {"workload.alone"});
  if (!resolver.scenario.is_synthetic()) exclude_synthetic_keys(resolver, decider);
}

void read_flow_list(Resolver& resolver) {
  resolver.require(scenario::kFlowsKey, "the workload's kind is flows");
  const RecordList list(resolver.document, scenario::kFlowsKey, "{src: 0, dst: 1, size: 1MiB}");
  scenario::FlowSettings fields;
  Parameters parameters;
  fields.declare(parameters);
  for (const YamlNode& record : list.records()) {
    fields = {.lane = resolver.scenario.data_lane()};
    const std::set<std::string_view> given = list.read(record, parameters);
    const Location place = list.where(record);
    for (const std::string_view needed : {"src", "dst", "size"}) {
      if (!given.contains(needed)) list.fail(place, fmt::format("a flow has no {}", needed));
    }
    const std::string problem =
        workload::flow_problem(fields.source, fields.destination, resolver.scenario.hosts());
    if (!problem.empty()) list.fail(place, problem);
    if (resolver.scenario.format().has_priorities && fields.lane >= kPriorities)
      list.fail(list.where(record, "lane"), "lane: Ethernet has priorities 0 to 7");
    if (fields.is_read &&
        (resolver.settings.server.fabric.empty() || resolver.scenario.is_loose() ||
         !resolver.scenario.share_server(static_cast<std::uint32_t>(fields.source),
                                         static_cast<std::uint32_t>(fields.destination))))
      list.fail(list.where(record, "read"),
                "read: loads need two GPUs of one server, server.fabric, and sim.detail: cycle");
    resolver.scenario.workload.flows.push_back(
        {.source = static_cast<std::uint32_t>(fields.source),
         .destination = static_cast<std::uint32_t>(fields.destination),
         .bytes = fields.size,
         .start = fields.start,
         .lane = static_cast<std::uint8_t>(fields.lane),
         .line = static_cast<std::uint32_t>(place.line),
         .is_read = fields.is_read});
  }
  resolver.flows_source = resolver.document.where(scenario::kFlowsKey).source;
}

std::string summarise(const workload::Workload& work) {
  std::uint64_t bytes = 0;
  bool all_equal = true;
  for (const workload::Flow& flow : work.flows) {
    bytes += flow.bytes;
    all_equal &= flow.bytes == work.flows[0].bytes;
  }
  std::string text = count_of(work.flows.size(), "flow");
  if (!work.flows.empty()) {
    text += all_equal ? " of " + readable_size(work.flows[0].bytes)
                      : ", " + readable_size(bytes) + " in all";
  }
  if (!work.trigger_ids.empty()) text += ", " + count_of(work.trigger_ids.size(), "trigger");
  return text;
}

void take_flows(Scenario& scenario, const std::string& origin, workload::Workload work) {
  for (workload::Flow& flow : work.flows) flow.lane = scenario.data_lane();
  scenario.workload = std::move(work);
  scenario.workload_summary = origin + ": " + summarise(scenario.workload);
}

/// Files with stop times often give more packets than a flow could send, so such flows are cut.
void cut_at_stops(Resolver& resolver, const std::vector<Time>& lifetimes,
                  workload::Workload& work) {
  Scenario& scenario = resolver.scenario;
  bool has_warned = false;
  for (std::size_t index = 0; index < lifetimes.size(); ++index) {
    workload::Flow& flow = work.flows[index];
    const Rate rate = scenario.rate_of(scenario.graph.hosts[flow.source]);
    const Uint128 max =
        Uint128{rate.bits_per_second} * lifetimes[index].count() / 8 / (1000_ms).count();
    if (flow.bytes <= max) continue;
    flow.bytes = static_cast<std::uint64_t>(max);
    if (std::exchange(has_warned, true)) continue;
    scenario.warnings.push_back(message_at(
        {resolver.flows_source, flow.line},
        "this flow, and any like it, is cut to what its link can carry before its stop; if it "
        "shares a link, it runs on past that"));
  }
}

void read_workload(JobFields& fields) {
  Resolver& resolver = fields.resolver;
  Scenario& scenario = resolver.scenario;
  using enum scenario::WorkloadKind;
  const scenario::WorkloadKind kind = fields.settings.kind();
  if (kind == Flows) {
    read_flow_list(resolver);
    scenario.workload_summary = summarise(scenario.workload);
  } else if (kind == Collectives) {
    read_collective_list(resolver);
    scenario.workload_summary =
        fmt::format("{} in {}", count_of(scenario.workload.collectives.size(), "collective"),
                    count_of(scenario.workload.job_names.size(), "job"));
  } else if (kind == Jobs) {
    resolve_job_list(resolver);
  } else if (kind == Permutation || kind == Incast) {
    take_flows(scenario, kind == Incast ? "incast on host 0" : "permutation",
               {pattern_flows(fields, scenario.hosts(), scenario.seed())});
  } else if (kind == Collective) {
    read_single_collective(fields);
  } else if (kind == Synthetic) {
    resolve_synthetic(fields);
  } else {
    std::optional<readers::Reading> reading = read_job_file(fields);
    auto* const flows = reading ? std::get_if<workload::Workload>(&reading->content) : nullptr;
    if (flows != nullptr) cut_at_stops(resolver, reading.value().lifetimes, *flows);
    flows != nullptr ? take_flows(scenario, reading.value().summary, std::move(*flows))
                     : resolve_job(fields, std::move(reading));
  }
}

}  // namespace

void resolve_workload(Resolver& resolver) {
  if (resolver.scenario.runs_programs) check_programs_can_run(resolver);
  if (!resolver.scenario.has_workload) return resolve_programs_alone(resolver);
  const std::string_view decider = resolve_kind(resolver);
  const scenario::JobSettings& job = resolver.settings.workload.job;
  for (const std::string_view list : scenario::kListKinds) {
    if (job.kind_name != list)
      resolver.exclude({"workload." + std::string(list)}, decider, "for this kind of workload");
  }
  JobFields fields(resolver, decider);
  read_workload(fields);
  fields.finish();
  exclude_idle_keys(resolver, decider);
  resolve_libraries(resolver);

  const workload::Workload& work = resolver.scenario.workload;
  if (work.collectives.empty() && resolver.scenario.program_groups.empty())
    return resolver.set_aside("reduction.", "the workload reduces nothing");
  resolve_algorithms(resolver);
  if (job.kind() == scenario::WorkloadKind::Collective)
    resolver.scenario.workload_summary = describe(work.collectives.front());
}

}  // namespace weft::plan
