#include <fmt/format.h>

#include "cosim/either_engine.h"
#include "cosim/rtl_limits.h"

namespace weft::test {
namespace {

/// The operands of one segment, by child.
struct Job {
  Reduction reduction;
  std::vector<Bytes> operands;
};

/// Plays jobs into an engine as fast as its slots allow, less seeded gaps of up to `longest_gap`.
class Player {
 public:
  Player(const EngineFactory& make, const EngineConfig& config, const std::vector<Job>& jobs,
         Time longest_gap, bool with_data = true)
      : bench(sc_core::sc_gen_unique_name("bench"), make, config),
        jobs_(jobs),
        longest_gap_(longest_gap),
        with_data_(with_data),
        last_offer_(config.children) {
    bench.on_result = [this] { open_next_slot(); };
    for (std::uint32_t slot = 0; slot < config.slots; ++slot) open_next_slot();
  }

  EngineBench bench;

 private:
  void open_next_slot() {
    if (next_ == jobs_.size()) return;
    const Job& job = jobs_[next_];
    for (std::uint32_t child = 0; child < job.operands.size(); ++child) {
      const Bytes& data = job.operands[child];
      const Segment operand = {next_, child, job.reduction, std::uint32_t(data.size()),
                               with_data_ ? payload_of(data) : Payload{}};
      last_offer_[child] = std::max(last_offer_[child], bench.domain.now()) + gap();
      const Time annotated = last_offer_[child] + gap();
      bench.at(last_offer_[child], [this, operand, annotated] { bench.offer(operand, annotated); });
    }
    ++next_;
  }

  Time gap() { return Time(random_.chance(0.3) ? random_.below(longest_gap_.count() + 1) : 0); }

  const std::vector<Job>& jobs_;
  Time longest_gap_;
  bool with_data_;
  std::vector<Time> last_offer_;
  RandomStream random_{Seed{7}};
  std::uint64_t next_ = 0;
};

/// The same jobs on both engines, and on the RTL without data.
class Comparison {
 public:
  Comparison(std::vector<Job> jobs, std::uint32_t slots, Time longest_gap)
      : jobs_(std::move(jobs)),
        config_{.width = rtl_engine_limits().width,
                .depth = rtl_engine_limits().depth,
                .slots = std::min(slots, rtl_engine_limits().slots),
                .children = std::uint32_t(jobs_.front().operands.size())},
        model_(make_engine<ModelEngine>, config_, jobs_, longest_gap),
        rtl_(make_engine<RtlEngine>, config_, jobs_, longest_gap),
        rtl_without_data_(make_engine<RtlEngine>, config_, jobs_, longest_gap, false) {}

  void check() const {
    ASSERT_EQ(model_.bench.results.size(), jobs_.size());
    ASSERT_EQ(rtl_.bench.result_picos, model_.bench.result_picos);
    ASSERT_EQ(rtl_without_data_.bench.result_picos, model_.bench.result_picos);
    for (std::size_t sequence = 0; sequence < jobs_.size(); ++sequence) {
      check_result(model_.bench.results[sequence], sequence);
      check_result(rtl_.bench.results[sequence], sequence);
      EXPECT_FALSE(rtl_without_data_.bench.results[sequence].data);
      if (testing::Test::HasFailure()) return;
    }
  }

 private:
  void check_result(const Segment& result, std::size_t sequence) const {
    const Job& job = jobs_[sequence];
    const DataType type = job.reduction.type;
    ASSERT_EQ(result.sequence, sequence);
    ASSERT_EQ(result.reduction, job.reduction);
    ASSERT_EQ(result.bytes, job.operands.front().size());
    ASSERT_EQ(unpack(type, result.data.bytes()), unpack(type, reduced(job.reduction, job.operands)))
        << fmt::format("{} {} of {} children", name_of(type), name_of(job.reduction.op),
                       config_.children);
  }

  std::vector<Job> jobs_;
  EngineConfig config_;
  Player model_;
  Player rtl_;
  Player rtl_without_data_;
};

class Equivalence : public testing::Test {
 protected:
  void compare(std::vector<Job> jobs, std::uint32_t slots, Time longest_gap) {
    comparisons_.push_back(std::make_unique<Comparison>(std::move(jobs), slots, longest_gap));
  }

  void run() {
    sc_core::sc_start();
    for (const auto& comparison : comparisons_) comparison->check();
    comparisons_.clear();
    EXPECT_EQ(Payload::outstanding(), 0);
  }

  Job awkward_job(Reduction reduction, std::size_t children, std::uint64_t bytes) {
    return {reduction, awkward_operands(random, reduction.type, children,
                                        ceil_div(bytes, size_of(reduction.type)))};
  }

  RandomStream random{Seed{2}};

 private:
  std::vector<std::unique_ptr<Comparison>> comparisons_;
};

void add_in_slots(std::vector<Job>& jobs, Reduction reduction, const std::vector<Bytes>& operands) {
  for (std::size_t offset = 0; offset < operands.front().size(); offset += kSlotBytes) {
    Job& job = jobs.emplace_back(Job{reduction});
    for (const Bytes& whole : operands) {
      job.operands.emplace_back(whole.begin() + offset, whole.begin() + offset + kSlotBytes);
    }
  }
}

TEST_F(Equivalence, EveryReductionAtEveryFanInAndPace) {
  for (const std::size_t children : {1, 2, 3, 9}) {
    for (const auto& [slots, gap] : {std::pair{1, 5_ns}, {3, 0_ns}, {5, 20_ns}, {32, 300_ns}}) {
      std::vector<Job> jobs;
      for (const Reduction reduction : every_reduction()) {
        const std::uint64_t max = random.chance(0.7) ? 600 : kSlotBytes;
        jobs.push_back(awkward_job(reduction, children, 1 + random.below(max)));
      }
      compare(std::move(jobs), slots, gap);
    }
  }
  run();
}

TEST_F(Equivalence, ShortSegmentsThatStallEachOtherUntilTheTagWraps) {
  for (const Time gap : {2_ns, 8_ns, 40_ns}) {
    std::vector<Job> jobs(1500);
    for (Job& job : jobs) job = awkward_job({DataType::Int32}, 5, random.chance(0.8) ? 4 : 520);
    compare(std::move(jobs), 32, gap);
  }
  run();
}

TEST_F(Equivalence, AWideFanIn) {
  std::vector<Job> jobs(6);
  for (Job& job : jobs) job = awkward_job({DataType::Int16}, 144, 1 + random.below(1000));
  compare(std::move(jobs), 4, 1_us);
  run();
}

TEST_F(Equivalence, EveryPairOfBytesAndEveryHalfword) {
  std::vector<Job> pairs;
  std::vector<Job> singles;
  for (const Reduction reduction : every_reduction()) {
    if (size_of(reduction.type) == 1) add_in_slots(pairs, reduction, every_byte_pair());
  }
  for (const DataType type : {DataType::Fp16, DataType::Bf16}) {
    add_in_slots(singles, {type}, {every_halfword()});
  }
  compare(std::move(pairs), 8, 0_ns);
  compare(std::move(singles), 8, 0_ns);
  run();
}

TEST_F(Equivalence, AwkwardFloatingPointSums) {
  for (const std::size_t children : {2, 3}) {
    std::vector<Job> jobs;
    for (const Reduction reduction : every_reduction()) {
      if (!is_float(reduction.type) || reduction.op != ReduceOp::Sum) continue;
      add_in_slots(jobs, reduction, awkward_operands(random, reduction.type, children, 1 << 17));
    }
    compare(std::move(jobs), 8, 0_ns);
  }
  run();
}

}  // namespace
}  // namespace weft::test
