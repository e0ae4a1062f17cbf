#include <gmock/gmock.h>

#include "weft/cycle/simulate.h"
#include "weft/tracker/tracker_pins.h"

namespace weft::cycle {
namespace {

using testing::ContainsRegex;
using testing::ElementsAre;
using Answer = std::optional<TrackerAnswer>;

/// The RTL, with a fault on its outputs.
struct FaultyTracker final : TrackerPins {
  Answer clock(bool valid, const TrackerCommand& command) override {
    return fault(rtl->clock(valid, command));
  }
  void reset() override { rtl->reset(); }

  std::unique_ptr<TrackerPins> rtl;
  std::function<Answer(Answer)> fault;
};

void plant(const std::function<Answer(Answer)>& fault) {
  tracker_design().make = [fault, make = tracker_design().make] {
    auto pins = std::make_unique<FaultyTracker>();
    pins->rtl = make();
    pins->fault = fault;
    return pins;
  };
}

void plant_at(std::uint32_t expected, void (*change)(TrackerAnswer&)) {
  plant([=](Answer answer) {
    if (answer && answer->expected == expected) change(*answer);
    return answer;
  });
}

/// By default, PSNs 0 to 15 go from host 0 to host 2.
results::Results run_tracker(
    const std::string& tracker,
    const std::string& workload = "{kind: flows, flows: [{src: 0, dst: 2, size: 64KiB}]}") {
  return simulate(plan::resolve(scenario::Document(TextFile(
                      "s.yaml", "weft: 1\ntopology: {kind: star, hosts: 3}\nnic: {tracker: " +
                                    tracker + "}\nworkload: " + workload))),
                  {});
}

TEST(Tracker, LockstepNamesTheHostTheConnectionThePsnAndTheCycle) {
  plant_at(6, [](TrackerAnswer& answer) { answer.acknowledge = true; });
  const results::Results results = run_tracker("lockstep");
  EXPECT_EQ(results.status, results::Status::Failed);
  EXPECT_THAT(results.problems, ElementsAre(ContainsRegex(
                                    "host 2, NIC 0, failed on connection [0-9]+ from host 0: at "
                                    "cycle [0-9]+, for PSN 5, .*acknowledge 1.*acknowledge 0")));
}

TEST(Tracker, LockstepComparesTheLastAnswerToo) {
  plant_at(16, [](TrackerAnswer& answer) { ++answer.completions; });
  EXPECT_THAT(run_tracker("lockstep").problems, ElementsAre(ContainsRegex("for PSN 15,")));
}

TEST(Tracker, AnAnswerThatIsACycleLateFailsTheRun) {
  plant([held = Answer()](Answer answer) mutable { return std::exchange(held, answer); });
  EXPECT_THAT(run_tracker("lockstep").problems, ElementsAre(ContainsRegex("gave no answer")));
}

TEST(Tracker, AnAnswerThatIsNotDueFailsTheRun) {
  plant([](Answer answer) { return answer.value_or(TrackerAnswer{}); });
  EXPECT_THAT(run_tracker("rtl").problems, ElementsAre(ContainsRegex("is due at cycle")));
}

TEST(Tracker, AnImpossibleAdvanceFailsTheRun) {
  plant_at(6, [](TrackerAnswer& answer) { ++answer.advance; });
  EXPECT_THAT(run_tracker("rtl").problems, ElementsAre(ContainsRegex("cumulative PSN of 5")));
}

TEST(Tracker, TheRtlsVerdictsDriveTheNic) {
  plant_at(6, [](TrackerAnswer& answer) { answer.verdict = PsnVerdict::Duplicate; });
  EXPECT_NE(run_tracker("rtl").status, results::Status::Complete);
}

TEST(Tracker, TheRtlsCompletionsDriveTheNic) {
  plant([](Answer answer) {
    if (answer) answer->completions = 0;
    return answer;
  });
  EXPECT_EQ(run_tracker("rtl", "{kind: allreduce, size: 48KiB, library: none}").status,
            results::Status::Stalled);
}

TEST(Tracker, AConnectionTooManyFailsTheRunWithTheRemedy) {
  tracker_design().connections = 1;
  EXPECT_THAT(run_tracker("rtl", "{kind: alltoall, size: 48KiB, library: none}").problems,
              ElementsAre(ContainsRegex("all are in use.*WEFT_TRACKER_CONNECTIONS")));
}

}  // namespace
}  // namespace weft::cycle
