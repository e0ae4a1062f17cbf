#include <sstream>

#include "benches/refusal.h"
#include "testbench/faulty_pins.h"
#include "weft/testbench/header_fields.h"
#include "weft/testbench/scoreboard.h"

// Each check, made to fire by a fault of its own kind.
namespace weft::test {
namespace {

using namespace testbench;
using testing::HasSubstr;

/// Without the model of the pins, as for a user's design, since that would see most faults first.
void expect_caught_by(const std::string& check, const Fault& fault) {
  expect_verdict(verdict_on(design_with(fault), {"--no-cycle-check"}), 1, "FAILED " + check + ":");
}

Fault on_results(const std::function<void(PortBeat&)>& alter) {
  return {[alter](Outputs& out, auto&) {
    if (out.result) alter(*out.result);
  }};
}

TEST(Checks, PassWithoutAFault) {
  const Verdict verdict = verdict_on(design_with({}), {"--cycles", "1"});
  EXPECT_EQ(verdict.status, 0) << verdict.errors;
  EXPECT_THAT(verdict.out, HasSubstr("each as the C++ model predicts"));
}

TEST(Checks, Data) {
  expect_caught_by("data", on_results([](PortBeat& beat) { beat.data[0] ^= 1; }));
}

TEST(Checks, Padding) {
  expect_caught_by("padding", on_results([](PortBeat& beat) {
                     if (kBytesField.of(beat.header) < beat.data.size()) beat.data.back() = 1;
                   }));
}

TEST(Checks, EachFieldOfTheHeader) {
  for (const HeaderField& field : kHeaderFields) {
    const Fault fault = on_results([&](PortBeat& beat) { beat.header ^= 1U << field.low_bit; });
    expect_verdict(verdict_on(design_with(fault)), 1, "FAILED header: " + std::string(field.name));
  }
}

TEST(Checks, AnErrorThatIsNotFlagged) {
  expect_caught_by("header", on_results([](PortBeat& beat) {
                     if (fault_in(beat.header, 16) == HeaderFault::SplitElement) {
                       beat.header &= ~kErrorField.mask();
                     }
                   }));
}

TEST(Checks, EachBitOfTheStatus) {
  for (int bit = 0; bit < 5; ++bit)
    expect_caught_by("status",
                     on_results([=](PortBeat& beat) { beat.status &= std::uint8_t(~(1 << bit)); }));
}

TEST(Checks, UnexpectedResult) {
  expect_caught_by("unexpected result", {[](Outputs& out, const PinHistory& history) {
                     out.active = true;
                     if (history.edges == 1) out.result = {0, Bytes(16)};
                   }});
}

TEST(Checks, ValidHeld) {
  expect_caught_by("valid held", {[](Outputs& out, const PinHistory& history) {
                     if (history.result_stalled) out.result.reset();
                   }});
}

TEST(Checks, BeatHeld) {
  expect_caught_by("beat held", {[](Outputs& out, const PinHistory& history) {
                     if (history.result_stalled) out.result->data[0] ^= 1;
                   }});
}

TEST(Checks, RegisteredOutputs) {
  expect_caught_by("registered outputs", {[](Outputs& out, const PinHistory& history) {
                     if (history.driven) out.operand_ready[0] = false;
                   }});
}

TEST(Checks, Reset) {
  expect_caught_by("reset", {[](Outputs& out, const PinHistory& history) {
                     if (history.edges == 0) out.result = {0, Bytes(16)};
                   }});
  EXPECT_EQ(verdict_on(design_with({.ignores_reset = true}), {"--no-cycle-check"}).status, 1);
}

TEST(Checks, Inactive) {
  expect_caught_by("inactive", {[](Outputs& out, const PinHistory& history) {
                     if (history.edges % 50 == 49) out.active = false;
                   }});
}

TEST(Checks, Settles) {
  expect_caught_by("settles", {[](Outputs& out, auto&) { out.active = true; }});
}

TEST(Checks, ResultDue) {
  expect_caught_by("result due", {[](Outputs& out, auto&) { out.result.reset(); }});
}

TEST(Checks, ReadyDue) {
  expect_caught_by("ready due", {[](Outputs& out, auto&) { out.operand_ready[1] = false; }});
}

TEST(Checks, Leftovers) {
  Scoreboard scoreboard({.children = 2, .width = 8});
  const PortBeat beat{0, Bytes(8)};
  scoreboard.observe({{.operands = {nullptr, &beat}}, {.operand_ready = {true, true}}}, 0);
  EXPECT_THAT(refusal<CheckFailure>([&] { scoreboard.expect_no_leftovers(); }),
              HasSubstr("1 beats of child 1"));
}

TEST(Checks, CycleOfAResultUnlessSwitchedOff) {
  RtlDesign design = design_of_sliced();
  design.depth += 1;
  expect_verdict(verdict_on(design), 1, "FAILED cycle: result_valid_o is 1");
  EXPECT_EQ(verdict_on(design, {"--no-cycle-check", "--cycles", "1"}).status, 0);
}

TEST(Checks, CycleOfReady) {
  RtlDesign design = design_of_sliced();
  design.slots += 1;
  expect_verdict(verdict_on(design), 1, "FAILED cycle: operand_ready_o[");
}

TEST(Checks, AMissedBin) {
  const Verdict verdict = verdict_on(design_of_sliced(), {"--cycles", "5", "--max-cycles", "5"});
  expect_verdict(verdict, 1, "FAILED coverage:");
  EXPECT_THAT(verdict.errors, HasSubstr("reset: buffer full"));
}

TEST(TestbenchProgram, AFailureGivesTheCommandThatRepeatsIt) {
  const RtlDesign design = design_with(on_results([](PortBeat& beat) {
    if (kTagField.of(beat.header) == 77) beat.data[0] ^= 1;
  }));
  const Verdict first = verdict_on(design, {"--seed", "12", "--patience", "99"});
  ASSERT_THAT(first.errors, testing::ContainsRegex("at cycle [0-9]+ with 3 children, seed 12"));

  const std::string lead = "reproduce: bench";
  std::istringstream command(first.errors.substr(first.errors.find(lead) + lead.size()));
  EXPECT_EQ(verdict_on(design, {std::istream_iterator<std::string>(command), {}}).errors,
            first.errors);
  EXPECT_NE(verdict_on(design, {"--seed", "13"}).errors.substr(0, 100),
            first.errors.substr(0, 100));
}

TEST(TestbenchProgram, RefusesBadUsage) {
  const RtlDesign design = design_of_sliced();
  expect_verdict(verdict_on(design, {"--children", "5"}), 2, "no fan-in of 5");
  expect_verdict(verdict_on(design, {"--children", "0"}), 2, "from 1 to 4096");
  expect_verdict(verdict_on(design, {"--cycles", "-1"}), 2, "not a whole number");
  expect_verdict(verdict_on(design, {"--replay", "absent.txt"}), 2, "absent.txt");
  expect_verdict(verdict_on(design, {"--sead", "1"}), 2, "--sead");
}

}  // namespace
}  // namespace weft::test
