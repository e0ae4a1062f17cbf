#include "weft/plan/scenario.h"
#include "weft/switch/voq/cell_parts.h"

namespace weft::plan {
namespace {

using topology::End;
using topology::NodeKind;

// The FIFO on each side of a block of RTL has room for a frame, and for one that has begun.
constexpr std::uint32_t kFramesAroundRtl = 4;

/// How long a frame may be in a block of RTL and its FIFOs.
Time time_through_rtl(const Scenario& scenario) {
  const scenario::RtlLinkSettings& rtl = scenario.settings.rtl_link;
  const double beats =
      kFramesAroundRtl / (1 - rtl.stall) *
      static_cast<double>(ceil_div(scenario.largest_packet(), rtl.design()->width));
  return (rtl.latency + static_cast<std::int64_t>(beats)) * rtl.clock.period();
}

const scenario::PauseSettings& pauses_at(const Scenario& scenario, const End& end) {
  const scenario::EthernetSettings& settings = scenario.settings.ethernet;
  return end.kind == NodeKind::Host ? settings.at_nic : settings.at_switch;
}

std::uint64_t lane_buffer_at(const Scenario& scenario, const End& end) {
  const scenario::Settings& settings = scenario.settings;
  if (end.kind == NodeKind::Host) return settings.nic_lane_buffer;
  return scenario.is_lossless() ? settings.switch_lane_buffer : settings.ethernet.reserved;
}

Time reaction_on(const Scenario& scenario, const topology::Cable& cable) {
  const scenario::Settings& settings = scenario.settings;
  return settings.ethernet.reaction_is_given ? settings.link.pause.reaction
                                             : pause_reaction(scenario.rate_of(cable));
}

/// The most buffer that a byte time on the wire can cost: the least frame, or one just over a cell.
double worst_waste(std::uint32_t cell) {
  const auto waste = [cell](std::uint64_t frame) {
    return static_cast<double>(ceil_div(frame, cell) * cell) /
           static_cast<double>(frame + wire::kEthernetGap);
  };
  const std::uint64_t spills = ceil_div(wire::kMinFrameBytes, cell) * cell + 1;
  return std::max({waste(wire::kMinFrameBytes), waste(spills), 1.0});
}

}  // namespace

std::uint64_t Scenario::headroom_needed(const End& end, Frames sizes) const {
  const topology::Cable& cable = graph.cable_at(end);
  const bool is_nic = end.kind == NodeKind::Host;
  const Time in_chip =
      is_nic ? settings.nic.latency_of(NicPath::Receive) + 2 * settings.nic.clock.period()
             : latency_of(graph.switches[end.node]) + 2 * config_of(end.node).clock.period();
  const Time unheard =
      in_chip + 2 * latency_of(cable) + rtl_latency_to(end) + reaction_on(*this, cable);
  // A packet crosses the threshold, one is arriving behind it, one delays the pauses, and one has
  // just begun when they take effect.
  const std::uint64_t packets = 4 + (sends_through_rtl(graph.peer(end)) ? kFramesAroundRtl : 0);
  const std::uint64_t frames = packets * (largest_packet() + wire::gap(protocol())) +
                               kPriorities * (wire::kMinFrameBytes + wire::gap(protocol())) +
                               (settings.link.retry.enabled ? settings.link.retry.buffer : 0);
  const std::uint32_t cell = is_nic ? kUnsharedCell : config_of(end.node).cell;
  const double bytes =
      static_cast<double>(rate_of(cable).bytes_in(unheard) + frames) *
      (sizes == Frames::Any ? worst_waste(cell) : 1 + 1.0 * cell / largest_packet());
  return ceil_div(static_cast<std::uint64_t>(bytes), 1_KiB) * 1_KiB;
}

PortConfig Scenario::port_config(const End& end) const {
  const topology::Cable& cable = graph.cable_at(end);
  const End& peer = graph.peer(end);
  PortConfig config{
      settings.link, lane_buffer_at(*this, end), lane_buffer_at(*this, peer),
      seed() / (end.kind == NodeKind::Host ? "host" : "switch") / end.node / end.port};
  config.link.rate = rate_of(cable);
  config.link.latency = latency_of(cable);
  config.link.loss = loss_of(cable);
  const auto schedule = faults.schedules.find(graph.node(end).ports[end.port].cable);
  if (schedule != faults.schedules.end()) config.faults = schedule->second;
  if (is_lossless()) return config;
  if (sends_through_rtl(end)) config.link.retry.extra_delay = time_through_rtl(*this);
  config.link.pause.reaction = reaction_on(*this, cable);
  const auto credit_buffer = [&](const End& receiver) {
    return receiver.kind == NodeKind::Host ? settings.nic_lane_buffer : settings.switch_lane_buffer;
  };
  if (end.kind == NodeKind::Switch && !carries_cells(cable))
    config.lossy_buffer = settings.ethernet.lossy_reserved;
  config.credited = settings.ethernet.credited;
  config.credit_buffer = credit_buffer(end);
  config.peer_credit_buffer = credit_buffer(peer);
  if (carries_cells(cable)) {
    config.link.protocol = Protocol::Cells;
    config.link.flow_control = config.link.scheduler = {};
    config.link.ets = {.strict = lane_bit(kCellControlLane)};
    config.lane_buffer = config.peer_lane_buffer = 0;
    config.credited = lane_bit(kCellLane) | lane_bit(kCellControlLane);
  }
  if (config.credited != 0 || config.link.latency > settings.ethernet.reach) return config;
  const scenario::PauseSettings& own = pauses_at(*this, end);
  config.lossless = own.lossless;
  config.peer_lossless = pauses_at(*this, peer).lossless;
  config.headroom = own.headroom_is_given ? own.headroom : headroom_needed(end);
  if (end.kind == NodeKind::Switch && !own.headroom_is_given && !configured_headroom.empty())
    config.headroom =
        configured_headroom[graph.node(end).ports[end.port].cable].value_or(config.headroom);
  config.resume_offset = settings.ethernet.resume_offset;
  return config;
}

}  // namespace weft::plan
