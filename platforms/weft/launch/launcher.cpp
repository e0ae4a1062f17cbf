#include "weft/launch/launcher.h"

#include <fmt/format.h>

#include <cstring>

#include "weft/core/quantity.h"
#include "weft/cycle/measure/measure.h"
#include "weft/input/input_error.h"
#include "weft/launch/open_mpi.h"
#include "weft/launch/sandbox/host_files.h"
#include "weft/launch/system.h"

namespace weft::launch {
namespace {

using namespace std::chrono_literals;
using WallClock = std::chrono::steady_clock;
using Start = LaunchOptions::Start;
using results::Status;

constexpr Time kHeadStart = 1000_ms;

/// Long enough for a dead rank's peers to run out of retries, and say so.
constexpr Time kGraceAfterFailure = 1000_ms;

constexpr auto kLookInterval = 200ms;
constexpr int kTimeoutsOfComputing = 6;

/// Whether a thread has done all that it can before the next rank starts.
bool is_ready(const Thread* thread, bool has_open_nic) {
  switch (thread->wait) {
    case Thread::Wait::None:
    case Thread::Wait::Nic:
      return false;
    case Thread::Wait::Sleep:
      return !thread->turn || has_open_nic;
    case Thread::Wait::Poll:
      return thread->time - thread->idle_since > 1_ms;
    default:
      return !thread->turn || thread->turn->first == thread->deadline;
  }
}

std::string activity_of(const GuestHost& host) {
  const auto any = [&](Thread::Wait wait) {
    return std::ranges::count(host.threads, wait, &Thread::wait) > 0;
  };
  return any(Thread::Wait::Poll)    ? "polling a completion queue"
         : any(Thread::Wait::Spin)  ? "spinning on memory"
         : any(Thread::Wait::None)  ? "running"
         : any(Thread::Wait::Sleep) ? "asleep"
         : any(Thread::Wait::Files) ? "waiting for a socket, a pipe or an event"
                                    : "blocked";
}

std::string ending_of(int status) {
  const bool is_signal = status > 128 && status < 128 + NSIG;
  return fmt::format("ended with status {}{}", status,
                     is_signal ? fmt::format(" ({})", strsignal(status - 128)) : "");
}

/// Starts the ranks, and decides when the run is over.
class Launcher {
 public:
  Launcher(cycle::Platform& platform, const LaunchOptions& options, results::Results& outcome)
      : platform_(platform),
        options_(options),
        outcome_(outcome),
        system_(
            platform, ranks(), kTimeoutsOfComputing * options.timeout,
            {std::bind_front(&Launcher::on_exec, this), std::bind_front(&Launcher::on_end, this)}),
        processes_(ranks()) {
    for (std::uint32_t rank = 0; rank < ranks(); ++rank) {
      outcome.programs.push_back({options.ranks[rank].text});
      HostFiles files = files_of(platform, rank, ranks());
      if (is_mpi())
        open_mpi::add_files(files, options.ranks[rank].words,
                            !platform.run.scenario.program_groups.empty());
      system_.host(rank).clock = namespaces_.emplace_back(guest_name(rank), files).clock();
    }
  }

  void run() {
    try {
      if (is_mpi()) mpirun_ = start_on(0, {open_mpi::mpirun_words(ranks())});
      for (std::uint32_t steps = 0; !is_over_ && !platform_.failure(); ++steps) {
        is_mpi() ? start_daemons() : start_due_ranks();
        const bool is_idle = !system_.agenda.step();
        if (system_.refusal) {
          stop(Status::Failed,
               fmt::format("rank {} was ended: it used {}, which cannot be given simulated time",
                           system_.refusal->first, system_.refusal->second));
        }
        if (is_idle || (steps % 64 == 0 && WallClock::now() > next_look_))
          look_at_wall_clock(is_idle);
      }
    } catch (const Hang& hang) {
      stop(Status::Stalled,
           fmt::format(
               "rank {} was ended: it computed for {} s without a call ({} times --timeout)",
               hang.host, (kTimeoutsOfComputing * options_.timeout).count(), kTimeoutsOfComputing));
    }
    is_over_ = true;
    for (std::uint32_t rank = 0; rank < ranks(); ++rank)
      system_.scheduler.kill_all(system_.host(rank));
    if (outcome_.status == Status::Complete) check_loopback();
    system_.timelines.report(outcome_.programs);
  }

