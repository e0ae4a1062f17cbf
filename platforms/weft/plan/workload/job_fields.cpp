#include "weft/plan/workload/job_fields.h"

#include <fmt/format.h>

#include <algorithm>

namespace weft::plan {

JobFields::JobFields(Resolver& source, std::string_view decider)
    : resolver(source), settings(source.settings.workload.job), decider_(decider) {
  settings.declare(parameters_, "");
  for (const Parameter& field : parameters_.all()) {
    if (resolver.given(key_of(field.key))) given_.insert(field.key);
  }
}

JobFields::JobFields(Resolver& source, const RecordList& list, const YamlNode& record)
    : resolver(source), settings(entry), list_(&list), record_(&record) {
  settings.declare_as_entry(parameters_);
  given_ = list.read(record, parameters_);
  if (!given_.contains("kind")) {
    if (!given_.contains("file")) list.fail(list.where(record), "a job has no kind");
    settings.kind_name = "file";
  }
  if (std::ranges::count(scenario::kListKinds, settings.kind_name) > 0)
    fail("kind", "a list cannot be a job");
  if (settings.kind() == scenario::WorkloadKind::Synthetic)
    fail("kind", "synthetic traffic stands in for the NICs, so it can only be the whole workload");
}

bool JobFields::has(std::string_view field) {
  used_.insert(field);
  return given_.contains(field);
}

void JobFields::require(std::string_view field, std::string_view by) {
  if (has(field)) return;
  if (!is_entry()) resolver.require(key_of(field), by);
  list_->fail(where(field), fmt::format("{} is missing: {}", field, by));
}

std::filesystem::path JobFields::locate(std::string_view field, std::string& path) const {
  return resolver.locate(is_entry() ? std::string(scenario::kJobsKey) : key_of(field), path);
}

Location JobFields::where(std::string_view field) const {
  return is_entry() ? list_->where(*record_, field) : resolver.document.where(key_of(field));
}

void JobFields::fail(std::string_view field, std::string_view cause) const {
  if (!is_entry()) resolver.fail(key_of(field), cause);
  list_->fail(where(field), fmt::format("{}: {}", field, cause));
}

void JobFields::exclude(std::string_view field) {
  const auto reason = reasons_.find(field);
  const bool has_reason = reason != reasons_.end();
  if (is_entry()) {
    if (!given_.contains(field)) return;
    fail(field, fmt::format("has no meaning {}", has_reason ? reason->second : "for this job"));
  }
  const std::string key = key_of(field);
  if (!has_reason) return resolver.exclude({key}, decider_, "for this kind of workload");
  // A search over the parallelism must not lose the designs that leave a key of the file idle.
  std::string decider(decider_);
  if (resolver.prevails("topology.hosts", key)) decider = "topology.hosts";
  for (const std::string_view other : given_) {
    if (resolver.prevails(key_of(other), key)) decider = key_of(other);
  }
  resolver.exclude({key}, decider, reason->second);
}

void JobFields::finish() {
  for (const Parameter& field : parameters_.all()) {
    const bool is_used = used_.contains(field.key);
    const bool has_value = given_.contains(field.key) || derived_.contains(field.key) ||
                           (!field.has_no_default && field.derivation.empty());
    if (!is_used) {
      exclude(field.key);
    } else if (!has_value && !is_entry()) {
      resolver.omit(key_of(field.key));
    }
  }
  if (is_entry())
    resolver.scenario.lists[scenario::kJobsKey].push_back(record_of(parameters_, given_));
}

std::vector<std::uint32_t> checked_hosts(const std::vector<std::uint32_t>& listed,
                                         std::uint32_t hosts, const Location& place) {
  if (listed.empty()) return workload::first_numbers(hosts);
  std::vector<std::uint32_t> sorted = listed;
  std::ranges::sort(sorted);
  if (sorted.back() >= hosts) throw InputError(place, workload::out_of_range(sorted.back(), hosts));
  const auto repeated = std::ranges::adjacent_find(sorted);
  if (repeated != sorted.end()) throw InputError(place, "host {} is listed twice", *repeated);
  return listed;
}

}  // namespace weft::plan
