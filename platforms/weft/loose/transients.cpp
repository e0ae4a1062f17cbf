#include "weft/loose/transients.h"

#include <fmt/format.h>

#include <bit>
#include <cmath>

#include "weft/core/quantity.h"
#include "weft/loose/estimate.h"

namespace weft::loose {
namespace {

using topology::End;
using topology::NodeKind;

constexpr std::uint32_t kMaxFlows = 32;
constexpr std::uint32_t kSprayedPaths = 4;
constexpr std::uint64_t kMinBytes = 64_KiB;
constexpr std::uint64_t kMaxBytesInAll = 512_MiB;
constexpr std::uint64_t kOutageBytes = 8_MiB;

/// Bursts that take turns keep each other waiting for about this share, even on a link that is not
/// overloaded.
constexpr double kSlack = 0.15;

/// To the nearest of so many steps in each doubling.
double coarse(double value, double steps) {
  return value > 0 ? std::exp2(std::round(std::log2(value) * steps) / steps) : 0;
}

End add_port(topology::Graph& graph, NodeKind kind, std::uint32_t node) {
  std::vector<topology::Port>& ports =
      (kind == NodeKind::Host ? graph.hosts[node] : graph.switches[node]).ports;
  const auto port = static_cast<std::uint16_t>(ports.size());
  ports.push_back(
      {static_cast<std::uint32_t>(graph.cables.size()), static_cast<std::uint16_t>(port + 1)});
  return {kind, node, port};
}

}  // namespace

Transients::Transients(const plan::Scenario& scenario, bool is_sprayed, TimeFlows time_flows)
    : scenario_(scenario),
      is_sprayed_(is_sprayed),
      time_flows_(std::move(time_flows)),
      random_(scenario.seed() / "transients") {}

Transients::Shape Transients::shape_of(const Route::Cables& cables) {
  return {.bits_a_second = cables.rate.bits_per_second,
          .latency = Time(std::llround(coarse(to_ps(cables.latency), 32))),
          .loss = coarse(cables.loss, 8)};
}

Time Transients::delay(const Route& route, const Outage& outage, Time now) {
  Shape shape = shape_of(route.cables);
  shape.bytes = kOutageBytes;
  // A NIC that moves to its other planes at once has lost what a switch would before it noticed.
  shape.paths = outage.is_inside || now == outage.since ? kSprayedPaths : 1;
  const Time lasted = std::max(now - outage.since, scenario_.settings.faults.detection_time + 1_ps);
  shape.outage = Time(std::llround(coarse(to_ps(lasted), 16)));
  const double stretch = stretches(shape).front();
  shape.outage = 0_ps;
  return Time(std::llround((stretch - stretches(shape).front()) * picos_a_byte(route.cables.rate) *
                           kOutageBytes / shape.paths));
}

std::optional<Time> Transients::delay(const Route& route, const Service& service,
                                      bool takes_slowest) {
  if (route.stays_in_server || route.is_tree) return std::nullopt;
  const double overload = to_ps(service.whole) / to_ps(service.unhindered);
  const bool is_held = overload > 1 + kSlack && !scenario_.graph.switches.empty();
  if (!is_held && !scenario_.loose.needs_packets) return std::nullopt;

  const Route::Cables& cables = route.cables;
  Shape shape = shape_of(cables);
  shape.paths = cables.switches == 1 ? 0 : 1;
  double flows = 1;
  if (is_held) {
    shape.paths = service.held_at == Place::Destination ? 0 : is_sprayed_ ? kSprayedPaths : 1;
    flows = std::ceil((overload - kSlack) * std::max(shape.paths, 1U));
    shape.flows = static_cast<std::uint32_t>(
        std::min<double>(flows <= 6 ? flows : std::round(coarse(flows, 2)), kMaxFlows));
  }
  const std::uint64_t largest = std::bit_floor(kMaxBytesInAll / shape.flows);
  const auto bytes = static_cast<double>(std::max(service.streak_bytes, kMinBytes));
  shape.bytes = std::min(static_cast<std::uint64_t>(coarse(bytes, 1)), largest);

  const std::size_t flow = takes_slowest ? shape.flows - 1 : random_.below(shape.flows);
  double stretch = stretches(shape)[flow];
  if (const double sampled = static_cast<double>(largest) / bytes; sampled < 1) {
    // Beyond the sample, the flows keep the pace of its second half.
    const double late = 2 * stretches(shape).back();
    shape.bytes /= 2;
    stretch = sampled * stretch + (1 - sampled) * std::clamp(late - stretches(shape).back(), 0.0,
                                                             std::max(late / 2, 0.0));
  }
  // More flows than a sample has take no longer to settle.
  stretch *= std::min(kMaxFlows / flows, 1.0);
  // A window holds a connection to its own rate, however many share its NIC.
  const Time served = is_held || cables.loss > 0 ? service.network : service.alone;
  return std::max(workload::scaled(served, 1 + stretch) - service.whole, 0_ps);
}

const std::vector<double>& Transients::stretches(const Shape& shape) {
  const auto [entry, is_new] = known_.try_emplace(shape, shape.flows);
  std::vector<double>& all = entry->second;
  if (!is_new) return all;
  plan::Scenario sample = scenario_of(shape);
  std::vector<Time> simulated = time_flows_(sample);
  packets_ += shape.flows * ceil_div(shape.bytes, sample.settings.nic.mtu);
  if (simulated.empty()) {
    failure_ = fmt::format("in the cycle models, {} of {} over such a path did not finish",
                           count_of(shape.flows, "flow"), readable_size(shape.bytes));
    return all;
  }
  const Time fair = finish_of_bursts(sample);
  const double serving = picos_a_byte(Rate{shape.bits_a_second}) *
                         static_cast<double>(shape.bytes) * shape.flows / std::max(shape.paths, 1U);
  std::ranges::sort(simulated);
  std::ranges::transform(simulated, all.begin(),
                         [&](Time time) { return to_ps(time - fair) / serving; });
  return all;
}

// The chips are the scenario's own, with all that it has derived for them.
plan::Scenario Transients::scenario_of(const Shape& shape) const {
  plan::Scenario sample{.name = scenario_.name,
                        .settings = scenario_.settings,
                        .traits = scenario_.traits,
                        .scale = scenario_.scale};
  sample.settings.sim.detail = "cycle";
  sample.settings.host.nics = 1;
  topology::Graph& graph = sample.graph;
  const bool is_direct = scenario_.graph.switches.empty(), is_incast = shape.paths == 0;
  graph.hosts.resize(shape.flows + (is_incast ? 1 : shape.flows));
  graph.switches.resize(is_direct ? 0 : is_incast ? 1 : 2 + shape.paths);
  const std::int64_t hops = is_direct ? 1 : is_incast ? 2 : 4;
  const auto lay = [&](NodeKind kind, std::uint32_t from, NodeKind far_kind, std::uint32_t to) {
    const End a = add_port(graph, kind, from), b = add_port(graph, far_kind, to);
    graph.cables.push_back({a, b, Rate{shape.bits_a_second}, std::max(shape.latency / hops, 1_ps),
                            shape.loss / static_cast<double>(hops)});
  };
  if (is_direct) lay(NodeKind::Host, 0, NodeKind::Host, 1);
  for (std::uint32_t host = 0; !is_direct && host < graph.hosts.size(); ++host)
    lay(NodeKind::Host, host, NodeKind::Switch, is_incast || host < shape.flows ? 0 : 1);
  for (std::uint32_t spine = 2; spine < graph.switches.size(); ++spine) {
    for (const std::uint32_t leaf : {0, 1}) lay(NodeKind::Switch, leaf, NodeKind::Switch, spine);
  }
  const bool is_linear = !is_direct && !scenario_.routes.switches.front().port_of_address.empty();
  sample.routes = compute_routes(graph, is_linear);
  sample.is_spine.resize(graph.switches.size());
  for (std::uint32_t flow = 0; flow < shape.flows; ++flow)
    sample.workload.flows.push_back(
        {flow, shape.flows + (is_incast ? 0 : flow), shape.bytes, 0_ps,
         static_cast<std::uint8_t>(std::countr_zero(scenario_.workload_lanes()))});
  if (shape.outage > 0_ps) add_outage(sample, shape);
  return sample;
}

// Switches route around one of many paths. A lone path comes back instead, which is all the same to
// its flow.
void Transients::add_outage(plan::Scenario& sample, const Shape& shape) {
  const Rate rate{shape.bits_a_second};
  const bool is_routed_around = shape.paths > 1 && !sample.graph.switches.empty();
  const std::uint32_t cable = is_routed_around ? sample.hosts() : 0;
  const Time cut = shape.latency + rate.time_for(shape.bytes / 4);
  const double loss = sample.loss_of(sample.graph.cables[cable]);
  std::vector<LinkSchedule::Period> periods{{0_ps, true, rate, loss}, {cut, false, rate, loss}};
  if (is_routed_around) sample.faults.news.push_back({cut + shape.outage, cable, 0});
  if (!is_routed_around) periods.push_back({cut + shape.outage, true, rate, loss});
  sample.faults.schedules[cable] = std::make_shared<LinkSchedule>(std::move(periods));
}

}  // namespace weft::loose
