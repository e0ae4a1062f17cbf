#include "weft/launch/os/timers.h"

#include <poll.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <sys/timerfd.h>

#include <filesystem>

#include "weft/launch/os/clocks.h"

namespace weft::launch {
namespace {

constexpr unsigned long kSetTicks = _IOW('T', 0, std::uint64_t);  // TFD_IOC_SET_TICKS

// Linux's own timerfd is never armed. Its interval holds a serial number, which follows it through
// dup().
std::optional<std::int64_t> serial_of(const File& file) {
  itimerspec setting{};
  if (timerfd_gettime(file.get(), &setting) != 0) return std::nullopt;
  return setting.it_interval.tv_sec;
}

clockid_t clock_of(const File& file) {
  constexpr std::string_view kField = "clockid:";
  const std::string info = read_proc_file(getpid(), "fdinfo/" + std::to_string(file.get()));
  return std::stoi(info.substr(info.find(kField) + kField.size()));
}

File find_timerfd(const Process& process, std::int64_t serial, int& descriptor) {
  if (File file = process.borrow(descriptor); serial_of(file) == serial) return file;
  std::error_code error;
  for (const auto& entry :
       std::filesystem::directory_iterator("/proc/" + std::to_string(process.id) + "/fd", error)) {
    descriptor = std::stoi(entry.path().filename());
    if (File file = process.borrow(descriptor); serial_of(file) == serial) return file;
  }
  return File();
}

}  // namespace

Served Timers::serve(Thread& thread) {
  switch (thread.call()) {
    case SYS_alarm:
      return serve_alarm(thread);
    case SYS_setitimer:
    case SYS_getitimer:
      return serve_interval_timer(thread);
    case SYS_timer_create:
      return create_posix(thread);
    case SYS_timer_settime:
    case SYS_timer_gettime:
    case SYS_timer_getoverrun:
    case SYS_timer_delete:
      return serve_posix(thread);
    case SYS_timerfd_settime:
    case SYS_timerfd_gettime:
      return serve_file(thread);
    default:
      return std::nullopt;
  }
}

itimerspec Timers::left_of(const Key& key) {
  const Setting& setting = entries_[key].setting;
  const Time left =
      setting.due == kNever ? 0_ps : std::max<Time>(setting.due - scheduler_.agenda.now(), 1_ns);
  return {as_timespec(setting.interval), as_timespec(left)};
}

void Timers::set(const Key& key, Setting setting) {
  Entry& entry = entries_[key];
  entry.setting = setting;
  scheduler_.agenda.cancel(entry.expiry);
  entry.expiry = scheduler_.agenda.at(setting.due, [this, key] { expire(key); });
}

Verdict Timers::serve_alarm(const Thread& thread) {
  const Key key{thread.process.id, Kind::Alarm, 0};
  const timespec left = left_of(key).it_value;
  const Time wait = time_of(timespec{static_cast<unsigned>(thread.argument(0))});
  set(key, {wait > 0_ps ? after(scheduler_.agenda.now(), wait) : kNever});
  const bool rounds_up = left.tv_nsec >= 500'000'000 || (left.tv_sec == 0 && left.tv_nsec > 0);
  return Verdict::returns(left.tv_sec + (rounds_up ? 1 : 0));
}

Verdict Timers::serve_interval_timer(const Thread& thread) {
  if (thread.integer(0) != ITIMER_REAL) throw CallError{EINVAL};
  const Key key{thread.process.id, Kind::Alarm, 0};
  const bool sets = thread.call() == SYS_setitimer;
  const itimerspec old = left_of(key);
  if (sets) {
    const auto wanted =
        thread.argument(1) != 0 ? thread.process.load<itimerval>(thread.argument(1)) : itimerval{};
    const Time wait = time_of(wanted.it_value);
    set(key,
        {wait > 0_ps ? after(scheduler_.agenda.now(), wait) : kNever, time_of(wanted.it_interval)});
  }
  thread.process.store_if_asked(
      thread.argument(sets ? 2 : 1),
      itimerval{as_timeval(time_of(old.it_interval)), as_timeval(time_of(old.it_value))});
  return Verdict::returns(0);
}

Verdict Timers::create_posix(const Thread& thread) {
  instant_of(thread.integer(0), {});  // refuses a clock of CPU time
  const auto id = static_cast<int>(++made_);
  Entry entry{.clock = thread.integer(0)};
  entry.event.sigev_signo = SIGALRM;
  entry.event.sigev_value.sival_int = id;
  if (thread.argument(1) != 0) entry.event = thread.process.load<sigevent>(thread.argument(1));
  if (entry.event.sigev_notify != SIGEV_NONE &&
      (entry.event.sigev_signo < 1 || entry.event.sigev_signo >= NSIG))
    throw CallError{EINVAL};
  thread.process.store(thread.argument(2), id);
  entries_[{thread.process.id, Kind::Posix, id}] = entry;
  return Verdict::returns(0);
}

void Timers::set_from_call(const Thread& thread, const Key& key) {
  const auto wanted = thread.process.load<itimerspec>(thread.argument(2));
  const Time value = time_of(wanted.it_value), interval = time_of(wanted.it_interval);
  thread.process.store_if_asked(thread.argument(3), left_of(key));
  const Time due = (thread.integer(1) & TIMER_ABSTIME) != 0
                       ? instant_of(entries_[key].clock, wanted.it_value)
                       : after(scheduler_.agenda.now(), value);
  set(key, {value > 0_ps ? due : kNever, interval});
}

Verdict Timers::serve_posix(const Thread& thread) {
  const Key key{thread.process.id, Kind::Posix, thread.integer(0)};
  if (!entries_.contains(key)) throw CallError{EINVAL};
  if (thread.call() == SYS_timer_getoverrun) return Verdict::returns(entries_[key].overruns);
  if (thread.call() == SYS_timer_settime) set_from_call(thread, key);
  if (thread.call() == SYS_timer_gettime) thread.process.store(thread.argument(1), left_of(key));
  if (thread.call() == SYS_timer_delete)
    scheduler_.agenda.cancel(entries_.extract(key).mapped().expiry);
  return Verdict::returns(0);
}

Verdict Timers::serve_file(const Thread& thread) {
  const File file = thread.process.borrow(thread.integer(0));
  const std::optional<std::int64_t> serial = serial_of(file);
  if (!serial) throw CallError{file ? EINVAL : EBADF};
  const Key key{thread.process.id, Kind::File, *serial != 0 ? *serial : ++made_};
  if (thread.call() == SYS_timerfd_gettime) {
    thread.process.store(thread.argument(1), left_of(key));
    return Verdict::returns(0);
  }
  const itimerspec mark{.it_interval = {std::get<2>(key)}};
  timerfd_settime(file.get(), 0, &mark, nullptr);  // which also clears its ticks
  entries_[key].clock = clock_of(file);
  entries_[key].descriptor = thread.integer(0);
  set_from_call(thread, key);
  return Verdict::returns(0);
}

void Timers::expire(const Key& key) {
  Entry& entry = entries_.at(key);
  const auto [id, kind, number] = key;
  const Setting setting = entry.setting;
  set(key, {setting.interval > 0_ps
                ? after(std::max(setting.due, scheduler_.agenda.now()), setting.interval)
                : kNever,
            setting.interval});
  Process& process = *scheduler_.find_process(id);
  if (kind != Kind::File) return send_signal(process, key, entry);
  if (add_tick(process, key, entry)) return scheduler_.review_files();
  scheduler_.agenda.cancel(entries_.extract(key).mapped().expiry);
}

void Timers::send_signal(Process& process, const Key& key, Entry& entry) {
  const sigevent& event = entry.event;
  if (std::get<Kind>(key) == Kind::Alarm) {
    kill(process.id, SIGALRM);
  } else if (event.sigev_notify != SIGEV_NONE) {
    const bool has_thread = event.sigev_notify == SIGEV_THREAD_ID;
    const pid_t thread = has_thread ? event._sigev_un._tid : process.id;
    const bool is_pending = (status_of(thread).pending & signal_bit(event.sigev_signo)) != 0;
    // The C library's helper thread takes one signal for all of a process's timers.
    entry.overruns = is_pending && !has_thread ? entry.overruns + 1 : 0;
    if (entry.overruns > 0) return;
    siginfo_t info{.si_signo = event.sigev_signo, .si_code = SI_TIMER};
    info.si_timerid = static_cast<int>(std::get<2>(key));
    info.si_value = event.sigev_value;
    has_thread ? syscall(SYS_rt_tgsigqueueinfo, process.id, thread, info.si_signo, &info)
               : syscall(SYS_rt_sigqueueinfo, process.id, info.si_signo, &info);
  }
  scheduler_.review_signals(process);
}

/// False if the process has closed the file.
bool Timers::add_tick(const Process& process, const Key& key, Entry& entry) {
  const File file = find_timerfd(process, std::get<2>(key), entry.descriptor);
  if (!file) return false;
  std::uint64_t ticks = 0;
  pollfd state{file.get(), POLLIN, 0};
  if (poll(&state, 1, 0) > 0)
    checked(static_cast<int>(read(file.get(), &ticks, sizeof ticks)), "read");
  ++ticks;
  checked(ioctl(file.get(), kSetTicks, &ticks), "a timerfd cannot be given simulated time");
  return true;
}

void Timers::remove_from(pid_t process, Kind first) {
  const auto begin = entries_.lower_bound({process, first, 0}),
             end = entries_.lower_bound({process + 1, Kind::Alarm, 0});
  for (auto entry = begin; entry != end; ++entry) scheduler_.agenda.cancel(entry->second.expiry);
  entries_.erase(begin, end);
}

void Timers::on_exec(const Process& process) { remove_from(process.id, Kind::Posix); }
void Timers::on_end(const Process& process) { remove_from(process.id, Kind::Alarm); }

}  // namespace weft::launch
