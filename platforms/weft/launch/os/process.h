#pragma once

#include <sys/uio.h>
#include <sys/user.h>

#include <chrono>
#include <set>
#include <vector>

#include "weft/launch/file.h"
#include "weft/launch/os/agenda.h"
#include "weft/verbs/channel.h"

namespace weft::launch {

struct Process;

/// Thrown to make the system call that is being served fail with an errno.
struct CallError {
  int number;
};

using SignalSet = std::uint64_t;
constexpr SignalSet signal_bit(int signal) { return SignalSet{1} << (signal - 1); }

/// Memory that a spinning thread reads, and what it held when the thread was put to sleep.
struct WatchedWords {
  std::vector<iovec> places;
  std::vector<std::uint8_t> bytes;
};

/// A thread of a program. Each has a core of its own, and is stopped by ptrace between its turns.
struct Thread {
  enum class Stop : std::uint8_t { Call, CallExit, Counter, Elsewhere };
  enum class Wait : std::uint8_t {
    None,
    Sleep,  ///< for a time, or a signal
    Files,
    Futex,
    Poll,  ///< of a completion queue
    Spin,
    Nic,       ///< for a command to end
    Kernel,    ///< asleep in Linux, in a call that will stop as it ends
    Children,  ///< likewise, in a call that only a child or a signal can end
    Threads    ///< for its child of vfork() to leave, or for the other threads to end
  };

  std::uint64_t argument(std::size_t index) const {
    return std::array{registers.rdi, registers.rsi, registers.rdx,
                      registers.r10, registers.r8,  registers.r9}[index];
  }
  int integer(std::size_t index) const { return static_cast<int>(argument(index)); }
  long call() const { return static_cast<long>(registers.orig_rax); }
  bool is_in_kernel() const { return wait == Wait::Kernel || wait == Wait::Children; }
  Time cpu_time(Time now) const;

  void load_registers();
  void store_registers() const;

  pid_t id;
  Process& process;
  Time started;
  Time time = started;  ///< its own, which may be a little ahead of the agenda's or behind it
  Time asleep{0};
  Agenda::Entry turn;

  Stop stop = Stop::Elsewhere;
  user_regs_struct registers{};

  // Of the call that it is in.
  Wait wait = Wait::None;
  Time waits_since{0};
  bool has_waited = false;
  std::optional<Time> deadline;
  std::optional<SignalSet> temporary_mask;
  SignalSet awaited_signals = 0;
  std::optional<std::int64_t> result;  ///< that whoever woke it has decided on
  bool is_idle = false;                ///< the call found nothing, and changed nothing
  bool stops_at_exit = false;
  bool writes_output = false;
  std::optional<std::pair<long, unsigned long long>> interrupted_call;  ///< and its address
  std::vector<File> files;
  std::uint64_t futex_address = 0;
  std::uint32_t futex_value = 0;
  std::uint32_t futex_bits = 0;  ///< of FUTEX_WAIT_BITSET
  bool futex_is_shared = false;
  std::uint64_t futex_ticket = 0;
  WatchedWords watched;

  // Since it last did anything but wait.
  Time idle_since = started;
  Time idle_calls{0};  ///< their cost
  bool has_read_clock = false;
  std::uint32_t free_polls = 0;
  std::uint64_t changes_seen = 0;
  bool has_spun = false;  ///< and has not computed for long since, so it may soon spin again
};

/// What the processes of one simulated host share.
struct GuestHost {
  std::uint32_t index = 0;
  volatile weft_clock* clock = nullptr;
  std::vector<Thread*> threads;  ///< the oldest first
  std::uint64_t changes = 0;     ///< to what a polling thread might be looking at
  pid_t last_thread = 0;
};

struct Process {
  /// These throw CallError if the memory cannot be reached.
  void read(std::uint64_t address, std::span<std::byte> bytes) const;
  void write(std::uint64_t address, std::span<const std::byte> bytes) const;

  template <class Value>
  Value load(std::uint64_t address) const {
    Value value{};
    read(address, std::as_writable_bytes(std::span(&value, 1)));
    return value;
  }
  template <class Value>
  void store(std::uint64_t address, const Value& value) const {
    write(address, std::as_bytes(std::span(&value, 1)));
  }

  /// Unless the address is null.
  template <class Value>
  void store_if_asked(std::uint64_t address, const Value& value) const {
    if (address != 0) store(address, value);
  }

  bool try_read(std::uint64_t address, std::span<std::byte> bytes) const;
  bool try_write(std::uint64_t address, std::span<const std::byte> bytes) const;

  /// A copy of one of its descriptors, or none.
  File borrow(int descriptor) const;

  Time cpu_time(Time now) const;

  /// What it has really used of this machine.
  std::chrono::nanoseconds machine_time() const;

  pid_t id;
  GuestHost& host;
  File handle;  ///< its pidfd
  std::vector<Thread*> threads;
  pid_t vfork_parent = 0;
  Time ended_threads_time{0};
  bool may_have_signal = false;
  SignalSet signalfd_mask = 0;
  std::uint32_t completion_queues = 0;
  std::set<std::uint64_t>
      bounded_spins;  ///< instructions of loops that were found to wait for a NIC
};

/// Of /proc/ID/status.
struct ThreadStatus {
  char state = 'X';
  SignalSet pending = 0;
  SignalSet blocked = 0;
  SignalSet ignored = 0;  ///< by choice or by default
  SignalSet shared = 0;   ///< pending for the process, and not for this thread alone
};
ThreadStatus status_of(pid_t thread);

/// Its state, but R for a thread that is only about to sleep, and may yet find that it need not.
char settled_state_of(pid_t thread);

/// Empty if the process has gone.
std::string read_proc_file(pid_t id, std::string_view name);

}  // namespace weft::launch
