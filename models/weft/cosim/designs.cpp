#include "weft/cosim/designs.h"

#include <fmt/format.h>

#include "weft/core/error.h"
#include "weft/core/text.h"

namespace weft {
namespace {

std::deque<RtlDesign>& designs() {
  static std::deque<RtlDesign> all{built_in_design()};
  return all;
}

}  // namespace

const std::deque<RtlDesign>& rtl_designs() { return designs(); }

void add_rtl_design(RtlDesign design) { designs().push_back(std::move(design)); }

const RtlDesign* find_rtl_design(std::string_view name) {
  for (const RtlDesign& design : designs()) {
    if (equal_ignoring_case(design.name, name)) return &design;
  }
  return nullptr;
}

void require_fan_in(const RtlDesign& design, std::uint32_t children) {
  if (design.has_fan_in(children)) return;
  throw ConfigError(
      fmt::format("{0} has no fan-in of {1}, only {2}; add {1} to CHILDREN in "
                  "weft_add_rtl_engine({0} ...)",
                  design.name, children, fmt::join(design.fan_ins, ", ")));
}

void require_fit(const RtlDesign& design, const EngineConfig& config) {
  const auto refuse = [&](std::string_view what, std::uint32_t built, std::uint32_t wanted,
                          std::string_view option) {
    const std::string remedy =
        design.name == built_in_design().name
            ? fmt::format("configure the build with -DWEFT_RTL_{}={}", option, wanted)
            : fmt::format("give weft_add_rtl_engine {} {}", option, wanted);
    throw ConfigError(fmt::format("the RTL ({}) has {} {}, not {}; use the C++ engine, or {}",
                                  design.name, what, built, wanted, remedy));
  };
  config.validate();
  if (config.width != design.width) refuse("width", design.width, config.width, "WIDTH");
  if (design.depth != 0 && config.depth != design.depth)
    refuse("depth", design.depth, config.depth, "DEPTH");
  if (config.slots > design.slots) refuse("slots up to", design.slots, config.slots, "SLOTS");
  if (config.trees > design.trees) refuse("trees up to", design.trees, config.trees, "TREES");
  require_fan_in(design, config.children);
}

}  // namespace weft
