#include "weft/scenario/keys/engine_settings.h"

#include <fmt/format.h>
#include <fnmatch.h>

#include "weft/core/error.h"
#include "weft/core/text.h"

namespace weft::scenario {
namespace {

std::vector<std::string> split_patterns(std::string_view text) {
  std::vector<std::string> patterns;
  for (std::size_t start = 0; start <= text.size();) {
    const std::size_t end = std::min(text.find(',', start), text.size());
    if (patterns.emplace_back(trim(text.substr(start, end - start))).empty())
      throw ConfigError("expected one or more names of switches, such as [leaf0, 'spine*']");
    start = end + 1;
  }
  return patterns;
}

}  // namespace

bool names_switch(const std::string& pattern, const std::string& name) {
  return pattern == name || fnmatch(pattern.c_str(), name.c_str(), 0) == 0;
}

void EngineSettings::declare(Parameters& parameters) {
  std::vector<std::string> designs;
  for (const RtlDesign& known : rtl_designs()) designs.push_back(known.name);
  std::vector<std::string> engines{"model", "rtl", "lockstep"};
  engines.insert(engines.end(), designs.begin() + 1, designs.end());
  parameters.name(kEngineKey, engine, engines,
                  "The C++ engine, the SystemVerilog one through Verilator, or both, compared");
  parameters.name(kDesignKey, design_name, designs,
                  "The RTL that runs, and that the C++ engine takes its figures from");
  parameters.add(
      {.key = std::string(kEngineSwitchesKey),
       .unit = "list",
       .range = "names, in which * ? and [ ] match as in a shell",
       .meaning = "The switches that run RTL; the rest have the C++ engine",
       .read = [this](std::string_view text) { switches = split_patterns(text); },
       .value = [this] { return Parameter::Value(fmt::to_string(fmt::join(switches, ","))); }});
  constexpr const char* kFromDesign = "that of reduction.design";
  parameters
      .size("reduction.width", datapath.width, {8, kSlotBytes},
            "Bytes that the engine takes from each child in a clock; a power of two")
      .derived(kFromDesign);
  parameters
      .count("reduction.depth", datapath.depth, {1, 1024},
             "Cycles that each child adds to the engine's latency")
      .derived(kFromDesign);
  parameters
      .count("reduction.slots", datapath.slots, {1, 65536},
             "Segments, of one packet from each child, that an engine holds for a tree")
      .derived(kFromDesign);
  parameters
      .count("reduction.trees", datapath.trees, {1, kMaxTrees},
             "The most trees that share an engine; they must have their children on the same ports")
      .derived(kFromDesign);
  parameters
      .name(kCompareKey, compare, {"cycle", "transaction"},
            "Whether lockstep wants each result at the model's cycle, or takes it when it comes")
      .derived("cycle, unless reduction.design has no DEPTH");
  parameters.number("reduction.single_errors", single_errors, {0, 1},
                    "The chance that one bit of an operand flips in an engine's buffer");
  parameters.number(
      "reduction.double_errors", double_errors, {0, 1},
      "The chance that two bits of one word of an operand flip in an engine's buffer");
}

const RtlDesign& EngineSettings::design() const {
  const RtlDesign* const named = find_rtl_design(engine);
  return named != nullptr ? *named : *find_rtl_design(design_name);
}

EngineKind EngineSettings::kind_at(const std::string& switch_name) const {
  const auto is_match = [&](const std::string& pattern) {
    return names_switch(pattern, switch_name);
  };
  if (engine == "model" || std::none_of(switches.begin(), switches.end(), is_match))
    return EngineKind::Model;
  return engine == "lockstep" ? EngineKind::Lockstep : EngineKind::Rtl;
}

}  // namespace weft::scenario
