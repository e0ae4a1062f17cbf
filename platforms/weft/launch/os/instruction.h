#pragma once

#include <bitset>
#include <boost/container/small_vector.hpp>

#include "weft/launch/os/process.h"

namespace weft::launch {

/// The general registers by their numbers in x86-64, and then three that stand for all others.
enum : std::uint8_t { kStackPointer = 4, kFlags = 16, kVectors, kInstructionPointer, kRegisters };
using RegisterSet = std::bitset<kRegisters>;

std::array<std::uint64_t, kVectors> general_registers(const user_regs_struct& registers);

/// Where the instruction that a thread is about to run takes its values from, and where it puts
/// them.
// NOLINTNEXTLINE(bugprone-exception-escape): to move a small_vector allocates nothing
struct Instruction {
  struct Access {
    std::uint64_t address = 0;
    std::uint32_t bytes = 0;
    bool reads = false;
    bool writes = false;

    bool operator==(const Access&) const = default;
  };

  /// Nothing for a system call, a read of the time-stamp counter, or what cannot be followed.
  static std::optional<Instruction> next_of(const Thread& thread);

  std::uint64_t address = 0;
  RegisterSet reads, writes;
  RegisterSet addressing;
  boost::container::small_vector<Access, 2> accesses;
};

}  // namespace weft::launch
