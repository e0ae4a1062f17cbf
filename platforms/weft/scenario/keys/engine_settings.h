#pragma once

#include <map>

#include "weft/core/parameters.h"
#include "weft/cosim/designs.h"

namespace weft::scenario {

inline constexpr std::string_view kEngineKey = "reduction.engine";
inline constexpr std::string_view kDesignKey = "reduction.design";
inline constexpr std::string_view kCompareKey = "reduction.compare";
inline constexpr std::string_view kEngineSwitchesKey = "reduction.switches";

/// Whether an entry of reduction.switches names a switch.
bool names_switch(const std::string& pattern, const std::string& name);

enum class EngineKind : std::uint8_t { Model, Rtl, Lockstep };

/// Which reduction engines the switches have.
struct EngineSettings {
  std::string engine = "model";
  std::string design_name = default_rtl_design().name;
  std::vector<std::string> switches{"*"};
  std::string compare = "cycle";
  EngineConfig datapath;  ///< its `trees` is the most that may share an engine
  double single_errors = 0;
  double double_errors = 0;
  std::map<std::string, std::vector<Strap>> straps;  ///< by design

  void declare(Parameters& parameters);

  bool injects_errors() const { return single_errors + double_errors > 0; }
  const RtlDesign& design() const;
  EngineKind kind_at(const std::string& switch_name) const;
};

}  // namespace weft::scenario
