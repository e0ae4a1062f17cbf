#include "weft/launch/os/spins.h"

#include <sys/ptrace.h>

#include <climits>
#include <cstring>

#include "weft/launch/os/instruction.h"

namespace weft::launch {
namespace {

using namespace std::chrono_literals;

/// A loop with a bound is left to reach it for this long, so that short ones always do.
constexpr auto kPatienceWithBounds = 20ms;

/// An instruction, and the state in which it began.
// NOLINTNEXTLINE(bugprone-exception-escape): to move a small_vector allocates nothing
struct Step {
  Instruction instruction;
  std::array<std::uint64_t, kVectors> registers;
  std::size_t vectors = 0;      // a hash, at the loop's first instruction
  std::size_t overwritten = 0;  // a hash of the memory that it writes
};

/// What a value depends on, as bits.
enum Taint : std::uint8_t { kVaries = 1, kFromNic = 2 };

enum class Loop : std::uint8_t { Computes, Waits, WaitsWithBound };

std::size_t hash_of(std::span<const std::byte> bytes) {
  return std::hash<std::string_view>()({reinterpret_cast<const char*>(bytes.data()), bytes.size()});
}

Step record(const Thread& thread, Instruction instruction, bool is_first) {
  Step step{std::move(instruction), general_registers(thread.registers)};
  if (is_first) {
    user_fpregs_struct vectors{};
    ptrace(PTRACE_GETFPREGS, thread.id, nullptr, &vectors);
    step.vectors = hash_of(std::as_bytes(std::span(vectors.st_space))) ^
                   hash_of(std::as_bytes(std::span(vectors.xmm_space)));
  }
  for (const Instruction::Access& access : step.instruction.accesses) {
    std::vector<std::byte> old(access.writes ? access.bytes : 0);
    if (access.writes && thread.process.try_read(access.address, old))
      step.overwritten ^= hash_of(old);
  }
  return step;
}

bool takes_same_path(const Step& one, const Step& other) {
  return one.instruction.address == other.instruction.address &&
         one.instruction.accesses == other.instruction.accesses;
}

/// Follows what differs between two passes of a loop, such as a counter, to see whether a branch or
/// an address depends on it.
Loop judge(std::span<const Step> first, std::span<const Step> second,
           const std::function<bool(std::uint64_t)>& nic_may_write) {
  RegisterSet varying;
  for (std::size_t index = 0; index < kVectors; ++index)
    varying[index] = first[0].registers[index] != second[0].registers[index];
  varying[kVectors] = first[0].vectors != second[0].vectors;
  std::array<unsigned, kRegisters> registers{};
  std::map<std::uint64_t, unsigned> words;  // by address / 4
  const auto for_each_word = [](const Instruction::Access& access, auto visit) {
    for (std::uint64_t word = access.address / 4; word <= (access.address + access.bytes - 1) / 4;
         ++word)
      visit(word);
  };
  for (std::size_t index = 0; index < first.size(); ++index) {
    for (const Instruction::Access& access : first[index].instruction.accesses) {
      if (access.writes && first[index].overwritten != second[index].overwritten)
        for_each_word(access, [&](std::uint64_t word) { words[word] = kVaries; });
    }
  }

  bool has_bound = false, tests_nic = false;
  for (int pass = 0; pass < 3; ++pass) {  // enough for a value to come round through memory
    for (std::size_t index = 0; index < kRegisters; ++index)
      registers[index] |= varying[index] ? kVaries : 0;
    for (const Step& step : first) {
      const Instruction& instruction = step.instruction;
      unsigned taint = 0;
      for (std::size_t index = 0; index < kInstructionPointer; ++index) {
        if (instruction.addressing[index] && (registers[index] & kVaries) != 0)
          return Loop::Computes;
        if (instruction.reads[index]) taint |= registers[index];
      }
      for (const Instruction::Access& access : instruction.accesses) {
        if (!access.reads) continue;
        for_each_word(access, [&](std::uint64_t word) { taint |= words[word]; });
        if (nic_may_write(access.address)) taint |= kFromNic;
      }
      for (std::size_t index = 0; index < kInstructionPointer; ++index) {
        if (instruction.writes[index]) registers[index] = taint;
      }
      for (const Instruction::Access& access : instruction.accesses) {
        if (access.writes) for_each_word(access, [&](std::uint64_t word) { words[word] = taint; });
      }
      if (!instruction.writes[kInstructionPointer]) continue;
      has_bound |= (taint & kVaries) != 0;
      tests_nic |= taint == kFromNic;
    }
  }
  return !has_bound ? Loop::Waits : tests_nic ? Loop::WaitsWithBound : Loop::Computes;
}

std::vector<std::uint8_t> read_places(const Process& process, const std::vector<iovec>& places) {
  std::vector<std::uint8_t> bytes;
  for (std::size_t first = 0; first < places.size(); first += IOV_MAX) {
    const auto some =
        std::span(places).subspan(first, std::min<std::size_t>(IOV_MAX, places.size() - first));
    const std::size_t start = bytes.size();
    for (const iovec& place : some) bytes.resize(bytes.size() + place.iov_len);
    const iovec here{&bytes[start], bytes.size() - start};
    if (process_vm_readv(process.id, &here, 1, some.data(), some.size(), 0) < 0) return {};
  }
  return bytes;
}

WatchedWords words_read(const Process& process, std::span<const Step> loop) {
  std::map<std::uint64_t, std::uint32_t> sizes;
  for (const Step& step : loop) {
    for (const Instruction::Access& access : step.instruction.accesses) {
      if (access.reads) sizes[access.address] = std::max(sizes[access.address], access.bytes);
    }
  }
  WatchedWords words;
  for (const auto& [address, bytes] : sizes)
    words.places.push_back(
        {reinterpret_cast<void*>(address), bytes});  // NOLINT(performance-no-int-to-ptr): not ours
  words.bytes = read_places(process, words.places);
  return words;
}

}  // namespace

Spin find_spin(Thread& thread, std::chrono::nanoseconds computed, const std::function<bool()>& step,
               const std::function<bool(std::uint64_t)>& nic_may_write) {
  // The steps take no more than a small part of the time that the thread has had.
  const std::size_t max_steps = std::clamp<std::size_t>(computed / 50us, 64, 8192);
  const std::int64_t clock = thread.process.host.clock->now;
  const std::uint64_t start = thread.registers.rip;
  std::vector<Step> steps;
  for (int judged = 0; steps.size() < max_steps;) {
    std::optional<Instruction> next = Instruction::next_of(thread);
    if (!next || thread.process.host.clock->now != clock) return std::nullopt;
    const auto is_start = [&](const Step& earlier) { return earlier.instruction.address == start; };
    if (steps.size() == max_steps / 2 && std::ranges::count_if(steps, is_start) < 2) break;
    const std::size_t period = steps.size() / 2;
    const bool has_come_twice = period > 0 && steps.size() % 2 == 0 && next->address == start &&
                                steps[period].instruction.address == start;
    const std::span<const Step> first = std::span(steps).first(period),
                                second = std::span(steps).subspan(period);
    // An inner loop comes round often, so after a few tries only a return to the same registers
    // counts.
    if (has_come_twice && (judged < 4 || first[0].registers == second[0].registers) &&
        std::ranges::equal(first, second, takes_same_path) && ++judged < 16) {
      const Loop loop = judge(first, second, nic_may_write);
      std::set<std::uint64_t>& known = thread.process.bounded_spins;
      if (loop == Loop::WaitsWithBound && computed >= kPatienceWithBounds) {
        for (const Step& part : first) known.insert(part.instruction.address);
      }
      if (loop == Loop::Waits || (loop == Loop::WaitsWithBound && known.contains(start)))
        return words_read(thread.process, first);
    }
    const bool is_first = next->address == start;
    steps.push_back(record(thread, std::move(*next), is_first));
    if (!step()) return std::nullopt;
  }
  return std::nullopt;
}

bool has_changed(const Process& process, const WatchedWords& words) {
  return read_places(process, words.places) != words.bytes;
}

}  // namespace weft::launch
