#include <bit>

#include "weft/plan/cost/chip_costs.h"

namespace weft::plan {
namespace {

constexpr std::uint64_t kLengthBits = 16;
constexpr std::uint64_t kPrefixBits = 128;

std::uint64_t bits_to_name(std::uint64_t things) {
  return std::bit_width(std::max(things, 2UL) - 1);
}

/// Of the tree at this switch that has the most.
std::uint64_t most_children(const Scenario& scenario, std::uint32_t chip) {
  std::uint64_t children = 0;
  for (const Tree& tree : scenario.trees) {
    for (const topology::TreeNode& node : tree.nodes) {
      if (node.switch_index == chip) children = std::max(children, node.children.size());
    }
  }
  return children;
}

}  // namespace

std::vector<MemoryBlock> switch_memories(const Scenario& scenario, std::uint32_t chip) {
  const scenario::Settings& settings = scenario.settings;
  const SwitchConfig config = settings.switches.on_chip(scenario.config_of(chip));
  const CrossbarConfig& crossbar = config.crossbar;
  const std::uint64_t ports = scenario.graph.switches[chip].ports.size();
  const std::uint64_t lanes = ports * settings.link.lanes;
  const bool is_tiled = config.architecture == SwitchArchitecture::Tiled;
  const std::uint64_t groups = ceil_div(ports, crossbar.tile_radix);

  const std::uint64_t cells =
      (scenario.is_lossless() ? lanes * settings.switch_lane_buffer : config.buffer) / config.cell;
  const std::uint64_t pointer = bits_to_name(cells / std::max(config.slices_for(ports), 1UL));
  const std::uint64_t queues_of_a_lane = config.has_shared_buffer() ? config.slices_for(ports)
                                         : crossbar.queues == CrossbarConfig::Queues::Fifo ? 1
                                         : is_tiled                                        ? groups
                                                                                           : ports;
  const std::string_view buffer_key = scenario.is_lossless()    ? "switch.lane_buffer"
                                      : scenario.is_spine[chip] ? "spine.buffer"
                                                                : "switch.buffer";
  const TableSizes& tables = config.tables;
  const std::uint64_t next_hop = bits_to_name(ports + tables.groups);
  // A queue has a head, a tail and a count of cells.
  std::vector<MemoryBlock> blocks{
      {"packet buffer", cells, std::uint64_t{8} * config.cell, buffer_key},
      {"cell links", cells, pointer + kLengthBits, buffer_key},
      {"queues", lanes * queues_of_a_lane, 3 * pointer, "switch.architecture"},
      {"transmit FIFOs", ports, 8 * config.read_ahead, "switch.read_ahead"},
      {"forwarding table", tables.forwarding,
       next_hop + (scenario.format().has_mac_addresses ? kPrefixBits : 0),
       "switch.tables.forwarding"},
      {"port groups", tables.groups, 2 * bits_to_name(tables.group_members),
       "switch.tables.groups"},
      {"group members", tables.group_members, bits_to_name(ports), "switch.tables.group_members"}};

  // Such a buffer takes a packet until it is full, so it has room for one more.
  const auto with_room = [&](std::uint64_t bytes) {
    return 8 * (bytes + scenario.largest_packet());
  };
  if (is_tiled) {
    blocks.push_back(
        {"row buffers", lanes * groups, with_room(crossbar.row_buffer), "switch.tiled.row_buffer"});
    blocks.push_back({"column buffers", lanes * groups, with_room(crossbar.column_buffer),
                      "switch.tiled.column_buffer"});
  }
  if (!config.has_shared_buffer()) {
    blocks.push_back({"output buffers", lanes, with_room(crossbar.output_buffer),
                      "switch.crossbar.output_buffer"});
  }
  if (settings.link.retry.enabled)
    blocks.push_back(
        {"replay buffers", ports, 8 * settings.link.retry.buffer, "link.replay_buffer"});
  if (const std::uint64_t children = most_children(scenario, chip)) {
    blocks.push_back({"reduction operands", children * settings.engines.datapath.slots,
                      std::uint64_t{8} * kSlotBytes, "reduction.slots"});
    blocks.push_back({"reduction results", std::uint64_t{2} * settings.aggregation.window,
                      std::uint64_t{8} * kSlotBytes, "reduction.window"});
  }
  return blocks;
}

}  // namespace weft::plan
