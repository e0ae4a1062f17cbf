#include "weft/launch/launcher.h"

#include <fmt/format.h>
#include <poll.h>

#include <csignal>
#include <cstring>
#include <deque>

#include "weft/cycle/platform.h"
#include "weft/launch/guest.h"
#include "weft/launch/rank_process.h"

namespace weft::launch {
namespace {

using namespace std::chrono_literals;
using WallClock = std::chrono::steady_clock;
using State = Guest::State;

constexpr auto kHeadStart = 1s;
constexpr auto kGraceAfterFailure = 2s;
constexpr auto kIdlePoll = 1ms;
constexpr auto kLookInterval = 40us;
constexpr Time kStep = 2_us;

/// If the next event is this far away, it is a timer and not a packet.
constexpr Time kTimerGap = 20_us;

struct Rank {
  Rank(cycle::Host& host, Time post_time) : guest(host, post_time) {}

  Guest guest;
  File channel;
  std::optional<RankProcess> process;  // while it runs
};

/// Alternates between the programs and the SystemC kernel.
class Launcher {
 public:
  Launcher(cycle::Platform& platform, const LaunchOptions& options, results::Results& outcome)
      : options_(options), outcome_(outcome) {
    for (const std::string& command : options.commands) {
      ranks_.emplace_back(*platform.hosts[ranks_.size()],
                          platform.run.scenario.settings.host.post_time);
      outcome.programs.push_back({command});
    }
  }

  void run() {
    sc_core::sc_start(sc_core::SC_ZERO_TIME);
    for (WallClock::duration wait = 0s; (started_ < ranks_.size() || any_running()) && !gives_up();
         wait = take_turn()) {
      if (started_ < ranks_.size() && is_next_due()) start_next();
      if (listen(wait)) must_look_ = true;
    }
    for (std::size_t index = 0; index < ranks_.size(); ++index) {
      ranks_[index].process.reset();
      ranks_[index].guest.detach();
      ranks_[index].guest.report(outcome_.programs[index]);
    }
    while (sc_core::sc_pending_activity())
      sc_core::sc_start();  // while the guests can take interrupts
  }

 private:
  bool any_running() const {
    return std::ranges::any_of(ranks_, [](const Rank& rank) { return rank.process.has_value(); });
  }
  bool any(State state) const {
    return std::ranges::any_of(ranks_,
                               [state](const Rank& rank) { return rank.guest.state() == state; });
  }
  bool all_in_calls() const {
    return started_ == ranks_.size() && std::ranges::all_of(ranks_, [](const Rank& rank) {
             return !rank.process || rank.guest.is_in_call();
           });
  }

  // Ranks start one after another, so that a server is listening before its client starts.
  bool is_next_due() const {
    if (started_ == 0 || !ranks_[started_ - 1].process ||
        WallClock::now() - last_start_ > kHeadStart)
      return true;
    return ranks_[started_ - 1].guest.state() == State::Asleep &&
           WallClock::now() - last_progress_ > 20ms;
  }

  void start_next() {
    auto [own_end, their_end] = socket_pair();
    ranks_[started_].channel = std::move(own_end);
    ranks_[started_].process.emplace(options_.commands[started_], their_end, library_,
                                     options_.prints_to_errors);
    ++started_;
    last_start_ = WallClock::now();
  }

  /// Returns whether anything came.
  bool listen(WallClock::duration wait) {
    waits_.clear();
    for (const Rank& rank : ranks_) {
      for (const int descriptor : {rank.guest.socket(), rank.channel.get(),
                                   rank.process ? rank.process->end_signal() : -1})
        waits_.push_back({descriptor, POLLIN, 0});
    }
    const timespec timeout{0, wait / 1ns};
    if (ppoll(waits_.data(), waits_.size(), &timeout, nullptr) <= 0) return false;
    for (std::size_t index = 0; index < ranks_.size(); ++index) {
      Rank& rank = ranks_[index];
      const std::uint64_t writes = rank.guest.register_writes();
      if (waits_[3 * index].revents != 0) rank.guest.serve();
      if (waits_[3 * index + 1].revents != 0) admit(rank);
      if (waits_[3 * index + 2].revents != 0) on_end(index);
      if (rank.guest.register_writes() != writes) last_progress_ = WallClock::now();
    }
    return true;
  }

  static void admit(Rank& rank) {
    std::byte mark{};
    File socket;
    if (receive(rank.channel, {&mark, 1}, socket) == 0) rank.channel = File();
    if (socket) rank.guest.attach(std::move(socket));
  }

