#pragma once

#include <csignal>

#include "weft/launch/os/calls.h"

namespace weft::launch {

/// Alarms, interval timers, POSIX timers and timerfds.
class Timers {
 public:
  explicit Timers(Scheduler& scheduler) : scheduler_(scheduler) {}

  Served serve(Thread& thread);

  /// A new program keeps all but its POSIX timers.
  void on_exec(const Process& process);
  void on_end(const Process& process);

 private:
  enum class Kind : std::uint8_t { Alarm, File, Posix };
  using Key = std::tuple<pid_t, Kind, std::int64_t>;

  struct Setting {
    Time due = kNever;
    Time interval{0};
  };
  struct Entry {
    Setting setting;
    Agenda::Entry expiry;
    clockid_t clock = CLOCK_MONOTONIC;
    int descriptor = -1;
    sigevent event{};
    int overruns = 0;
  };

  Verdict serve_alarm(const Thread& thread);
  Verdict serve_interval_timer(const Thread& thread);
  Verdict create_posix(const Thread& thread);
  Verdict serve_posix(const Thread& thread);
  Verdict serve_file(const Thread& thread);

  /// Serves a call that has a timer, flags, a new setting and room for the old one.
  void set_from_call(const Thread& thread, const Key& key);
  itimerspec left_of(const Key& key);
  void set(const Key& key, Setting setting);
  void expire(const Key& key);
  void send_signal(Process& process, const Key& key, Entry& entry);
  bool add_tick(const Process& process, const Key& key, Entry& entry);
  void remove_from(pid_t process, Kind first);

  Scheduler& scheduler_;
  std::map<Key, Entry> entries_;
  std::int64_t made_ = 0;
};

}  // namespace weft::launch
