#include "weft/simulation/forecast.h"

#include <fmt/format.h>

#include <cmath>
#include <set>

#include "weft/cycle/simulate.h"
#include "weft/mpi/archive.h"
#include "weft/simulation/simulation.h"

namespace weft::simulation {
namespace {

using Failures = results::Job::Forecast::Failures;
using topology::NodeKind;

constexpr double kSecondsOfFit = 3600 * 1e9;
constexpr double kDay = 86400;
constexpr int kDraws = 200;
constexpr std::uint64_t kMaxFailures = 200'000;  // in one draw

/// One kind of failure, over all the parts that a job depends on.
struct Hazard {
  std::string_view kind;
  std::string_view fault;  // on the small fabric; empty for a host
  double fit = 0;
};

/// The finish of flows between all hosts of two leaves, on the scenario's own chips; absent if they
/// fail.
std::optional<Time> finish_under(const plan::Scenario& scenario, std::string_view fault) {
  scenario::Document document = *scenario.document;
  for (const auto& [key, entry] : scenario.document->entries()) {
    for (const char* section :
         {"topology.", "workload.", "server.", "gpu.", "cpu.", "reduction.", "bill.", "front_end.",
          "media.", "link.overrides", "faults", "sim."}) {
      if (key.starts_with(section) && key != "topology.planes" && key != "sim.seed")
        document.erase(key);
    }
  }
  std::string flows;
  for (int pair = 0; pair < 16; ++pair)
    flows += fmt::format("{{src: {}, dst: {}, size: 8MiB}},", pair / 4, 4 + pair % 4);
  document.apply_options(
      {"topology={kind: fat-tree, hosts: 8, tiers: 2, radix: 8}", "workload.flows=[" + flows + "]",
       fault.empty() ? "faults=[]" : fmt::format("faults=[{{at: 50us, {}, state: down}}]", fault)},
      "");
  const plan::Scenario small = plan::resolve(document);
  return mpi::unpack<std::optional<Time>>(in_child_process([&] {
    const results::Results results = cycle::simulate(small, {});
    return mpi::pack(results.status == results::Status::Complete ? std::optional(results.finish)
                                                                 : std::nullopt);
  }));
}

// A job is taken to depend on the spines and their cables in proportion to its hosts.
std::vector<Hazard> hazards_of(const plan::Scenario& scenario, const workload::Job& job,
                               const workload::Campaign& campaign) {
  const topology::Graph& graph = scenario.graph;
  const auto fit_of = [&](const topology::Cable& cable) {
    return cable.medium
               ? scenario.settings.topology.media.figures[static_cast<std::size_t>(*cable.medium)]
                     .fit
               : 0;
  };
  double host_links = 0, fabric_links = 0;
  std::set<std::uint32_t> leaves;
  for (const std::uint32_t host : job.hosts) {
    for (topology::End end{NodeKind::Host, host}; end.port < graph.hosts[host].ports.size();
         ++end.port) {
      host_links += fit_of(graph.cable_at(end));
      if (graph.peer(end).kind == NodeKind::Switch) leaves.insert(graph.peer(end).node);
    }
  }
  for (const topology::Cable& cable : graph.cables)
    fabric_links +=
        cable.a.kind == NodeKind::Switch && cable.b.kind == NodeKind::Switch ? fit_of(cable) : 0;
  const auto spines = static_cast<double>(std::ranges::count(
      scenario.routes.switches, topology::kNoLeaf, &topology::SwitchRoutes::own_leaf));
  const double share = static_cast<double>(job.ranks()) / scenario.hosts();
  const bool has_planes = graph.hosts[job.hosts.front()].ports.size() > 1;
  return {{"host", "", campaign.host_fit * job.ranks()},
          {"host link", has_planes ? "link: [host0, '*leaf0'], share: 1%" : "", host_links},
          {"leaf", has_planes ? "plane: 0" : "",
           campaign.switch_fit * static_cast<double>(leaves.size())},
          {"fabric link", "link: ['*leaf0', '*spine0']", share * fabric_links},
          {"spine", "switch: '*spine0'", share * campaign.switch_fit * spines}};
}

/// The seconds that one run of so much work takes, with the counts of its failures added to theirs.
std::optional<double> draw(double work, const workload::Campaign& campaign,
                           const std::vector<Hazard>& hazards, std::vector<Failures>& failures,
                           RandomStream& random) {
  const double interval = workload::to_seconds(campaign.checkpoint_interval);
  const double period = interval + workload::to_seconds(campaign.checkpoint_time);
  const double needed = work + std::floor(work / interval) * (period - interval);
  double fit = 0;
  for (const Hazard& hazard : hazards) fit += hazard.fit;
  double elapsed = 0, done = 0;
  for (std::uint64_t count = 0; count < kMaxFailures; ++count) {
    const double healthy = fit > 0 ? workload::exponential(random) * kSecondsOfFit / fit : needed;
    if (done + healthy >= needed) return elapsed + needed - done;
    done += healthy;
    std::size_t kind = 0;
    for (double left = random.uniform() * fit;
         kind + 1 < hazards.size() && (left -= hazards[kind].fit) >= 0;)
      ++kind;
    failures[kind].count += 1.0 / kDraws;
    elapsed +=
        healthy + workload::to_seconds(failures[kind].recovery.value_or(campaign.restart_time));
    if (!failures[kind].recovery) done -= std::fmod(done, period);
  }
  return std::nullopt;
}

}  // namespace

std::vector<Failures> simulate_failures(const plan::Scenario& scenario, const workload::Job& job) {
  std::vector<Failures> failures;
  const std::optional<Time> healthy = finish_under(scenario, "");
  for (const Hazard& hazard : hazards_of(scenario, job, job.campaign.value())) {
    const std::optional<Time> finish = hazard.fault.empty() || hazard.fit == 0
                                           ? std::nullopt
                                           : finish_under(scenario, hazard.fault);
    failures.push_back(
        {hazard.kind, 0,
         finish && healthy ? std::optional(std::max(*finish - *healthy, 0_ps)) : std::nullopt});
  }
  return failures;
}

results::Job::Forecast forecast(const plan::Scenario& scenario, const workload::Job& job, Time step,
                                std::vector<Failures> failures) {
  const workload::Campaign& campaign = job.campaign.value();
  const std::vector<Hazard> hazards = hazards_of(scenario, job, campaign);
  const double steps = std::ceil(campaign.tokens / static_cast<double>(job.tokens_a_step)),
               work = steps * workload::to_seconds(step);
  results::Job::Forecast result{steps, work / kDay};
  RandomStream random(job.seed / "failures");
  double days = 0;
  for (int round = 0; round < kDraws; ++round) {
    const std::optional<double> seconds = draw(work, campaign, hazards, failures, random);
    if (!seconds) return result;
    days += *seconds / kDay / kDraws;
  }
  result.days = days;
  for (std::size_t kind = 0; kind < failures.size(); ++kind) {
    if (!failures[kind].recovery) result.restarts += failures[kind].count;
    if (hazards[kind].fit > 0) result.failures.push_back(failures[kind]);
  }
  return result;
}

}  // namespace weft::simulation
