#include "weft/plan/cost/nic_memories.h"

#include <bit>

namespace weft::plan {

std::vector<MemoryBlock> nic_memories(const Scenario& scenario) {
  constexpr std::uint64_t kByte = 8;
  constexpr std::uint64_t kWqeBits = 64 * kByte;
  constexpr std::uint64_t kDmaReadBits = 16 * kByte;  // an address, a length and a queue pair
  constexpr std::uint64_t kBitsForEachFate = 2;       // in flight, delivered or lost

  const NicConfig& nic = scenario.settings.nic;
  const AdapterConfig& caches = scenario.settings.host.adapter;
  const auto host = std::ranges::max_element(
      scenario.graph.hosts, {}, [](const topology::Node& node) { return node.ports.size(); });
  if (host->ports.empty()) return {};
  const std::uint64_t ports = scenario.ports_per_nic(*host);
  const std::uint64_t lanes = ports * std::popcount(scenario.data_lanes());
  const PortConfig port =
      scenario.port_config({topology::NodeKind::Host,
                            static_cast<std::uint32_t>(host - scenario.graph.hosts.begin()), 0});
  const std::uint64_t paused =
      ports * std::popcount<LaneMask>(scenario.data_lanes() & port.lossless);
  const NicTraits& traits = scenario.traits.nic;
  const bool tracks_packets = !traits.transport.runs_on_cores;
  const bool has_pool =
      tracks_packets && traits.tolerates_reordering && !traits.transport.is_stateless;
  const bool has_scoreboards =
      tracks_packets && traits.transport.is_reliable && nic.recovery == Recovery::Selective;

  std::vector<MemoryBlock> blocks{
      {"context cache", caches.queue_pair_cache, AdapterConfig::kContextBytes * kByte,
       "nic.queue_pair_cache"},
      {"translation cache", caches.translation_cache, AdapterConfig::kLineBytes * kByte,
       "nic.translation_cache"},
      {"WQE cache", nic.queue_depth, kWqeBits, "nic.queue_depth"},
      {"DMA reads", nic.dma_reads, kDmaReadBits, "nic.dma_reads"},
      {"send buffers", lanes, nic.send_buffer * kByte, "nic.send_buffer"},
      // The receive rings of a transport that runs on cores are in host memory.
      {"receive buffers", tracks_packets ? lanes : 0, port.lane_buffer * kByte, "nic.lane_buffer"},
      {"PFC headroom", paused, port.headroom * kByte, "nic.headroom"},
      {"reorder pool", has_pool ? nic.reorder_pool : 0, 1, "nic.reorder_pool"},
      {"reorder buffer", traits.holds_packets ? nic.reorder_buffer : 0, kByte,
       "nic.reorder_buffer"},
      {"retransmission bitmaps", has_scoreboards ? caches.queue_pair_cache : 0,
       kBitsForEachFate * nic.retry.window, "nic.window"}};
  std::erase_if(blocks,
                [](const MemoryBlock& block) { return block.entries * block.bits_each == 0; });
  return blocks;
}

}  // namespace weft::plan
