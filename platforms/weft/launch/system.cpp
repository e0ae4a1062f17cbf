#include "weft/launch/system.h"

#include <poll.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/wait.h>

#include <climits>

#include "weft/launch/os/clocks.h"
#include "weft/launch/os/pace.h"

namespace weft::launch {

System::System(cycle::Platform& platform, std::uint32_t hosts, std::chrono::seconds longest_turn,
               Listener listener)
    : scheduler(agenda, *this, platform.run.scenario.settings, longest_turn),
      timelines(platform.run.scenario, hosts),
      costs_(platform.run.scenario.settings.program),
      listener_(std::move(listener)),
      hosts_(hosts),
      connections_(platform.run, scheduler, hosts) {
  for (std::uint32_t index = 0; index < hosts; ++index) {
    hosts_[index].index = index;
    devices_.emplace_back(platform, hosts_[index], hosts, scheduler, timelines);
  }
  for (const int output : {STDOUT_FILENO, STDERR_FILENO}) {
    if (struct stat file{}; fstat(output, &file) == 0) outputs_.emplace(file.st_dev, file.st_ino);
  }
}

std::uint64_t System::progress() const {
  std::uint64_t sum = output_writes_;
  for (const Devices& host : devices_) sum += host.activity();
  return sum;
}

bool System::serve(Thread& thread) {
  devices_[thread.process.host.index].send_waiting_events();
  Verdict verdict = Verdict::waits();
  try {
    verdict = thread.result ? Verdict::returns(*thread.result) : decide(thread);
  } catch (const CallError& error) {
    verdict = Verdict::returns(-error.number);
  } catch (const UnservedClock& clock) {
    if (!refusal) refusal = {thread.process.host.index, clock.what};
    scheduler.block(thread, Thread::Wait::Threads);
  }
  if (verdict.kind == Verdict::Kind::Returns) {
    thread.registers.orig_rax = ~0ULL;  // Linux then skips the call
    thread.registers.rax = static_cast<std::uint64_t>(verdict.value);
    thread.stops_at_exit = false;
    thread.store_registers();
  }
  return verdict.kind != Verdict::Kind::Waits;
}

Verdict System::decide(Thread& thread) {
  if (thread.call() == WEFT_SYSCALL) return serve_weft_call(thread);
  if (const auto value = serve_clock_call(thread, agenda.now())) {
    thread.is_idle = thread.has_read_clock = true;
    return Verdict::returns(*value);
  }
  if (const Served verdict = serve_multiplexing(thread, scheduler)) return *verdict;
  if (const Served verdict = serve_sleep(thread, scheduler)) return *verdict;
  if (const Served verdict = timers_.serve(thread)) return *verdict;
  return serve_other(thread);
}

Verdict System::serve_other(Thread& thread) {
  const auto receive = [&](int flags) {
    thread.stops_at_exit = (flags & MSG_WAITALL) != 0;
    return serve_transfer(thread, scheduler, thread.process.borrow(thread.integer(0)), POLLIN,
                          flags);
  };
  const auto refuse_timeout = [&](std::size_t argument, const char* what) {
    if (thread.argument(argument) != 0) throw UnservedClock{what};
    return Verdict::runs();
  };
  switch (thread.call()) {
    case SYS_read:
    case SYS_readv:
    case SYS_accept:
    case SYS_accept4:
      return receive(0);
    case SYS_recvmsg:
      return receive(thread.integer(2));
    case SYS_recvfrom:
      return receive(thread.integer(3));
    case SYS_recvmmsg:
      refuse_timeout(4, "recvmmsg with a timeout");
      return receive(thread.integer(3) | MSG_WAITALL);
    case SYS_write:
    case SYS_writev:
    case SYS_sendfile:
      return serve_write(thread, 0);
    case SYS_sendmsg:
      return serve_write(thread, thread.integer(2));
    case SYS_sendto:
    case SYS_sendmmsg:
      return serve_write(thread, thread.integer(3));
    case SYS_futex:
      return serve_futex(thread, scheduler, costs_.wake_time);
    case SYS_wait4:
    case SYS_waitid:
      thread.is_idle = (thread.integer(thread.call() == SYS_wait4 ? 2 : 3) & WNOHANG) != 0;
      thread.stops_at_exit = true;
      return Verdict::runs();
    case SYS_splice:
    case SYS_vmsplice:
    case SYS_tee:
      thread.stops_at_exit = true;
      return Verdict::runs();
    case SYS_sched_yield:
      thread.is_idle = true;
      return Verdict::returns(0);
    case SYS_access:  // with which programs wait for files to appear
    case SYS_faccessat:
    case SYS_faccessat2:
    case SYS_stat:
    case SYS_newfstatat:
    case SYS_statx:
      thread.is_idle = true;
      return Verdict::runs();
    case SYS_sched_getaffinity:
    case SYS_sched_setaffinity:
      return core_.serve_affinity(thread);
    case SYS_signalfd:
    case SYS_signalfd4:
      thread.process.signalfd_mask |= thread.process.load<SignalSet>(thread.argument(1));
      return Verdict::runs();
    case SYS_exit:  // a process's memory and files are reached through its first thread
      if (thread.id != thread.process.id || thread.process.threads.size() == 1)
        return Verdict::runs();
      scheduler.block(thread, Thread::Wait::Threads);
      return Verdict::waits();
    case SYS_semtimedop:
      return refuse_timeout(3, "semtimedop with a timeout");
    case SYS_mq_timedsend:
    case SYS_mq_timedreceive:
      return refuse_timeout(4, "a message queue with a timeout");
    case SYS_io_setup:  // these have clocks of their own, and programs do without them
    case SYS_io_uring_setup:
    case SYS_futex_waitv:
      return Verdict::returns(-ENOSYS);
    default:
      return Verdict::runs();
  }
}

Verdict System::serve_write(Thread& thread, int flags) {
  File file = thread.process.borrow(thread.integer(0));
  struct stat identity {};
  if (!file || fstat(file.get(), &identity) != 0) return Verdict::runs();
  // However slowly Weft's output is read, no simulated time passes.
  thread.writes_output = outputs_.contains({identity.st_dev, identity.st_ino});
  output_writes_ += thread.writes_output ? 1 : 0;
  thread.stops_at_exit = thread.writes_output;
  if (thread.writes_output || !(S_ISSOCK(identity.st_mode) || S_ISFIFO(identity.st_mode)))
    return Verdict::runs();
  if (S_ISSOCK(identity.st_mode) && connections_.has_channel(identity.st_ino))
    return connections_.serve(thread, identity.st_ino, std::move(file));
  const bool is_short =
      (thread.call() == SYS_write || thread.call() == SYS_sendto) && thread.argument(2) <= PIPE_BUF;
  thread.stops_at_exit = !is_short;
  return serve_transfer(thread, scheduler, std::move(file), POLLOUT, flags);
}

Verdict System::serve_weft_call(Thread& thread) {
  switch (thread.argument(0)) {
    case WEFT_CALL_POLL:
      return serve_poll(thread, scheduler, costs_) ? Verdict::returns(0) : Verdict::waits();
    case WEFT_CALL_CLOCK:
      thread.is_idle = true;
      return Verdict::returns(0);
    case WEFT_CALL_CM_CHANNEL:
      connections_.add_channel(thread.process.borrow(thread.integer(1)),
                               thread.process.borrow(thread.integer(2)));
      return Verdict::returns(0);
    default:
      return devices_[thread.process.host.index].serve(thread);
  }
}

// Linux has filled in what a child used of the real machine.
void System::on_call_exit(Thread& thread) {
  if (thread.call() != SYS_wait4 && thread.call() != SYS_waitid) return;
  const rusage none{};
  thread.process.try_write(thread.argument(thread.call() == SYS_wait4 ? 3 : 4),
                           std::as_bytes(std::span(&none, 1)));
}

void System::on_exec(Process& process) {
  timers_.on_exec(process);
  devices_[process.host.index].close_all(process);
  listener_.on_exec(process);
}

void System::on_end(Process& process, int status) {
  timers_.on_end(process);
  devices_[process.host.index].close_all(process);
  connections_.remove_closed_channels();
  review_futexes(process.host, scheduler, costs_.wake_time);
  listener_.on_end(process, status);
}

void System::on_thread_end(Process& process) {
  review_futexes(process.host, scheduler, costs_.wake_time);
  Thread& first = *process.threads.front();
  if (process.threads.size() == 1 && first.wait == Thread::Wait::Threads &&
      first.call() == SYS_exit)
    scheduler.wake(first);
}

}  // namespace weft::launch
