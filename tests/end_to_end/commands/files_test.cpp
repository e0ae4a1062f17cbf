#include <gmock/gmock.h>

#include "end_to_end/program.h"
#include "support/files.h"

namespace weft::test {
namespace {

using testing::HasSubstr;

std::string fixture(const std::string& name) { return source_path("tests/fixtures/" + name); }

Results run_on(int hosts, const std::string& file, const Words& settings = {}, int status = 0) {
  return run(Words{"topology={kind: star, hosts: " + std::to_string(hosts) + "}",
                   "workload.file=" + file} +
                 settings,
             status);
}

TEST(Files, AnMscclAlgorithmRunsOnRealData) {
  for (const std::string type : {"fp32", "bf16", "int64"}) {
    const Words settings{"workload.size=48KiB", "sim.payload=true", "workload.type=" + type};
    const Results ring = run_on(3, fixture("msccl/ring.xml"), settings);
    EXPECT_EQ(ring["/collectives/0/wrong"], 0);
    EXPECT_EQ(ring["/totals/delivered_bytes"], 4 * 48 * 1024);  // 2(N - 1) times the size
    EXPECT_EQ(run_on(2, fixture("msccl/scratch.xml"), settings)["/collectives/0/wrong"], 0);
  }
  const Words sliced{"workload.size=6MiB", "sim.payload=true"};
  EXPECT_EQ(run_on(3, fixture("msccl/ring.xml"), sliced)["/collectives/0/wrong"], 0);
}

TEST(Files, ABrokenMscclAlgorithmIsCaughtByTheDataCheck) {
  std::string xml = read_file(fixture("msccl/ring.xml"));
  xml.replace(xml.find("rrs"), 3, "rcs");  // GPU 0 passes a chunk on without adding its own
  const ScratchFolder folder;
  const Results results =
      run_on(3, folder.write("broken.xml", xml), {"workload.size=12000", "sim.payload=true"}, 1);
  EXPECT_EQ(results["/collectives/0/wrong"], 3 * 1000);  // one chunk of fp32, on each rank
}

TEST(Files, EachFormatMovesTheBytesThatItStates) {
  const auto delivered = [](int hosts, const std::string& name) {
    return run_on(hosts, fixture(name), {"workload.library=none"})["/totals/delivered_bytes"];
  };
  EXPECT_EQ(delivered(3, "goal/relay.goal"), 4096 + 100);
  EXPECT_EQ(delivered(4, "flows/hpcc.txt"), 50000 + 64000 + 1);
  EXPECT_EQ(delivered(4, "flows/packets.txt"), (50 + 64) * 1000);
  // A ring of N moves N - 1 times the whole vector to gather or scatter it, and twice that to
  // all-reduce it. An all-to-all of two moves the size.
  EXPECT_EQ(delivered(4, "chakra/step"), 3 * (4 * 1024) + 2 * 3 * 65536);
  EXPECT_EQ(delivered(8, "simai/experts.txt"),
            4 * (2 * 32000 + 2 * 16000) + 4 * 8000 + 4 * 2 * 4000 + 2 * 3 * 64000);
}

TEST(Files, TracesRunUnderNcclByDefault) {
  for (const auto& [hosts, name] : {std::pair{4, "chakra/step"}, {8, "simai/experts.txt"}}) {
    const Results results = run_on(hosts, fixture(name), {"sim.payload=true"});
    for (const boost::json::value& collective : results.json.at("collectives").as_array()) {
      EXPECT_EQ(collective.at("library"), "nccl") << name;
      EXPECT_EQ(collective.at("wrong"), 0) << name;
    }
    EXPECT_GT(results["/finish_ns"],
              run_on(hosts, fixture(name), {"workload.library=none"})["/finish_ns"]);
  }
}

TEST(Files, ASimaiPipelineSendsBetweenItsStages) {
  // 2 stages, 2 chunks and 2 microbatches: 5 turns of 3 ms, and 3 boundaries crossed both ways.
  const Results results = run_on(2, fixture("simai/pipeline.txt"));
  EXPECT_EQ(results["/totals/delivered_bytes"], 2 * 3 * 2 * 4096);
  EXPECT_NEAR(results["/finish_ns"], 15e6, 0.1e6);
}

TEST(Files, AChakraStreamRunsItsKernelsInTurn) {
  // Stream 7 has 1 ms of compute, a gather of 50 MB, which takes 1 ms, and 1 ms of compute.
  // Stream 20 computes for 2 ms beside them.
  const Results results = run_on(2, fixture("chakra/streams.0.et"), {"link.rate=400G"});
  EXPECT_EQ(results["/totals/delivered_bytes"], 50e6);
  EXPECT_NEAR(results["/finish_ns"], 3e6, 0.1e6);
}

TEST(Files, AFlowSendsNoMoreThanFitsBeforeItsStop) {
  const ScratchFolder folder;
  const std::string file = folder.write("f.txt", "2\n0 1 3 9000000 2.0 2.0001\n1 0 3 5 2.0 9.5\n");
  EXPECT_EQ(run_on(2, file, {"link.rate=100G"})["/totals/delivered_bytes"], 1'250'000 + 5000);
}

TEST(Files, TheConfigInTheResultsRunsAgain) {
  const std::pair<std::string, Words> cases[] = {
      {"chakra/step", {"workload.ranks=4", "workload.groups=" + fixture("groups/pairs.json")}},
      {"simai/experts.txt", {}},
      {"simai/pipeline.txt", {}},
      {"matrix/chain.cm", {}},
      {"goal/relay.goal", {}},
      {"flows/packets.txt", {"workload.packet_size=500"}},
      {"distribution/packets.txt", {"workload.duration=2us"}},
      {"msccl/ring.xml", {"workload.size=12000"}}};
  for (const auto& [name, settings] : cases) {
    const Results first = run_on(8, fixture(name), settings);
    const ScratchFolder folder;
    EXPECT_EQ(run_file(folder.write("again.yaml", first.text("/config"))).essence(),
              first.essence());
  }
}

TEST(Files, ADistributionOffersTheLoad) {
  const Results results = run_on(4, fixture("distribution/packets.txt"),
                                 {"link.rate=100G", "workload.load=0.2", "workload.duration=1ms"});
  const double offered = 4 * 0.2 * 100e9 / 8 * 1e-3;
  EXPECT_NEAR(results["/totals/delivered_bytes"], offered, 0.1 * offered);
}

TEST(Files, AScheduleThatDeadlocksSaysWhoWaits) {
  const ScratchFolder folder;
  const std::string goal =
      "num_ranks 2\n"
      "rank 0 {\na: recv 8b from 1\nb: send 8b to 1\nb requires a\n}\n"
      "rank 1 {\na: recv 8b from 0\nb: send 8b to 0\nb requires a\n}\n";
  EXPECT_THAT(run_on(2, folder.write("stuck.goal", goal), {}, 1).text("/problems"),
              HasSubstr("host 0 waits for 8 B from host 1"));
}

TEST(Samples, ModestWorkloadsRunToCompletion) {
  WEFT_SKIP_WITHOUT_SAMPLES();
  const auto delivered = [](int hosts, const std::string& name, const Words& settings = {}) {
    return run_on(hosts, shared_path("samples/" + name),
                  settings + Words{"workload.library=none"})["/totals/delivered_bytes"];
  };
  EXPECT_EQ(delivered(4, "chakra/all_reduce_4/all_reduce"), 2 * 3 * 1048576);
  EXPECT_EQ(delivered(8, "chakra/ring_send_recv_8/custom_allreduce"), 8 * 1835008);
  EXPECT_EQ(delivered(2, "chakra/resnet50_no_header.0.et"), 2 * 102011648.0);
  EXPECT_GT(delivered(2, "chakra/pytorch_ddp.0.et.gz"), 102441032);
  EXPECT_EQ(delivered(8, "simai-workload/microAllReduce.txt"), 2 * 7 * (16777216.0 + 67108864));
  EXPECT_EQ(delivered(32, "goal/binary_tree_32.goal"), 31);
  EXPECT_EQ(delivered(16, "goal/comp.goal"), 80e6);
  EXPECT_EQ(delivered(16, "goal/comp1.goal"), 0);
  EXPECT_GT(delivered(4, "flow-cdf/websearch.csv", {"workload.duration=100us"}), 0);
}

TEST(Samples, MscclAlgorithmsRunOnRealData) {
  WEFT_SKIP_WITHOUT_SAMPLES();
  for (const auto& entry : std::filesystem::directory_iterator(shared_path("samples/msccl-xml"))) {
    const Results results = run_on(8, entry.path(), {"workload.size=6KiB", "sim.payload=true"});
    EXPECT_EQ(results["/collectives/0/wrong"], 0) << entry.path();
  }
}

}  // namespace
}  // namespace weft::test