  void on_end(std::size_t index) {
    Rank& rank = ranks_[index];
    const int status = rank.process.value().exit_status();
    outcome_.programs[index].exit_status = status;
    rank.process.reset();
    rank.guest.detach();
    last_progress_ = WallClock::now();
    if (status == 0) return;
    outcome_.status = results::Status::Failed;
    const bool is_signal = status > 128 && status < 128 + NSIG;
    outcome_.problems.push_back(
        fmt::format("rank {} ended with status {}{}", index, status,
                    is_signal ? fmt::format(" ({})", strsignal(status - 128)) : ""));
  }

  bool gives_up() {
    const auto now = WallClock::now();
    if (!any(State::Computing) && !all_in_calls()) last_other_work_ = now;
    const bool has_failed = outcome_.status == results::Status::Failed;
    const bool is_stalled =
        options_.stall_timeout > 0s &&
        now - std::max(last_progress_, last_other_work_) > options_.stall_timeout && all_in_calls();
    if (has_failed ? now - last_progress_ < kGraceAfterFailure : !is_stalled) return false;
    if (sc_core::sc_pending_activity()) return false;
    if (!has_failed) outcome_.status = results::Status::Stalled;
    for (std::size_t index = 0; index < ranks_.size(); ++index) {
      if (!ranks_[index].process) continue;
      outcome_.problems.push_back(fmt::format(
          "rank {} was ended: {}", index,
          has_failed ? "another had failed, and nothing was in flight"
                     : fmt::format("it polled for {} s with nothing in flight (--timeout)",
                                   options_.stall_timeout.count())));
    }
    return true;
  }

  /// Runs the kernel if the programs allow it, and returns how long to listen next.
  WallClock::duration take_turn() {
    const auto now = WallClock::now();
    if (any(State::Computing) && now - last_look_ < kLookInterval) return kLookInterval;
    if (std::exchange(must_look_, false) || any(State::Computing) || now - last_look_ > kIdlePoll) {
      for (Rank& rank : ranks_) rank.guest.look();
      last_look_ = now;
    }
    if (any(State::Computing)) return kLookInterval;

    const Time end = next_stop(now);
    if (end == kNever) {
      if (now - last_answer_ < kIdlePoll) return kIdlePoll;
      for (Rank& rank : ranks_) rank.guest.answer_poll();
    } else {
      if (end > kernel_.now()) sc_core::sc_start(kernel_.delay_until(end));
      for (Rank& rank : ranks_) rank.guest.catch_up();
      last_progress_ = now;
    }
    last_look_ = any(State::Computing) ? WallClock::now() : last_look_;
    last_answer_ = now;
    return 0s;
  }

  /// kNever if simulated time should stand still.
  Time next_stop(WallClock::time_point now) const {
    Time wake = kNever;
    for (const Rank& rank : ranks_) wake = std::min(wake, rank.guest.wakes_at());
    if (any(State::Posting)) return wake;
    if (!sc_core::sc_pending_activity()) return kNever;
    const Time event = kernel_.instant(sc_core::sc_time_to_pending_activity());
    if (event - kernel_.now() < kTimerGap || all_in_calls()) return std::min(wake, event + kStep);
    // A timeout must not expire sooner than it would beside a real program that is busy elsewhere.
    return now - last_progress_ >=
                   std::chrono::duration_cast<WallClock::duration>(event - kernel_.now())
               ? event + 1_ps
               : kNever;
  }

  const LaunchOptions& options_;
  results::Results& outcome_;
  KernelClock kernel_;
  File library_ = verbs_library();
  std::deque<Rank> ranks_;
  std::size_t started_ = 0;
  std::vector<pollfd> waits_;
  bool must_look_ = false;
  WallClock::time_point last_start_;
  WallClock::time_point last_look_;
  WallClock::time_point last_answer_;
  WallClock::time_point last_progress_ = WallClock::now();
  WallClock::time_point last_other_work_;
};

}  // namespace

results::Results run_programs(const plan::Scenario& scenario, const LaunchOptions& launch,
                              runtime::RunOptions options) {
  results::Results outcome;
  options.run_programs = [&](cycle::Platform& platform) {
    Launcher(platform, launch, outcome).run();
  };
  results::Results results = cycle::simulate(scenario, options);
  results.programs = std::move(outcome.programs);
  results.status = std::max(results.status, outcome.status);
  results.problems.insert(results.problems.begin(), outcome.problems.begin(),
                          outcome.problems.end());
  return results;
}

}  // namespace weft::launch
