#include "weft/launch/os/process.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/ptrace.h>
#include <sys/syscall.h>

#include <csignal>

namespace weft::launch {
namespace {

iovec remote_range(std::uint64_t address, std::size_t bytes) {
  return {reinterpret_cast<void*>(address), bytes};  // NOLINT(performance-no-int-to-ptr): not ours
}

}  // namespace

Time Thread::cpu_time(Time now) const {
  const bool is_busy = wait == Wait::None || wait == Wait::Poll || wait == Wait::Spin;
  return (wait == Wait::None ? time : is_busy ? now : waits_since) - started - asleep;
}

void Thread::load_registers() { ptrace(PTRACE_GETREGS, id, nullptr, &registers); }
void Thread::store_registers() const { ptrace(PTRACE_SETREGS, id, nullptr, &registers); }

bool Process::try_read(std::uint64_t address, std::span<std::byte> bytes) const {
  const iovec here{bytes.data(), bytes.size()}, there = remote_range(address, bytes.size());
  return process_vm_readv(id, &here, 1, &there, 1, 0) == std::ssize(bytes);
}

bool Process::try_write(std::uint64_t address, std::span<const std::byte> bytes) const {
  const iovec here{const_cast<std::byte*>(bytes.data()), bytes.size()},
      there = remote_range(address, bytes.size());
  return process_vm_writev(id, &here, 1, &there, 1, 0) == std::ssize(bytes);
}

void Process::read(std::uint64_t address, std::span<std::byte> bytes) const {
  if (!try_read(address, bytes)) throw CallError{EFAULT};
}

void Process::write(std::uint64_t address, std::span<const std::byte> bytes) const {
  if (!try_write(address, bytes)) throw CallError{EFAULT};
}

File Process::borrow(int descriptor) const {
  const int copy = static_cast<int>(syscall(SYS_pidfd_getfd, handle.get(), descriptor, 0));
  // A process that has been killed has no files, and one that is not dumpable hides them.
  if (copy < 0 && errno != EBADF && errno != ESRCH) checked(copy, "cannot reach a program's files");
  return File(copy);
}

Time Process::cpu_time(Time now) const {
  Time sum = ended_threads_time;
  for (const Thread* const thread : threads) sum += thread->cpu_time(now);
  return sum;
}

std::chrono::nanoseconds Process::machine_time() const {
  clockid_t clock = 0;
  timespec used{};
  if (clock_getcpuclockid(id, &clock) == 0) clock_gettime(clock, &used);
  return std::chrono::seconds(used.tv_sec) + std::chrono::nanoseconds(used.tv_nsec);
}

std::string read_proc_file(pid_t id, std::string_view name) {
  const File file(open(fmt::format("/proc/{}/{}", id, name).c_str(), O_RDONLY | O_CLOEXEC));
  std::string text;
  char block[4096];
  for (ssize_t length = 0; (length = read(file.get(), block, sizeof block)) > 0;)
    text.append(block, length);
  return text;
}

char settled_state_of(pid_t thread) {
  return read_proc_file(thread, "syscall").starts_with("running") ? 'R' : status_of(thread).state;
}

ThreadStatus status_of(pid_t thread) {
  constexpr SignalSet kIgnoredByDefault =
      signal_bit(SIGCHLD) | signal_bit(SIGURG) | signal_bit(SIGWINCH) | signal_bit(SIGCONT);
  const std::string text = read_proc_file(thread, "status");
  if (text.empty()) return {};
  const auto field = [&](std::string_view name) { return &text[text.find(name) + name.size()]; };
  const auto set = [&](std::string_view name) { return std::strtoull(field(name), nullptr, 16); };
  return {*field("\nState:\t"), set("\nSigPnd:") | set("\nShdPnd:"), set("\nSigBlk:"),
          set("\nSigIgn:") | (kIgnoredByDefault & ~set("\nSigCgt:")),
          set("\nShdPnd:") & ~set("\nSigPnd:")};
}

}  // namespace weft::launch
