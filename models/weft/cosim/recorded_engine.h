#pragma once

#include "weft/cosim/inner_engine.h"
#include "weft/cosim/recording.h"

namespace weft {

/// Any engine, with its traffic written down. Its one timer is the inner engine's.
class RecordedEngine : public Engine {
 public:
  RecordedEngine(const sc_core::sc_module_name& name, Domain& domain, const EngineConfig& config,
                 const EngineFactory& make, RecordingWriter& writer)
      : Engine(name, domain, config),
        writer_(writer),
        inner_("recorded", domain, config, make, [this](std::int64_t cycle, Segment& result) {
          writer_.add_result(cycle, result);
          deliver(std::move(result));
        }) {}

  std::uint64_t rtl_cycles() const override { return inner_.rtl_cycles(); }

 private:
  void accept(const Segment& operand, std::int64_t first_cycle) override {
    writer_.add_operand(first_cycle, operand);
    inner_.offer(operand, first_cycle);
  }

  RecordingWriter& writer_;
  InnerEngine inner_;
};

}  // namespace weft
