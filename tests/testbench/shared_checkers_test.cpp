#include "testbench/program.h"

// Each check of a shared engine, made to fire by a fault of its own kind.
namespace weft::test {
namespace {

enum class SharedFault : std::uint8_t { WrongTree, PausesAll, Late, ReadData, Interrupt };

/// Real RTL, with a fault that shows only once it is shared.
class FaultyWhenShared : public EnginePins {
 public:
  FaultyWhenShared(std::uint32_t children, SharedFault fault)
      : pins_(design_of_sliced().make(children)), fault_(fault) {}

  void reset() override { pins_->reset(); }
  void share() override {
    pins_->share();
    is_shared_ = true;
  }
  bool operand_ready(std::uint32_t child, std::uint32_t tree) const override {
    return pins_->operand_ready(child, tree);
  }
  void drive(std::uint32_t child, const Beat& beat) override { pins_->drive(child, beat); }
  std::optional<Beat> result() const override {
    std::optional<Beat> beat = pins_->result();
    if (beat && has(SharedFault::WrongTree)) beat->tree = (beat->tree + 1) % 3;
    return beat;
  }
  void set_result_ready(bool ready) override { pins_->set_result_ready(ready); }
  void set_pause(std::uint32_t trees) override {
    const std::uint32_t before = std::exchange(pause_, trees);
    pins_->set_pause(has(SharedFault::PausesAll) && trees != 0 ? 7
                     : has(SharedFault::Late)                  ? before
                                                               : trees);
  }
  void set_apb(const Apb& apb) override { pins_->set_apb(apb); }
  std::uint32_t read_data() const override {
    return pins_->read_data() & (has(SharedFault::ReadData) ? ~4U : ~0U);
  }
  bool interrupt() const override { return pins_->interrupt() && !has(SharedFault::Interrupt); }
  bool active() const override { return pins_->active(); }
  void clock_edge() override { pins_->clock_edge(); }

 private:
  bool has(SharedFault fault) const { return is_shared_ && fault_ == fault; }

  std::unique_ptr<EnginePins> pins_;
  SharedFault fault_;
  bool is_shared_ = false;
  std::uint32_t pause_ = 0;
};

void expect_caught_when_shared(SharedFault fault, const std::string& check) {
  RtlDesign design = design_of_sliced();
  design.make = [=](std::uint32_t children) {
    return std::make_unique<FaultyWhenShared>(children, fault);
  };
  const Verdict verdict =
      verdict_on(design, {check == "cycle" ? "--seed=1" : "--no-cycle-check", "--cycles", "20000"});
  expect_verdict(verdict, 1, "FAILED " + check + ":");
  EXPECT_THAT(verdict.out, testing::HasSubstr("shared by 3 trees"));
}

TEST(SharedChecks, AResultOfAnotherTree) {
  expect_caught_when_shared(SharedFault::WrongTree, "unexpected result");
}

TEST(SharedChecks, HeldUp) { expect_caught_when_shared(SharedFault::PausesAll, "held up"); }
TEST(SharedChecks, Cycle) { expect_caught_when_shared(SharedFault::Late, "cycle"); }
TEST(SharedChecks, Register) { expect_caught_when_shared(SharedFault::ReadData, "register"); }
TEST(SharedChecks, Interrupt) { expect_caught_when_shared(SharedFault::Interrupt, "interrupt"); }

}  // namespace
}  // namespace weft::test
