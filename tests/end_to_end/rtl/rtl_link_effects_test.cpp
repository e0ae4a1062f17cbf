#include <regex>

#include "end_to_end/rtl/rtl_link.h"

namespace weft::test {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;

TEST_F(RtlOnALink, MarksSlowDcqcn) {
  const Words flow{flows_between({{0, 1}}, "4MiB")};
  const Results marked = marker(flow);
  EXPECT_EQ(marked["/totals/ecn_marks"], 1024 / 16);
  EXPECT_EQ(marked["/totals/drops"], 0);
  EXPECT_LT(goodput(marked), 0.7 * goodput(marker(flow + Words{"marker.every=0"})));
}

// A run that exits with 0 has passed the audit of packets and credits, and the check of its data.
TEST_F(RtlOnALink, DroppedAndDamagedFramesAreResent) {
  for (const Words& fabric : kFabrics) {
    for (const auto& [action, counter] :
         {std::pair(kDrop, "dropped"), std::pair(kFlip, "damaged")}) {
      const Results results =
          meddler(fabric + Words{action, "meddler.every=23", "meddler.offset=24", "meddler.mask=4",
                                 "rtl_link.corrupts=true", "rtl_link.timeout=2000"});
      const double lost = results[std::string("/rtl_links/0/") + counter];
      EXPECT_EQ(lost, std::floor(results["/rtl_links/0/frames_in"] / 23)) << fabric.back();
      const bool has_retry = fabric.back() == "link.retry=true";
      EXPECT_EQ(results["/totals/drops"], has_retry ? 0 : lost) << fabric.back();
      EXPECT_GT(results[has_retry ? "/totals/replays" : "/totals/retransmits"], 0);
    }
  }
}

TEST_F(RtlOnALink, CopiesAndOvertakersArriveSo) {
  for (const Words& fabric : kFabrics) {
    const Results copied = meddler(fabric + Words{kDuplicate, "meddler.every=4"});
    EXPECT_EQ(copied["/rtl_links/0/duplicated"], std::floor(copied["/rtl_links/0/frames_in"] / 4));
    const Results passed =
        meddler(fabric + Words{kOvertake, "meddler.every=23", "meddler.delay=2000",
                               "nic.queue_pairs=1", "rtl_link.lossy=true"});
    EXPECT_GT(passed["/totals/out_of_order"] + passed["/totals/replays"], 0) << fabric.back();
  }
}

TEST_F(RtlOnALink, ACopyWithoutCreditIsLost) {
  const Results results = meddler({"fabric=infiniband", "nic.lane_buffer=8KiB", kDuplicate});
  EXPECT_EQ(results["/totals/drops"], 64);
  EXPECT_EQ(results["/totals/retransmits"], 0);
}

TEST_F(RtlOnALink, AChangeWithGoodCrcsTakesEffect) {
  const Words sealed{kFlip, "meddler.every=16", "meddler.seal=1"};
  const Words payload = sealed + Words{"meddler.offset=200", "meddler.mask=1"};
  EXPECT_EQ(meddler(payload, 1).text("/problems/0"), "host 1 received 4 wrong bytes");
  meddler(payload + Words{"sim.payload=false"}, 1);
  EXPECT_THAT(last.err, ContainsRegex("cannot carry: byte 200 .payload. .* sim.payload is off"));

  // DSCP 26 becomes 10, whose priority has no PFC, so a slow link beyond overflows its queue.
  const Words squeezed{"fabric=roce-pfc",
                       "rtl_link.between=[host0, switch0]",
                       "rtl_link.lossy=true",
                       "switch.buffer=1MB",
                       flows_between({{0, 1}}, "1MiB"),
                       "link.overrides=[{between: [switch0, host1], rate: 100G}]"};
  EXPECT_EQ(meddler(squeezed)["/totals/drops"], 0);
  const Words dscp{kFlip, "meddler.seal=1", "meddler.offset=15", "meddler.mask=64"};
  EXPECT_GT(meddler(squeezed + dscp)["/totals/drops"], 0);
}

TEST_F(RtlOnALink, ThePlantedBugIsCaughtWithItsFrameAndCycle) {
  // Frame 15 leaves at 300 ns + 4,194 + 13 x 4,178 bytes at 400 Gb/s, or 1,470.16 ns. Its second
  // beat is due 1.28 ns later, goes in at the next edge, and comes out at the one after that.
  const Results results =
      marker({"marker.plant_bug=1", "rtl_link.between=[host0, switch0]", "sim.payload=false"}, 1);
  EXPECT_THAT(results.text("/problems/0"),
              ContainsRegex("^the RTL .marker. from host0 to switch0 damaged frame 15 .write, PSN "
                            "14, 4,154 bytes. at cycle 1473 .1473000 ps.: its ICRC is .*; byte 79 "
                            ".payload. went in as 00 and came out as 03$"));
}

TEST_F(RtlOnALink, EachCheckFires) {
  const auto flip = [](int offset) {
    return Words{kFlip, "meddler.mask=1", "meddler.offset=" + std::to_string(offset)};
  };
  const std::pair<Words, const char*> kCases[] = {
      {flip(15), "frame 3 .* its IP checksum is .* byte 15 .IP header."},
      {flip(53), "frame 3 .write, PSN 2, .* its ICRC is .* byte 53 .BTH."},
      {flip(7) + Words{"rtl_link.fcs=true"}, "its FCS is .* byte 7 .source address."},
      {flip(300) + Words{"fabric=infiniband"}, "its VCRC is .* byte 300 .payload."},
      {flip(300) + Words{"fabric=tcp"}, "its TCP checksum is"},
      {flip(300) + Words{"fabric=ultra-ethernet"}, "its CRC is"},
      {flip(33) + Words{"meddler.seal=1", "rtl_link.corrupts=true"}, "cannot carry: byte 33"},
      {{"meddler.action=5"}, "came out with 4,153 bytes, and its length field does not agree"},
      {{"meddler.action=6"}, "hangs at cycle .* it has taken no beat of frame 3 "},
      {{"meddler.action=7", "rtl_link.stall=50%"}, "tdata changed while its beat waited"},
      {{"meddler.action=8"}, "in frame 1 of its output: tkeep.5. is low in a beat without tlast"},
      {{"meddler.action=9"}, "no tlast came in 65000 bytes"},
      {{"meddler.action=9", flows_between({{0, 1}}, "1")}, "left frame 1 of its output without"},
      {{"meddler.action=10"}, "stopped the simulation at cycle"},
      {{"meddler.delay=900", "rtl_link.timeout=500"}, "It may be a late one"}};
  for (const auto& [settings, message] : kCases) {
    EXPECT_EQ(meddler(Words{"meddler.every=3"} + settings, 1).text("/status"), "failed");
    EXPECT_THAT(last.err, ContainsRegex(message));
  }
}

TEST_F(RtlOnALink, BadSettingsAreRefused) {
  const std::pair<Words, const char*> kCases[] = {
      {{"rtl_link.between=[host0, host1]"}, "no cable joins 'host0' and 'host1'"},
      {{"rtl_link.cable=1"}, "not so many cables"},
      {{"sim.detail=loose"}, "sim.detail is loose"},
      {{"rtl_link.timeout=1"}, "must be longer than rtl_link.latency"},
      {{"fabric=infiniband", "rtl_link.fcs=true"}, "has no meaning on InfiniBand"},
      {{"fabric=scheduled", "topology={kind: fat-tree, hosts: 8, tiers: 2, radix: 4}",
        "rtl_link.between=[leaf0, spine0]"},
       "carries cells"}};
  for (const auto& [settings, message] : kCases) {
    marker(settings, 2);
    EXPECT_THAT(last.err, HasSubstr(message));
  }
  results_of(command(WEFT_PROGRAM, {}), 2);
  EXPECT_THAT(last.err, HasSubstr("fabric.yaml:6: rtl_link.between: this program has no block"));
}

/// In hexadecimal, as tshark reads them.
Words frames_in_capture(const std::string& file) {
  const std::string json = shell("tshark -n -T json -x -j frame -r " + quoted_word(file)).out;
  Words frames;
  const boost::json::value packets = boost::json::parse(json);
  for (const boost::json::value& packet : packets.as_array())
    frames.emplace_back(packet.at_pointer("/_source/layers/frame_raw/0").as_string());
  return frames;
}

TEST_F(RtlOnALink, TsharkReadsTheBytesThatTheBlockSawAndGave) {
  if (shell("command -v tshark").status != 0) GTEST_SKIP() << "tshark is not installed";
  const std::string file = folder.path() / "block.pcap";
  for (const auto& [fabric, side] :
       {std::pair("roce", "in"), std::pair("roce", "out"), std::pair("infiniband", "in")}) {
    results_of(command(WEFT_MEDDLER_WEFT,
                       {std::string("fabric=") + fabric, flows_between({{0, 1}, {1, 0}}, "20001"),
                        "meddler={action: 4, every: 4, offset: 20, mask: 1, log: 1}",
                        "rtl_link.corrupts=true"}) +
               " --pcap " + quoted_word(file) + " --pcap-rtl " + side);
    Words printed;
    std::istringstream lines(last.out);
    for (std::string word, bytes; lines >> word >> bytes && word != "{";) {
      if (word == side) printed.push_back(bytes);
    }
    EXPECT_GT(printed.size(), 5U);
    EXPECT_TRUE(frames_in_capture(file) == printed) << fabric << " " << side;
  }
}

TEST_F(RtlOnALink, WavesShowEachBlockAtItsCycles) {
  const std::string file = folder.path() / "blocks.vcd";
  results_of(command(WEFT_MARKER_WEFT,
                     {"rtl_link={between: [host0, switch0], direction: both, timeout: 50}",
                      flows_between({{0, 1}}, "1")}) +
             " --waves " + quoted_word(file));
  const std::string waves = read_file(file);
  EXPECT_THAT(waves, HasSubstr("$scope module switch0_port_1_to_host0 $end"));
  // The frame leaves its NIC at 300 ns, so it is offered to the edge at 301 ns.
  std::smatch valid;
  const std::string scope = waves.substr(waves.find("$scope module host0_to_switch0 $end"), 3000);
  ASSERT_TRUE(std::regex_search(scope, valid, std::regex(R"(1 (\S+) s_axis_tvalid)")));
  const std::size_t rise = waves.find("\n1" + valid.str(1) + "\n");
  EXPECT_EQ(waves.substr(waves.rfind("\n#", rise), 9), "\n#300500\n");
}

}  // namespace
}  // namespace weft::test
