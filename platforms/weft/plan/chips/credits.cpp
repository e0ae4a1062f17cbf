#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "weft/core/quantity.h"
#include "weft/plan/chips/chips.h"

namespace weft::plan {
namespace {

using topology::NodeKind;

constexpr std::string_view kBlock = "link.credit_block";

/// The buffers of one kind of chip.
struct Receiver {
  NodeKind kind;
  std::string_view key;
  std::uint64_t& lane_buffer;
  std::uint64_t packets_in_loop = 0;  // at the port that needs the most; 0 if there is no such chip
};

/// From spending a credit to having it back, on an unloaded path.
Time credit_loop(const Scenario& scenario, const topology::Cable& cable, const topology::End& end,
                 std::uint32_t packet) {
  const scenario::Settings& settings = scenario.settings;
  const Time on_wire = scenario.rate_of(cable).time_for(packet);
  const Time in_buffer = end.kind == NodeKind::Host
                             ? scenario.time_in_host() + settings.nic.clock.period()
                             : scenario.latency_of(scenario.graph.switches[end.node]) + on_wire +
                                   2 * settings.switches.clock.period();
  // Under link-level retry a packet is taken whole.
  return 2 * scenario.latency_of(cable) + scenario.rtl_latency_to(end) + in_buffer +
         (settings.link.retry.enabled ? 3 : 2) * on_wire;  // the update waits for a packet
}

bool has_credits(const Scenario& scenario, const topology::Cable& cable) {
  return scenario.traits.flow_control.has_credits || scenario.carries_cells(cable);
}

std::uint64_t max_credits(const Scenario& scenario) {
  if (!scenario.traits.has_voqs) return scenario.traits.flow_control.max_credits;
  return flow_control_policies().at(usual_flow_control(Protocol::Cells, true)).traits.max_credits;
}

void measure(const Scenario& scenario, Receiver& receiver, std::uint32_t packet) {
  for (const topology::Cable& cable : scenario.graph.cables) {
    for (const topology::End& end : {cable.a, cable.b}) {
      if (end.kind != receiver.kind || !has_credits(scenario, cable)) continue;
      const std::uint64_t bytes =
          scenario.rate_of(cable).bytes_in(credit_loop(scenario, cable, end, packet));
      receiver.packets_in_loop = std::max(receiver.packets_in_loop, ceil_div(bytes, packet));
    }
  }
}

void check(scenario::Keys& keys, Scenario& scenario, const Receiver& receiver,
           std::uint32_t packet) {
  const std::uint64_t block = scenario.settings.link.credit_block;
  const std::uint64_t blocks = receiver.lane_buffer / block;
  const std::uint64_t packet_blocks = ceil_div(packet, block);
  if (blocks < packet_blocks) {
    keys.fail(receiver.key, fmt::format("{} cannot hold a packet, which takes {} bytes in whole "
                                        "credit blocks",
                                        format_size(receiver.lane_buffer), packet_blocks * block));
  }
  const std::uint64_t max = max_credits(scenario);
  if (!scenario.is_lossless() && blocks >= LinkSignal::kModulus)
    keys.fail(receiver.key, "is more credits than 20 bits can count; see link.credit_block");
  const std::uint64_t packets = std::min(blocks, max) / packet_blocks;
  if (packets >= receiver.packets_in_loop) return;
  keys.warn(receiver.key,
            fmt::format("{} allows {} in flight where the credit loop holds up to {}, so credits "
                        "will limit throughput",
                        blocks >= max ? "the window of " + count_of(max, "credit")
                                      : std::string(receiver.key),
                        count_of(packets, "packet"), readable_count(receiver.packets_in_loop)));
}

/// VOQs match well only while an input holds many packets for each output.
bool wants_deep_inputs(const SwitchConfig& config) {
  return config.architecture == SwitchArchitecture::Crossbar &&
         config.crossbar.queues == CrossbarConfig::Queues::Voq;
}

// On Ethernet, the lanes with credits get half of an input's memory, and the others share the rest.
void deepen_inputs(scenario::Keys& keys, Scenario& scenario) {
  scenario::Settings& settings = scenario.settings;
  const std::uint64_t block = settings.link.credit_block;
  const auto lanes =
      static_cast<std::uint64_t>(std::max(std::popcount(settings.ethernet.credited), 1));
  std::uint64_t blocks = std::min(max_credits(scenario), 16_GiB / block);
  for (std::uint32_t chip = 0; chip < scenario.graph.switches.size(); ++chip) {
    const std::uint64_t ports = std::max(scenario.graph.switches[chip].ports.size(), 1UL);
    blocks = std::min(blocks, scenario.config_of(chip).buffer / ports / 2 / lanes / block);
  }
  keys.derive("switch.lane_buffer", settings.switch_lane_buffer,
              std::max(blocks * block, settings.switch_lane_buffer));
}

// An InfiniBand switch divides its buffer among its ports' lanes. No vendor publishes that buffer,
// so only one that is given limits them.
void divide_buffer(scenario::Keys& keys, Scenario& scenario) {
  constexpr std::string_view kBuffer = "switch.buffer";
  constexpr std::string_view kLaneBuffer = "switch.lane_buffer";
  scenario::Settings& settings = scenario.settings;
  const SwitchConfig& config = settings.switches;
  if (!keys.given(kBuffer)) keys.omit(kBuffer);
  if (scenario.graph.switches.empty()) return;
  const topology::Switch& largest = *std::ranges::max_element(
      scenario.graph.switches, {}, [](const topology::Switch& chip) { return chip.ports.size(); });
  const std::uint64_t lanes =
      std::max<std::uint64_t>(largest.ports.size() * settings.link.lanes, 1);
  const std::uint64_t block = settings.link.credit_block;
  const std::uint64_t share = std::min(config.buffer / lanes / block * block, 16_GiB);
  if (keys.given(kBuffer) || (wants_deep_inputs(config) && share > settings.switch_lane_buffer))
    keys.derive(kLaneBuffer, settings.switch_lane_buffer, share);
  const std::uint64_t needed =
      std::max(settings.switch_lane_buffer, ceil_div(scenario.largest_packet(), block) * block);
  if (needed * lanes <= config.buffer) return;
  const std::string cause =
      fmt::format("the {} of {} need {} each, which do not fit its buffer of {}",
                  count_of(lanes, "lane buffer"), largest.name, readable_size(needed),
                  readable_size(config.buffer));
  if (keys.given(kBuffer)) keys.fail(kBuffer, cause);
  keys.warn(keys.given(kLaneBuffer) ? kLaneBuffer : "link.length",
            cause + "; this is an extrapolation, unless switch.buffer is given");
}

void size_batch(scenario::Keys& keys, Scenario& scenario, std::uint32_t packet) {
  constexpr std::string_view kBatch = "link.credit_batch";
  scenario::Settings& settings = scenario.settings;
  const std::uint64_t buffer =
      scenario.graph.switches.empty()
          ? settings.nic_lane_buffer
          : std::min(settings.nic_lane_buffer, settings.switch_lane_buffer);
  // Otherwise the updates for small packets would add to the load that is asked for.
  keys.derive(kBatch, settings.link.credit_batch,
              scenario.is_synthetic() ? std::min(buffer / 16, 16_KiB) : 0);
  const std::uint64_t block = settings.link.credit_block;
  if (settings.link.credit_batch / block <= buffer / block - ceil_div(packet, block) + 1) return;
  keys.fail(kBatch,
            fmt::format("leaves a lane buffer of {} no room for a packet", readable_size(buffer)));
}

}  // namespace

void size_credits(scenario::Keys& keys, Scenario& scenario) {
  scenario::Settings& settings = scenario.settings;
  const std::uint32_t packet = scenario.traits.has_voqs ? settings.switches.cells.largest_group()
                                                        : scenario.largest_packet();
  const bool has_switches = !scenario.graph.switches.empty();
  Receiver receivers[] = {{NodeKind::Host, "nic.lane_buffer", settings.nic_lane_buffer},
                          {NodeKind::Switch, "switch.lane_buffer", settings.switch_lane_buffer}};
  for (Receiver& receiver : receivers) measure(scenario, receiver, packet);

  // Larger blocks waste more of each packet's last, so buffers and block are sized together.
  std::uint32_t& block = settings.link.credit_block;
  for (std::uint32_t candidate = has_switches ? settings.switches.cell : 64;; candidate *= 2) {
    keys.derive(kBlock, block, candidate);
    const std::uint64_t packet_space = ceil_div(packet, block) * block;
    std::uint64_t largest = 0;
    for (Receiver& receiver : receivers) {
      const std::uint64_t wanted = 2 * receiver.packets_in_loop * packet_space;
      if (wanted == 0) continue;
      keys.derive(receiver.key, receiver.lane_buffer, std::min(wanted, 16_GiB));
      largest = std::max(largest, receiver.lane_buffer);
    }
    if (largest <= max_credits(scenario) * block || candidate >= packet) break;
  }
  if (has_switches && block % settings.switches.cell != 0) {
    keys.fail(kBlock, fmt::format("must be a whole number of cells (switch.cell is {})",
                                  format_size(settings.switches.cell)));
  }
  if (scenario.is_lossless()) {
    divide_buffer(keys, scenario);
  } else if (wants_deep_inputs(settings.switches)) {
    deepen_inputs(keys, scenario);
  }
  for (const Receiver& receiver : receivers) {
    if (receiver.packets_in_loop > 0) check(keys, scenario, receiver, packet);
  }
  if (scenario.is_lossless()) size_batch(keys, scenario, packet);
}

}  // namespace weft::plan
