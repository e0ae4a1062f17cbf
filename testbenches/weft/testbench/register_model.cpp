#include "weft/testbench/register_model.h"

#include <fmt/format.h>

#include <bit>

#include "weft/reduce/engine_registers.h"

namespace weft::testbench {

RegisterModel::RegisterModel(const Shape& shape) : trees_(shape.trees) {
  values_[WEFT_ENGINE_CAPABILITIES] =
      shape.types | shape.trees << std::countr_zero(WEFT_ENGINE_CAPABILITIES_TREES);
  values_[WEFT_ENGINE_CONTROL] = WEFT_ENGINE_CONTROL_SHARED;
}

std::uint32_t RegisterModel::value_of(std::uint32_t address) const {
  const auto found = values_.find(address);
  return found == values_.end() ? 0 : found->second;
}

void RegisterModel::check(const EnginePins& pins) const {
  if (read_ && pins.read_data() != read_->second) {
    throw CheckFailure(fmt::format("register: {:#05x} reads as {:#x}, and should be {:#x}",
                                   read_->first, pins.read_data(), read_->second));
  }
  std::uint32_t status = 0;
  for (std::uint32_t tree = 0; tree < trees_; ++tree) status |= value_of(WEFT_ENGINE_STATUS(tree));
  if (pins.interrupt() != ((status & value_of(WEFT_ENGINE_INTERRUPTS)) != 0)) {
    throw CheckFailure(fmt::format("interrupt: it is {:d}, with status {:06b} and mask {:06b}",
                                   pins.interrupt(), status, value_of(WEFT_ENGINE_INTERRUPTS)));
  }
}

void RegisterModel::write(std::uint32_t address, std::uint32_t data) {
  if (address == WEFT_ENGINE_CONTROL) values_[address] = data & WEFT_ENGINE_CONTROL_SHARED;
  if (address == WEFT_ENGINE_INTERRUPTS) values_[address] = data & WEFT_ENGINE_INTERRUPTS_ENABLE;
  if (address == WEFT_ENGINE_FLUSH) flush_ = data & ((1U << trees_) - 1);
  if (address >= WEFT_ENGINE_STATUS(0) && address < WEFT_ENGINE_STATUS(trees_))
    values_[address] &= ~data;
}

void RegisterModel::clock_edge(const Apb& apb, const std::optional<Beat>& leaving) {
  read_.reset();
  flush_ = 0;
  if (apb.select && !apb.enable && !apb.write) read_ = {apb.address, value_of(apb.address)};
  if (apb.select && apb.enable && apb.write) write(apb.address, apb.data);

  const std::optional<Beat> beat = std::exchange(left_, leaving);
  if (!beat) return;
  const bool error = (beat->header & BeatHeader::kError) != 0;
  values_[WEFT_ENGINE_STATUS(beat->tree)] |= beat->status | (error ? WEFT_ENGINE_STATUS_ERROR : 0);
  ++values_[WEFT_ENGINE_BEATS(beat->tree)];
  if (beat->status & kCorrected) ++values_[WEFT_ENGINE_CORRECTED(beat->tree)];
  if (beat->status & kUncorrectable) ++values_[WEFT_ENGINE_UNCORRECTABLE(beat->tree)];
}

}  // namespace weft::testbench
