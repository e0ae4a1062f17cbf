#include "weft/launch/os/scheduler.h"

#include <poll.h>
#include <sys/epoll.h>
#include <sys/syscall.h>
#include <sys/wait.h>

#include <csignal>

#include "weft/launch/os/clocks.h"
#include "weft/launch/os/pace.h"
#include "weft/launch/os/spins.h"

namespace weft::launch {
namespace {

using Wait = Thread::Wait;

bool can_be_interrupted(Wait wait) {
  return wait == Wait::Sleep || wait == Wait::Files || wait == Wait::Futex || wait == Wait::Poll ||
         wait == Wait::Spin;
}

bool ends_call(const Thread& thread, const ThreadStatus& status) {
  const SignalSet handled = ~(thread.temporary_mask.value_or(status.blocked) | status.ignored);
  return (status.pending & (handled | thread.awaited_signals)) != 0;
}

}  // namespace

Scheduler::Scheduler(Agenda& steps, Services& services, const scenario::Settings& settings,
                     std::chrono::seconds longest_turn)
    : agenda(steps),
      services_(services),
      settings_(settings),
      longest_turn_(longest_turn),
      files_(checked(epoll_create1(EPOLL_CLOEXEC), "epoll_create1")) {}

Thread* Scheduler::find_thread(pid_t id) {
  const auto found = threads_.find(id);
  return found != threads_.end() ? &found->second : nullptr;
}

Process* Scheduler::find_process(pid_t id) {
  Thread* const thread = find_thread(id);
  return thread != nullptr ? &thread->process : nullptr;
}

void Scheduler::schedule(Thread& thread, Time time) {
  agenda.cancel(thread.turn);
  thread.turn = agenda.at(time, [this, &thread] { take_turn(thread); });
}

void Scheduler::block(Thread& thread, Wait wait, Time until) {
  thread.wait = wait;
  thread.waits_since = thread.time;
  thread.has_waited = true;
  if (thread.is_in_kernel()) sleepers_.insert(thread.id);
  if (wait == Wait::Spin) spinners_.insert(thread.id);
  schedule(thread, until);
}

void Scheduler::block_on_files(Thread& thread, std::vector<std::pair<File, std::uint32_t>> files,
                               Time until) {
  for (auto& [file, events] : files) {
    epoll_event wanted{events | EPOLLONESHOT, {.u32 = static_cast<std::uint32_t>(thread.id)}};
    if (epoll_ctl(files_.get(), EPOLL_CTL_ADD, file.get(), &wanted) == 0)
      thread.files.push_back(std::move(file));
  }
  block(thread, Wait::Files, until);
}

void Scheduler::wake(Thread& thread, Time delay) {
  const Time time = agenda.now() + delay;
  if (!thread.turn || thread.turn->first > time) schedule(thread, time);
}

void Scheduler::end_wait(Thread& thread) {
  const Wait wait = std::exchange(thread.wait, Wait::None);
  for (const File& file : std::exchange(thread.files, {}))
    epoll_ctl(files_.get(), EPOLL_CTL_DEL, file.get(), nullptr);
  sleepers_.erase(thread.id);
  spinners_.erase(thread.id);
  if (wait == Wait::None || wait == Wait::Poll) return;
  thread.time = std::max(thread.time, agenda.now());
  if (wait != Wait::Spin) thread.asleep += thread.time - thread.waits_since;
}

void Scheduler::take_turn(Thread& thread) {
  thread.turn.reset();
  end_wait(thread);
  GuestHost& host = thread.process.host;
  if (std::exchange(host.last_thread, thread.id) != thread.id) thread.idle_calls = 0_ps;
  const Thread::Stop stop = thread.stop;
  if (stop == Thread::Stop::Call && !services_.serve(thread)) {
    if (!thread.is_idle) rouse(host, thread.id);
    return review_spinners(&host);
  }
  if (stop == Thread::Stop::CallExit) on_call_exit(thread);
  if (stop == Thread::Stop::Counter) serve_counter(thread);
  const bool is_idle =
      thread.is_idle && (stop == Thread::Stop::Call || stop == Thread::Stop::Counter);
  if (!is_idle) note_work(thread, agenda.now());

  const pid_t id = thread.id;
  const long call = stop == Thread::Stop::Call ? thread.call() : -1;
  const pid_t target = thread.integer(0);
  run(thread);
  review_targets(call, target);
  after_turn(host, id, is_idle);
}

void Scheduler::after_turn(GuestHost& host, pid_t id, bool was_idle) {
  while (!dying_.empty()) drain(dying_.extract(dying_.begin()).value());
  if (std::exchange(has_ended_process_, false)) {
    std::set<pid_t> parents;  // of whom any may have had SIGCHLD
    for (const Thread* const thread : host.threads) parents.insert(thread->process.id);
    for (const pid_t parent : parents) {
      if (Process* const process = find_process(parent)) review_signals(*process);
    }
    review_sleepers(Wait::Children);
    was_idle = false;
  }
  review_spinners(was_idle ? &host : nullptr);
  review_sleepers(Wait::Kernel);
  review_files();
  if (!was_idle) rouse(host, id);
}

void Scheduler::rouse(GuestHost& host, pid_t except) {
  ++host.changes;
  for (Thread* const thread : host.threads) {
    if (thread->id == except) {
      thread->changes_seen += 1;
    } else if (thread->wait == Wait::Poll) {
      wake(*thread);
    }
  }
}

void Scheduler::on_dma(GuestHost& host, bool is_ring) {
  for (Thread* const thread : host.threads) {
    if (is_ring && thread->wait == Wait::Poll) thread->idle_since = agenda.now();
  }
  rouse(host);
  review_spinners(&host);
}

void Scheduler::review_spinners(const GuestHost* host) {
  for (const pid_t id : spinners_) {
    Thread& thread = threads_.at(id);
    if (!thread.turn && (host == nullptr || host == &thread.process.host) &&
        has_changed(thread.process, thread.watched))
      wake(thread);
  }
}

// Linux makes a sleeper runnable within the call that wakes it, so one that is asleep now stays so.
void Scheduler::review_sleepers(Wait wait) {
  for (const pid_t id : std::set(sleepers_)) {
    for (auto found = threads_.find(id);
         found != threads_.end() && found->second.wait == wait && !found->second.turn;
         found = threads_.find(id)) {
      const char state = settled_state_of(id);
      int status = 0;
      if (waitpid(id, &status, __WALL | WNOHANG) == id) {
        note(id, status);
      } else if (state == 'S' || state == 't') {
        break;
      } else {
        collect();
        sched_yield();
      }
    }
  }
}

void Scheduler::review_files() {
  std::set<pid_t> ready;
  std::array<epoll_event, 64> events;
  for (int count = 0; (count = epoll_wait(files_.get(), events.data(), events.size(), 0)) > 0;) {
    for (const epoll_event& event : std::span(events).first(count))
      ready.insert(static_cast<pid_t>(event.data.u32));
  }
  for (const pid_t id : ready) wake(threads_.at(id), settings_.program.wake_time);
}

bool Scheduler::is_interrupted(Thread& thread) {
  if (!thread.process.may_have_signal) return false;
  const ThreadStatus status = status_of(thread.id);
  if (status.pending == 0 && thread.process.threads.size() == 1)
    thread.process.may_have_signal = false;
  return ends_call(thread, status);
}

void Scheduler::review_signals(Process& process) {
  process.may_have_signal = false;
  bool has_sleeper = false;
  SignalSet taken = 0;  // by an earlier thread, if it is the process's
  for (Thread* const thread : process.threads) {
    ThreadStatus status = status_of(thread->id);
    const bool is_killed = (status.pending & signal_bit(SIGKILL)) != 0 ||
                           (status.state != 't' && !thread->is_in_kernel());
    if (is_killed) dying_.insert(process.id);
    has_sleeper |= thread->is_in_kernel();
    process.may_have_signal |= status.pending != 0;
    status.pending &= ~(taken & status.shared);
    if (!ends_call(*thread, status)) continue;
    taken |= status.pending & ~status.blocked;
    if (can_be_interrupted(thread->wait)) wake(*thread);
  }
  while (!dying_.empty()) drain(dying_.extract(dying_.begin()).value());
  if (!has_sleeper) return;
  review_sleepers(Wait::Children);
  review_sleepers(Wait::Kernel);
}

void Scheduler::review_signals() {
  std::vector<pid_t> all;
  all.reserve(processes_.size());
  for (const auto& [id, process] : processes_) all.push_back(id);
  for (const pid_t id : all) {
    if (Process* const process = find_process(id)) review_signals(*process);
  }
}

void Scheduler::review_targets(long call, pid_t target) {
  const bool names_process = call == SYS_kill || call == SYS_tkill || call == SYS_tgkill ||
                             call == SYS_rt_sigqueueinfo || call == SYS_rt_tgsigqueueinfo;
  if (call == SYS_pidfd_send_signal || (names_process && target <= 0)) return review_signals();
  if (Process* const process = names_process ? find_process(target) : nullptr)
    review_signals(*process);
}

void Scheduler::look_outside(std::chrono::milliseconds wait) {
  pollfd files{files_.get(), POLLIN, 0};
  poll(&files, 1, static_cast<int>(wait.count()));
  collect();
  review_signals();
  review_sleepers(Wait::Kernel);
  review_files();
}

void Scheduler::kill_all(const GuestHost& host) {
  for (const Thread* const thread : host.threads) dying_.insert(thread->process.id);
  for (const pid_t id : dying_) kill(id, SIGKILL);
  while (!dying_.empty()) drain(dying_.extract(dying_.begin()).value());
  review_sleepers(Wait::Kernel);
  review_files();
}

}  // namespace weft::launch
