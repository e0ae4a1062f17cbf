#include "weft/scenario/rtl_link_settings.h"

#include "weft/scenario/declarations.h"

namespace weft::scenario {

void RtlLinkSettings::declare(Parameters& parameters) {
  constexpr std::uint64_t kMaxCycles = 100'000'000;
  std::vector<std::string> designs = names_of(link_designs());
  designs.emplace_back(kNoLinkDesign);
  parameters.name("rtl_link.design", design_name, designs,
                  "The block, of those that weft_add_rtl_link() built into this program");
  between.declare(parameters, "rtl_link.between");
  parameters.at("rtl_link.between").without_default().meaning =
      "The chip that sends into the block and the chip that receives from it, whose names may have "
      "* and ?; each cable between them gets a block";
  parameters
      .count("rtl_link.cable", cable, {0, topology::kMaxSwitchPorts - 1},
             "Only this one of parallel cables, counted from 0")
      .without_default();
  parameters.name("rtl_link.direction", direction, {"forward", "both"},
                  "With both, a second block takes the frames that go the other way");
  parameters.frequency("rtl_link.clock", clock, {1_MHz, 100'000_MHz}, "The block's clock");
  parameters
      .count("rtl_link.latency", latency, {0, kMaxCycles},
             "The block's longest latency in cycles, which derived headroom, credits and timers "
             "allow for")
      .derived("the LATENCY of weft_add_rtl_link(), or 0");
  parameters
      .count("rtl_link.timeout", timeout, {1, 2 * kMaxCycles},
             "Cycles after which a frame that has not come out is dropped, a block that takes no "
             "beat has hung, and an idle block's clock stops")
      .derived("10,000 more than rtl_link.latency and the beats of four frames");
  parameters.number("rtl_link.stall", stall, {0, 0.99},
                    "Probability that the tready of the block's output is low in a cycle");
  parameters.flag("rtl_link.fcs", has_fcs, "Ethernet frames cross the block with their FCS");
  parameters.flag("rtl_link.corrupts", corrupts,
                  "The block damages frames on purpose: receivers drop them, and the run goes on");
  parameters
      .flag("rtl_link.lossy", is_lossy,
            "The block loses frames, so retransmission's defaults are those of a lossy link")
      .derived("as rtl_link.corrupts");
}

const LinkDesign* RtlLinkSettings::design() const {
  const auto found = std::ranges::find(link_designs(), design_name, &LinkDesign::name);
  return found != link_designs().end() ? &*found : nullptr;
}

}  // namespace weft::scenario
