#include <fmt/format.h>

#include <bit>

#include "weft/core/quantity.h"
#include "weft/plan/synthetic/synthetic.h"

namespace weft::plan {
namespace {

using scenario::kSizesKey;
using scenario::Pattern;

constexpr std::string_view kPattern = "workload.pattern";
constexpr std::string_view kHotSpots = "workload.hot_spots";
constexpr Range<std::uint64_t> kPayloads{1, Payload::kLargest};

std::string_view name_of(Pattern pattern) {
  return scenario::kPatternNames[static_cast<std::size_t>(pattern)];
}

/// The rank that each rank sends to; empty if packets draw their destinations.
std::vector<std::uint32_t> partners_of(const Resolver& resolver, std::uint32_t ranks) {
  const Pattern pattern = resolver.settings.workload.synthetic.pattern;
  const auto need = [&](bool holds, std::string_view what) {
    if (holds) return;
    resolver.fail(kPattern, fmt::format("{} needs {}, not {}; workload.hosts can choose some",
                                        name_of(pattern), what, readable_count(ranks)));
  };
  std::vector<std::uint32_t> partners = workload::first_numbers(ranks);
  if (pattern == Pattern::Permutation) {
    need(ranks > 1, "two hosts or more");
    for (const workload::Flow& flow :
         workload::permutation(ranks, 0, resolver.scenario.seed() / "permutation"))
      partners[flow.source] = flow.destination;
  } else if (pattern == Pattern::Transpose) {
    const auto side = static_cast<std::uint32_t>(std::lround(std::sqrt(ranks)));
    need(ranks > 1 && side * side == ranks, "a square number of hosts, such as 16 or 64");
    for (std::uint32_t& rank : partners) rank = rank % side * side + rank / side;
  } else if (pattern == Pattern::BitComplement) {
    need(ranks > 1 && std::has_single_bit(ranks), "a power of two of hosts, such as 16 or 32");
    std::ranges::reverse(partners);
  } else if (pattern == Pattern::Tornado) {
    need(ranks > 2, "three hosts or more");
    std::ranges::rotate(partners, partners.begin() + (ranks - 1) / 2);
  } else {
    partners.clear();
  }
  return partners;
}

void read_hot_spots(Resolver& resolver, SyntheticPlan& plan) {
  scenario::SyntheticSettings& settings = resolver.settings.workload.synthetic;
  if (settings.pattern != Pattern::HotSpot)
    return resolver.exclude({"workload.hot_"}, kPattern, "unless workload.pattern is hot-spot");
  resolver.derive(kHotSpots, settings.hot_spots, std::vector{plan.hosts.front()});
  if (settings.hot_spots.empty()) resolver.fail(kHotSpots, "name some hosts, not all");
  for (const std::uint32_t host : checked_hosts(settings.hot_spots, resolver.scenario.hosts(),
                                                resolver.document.where(kHotSpots))) {
    const auto rank = std::ranges::find(plan.hosts, host);
    if (rank == plan.hosts.end())
      resolver.fail(kHotSpots, fmt::format("host {} is not one of workload.hosts", host));
    plan.traffic.hot_spots.push_back(static_cast<std::uint32_t>(rank - plan.hosts.begin()));
  }
  plan.traffic.hot_share = settings.hot_share;
}

std::vector<SyntheticTraffic::Size> read_mix(Resolver& resolver) {
  constexpr std::size_t kMaxSizes = 256;
  const RecordList list(resolver.document, kSizesKey, "{size: 64B, weight: 7}");
  if (list.records().empty() || list.records().size() > kMaxSizes)
    list.fail(resolver.document.where(kSizesKey), "a mix has 1 to " + count_of(kMaxSizes, "size"));
  SyntheticTraffic::Size size;
  Parameters parameters;
  parameters.size("size", size.payload_bytes, kPayloads, "A packet's payload");
  parameters.number("weight", size.share, {1e-9, 1e9}, "How often packets have it");
  std::vector<SyntheticTraffic::Size> sizes;
  double weights = 0;
  for (const YamlNode& record : list.records()) {
    size = {};
    const std::set<std::string_view> given = list.read(record, parameters);
    if (!given.contains("size")) list.fail(list.where(record), "an entry has no size");
    resolver.scenario.lists[kSizesKey].push_back(record_of(parameters, given));
    weights += sizes.emplace_back(size).share;
  }
  for (SyntheticTraffic::Size& each : sizes) each.share /= weights;
  return sizes;
}

std::vector<SyntheticTraffic::Size> read_sizes(JobFields& fields) {
  Resolver& resolver = fields.resolver;
  if (resolver.prevails(kSizesKey, "workload.size")) {
    resolver.exclude({"workload.size"}, kSizesKey, "beside workload.sizes");
    return read_mix(resolver);
  }
  resolver.exclude({kSizesKey}, "workload.size", "beside workload.size");
  std::uint64_t& size = fields.settings.collective.size;
  fields.derive("size", size, resolver.settings.nic.mtu);
  if (size < kPayloads.min || size > kPayloads.max)
    fields.fail("size", "a packet's payload is from 1B to " + format_size(kPayloads.max));
  return {{static_cast<std::uint32_t>(size)}};
}

void shape_packets(JobFields& fields, SyntheticTraffic& traffic) {
  Resolver& resolver = fields.resolver;
  const Scenario& scenario = resolver.scenario;
  traffic.protocol = scenario.protocol();
  traffic.lane = scenario.data_lane();
  traffic.trim = scenario.transport().accepts_trims ? Trim::Allowed : Trim::Never;
  traffic.sizes = read_sizes(fields);
  for (SyntheticTraffic::Size& size : traffic.sizes) {
    Packet packet;
    packet.opcode = Opcode::Send;
    packet.payload_bytes = packet.message_bytes = size.payload_bytes;
    size.wire_bytes = wire::bytes(traffic.protocol, packet);
  }
  scenario::Settings& settings = resolver.settings;
  if (!scenario.traits.routing.reads_hash)
    return resolver.exclude({"workload.entropies"}, "switch.routing", "where nothing is hashed");
  resolver.derive(
      "workload.entropies", settings.workload.synthetic.entropies,
      scenario.traits.nic.sprays ? settings.nic.uet.entropies : settings.driver.queue_pairs);
  traffic.entropies = settings.workload.synthetic.entropies;
}

void read_arrivals(JobFields& fields, SyntheticTraffic& traffic) {
  Resolver& resolver = fields.resolver;
  const scenario::SyntheticSettings& settings = resolver.settings.workload.synthetic;
  fields.use({"load", "duration"});
  traffic.load = fields.settings.load;
  traffic.slot = settings.slot;
  if (!resolver.given("workload.slot")) resolver.omit("workload.slot");
  if (!settings.is_bursty) {
    return resolver.exclude({"workload.burst", "workload.burst_"}, "workload.arrivals",
                            "unless workload.arrivals is on-off");
  }
  traffic.burst = settings.burst;
  traffic.burst_keeps_destination = settings.burst_keeps_destination;
  if (!traffic.partners.empty())
    resolver.exclude({"workload.burst_"}, kPattern, "where a host has one destination");
}

bool belongs_to_hosts(std::string_view key) {
  // These shape the topology, the links, the switches or the headers.
  constexpr std::string_view kKept[] = {"nic.chip", "nic.transport",   "nic.priority",
                                        "nic.pfc",  "nic.lane_buffer", "uet.unified_header",
                                        "nic.mtu",  "host.nics",       "server.gpus"};
  constexpr std::string_view kSections[] = {
      "nic.", "uet.",  "csig.", "dcqcn.", "fecn.", "telemetry.", "nscc.",      "rccc.",
      "tcp.", "host.", "pcie.", "gpu.",   "cpu.",  "server.",    "sim.payload"};
  return std::ranges::count(kKept, key) == 0 &&
         std::ranges::any_of(kSections, [key](auto section) { return key.starts_with(section); });
}

/// The rest of the plan then sees NICs that take no time, heed no signal and need no order.
void replace_hosts(Resolver& resolver) {
  resolver.set_aside_if(belongs_to_hosts, "synthetic traffic stands in for hosts and their NICs");
  scenario::Settings& settings = resolver.settings;
  settings.host = {.nics = settings.host.nics};
  settings.driver = {};
  settings.nic.latency = 0_ps;
  settings.nic.stages = {};
  settings.nic.clock = {kPicosPerSecond};
  settings.nic.carries_payload = settings.nic.multiplane = settings.nic.uet.csig.enabled = false;
  NicTraits& nic = resolver.scenario.traits.nic;
  nic = {.transport = nic.transport, .tolerates_reordering = true};
  nic.transport.is_reliable = nic.transport.runs_on_cores = false;
}

std::string summarise(const scenario::SyntheticSettings& settings,
                      const SyntheticTraffic& traffic) {
  return fmt::format("synthetic {} traffic of {}, at {:g}% load{}", name_of(settings.pattern),
                     traffic.sizes.size() > 1
                         ? count_of(traffic.sizes.size(), "size")
                         : readable_size(traffic.sizes[0].payload_bytes) + " payloads",
                     100 * traffic.load,
                     settings.is_bursty ? fmt::format(" in bursts of {:g}", traffic.burst) : "");
}

}  // namespace

void resolve_synthetic(JobFields& fields) {
  Resolver& resolver = fields.resolver;
  Scenario& scenario = resolver.scenario;
  if (scenario.is_loose())
    resolver.fail("sim.detail", "synthetic traffic measures queues, which loose timing lacks");
  if (scenario.traits.routing.reads_exact_matches)
    resolver.fail("switch.routing", "synthetic traffic has no connections to engineer");
  if (!scenario.lacks_nic.empty())
    resolver.fail("server.nics", "synthetic traffic needs a port on every host");
  if (!scenario.graph.scale_up.server_of_host.empty())
    scenario.notes.emplace_back("synthetic traffic crosses the fabric, even within a server");

  SyntheticPlan& plan = scenario.synthetic.emplace();
  fields.use({"hosts"});
  plan.hosts =
      checked_hosts(fields.settings.collective.hosts, scenario.hosts(), fields.where("hosts"));
  plan.traffic.partners = partners_of(resolver, static_cast<std::uint32_t>(plan.hosts.size()));
  read_hot_spots(resolver, plan);
  read_arrivals(fields, plan.traffic);
  shape_packets(fields, plan.traffic);
  replace_hosts(resolver);
  scenario.workload_summary = summarise(resolver.settings.workload.synthetic, plan.traffic);
}

void exclude_synthetic_keys(Resolver& resolver, std::string_view decider) {
  Parameters own;
  resolver.settings.workload.synthetic.declare(own);
  for (const Parameter& parameter : own.all())
    resolver.exclude({parameter.key}, decider, "for this kind of workload");
}

}  // namespace weft::plan
