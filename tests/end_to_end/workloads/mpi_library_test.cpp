#include <fmt/format.h>
#include <gmock/gmock.h>

#include <boost/json/parse.hpp>
#include <boost/json/serialize.hpp>

#include "end_to_end/program.h"
#include "weft/core/random.h"

namespace weft::test {
namespace {

using testing::HasSubstr;

const Words kOpenMpi = {"workload.library=mpi"};

/// Round costs: a copy takes 0.1 ns a byte, and a sum 0.2.
const Words kRoundCosts = kOpenMpi + Words{"fabric=infiniband-ndr", "cpu.mpi.send_time=100ns",
                                           "cpu.mpi.receive_time=70ns", "cpu.mpi.copy_rate=10GB/s",
                                           "cpu.mpi.memory_rate=10TB/s"};
const Words kOneCable = {"topology.kind=direct", "link.latency=100ns", "nic.latency=300ns"};

Words call_of(const std::string& kind, int ranks, std::uint64_t size) {
  const Words call = {fmt::format("topology={{kind: fat-tree, hosts: {}}}", std::max(ranks, 2)),
                      fmt::format("workload={{kind: {}, hosts: 0-{}}}", kind, ranks - 1)};
  return kind == "barrier" ? call : call + Words{fmt::format("workload.size={}", size)};
}

Results osu_iteration(const std::string& benchmark, int size, const Words& more = {}) {
  return run(kRoundCosts + kOneCable +
             Words{fmt::format("workload={{kind: sendrecv, type: uint8, size: {}}}", size),
                   "workload.mpi.benchmark=" + benchmark} +
             more);
}

double time_of_call(const Results& results) { return results["/collectives/0/time_ns"]; }

// PCIe takes 245 ns each way and a read of memory 90 ns. Gen5 x16 writes 57.6 bytes of payload in a
// ns, and NDR sends 50 bytes, of which a write with immediate has about 50 as its headers.
constexpr double kDoorbellNs = 245;
double dma_write_ns(double bytes) { return 245 + std::min(bytes, 4096.0) / 57.6; }
double dma_read_ns(double bytes) { return 245 + 90 + dma_write_ns(bytes); }
double nic_to_nic_ns(double bytes) { return 300 + 100 + (bytes + 50) / 50 + 300; }
double short_message_ns(double bytes) {
  return 100 + kDoorbellNs + nic_to_nic_ns(bytes) + dma_write_ns(bytes) + 70;
}

TEST(OpenMpi, AShortMessageRidesInItsDescriptor) {
  const Results results = osu_iteration("latency", 100);
  EXPECT_EQ(results.text("/collectives/0/protocol"), "short");
  EXPECT_NEAR(time_of_call(results), short_message_ns(100) + 2 * 10, 3);
  EXPECT_EQ(results["/totals/data_packets"], 2);
}

TEST(OpenMpi, AnEagerMessageIsFetchedAndCopiedTwice) {
  const Results results = osu_iteration("latency", 4000);
  EXPECT_EQ(results.text("/collectives/0/protocol"), "eager");
  EXPECT_NEAR(time_of_call(results), short_message_ns(4000) + dma_read_ns(4000) + 2 * 400, 3);
}

TEST(OpenMpi, EagerSegmentsOverlapTheirCopies) {
  const Results results = osu_iteration("latency", 12000, {"workload.mpi.segment_size=4000"});
  EXPECT_NEAR(time_of_call(results),
              2 * (100 + 400) + short_message_ns(4000) + dma_read_ns(4000) + 2 * 400, 3);
}

TEST(OpenMpi, ANicThatMatchesTagsSparesTheReceiverItsCopyAndItsAnswer) {
  const auto saved = [](const Words& settings) {
    const Words ultra = settings + Words{"fabric=ultra-ethernet", "sim.payload=true"};
    return time_of_call(
               osu_iteration("latency", 4000, ultra + Words{"workload.mpi.tag_offload=false"})) -
           time_of_call(osu_iteration("latency", 4000, ultra));
  };
  EXPECT_NEAR(saved({}), 400, 3);
  // Once in a round trip, posting the receive to the NIC holds up a send.
  EXPECT_NEAR(saved({"workload.mpi.rendezvous_threshold=4000"}),
              70 + 2 * 100 + kDoorbellNs - 100 / 2.0, 3);
}

TEST(OpenMpi, ARendezvousIsARequestAReadAndAnAcknowledgement) {
  const Results results = osu_iteration(
      "latency", 4000, {"workload.mpi.rendezvous_threshold=4000", "sim.payload=true"});
  EXPECT_EQ(results.text("/collectives/0/protocol"), "rendezvous");
  const double read = 100 + kDoorbellNs + nic_to_nic_ns(16) + dma_read_ns(4000) +
                      nic_to_nic_ns(4000) + dma_write_ns(4000) + 70;
  EXPECT_NEAR(time_of_call(results), short_message_ns(48) + read + 100, 6);
  EXPECT_EQ(results["/totals/data_packets"], 2 * 4);
  EXPECT_EQ(results["/totals/delivered_bytes"], 2 * (48 + 16 + 4000 + 16));
  EXPECT_EQ(results["/collectives/0/wrong"], 0);
}

TEST(OpenMpi, AWindowDrainsBeforeItsReply) {
  const double window = 15 * (100 + 1) + (short_message_ns(10) + 2) + (short_message_ns(4) + 0.8);
  EXPECT_NEAR(time_of_call(osu_iteration("bandwidth", 10, {"workload.mpi.window=16"})), window / 16,
              0.5);
}

TEST(OpenMpi, APcieHostPaysForItsLinkOnce) {
  for (const int size : {8, 4000}) {
    const double ideal = time_of_call(osu_iteration("latency", size));
    EXPECT_NEAR(time_of_call(osu_iteration("latency", size, {"host.kind=pcie"})), ideal,
                0.05 * ideal);
  }
}

TEST(OpenMpi, RecursiveDoublingInAServerTakesAStepForEachBit) {
  const Words scenario =
      kRoundCosts + call_of("allreduce", 8, 1000) +
      Words{"server={gpus: 8, latency: 150ns}", "cpu.mpi={call_time: 300ns, fifo_time: 40ns}",
            "cpu.mpi={shared_copy_rate: 4GB/s, reduce_rate: 5GB/s}"};
  const Results results = run(scenario);
  const double step = 100 + 250 + 40 + 150 + 70 + 250 + 200;
  EXPECT_NEAR(time_of_call(results), 300 + 100 + 3 * step, 0.1);
  EXPECT_NEAR(results["/collectives/0/split_ns/launch"], 300, 0.1);
  EXPECT_NEAR(results["/collectives/0/split_ns/cpu"], 100 + 3 * step, 0.1);
  EXPECT_EQ(results["/totals/data_packets"], 0);

  // Eight ranks then get 1 GB/s each, and a copy has two accesses where a sum has three.
  EXPECT_NEAR(time_of_call(run(scenario + Words{"cpu.mpi.memory_rate=8GB/s"})),
              300 + 2000 + 3 * (100 + 40 + 150 + 70 + 2 * 2000 + 3000), 0.1);
  EXPECT_NEAR(time_of_call(run(scenario + Words{"workload.mpi.rendezvous_threshold=1000",
                                                "cpu.mpi.cma_time=500ns"})),
              300 + 100 + 3 * (2 * (100 + 40 + 150 + 70) + 500 + 250 + 200), 0.1);
}

TEST(OpenMpi, APairwiseExchangeWaitsAtEachStepAndALinearOneDoesNot) {
  const auto time_for_blocks_of = [](int block) {
    return time_of_call(
        run(kRoundCosts + call_of("alltoall", 5, 5 * block) +
            Words{"server={gpus: 5, latency: 10us}", "cpu.mpi={call_time: 0ns, fifo_time: 0ns}",
                  "cpu.mpi.shared_copy_rate=10GB/s"}));
  };
  EXPECT_NEAR(time_for_blocks_of(3000), 300 + 4 * (100 + 300 + 10'000 + 70 + 300), 0.1);
  EXPECT_NEAR(time_for_blocks_of(2000), 200 + 4 * (100 + 200) + 10'000 + 70 + 200, 0.1);
}

TEST(OpenMpi, TheSplitAndTheBoundLeaveOutTheHosts) {
  const Results results = osu_iteration("latency", 100);
  EXPECT_NEAR(results["/collectives/0/split_ns/fabric"], nic_to_nic_ns(100), 3);
  EXPECT_NEAR(results["/collectives/0/split_ns/cpu"], 100 + 245 + dma_write_ns(100) + 70 + 20, 1);
  EXPECT_NEAR(results["/collectives/0/fabric_bound_ns"], nic_to_nic_ns(100), 10);
}

TEST(OpenMpi, RanksThatShareANicShareItsRate) {
  // In the last step, each of a server's four ranks sends 1 MB, and a NIC carries 49.5 GB/s.
  for (const int nics : {1, 2, 4}) {
    const Results results =
        run(kRoundCosts + call_of("allreduce", 8, 1'000'000) +
            Words{fmt::format("server={{gpus: 4, nics: {}}}", nics), "sim.payload=true",
                  "topology.kind=star", "workload.algorithm=recursive-doubling",
                  "cpu.mpi={copy_rate: 10TB/s, shared_copy_rate: 10TB/s, reduce_rate: 10TB/s}"});
    const double wire = 4e6 / nics / 49.5;
    EXPECT_GT(time_of_call(results), wire);
    EXPECT_LT(time_of_call(results), 1.02 * wire + 20e3) << "handshakes and sums take under 20 us";
    EXPECT_EQ(results["/collectives/0/wrong"], 0);
  }
}

TEST(OpenMpi, PicksAnAllReduceByRanksAndSize) {
  const std::tuple<int, int, const char*, const char*> cases[] = {
      {8, 8188, "4.1", "recursive-doubling"},
      {8, 8192, "4.1", "rabenseifner"},
      {16, 8, "4.1", "recursive-doubling"},
      {16, 4096, "4.1", "rabenseifner"},
      {32, 124, "4.1", "recursive-doubling"},
      {32, 128, "4.1", "rabenseifner"},
      {64, 8192, "4.1", "recursive-doubling"},
      {128, 8, "4.1", "reduce-broadcast"},
      {512, 2048, "4.1", "recursive-doubling"},
      {8, 9996, "4.0", "recursive-doubling"},
      {8, 10000, "4.0", "ring"}};
  for (const auto& [ranks, size, version, variant] : cases) {
    const Results results = run(kOpenMpi + call_of("allreduce", ranks, size) +
                                Words{std::string("workload.mpi.version=") + version});
    EXPECT_EQ(results.text("/collectives/0/variant"), variant) << ranks << " ranks, " << size;
    EXPECT_EQ(results.text("/collectives/0/library"), "mpi");
  }
}

TEST(OpenMpi, EveryAlgorithmGivesTheRightBitsUnderLoss) {
  const std::pair<const char*, const char*> ways[] = {{"allreduce", "recursive-doubling"},
                                                      {"allreduce", "ring"},
                                                      {"allreduce", "tree"},
                                                      {"allreduce", "halving-doubling"},
                                                      {"allreduce", "sharp"},
                                                      {"reduce", "tree"},
                                                      {"reduce", "ring"},
                                                      {"broadcast", "tree"},
                                                      {"broadcast", "ring"},
                                                      {"broadcast", "sharp"},
                                                      {"reducescatter", "ring"},
                                                      {"reducescatter", "halving-doubling"},
                                                      {"allgather", "ring"},
                                                      {"allgather", "halving-doubling"},
                                                      {"alltoall", "auto"},
                                                      {"sendrecv", "auto"},
                                                      {"barrier", "auto"}};
  const char* servers[] = {"server.gpus=1", "server.gpus=1", "server.gpus=2",
                           "server={gpus: 2, nics: 1}"};
  RandomStream random(Seed{15});
  const auto any = [&](const auto& choices) { return choices[random.below(std::size(choices))]; };
  for (const auto& [kind, algorithm] : ways) {
    for (const int ranks : {1, 3, 7, 72}) {
      const Words scenario =
          kOpenMpi +
          call_of(kind, ranks, any(std::array{292, 12'004, ranks > 7 ? 40'004 : 300'004})) +
          Words{std::string("workload.algorithm=") + algorithm,
                "sim.payload=true",
                "link.loss=0.001",
                any(servers),
                any(std::array{"fabric=infiniband", "fabric=roce", "fabric=ultra-ethernet"}),
                any(std::array{"host.kind=ideal", "host.kind=ideal", "host.kind=pcie"})};
      SCOPED_TRACE(testing::PrintToString(scenario));
      const Results results = run(scenario);
      EXPECT_EQ(results["/collectives/0/wrong"], 0);
      if (ranks != 7) continue;
      EXPECT_EQ(results.essence(false),
                run(scenario + Words{"sim.lookahead=false", "sim.payload=false"}).essence(false));
    }
  }
}

TEST(OpenMpi, SharpAddsItsLibrarysTimeAndFallsBackToTheTunedChoice) {
  const Words sharp = kOpenMpi + call_of("allreduce", 8, 8) + Words{"workload.algorithm=sharp"};
  const Results results = run(sharp + Words{"cpu.mpi.sharp_time=1us"});
  EXPECT_EQ(results.text("/collectives/0/algorithm"), "sharp");
  EXPECT_NEAR(time_of_call(run(sharp + Words{"cpu.mpi.sharp_time=3us"})),
              time_of_call(results) + 2000, 2);
  EXPECT_EQ(run(sharp + Words{"fabric=roce"}).text("/collectives/0/algorithm"),
            "recursive-doubling");
}

TEST(OpenMpi, RunsTheCollectivesOfAJobWithSkewedExperts) {
  const Results results =
      run(kOpenMpi +
          Words{"topology={kind: star, hosts: 4}", "server={gpus: 2, nics: 1}", "sim.payload=true",
                "workload={kind: training, layers: 2, hidden: 256, feed_forward: 512, heads: 8, "
                "kv_heads: 2, vocabulary: 1024, tflops: 1, sequence: 128, data_parallel: 4, "
                "experts: 4, skew: 1}"});
  EXPECT_THAT(boost::json::serialize(results.json.at("collectives")), HasSubstr("alltoall"));
  for (const boost::json::value& collective : results.json.at("collectives").as_array()) {
    EXPECT_EQ(collective.at("library"), "mpi");
    EXPECT_EQ(collective.at("wrong"), 0);
  }
}

Outcome osu(const Words& arguments, const Words& settings = {}) {
  Words all = Words{"bench"} + arguments;
  for (const std::string& setting : settings) all = all + Words{"--set", setting};
  return weft(all);
}

TEST(Osu, PrintsEachTableInItsUnit) {
  const Outcome latency = osu({"osu_latency", "-m", "50:50"}, kRoundCosts + kOneCable);
  EXPECT_THAT(latency.out, HasSubstr("# OSU MPI Latency Test"));
  EXPECT_THAT(latency.out, HasSubstr(fmt::format("Latency (us)\n50{:28.2f}\n",
                                                 (short_message_ns(50) + 10) / 1e3)));

  const Outcome bandwidth =
      osu({"bandwidth", "-b", "10", "-e", "10", "-c", "1", "--json"}, kRoundCosts + kOneCable);
  const Results results{boost::json::parse(bandwidth.out)};
  EXPECT_EQ(results.text("/osu/unit"), "MB/s");
  EXPECT_NEAR(results["/osu/rows/0/value"],
              1e3 * 640 / (63 * 101 + short_message_ns(10) + short_message_ns(4) + 3), 0.1);
  EXPECT_EQ(results["/collectives/0/wrong"], 0);

  EXPECT_THAT(osu({"allreduce", "-e", "8"}, kOpenMpi).out,
              testing::ContainsRegex("Avg Latency\\(us\\)\n4 +[0-9.]+\n8 +[0-9.]+\n"));
}

TEST(Osu, ACollectivesTimeIsTheMeanOfItsRanks) {
  // The root of a broadcast returns as soon as it has posted.
  const Outcome outcome = osu({"osu_bcast", "-m", "100:100", "--json"},
                              kRoundCosts + kOneCable + Words{"cpu.mpi.call_time=300ns"});
  EXPECT_NEAR(time_of_call({boost::json::parse(outcome.out)}),
              300 + ((100 + 10) + (short_message_ns(100) + 20)) / 2, 2);
}

TEST(Osu, RefusesWhatWouldHaveNoEffect) {
  const std::tuple<Words, Words, const char*> cases[] = {
      {{"latency"}, {"workload.library=nccl"}, "osu_latency runs under MPI"},
      {{"latency"}, {"workload.mpi.window=8"}, "outside a benchmark of bandwidth"},
      {{"latency"}, {"workload.hosts=0-2", "topology.hosts=4"}, "a sendrecv on 2 ranks"},
      {{"latency"}, {"cpu.mpi.cma_time=1us"}, "with one rank to a server"},
      {{"latency"}, {"cpu.proxy_time=1us"}, "where NCCL does not run"},
      {{"latency"}, {"fabric=tcp"}, "MPI is modelled on RDMA"},
      {{"latency", "-m", "8:lots"}, {}, "not a range of sizes"},
      {{"osu_put_bw"}, {}, "it has osu_latency"},
      {{"osu_allreduce"}, {"workload.channels=2"}, "has no meaning"},
      {{"osu_allreduce"}, {"server={gpus: 8, rate: 1T}"}, "share their server's memory"},
      {{"osu_allreduce", "--algorithm", "hierarchical"}, {}, "has no hierarchical allreduce"},
      {{"allreduce", "--algorithm", "recursive-doubling"}, {}, "needs workload.library: mpi"},
      {{"allreduce"}, {"workload.mpi.inline_size=64"}, "where MPI does not run"}};
  for (const auto& [arguments, settings, cause] : cases) {
    const Outcome outcome = osu(arguments, settings);
    EXPECT_EQ(outcome.status, 2) << cause;
    EXPECT_THAT(outcome.err, HasSubstr(cause));
  }
}

}  // namespace
}  // namespace weft::test
