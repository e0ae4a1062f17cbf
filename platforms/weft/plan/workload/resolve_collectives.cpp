#include <fmt/format.h>

#include "weft/core/quantity.h"
#include "weft/plan/workload/job_builder.h"

namespace weft::plan {

using workload::Collective;

Collective checked_collective(Resolver& resolver, const scenario::CollectiveSettings& settings,
                              std::vector<std::uint32_t> hosts, const Places& place,
                              std::uint32_t parts) {
  Collective coll{settings.kind(), find_row(workload::kAlgorithms, settings.algorithm_name),
                  settings.reduction, 0, std::move(hosts)};
  coll.start = settings.start;
  if (!coll.kind->reduces) coll.reduction.op = ReduceOp::Sum;
  if (!coll.reduction.is_defined()) {
    throw InputError(place("op"), "op: {} is for integers, not {}", name_of(coll.reduction.op),
                     name_of(coll.reduction.type));
  }
  coll.root = coll.kind->has_root() ? settings.root : 0;
  if (coll.root >= coll.ranks()) {
    throw InputError(place("root"), "root: {} is out of range: the ranks are 0 to {}", coll.root,
                     coll.ranks() - 1);
  }
  const char* const each = parts > 0                      ? " for each chunk"
                           : coll.kind->has_equal_parts() ? " for each rank"
                                                          : "";
  if (parts == 0) parts = coll.kind->has_equal_parts() ? coll.ranks() : 1;
  const std::uint64_t size = settings.uses("size") ? settings.size : 0;
  coll.bytes = size - size % (size_of(coll.reduction.type) * std::uint64_t{parts});
  std::vector<std::string>& warnings = resolver.scenario.warnings;
  if (coll.bytes != size) {
    warnings.push_back(message_at(place("size"),
                                  "{} bytes is rounded down to {}, whole {} elements{}", size,
                                  coll.bytes, name_of(coll.reduction.type), each));
  }
  if ((coll.bytes == 0 && settings.uses("size")) || coll.ranks() == 1)
    warnings.push_back(message_at(place("size"), "the collective sends no data"));
  return coll;
}

std::uint32_t add_collective(Resolver& resolver, Collective coll, const Location& place) {
  constexpr std::size_t kMaxCollectives = 1U << 18;
  constexpr std::uint64_t kMaxMemberships = 1U << 24;
  std::vector<Collective>& all = resolver.scenario.workload.collectives;
  resolver.memberships += coll.ranks();
  if (all.size() == kMaxCollectives || resolver.memberships > kMaxMemberships) {
    throw InputError(place, "the limit is {} with {} in all",
                     count_of(kMaxCollectives, "collective"), count_of(kMaxMemberships, "rank"));
  }
  all.push_back(std::move(coll));
  resolver.collective_places.push_back(place);
  return static_cast<std::uint32_t>(all.size() - 1);
}

void use_collective_fields(JobFields& fields) {
  const scenario::CollectiveSettings& settings = fields.settings.collective;
  for (const char* field : {"type", "op", "root"}) {
    if (settings.uses(field)) fields.use({field});
  }
  if (settings.uses("size")) fields.require("size", "the collective needs it");
}

void read_single_collective(JobFields& fields) {
  Resolver& resolver = fields.resolver;
  scenario::CollectiveSettings& settings = fields.settings.collective;
  settings.kind_name = fields.settings.kind_name;
  for (const char* field : {"size", "type", "op", "root"}) {
    if (!settings.uses(field))
      resolver.exclude({std::string("workload.") + field}, "workload.kind",
                       fmt::format("for a {}", settings.kind_name));
  }
  use_collective_fields(fields);
  fields.use({"hosts", "algorithm"});
  const Places place = [&](std::string_view field) { return fields.where(field); };
  Collective coll = checked_collective(
      resolver, settings, checked_hosts(settings.hosts, resolver.scenario.hosts(), place("hosts")),
      place);
  // Three calls show the period. Long calls in which every rank waits for all others hardly
  // overlap, so there one does.
  coll.iterations = resolver.settings.workload.iterations;
  const bool overlaps = coll.bytes <= 4_MiB || coll.kind->has_root() ||
                        coll.kind->output == workload::Data::FromPrevious;
  coll.calls = std::min(coll.iterations, overlaps ? 3U : 1U);
  add_collective(resolver, std::move(coll), place("algorithm"));
}

void read_collective_list(Resolver& resolver) {
  resolver.require(scenario::kCollectivesKey, "the workload's kind is collectives");
  const RecordList list(resolver.document, scenario::kCollectivesKey,
                        "{kind: allreduce, size: 1MiB, hosts: 0-7}");
  scenario::CollectiveSettings settings;
  Parameters parameters;
  settings.declare_as_entry(parameters);
  std::map<std::string, std::uint32_t> named_jobs;
  std::uint32_t jobs = 0;
  for (const YamlNode& record : list.records()) {
    settings = {};
    const std::set<std::string_view> given = list.read(record, parameters);
    for (const std::string_view needed : {"kind", "size"}) {
      if (settings.uses(needed) && !given.contains(needed))
        list.fail(list.where(record), fmt::format("a collective has no {}", needed));
    }
    auto& resolved = resolver.scenario.lists[scenario::kCollectivesKey].emplace_back();
    for (const Parameter& field : parameters.all()) {
      if (settings.uses(field.key)) {
        if (field.key != "job" || !settings.job.empty())
          resolved.emplace_back(field.key, field.value());
      } else if (given.contains(field.key)) {
        list.fail(list.where(record, field.key),
                  fmt::format("{} has no meaning for a {}", field.key, settings.kind_name));
      }
    }
    const std::uint32_t job =
        settings.job.empty() ? jobs : named_jobs.try_emplace(settings.job, jobs).first->second;
    if (job == jobs) {
      ++jobs;
      resolver.scenario.workload.job_names.push_back(settings.job);
    }
    const Places place = [&](std::string_view field) { return list.where(record, field); };
    Collective collective = checked_collective(
        resolver, settings,
        checked_hosts(settings.hosts, resolver.scenario.hosts(), place("hosts")), place);
    collective.job = job;
    add_collective(resolver, std::move(collective), place("algorithm"));
  }
  if (list.records().empty())
    list.fail(resolver.document.where(scenario::kCollectivesKey), "the list is empty");
}

}  // namespace weft::plan
