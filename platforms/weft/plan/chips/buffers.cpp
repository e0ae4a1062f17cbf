#include <fmt/format.h>

#include <bit>

#include "weft/core/quantity.h"
#include "weft/plan/chips/chips.h"
#include "weft/switch/switch.h"

namespace weft::plan {
namespace {

using topology::End;
using topology::NodeKind;

constexpr std::uint64_t kRingSegments = 1024;

struct BufferUse {
  std::uint32_t ports = 0;
  std::uint64_t set_aside = 0;
  std::uint64_t headroom = 0;
  std::uint32_t lossless_groups = 0;
};

/// By slice.
std::vector<BufferUse> buffer_use(const Scenario& scenario, std::uint32_t chip) {
  const SwitchConfig inside = scenario.settings.switches.on_chip(scenario.config_of(chip));
  const std::size_t ports = scenario.graph.switches[chip].ports.size();
  std::vector<BufferUse> uses(inside.slices_for(ports));
  for (std::uint16_t port = 0; port < ports; ++port) {
    const PortConfig config = scenario.port_config({NodeKind::Switch, chip, port});
    BufferUse& use = uses[inside.slice_of(port)];
    ++use.ports;
    use.set_aside += cells_set_aside(config, inside) * inside.cell;
    use.headroom +=
        (inside.headroom_pool > 0 ? 0 : config.headroom) * std::popcount(config.lossless);
    use.lossless_groups += std::popcount(config.lossless);
  }
  return uses;
}

void size_replay_buffer(scenario::Keys& keys, Scenario& scenario) {
  LinkRetryConfig& retry = scenario.settings.link.retry;
  if (!retry.enabled)
    return keys.exclude({"link.replay_", "link.replays"}, "link.retry", "without link.retry");
  std::uint64_t in_flight = 0;
  for (const topology::Cable& cable : scenario.graph.cables) {
    const Time round_trip = 2 * scenario.latency_of(cable) + scenario.rtl_latency_of(cable);
    in_flight = std::max(in_flight, scenario.rate_of(cable).bytes_in(round_trip));
  }
  keys.derive("link.replay_buffer", retry.buffer,
              std::min(2 * (in_flight + 3 * scenario.largest_packet()), 16_GiB));
  keys.exclude({"link.credit_sync"}, "link.retry", "with link.retry, which loses no credit");
}

void size_cbfc(scenario::Keys& keys, Scenario& scenario) {
  const auto carries_cells = [&](const topology::Cable& cable) {
    return scenario.carries_cells(cable);
  };
  if (scenario.settings.ethernet.has_credits ||
      std::any_of(scenario.graph.cables.begin(), scenario.graph.cables.end(), carries_cells)) {
    return size_credits(keys, scenario);
  }
  keys.exclude({"link.credit_block", "link.credit_sync", "switch.lane_buffer"}, "link.cbfc",
               "on Ethernet without link.cbfc");
}

void size_reaction(scenario::Keys& keys, Scenario& scenario) {
  constexpr std::string_view kKey = "pfc.reaction";
  scenario.settings.ethernet.reaction_is_given = keys.given(kKey);
  if (keys.given(kKey)) return;
  std::set<Time> times;
  for (const topology::Cable& cable : scenario.graph.cables) {
    if (!scenario.carries_cells(cable)) times.insert(pause_reaction(scenario.rate_of(cable)));
  }
  times.size() == 1 ? keys.derive(kKey, scenario.settings.link.pause.reaction, *times.begin())
                    : keys.omit(kKey);
}

void size_headroom(scenario::Keys& keys, Scenario& scenario, NodeKind kind, std::string_view key,
                   scenario::PauseSettings& pauses) {
  pauses.headroom_is_given = keys.given(key);
  if (pauses.headroom_is_given || pauses.lossless == 0) return;
  if (kind == NodeKind::Switch && !scenario.configured_headroom.empty()) return keys.omit(key);
  std::set<std::uint64_t> needs;
  for (const topology::Cable& cable : scenario.graph.cables) {
    if (scenario.latency_of(cable) > scenario.settings.ethernet.reach ||
        scenario.carries_cells(cable))
      continue;
    for (const End& end : {cable.a, cable.b}) {
      if (end.kind == kind) needs.insert(scenario.headroom_needed(end));
    }
  }
  if (needs.size() == 1) return keys.derive(key, pauses.headroom, *needs.begin());
  keys.omit(key);
  if (needs.empty()) return;
  scenario.notes.push_back(fmt::format("{} is what each port needs, from {} to {}", key,
                                       readable_size(*needs.begin()),
                                       readable_size(*needs.rbegin())));
}

void size_nic_buffer(scenario::Keys& keys, Scenario& scenario, std::uint64_t packet) {
  scenario::Settings& settings = scenario.settings;
  std::uint64_t packets = kRingSegments * settings.nic.stack.cores;
  if (!scenario.transport().runs_on_cores) {
    Rate fastest;
    for (const topology::Cable& cable : scenario.graph.cables)
      fastest = std::max(fastest, scenario.rate_of(cable));
    packets = 2 * (ceil_div(fastest.bytes_in(scenario.time_in_host()), packet) + 2);
  }
  keys.derive("nic.lane_buffer", settings.nic_lane_buffer, std::min(packets * packet, 16_GiB));
  if (settings.nic_lane_buffer >= packet) return;
  keys.fail("nic.lane_buffer", fmt::format("{} cannot hold a packet, which takes {} bytes",
                                           format_size(settings.nic_lane_buffer), packet));
}

void check_pools(const scenario::Keys& keys, const Scenario& scenario, std::uint32_t chip,
                 std::size_t slices, std::uint64_t left, std::uint64_t min_pool) {
  const SwitchConfig& config = scenario.settings.switches;
  const auto blame = [&](std::string_view key) {
    return keys.given(key) || !keys.given(scenario::kSwitchConfigKey) ? key
                                                                      : scenario::kSwitchConfigKey;
  };
  for (const auto& [key, bytes] :
       {std::pair("switch.pool", config.pool), std::pair("switch.lossy_pool", config.lossy_pool)}) {
    if (bytes > 0 && bytes / slices < min_pool)
      keys.fail(blame(key), fmt::format("a pool of {} cannot hold a packet", readable_size(bytes)));
  }
  const std::uint64_t pools =
      std::max(config.pool, min_pool * slices) + config.lossy_pool + config.headroom_pool;
  if (pools / slices <= left) return;
  keys.fail(
      blame(config.pool > 0         ? "switch.pool"
            : config.lossy_pool > 0 ? "switch.lossy_pool"
                                    : "switch.headroom_pool"),
      fmt::format("the pools take {}, and the ports of {} leave {} of its buffer of {}; are "
                  "switch.chip and the cables those of the real switch?",
                  readable_size(pools), scenario.graph.switches[chip].name,
                  readable_size(left * slices), readable_size(scenario.config_of(chip).buffer)));
}

void check_fit(const scenario::Keys& keys, const Scenario& scenario, std::uint32_t chip) {
  const SwitchConfig& config = scenario.config_of(chip);
  const std::vector<BufferUse> slices = buffer_use(scenario, chip);
  if (slices.empty()) return;
  const BufferUse use = std::ranges::max(slices, {}, &BufferUse::set_aside);
  const std::uint64_t slice = config.buffer / config.cell / slices.size() * config.cell;
  const std::uint64_t packet = ceil_div(scenario.largest_packet(), config.cell) * config.cell;
  // Without reserved space for a packet, the pool must have room for one.
  const scenario::EthernetSettings& ethernet = scenario.settings.ethernet;
  const std::uint64_t min_pool =
      std::min(ethernet.reserved, ethernet.lossy_reserved) >= scenario.largest_packet() ? 0
                                                                                        : packet;
  if (use.set_aside + min_pool <= slice)
    return check_pools(keys, scenario, chip, slices.size(), slice - use.set_aside, min_pool);
  const std::string buffer_key = scenario.is_spine[chip] ? "spine.buffer" : "switch.buffer";
  const topology::Switch& node = scenario.graph.switches[chip];
  std::string_view blamed = buffer_key;
  for (const std::string_view key :
       {"switch.headroom", buffer_key.c_str(), "switch.reserved", "link.length", "link.latency",
        "link.overrides", "topology.cables", "topology.hosts"}) {
    if (!keys.given(key)) continue;
    blamed = key;
    break;
  }
  const std::string room = slices.size() == 1
                               ? "its buffer of"
                               : fmt::format("their {}, one of {} parts of its buffer of",
                                             readable_size(slice), slices.size());
  keys.fail(
      blamed,
      fmt::format(
          "{}{} of {} need {} of headroom and {} of other space, which do not fit {} {} "
          "({}){}",
          slices.size() == 1 ? "the " : "", count_of(use.ports, "port"), node.name,
          readable_size(use.headroom), readable_size(use.set_aside + min_pool - use.headroom), room,
          readable_size(config.buffer), buffer_key,
          use.headroom > use.lossless_groups * 2_MiB ? "; pfc.reach turns PFC off on long links"
                                                     : ""));
}

}  // namespace

void size_shared_buffers(scenario::Keys& keys, Scenario& scenario) {
  scenario::EthernetSettings& settings = scenario.settings.ethernet;
  const std::uint64_t packet = ceil_div(scenario.largest_packet(), kUnsharedCell) * kUnsharedCell;
  size_replay_buffer(keys, scenario);
  size_cbfc(keys, scenario);
  keys.derive("switch.reserved", settings.reserved, packet);
  keys.derive("switch.lossy_reserved", settings.lossy_reserved, settings.reserved);
  keys.derive("pfc.resume_offset", settings.resume_offset, 2 * packet);
  if (!settings.has_credits) size_nic_buffer(keys, scenario, packet);
  size_reaction(keys, scenario);
  size_headroom(keys, scenario, NodeKind::Switch, "switch.headroom", settings.at_switch);
  size_headroom(keys, scenario, NodeKind::Host, "nic.headroom", settings.at_nic);
  for (std::uint32_t chip = 0; chip < scenario.graph.switches.size(); ++chip)
    check_fit(keys, scenario, chip);

  const auto beyond_reach = std::count_if(
      scenario.graph.cables.begin(), scenario.graph.cables.end(),
      [&](const topology::Cable& cable) {
        return scenario.latency_of(cable) > settings.reach && !scenario.carries_cells(cable);
      });
  if (beyond_reach == 0 || (settings.at_switch.lossless | settings.at_nic.lossless) == 0) return;
  scenario.notes.push_back(fmt::format("PFC is off on {} of over {} (pfc.reach)",
                                       count_of(beyond_reach, "cable"),
                                       readable_time(settings.reach)));
}

std::uint64_t min_pause_threshold(const Scenario& scenario) {
  std::uint64_t min = ~std::uint64_t{0};
  const SwitchConfig& config = scenario.settings.switches;
  const double alpha = config.lossless_alpha;
  for (std::uint32_t chip = 0; !scenario.is_lossless() && chip < scenario.graph.switches.size();
       ++chip) {
    const std::vector<BufferUse> slices = buffer_use(scenario, chip);
    for (const BufferUse& use : slices) {
      if (use.lossless_groups == 0) continue;
      const std::uint64_t pool =
          config.pool > 0
              ? config.pool / slices.size()
              : (scenario.config_of(chip).buffer - config.lossy_pool - config.headroom_pool) /
                        slices.size() -
                    use.set_aside;
      const double share = alpha * static_cast<double>(pool) / (1 + alpha * use.lossless_groups);
      min = std::min(min, scenario.settings.ethernet.reserved + static_cast<std::uint64_t>(share));
    }
  }
  return min;
}

}  // namespace weft::plan
