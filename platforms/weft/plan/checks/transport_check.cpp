#include <fmt/format.h>

#include "weft/core/quantity.h"
#include "weft/plan/checks/checks.h"

namespace weft::plan {
namespace {

bool tells_receivers(const Scenario& scenario) {
  const workload::Workload& work = scenario.workload;
  const auto has_tags = [](const workload::Job& job) { return job.activity->tags() > 0; };
  const auto signals = [](const workload::Flow& flow) {
    return flow.signals_when_received.has_value();
  };
  return scenario.runs_programs || !work.collectives.empty() ||
         scenario.settings.driver.clear_to_send || std::ranges::any_of(work.jobs, has_tags) ||
         std::ranges::any_of(work.flows, signals);
}

}  // namespace

void check_transport(const scenario::Keys& keys, const Scenario& scenario) {
  const TransportTraits& transport = scenario.transport();
  if (transport.is_stateless && tells_receivers(scenario)) {
    keys.fail(transport.mode_key,
              "a stateless transport carries only plain writes; programs, a collective, a trace, a "
              "receive trigger and clear-to-send must tell the receiver exactly once");
  }
  const CsigConfig& csig = scenario.settings.nic.uet.csig;
  if (csig.enabled && csig.tag == Tag::Wide && scenario.graph.switches.size() >= 1U << 15)
    keys.fail("csig.tag", "a locator can name 32,767 switches");
  std::uint64_t addresses = scenario.graph.switches.size();
  for (const topology::Node& host : scenario.graph.hosts) addresses += host.ports.size();
  if (addresses > std::uint64_t{1} << scenario.format().address_bits) {
    keys.fail(keys.given("uet.unified_header") ? "uet.unified_header" : "nic.transport",
              fmt::format("its {} bits cannot address {}", scenario.format().address_bits,
                          count_of(addresses, "port")));
  }
}

}  // namespace weft::plan
