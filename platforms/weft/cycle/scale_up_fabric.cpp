#include "weft/cycle/scale_up_fabric.h"

#include <fmt/format.h>

namespace weft::cycle {
namespace {

constexpr std::uint32_t kCell = 64;
constexpr std::uint32_t kCreditBlock = 16;

std::uint64_t largest_frame(const ScaleUpConfig& link) {
  return std::max(link.frame, link.packet + link.header) + link.frame_header;
}

}  // namespace

// The endpoints' pipelines are part of the cables. Buffers hold two round trips.
PortConfig scale_up_port(const plan::Scenario& scenario, std::uint32_t host, std::uint32_t link,
                         ScaleUpEnd end) {
  const scenario::ServerSettings& server = scenario.settings.server;
  PortConfig config{
      .link = {.rate = server.link_rate(),
               .latency = (server.link.latency - server.switch_latency) / 2,
               .loss = server.loss,
               .credit_block = kCreditBlock,
               .protocol = Protocol::ScaleUp},
      .lane_buffer = 0,
      .peer_lane_buffer = 0,
      .seed = scenario.seed() / "scale-up" / host / link / static_cast<std::uint64_t>(end),
      .credited = lane_bit(0)};
  config.credit_buffer = config.peer_credit_buffer = std::min<std::uint64_t>(
      2 * (config.link.rate.bytes_in(server.link.latency) + 3 * largest_frame(server.link)), 8_MiB);
  config.link.retry = {.enabled = true, .buffer = config.credit_buffer, .replays = ~0U};
  const auto faults = scenario.faults.scale_up.find({host, link});
  if (faults != scenario.faults.scale_up.end()) config.faults = faults->second;
  return config;
}

// Its clock and banks keep up with frames of 32 bytes on every port.
std::unique_ptr<Switch> make_scale_up_switch(const plan::Scenario& scenario,
                                             const std::vector<std::uint32_t>& hosts,
                                             std::uint32_t link) {
  const scenario::ServerSettings& server = scenario.settings.server;
  const auto attachments = std::make_shared<std::vector<ForwardingTable::Attachment>>();
  SwitchSite site{.table = {.attachments = attachments,
                            .own_leaf = 0,
                            .group_of_leaf = {ForwardingTable::kNoGroup}},
                  .seed = scenario.seed() / "scale-up switch" / hosts.front() / link};
  for (const std::uint32_t host : hosts) {
    attachments->push_back({0, static_cast<std::uint16_t>(site.ports.size())});
    site.ports.push_back(scale_up_port(scenario, host, link, ScaleUpEnd::Switch));
  }
  const SwitchConfig config{
      .clock = std::max(Frequency{server.link_rate().bits_per_second / 8 / 32}, 1000_MHz),
      .latency = server.switch_latency,
      .cell = kCell,
      .routing = "static",
      .buffer = hosts.size() * (site.ports.front().credit_buffer + kCell),
      .watchdog = 0_ps,
      .banks = static_cast<std::uint32_t>(4 * hosts.size())};
  const std::string name = fmt::format("scale_up{}_{}", hosts.front(), link);
  return std::make_unique<Switch>(name.c_str(), config, std::move(site));
}

}  // namespace weft::cycle
