#include <fcntl.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/syscall.h>

#include "weft/launch/os/calls.h"
#include "weft/launch/os/clocks.h"

/// Calls that wait for files. Weft watches copies of the descriptors, so no thread sleeps in Linux.
namespace weft::launch {
namespace {

constexpr std::uint64_t kMaxDescriptors = 1U << 20;

/// Some of a thread's descriptors, with what Linux says of each.
class Polled {
 public:
  Polled(const Process& process, std::vector<pollfd> wanted) : results(std::move(wanted)) {
    std::vector<pollfd> own;
    for (const pollfd& entry : results) {
      files_.emplace_back(entry.fd >= 0 ? process.borrow(entry.fd) : File(),
                          static_cast<std::uint16_t>(entry.events));
      own.push_back({files_.back().first.get(), entry.events, 0});
    }
    poll(own.data(), own.size(), 0);
    for (std::size_t index = 0; index < own.size(); ++index) {
      results[index].revents =
          results[index].fd >= 0 && own[index].fd < 0 ? short{POLLNVAL} : own[index].revents;
      ready += results[index].revents != 0 ? 1 : 0;
    }
  }

  /// For when none is ready. Nothing once the time is up.
  Served wait(Thread& thread, Scheduler& scheduler) {
    thread.awaited_signals = thread.process.signalfd_mask;
    if (Scheduler::is_interrupted(thread)) return Verdict::runs();
    if (scheduler.agenda.now() >= thread.deadline.value()) {
      thread.is_idle = !thread.has_waited;
      return std::nullopt;
    }
    scheduler.block_on_files(thread, std::move(files_), *thread.deadline);
    return Verdict::waits();
  }

  std::vector<pollfd> results;
  int ready = 0;

