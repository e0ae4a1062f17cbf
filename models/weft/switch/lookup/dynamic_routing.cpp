#include "weft/switch/lookup/dynamic_routing.h"

#include "weft/switch/lookup/hashed_routing.h"
#include "weft/switch/resilience/remote_queues.h"

namespace weft {

std::uint16_t DynamicRouting::pick(const Packet& packet, std::uint16_t group) {
  const std::uint32_t leaf = table_.leaf_of(packet.destination);
  if (remote_ != nullptr && remote_->is_active()) {
    return remote_->pick(packet, group, random_,
                         [&](std::uint16_t port) { return quality_->band(port, leaf); });
  }
  const std::vector<std::uint16_t>& ports = table_.groups[group];
  std::uint8_t best = 0xff;
  std::uint32_t ties = 0;
  for (const std::uint16_t port : ports) {
    const std::uint8_t band = quality_->band(port, leaf);
    ties = band < best ? 1 : ties + (band == best ? 1 : 0);
    best = std::min(best, band);
  }
  std::uint64_t skipped = random_.below(ties);
  return *std::find_if(ports.begin(), ports.end(), [&](std::uint16_t port) {
    return quality_->band(port, leaf) == best && skipped-- == 0;
  });
}

std::uint16_t FlowletRouting::pick(const Packet& packet, std::uint16_t group) {
  flows_[group].resize(config_.balancing.table);
  Flow& flow = flows_[group][header_hash(protocol_, packet, config_.hashes_queue_pair) %
                             config_.balancing.table];
  const Time now = calendar_->now();
  if (flow.port == kNoPort || now - flow.last_seen > config_.balancing.idle_time)
    flow.port = DynamicRouting::pick(packet, group);
  flow.last_seen = now;
  return flow.port;
}

}  // namespace weft
