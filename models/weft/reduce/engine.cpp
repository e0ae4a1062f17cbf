#include "weft/reduce/engine.h"

#include <fmt/format.h>

#include <algorithm>

namespace weft {
namespace {

const EngineConfig& validated(const EngineConfig& config) {
  config.validate();
  return config;
}

}  // namespace

Engine::Engine(const sc_core::sc_module_name& name, Domain& domain, const EngineConfig& config)
    : sc_module(name),
      domain_(domain),
      config_(validated(config)),
      clock_(config.clock),
      ledgers_(ledgers_for(config)),
      port_free_cycle_(config.children) {
  socket.bind(*this);
}

tlm::tlm_sync_enum Engine::nb_transport_fw(Segment& operand, EnginePhase& phase,
                                           sc_core::sc_time& delay) {
  const auto refuse = [&](std::string_view cause) {
    throw ProtocolError(fmt::format("{}: segment {} of child {} {}", name(), operand.sequence,
                                    operand.child, cause));
  };
  domain_.catch_up();
  const Time offered = domain_.kernel().instant(delay);
  if (phase != EnginePhase::Operand) refuse("is not in the Operand phase");
  if (offered < domain_.now()) refuse("is annotated with a time that its domain has passed");
  if (operand.tree >= config_.trees)
    refuse(fmt::format("names no tree: the last is {}", config_.trees - 1));
  SlotLedger& ledger = ledgers_[operand.tree];
  if (const std::string cause = ledger.violation_of(operand); !cause.empty()) refuse(cause);
  ledger.record(operand);

  std::int64_t& port_free_cycle = port_free_cycle_[operand.child];
  const std::int64_t first_cycle = std::max(clock_.cycle_at(offered) + 1, port_free_cycle);
  port_free_cycle = first_cycle + config_.beats(operand.bytes);
  accept(operand, first_cycle);
  return tlm::TLM_COMPLETED;
}

std::uint32_t Engine::slots_in_use() const {
  std::uint32_t slots = 0;
  for (const SlotLedger& ledger : ledgers_) slots += ledger.in_use();
  return slots;
}

void Engine::deliver(Segment result) {
  ledgers_[result.tree].retire(result);
  EnginePhase phase = EnginePhase::Result;
  sc_core::sc_time delay = domain_.kernel().delay_until(domain_.now());
  if (socket->nb_transport_bw(result, phase, delay) != tlm::TLM_COMPLETED) {
    throw ProtocolError(fmt::format("{}: the result of segment {} was not met with TLM_COMPLETED",
                                    name(), result.sequence));
  }
}

}  // namespace weft
