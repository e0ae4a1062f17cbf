#pragma once

#include <verilated.h>
#include <verilated_fst_c.h>
#include <verilated_vcd_c.h>

#include <variant>

#include "weft/cosim/engine_pins.h"

/// What the wrappers of Verilated classes have in common.
namespace weft {

/// Verilator would otherwise start a pool of threads for each context.
struct SingleThreadedContext : VerilatedContext {
  SingleThreadedContext() { threads(1); }
};

/// Where an engine's signals go. All the blocks in one file must share a context.
struct TraceScope {
  using Writer = std::variant<VerilatedFstC*, VerilatedVcdC*>;
  using Attach = std::function<void(Writer)>;

  VerilatedContext& context;
  std::vector<Attach>& blocks;
  std::string name;

  template <class Block>
  void add(Block& block) const {
    static constexpr int kEveryLevel = 99;
    // In older Verilators, a class takes only the writer of its own format.
    const auto attach = [&block](auto* writer) {
      if constexpr (requires { block.trace(writer, kEveryLevel); })
        block.trace(writer, kEveryLevel);
    };
    blocks.emplace_back([attach](Writer writer) { std::visit(attach, writer); });
  }
};

/// Sets a block's straps, before its reset.
template <class Block>
using Strapping = std::function<void(Block&)>;

/// A port of any width, least significant byte first.
template <class Port>
std::uint8_t* bytes_of(Port& port) {
  return reinterpret_cast<std::uint8_t*>(&port);
}

template <class Block>
void evaluate_block(Block& block, bool clock) {
  block.clk_i = clock;
  block.eval();
}

template <class Block>
void pulse_clock(Block& block) {
  evaluate_block(block, false);
  evaluate_block(block, true);
}

template <class Block>
void pulse_reset(Block& block) {
  block.rst_ni = 0;
  pulse_clock(block);
  block.rst_ni = 1;
  block.eval();
}

}  // namespace weft
