#include <fmt/format.h>

#include <algorithm>
#include <tuple>

#include "weft/core/quantity.h"
#include "weft/core/text.h"
#include "weft/core/units.h"
#include "weft/workload/readers/nccl/nccl_log.h"

namespace weft::readers {
namespace {

constexpr std::uint32_t kGpusInTray = 4;
constexpr std::uint32_t kTraysInRack = 18;

std::uint32_t count_numbered(const std::vector<std::uint32_t>& numbers) {
  return numbers.empty() ? 0 : *std::ranges::max_element(numbers) + 1;
}

template <class Key>
std::uint32_t number_for(std::map<Key, std::uint32_t>& numbers, const Key& key) {
  return numbers.try_emplace(key, numbers.size()).first->second;
}

void assume(NcclPlacement& placement, const std::string& sentence) {
  placement.assumed += (placement.assumed.empty() ? "" : " ") + sentence;
}

// NCCL refuses two ranks on one GPU, so a GPU that is listed twice belongs to another machine of
// the same name. Old releases print too little of the bus id to tell GPUs apart, unless there is
// only one name.
void number_hosts(const NcclRoster& roster, NcclPlacement& placement) {
  const std::string& first_name = roster.ranks.begin()->second.host;
  const bool has_one_name = std::ranges::all_of(
      roster.ranks, [&](const auto& entry) { return entry.second.host == first_name; });
  std::map<std::tuple<std::string, std::uint32_t, std::string>, std::uint32_t> listings;
  std::map<std::pair<std::string, std::uint32_t>, std::uint32_t> numbers;
  bool shares_names = false;
  for (const auto& [number, rank] : roster.ranks) {
    const bool is_exact = has_one_name || rank.bus.find(':') != std::string::npos;
    const std::uint32_t namesake = is_exact ? listings[{rank.host, rank.device, rank.bus}]++ : 0;
    shares_names |= namesake > 0;
    placement.hosts.push_back(number_for(numbers, {rank.host, namesake}));
  }
  if (shares_names)
    assume(placement, "A GPU that is listed again is in another host of that name.");
}

/// For a list that was shortened, as in a pasted log, whose last rank shows how many a host has.
void extend_hosts(const NcclRoster& roster, std::uint32_t ranks, NcclPlacement& placement) {
  if (roster.min_ranks() < ranks) return;
  const std::uint64_t gpus = std::uint64_t{roster.ranks.rbegin()->second.device} + 1;
  for (const auto& [number, rank] : roster.ranks) {
    if (rank.device != number % gpus) return;
  }
  for (std::uint32_t rank = 0; rank < ranks; ++rank)
    placement.hosts.push_back(static_cast<std::uint32_t>(rank / gpus));
  assume(placement,
         fmt::format("Each host has {} in a row, like the last.", count_of(gpus, "rank")));
}

/// False unless NCCL named the clique of every host.
bool follow_cliques(const NcclRoster& roster, NcclPlacement& placement) {
  if (!roster.is_whole()) return false;
  std::map<std::string, std::uint32_t> numbers;
  std::vector<std::uint32_t> domains;
  for (const auto& [number, rank] : roster.ranks) {
    const auto clique = roster.cliques.find(rank.host.substr(0, rank.host.find('.')));
    if (clique == roster.cliques.end()) return false;
    domains.push_back(number_for(numbers, clique->second));
  }
  placement.domains = std::move(domains);
  return true;
}

bool are_trays(const NcclRoster& roster, const NcclPlacement& placement) {
  const auto is = [&](std::string_view pattern) {
    return matches_wildcards(pattern, roster.model);
  };
  // The first drivers had no name for the GB200.
  return is("*GB200*") || is("*GB300*") ||
         (is("NVIDIA Graphics Device") &&
          placement.hosts.size() == std::size_t{kGpusInTray} * placement.host_count());
}

void find_domains(const NcclRoster& roster, NcclPlacement& placement) {
  placement.domains = placement.hosts;
  const std::uint32_t hosts = placement.host_count();
  if (hosts == 1 || roster.has_mnnvl == false || follow_cliques(roster, placement)) return;
  if (!roster.has_mnnvl && !are_trays(roster, placement)) return;

  // NCCL counts the domains of one communicator, which in a split run may not reach all.
  const bool is_counted = roster.nodes > 0 && roster.nodes <= hosts && roster.groups().size() <= 1;
  const std::uint64_t racks = is_counted ? roster.nodes : ceil_div(hosts, kTraysInRack);
  for (std::uint32_t& domain : placement.domains)
    domain = static_cast<std::uint32_t>(domain * racks / hosts);
  if (is_counted && (racks == 1 || racks == hosts)) return;
  const std::string sharing =
      racks == 1 ? "one NVLink domain"
                 : fmt::format("{} NVLink domains, which they fill evenly and in order", racks);
  assume(
      placement,
      is_counted
          ? fmt::format("The {} hosts share {}.", hosts, sharing)
          : fmt::format(
                "The {} hosts are trays of {}, and so share {}. If not, set server.gpus to the "
                "ranks in a domain, or measure with NCCL_DEBUG=INFO.",
                hosts, racks == 1 ? "an NVL72 rack" : "as few NVL72 racks as hold them", sharing));
}

}  // namespace

std::vector<std::vector<std::uint32_t>> NcclRoster::groups() const {
  std::vector<std::vector<std::uint32_t>> members;
  if (!is_whole()) return members;
  std::map<std::string, std::uint32_t> numbers;
  for (const auto& [number, rank] : ranks) {
    const std::uint32_t group = number_for(numbers, rank.group);
    members.resize(numbers.size());
    members[group].push_back(number);
  }
  return members;
}

std::uint32_t NcclPlacement::host_count() const { return count_numbered(hosts); }
std::uint32_t NcclPlacement::domain_count() const { return count_numbered(domains); }

NcclPlacement place_ranks(const NcclRoster& roster, std::uint32_t ranks) {
  NcclPlacement placement;
  roster.is_whole() ? number_hosts(roster, placement) : extend_hosts(roster, ranks, placement);
  if (!placement.hosts.empty()) find_domains(roster, placement);
  return placement;
}

}  // namespace weft::readers
