#include "weft/calibration/estimates.h"

#include "weft/plan/checks/checks.h"
#include "weft/simulation/simulation.h"
#include "weft/sweep/sweep.h"

namespace weft::calibration {
namespace {

Time time_of(const Query& query) {
  if (!query.moves_packets) return simulation::estimate(query.setup->at(query.bytes)).time.value();
  Setup detailed = *query.setup;
  detailed.document.erase("sim.detail");
  const results::Results run = simulation::simulate_with_progress(detailed.at(query.bytes), {});
  const std::optional<Time>& time = run.collectives.front().time;
  if (!time)
    throw std::runtime_error("the collective did not finish, under a fault that was tried");
  return *time;
}

}  // namespace

Setup::Setup(scenario::Document source) : document(std::move(source)) {
  // These change no time.
  for (const char* key : {"sim.payload", "sim.lookahead", "sim.check_links", "reduction.engine"})
    document.erase(key);
  for (const auto& [key, entry] : document.entries()) {
    if (!plan::loose_timing_follows(key)) dropped.push_back(key);
  }
  for (const std::string& key : dropped) document.erase(key);
  document.set("sim.detail", "loose", "the estimate");
}

plan::Scenario Setup::at(std::uint64_t bytes) const {
  scenario::Document sized = document;
  sized.set("workload.size", std::to_string(bytes), "the log");
  return plan::resolve(sized);
}

std::vector<double> estimate_all(const std::vector<Query>& queries) {
  std::vector<double> times(queries.size());
  const auto work = [&](std::size_t index) {
    return std::to_string(time_of(queries[index]).count());
  };
  sweep::run_tasks(
      {queries.size(), work,
       [&](std::size_t index, const std::string& text) { times[index] = std::stod(text) / 1e3; },
       [](std::size_t /*index*/, const std::string& cause) { throw std::runtime_error(cause); }},
      sweep::available_cores());
  return times;
}

std::vector<std::size_t> spread(std::size_t size, std::size_t count) {
  count = std::min(count, size);
  std::vector<std::size_t> indices(count, size - 1);
  for (std::size_t place = 0; place + 1 < count; ++place)
    indices[place] = place * (size - 1) / (count - 1);
  return indices;
}

bool crosses_fabric(const plan::Scenario& scenario) {
  const std::vector<std::uint32_t>& hosts = scenario.workload.collectives.front().hosts;
  return !std::ranges::all_of(
      hosts, [&](std::uint32_t host) { return scenario.share_server(host, hosts.front()); });
}

}  // namespace weft::calibration
