#include <fmt/format.h>
#include <gtest/gtest.h>

#include <cmath>

#include "end_to_end/synthetic.h"

namespace weft::test {
namespace {

struct QueueingTheory : testing::TestWithParam<std::string> {
  static double saturation(int ports, const std::string& crossbar, const std::string& window) {
    const Results results =
        run_synthetic({"fabric=" + GetParam(), fmt::format("topology.hosts={}", ports),
                       "switch.architecture=crossbar", "switch.crossbar=" + crossbar,
                       "workload.load=1", "workload.duration=" + window});
    EXPECT_TRUE(is_saturated(results));
    return results["/synthetic/accepted"];
  }

  /// Over Karol's (N - 1) / N x p / 2(1 - p) slots.
  static double wait_over_theory(double load, const std::string& window) {
    const Results results = run_synthetic({"fabric=" + GetParam(), "workload.duration=" + window,
                                           fmt::format("workload.load={}", load)});
    EXPECT_FALSE(is_saturated(results));
    return results["/synthetic/wait_ns"] / results["/synthetic/packet_time_ns"] /
           (15.0 / 16 * load / (2 * (1 - load)));
  }
};

TEST_P(QueueingTheory, InputFifosSaturateAsKarolFound) {
  for (const auto& [ports, theory] : {std::pair{2, 0.75}, {4, 0.6552}, {8, 0.6184}, {64, 0.590}}) {
    const std::string window = fmt::format("{}us", 6400 / ports);
    EXPECT_NEAR(saturation(ports, "{queues: fifo}", window) / theory, 1, 0.015) << ports;
  }
}

TEST_P(QueueingTheory, OneIterationOfPimMatchesEachInputThatGetsAGrant) {
  EXPECT_NEAR(saturation(16, "{queues: voq, allocator: pim, iterations: 1}", "400us") /
                  (1 - std::pow(15.0 / 16, 16)),
              1, 0.015);
}

TEST_P(QueueingTheory, IslipApproachesTheLineRate) {
  EXPECT_GT(saturation(8, "{queues: voq, allocator: islip, iterations: 1}", "3ms"), 0.985);
}

TEST_P(QueueingTheory, AnOutputQueueWaitsAsItsFormulaSays) {
  EXPECT_NEAR(wait_over_theory(0.6, "3ms"), 1, 0.03);
}

INSTANTIATE_TEST_SUITE_P(Switch, QueueingTheory, testing::Values("infiniband", "roce"));

}  // namespace
}  // namespace weft::test
