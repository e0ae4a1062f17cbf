#include <fmt/format.h>

#include "weft/core/quantity.h"
#include "weft/plan/network/network.h"
#include "weft/plan/network/wire_bytes.h"

/// Where the user's blocks of RTL are, and what the fabric's defaults must allow for.
namespace weft::plan {
namespace {

constexpr std::string_view kBetween = "rtl_link.between";
constexpr std::string_view kParallelCable = "rtl_link.cable";
constexpr std::size_t kMaxBlocks = 1024;

/// Leaves out the keys that have no meaning, and returns whether there is a block.
bool has_rtl_block(Resolver& resolver) {
  const LinkDesign* const design = resolver.settings.rtl_link.design();
  const bool has_block = design != nullptr && resolver.given(kBetween);
  if (has_block && resolver.scenario.format().security_header > 0)
    resolver.fail(
        kBetween,
        "Weft does not encipher frames, so a block cannot be given those of uet.security");
  if (link_designs().empty() && resolver.given(kBetween) && !resolver.given("rtl_link.design"))
    resolver.fail(kBetween, "this program has no block; weft_add_rtl_link() builds one that has");
  if (design == nullptr) {
    resolver.set_aside_if(
        [](std::string_view key) {
          return key.starts_with("rtl_link.") && key != "rtl_link.design";
        },
        "rtl_link.design is none");
    resolver.omit("rtl_link.design");
  } else if (!has_block) {
    resolver.exclude({"rtl_link."}, kBetween, "without rtl_link.between");
    resolver.warn(kBetween, design->name + " is on no link, because rtl_link.between is not given");
  }
  for (const LinkDesign& other : link_designs()) {
    if (!has_block || &other != design)
      resolver.set_aside(other.name + ".", "that block is on no link");
  }
  return has_block;
}

std::vector<topology::End> find_rtl_senders(const Resolver& resolver) {
  const topology::Graph& graph = resolver.scenario.graph;
  const scenario::RtlLinkSettings& settings = resolver.settings.rtl_link;
  std::vector<topology::End> senders;
  std::map<std::pair<const topology::Node*, const topology::Node*>, std::uint32_t> parallel;
  for (const topology::Cable& cable : graph.cables) {
    if (!settings.between.match(graph, cable)) continue;
    const std::uint32_t place =
        parallel[std::minmax({&graph.node(cable.a), &graph.node(cable.b)}, std::less<>())]++;
    if (resolver.given(kParallelCable) && place != settings.cable) continue;
    for (const topology::End& end : {cable.a, cable.b}) {
      const bool is_forward =
          matches_wildcards(settings.between.one, graph.node(end).name) &&
          matches_wildcards(settings.between.other, graph.node(graph.peer(end)).name);
      if (is_forward || settings.direction == "both") senders.push_back(end);
    }
  }
  if (parallel.empty()) resolver.fail(kBetween, settings.between.no_match(graph));
  if (senders.empty())
    resolver.fail(kParallelCable, "counts from 0, and not so many cables join those chips");
  if (senders.size() > kMaxBlocks) {
    resolver.fail(kBetween,
                  fmt::format("that is {}, over the limit of {}", count_of(senders.size(), "block"),
                              readable_count(kMaxBlocks)));
  }
  return senders;
}

}  // namespace

void resolve_rtl_links(Resolver& resolver) {
  if (!has_rtl_block(resolver)) return;
  Scenario& scenario = resolver.scenario;
  scenario::RtlLinkSettings& settings = resolver.settings.rtl_link;
  if (scenario.is_loose()) resolver.fail(kBetween, "it needs packets, and sim.detail is loose");
  scenario.rtl_senders = find_rtl_senders(resolver);
  if (!resolver.given(kParallelCable)) resolver.omit(kParallelCable);
  if (!scenario.format().has_mac_addresses) {
    resolver.exclude({"rtl_link.fcs"}, "fabric", "on InfiniBand, whose packets keep their VCRC");
    settings.has_fcs = false;
  }
  const LinkDesign& design = *settings.design();
  resolver.derive("rtl_link.latency", settings.latency, design.latency);
  resolver.derive(
      "rtl_link.timeout", settings.timeout,
      10'000 + settings.latency + 4 * ceil_div(scenario.largest_packet(), design.width));
  resolver.derive("rtl_link.lossy", settings.is_lossy, settings.corrupts);
  if (settings.timeout <= settings.latency)
    resolver.fail("rtl_link.timeout", "must be longer than rtl_link.latency");
}

void check_rtl_links(Resolver& resolver) {
  const Scenario& scenario = resolver.scenario;
  if (scenario.rtl_senders.empty()) return;
  const scenario::RtlLinkSettings& settings = resolver.settings.rtl_link;
  Rate fastest;
  for (const topology::End& sender : scenario.rtl_senders) {
    const topology::Cable& cable = scenario.graph.cable_at(sender);
    fastest = std::max(fastest, scenario.rate_of(cable));
    try {
      require_wire_bytes(scenario, cable);
    } catch (const ConfigError& error) {
      resolver.fail(kBetween, error.what());
    }
  }
  const std::uint64_t width = settings.design()->width;
  const Rate stream{8 * width * settings.clock.hertz};
  if (stream >= fastest) return;
  resolver.warn("rtl_link.clock",
                fmt::format("{} a cycle at {} (rtl_link.clock) is {}, so the block will hold back "
                            "its link of {}",
                            count_of(width, "byte"), format_frequency(settings.clock),
                            format_rate(stream), format_rate(fastest)));
}

}  // namespace weft::plan
