#include <fmt/format.h>
#include <gmock/gmock.h>

#include <set>

#include "end_to_end/flows.h"
#include "weft/core/random.h"

namespace weft::test {
namespace {

const Words kOneServer{"topology={kind: star, hosts: 8}", "server={gpus: 8, rate: 1600G}"};

class ScaleUp : public testing::TestWithParam<std::string> {
 protected:
  /// The share of the wire that is payload, in stores of that size.
  static double efficiency(double store) {
    if (GetParam() == "nvlink") return store / (store + 32);
    if (GetParam() == "ualink") return store / (store + 12) * 628 / 640;
    const double packed = std::floor(4096 / (store + 16));
    return packed * store / (packed * (store + 16) + (GetParam() == "sue" ? 48 : 54));
  }

  const Words server_ = kOneServer + Words{"server.fabric=" + GetParam()};
};

INSTANTIATE_TEST_SUITE_P(Protocols, ScaleUp, testing::Values("nvlink", "sue", "esun", "ualink"));

// The first frames' time is the latency. A write of 4 KiB is 16 stores.
TEST_P(ScaleUp, SmallWritesMatchTheHeaderArithmetic) {
  for (const int size : {64, 256, 4096}) {
    constexpr int kWrites = 3060;  // whole frames
    const Results results =
        run(server_ + Words{flows_between(HostPairs(kWrites, {0, 1}), std::to_string(size))});
    std::multiset<double> ends;
    for (int flow = 0; flow < kWrites; ++flow)
      ends.insert(results[fmt::format("/flows/{}/finish_ns", flow)]);
    const auto later = static_cast<double>(kWrites - ends.count(*ends.begin()));
    const double rate = 8 * later * size / (*ends.rbegin() - *ends.begin());
    EXPECT_NEAR(rate / 1600 / efficiency(std::min(size, 256)), 1, 0.01) << size;
  }
}

TEST_P(ScaleUp, ALongWriteMatchesItForEachSizeOfStore) {
  for (const int store : {64, 256}) {
    const Results results = run(
        server_ + Words{fmt::format("server.packet={}", store), flows_between({{0, 1}}, "32MiB")});
    EXPECT_NEAR(goodput(results) / 1600 / efficiency(store), 1, 0.01) << store;
  }
}

TEST_P(ScaleUp, LoadsTakeARoundTripAndMatchTheSameArithmetic) {
  const auto read = [&](const char* size, int load) {
    return run(
        server_ +
        Words{"sim.payload=true", "server.latency=1us", fmt::format("server.packet={}", load),
              fmt::format("workload.flows=[{{src: 0, dst: 1, size: {}, read: true}}]", size)});
  };
  EXPECT_NEAR(read("8", 256)["/finish_ns"], 2000, 10);
  for (const int load : {64, 256}) {
    const Results results = read("8MiB", load);
    EXPECT_NEAR(8.0 * (8 << 20) / (results["/finish_ns"] - 2000) / 1600 / efficiency(load), 1, 0.01)
        << load;
    EXPECT_EQ(results.text("/config/workload/flows/0/read"), "true");
  }
}

TEST_P(ScaleUp, WritersToOneGpuShareItsLinks) {
  const Results results = run(server_ + Words{flows_between({{1, 0}, {2, 0}, {3, 0}}, "16MiB")});
  for (int flow = 0; flow < 3; ++flow)
    EXPECT_NEAR(3 * goodput(results, flow) / 1600 / efficiency(256), 1, 0.02);
}

TEST_P(ScaleUp, AnAllReduceIsRightOverFaultyLinks) {
  RandomStream random(Seed{20} / GetParam());
  const Words reduction = server_ + Words{"sim.payload=true"};
  for (int trial = 0; trial < 4; ++trial) {
    const Words call{fmt::format("workload={{kind: allreduce, size: {}}}",
                                 4 * (50'000 + random.below(200'000)))};
    const std::string faults = fmt::format(
        "server.faults=[{{gpu: {}, cable: 0, state: corrupt, loss: 20%}}, "
        "{{gpu: {}, cable: 1, at: {}us, state: down, for: 30us}}]",
        random.below(8), random.below(8), 10 + random.below(10));
    const Results clean = run(reduction + call), faulty = run(reduction + call + Words{faults});
    EXPECT_EQ(faulty["/collectives/0/wrong"], 0) << faults;
    EXPECT_EQ(faulty.text("/collectives/0/digest"), clean.text("/collectives/0/digest"));
    EXPECT_GT(faulty["/totals/replays"], 0);
    EXPECT_GT(faulty["/finish_ns"], clean["/finish_ns"]);
  }
}

TEST_P(ScaleUp, TheSwitchReducesOnlyWhereTheProtocolHasIt) {
  const Words nvls = server_ + Words{"sim.payload=true",
                                     "workload={kind: allreduce, size: 1MiB, algorithm: nvls}"};
  if (GetParam() == "nvlink" || GetParam() == "ualink") {
    EXPECT_EQ(run(nvls)["/collectives/0/wrong"], 0);
  } else {
    EXPECT_THAT(refusal_of(nvls), testing::HasSubstr("does not reduce"));
  }
}

TEST(ScaleUpFabric, APodOf1024HasFullBisection) {
  const Results results =
      run({"topology={kind: fat-tree, hosts: 1024}", "server={gpus: 1024, fabric: sue, rate: 800G}",
           "workload={kind: permutation, size: 240KiB}"});
  const double wire_ns = 64 * (15 * 272 + 48) * 8 / 800.0;
  EXPECT_NEAR(results["/finish_ns"], wire_ns + 2 * 470, 100);
}

TEST(ScaleUpFabric, AMeshGivesEachPeerOneLink) {
  const Words mesh = kOneServer + Words{"server={mesh: true, rate: 1400G}"};
  const Results results = run(mesh + Words{flows_between({{0, 1}, {0, 2}, {3, 1}}, "64MiB")});
  for (int flow = 0; flow < 3; ++flow) EXPECT_NEAR(goodput(results, flow), 200.0 * 256 / 288, 1);
  EXPECT_EQ(
      run({"topology={kind: rail, hosts: 16}", "fabric=roce", "nic.chip=pollara-400",
           "sim.payload=true", "workload={kind: allreduce, size: 1MiB}"})["/collectives/0/wrong"],
      0);
}

TEST(ScaleUpFabric, RefusesWhatCannotBe) {
  const Words server = kOneServer + Words{"workload={kind: permutation, size: 1MiB}"};
  const std::pair<std::string, std::string> cases[] = {
      {"server={fabric: sue, faults: [{gpu: 0, state: down}]}", "say for how long"},
      {"server={fabric: sue, faults: [{gpu: 0, cable: 2, state: down, for: 1us}]}", "cable"},
      {"server={fabric: sue, latency: 100ns}", "leaves nothing"},
      {"server={fabric: sue, mesh: true}", "needs switches"},
      {"server={fabric: ualink, flit: 8}", "larger than server.flit_header"},
      {"server.loss=0.1", "without server.fabric"}};
  for (const auto& [setting, cause] : cases)
    EXPECT_THAT(refusal_of(server + Words{setting}), testing::HasSubstr(cause));
  EXPECT_THAT(
      refusal_of(kOneServer + Words{"workload.flows=[{src: 0, dst: 1, size: 1, read: true}]"}),
      testing::HasSubstr("loads need"));
}

}  // namespace
}  // namespace weft::test
