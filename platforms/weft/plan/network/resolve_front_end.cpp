#include <fmt/format.h>

#include "weft/core/quantity.h"
#include "weft/plan/network/network.h"
#include "weft/plan/record_list.h"

namespace weft::plan {
namespace {

constexpr std::string_view kFrontEndFabric = "front_end.fabric";

bool has_field(const Record& fields, std::string_view key, const char* value) {
  return std::ranges::count(fields, Record::value_type(key, std::string(value))) > 0;
}

/// Its own jobs, on the hosts that they have been given.
YamlNode jobs_of(const Scenario& scenario) {
  std::vector<Record> records;
  for (std::size_t index = 0; index < scenario.workload.jobs.size(); ++index) {
    const workload::Job& job = scenario.workload.jobs[index];
    if (!job.is_elsewhere) continue;
    Record& fields = records.emplace_back(scenario.lists.at(scenario::kJobsKey)[index]);
    std::erase_if(fields, [](const auto& field) {
      return field.first == "name" || field.first == "hosts" || field.first == "ranks" ||
             field.first == "network";
    });
    fields.emplace_back("name", job.name);
    fields.emplace_back(
        "hosts",
        fmt::format("{}", fmt::join(std::span(job.hosts).first(job.ranks() - job.stores), ",")));
  }
  return list_of(records);
}

// The two networks meet only in the hosts' memory, so each is a scenario of its own.
scenario::Document document_of(const Resolver& resolver) {
  const Scenario& scenario = resolver.scenario;
  const scenario::FrontEndSettings& settings = resolver.settings.front_end;
  scenario::Document document(scenario.name);
  const auto set = [&](const char* key, const std::string& value) {
    document.set(key, value, std::string(kFrontEndFabric));
  };
  set("weft", "1");
  set("fabric", settings.fabric);
  set("topology.kind", "fat-tree");
  set("topology.hosts", std::to_string(scenario.hosts()));
  set("topology.oversubscription", fmt::format("{}", settings.oversubscription));
  set("link.rate", format_rate(settings.rate));
  set("sim.seed", std::to_string(resolver.settings.sim.seed));
  for (const char* key : {"sim.detail", "sim.packet_budget"}) {
    if (const auto* const entry = resolver.document.find(key)) document.set(key, entry->value);
  }
  const YamlNode jobs = jobs_of(scenario);
  if (jobs.children.size() > 1 && !resolver.settings.workload.runs_alone)
    set("workload.alone", "false");
  document.set(std::string(scenario::kJobsKey), jobs);
  return document;
}

}  // namespace

void resolve_front_end(Resolver& resolver) {
  Scenario& scenario = resolver.scenario;
  const auto listed = scenario.lists.find(scenario::kJobsKey);
  bool has_jobs = false, has_load = false;
  for (std::size_t index = 0; listed != scenario.lists.end() && index < listed->second.size();
       ++index) {
    if (!has_field(listed->second[index], "network", "front-end")) continue;
    has_jobs = true;
    has_load |= scenario.workload.jobs[index].measure == workload::Measure::Flow;
  }
  if (!has_jobs) return resolver.set_aside("front_end.", "no job has network: front-end");
  if (!resolver.settings.front_end.is_separate()) {
    resolver.exclude({"front_end.oversubscription"}, kFrontEndFabric, "on a converged fabric");
    if (!has_load)
      resolver.exclude({"front_end.rate"}, kFrontEndFabric,
                       "on a converged fabric without background flows");
    return;
  }
  scenario.front_end = std::make_shared<Scenario>(resolve(document_of(resolver)));
  for (const std::string& warning : scenario.front_end->warnings)
    scenario.warnings.push_back("the front end: " + warning);
}

}  // namespace weft::plan