 private:
  std::vector<std::pair<File, std::uint32_t>> files_;
};

Time from_milliseconds(int timeout) { return timeout < 0 ? kNever : timeout * 1_ms; }

template <class Value>
Time load_timeout(const Thread& thread, std::size_t argument) {
  return thread.argument(argument) != 0
             ? time_of(thread.process.load<Value>(thread.argument(argument)))
             : kNever;
}

void begin_wait(Thread& thread, Time now, Time timeout, std::uint64_t mask = 0) {
  if (!thread.deadline) thread.deadline = after(now, timeout);
  if (mask == 0) return;
  thread.temporary_mask = thread.process.load<SignalSet>(mask);
  thread.process.may_have_signal = true;  // its usual mask may be hiding one
}

Verdict serve_poll_call(Thread& thread, Scheduler& scheduler) {
  if (thread.argument(1) > kMaxDescriptors) throw CallError{EINVAL};
  std::vector<pollfd> wanted(thread.argument(1));
  thread.process.read(thread.argument(0), std::as_writable_bytes(std::span(wanted)));
  Polled polled(thread.process, std::move(wanted));
  if (const Served verdict = polled.ready == 0 ? polled.wait(thread, scheduler) : std::nullopt)
    return *verdict;
  thread.process.write(thread.argument(0), std::as_bytes(std::span(polled.results)));
  return Verdict::returns(polled.ready);
}

Verdict serve_select(Thread& thread, Scheduler& scheduler) {
  constexpr short kAsked[] = {POLLIN, POLLOUT, POLLPRI};
  constexpr short kReported[] = {POLLIN | POLLHUP | POLLERR, POLLOUT | POLLERR, POLLPRI};
  const int count = thread.integer(0);
  if (count < 0) throw CallError{EINVAL};
  std::array<std::vector<std::uint64_t>, 3> sets;
  std::vector<pollfd> wanted;
  std::vector<std::size_t> set_of;
  for (std::size_t set = 0; set < sets.size(); ++set) {
    if (thread.argument(1 + set) == 0) continue;
    sets[set].resize(ceil_div(std::min<std::uint64_t>(count, kMaxDescriptors), 64));
    thread.process.read(thread.argument(1 + set), std::as_writable_bytes(std::span(sets[set])));
    for (int file = 0; file < std::min<std::int64_t>(count, kMaxDescriptors); ++file) {
      if ((sets[set][file / 64] >> file % 64 & 1) == 0) continue;
      wanted.push_back({file, kAsked[set], 0});
      set_of.push_back(set);
    }
    std::ranges::fill(sets[set], 0);
  }
  Polled polled(thread.process, std::move(wanted));
  int ready = 0;
  for (std::size_t index = 0; index < set_of.size(); ++index) {
    const pollfd& entry = polled.results[index];
    if (entry.revents == POLLNVAL) throw CallError{EBADF};
    if ((entry.revents & kReported[set_of[index]]) == 0) continue;
    sets[set_of[index]][entry.fd / 64] |= std::uint64_t{1} << entry.fd % 64;
    ++ready;
  }
  const Served verdict = ready == 0 ? polled.wait(thread, scheduler) : std::nullopt;
  if (verdict && verdict->kind == Verdict::Kind::Waits) return *verdict;
  if (thread.deadline != kNever) {
    const Time left = std::max(thread.deadline.value() - scheduler.agenda.now(), 0_ps);
    thread.call() == SYS_select ? thread.process.store(thread.argument(4), as_timeval(left))
                                : thread.process.store(thread.argument(4), as_timespec(left));
  }
  if (verdict) return *verdict;
  for (std::size_t set = 0; set < sets.size(); ++set)
    thread.process.write(thread.argument(1 + set), std::as_bytes(std::span(sets[set])));
  return Verdict::returns(ready);
}

Verdict serve_epoll(Thread& thread, Scheduler& scheduler) {
  // A signalfd is ready only to its own process, and a look from here would make epoll forget it.
  thread.awaited_signals = thread.process.signalfd_mask;
  if (thread.awaited_signals != 0 && Scheduler::is_interrupted(thread)) return Verdict::runs();
  Polled polled(thread.process, {{thread.integer(0), POLLIN, 0}});
  if (polled.ready > 0 || thread.integer(0) < 0 || thread.integer(2) <= 0) return Verdict::runs();
  return polled.wait(thread, scheduler).value_or(Verdict::returns(0));
}

}  // namespace

Served serve_multiplexing(Thread& thread, Scheduler& scheduler) {
  const Time now = scheduler.agenda.now();
  switch (thread.call()) {
    case SYS_poll:
      begin_wait(thread, now, from_milliseconds(thread.integer(2)));
      return serve_poll_call(thread, scheduler);
    case SYS_ppoll:
      begin_wait(thread, now, load_timeout<timespec>(thread, 2), thread.argument(3));
      return serve_poll_call(thread, scheduler);
    case SYS_select:
      begin_wait(thread, now, load_timeout<timeval>(thread, 4));
      return serve_select(thread, scheduler);
    case SYS_pselect6:
      begin_wait(
          thread, now, load_timeout<timespec>(thread, 4),
          thread.argument(5) != 0 ? thread.process.load<std::uint64_t>(thread.argument(5)) : 0);
      return serve_select(thread, scheduler);
    case SYS_epoll_wait:
    case SYS_epoll_pwait:
      begin_wait(thread, now, from_milliseconds(thread.integer(3)),
                 thread.call() == SYS_epoll_pwait ? thread.argument(4) : 0);
      return serve_epoll(thread, scheduler);
    case SYS_epoll_pwait2:
      begin_wait(thread, now, load_timeout<timespec>(thread, 3), thread.argument(4));
      return serve_epoll(thread, scheduler);
    default:
      return std::nullopt;
  }
}

Verdict serve_transfer(Thread& thread, Scheduler& scheduler, File file, short events, int flags) {
  pollfd state{file.get(), events, 0};
  if (!file || poll(&state, 1, 0) != 0) return Verdict::runs();
  const int mode = fcntl(file.get(), F_GETFL);
  if ((mode & O_NONBLOCK) != 0 || (flags & (MSG_DONTWAIT | MSG_ERRQUEUE | MSG_OOB)) != 0 ||
      (mode & O_ACCMODE) == (events == POLLIN ? O_WRONLY : O_RDONLY)) {
    thread.is_idle = events == POLLIN;
    return Verdict::runs();
  }
  const Time now = scheduler.agenda.now();
  if (!thread.deadline) {
    timeval timeout{};
    socklen_t size = sizeof timeout;
    getsockopt(file.get(), SOL_SOCKET, events == POLLIN ? SO_RCVTIMEO : SO_SNDTIMEO, &timeout,
               &size);
    thread.deadline = timerisset(&timeout) ? after(now, time_of(timeout)) : kNever;
  }
  thread.awaited_signals = thread.process.signalfd_mask;
  if (Scheduler::is_interrupted(thread)) return Verdict::runs();
  if (now >= *thread.deadline) return Verdict::returns(-EAGAIN);
  std::vector<std::pair<File, std::uint32_t>> files;
  files.emplace_back(std::move(file), events);
  scheduler.block_on_files(thread, std::move(files), *thread.deadline);
  return Verdict::waits();
}

}  // namespace weft::launch
