#pragma once

#include "weft/launch/os/process.h"
#include "weft/scenario/settings.h"

namespace weft::launch {

/// What the scheduler leaves to the rest of the operating system.
class Services {
 public:
  /// Serves the call that a thread has stopped in. False if the thread now waits.
  virtual bool serve(Thread& thread) = 0;
  virtual void on_call_exit(Thread& thread) = 0;

  /// The process has a new program, or has ended with a status as a shell gives it.
  virtual void on_exec(Process& process) = 0;
  virtual void on_end(Process& process, int status) = 0;
  virtual void on_thread_end(Process& process) = 0;

  virtual bool nic_may_write(const Process& process, std::uint64_t address) const = 0;

  /// No NIC writes to the host's memory before this.
  virtual Time next_dma(const GuestHost& host) const = 0;

 protected:
  ~Services() = default;
};

/// Thrown when a thread has computed for too long without a call.
struct Hang {
  std::uint32_t host;
};

/// Runs the threads of all programs one at a time, in the order of their simulated times. Weft must
/// be the first process of its PID namespace, with SIGCHLD blocked.
class Scheduler {
 public:
  /// With a `longest_turn` of 0, a thread may compute for ever.
  Scheduler(Agenda& agenda, Services& services, const scenario::Settings& settings,
            std::chrono::seconds longest_turn);

  /// Takes over a child, which must not go on before `release` is closed.
  void adopt(pid_t child, GuestHost& host, File release);
  void kill_all(const GuestHost& host);

  /// For a call that is being served. It is served again once the wait has ended.
  void block(Thread& thread, Thread::Wait wait, Time until = kNever);
  void block_on_files(Thread& thread, std::vector<std::pair<File, std::uint32_t>> files,
                      Time until);
  void wake(Thread& thread, Time delay = 0_ps);

  /// Whether a signal would end the thread's call.
  static bool is_interrupted(Thread& thread);

  /// After a signal may have been sent to a process, or to any.
  void review_signals(Process& process);
  void review_signals();

  /// Wakes the threads whose files have become ready.
  void review_files();

  /// A NIC has written to a host's memory.
  void on_dma(GuestHost& host, bool is_ring);

  /// Takes in what has been done to programs from outside, and waits so long for more.
  void look_outside(std::chrono::milliseconds wait);

  Thread* find_thread(pid_t id);
  Process* find_process(pid_t id);
  template <class Visit>
  void for_each_thread(Visit visit) {
    for (auto& [id, thread] : threads_) visit(thread);
  }

  Agenda& agenda;

 private:
  void schedule(Thread& thread, Time time);
  void take_turn(Thread& thread);
  void end_wait(Thread& thread);
  void after_turn(GuestHost& host, pid_t id, bool was_idle);
  void rouse(GuestHost& host, pid_t except = 0);
  void review_spinners(const GuestHost* host);
  void review_sleepers(Thread::Wait wait);
  void review_targets(long call, pid_t target);

  // In tracing.cpp.
  Time quiet_until(const Thread& thread) const;
  void run(Thread& thread);
  bool await_news(pid_t id, std::chrono::nanoseconds patience);
  std::optional<int> await_stop(Thread& thread);
  bool on_stop(Thread& thread, int status);
  void on_call_exit(Thread& thread);
  bool on_new_child(Thread& parent, int event);
  void on_exec(Thread& thread);
  bool look_at(Thread& thread);
  void resume(Thread& thread, int signal = 0);
  void collect(bool waits = false);
  void note(pid_t id, int status);
  void drain(pid_t process);
  Thread& add_thread(pid_t id, Process& process, Time time);
  Process& add_process(pid_t id, GuestHost& host);
  void remove_thread(Thread& thread);
  void release_vfork_parent(Process& process);

  Services& services_;
  const scenario::Settings& settings_;
  std::chrono::seconds longest_turn_;
  File files_;  // an epoll instance
  std::map<pid_t, Process> processes_;
  std::map<pid_t, Thread> threads_;
  std::set<pid_t> sleepers_;  // in the kernel
  std::set<pid_t> spinners_;
  std::set<pid_t> unclaimed_;  // new, and stopped before their parents have told of them

  // Of the turn that is running.
  pid_t running_ = 0;
  std::optional<int> running_status_;
  bool is_replacing_program_ = false;
  std::optional<std::chrono::nanoseconds> turn_began_, last_look_;  // by the process's CPU clock
  std::chrono::nanoseconds computed_{0};
  std::set<pid_t> dying_;
  bool has_ended_process_ = false;
};

}  // namespace weft::launch
