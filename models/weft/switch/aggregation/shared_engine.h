#pragma once

#include "weft/reduce/engine.h"

namespace weft {

/// A reduction engine, with the trees that share it at the other end of its socket.
class SharedEngine : public sc_core::sc_module, private NonBlockingInitiator<EngineProtocol> {
 public:
  using OnResult = std::function<void(Segment& result)>;

  SharedEngine(const sc_core::sc_module_name& name, Domain& domain, const EngineConfig& config,
               const EngineFactory& make)
      : sc_module(name), domain_(domain), engine_(make("engine", domain, config)) {
    socket_.bind(static_cast<NonBlockingInitiator<EngineProtocol>&>(*this));
    socket_.bind(engine_->socket);
  }

  /// Gives the tree its number in the engine.
  std::uint32_t add_tree(OnResult on_result) {
    trees_.push_back(std::move(on_result));
    return static_cast<std::uint32_t>(trees_.size() - 1);
  }

  void offer(Segment operand) {
    EnginePhase phase = EnginePhase::Operand;
    sc_core::sc_time delay = domain_.kernel().delay_until(domain_.now());
    socket_->nb_transport_fw(operand, phase, delay);
  }

  const EngineConfig& config() const { return engine_->config(); }
  std::uint64_t rtl_cycles() const { return engine_->rtl_cycles(); }

 private:
  tlm::tlm_sync_enum nb_transport_bw(Segment& result, EnginePhase& /*phase*/,
                                     sc_core::sc_time& /*delay*/) override {
    trees_.at(result.tree)(result);
    return tlm::TLM_COMPLETED;
  }

  Domain& domain_;
  EngineInitiatorSocket socket_{"socket"};
  std::unique_ptr<Engine> engine_;
  std::vector<OnResult> trees_;
};

}  // namespace weft
