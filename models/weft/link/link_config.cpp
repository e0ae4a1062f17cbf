#include "weft/link/link_config.h"

#include <fmt/format.h>

#include "weft/core/error.h"
#include "weft/core/parameters.h"
#include "weft/core/quantity.h"
#include "weft/core/text.h"
#include "weft/link/flow_control/flow_control.h"

namespace weft {
namespace {

constexpr std::size_t kMaxEntries = 64;
constexpr std::string_view kTableSyntax =
    "none, or up to 64 lane:weight pairs such as 0:64,1:192 (lanes 0 to 14, weights 0 to 255)";

std::vector<ArbitrationEntry> parse_table(std::string_view text) {
  std::vector<ArbitrationEntry> table;
  if (equal_ignoring_case(trim(text), "none")) return table;
  const auto refuse = [text] {
    throw ConfigError(fmt::format("{} is not {}", quote(text), kTableSyntax));
  };
  for (const std::string_view pair : split(text, ',')) {
    const std::size_t colon = pair.find(':');
    if (colon == std::string_view::npos || table.size() == kMaxEntries) refuse();
    const std::uint64_t lane = parse_count(pair.substr(0, colon));
    const std::uint64_t weight = parse_count(pair.substr(colon + 1));
    if (lane >= kMaxLanes || weight > 255) refuse();
    table.push_back({static_cast<std::uint8_t>(lane), static_cast<std::uint8_t>(weight)});
  }
  return table;
}

std::string format_table(const std::vector<ArbitrationEntry>& table) {
  std::string text;
  for (const ArbitrationEntry& entry : table)
    text += fmt::format("{}{}:{}", text.empty() ? "" : ",", entry.lane, entry.weight);
  return text.empty() ? "none" : text;
}

}  // namespace

Parameter table_parameter(std::string key, std::vector<ArbitrationEntry>& table,
                          std::string meaning) {
  Parameter parameter{std::move(key), "table", std::string(kTableSyntax), std::move(meaning)};
  parameter.read = [&table](std::string_view text) { table = parse_table(text); };
  parameter.value = [&table] { return Parameter::Value(format_table(table)); };
  return parameter;
}

std::string format_priorities(LaneMask priorities) {
  std::string text;
  for (unsigned priority = 0; priority < kPriorities; ++priority) {
    if (has_lane(priorities, priority))
      text += fmt::format("{}{}", text.empty() ? "" : ",", priority);
  }
  return text.empty() ? "none" : text;
}

Parameter priorities_parameter(std::string key, LaneMask& priorities, std::string meaning) {
  Parameter parameter{std::move(key), "list", "none, or priorities from 0 to 7, such as 3,4",
                      std::move(meaning)};
  parameter.read = [&priorities](std::string_view text) {
    priorities = 0;
    if (equal_ignoring_case(trim(text), "none")) return;
    for (const std::string_view item : split(text, ',')) {
      const std::uint64_t priority = parse_count(item);
      if (priority >= kPriorities) throw ConfigError(quote(item) + " is not a priority, 0 to 7");
      priorities |= lane_bit(static_cast<unsigned>(priority));
    }
  };
  parameter.value = [&priorities] { return Parameter::Value(format_priorities(priorities)); };
  return parameter;
}

LaneMask ArbitrationTables::lanes_served() const {
  LaneMask lanes = 0;
  for (const auto* table : {&high, &low}) {
    for (const ArbitrationEntry& entry : *table) {
      if (entry.weight > 0) lanes |= lane_bit(entry.lane);
    }
  }
  return lanes;
}

std::vector<ArbitrationEntry> equal_shares(std::uint32_t lanes) {
  std::vector<ArbitrationEntry> table(lanes);
  for (std::uint32_t lane = 0; lane < lanes; ++lane)
    table[lane] = {static_cast<std::uint8_t>(lane), 64};
  return table;
}

PortConfig PortConfig::reversed() const {
  PortConfig config = *this;
  std::swap(config.lane_buffer, config.peer_lane_buffer);
  std::swap(config.lossless, config.peer_lossless);
  std::swap(config.credit_buffer, config.peer_credit_buffer);
  return config;
}

void LinkConfig::check() const {
  if (lanes == 0 || lanes > kMaxLanes) throw ConfigError("a link has 1 to 15 virtual lanes");
  if (wire::format(protocol).has_priorities && lanes > kPriorities)
    throw ConfigError("Ethernet has 8 priorities");
  if (rate.bits_per_second == 0) throw ConfigError("a link's rate must be above zero");
}

void LinkConfig::require_network(std::string_view policy, std::string_view network) const {
  const wire::Format& format = wire::format(protocol);
  if (network.empty() || network == format.network || format.is_cells) return;
  throw ConfigError(fmt::format("{} is for {} links, not {}", policy, network, format.network));
}

void LinkConfig::declare(Parameters& parameters) {
  parameters.rate("link.rate", rate, "Data rate in each direction, after coding and FEC")
      .derived("the topology file's, or else the slower of the two chips' port rates");
  parameters.time("link.latency", latency, {1_ps, 1000_ms}, "One way, PHY included");
  parameters.number("link.loss", loss, {0, 1},
                    "Probability that a link damages a packet, a credit update or a pause");
  parameters.count("link.virtual_lanes", lanes, {1, kMaxLanes}, "Data VLs, each with its credits")
      .derived("as many as the workload uses");
  parameters
      .size("link.credit_block", credit_block, {16, 64_KiB},
            "Bytes that one credit stands for; on InfiniBand at most 2,048 can be outstanding on a "
            "lane")
      .derived("the switch's cell, doubled until 2,048 blocks cover a lane's buffer");
  parameters
      .size("link.credit_batch", credit_batch, {0, 64_KiB},
            "Freed bytes that an InfiniBand port gathers for one credit update")
      .derived("0; with synthetic traffic, a sixteenth of a lane's buffer up to 16KiB");
  declare_flow_control(*this, parameters);
  parameters.flag("link.retry", retry.enabled,
                  "Link-level retry: a port replays frames that its peer received damaged");
  parameters
      .size("link.replay_buffer", retry.buffer, {1, 16_GiB},
            "Frames that a port keeps until its peer acknowledges them")
      .derived("twice what the link carries in its round trip");
  parameters.count("link.replays", retry.replays, {1, 1000},
                   "Replays without progress after which a port drops the frames that it keeps");
  parameters.time(
      "link.credit_sync", credit_sync, {1_us, 1000_ms},
      "With link.cbfc, the time after which a sender repairs the credits of lost frames");
}

}  // namespace weft
