#include <fmt/format.h>

#include <deque>

#include "weft/core/quantity.h"
#include "weft/core/text.h"
#include "weft/plan/workload/job_builder.h"
#include "weft/workload/workload.h"

namespace weft::plan {
namespace {

constexpr std::size_t kMaxJobs = 4096;

workload::Scheduler make_scheduler(const Scenario& scenario) {
  const topology::Graph& graph = scenario.graph;
  const std::vector<std::uint32_t>& servers = graph.scale_up.server_of_host;
  std::vector<workload::Scheduler::Site> sites;
  std::map<std::uint32_t, std::uint32_t> leaf_of_server;
  for (std::uint32_t host = 0; host < scenario.hosts(); ++host) {
    const std::uint32_t server = servers.empty() ? host : servers[host];
    const std::uint32_t leaf = graph.hosts[host].ports.empty() ? 0 : graph.leaf_of(host);
    sites.push_back({server, leaf_of_server.try_emplace(server, leaf).first->second});
  }
  return {std::move(sites), scenario.settings.workload.placement, scenario.seed() / "placement"};
}

void reserve_named_hosts(JobFields& fields, workload::Scheduler& scheduler) {
  const scenario::JobSettings& settings = fields.settings;
  const auto reserve = [&](std::string_view field, const std::vector<std::uint32_t>& hosts) {
    if (!hosts.empty())
      scheduler.reserve(
          checked_hosts(hosts, fields.resolver.scenario.hosts(), fields.where(field)));
  };
  reserve("hosts", settings.collective.hosts);
  if (settings.kind() == scenario::WorkloadKind::Checkpoint) reserve("storage", settings.storage);
}

readers::Options options_of(JobFields& fields) {
  scenario::JobSettings& settings = fields.settings;
  const Scenario& scenario = fields.resolver.scenario;
  readers::Options options{scenario.hosts(),
                           scenario.graph.host_ids,
                           {},
                           settings.start_unit,
                           readers::FlowColumns(settings.flow_columns),
                           settings.keeps_first_start};
  if (!settings.collective.hosts.empty()) options.ranks = settings.collective.hosts.size();
  if (settings.ranks > 0) options.ranks = settings.ranks;
  if (settings.packet_size > 0) options.packet_bytes = settings.packet_size;
  if (!settings.groups.empty())
    options.groups =
        TextFile::load(fields.locate("groups", settings.groups), fields.where("groups"));
  options.flops = settings.tflops * 1e12;
  return options;
}

}  // namespace

std::vector<workload::Flow> pattern_flows(JobFields& fields, std::uint32_t ranks, Seed seed) {
  scenario::JobSettings& settings = fields.settings;
  fields.require("size", "a permutation or an incast needs it");
  if (ranks < 2) fields.fail("kind", "this workload needs at least two hosts");
  if (settings.kind() == scenario::WorkloadKind::Permutation)
    return workload::permutation(ranks, settings.collective.size, seed / "permutation");
  fields.derive("senders", settings.senders, ranks - 1);
  if (settings.senders >= ranks) {
    fields.fail("senders", fmt::format("{} is too many: only {} can send to host 0",
                                       settings.senders, count_of(ranks - 1, "host")));
  }
  return workload::incast(ranks, settings.senders, settings.collective.size);
}

std::optional<readers::Reading> read_job_file(JobFields& fields) {
  const bool is_background = fields.settings.kind() == scenario::WorkloadKind::Background;
  if (fields.settings.kind() != scenario::WorkloadKind::File &&
      !(is_background && fields.has("file")))
    return std::nullopt;
  fields.require("file", "the workload's kind is file");
  const std::filesystem::path path = fields.locate("file", fields.settings.file);
  readers::Reading reading = readers::read_workload(path, fields.where("file"), options_of(fields));
  if (is_background && !std::holds_alternative<workload::SizeDistribution>(reading.content)) {
    fields.fail(
        "file",
        fmt::format("background flows need a distribution of sizes, and this file's format is {}",
                    reading.format));
  }
  const readers::Uses& uses = reading.uses;
  for (const auto& [field, is_used] : {std::pair{"start_unit", uses.start_unit},
                                       {"flow_columns", uses.flow_columns},
                                       {"keep_first_start", uses.keeps_first_start},
                                       {"packet_size", uses.packet_bytes},
                                       {"groups", uses.groups},
                                       {"tflops", uses.flops}}) {
    if (is_used) fields.use({field});
  }
  Scenario& scenario = fields.resolver.scenario;
  scenario.notes.insert(scenario.notes.end(), reading.notes.begin(), reading.notes.end());
  scenario.warnings.insert(scenario.warnings.end(), reading.warnings.begin(),
                           reading.warnings.end());
  const std::string name = printable(path.filename().string());
  const bool has_flows = std::holds_alternative<workload::Workload>(reading.content);
  reading.summary =
      has_flows ? name : fmt::format("{} ({}): {}", name, reading.format, reading.summary);
  if (has_flows) fields.resolver.flows_source = path.string();
  return reading;
}

void resolve_job(JobFields& fields, std::optional<readers::Reading> reading) {
  Scenario& scenario = fields.resolver.scenario;
  workload::Scheduler scheduler = make_scheduler(scenario);
  reserve_named_hosts(fields, scheduler);
  JobBuilder(fields, scheduler, false).build(std::move(reading));
  scenario.workload_summary = scenario.workload.jobs.front().summary;
}

void resolve_job_list(Resolver& resolver) {
  resolver.require(scenario::kJobsKey, "the workload's kind is jobs");
  const RecordList list(resolver.document, scenario::kJobsKey,
                        "{kind: allreduce, size: 1MiB, ranks: 8}");
  if (list.records().empty() || list.records().size() > kMaxJobs) {
    list.fail(resolver.document.where(scenario::kJobsKey),
              "the list needs 1 to " + count_of(kMaxJobs, "job"));
  }
  workload::Scheduler scheduler = make_scheduler(resolver.scenario);
  std::deque<JobFields> entries;
  for (const YamlNode& record : list.records())
    reserve_named_hosts(entries.emplace_back(resolver, list, record), scheduler);
  for (JobFields& fields : entries) {
    JobBuilder(fields, scheduler, entries.size() > 1).build(read_job_file(fields));
    fields.finish();
  }
  resolver.scenario.workload_summary = count_of(entries.size(), "job");
}

}  // namespace weft::plan
