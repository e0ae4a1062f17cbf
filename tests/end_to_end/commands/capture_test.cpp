#include <gmock/gmock.h>

#include <boost/json/parse.hpp>

#include "end_to_end/flows.h"
#include "end_to_end/shell.h"

namespace weft::test {
namespace {

using testing::HasSubstr;

struct Capture : testing::Test {
  void SetUp() override {
    if (shell("command -v tshark").status != 0) GTEST_SKIP() << "tshark is not installed";
  }

  Outcome capture(const Words& settings, const Words& options = {}) const {
    Words arguments =
        Words{"run", folder.write("s.yaml", "weft: 1\ntopology: {kind: star, hosts: 3}"), "--json",
              "--pcap", file} +
        options;
    for (const std::string& setting : settings) arguments = arguments + Words{"--set", setting};
    return weft(arguments);
  }

  std::string fields(const std::string& filter,
                     const std::string& options = "-e frame.number") const {
    const Outcome outcome =
        shell("tshark -n -o ip.check_checksum:TRUE -o tcp.check_checksum:TRUE -r " +
              quoted_word(file) + " -Y " + quoted_word(filter) + " -T fields " + options);
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    return outcome.out;
  }
  std::ptrdiff_t count(const std::string& filter) const {
    const std::string lines = fields(filter);
    return std::count(lines.begin(), lines.end(), '\n');
  }
  void expect_sound() const {
    EXPECT_EQ(count("_ws.malformed || _ws.expert.severity == error || frame.time_delta < 0 || "
                    "!(infiniband || tcp || macc || udp.port == 4793 || eth.type == 0x88b5 || "
                    "eth.type == 0x88b6)"),
              0);
  }

