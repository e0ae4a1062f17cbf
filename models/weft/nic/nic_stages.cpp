#include "weft/nic/nic_stages.h"

#include <fmt/format.h>

#include "weft/core/parameters.h"

namespace weft {
namespace {

struct StageRow {
  std::string_view name;
  bool sends;
  bool receives;
  std::uint32_t percent;  // of nic.latency; assumed, because no vendor publishes it
  std::string_view job;
};

constexpr StageRow kStageRows[NicStages::kCount] = {
    {"doorbell", true, false, 10, "take a doorbell"},
    {"wqe_fetch", true, false, 25, "fetch and decode a WQE, apart from any read of its ring"},
    {"ingress", false, true, 20, "parse and check a packet"},
    {"context", true, true, 15, "find a queue pair's context in the cache, on either path"},
    {"scheduler", true, false, 20, "choose a queue pair and build its packet"},
    {"reorder", false, true, 10, "check a PSN and update the reorder bitmap"},
    {"translation", true, true, 15, "translate an address from the cache, on either path"},
    {"dma", true, false, 15, "issue a DMA read"},
    {"placement", false, true, 25, "issue a DMA write"},
    {"cqe", false, true, 15, "retire WQEs and build their CQEs"}};

bool fit_path(NicStages& stages, NicPath path, std::uint64_t total) {
  if (stages.sum(path) > total) return false;
  const auto is_free = [&](std::size_t stage) {
    return NicStages::is_on(path, stage) && !stages.is_set(stage);
  };
  std::uint64_t left = total - stages.sum(path);
  std::uint64_t shares = 0;
  for (std::size_t stage = 0; stage < NicStages::kCount; ++stage) {
    if (is_free(stage)) shares += kStageRows[stage].percent;
  }
  for (std::size_t stage = 0; stage < NicStages::kCount && shares > 0; ++stage) {
    if (!is_free(stage)) continue;
    stages.cycles[stage] = static_cast<std::uint32_t>(left * kStageRows[stage].percent / shares);
    left -= stages.cycles[stage];
    shares -= kStageRows[stage].percent;
  }
  return left == 0;
}

}  // namespace

std::string NicStages::key_of(std::size_t stage) {
  return fmt::format("nic.stages.{}", kStageRows[stage].name);
}

bool NicStages::is_on(NicPath path, std::size_t stage) {
  return path == NicPath::Send ? kStageRows[stage].sends : kStageRows[stage].receives;
}

std::uint64_t NicStages::sum(NicPath path) const {
  std::uint64_t total = 0;
  for (std::size_t stage = 0; stage < kCount; ++stage) {
    if (is_on(path, stage) && is_set(stage)) total += cycles[stage];
  }
  return total;
}

// The paths share two stages, so the path with less freedom must choose first.
std::optional<NicStages> NicStages::fitted_to(std::uint64_t total) const {
  for (const auto& [first, second] :
       {std::pair(NicPath::Send, NicPath::Receive), std::pair(NicPath::Receive, NicPath::Send)}) {
    NicStages stages = *this;
    if (fit_path(stages, first, total) && fit_path(stages, second, total)) return stages;
  }
  return std::nullopt;
}

std::string NicStages::describe(NicPath path) const {
  std::string text;
  for (std::size_t stage = 0; stage < kCount; ++stage) {
    if (is_on(path, stage) && is_set(stage))
      text +=
          fmt::format("{}{} {}", text.empty() ? "" : ", ", kStageRows[stage].name, cycles[stage]);
  }
  return text;
}

void NicStages::declare(Parameters& parameters) {
  for (std::size_t stage = 0; stage < kCount; ++stage) {
    const StageRow& row = kStageRows[stage];
    parameters
        .count(key_of(stage), cycles[stage], {0, 100'000}, fmt::format("Cycles to {}", row.job))
        .derived(fmt::format("{}% of nic.latency", row.percent));
  }
}

}  // namespace weft
