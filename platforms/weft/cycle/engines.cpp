#include "weft/cycle/engines.h"

#include <fmt/format.h>

#include "weft/core/text.h"
#include "weft/cosim/lockstep_engine.h"
#include "weft/cosim/recorded_engine.h"
#include "weft/reduce/model_engine.h"

namespace weft::cycle {
namespace {

/// A name as an item of reduction.switches, where a comma would split it and a bracket start YAML.
std::string as_pattern(std::string name) {
  for (const char special : {',', '[', '{'}) std::ranges::replace(name, special, '?');
  return name;
}

}  // namespace

Engines::Engines(const plan::Scenario& scenario, runtime::RunOptions options)
    : scenario_(scenario), options_(std::move(options)) {
  for (const auto& [design, straps] : scenario.settings.engines.straps)
    *find_rtl_design(design)->straps = straps;
}

EngineFactory Engines::factory(std::uint32_t switch_index, std::uint32_t tree) {
  const std::string& switch_name = scenario_.graph.switches[switch_index].name;
  EngineFactory make = plain_factory(switch_name, tree);
  Recorder* const recorder = options_.recorder;
  if (recorder == nullptr || recorder->site.switch_index != switch_index ||
      recorder->site.first_tree != tree) {
    return make;
  }
  const std::string source = fmt::format("{}, tree {}, in {}", switch_name, tree, scenario_.name);
  return [=](const char* name, Domain& domain, const EngineConfig& config) {
    RecordingWriter& writer = recorder->writer.emplace(recorder->out, source, config);
    return std::make_unique<RecordedEngine>(name, domain, config, make, writer);
  };
}

EngineFactory Engines::plain_factory(const std::string& switch_name, std::uint32_t tree) {
  const scenario::EngineSettings& settings = scenario_.settings.engines;
  const scenario::EngineKind kind = settings.kind_at(switch_name);
  if (kind == scenario::EngineKind::Model) return factory_of<ModelEngine>();
  const RtlOptions rtl{
      .design = &settings.design(),
      .waves = options_.waves,
      .name_in_waves = fmt::format("{}_tree{}", switch_name, tree),
      .on_fault = [=, this](const std::string& cause) { fail(switch_name, tree, cause); }};
  if (kind == scenario::EngineKind::Rtl) return factory_of<RtlEngine>(rtl);
  return factory_of<LockstepEngine>(
      rtl, settings.compare == "cycle" ? Compare::Cycle : Compare::Transaction);
}

void Engines::fail(const std::string& switch_name, std::uint32_t tree, const std::string& cause) {
  if (failure_) return;
  std::string text =
      fmt::format("the RTL ({}) in {}, tree {}, is wrong {}",
                  scenario_.settings.engines.design().name, switch_name, tree, cause);
  if (!options_.command.empty()) {
    text += "\n  to reproduce:";
    for (const std::string& word : options_.command) text += " " + shell_word(word);
    const std::string only_here = "reduction.switches=" + as_pattern(switch_name);
    if (options_.command.back() != only_here) text += " --set " + shell_word(only_here);
  }
  failure_.emplace(KernelClock().now(), text);
  // SystemC would announce the stop on standard output, among the results.
  sc_core::sc_report_handler::set_actions("/OSCI/SystemC", sc_core::SC_INFO,
                                          sc_core::SC_DO_NOTHING);
  sc_core::sc_stop();
}

}  // namespace weft::cycle
