#include <fmt/format.h>
#include <gmock/gmock.h>

#include "end_to_end/program.h"

namespace weft::test {
namespace {

// The burst outlasts the job, and shares each of its hosts' links.
const Words kJobAndBurst{
    "topology={kind: star, hosts: 4}", "workload.library=none",
    "workload.jobs=[{kind: permutation, hosts: 0-1, size: 16MiB}, "
    "{kind: checkpoint, network: front-end, hosts: 0-1, storage: 2-3, size: 64MiB}]"};

TEST(FrontEnd, OnAConvergedFabricTheSlowdownFollowsTheWeights) {
  for (const std::string fabric : {"roce-pfc", "spectrum-x", "ultra-ethernet"}) {
    for (const auto& [job, burst] : {std::pair(1, 1), {3, 1}, {1, 3}}) {
      const Results results =
          run(kJobAndBurst +
              Words{"fabric=" + fabric, fmt::format("link.ets_weights=3:{},2:{}", job, burst)});
      EXPECT_NEAR(results["/jobs/0/slowdown"] * job / (job + burst), 1, 0.02) << fabric;
    }
  }
  EXPECT_NEAR(run(kJobAndBurst + Words{"link.arbitration_low=0:195,1:1,2:65"})["/jobs/0/slowdown"],
              4.0 / 3, 0.03);
}

TEST(FrontEnd, OnANetworkOfItsOwnABurstCostsTheJobNothing) {
  const Results results =
      run(kJobAndBurst + Words{"front_end={fabric: infiniband-edr, rate: 50G}"});
  EXPECT_EQ(results["/jobs/0/slowdown"], 1);
  EXPECT_NEAR(results["/jobs/1/mean_ns"] / (16384 * 4138 * 8 / 50.0), 1, 0.01);
  EXPECT_EQ(results["/finish_ns"], results["/front_end/finish_ns"]);
  EXPECT_EQ(results["/front_end/totals/delivered_bytes"], 2 * 64 << 20);
  EXPECT_EQ(results["/totals/delivered_bytes"], 2 * 16 << 20);
}

TEST(FrontEnd, ANetworkOfItsOwnNeedsNoNicOfTheBackEnd) {
  const Results results =
      run({"topology={kind: rail, hosts: 16}", "server.nics=4", "front_end.fabric=roce",
           "workload.jobs=[{kind: checkpoint, network: front-end, hosts: 0-7, storage: 8-15, size: "
           "1MiB}]"});
  EXPECT_EQ(results["/front_end/totals/delivered_bytes"], 8 << 20);
  EXPECT_EQ(results.text("/run/warnings"), "[]");
}

TEST(FrontEnd, RefusesWhatItDoesNotCarry) {
  EXPECT_THAT(refusal_of({"topology={kind: star, hosts: 4}",
                          "workload.jobs=[{kind: barrier, network: front-end}]"}),
              testing::HasSubstr("the front end carries"));
}

}  // namespace
}  // namespace weft::test
