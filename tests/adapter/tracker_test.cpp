#include "adapter/adapter_bench.h"
#include "weft/tracker/rtl_tracker.h"

namespace weft {
namespace {

struct TrackedReads : AdapterBench, testing::WithParamInterface<int> {};

// A read takes up to 30 PSNs, so one that comes early can reach beyond the window.
TEST_P(TrackedReads, SurviveLossThroughTheRtl) {
  config.placement = GetParam() / 2 == 0 ? "direct" : "reorder";
  config.retry.window = 64;
  loss = 0.03;
  build();
  for (Machine* machine : {a.get(), b.get()}) {
    machine->nic.track_with(std::make_unique<RtlTracker>(
        tracker_design(), config.clock, GetParam() % 2 == 0,
        [](const QueuePair& /*pair*/, const std::string& cause) { FAIL() << cause; }));
  }
  RandomStream random(Seed{} / GetParam());
  constexpr std::uint64_t kPart = 30'000;
  for (int round = 0; round < 20; ++round) {
    const std::uint64_t shift = random.below(5000);
    const auto bytes = static_cast<std::uint32_t>(2000 + random.below(kPart - 2000));
    for (std::uint64_t part = 0; part < 8; ++part)
      a->post(to_b(WEFT_OPCODE_READ, shift + part * bytes), {a->part(part * bytes, bytes)});
    finish();
    EXPECT_EQ(a->statuses(), std::vector<int>(8, WEFT_STATUS_OK));
    EXPECT_TRUE(a->at(0, std::size_t{8} * bytes) == b->at(shift, std::size_t{8} * bytes));
  }
  EXPECT_GT(b->nic.counters().out_of_order, 0U);  // it receives only read requests
  for (Machine* machine : {a.get(), b.get()})
    EXPECT_GT(machine->nic.reorder().block()->finish(), 0U);
}
INSTANTIATE_TEST_SUITE_P(Modes, TrackedReads, testing::Range(0, 4));

}  // namespace
}  // namespace weft
