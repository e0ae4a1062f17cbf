#pragma once

#include <memory>
#include <vector>

#include "weft/core/fifo.h"
#include "weft/cosim/designs.h"
#include "weft/cosim/framing.h"
#include "weft/cosim/waves.h"
#include "weft/reduce/engine.h"

namespace weft {

struct RtlOptions {
  const RtlDesign* design = &built_in_design();  ///< must outlive the engine
  Waves* waves = nullptr;                        ///< keeps the domain in step with the kernel
  std::string name_in_waves;

  /// Told when the RTL breaks the rules of its ports, after which the engine does nothing. Without
  /// it, that throws ProtocolError.
  std::function<void(const std::string& cause)> on_fault;
};

/// The aggregation engine in Verilated RTL. Its timer is the clock, and stops whenever no beat can
/// move. The RTL is instantiated when the first operand arrives.
class RtlEngine : public Engine {
 public:
  /// Throws ConfigError for a configuration that the design was not built for.
  RtlEngine(const sc_core::sc_module_name& name, Domain& domain, const EngineConfig& config,
            RtlOptions options = {});

  std::uint64_t rtl_cycles() const override { return rtl_cycles_; }

 private:
  struct Operand {
    Segment segment;
    std::int64_t first_cycle = 0;
    std::uint32_t bytes_sent = 0;
  };

  void accept(const Segment& operand, std::int64_t first_cycle) override;
  void tick();
  bool collect(const Beat& beat, std::int64_t cycle);
  void drive_operands(std::int64_t cycle);
  void schedule_after(std::int64_t cycle);
  bool has_every_operand(std::uint32_t tree) const;
  void fault(std::int64_t cycle, const std::string& cause);

  RtlOptions options_;
  Timer timer_;
  std::unique_ptr<EnginePins> pins_;
  Waves::Twin* twin_ = nullptr;
  std::vector<Fifo<Operand>> waiting_;       // for each child
  std::vector<ResultCollector> collectors_;  // for each tree
  std::int64_t last_beat_cycle_ = 0;         // at any port
  std::uint64_t rtl_cycles_ = 0;
  bool broken_ = false;
};

}  // namespace weft
