#include "weft/analysis/why.h"
#include "weft/cycle/platform.h"
#include "weft/plan/network/wire_bytes.h"

namespace weft::cycle {

RtlLinkConfig rtl_link_config(const plan::Scenario& scenario, const topology::End& sender,
                              const runtime::RunOptions& options) {
  const scenario::RtlLinkSettings& settings = scenario.settings.rtl_link;
  RtlLinkConfig config{.design = settings.design(),
                       .straps = settings.straps.at(settings.design_name),
                       .clock = settings.clock,
                       .timeout = settings.timeout,
                       .stall = settings.stall,
                       .corrupts = settings.corrupts,
                       .has_fcs = settings.has_fcs,
                       .port = scenario.port_config(sender),
                       .hop = plan::mac_addresses(scenario.graph, sender),
                       .largest_packet = scenario.largest_packet(),
                       .place = analysis::link_name(scenario.graph, sender),
                       .waves = options.stream_waves};
  const runtime::Tap* const tap = options.tap;
  if (tap == nullptr) return config;
  if (tap->port == sender) {
    config.on_input = tap->on_rtl_input;
    config.on_output = tap->on_rtl_output;
  } else if (tap->on_frame && tap->port == scenario.graph.peer(sender)) {
    config.on_arrival = std::bind_front(tap->on_frame, false);
  }
  return config;
}

}  // namespace weft::cycle