 private:
  std::uint32_t ranks() const { return static_cast<std::uint32_t>(options_.ranks.size()); }
  bool is_mpi() const { return options_.start == Start::Mpirun; }
  Time now() const { return system_.agenda.now(); }

  pid_t start_on(std::uint32_t host, Command command) {
    const auto users = [](const char* name) {
      return std::getenv(name) != nullptr ? std::getenv(name) : "";
    };
    command.prints_to_errors = options_.prints_to_errors;
    command.environment["WEFT_RANKS"] = std::to_string(ranks());
    command.environment["LD_PRELOAD"] = fmt::format("{} {}", users("LD_PRELOAD"), kVerbsLibrary);
    // AddressSanitizer wants to be loaded first, and its check for leaks needs ptrace.
    command.environment["ASAN_OPTIONS"] =
        fmt::format("{}:verify_asan_link_order=0:detect_leaks=0", users("ASAN_OPTIONS"));
    if (is_mpi()) open_mpi::add_environment(command);
    auto [child, release] = namespaces_[host].start(command);
    const pid_t id = child;
    if (!is_mpi()) processes_[host] = id;
    system_.scheduler.adopt(id, system_.host(host), std::move(release));
    return id;
  }

  bool is_rank_ready(std::uint32_t rank) {
    return std::ranges::all_of(system_.host(rank).threads, [&](const Thread* thread) {
      return is_ready(thread, system_.has_open_nic(rank));
    });
  }

  // One after another, so that a server is listening before its client starts.
  void start_due_ranks() {
    while (started_ < ranks()) {
      if (started_ > 0 && now() < head_start_ends_ && !is_rank_ready(started_ - 1)) return;
      if (started_ == 0 || options_.start == Start::OneByOne) {
        head_start_ends_ = now() + kHeadStart;
        system_.agenda.at(head_start_ends_, [] {});
      }
      const std::uint32_t rank = started_++;
      outcome_.programs[rank].start = now();
      start_on(rank, {options_.ranks[rank].words, {{"WEFT_RANK", std::to_string(rank)}}});
    }
  }

  void start_daemons() {
    if (!std::exchange(may_have_requests_, false)) return;
    char block[4096];
    for (ssize_t length = 0;
         (length = read(namespaces_[0].requests().get(), block, sizeof block)) > 0;)
      requests_.append(block, length);
    while (const auto request = open_mpi::take_request(requests_)) {
      for (std::uint32_t host = 0; host < ranks(); ++host) {
        if (request->first == guest_name(host))
          start_on(host, {{"/bin/sh", "-c", request->second}});
      }
    }
  }

  // Under mpirun, a rank is the first program on its host to be told its number.
  void on_exec(const Process& process) {
    results::Program& program = outcome_.programs[process.host.index];
    if (program.start ||
        read_proc_file(process.id, "environ").find("OMPI_COMM_WORLD_RANK=") == std::string::npos)
      return;
    program.start = now();
    processes_[process.host.index] = process.id;
  }

  void on_end(const Process& process, int status) {
    const std::uint32_t rank = process.host.index;
    may_have_requests_ = true;
    if (is_over_) return;
    if (process.id == mpirun_) {
      if (status != 0 && outcome_.status == Status::Complete) fail("mpirun " + ending_of(status));
      is_over_ = true;
    }
    if (process.id != processes_[rank]) return;
    processes_[rank] = 0;
    outcome_.programs[rank].end = now();
    const bool is_ended_by_mpirun = is_mpi() && outcome_.status != Status::Complete && status > 128;
    if (!is_ended_by_mpirun) outcome_.programs[rank].exit_status = status;
    if (status != 0 && !is_ended_by_mpirun)
      fail(fmt::format("rank {} {}", rank, ending_of(status)));
    if (is_mpi()) return;
    system_.agenda.at(now(), [this, rank] { system_.scheduler.kill_all(system_.host(rank)); });
    is_over_ = ++ended_ == ranks();
  }

  void fail(std::string problem) {
    outcome_.problems.push_back(std::move(problem));
    if (std::exchange(outcome_.status, Status::Failed) == Status::Failed) return;
    failed_at_ = WallClock::now();
    system_.agenda.at(now() + kGraceAfterFailure, [this] { end_ranks("another had failed"); });
  }

  void stop(Status status, std::string problem) {
    outcome_.status = std::max(outcome_.status, status);
    outcome_.problems.push_back(std::move(problem));
    is_over_ = true;
  }

