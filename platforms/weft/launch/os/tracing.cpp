#include <sys/ptrace.h>
#include <sys/syscall.h>
#include <sys/wait.h>

#include <csignal>

#include "weft/launch/os/clocks.h"
#include "weft/launch/os/pace.h"
#include "weft/launch/os/scheduler.h"
#include "weft/launch/os/spins.h"

/// The scheduler's dealings with ptrace: a turn from one stop to the next, and threads' births and
/// deaths.
namespace weft::launch {
namespace {

using namespace std::chrono_literals;

constexpr int kCallExitStop = SIGTRAP | 0x80;

/// A shorter turn is mostly the cost of stopping the thread.
constexpr auto kShortestMeasuredTurn = 30us;

constexpr auto kLongestPatience = 200ms;

bool await_child_signal(std::chrono::nanoseconds wait) {
  sigset_t child;
  sigemptyset(&child);
  sigaddset(&child, SIGCHLD);
  const timespec timeout{0, wait.count()};
  return sigtimedwait(&child, nullptr, &timeout) >= 0;
}

pid_t event_message(pid_t thread) {
  unsigned long message = 0;
  ptrace(PTRACE_GETEVENTMSG, thread, nullptr, &message);
  return static_cast<pid_t>(message);
}

/// Whether Linux will start the thread's call again, which it says with errors of its own.
bool note_restart(Thread& thread) {
  const auto error = -static_cast<std::int64_t>(thread.registers.rax);
  if (thread.call() < 0 || error < 512 || error > 516) return false;
  thread.interrupted_call = {thread.call(), thread.registers.rip};
  return true;
}

bool waits_for_children(const Thread& thread) {
  return thread.call() == SYS_wait4 || thread.call() == SYS_waitid;
}

}  // namespace

Process& Scheduler::add_process(pid_t id, GuestHost& host) {
  File handle(checked(static_cast<int>(syscall(SYS_pidfd_open, id, 0)), "pidfd_open"));
  return processes_.emplace(id, Process{id, host, std::move(handle)}).first->second;
}

Thread& Scheduler::add_thread(pid_t id, Process& process, Time time) {
  Thread& thread = threads_.emplace(id, Thread{id, process, time}).first->second;
  thread.changes_seen = process.host.changes;
  process.threads.push_back(&thread);
  process.host.threads.push_back(&thread);
  return thread;
}

void Scheduler::adopt(pid_t child, GuestHost& host, File release) {
  constexpr long kOptions = PTRACE_O_EXITKILL | PTRACE_O_TRACESECCOMP | PTRACE_O_TRACESYSGOOD |
                            PTRACE_O_TRACECLONE | PTRACE_O_TRACEFORK | PTRACE_O_TRACEVFORK |
                            PTRACE_O_TRACEEXEC;
  checked(static_cast<int>(ptrace(PTRACE_SEIZE, child, nullptr, kOptions)),
          "programs cannot be given simulated time here: ptrace");
  release = File();
  Thread& thread = add_thread(child, add_process(child, host), agenda.now());
  int status = 0;
  waitpid(child, &status, __WALL);
  if (WIFSTOPPED(status)) {
    on_stop(thread, status);
  } else {
    note(child, status);
  }
}

void Scheduler::resume(Thread& thread, int signal) {
  ptrace(thread.stops_at_exit ? PTRACE_SYSCALL : PTRACE_CONT, thread.id, nullptr,
         static_cast<long>(signal));
}

/// Until when neither a NIC nor another thread can change what this one sees.
Time Scheduler::quiet_until(const Thread& thread) const {
  Time until = services_.next_dma(thread.process.host);
  for (const Thread* const other : thread.process.host.threads) {
    if (other->turn) until = std::min(until, other->turn->first);
  }
  return until;
}

void Scheduler::run(Thread& thread) {
  running_ = thread.id;
  is_replacing_program_ = thread.stop == Thread::Stop::Call &&
                          (thread.call() == SYS_execve || thread.call() == SYS_execveat);
  thread.stops_at_exit |= is_replacing_program_;
  turn_began_.reset();
  last_look_.reset();
  if (settings_.program.measures_cpu()) turn_began_ = thread.process.machine_time();
  computed_ = 0ns;
  publish_clock(thread, settings_.program, agenda.now(),
                std::max(agenda.now(), quiet_until(thread)));
  resume(thread);
  for (Thread* current = &thread;;) {
    const std::optional<int> status = await_stop(*current);
    if (!status) break;
    current = &threads_.at(running_);
    if (!on_stop(*current, *status)) break;
  }
  running_ = 0;
  is_replacing_program_ = false;
}

/// It asks after the running thread first, because to ask after any makes Linux visit them all.
bool Scheduler::await_news(pid_t id, std::chrono::nanoseconds patience) {
  const bool has_news = await_child_signal(patience);
  int status = 0;
  if (waitpid(id, &status, __WALL | WNOHANG) == id) note(id, status);
  if (has_news && !running_status_ && running_ != 0) collect();
  return has_news;
}

/// Nothing if the thread has died, or has been put to wait.
std::optional<int> Scheduler::await_stop(Thread& thread) {
  // Each look costs the thread some single steps, so they come ever more rarely.
  std::chrono::nanoseconds patience = thread.has_spun || thread.stops_at_exit ? 60us : 4ms;
  for (const pid_t id = thread.id;;) {
    const bool has_news = await_news(id, patience);
    if (running_status_ || running_ == 0) return std::exchange(running_status_, std::nullopt);
    if (has_news || running_ != id) continue;
    if (look_at(thread)) return std::nullopt;
    if (running_status_ || running_ == 0) return std::exchange(running_status_, std::nullopt);
    patience = std::min<std::chrono::nanoseconds>(2 * patience, kLongestPatience);
  }
}

/// True if the thread has turned out to wait, in Linux or in a loop.
bool Scheduler::look_at(Thread& thread) {
  if (thread.stops_at_exit) {
    if (thread.writes_output || is_replacing_program_ || settled_state_of(thread.id) != 'S')
      return false;
    block(thread, waits_for_children(thread) ? Thread::Wait::Children : Thread::Wait::Kernel);
    return true;
  }
  const std::chrono::nanoseconds used = thread.process.machine_time();
  if (!turn_began_) turn_began_ = used;
  const std::optional<std::chrono::nanoseconds> before = std::exchange(last_look_, used);
  if (!before) return false;
  // One that has hardly run is asleep in Linux, or else waits for the machine's core.
  if (used - *before < 50us && settled_state_of(thread.id) != 'S') return false;
  if (longest_turn_ > 0s && used - *turn_began_ > longest_turn_)
    throw Hang{thread.process.host.index};
  const auto stops_plainly = [&](int request, int expected) {
    ptrace(static_cast<__ptrace_request>(request), thread.id, nullptr, nullptr);
    while (!running_status_ && running_ != 0) await_news(running_, kLongestPatience);
    if (!running_status_ || *running_status_ >> 8 != expected) return false;
    running_status_.reset();
    thread.load_registers();
    return true;
  };
  if (!stops_plainly(PTRACE_INTERRUPT, SIGTRAP | PTRACE_EVENT_STOP << 8)) return false;

  if (note_restart(thread)) {
    resume(thread);
    return false;
  }
  const Spin spin = find_spin(
      thread, used - *turn_began_, [&] { return stops_plainly(PTRACE_SINGLESTEP, SIGTRAP); },
      [&](std::uint64_t address) { return services_.nic_may_write(thread.process, address); });
  if (running_status_ || running_ == 0) return false;
  if (!spin) {
    computed_ = used - *turn_began_;
    thread.has_spun &= computed_ < 1ms;
    resume(thread);
    return false;
  }
  read_clock(thread);
  if (settings_.program.measures_cpu() && computed_ > kShortestMeasuredTurn)
    thread.time += computed_;
  thread.stop = Thread::Stop::Elsewhere;
  thread.has_spun = true;
  thread.watched = *spin;
  block(thread, Thread::Wait::Spin);
  return true;
}

/// False if the thread's turn is over.
bool Scheduler::on_stop(Thread& thread, int status) {
  const int event = status >> 16, signal = WSTOPSIG(status);
  if (event == PTRACE_EVENT_SECCOMP || (event == 0 && signal == SIGSEGV && is_at_counter(thread))) {
    const auto interrupted = std::exchange(thread.interrupted_call, std::nullopt);
    thread.load_registers();
    if (event != 0 && interrupted == std::pair(thread.call(), thread.registers.rip)) {
      thread.stops_at_exit = true;  // it has been served, and now sleeps in Linux
      resume(thread);
      return true;
    }
    if (running_ == thread.id) read_clock(thread);
    if (settings_.program.measures_cpu() && turn_began_ && running_ == thread.id) {
      const auto used = thread.process.machine_time() - *turn_began_;
      if (used > kShortestMeasuredTurn) thread.time += used;
    }
    begin_call(thread, event == 0 ? Thread::Stop::Counter : Thread::Stop::Call, settings_);
    schedule(thread, thread.time);
    return false;
  }
  if (event == PTRACE_EVENT_FORK || event == PTRACE_EVENT_VFORK || event == PTRACE_EVENT_CLONE) {
    if (!on_new_child(thread, event)) return false;
  } else if (event == PTRACE_EVENT_EXEC) {
    on_exec(thread);
  } else if (event == PTRACE_EVENT_STOP && signal != SIGTRAP) {
    ptrace(PTRACE_LISTEN, thread.id, nullptr, nullptr);  // until SIGCONT
    read_clock(thread);
    has_ended_process_ = true;  // its parent hears of it in the same way
    block(thread, Thread::Wait::Children);
    return false;
  } else if (signal == kCallExitStop) {
    on_call_exit(thread);
  }
  resume(thread, event == 0 && signal != kCallExitStop ? signal : 0);
  return true;
}

void Scheduler::on_call_exit(Thread& thread) {
  thread.stops_at_exit = is_replacing_program_ = false;
  thread.load_registers();
  if (!note_restart(thread)) services_.on_call_exit(thread);
}

bool Scheduler::on_new_child(Thread& parent, int event) {
  const pid_t id = event_message(parent.id);
  int status = 0;
  if (unclaimed_.erase(id) == 0 && (waitpid(id, &status, __WALL) != id || !WIFSTOPPED(status)))
    return true;
  const bool is_thread = syscall(SYS_tgkill, parent.process.id, id, 0) == 0;
  Process& process = is_thread ? parent.process : add_process(id, parent.process.host);
  if (!is_thread) process.signalfd_mask = parent.process.signalfd_mask;
  Thread& child = add_thread(id, process, parent.time);
  schedule(child, child.time);
  if (event != PTRACE_EVENT_VFORK) return true;
  process.vfork_parent = parent.id;
  parent.stop = Thread::Stop::Elsewhere;
  block(parent, Thread::Wait::Threads);
  return false;
}

void Scheduler::release_vfork_parent(Process& process) {
  const auto parent = threads_.find(std::exchange(process.vfork_parent, 0));
  if (parent != threads_.end()) wake(parent->second);
}

void Scheduler::on_exec(Thread& thread) {
  is_replacing_program_ = false;
  Process& process = thread.process;
  for (Thread* const other : std::vector(process.threads)) {
    if (other != &thread) remove_thread(*other);
  }
  redirect_vdso(process);
  process.bounded_spins.clear();
  release_vfork_parent(process);
  services_.on_exec(process);
}

void Scheduler::collect(bool waits) {
  int status = 0;
  for (pid_t id = 0; (id = waitpid(-1, &status, __WALL | (waits ? 0 : WNOHANG))) > 0; waits = false)
    note(id, status);
}

void Scheduler::note(pid_t id, int status) {
  const auto found = threads_.find(id);
  if (found == threads_.end()) {
    if (WIFSTOPPED(status)) unclaimed_.insert(id);
    return;
  }
  Thread& thread = found->second;
  Process& process = thread.process;
  if (WIFSTOPPED(status)) {
    // A thread that calls exec takes the identity of the first one.
    if (status >> 16 == PTRACE_EVENT_EXEC && id != running_) {
      end_wait(thread);
      agenda.cancel(thread.turn);
      thread.time = threads_.at(running_).time;
      thread.stops_at_exit = false;
      running_ = id;
    }
    if (id == running_) {
      running_status_ = status;
    } else {
      thread.stop =
          WSTOPSIG(status) == kCallExitStop ? Thread::Stop::CallExit : Thread::Stop::Elsewhere;
      wake(thread, settings_.program.wake_time);
    }
    return;
  }

  const bool ends_alone =
      is_replacing_program_ || (id == running_ && thread.call() == SYS_exit && WIFEXITED(status));
  if (id == running_) running_ = 0;
  remove_thread(thread);
  if (!process.threads.empty()) {
    if (!ends_alone) dying_.insert(process.id);
    return services_.on_thread_end(process);
  }
  has_ended_process_ = true;
  release_vfork_parent(process);
  services_.on_end(process, WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status));
  processes_.erase(process.id);
}

void Scheduler::remove_thread(Thread& thread) {
  Process& process = thread.process;
  process.ended_threads_time += thread.cpu_time(agenda.now());
  end_wait(thread);
  agenda.cancel(thread.turn);
  std::erase(process.threads, &thread);
  std::erase(process.host.threads, &thread);
  threads_.erase(thread.id);
}

void Scheduler::drain(pid_t process) {
  while (processes_.contains(process)) collect(true);
  dying_.erase(process);
}

}  // namespace weft::launch
