#include "weft/cli/bench/bench_log.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "weft/core/error.h"
#include "weft/core/quantity.h"
#include "weft/core/text.h"
#include "weft/workload/readers/nccl/nccl_names.h"

namespace weft::cli {
namespace {

using readers::NcclSweep;
using scenario::Document;

constexpr std::uint32_t kMaxRails = 16;

std::string text_of(const Document& document, std::string_view key) {
  const Document::Entry* const entry = document.find(key);
  return entry == nullptr ? "" : lower_case(entry->value.text);
}

// A value that is not understood here is left for the scenario to refuse.
std::optional<std::uint32_t> count_at(const Document& document, std::string_view key) {
  try {
    return static_cast<std::uint32_t>(parse_count(text_of(document, key)));
  } catch (const ConfigError&) {
    return std::nullopt;
  }
}

void offer(Document& document, const NcclSweep& log, const char* key, std::string_view value) {
  if (document.find(key) == nullptr) document.set(key, std::string(value), log.where.text());
}

/// Given each rank's host or domain, returns its index within that, and the size of the largest.
std::pair<std::vector<std::uint32_t>, std::uint32_t> places_within(
    const std::vector<std::uint32_t>& numbers) {
  std::vector<std::uint32_t> filled(numbers.size() + 1);
  std::vector<std::uint32_t> places;
  places.reserve(numbers.size());
  for (const std::uint32_t number : numbers) places.push_back(filled[number]++);
  return {places, std::max(*std::ranges::max_element(filled), 1U)};
}

/// If the NVLink domains were guessed, the user's server.gpus replaces the guess. The hosts' GPUs
/// then fill the domains in order.
void overrule_guess(readers::NcclPlacement& placement, std::uint32_t gpus) {
  if (placement.assumed.empty() || gpus == 0) return;
  const auto [places, per_host] = places_within(placement.hosts);
  std::map<std::uint64_t, std::uint32_t> numbers;
  for (std::size_t rank = 0; rank < places.size(); ++rank) {
    const std::uint64_t slot = std::uint64_t{placement.hosts[rank]} * per_host + places[rank];
    placement.domains[rank] = numbers.try_emplace(slot / gpus, numbers.size()).first->second;
  }
  placement.assumed = fmt::format("The hosts fill NVLink domains of {} in order (server.gpus).",
                                  count_of(gpus, "GPU"));
}

/// Each NVLink domain becomes a server. All servers have the size of the largest domain, and ranks
/// fill each from its first GPU.
void adopt_servers(const NcclSweep& log, Document& document) {
  const readers::NcclPlacement& placement = log.placement;
  auto [hosts, gpus] = places_within(placement.domains);
  for (std::size_t rank = 0; rank < hosts.size(); ++rank)
    hosts[rank] += gpus * placement.domains[rank];
  const std::uint32_t slots = hosts.empty() ? log.ranks : gpus * placement.domain_count();
  if (gpus > 1) offer(document, log, "server.gpus", std::to_string(gpus));

  const bool has_own_graph =
      document.find("topology.file") != nullptr || document.find("topology.switches") != nullptr;
  const bool has_own_count = count_at(document, "topology.hosts").value_or(log.ranks) != log.ranks;
  const bool has_own_servers = count_at(document, "server.gpus").value_or(1) != gpus;
  const bool keeps_places = !has_own_count && !has_own_servers && !hosts.empty() &&
                            (slots == log.ranks || document.find("topology.hosts") == nullptr);
  if (keeps_places && (slots != log.ranks || !std::ranges::is_sorted(hosts))) {
    offer(document, log, "workload.hosts", fmt::format("{}", fmt::join(hosts, ",")));
  } else if (has_own_graph) {
    offer(document, log, "workload.hosts", fmt::format("0-{}", log.ranks - 1));
  }
  if (has_own_graph || !takes_host_count(document)) return;
  offer(document, log, "topology.hosts", std::to_string(keeps_places ? slots : log.ranks));
  // A rack-sized domain has as many rails as one of its trays has GPUs.
  const std::uint32_t domain = count_at(document, "server.gpus").value_or(1);
  const std::uint32_t rails =
      placement.hosts.empty() ? domain : std::min(domain, places_within(placement.hosts).second);
  const std::uint32_t all = count_at(document, "topology.hosts").value_or(0);
  if (rails > 1 && rails <= kMaxRails && all > domain && all % rails == 0) {
    offer(document, log, "topology.kind", "rail");
    if (rails != domain && text_of(document, "topology.kind") == "rail")
      offer(document, log, "topology.rails", std::to_string(rails));
  }
}

std::size_t servers_of(const plan::Scenario& scenario, const workload::Collective& coll) {
  const std::vector<std::uint32_t>& server_of_host = scenario.graph.scale_up.server_of_host;
  if (server_of_host.empty()) return coll.ranks();
  std::set<std::uint32_t> servers;
  for (const std::uint32_t host : coll.hosts) servers.insert(server_of_host[host]);
  return servers.size();
}

}  // namespace

readers::NcclRequest log_request(const BenchSetup& setup) {
  const Document& document = setup.document;
  return {setup.kind, count_at(document, "topology.hosts"),
          readers::nccl_type_named(text_of(document, "workload.type")),
          text_of(document, "workload.op"), count_at(document, "workload.root")};
}

void adopt_log(NcclSweep& log, Document& document) {
  const workload::CollectiveKind* const kind = log.kind;
  offer(document, log, "workload.type", name_of(log.type));
  if (kind->reduces && !log.op.empty()) offer(document, log, "workload.op", log.op);
  if (kind->has_root() && log.root)
    offer(document, log, "workload.root", std::to_string(*log.root));
  if (const auto gpus = count_at(document, "server.gpus")) overrule_guess(log.placement, *gpus);
  adopt_servers(log, document);
}

Document split_into_groups(Document document, const NcclSweep& log,
                           const workload::Collective& whole, std::uint64_t size) {
  if (whole.ranks() != log.ranks) {
    throw InputError(log.where, fmt::format("its {} need {}, and the simulation has {}",
                                            count_of(log.groups.size(), "group"),
                                            count_of(log.ranks, "rank"), whole.ranks()));
  }
  std::string fields = fmt::format("kind: {}, size: {}", whole.kind->name, size);
  for (const std::string field : {"type", "op", "root", "algorithm"}) {
    const std::string value = text_of(document, "workload." + field);
    if (!value.empty()) fields += fmt::format(", {}: {}", field, value);
    document.erase("workload." + field);
  }
  std::vector<std::string> entries;
  for (std::vector<std::uint32_t> group : log.groups) {
    for (std::uint32_t& member : group) member = whole.hosts[member];
    entries.push_back(fmt::format("{{{}, hosts: '{}'}}", fields, fmt::join(group, ",")));
  }
  document.erase("workload.hosts");
  // Listed collectives are called once.
  if (const auto* const calls = document.find("workload.iterations"); calls && !calls->from_option)
    document.erase("workload.iterations");
  document.set("workload.kind", "collectives", "bench");
  document.apply_option(fmt::format("workload.collectives=[{}]", fmt::join(entries, ",\n")),
                        "--against");
  return document;
}

std::vector<std::string> departures(const NcclSweep& log, const plan::Scenario& scenario) {
  const workload::Collective& coll = scenario.workload.collectives.front();
  std::vector<std::string> sentences;
  const auto compare = [&](std::string_view what, const auto& measured, const auto& simulated) {
    if (measured == simulated) return;
    sentences.push_back(fmt::format("{}: the {} is {} in the log, but {} in the simulation",
                                    log.where.text(), what, measured, simulated));
  };
  compare("number of ranks", log.ranks, coll.ranks());
  if (!log.placement.domains.empty())
    compare("number of NVLink domains", log.placement.domain_count(), servers_of(scenario, coll));
  compare("type", name_of(log.type), name_of(coll.reduction.type));
  if (coll.kind->reduces && !log.op.empty())
    compare("operation", log.op, name_of(coll.reduction.op));
  if (coll.kind->has_root() && log.root) compare("root", *log.root, coll.root);
  return sentences;
}

}  // namespace weft::cli