  void end_ranks(std::string_view cause) {
    for (std::uint32_t rank = 0; rank < ranks(); ++rank) {
      if (processes_[rank] != 0)
        outcome_.problems.push_back(fmt::format("rank {} was ended while {}: {}", rank,
                                                activity_of(system_.host(rank)), cause));
    }
    is_over_ = true;
  }

  // Nothing here changes a run that goes well.
  void look_at_wall_clock(bool is_idle) {
    system_.scheduler.look_outside(is_idle ? 20ms : 0ms);
    const WallClock::time_point wall = WallClock::now();
    next_look_ = wall + std::max<WallClock::duration>(kLookInterval, ranks() * 10ms);
    if (const std::uint64_t progress = system_.progress() + ended_; progress != progress_.count)
      progress_ = {progress, wall, now()};
    check_loopback();
    const std::chrono::seconds timeout = options_.timeout;
    if (is_over_ || timeout == 0s) return;
    if (failed_at_ && wall - *failed_at_ > timeout) return end_ranks("another had failed");
    if (wall - progress_.wall < timeout || (!is_idle && now() - progress_.simulated < timeout))
      return;
    const std::string cause = fmt::format(
        "no rank had printed anything or moved any data for {} s (--timeout)", timeout.count());
    outcome_.status = std::max(outcome_.status, Status::Stalled);
    end_ranks(cause);
    if (outcome_.problems.empty()) outcome_.problems.push_back("mpirun was ended: " + cause);
  }

  // The loopback is for setting up. Its speed is that of no network, so figures measured on it are
  // wrong.
  void check_loopback() {
    std::uint64_t allowed = ranks() * 4_MiB + cycle::totals_so_far(platform_).delivered_bytes / 100;
    if (const std::uint64_t bytes = loopback_bytes(); bytes > allowed) {
      stop(Status::Failed,
           fmt::format(
               "the ranks sent {} through the loopback, which is not simulated, so their figures "
               "are not the fabric's",
               readable_size(bytes)));
    }
  }

  cycle::Platform& platform_;
  const LaunchOptions& options_;
  results::Results& outcome_;
  std::deque<HostNamespaces> namespaces_;
  System system_;
  std::vector<pid_t> processes_;  // of the ranks that are running
  std::uint32_t started_ = 0;
  std::uint32_t ended_ = 0;
  Time head_start_ends_{0};
  pid_t mpirun_ = 0;
  std::string requests_;
  bool may_have_requests_ = false;
  bool is_over_ = false;

  WallClock::time_point next_look_ = WallClock::now() + kLookInterval;
  std::optional<WallClock::time_point> failed_at_;
  struct {
    std::uint64_t count = 0;
    WallClock::time_point wall = WallClock::now();
    Time simulated{0};
  } progress_;
};

void warn_of_missed_background(const plan::Scenario& scenario, cycle::Platform& platform,
                               results::Results& outcome) {
  Time first_post = kNever, finish{0};
  for (const results::Program& program : outcome.programs)
    first_post = std::min(first_post, program.first_post.value_or(kNever));
  for (cycle::Host* const host : platform.own_hosts)
    finish = std::max(finish, host->runner().finished() ? host->runner().last_finish() : kNever);
  if (!scenario.has_workload || first_post == kNever || finish > first_post) return;
  outcome.caveats.push_back(
      fmt::format("the workload had finished at {}, and the programs first sent at {}; start it "
                  "later, or make it longer",
                  readable_time(finish), readable_time(first_post)));
}

}  // namespace

results::Results run_programs(const plan::Scenario& scenario, const LaunchOptions& launch,
                              runtime::RunOptions options) {
  if (launch.start == Start::Mpirun && !scenario.program_groups.empty() &&
      !open_mpi::has_profiling_library())
    throw InputError({"--sharp"},
                     "this build has no MPI profiling library; configure it with -DWEFT_MPI=ON");
  results::Results outcome;
  options.run_programs = [&](cycle::Platform& platform) {
    for (std::size_t host = 0; host < launch.ranks.size(); ++host)
      platform.hosts[host]->stay_in_step();
    Launcher(platform, launch, outcome).run();
    warn_of_missed_background(scenario, platform, outcome);
  };
  results::Results results = cycle::simulate(scenario, options);
  results.programs = std::move(outcome.programs);
  results.status = std::max(results.status, outcome.status);
  results.problems.insert(results.problems.begin(), outcome.problems.begin(),
                          outcome.problems.end());
  results.caveats.insert(results.caveats.end(), outcome.caveats.begin(), outcome.caveats.end());
  return results;
}

}  // namespace weft::launch