  ScratchFolder folder;
  std::string file = folder.path() / "link.pcap";
};

TEST_F(Capture, RoceHasWritesCnpsAndPauses) {
  EXPECT_EQ(
      capture({"fabric=roce", "switch.buffer=1400KB", flows_between({{0, 1}, {2, 1}}, "1MiB")})
          .status,
      0);
  expect_sound();
  EXPECT_EQ(fields("infiniband.bth.opcode == 6",
                   "-e frame.time_epoch -e frame.len -e ip.dsfield.dscp -e udp.dstport -e "
                   "infiniband.reth.dmalen"),
            "0.000000300\t4170\t26\t4791\t1048576\n");
  EXPECT_EQ(count("infiniband.bth.opcode == 7"), 254);
  EXPECT_EQ(count("infiniband.bth.opcode == 17 && infiniband.bth.psn == 255"), 1);
  EXPECT_GT(count("infiniband.bth.opcode == 129 && ip.dsfield.dscp == 48 && ip.len == 60"), 0);
  EXPECT_GT(count("macc.cbfc.enbv == 8 && macc.cbfc.pause_time.c3 == 65535"), 0);
}

TEST_F(Capture, VerbsHaveTheirFieldsInNetworkOrder) {
  for (const std::string fabric : {"infiniband", "roce"}) {
    const Outcome outcome =
        weft({"launch", source_path("examples/verbs.yaml"), "--set", "fabric=" + fabric, "--pcap",
              file, "--rank", VERBS_PROGRAMS "/wire_traffic"});
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    // The host is its own peer, so its cable carries each packet twice.
    for (const std::string filter :
         {"bth.opcode == 20 && infiniband.atomiceth.swapdt == 0x1112131415161718 && "
          "infiniband.atomiceth.cmpdt == 0",
          "bth.opcode == 19 && infiniband.atomiceth.swapdt == 7 && infiniband.atomiceth.cmpdt == "
          "0x121416181a1c1e20",
          "atomicacketh.origremdt == 0x0102030405060708",
          "atomicacketh.origremdt == 0x121416181a1c1e20",
          "bth.opcode == 11 && infiniband.immdt == a1:a2:a3:a4 && infiniband.reth.dmalen == 258 && "
          "infiniband.bth.padcnt == 2 && infiniband.bth.se == 1",
          "bth.opcode == 10 && infiniband.bth.psn == 0x123456 && infiniband.bth.se == 0",
          "aeth.syndrome.timer == 12 && infiniband.aeth.syndrome.opcode == 1",
          "aeth.syndrome.timer == 5 && infiniband.aeth.syndrome.opcode == 1",
          "bth.opcode == 42 && infiniband.reth.dmalen == 24 && infiniband.bth.a == 0",
          "deth.q_key == 0x01020305 && (ip || infiniband.grh.dgid == fe80::200:0:a00:1 && "
          "infiniband.grh.paylen == 32 && infiniband.grh.nxthdr == 0x1b)",
          "bth.opcode == 100 && infiniband.deth.q_key == 0x01020304 && infiniband.deth.srcqp == "
          "infiniband.bth.destqp && infiniband.bth.a == 0"})
      EXPECT_EQ(count("infiniband." + filter), 2) << fabric << ": " << filter;
  }
}

TEST_F(Capture, TcpIsOneUnbrokenStream) {
  EXPECT_EQ(capture({"fabric=tcp", "nic.queue_pairs=1", "sim.payload=true",
                     flows_between({{0, 1}}, "100001")})
                .status,
            0);
  expect_sound();
  EXPECT_EQ(count("tcp.analysis.flags"), 0);
  EXPECT_EQ(count("tcp.ack_raw == 100018"), 1);  // 1, a header of 16, and the payload
}

TEST_F(Capture, UltraEthernetHasTrimsNacksAndCredits) {
  const Words incast{"fabric=ultra-ethernet", "nic.congestion=rccc", "switch.queue_limit=50KB",
                     "workload={kind: incast, size: 1MiB}"};
  EXPECT_EQ(capture(incast).status, 0);
  expect_sound();
  EXPECT_EQ(count("frame.len == 4202 && udp.payload[0] == 0x69"), 512);
  EXPECT_GT(count("frame.len == 60 && ip.dsfield.dscp == 33"), 0);
  EXPECT_EQ(count("udp.payload[0] == 0x50 && udp.payload[2] == 0x02"),
            count("frame.len == 60 && ip.dsfield.dscp == 33"));
  EXPECT_GT(count("udp.payload[0:2] == 5b:80"), 0);
  EXPECT_EQ(capture(incast + Words{"uet.unified_header=true", "csig.tag=compact"}).status, 0);
  expect_sound();
  EXPECT_EQ(count("frame.len == 4186"), 512);
}

TEST_F(Capture, InfiniBandIsInErf) {
  EXPECT_EQ(capture({"workload={kind: allreduce, algorithm: sharp, size: 64KiB}"}).status, 0);
  expect_sound();
  EXPECT_EQ(capture({flows_between({{0, 2}}, "4097")}, {"--pcap-link", "switch0,host2"}).status, 0);
  expect_sound();
  EXPECT_EQ(fields("infiniband.lrh.dlid == 3", "-e infiniband.lrh.pktlen -e infiniband.bth.padcnt"),
            "1034\t0\n11\t3\n");
}

TEST_F(Capture, ChangesNoResultAndStopsAtItsLimit) {
  const Words lossy{"fabric=spectrum-x", "link.loss=1%", "workload={kind: allreduce, size: 1MB}"};
  const Outcome outcome = capture(lossy, {"--pcap-limit", "1MB", "--pcap-link", "switch0:2"});
  EXPECT_THAT(outcome.err, HasSubstr("the capture reached --pcap-limit"));
  EXPECT_NEAR(static_cast<double>(std::filesystem::file_size(file)), 997'500, 2500);
  expect_sound();
  EXPECT_EQ(Results{boost::json::parse(outcome.out)}.essence(),
            run(lossy + Words{"topology={kind: star, hosts: 3}"}).essence());
}

TEST_F(Capture, RefusesALinkOrAFileThatIsNotThere) {
  const Words flow{flows_between({{0, 1}}, "1")};
  EXPECT_THAT(capture(flow, {"--pcap-link", "leaf9"}).err, HasSubstr("no chip is named 'leaf9'"));
  EXPECT_THAT(capture(flow, {"--pcap-link", "host0,host1"}).err, HasSubstr("names no cable"));
  file = folder.path() / "missing" / "link.pcap";
  EXPECT_EQ(capture(flow).status, 2);
}

}  // namespace
}  // namespace weft::test
