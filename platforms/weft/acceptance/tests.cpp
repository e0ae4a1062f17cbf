#include <fmt/format.h>

#include <numeric>

#include "weft/acceptance/scorecard.h"
#include "weft/core/quantity.h"
#include "weft/simulation/simulation.h"

namespace weft::acceptance {
namespace {

using Hosts = std::vector<std::uint32_t>;

constexpr std::uint32_t kGroupHosts = 16;
constexpr std::uint32_t kMinHosts = 4;
constexpr std::uint32_t kMaxSenders = 64;
constexpr std::uint32_t kWritersOfStore = 8;

/// Each takes hosts from all over the fabric, and each round of the deal starts one group later, or
/// a group would keep to one rail. There are an even number, so that half can be another tenant's.
std::vector<Hosts> groups_of(std::uint32_t hosts) {
  std::vector<Hosts> groups(std::size_t{2} * std::max(hosts / kGroupHosts / 2, 1U));
  for (std::uint32_t host = 0; host < hosts; ++host)
    groups[(host + host / groups.size()) % groups.size()].push_back(host);
  return groups;
}

std::string jobs_of(const std::vector<Hosts>& groups, std::string_view keys) {
  std::string jobs;
  for (const Hosts& hosts : groups)
    jobs += fmt::format("{{{}, hosts: '{}'}},", keys, fmt::join(hosts, ","));
  return jobs;
}

std::vector<std::string> settings_of(const std::string& jobs, bool has_library) {
  std::vector<std::string> settings{"workload.jobs=[" + jobs + "]"};
  if (std::ranges::count(jobs, '{') > 1) settings.emplace_back("workload.alone=false");
  if (!has_library) settings.emplace_back("workload.library=none");
  return settings;
}

/// The first cable between two switches, as a fault names it; empty if there is none.
std::string first_uplink(const topology::Graph& graph) {
  const auto in_quotes = [&](const topology::End& end) {
    std::string text = "'";
    for (const char letter : graph.node(end).name) text.append(letter == '\'' ? 2 : 1, letter);
    return text + "'";
  };
  for (const topology::Cable& cable : graph.cables) {
    if (cable.a.kind == topology::NodeKind::Switch && cable.b.kind == cable.a.kind)
      return fmt::format("link: [{}, {}], cable: 0", in_quotes(cable.a), in_quotes(cable.b));
  }
  return {};
}

std::vector<Test> tests_for(const plan::Scenario& idle, std::uint64_t size, bool has_library) {
  const std::vector<Hosts> groups = groups_of(idle.hosts());
  std::vector<Hosts> own, others;
  Hosts writers, idlers;
  for (std::size_t index = 0; index < groups.size(); ++index) {
    (index % 2 == 0 ? own : others).push_back(groups[index]);
    std::ranges::copy(groups[index], std::back_inserter(index % 2 == 0 ? writers : idlers));
  }
  idlers.resize(ceil_div(writers.size(), kWritersOfStore));

  // A rank's part of an all-to-all is whole elements, however many ranks a group has.
  const auto all_to_all = [](const std::vector<Hosts>& some, std::uint64_t bytes) {
    std::string jobs;
    for (const Hosts& hosts : some)
      jobs += jobs_of({hosts}, fmt::format("kind: alltoall, size: {}",
                                           bytes / hosts.size() / 4 * 4 * hosts.size()));
    return jobs;
  };
  const std::string reduction =
      fmt::format("kind: allreduce, algorithm: ring, size: {}", size / 4 * 4);
  const std::string all = jobs_of(groups, reduction), half = jobs_of(own, reduction);
  const std::string each = fmt::format("in each of {} of {}", count_of(groups.size(), "group"),
                                       count_of(groups.back().size(), "host"));
  const std::uint32_t senders = std::min(idle.hosts() - 1, kMaxSenders);
  const std::string burst =
      fmt::format("{{kind: checkpoint, network: front-end, size: {}, hosts: '{}', storage: '{}'}}",
                  size / 4, fmt::join(writers, ","), fmt::join(idlers, ","));

  std::vector<std::string> failure;
  if (const std::string link = first_uplink(idle.graph); !link.empty()) {
    failure = settings_of(all, has_library);
    failure.push_back(
        fmt::format("faults=[{{at: {}, {}, state: down}}]",
                    format_time(idle.rate_of(idle.graph.hosts.front()).time_for(size / 2)), link));
  }
  return {
      {"all-reduce",
       fmt::format("a ring of {} {}", readable_size(size), each),
       settings_of(all, has_library),
       {},
       groups.size()},
      {"all-to-all",
       fmt::format("{} {}", readable_size(size), each),
       settings_of(all_to_all(groups, size), has_library),
       {},
       groups.size()},
      {"incast",
       fmt::format("{} from each of {} to one", readable_size(size / 4), count_of(senders, "host")),
       {fmt::format("workload={{kind: incast, size: {}, senders: {}}}", size / 4, senders)}},
      {"half load",
       "the all-reduce in half of the groups",
       settings_of(half, has_library),
       {},
       own.size()},
      {"noisy neighbour",
       fmt::format("the half load, while each other group runs an all-to-all of {}",
                   readable_size(2 * size)),
       settings_of(half + all_to_all(others, 2 * size), has_library), "half load", own.size()},
      {"storage burst",
       fmt::format("the half load, while its hosts each write {} to one of {} on the front end",
                   readable_size(size / 4), count_of(idlers.size(), "store")),
       settings_of(half + burst, has_library), "half load", own.size()},
      {"link failure",
       "the all-reduce, with a cable between two switches failing a quarter of the way through",
       failure, "all-reduce", groups.size()}};
}

}  // namespace

Entrant enter(const scenario::Document& document, const std::string& fabric, std::uint64_t size) {
  scenario::Document bare = document;
  const bool has_library = document.find("workload.library") != nullptr;
  for (const auto& [key, entry] : document.entries()) {
    const bool is_library =
        has_library && (key == "workload.library" || key == "workload.calibration" ||
                        key.starts_with("workload.nccl.") || key.starts_with("workload.mpi."));
    if ((key.starts_with("workload") && !is_library) || key == "faults" ||
        key.starts_with("sim.measure_"))
      bare.erase(key);
  }
  bare.apply_option("fabric=" + fabric, "--fabrics");

  if (document.find("server.nics") != nullptr)
    throw InputError(document.where("server.nics"),
                     "server.nics: a scorecard's tests need a NIC for every GPU");

  // The bill has a front end only if some job uses it.
  scenario::Document idle = bare;
  idle.apply_options(
      settings_of("{kind: barrier}, {kind: incast, network: front-end, size: 1, senders: 1},",
                  has_library),
      "");
  Entrant entrant{fabric, bare, plan::resolve(idle)};
  if (entrant.idle.hosts() < kMinHosts)
    throw InputError(document.where("topology.hosts"), "a scorecard needs at least {} hosts",
                     kMinHosts);
  entrant.tests = tests_for(entrant.idle, size, has_library);
  entrant.scores.resize(entrant.tests.size());
  return entrant;
}

Score run_test(scenario::Document document, const Test& test) {
  try {
    for (const std::string& setting : test.settings)
      document.apply_option(setting, std::string(test.name));
    plan::Scenario scenario = plan::resolve(document);
    const results::Results results = simulation::run_scenario(
        scenario, {}, fmt::format("{}, {}", scenario.settings.fabric, test.name));
    Score score{.drops = results.totals.drops,
                .pauses = results.totals.pauses,
                .warnings = results.caveats};
    if (results.status != results::Status::Complete) {
      score.error = results.problems.empty() ? "it stalled" : results.problems.front();
      return score;
    }
    std::vector<Time> times;
    for (const results::Job& job : std::span(results.jobs).first(test.jobs))
      times.push_back(job.times.value().mean);
    for (const results::Flow& flow : results.flows) times.push_back(flow.finish.value());
    score.mean = std::reduce(times.begin(), times.end()) / std::ssize(times);
    score.tail = std::ranges::max(times);
    return score;
  } catch (const InputError& error) {
    return {error.what()};
  }
}

}  // namespace weft::acceptance
