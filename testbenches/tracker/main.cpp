#include <fmt/ranges.h>

#include <CLI/CLI.hpp>

#include "coverage.h"
#include "stimulus.h"
#include "weft/tracker/answer_text.h"

namespace weft::testbench {
namespace {

/// Holds the RTL and the C++ reference to the oracle, in every cycle. A failed check throws.
class TrackerBench {
 public:
  explicit TrackerBench(Seed seed) : stimulus_(seed, design_.window, oracles_) {}

  void run_cycle() {
    if (stimulus_.wants_reset()) reset();
    const Transaction transaction = stimulus_.next();
    std::optional<TrackerEvent> event;
    if (transaction.valid) event = predict(transaction);
    coverage.sample(event);
    in_flight_.push(event);
    const std::optional<TrackerAnswer> given = pins_->clock(transaction.valid, transaction.command);
    ++cycle;
    const std::optional<TrackerEvent> due =
        in_flight_.size() == kTrackerLatency ? in_flight_.pop() : std::nullopt;
    if (due && given) return compare("answer", *due, *given);
    if (due) throw std::runtime_error("cycle: an answer is due, and none is valid");
    if (given) throw std::runtime_error("cycle: an answer is valid, and none is due");
  }

 private:
  static void compare(std::string_view check, const TrackerEvent& event, TrackerAnswer given) {
    if (given == event.answer) return;
    const TrackerCommand& command = event.transaction.command;
    throw std::runtime_error(fmt::format("{}: PSN {} of connection {} must get {}, but got {}",
                                         check, command.packet.psn, command.connection,
                                         text_of(event.answer), text_of(given)));
  }

  TrackerEvent predict(const Transaction& transaction) {
    const std::int64_t sequence = transaction.sequence;
    Oracle& oracle = oracles_[transaction.command.connection];
    TrackerEvent event{.transaction = transaction,
                       .distance = sequence - oracle.expected,
                       .early_before = oracle.early.size(),
                       .is_lap_from_mark = oracle.early.contains(sequence - design_.window) ||
                                           oracle.early.contains(sequence + design_.window)};
    event.answer = oracle.answer(transaction, design_.window);
    event.early_after = oracle.early.size();

    PsnTracker& reference = references_[transaction.command.connection];
    TrackedPacket packet = transaction.command.packet;
    packet.window = std::min(packet.window, design_.window);
    if (transaction.command.open) {
      reference = PsnTracker(packet.psn);
    } else {
      compare("reference", event, reference.track(packet));
    }
    return event;
  }

  void reset() {
    coverage.sample_reset(!in_flight_.empty() && in_flight_.back().has_value());
    in_flight_ = {};
    pins_->reset();
  }

  const TrackerDesign& design_ = tracker_design();
  std::unique_ptr<TrackerPins> pins_ = design_.make();
  std::vector<Oracle> oracles_{design_.connections};
  std::vector<PsnTracker> references_ = std::vector<PsnTracker>(design_.connections);
  Stimulus stimulus_;
  Fifo<std::optional<TrackerEvent>> in_flight_;

 public:
  TrackerCoverage coverage{design_.window};
  std::uint64_t cycle = 0;
};

int run(int argc, char** argv) {
  std::uint64_t seed = 1;
  std::uint64_t cycles = 100'000;
  std::uint64_t max_cycles = 2'000'000;
  bool every_bin = false;
  CLI::App app("Verifies the reorder tracker's RTL with constrained-random commands.");
  app.add_option("--seed", seed, "Fixes all the stimulus");
  app.add_option("--cycles", cycles, "The least length of the run");
  app.add_option("--max-cycles", max_cycles, "The run goes on until then while a bin is missed");
  app.add_flag("--bins", every_bin, "Prints the hits of every bin");
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : 2;
  }

  fmt::print("reorder_tracker: window {}, {} connections, seed {}\n", tracker_design().window,
             tracker_design().connections, seed);
  TrackerBench bench(Seed{seed});
  try {
    while (bench.cycle < cycles) bench.run_cycle();
    while (bench.cycle < max_cycles &&
           (bench.cycle % 1000 != 0 || !bench.coverage.missed().empty()))
      bench.run_cycle();
    fmt::print("{}", bench.coverage.report(every_bin));
    if (const std::vector<std::string> missed = bench.coverage.missed(); !missed.empty()) {
      throw std::runtime_error(fmt::format("coverage: {} bins were missed\n    {}", missed.size(),
                                           fmt::join(missed, "\n    ")));
    }
  } catch (const std::runtime_error& failure) {
    std::fflush(stdout);
    fmt::print(stderr, "FAILED {}\n  at cycle {}, with --seed {}\n", failure.what(), bench.cycle,
               seed);
    return 1;
  }
  fmt::print("PASSED {} cycles\n", bench.cycle);
  return 0;
}

}  // namespace
}  // namespace weft::testbench

int main(int argc, char** argv) {
  try {
    return weft::testbench::run(argc, argv);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "error: %s\n", error.what());
    return 2;
  }
}
