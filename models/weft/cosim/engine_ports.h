#pragma once

#include <bit>
#include <cstring>

#include "weft/cosim/verilated_block.h"
#include "weft/reduce/engine_registers.h"

/// The ports that a Verilated engine has in common with its blocks. Those that a module lacks are
/// passed over.
namespace weft {

template <class Port>
bool bit_of(Port& port, std::size_t index) {
  return (bytes_of(port)[index / 8] >> index % 8 & 1) != 0;
}

template <class Port>
void set_bit(Port& port, std::size_t index) {
  bytes_of(port)[index / 8] |= static_cast<std::uint8_t>(1U << index % 8);
}

template <class Port>
void clear(Port& port) {
  std::memset(bytes_of(port), 0, sizeof port);
}

template <class Block>
constexpr OptionalPorts optional_ports_of() {
  return {.status = requires(Block & block){block.result_status_o;
}
, .flip = requires(Block & block) { block.operand_flip_i; }
, .pause = requires(Block & block) { block.pause_i; }
, .apb = requires(Block & block) { block.psel_i; }
};  // namespace weft
}

/// `child` counts within the block.
template <class Block>
void drive_operand(Block& block, std::uint32_t child, std::uint32_t trees, std::uint32_t width,
                   const Beat& beat) {
  set_bit(block.operand_valid_i, child * trees + beat.tree);
  std::memcpy(bytes_of(block.operand_header_i) + child * sizeof beat.header, &beat.header,
              sizeof beat.header);
  std::memcpy(bytes_of(block.operand_data_i) + child * width, beat.data, beat.bytes);
  if constexpr (optional_ports_of<Block>().flip) {
    constexpr std::size_t kIndexBits = 10;
    const auto& [count, bits, word] = beat.bit_errors;
    const std::size_t base = child * (BitErrors::kWordBits + kIndexBits);
    for (std::size_t error = 0; error < count; ++error)
      set_bit(block.operand_flip_i, base + bits[error]);
    for (std::size_t place = 0; word >> place != 0; ++place) {
      if (word >> place & 1) set_bit(block.operand_flip_i, base + BitErrors::kWordBits + place);
    }
  }
}

template <class Block>
void drop_operands(Block& block) {
  clear(block.operand_valid_i);
  if constexpr (optional_ports_of<Block>().flip) clear(block.operand_flip_i);
}

template <class Block>
std::optional<Beat> result_of(Block& block) {
  if (!block.result_valid_o) return std::nullopt;
  Beat beat{.header = block.result_header_o,
            .bytes = sizeof block.result_data_o,
            .data = bytes_of(block.result_data_o),
            .tree = static_cast<std::uint32_t>(std::countr_zero(block.result_valid_o))};
  if constexpr (optional_ports_of<Block>().status) beat.status = block.result_status_o;
  return beat;
}

/// Adds to an engine's pins those of the block that has its registers.
template <class Pins, class Block>
class WithControlPorts : public Pins {
 public:
  using Pins::Pins;

  void share() override {
    for (const bool enable : {false, true}) {
      set_apb({true, enable, true, WEFT_ENGINE_CONTROL, WEFT_ENGINE_CONTROL_SHARED});
      if (kPorts.apb) this->clock_edge();
    }
    set_apb({});
  }

  void set_pause([[maybe_unused]] std::uint32_t trees) override {
    if constexpr (kPorts.pause)
      this->control().pause_i = std::remove_reference_t<decltype(Block::pause_i)>(trees);
  }

  void set_apb([[maybe_unused]] const Apb& apb) override {
    if constexpr (kPorts.apb) {
      Block& block = this->control();
      block.psel_i = apb.select;
      block.penable_i = apb.enable;
      block.pwrite_i = apb.write;
      block.paddr_i = static_cast<std::uint16_t>(apb.address);
      block.pwdata_i = apb.data;
    }
  }

  std::uint32_t read_data() const override {
    if constexpr (kPorts.apb) return this->control().prdata_o;
    return 0;
  }

  bool interrupt() const override {
    if constexpr (kPorts.apb) return this->control().interrupt_o;
    return false;
  }

 private:
  static constexpr OptionalPorts kPorts = optional_ports_of<Block>();
};

}  // namespace weft
