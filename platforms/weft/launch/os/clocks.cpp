#include "weft/launch/os/clocks.h"

#include <dlfcn.h>
#include <link.h>
#include <sys/auxv.h>
#include <sys/ptrace.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/sysinfo.h>
#include <sys/times.h>

#include <cstring>

namespace weft::launch {
namespace {

constexpr Time kSecond = 1000_ms;
constexpr Time kUptime = WEFT_UPTIME_SECONDS * kSecond;

bool is_real_time(clockid_t clock) {
  return clock == CLOCK_REALTIME || clock == CLOCK_REALTIME_COARSE ||
         clock == CLOCK_REALTIME_ALARM || clock == CLOCK_TAI;
}

bool is_monotonic(clockid_t clock) {
  return clock == CLOCK_MONOTONIC || clock == CLOCK_MONOTONIC_COARSE ||
         clock == CLOCK_MONOTONIC_RAW || clock == CLOCK_BOOTTIME || clock == CLOCK_BOOTTIME_ALARM;
}

Time cpu_clock(const Thread& thread, clockid_t clock, Time now) {
  // A negative id has a process's or a thread's id above three bits, of which the last two name a
  // file if both are set.
  const bool is_of_thread = clock == CLOCK_THREAD_CPUTIME_ID || (clock < 0 && (clock & 4) != 0);
  if (clock < 0 ? (clock & 3) == 3 : clock != CLOCK_PROCESS_CPUTIME_ID && !is_of_thread)
    throw CallError{EINVAL};
  const pid_t id = clock < 0 && ~(clock >> 3) != 0 ? ~(clock >> 3) : thread.id;
  for (const Thread* const other : thread.process.host.threads) {
    if (other->id == id) return is_of_thread ? other->cpu_time(now) : other->process.cpu_time(now);
  }
  throw CallError{EINVAL};
}

/// What the clock shows at time 0.
time_t origin_of(clockid_t clock) {
  return is_real_time(clock) ? WEFT_EPOCH_SECONDS : WEFT_UPTIME_SECONDS;
}

timespec read_any_clock(const Thread& thread, clockid_t clock, Time now) {
  if (!is_real_time(clock) && !is_monotonic(clock))
    return as_timespec(cpu_clock(thread, clock, now));
  timespec value = as_timespec(thread.time);
  value.tv_sec += origin_of(clock);
  return value;
}

std::size_t counter_length(const Thread& thread) {
  std::array<std::uint8_t, 3> code{};
  if (!thread.process.try_read(thread.registers.rip, std::as_writable_bytes(std::span(code))))
    return 0;
  return code[0] != 0x0f ? 0 : code[1] == 0x31 ? 2 : code[1] == 0x01 && code[2] == 0xf9 ? 3 : 0;
}

/// Where the vDSO has each of its clocks, and the system call that does the same.
std::vector<std::pair<std::uint64_t, std::uint64_t>> vdso_clocks() {
  void* const vdso = dlopen("linux-vdso.so.1", RTLD_LAZY | RTLD_NOLOAD);
  std::vector<std::pair<std::uint64_t, std::uint64_t>> clocks;
  for (const auto& [name, call] :
       {std::pair("__vdso_clock_gettime", SYS_clock_gettime),
        std::pair("__vdso_gettimeofday", SYS_gettimeofday), std::pair("__vdso_time", SYS_time)}) {
    void* const function = vdso != nullptr ? dlsym(vdso, name) : nullptr;
    if (function == nullptr)
      throw std::runtime_error(
          "the vDSO's clocks cannot be found, so programs would read the wall clock");
    clocks.emplace_back(reinterpret_cast<std::uint64_t>(function) - getauxval(AT_SYSINFO_EHDR),
                        call);
  }
  return clocks;
}

}  // namespace

Time time_of(const timespec& value) {
  if (value.tv_sec < 0 || value.tv_nsec < 0 || value.tv_nsec >= 1'000'000'000)
    throw CallError{EINVAL};
  return value.tv_sec > kEndOfTime / kSecond ? kNever
                                             : value.tv_sec * kSecond + value.tv_nsec * 1_ns;
}

Time time_of(const timeval& value) {
  if (value.tv_usec < 0 || value.tv_sec < 0) throw CallError{EINVAL};
  return after(time_of(timespec{value.tv_sec, value.tv_usec % 1'000'000 * 1000}),
               time_of(timespec{value.tv_usec / 1'000'000}));
}

timespec as_timespec(Time time) { return {time / kSecond, time % kSecond / 1_ns}; }
timeval as_timeval(Time time) { return {time / kSecond, time % kSecond / 1_us}; }

Time after(Time start, Time length) {
  return start == kNever || length == kNever ? kNever : start + length;
}

Time instant_of(clockid_t clock, const timespec& value) {
  if (!is_real_time(clock) && !is_monotonic(clock)) throw CallError{EINVAL};
  time_of(value);  // refuses a bad one
  return value.tv_sec < origin_of(clock)
             ? 0_ps
             : time_of(timespec{value.tv_sec - origin_of(clock), value.tv_nsec});
}

std::optional<std::int64_t> serve_clock_call(Thread& thread, Time now) {
  const Process& process = thread.process;
  const Time tick = kSecond / sysconf(_SC_CLK_TCK);
  switch (thread.call()) {
    case SYS_clock_gettime:
      process.store(thread.argument(1), read_any_clock(thread, thread.integer(0), now));
      return 0;
    case SYS_gettimeofday: {
      const timespec value = read_any_clock(thread, CLOCK_REALTIME, now);
      process.store_if_asked(thread.argument(0), timeval{value.tv_sec, value.tv_nsec / 1000});
      process.store_if_asked(thread.argument(1), std::array<int, 2>{});  // the time zone
      return 0;
    }
    case SYS_time: {
      const time_t seconds = read_any_clock(thread, CLOCK_REALTIME, now).tv_sec;
      process.store_if_asked(thread.argument(0), seconds);
      return seconds;
    }
    case SYS_times:
      process.store_if_asked(thread.argument(0), tms{.tms_utime = process.cpu_time(now) / tick});
      return (kUptime + thread.time) / tick;
    case SYS_getrusage: {
      const int who = thread.integer(0);
      rusage usage{};
      usage.ru_utime = as_timeval(who == RUSAGE_SELF     ? process.cpu_time(now)
                                  : who == RUSAGE_THREAD ? thread.cpu_time(now)
                                                         : 0_ps);
      process.store(thread.argument(1), usage);
      return 0;
    }
    case SYS_sysinfo: {
      struct sysinfo machine {};
      sysinfo(&machine);
      process.store(thread.argument(0),
                    (struct sysinfo){.uptime = (kUptime + thread.time) / kSecond,
                                     .totalram = machine.totalram,
                                     .freeram = machine.totalram,
                                     .mem_unit = machine.mem_unit});
      return 0;
    }
    case SYS_adjtimex:
    case SYS_clock_adjtime:
    case SYS_clock_settime:
    case SYS_settimeofday:
    case SYS_perf_event_open:
      return -EPERM;
    default:
      return std::nullopt;
  }
}

bool is_at_counter(Thread& thread) {
  thread.load_registers();
  return counter_length(thread) > 0;
}

void serve_counter(Thread& thread) {
  const auto ticks = static_cast<std::uint64_t>((kUptime + thread.time) / kCounterPeriod);
  const std::size_t length = counter_length(thread);
  thread.registers.rax = ticks & 0xffffffff;
  thread.registers.rdx = ticks >> 32;
  if (length == 3) thread.registers.rcx = 0;  // the core's number
  thread.registers.rip += length;
  thread.store_registers();
  thread.is_idle = thread.has_read_clock = true;
}

void redirect_vdso(const Process& process) {
  const std::string vector = read_proc_file(process.id, "auxv");
  if (vector.empty())
    throw std::runtime_error("a program's vDSO cannot be found, so it would read the wall clock");
  for (std::size_t offset = 0; offset + sizeof(ElfW(auxv_t)) <= vector.size();
       offset += sizeof(ElfW(auxv_t))) {
    ElfW(auxv_t) entry;
    std::memcpy(&entry, &vector[offset], sizeof entry);
    if (entry.a_type != AT_SYSINFO_EHDR) continue;
    static const auto clocks = vdso_clocks();
    for (const auto& [place, call] : clocks) {
      const std::uint64_t code = 0xc3050f00000000b8 | call << 8;  // mov $call, %eax; syscall; ret
      checked(static_cast<int>(ptrace(PTRACE_POKETEXT, process.id, entry.a_un.a_val + place, code)),
              "cannot give a program's vDSO simulated time");
    }
  }
}

}  // namespace weft::launch
