#include "weft/launch/os/instruction.h"

#include <Zydis/Zydis.h>

namespace weft::launch {
namespace {

std::optional<std::size_t> number_of(ZydisRegister name) {
  switch (ZydisRegisterGetClass(name)) {
    case ZYDIS_REGCLASS_GPR8:
    case ZYDIS_REGCLASS_GPR16:
    case ZYDIS_REGCLASS_GPR32:
    case ZYDIS_REGCLASS_GPR64:
      return ZydisRegisterGetLargestEnclosing(ZYDIS_MACHINE_MODE_LONG_64, name) -
             ZYDIS_REGISTER_RAX;
    case ZYDIS_REGCLASS_FLAGS:
      return kFlags;
    case ZYDIS_REGCLASS_IP:
      return kInstructionPointer;
    default:
      return name == ZYDIS_REGISTER_NONE ? std::nullopt : std::optional<std::size_t>(kVectors);
  }
}

void add_register(Instruction& instruction, const ZydisDecodedOperand& operand) {
  const std::size_t number = number_of(operand.reg.value).value_or(kVectors);
  // Pushes and calls move the stack by a constant.
  if (number == kStackPointer && operand.visibility == ZYDIS_OPERAND_VISIBILITY_HIDDEN) return;
  const bool keeps_part = number == kVectors || (number < kFlags && operand.size < 32) ||
                          (operand.actions & ZYDIS_OPERAND_ACTION_CONDWRITE) != 0;
  if ((operand.actions & ZYDIS_OPERAND_ACTION_MASK_WRITE) != 0) instruction.writes.set(number);
  if ((operand.actions & ZYDIS_OPERAND_ACTION_MASK_READ) != 0 || keeps_part)
    instruction.reads.set(number);
}

bool add_memory(Instruction& instruction, const ZydisDecodedInstruction& decoded,
                const ZydisDecodedOperand& operand, const user_regs_struct& registers) {
  const ZydisDecodedOperandMem& place = operand.mem;
  if (place.type == ZYDIS_MEMOP_TYPE_VSIB) return false;
  RegisterSet& uses =
      place.type == ZYDIS_MEMOP_TYPE_AGEN ? instruction.reads : instruction.addressing;
  const auto value_of = [&](ZydisRegister name) -> std::uint64_t {
    const std::optional<std::size_t> number = number_of(name);
    if (number == kInstructionPointer) return registers.rip + decoded.length;
    if (!number || *number >= kFlags) return 0;
    uses.set(*number);
    return general_registers(registers)[*number];
  };
  Instruction::Access access{
      value_of(place.base) + value_of(place.index) * place.scale + place.disp.value,
      std::max(operand.size / 8U, 1U), (operand.actions & ZYDIS_OPERAND_ACTION_MASK_READ) != 0,
      (operand.actions & ZYDIS_OPERAND_ACTION_MASK_WRITE) != 0};
  if (place.segment == ZYDIS_REGISTER_FS) access.address += registers.fs_base;
  if (place.segment == ZYDIS_REGISTER_GS) access.address += registers.gs_base;
  if (access.writes && place.base == ZYDIS_REGISTER_RSP &&
      operand.visibility == ZYDIS_OPERAND_VISIBILITY_HIDDEN)
    access.address -= access.bytes;  // a push
  if (place.type == ZYDIS_MEMOP_TYPE_MEM) instruction.accesses.push_back(access);
  return true;
}

}  // namespace

std::array<std::uint64_t, kVectors> general_registers(const user_regs_struct& all) {
  constexpr std::uint64_t kArithmeticFlags = 0x8d5;
  return {all.rax,
          all.rcx,
          all.rdx,
          all.rbx,
          all.rsp,
          all.rbp,
          all.rsi,
          all.rdi,
          all.r8,
          all.r9,
          all.r10,
          all.r11,
          all.r12,
          all.r13,
          all.r14,
          all.r15,
          all.eflags & kArithmeticFlags};
}

std::optional<Instruction> Instruction::next_of(const Thread& thread) {
  const std::uint64_t address = thread.registers.rip;
  std::array<std::byte, ZYDIS_MAX_INSTRUCTION_LENGTH> code{};
  std::span<std::byte> known = code;
  if (!thread.process.try_read(address, known)) {
    known = known.first(std::min<std::size_t>(known.size(), PAGE_SIZE - address % PAGE_SIZE));
    if (!thread.process.try_read(address, known)) return std::nullopt;
  }
  ZydisDecoder decoder;
  ZydisDecoderInit(&decoder, ZYDIS_MACHINE_MODE_LONG_64, ZYDIS_STACK_WIDTH_64);
  ZydisDecodedInstruction decoded;
  ZydisDecodedOperand operands[ZYDIS_MAX_OPERAND_COUNT];
  if (!ZYAN_SUCCESS(
          ZydisDecoderDecodeFull(&decoder, known.data(), known.size(), &decoded, operands)))
    return std::nullopt;
  switch (decoded.meta.category) {
    case ZYDIS_CATEGORY_SYSCALL:
    case ZYDIS_CATEGORY_SYSTEM:
    case ZYDIS_CATEGORY_INTERRUPT:
    case ZYDIS_CATEGORY_RDRAND:
    case ZYDIS_CATEGORY_RDSEED:
      return std::nullopt;
    case ZYDIS_CATEGORY_NOP:
    case ZYDIS_CATEGORY_WIDENOP:
    case ZYDIS_CATEGORY_PREFETCH:
      return Instruction{address};
    default:
      break;
  }
  if (decoded.mnemonic == ZYDIS_MNEMONIC_PUSHFQ)
    return std::nullopt;  // it would save the trap flag
  Instruction instruction{address};
  for (const ZydisDecodedOperand& operand : std::span(operands, decoded.operand_count)) {
    if (operand.type == ZYDIS_OPERAND_TYPE_REGISTER) add_register(instruction, operand);
    if (operand.type == ZYDIS_OPERAND_TYPE_MEMORY &&
        !add_memory(instruction, decoded, operand, thread.registers))
      return std::nullopt;
  }
  const bool clears = decoded.mnemonic == ZYDIS_MNEMONIC_XOR &&
                      operands[0].type == ZYDIS_OPERAND_TYPE_REGISTER &&
                      operands[1].type == ZYDIS_OPERAND_TYPE_REGISTER &&
                      operands[0].reg.value == operands[1].reg.value;
  if (clears && operands[0].size >= 32) instruction.reads.reset();
  return instruction;
}

}  // namespace weft::launch
