#include <fmt/format.h>

#include "weft/analysis/why.h"

namespace weft::analysis {

Time time_on_scale_up(const plan::Scenario& scenario, std::uint64_t bytes) {
  const ScaleUpConfig& link = scenario.settings.server.link;
  return bytes == 0 ? 0_ps : link.rate.time_for(bytes + bytes / link.packet * link.header);
}

void visit_host_parts(const runtime::Outcome& outcome, std::size_t host,
                      const HostPartVisitor& visit) {
  const plan::Scenario& scenario = outcome.run.scenario;
  visit(time_on_scale_up(scenario, outcome.hosts[host].scale_up_bytes), "scale-up",
        "scale-up: the links into a GPU are busy (server.rate)");
  if (!scenario.settings.host.has_pcie()) return;
  for (const runtime::NicLoad& nic : outcome.hosts[host].nics) {
    visit(nic.pcie_to_memory, "pcie", "PCIe: the link from the NIC to memory is busy");
    visit(nic.pcie_from_memory, "pcie", "PCIe: the link from memory to the NIC is busy");
  }
  if (!outcome.chips) return;
  const runtime::HostState& state = outcome.chips->hosts[host];
  for (const runtime::CardState& card : state.cards) {
    visit(card.adapter.value_or(AdapterCounters{}).missing_ns * 1_ns, "cache",
          "the NIC's caches: all nic.cache_misses are under way");
    visit(card.posting, "software", "software: a core is posting work (host.post_time)");
    // If memory is saturated, PCIe's waits are only a symptom of that.
    if (!card.pcie || state.memory_busy > outcome.finish * 9 / 10) continue;
    visit(card.pcie->tag_wait_ns * 1_ns, "pcie", "PCIe: reads wait for a tag (pcie.reads)");
    visit(card.pcie->credit_wait_ns * 1_ns, "pcie",
          "PCIe: writes wait for credit (pcie.write_buffer)");
  }
  visit(state.memory_busy, "memory", "memory: it is busy (host.memory_rate)");
  visit(state.copying, "staging", "staging: a GPU is copying (host.staging_rate)");
}

std::optional<results::Limit> find_host_limit(const runtime::Outcome& outcome) {
  const plan::Scenario& scenario = outcome.run.scenario;
  const Time finish = outcome.finish;
  if (finish == 0_ps) return std::nullopt;
  std::optional<results::Limit> limit;
  Time max = std::max(busiest_link(outcome), finish / 2);
  for (std::size_t index = 0; index < outcome.hosts.size(); ++index) {
    const std::string& place = scenario.graph.hosts[index].name;
    visit_host_parts(outcome, index, [&](Time busy, const char* resource, std::string_view what) {
      if (busy <= max) return;
      max = busy;
      limit = limit_of(resource, {place, fmt::format("{} at {}", what, place)},
                       std::min(to_ns(busy) / to_ns(finish), 1.0));
    });
  }
  return limit;
}

}  // namespace weft::analysis
