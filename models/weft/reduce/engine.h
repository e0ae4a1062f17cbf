#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "weft/core/clock.h"
#include "weft/core/domain.h"
#include "weft/core/socket.h"
#include "weft/reduce/engine_config.h"
#include "weft/reduce/segment.h"
#include "weft/reduce/slot_ledger.h"

/// The socket that every aggregation engine offers, whether C++ or RTL.
///
/// - An operand goes in by nb_transport_fw, whole. Its first beat is driven at the first clock edge
///   strictly after the annotated time, or straight after that child's previous beat.
/// - Each child sends each tree's segments 0, 1, 2... in order. Children and trees may interleave.
/// - The operands of a segment agree in reduction and length, and all carry data or none does.
/// - Segment n may be offered only once the result of its tree's segment n - slots has come back.
/// - A tree's results come back in order by nb_transport_bw, annotated with the edge at which the
///   last beat leaves. The call is made at that time on the domain's calendar, in Phase::Engine.
/// - Every call returns TLM_COMPLETED. A breach of these rules throws ProtocolError.
namespace weft {

enum class EnginePhase : std::uint8_t { Operand, Result };

struct EngineProtocol {
  using tlm_payload_type = Segment;
  using tlm_phase_type = EnginePhase;
};

using EngineInitiatorSocket = tlm::tlm_initiator_socket<8, EngineProtocol>;
using EngineTargetSocket = tlm::tlm_target_socket<8, EngineProtocol>;

/// An engine adds exactly one timer to its domain's calendar, so that swapping one engine for
/// another leaves the order of all other events as it was.
class Engine : public sc_core::sc_module, public NonBlockingTarget<EngineProtocol> {
 public:
  EngineTargetSocket socket{"socket"};

  /// Clock cycles that were simulated in RTL.
  virtual std::uint64_t rtl_cycles() const { return 0; }

  const EngineConfig& config() const { return config_; }

  /// Segments that some child has begun and whose result has not come back.
  std::uint32_t slots_in_use() const;

 protected:
  /// Throws ConfigError for an engine that cannot exist.
  Engine(const sc_core::sc_module_name& name, Domain& domain, const EngineConfig& config);

  /// Takes an operand that obeys the rules, whose first beat goes in at edge `first_cycle`.
  virtual void accept(const Segment& operand, std::int64_t first_cycle) = 0;

  /// Sends the result of a tree's oldest segment now, with the tree, data, error and status that
  /// are given. The receiver may call back with more operands.
  void deliver(Segment result);

  const Clock& clock() const { return clock_; }
  const SlotLedger& ledger(std::uint32_t tree) const { return ledgers_[tree]; }

 private:
  tlm::tlm_sync_enum nb_transport_fw(Segment& operand, EnginePhase& phase,
                                     sc_core::sc_time& delay) final;

  Domain& domain_;
  EngineConfig config_;
  Clock clock_;
  std::vector<SlotLedger> ledgers_;            // for each tree
  std::vector<std::int64_t> port_free_cycle_;  // for each child
};

using EngineFactory =
    std::function<std::unique_ptr<Engine>(const char* name, Domain&, const EngineConfig&)>;

/// `extras` follow the configuration among the arguments of the constructor.
template <class Concrete, class... Extras>
EngineFactory factory_of(const Extras&... extras) {
  return [=](const char* name, Domain& domain, const EngineConfig& config) {
    return std::make_unique<Concrete>(name, domain, config, extras...);
  };
}

}  // namespace weft
