#include <gmock/gmock.h>

#include "reduce/engine_bench.h"
#include "weft/cosim/lockstep_engine.h"

namespace weft::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

enum class Fault : std::uint8_t { None, Bit, Header, Late, Hang, Premature, Status, Unmarked };

/// The built-in RTL, with something wrong at its result port.
class FaultyPins : public EnginePins {
 public:
  FaultyPins(std::uint32_t children, Fault fault)
      : pins_(built_in_design().make(children)), fault_(fault) {
    pins_->set_result_ready(fault != Fault::Late);
  }

  void reset() override { pins_->reset(); }
  bool operand_ready(std::uint32_t child, std::uint32_t tree) const override {
    return pins_->operand_ready(child, tree);
  }
  void set_result_ready(bool ready) override { pins_->set_result_ready(ready); }
  bool active() const override { return true; }

  void drive(std::uint32_t child, const Beat& beat) override {
    pins_->drive(child, beat);
    if (fault_ == Fault::Premature && child == 0) pins_->drive(1, beat);
  }

  std::optional<Beat> result() const override {
    std::optional<Beat> beat = pins_->result();
    if (!beat || fault_ == Fault::Hang || (fault_ == Fault::Late && !held_)) return std::nullopt;
    data_.assign(beat->data, beat->data + beat->bytes);
    if (fault_ == Fault::Bit && held_) data_[5] ^= 1;
    if (fault_ == Fault::Header) beat->header ^= 1;
    if (fault_ == Fault::Status) beat->status ^= 4;
    if (fault_ == Fault::Unmarked) beat->header &= ~BeatHeader::kError;
    beat->data = data_.data();
    return beat;
  }

  void clock_edge() override {
    held_ = held_ || pins_->result().has_value();
    pins_->clock_edge();
    if (held_) pins_->set_result_ready(true);
  }

 private:
  std::unique_ptr<EnginePins> pins_;
  Fault fault_;
  bool held_ = false;  // the first beat of the result has been on the port
  mutable std::vector<std::uint8_t> data_;
};

class Lockstep : public testing::Test {
 protected:
  /// Two children each send two beats of uint16, of 0101 and of 0202, the second 100 cycles later.
  void run(Fault fault, Compare compare = Compare::Cycle) {
    design.make = [=](std::uint32_t children) {
      return std::make_unique<FaultyPins>(children, fault);
    };
    const RtlOptions options{.design = &design,
                             .on_fault = [this](const auto& cause) { reports.push_back(cause); }};
    EngineBench bench("bench",
                      [&](auto&&... common) {
                        return std::make_unique<LockstepEngine>(common..., options, compare);
                      },
                      {kGigahertz, design.width, design.depth, 2, 2});
    for (const std::uint32_t child : {0, 1}) {
      const std::vector<std::uint8_t> bytes(2 * design.width, std::uint8_t(child + 1));
      bench.offer_at(child * 100_ns, {.child = child,
                                      .reduction = {DataType::Uint16, ReduceOp::Sum},
                                      .bytes = 2 * design.width,
                                      .data = payload_of(bytes),
                                      .error = fault == Fault::Unmarked});
    }
    sc_core::sc_start();
    result_picos = bench.result_picos;
  }

  void expect_report(const std::string& text) {
    EXPECT_THAT(reports, ElementsAre(HasSubstr(text)));
    EXPECT_THAT(result_picos, ElementsAre());
  }

  RtlDesign design = built_in_design();
  const std::int64_t last_cycle = 101 + 2 + design.depth + 2 + 1;
  const std::string last = std::to_string(last_cycle);
  std::vector<std::string> reports;
  std::vector<std::int64_t> result_picos;
};

TEST_F(Lockstep, PassesOnAResultThatAgrees) {
  run(Fault::None);
  EXPECT_THAT(reports, ElementsAre());
  EXPECT_THAT(result_picos, ElementsAre(last_cycle * 1000));
}

TEST_F(Lockstep, PlacesAWrongBit) {
  run(Fault::Bit);
  expect_report("at cycle " + last + " (" + last +
                "000 ps), slot 0 (segment 0), beat 1, lane 2: uint16 sum of 0101 0202 is 0303 in "
                "the model, 0203 in the RTL");
}

TEST_F(Lockstep, GivesBothCyclesOfALateResult) {
  run(Fault::Late);
  expect_report("ends at cycle " + last + ", the RTL's at cycle " + std::to_string(last_cycle + 1));
}

TEST_F(Lockstep, EndsWhenTheRtlHangs) {
  run(Fault::Hang);
  expect_report("segment 0 has every operand, and no result comes");
}

TEST_F(Lockstep, ByTransactionTakesALateResultWhenItComes) {
  run(Fault::Late, Compare::Transaction);
  EXPECT_THAT(reports, ElementsAre());
  EXPECT_THAT(result_picos, ElementsAre((last_cycle + 1) * 1000));
}

TEST_F(Lockstep, ByTransactionFindsAWrongBit) {
  run(Fault::Bit, Compare::Transaction);
  expect_report("beat 1, lane 2: uint16 sum of 0101 0202 is 0303 in the model, 0203 in the RTL");
}

TEST_F(Lockstep, ByTransactionEndsWhenTheRtlHangs) {
  run(Fault::Hang, Compare::Transaction);
  expect_report("no result comes");
}

TEST_F(Lockstep, ReportsAWrongFlag) {
  run(Fault::Status);
  expect_report("the status is 00000 in the model, 00100 in the RTL");
}

TEST_F(Lockstep, ReportsALostOperandThatLeavesAsData) {
  run(Fault::Unmarked);
  expect_report("gave segment 0 as data");
}

TEST_F(Lockstep, ReportsAWrongHeader) {
  run(Fault::Header);
  expect_report("the RTL gave header");
}

TEST_F(Lockstep, ReportsAResultThatDidNotWaitForAChild) {
  run(Fault::Premature);
  expect_report("before it had every operand");
}

}  // namespace
}  // namespace weft::test
