#pragma once

#include <deque>

#include "weft/cosim/engine_pins.h"
#include "weft/reduce/engine_config.h"

/// The engines in RTL that this program was built with.
namespace weft {

/// How long, beyond its latency, RTL may stay active while no beat crosses a port. Without this
/// watchdog, RTL that has hung would keep the run going for ever.
inline constexpr std::int64_t kWatchdogCycles = 10'000;

/// The SystemVerilog in rtl/, for any fan-in.
const RtlDesign& built_in_design();

/// The built-in design, and then those that were added.
const std::deque<RtlDesign>& rtl_designs();
void add_rtl_design(RtlDesign design);

/// The design that "rtl" selects. In a program that was built for a user's design, it is that one.
inline const RtlDesign& default_rtl_design() { return rtl_designs().back(); }

/// Null if no design has this name, in any letter case.
const RtlDesign* find_rtl_design(std::string_view name);

/// Throws ConfigError, saying how to build what is missing, unless the design has this fan-in.
void require_fan_in(const RtlDesign& design, std::uint32_t children);

/// The same for the whole of a configuration.
void require_fit(const RtlDesign& design, const EngineConfig& config);

}  // namespace weft
