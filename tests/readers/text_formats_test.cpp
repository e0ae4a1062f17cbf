#include <fmt/format.h>
#include <fmt/ranges.h>

#include <boost/algorithm/string/case_conv.hpp>
#include <boost/algorithm/string/replace.hpp>
#include <set>

#include "readers/reading.h"
#include "weft/core/random.h"

namespace weft::test {
namespace {

using readers::FlowColumns;
using readers::Reading;
using workload::SizeDistribution;
using workload::Step;
using workload::Trace;
using workload::Workload;
using Indices = std::vector<std::uint32_t>;

/// A word for each step: its nanoseconds or its traffic, and then what it waits for.
std::string outline(const Trace& trace, std::uint32_t rank = 0) {
  std::vector<std::string> words;
  for (const Step& step : trace.scripts[trace.script_of_rank[rank]].steps) {
    std::string word = std::to_string(step.duration.count() / 1000);
    if (step.kind == Step::Kind::Collective) {
      word = fmt::format("{}:{}@{}", step.collective->name, step.bytes, step.family);
    } else if (step.kind != Step::Kind::Compute) {
      word = fmt::format("{}:{}+{}#{}", step.kind == Step::Kind::Send ? "send" : "recv", step.bytes,
                         static_cast<int>(step.peer), static_cast<int>(step.tag));
    }
    if (step.resource != Step::kNoResource) word += fmt::format("/{}", step.resource);
    for (const std::uint32_t earlier : step.after) word += fmt::format("<{}", earlier);
    for (const std::uint32_t earlier : step.after_start) word += fmt::format("~{}", earlier);
    words.push_back(word);
  }
  return fmt::format("{}", fmt::join(words, " "));
}

TEST(Simai, RunsForwardThenRecomputesAndGoesBack) {
  const auto trace = read_as<Trace>(fixture("simai/experts.txt"));
  EXPECT_EQ(outline(trace),
            "1000 2000<0 allgather:32000@0<1 10<2 3000<3 alltoall:8000@1<4 10<5 "  // forward
            "2000<6 allgather:32000@0<7 10<8 "                                     // row 1 again
            "3100<9 3200<10 allreduce:4000@2<11 10<12 "
            "2100<11 allreduce:16000@0<14 10<15 2200<16 "
            "1100<17 1200<18 reducescatter:64000@3<19 10<20");
  using Family = workload::Family;
  EXPECT_THAT(
      trace.families,
      ElementsAre(Family{{0, 1}, {2, 3}, {4, 5}, {6, 7}}, Family{{0, 2}, {1, 3}, {4, 6}, {5, 7}},
                  Family{{0, 4}, {1, 5}, {2, 6}, {3, 7}}, Family{{0, 2, 4, 6}, {1, 3, 5, 7}}));
}

TEST(Simai, KeepsDataParallelGroupsWithinAPipelineStage) {
  const Reading reading = read(replaced(fixture("simai/experts.txt"), "pp: 1", "pp: 2"));
  EXPECT_EQ(std::get<Trace>(reading.content).families.back(),
            (workload::Family{{0, 2}, {1, 3}, {4, 6}, {5, 7}}));
  EXPECT_THAT(reading.warnings, ElementsAre(HasSubstr("f:1: there is no pp_comm")));
}

TEST(Simai, ExpertsSpanTensorGroupsWhereReplicasAreTooFew) {
  const auto trace = read_as<Trace>(
      "HYBRID_TRANSFORMER model_parallel_NPU_group: 4 ep: 4 all_gpus: 8\n1\n"
      "a -1 1 ALLTOALL_EP 8 1 NONE 0 1 ALLREDUCE_DP_EP 8 0\n");
  EXPECT_THAT(trace.families, ElementsAre(workload::Family{{0, 1, 2, 3}, {4, 5, 6, 7}},
                                          workload::Family{{0, 4}, {1, 5}, {2, 6}, {3, 7}}));
}

TEST(Simai, FollowsEachPolicy) {
  const std::string rows =
      "\n2\na -1 1 ALLGATHER 80 2 ALLREDUCE 88 3 ALLREDUCE 96 0\n"
      "b -1 4 NONE 0 5 ALLREDUCE 104 6 ALLREDUCE 112 0\n";
  const auto run = [&](const std::string& policy) {
    return outline(read_as<Trace>(policy + rows));
  };
  EXPECT_EQ(run("MICRO"), "allreduce:96@0 allreduce:112@0");
  EXPECT_EQ(run("DATA"), "1 4<0 6<1 allreduce:112@0<2 5<2 3<4 allreduce:96@0<5");
  EXPECT_EQ(run("DISTRIBUTED_INFERENCE"), "1 allgather:80@0<0 4<1");
  EXPECT_EQ(run("MODEL"), "1 allgather:80@0<0 4<1 5<2 allreduce:104@0<3 6<3 2<4<5 3<6");
}

TEST(Simai, RefusesWithTheCause) {
  const std::string good = fixture("simai/experts.txt");
  expect_refusals({
      {replaced(good, "\n3\n", "\n9\n"), "f:2: the file announces 9 rows, but holds 3"},
      {replaced(good, "\n3\n", "\n2\n"), "f:2: the file announces 2 rows, but holds 3"},
      {replaced(good, "\n3\n", "\n99999999999\n"), "f:2: more than the limit"},
      {replaced(good, "all_gpus: 8", "all_gpus: 9"), "f:1: 9 ranks do not divide"},
      {replaced(good, "all_gpus: 8", "all_gpus: 4000000000"), "f:1: more than the limit"},
      {replaced(good, "ep: 2", "ep: 3"), "ep 3 does not divide"},
      {replaced(good, "checkpoints: 1 1", "checkpoints: 0"), "no checkpoint is before it"},
      {replaced(good, "initiates: 1 2", "initiates: 1 3"), "names row 3"},
      {replaced(good, "ALLGATHER", "ALLREDUCEALLTOALL"), "f:4: the collective 'ALLREDUCEALLTOALL'"},
      {replaced(good, " 64000", ""), "f:3: a row has 12 fields, but this one has 11"},
      {"HYBRID_DLRM 3\n1\n", "f:1: the policy 'HYBRID_DLRM' is not available"},
  });
  EXPECT_THAT(error_from([&] { read(good, {.hosts = 8, .ranks = 4}); }),
              HasSubstr("this is for 8 ranks, but workload.ranks is 4"));
  EXPECT_THAT(read(replaced(good, "ga:", "cp:")).warnings, ElementsAre(HasSubstr("key 'cp'")));
}

TEST(Simai, AnyShapeGivesGroupsThatMeetInOneRank) {
  RandomStream random(Seed{3});
  for (int round = 0; round < 50; ++round) {
    const std::uint64_t tp = 2 + random.below(3), ep = 2 + random.below(3);
    const std::uint64_t copies = 2 + random.below(3), pp = 1 + random.below(3);
    const auto trace = read_as<Trace>(fmt::format(
        "HYBRID_TRANSFORMER model_parallel_NPU_group: {} ep: {} pp: {} all_gpus: {}\n1\n"
        "a -1 1 ALLREDUCE 8 1 ALLTOALL_EP 8 1 ALLREDUCE_DP_EP 8 0\n",
        tp, ep, pp, tp * ep * copies * pp));
    ASSERT_EQ(trace.families.size(), 3U);
    const std::uint64_t sizes[] = {tp, ep, copies};
    std::set<std::pair<std::uint32_t, std::uint32_t>> pairs;
    for (std::size_t family = 0; family < 3; ++family) {
      EXPECT_EQ(trace.families[family].size() * sizes[family], trace.ranks());
      for (const Indices& group : trace.families[family]) {
        EXPECT_EQ(group.size(), sizes[family]);
        EXPECT_EQ(group.front() / (tp * ep * copies), group.back() / (tp * ep * copies));
        for (const std::uint32_t a : group) {
          for (const std::uint32_t b : group) EXPECT_TRUE(a == b || pairs.emplace(a, b).second);
        }
      }
    }
  }
}

TEST(Goal, SortsStepsAndKeepsTheirDependencies) {
  const Reading reading = read(fixture("goal/relay.goal"));
  const auto& trace = std::get<Trace>(reading.content);
  EXPECT_EQ(outline(trace, 0), "1500/1 send:4096+1#7<0");
  EXPECT_EQ(outline(trace, 1), "recv:4096+2#7 send:100+1#9<0 20/2~0");
  EXPECT_EQ(outline(trace, 2), "recv:100+-1#-1");
  EXPECT_EQ(reading.summary, "3 ranks, 2 sends (4,196 bytes), 2 receives, 2 calcs");
  EXPECT_THAT(reading.warnings, IsEmpty());
}

TEST(Goal, ASendWaitsForItsCpuWithoutHoldingIt) {
  EXPECT_EQ(outline(read_as<Trace>(replaced(fixture("goal/relay.goal"), "cpu 1", "cpu 0"))),
            "1500/0 0/0<0 send:4096+1#7<1");
}

TEST(Goal, RefusesWithTheCause) {
  const std::string good = fixture("goal/relay.goal");
  expect_refusals({
      {replaced(good, "log irequires in", "in irequires on"),
       "f:9: rank 1 has a cycle: 'on' waits for 'in', which waits for 'on'"},
      {replaced(good, "from 0 tag 7", "from 0 tag 8"),
       "f:10: rank 1 would wait for ever: it has 1 receive from rank 0 with tag 8, but is sent 0"},
      {replaced(good, "recv 100b", "recv 1b from 1 tag -1\nrecv 100b"), "2 receives from any rank"},
      {replaced(good, "requires work", "requires rest"), "f:6: rank 0 has no label 'rest'"},
      {replaced(good, "work:", "out:"), "f:5: rank 0 has the label 'out' twice"},
      {replaced(good, "to 1", "to 3"), "f:4: rank 3 is out of range"},
      {replaced(good, "rank 2 {", "rank 1 {"), "f:17: rank 1 has a second block"},
      {replaced(good, "*/", ""), "f:11: the comment that starts here never ends"},
      {good.substr(0, good.size() - 2),
       "f:18: expected a label or an operation, but the file ends"},
      {"num_ranks 4000000000", "f:1: more than the limit"},
  });
}

TEST(Goal, WarnsOfWhatRunsButLooksWrong) {
  const std::string good = fixture("goal/relay.goal");
  const auto warnings = [&](auto from, auto to) { return read(replaced(good, from, to)).warnings; };
  EXPECT_THAT(warnings("recv 100b from -1 tag -1", ""),
              ElementsAre(HasSubstr("f:9: rank 2 has too few receives")));
  EXPECT_THAT(warnings("recv 4096b", "recv 40b"), ElementsAre(HasSubstr("expects 40 bytes")));
  EXPECT_THAT(warnings("num_ranks 3", "num_ranks 5"), ElementsAre(HasSubstr("for 2 of the 5")));
  EXPECT_THAT(warnings("nic 0", "nic 1"), ElementsAre(HasSubstr("f:9: nic numbers")));
}

TEST(Goal, AnyOrderOfLinesGivesTheSameGraph) {
  RandomStream random(Seed{5});
  for (int round = 0; round < 50; ++round) {
    std::set<std::pair<std::int64_t, std::int64_t>> written, found;
    std::vector<std::string> lines;
    for (std::int64_t step = 1; step <= 12; ++step) {
      lines.push_back(fmt::format("l{0}: calc {0}", step));
      for (std::int64_t earlier = 1; earlier < step; ++earlier) {
        if (!random.chance(0.3)) continue;
        written.emplace(step, earlier);
        lines.push_back(fmt::format("l{} requires l{}", step, earlier));
      }
    }
    for (std::string& line : lines) std::swap(line, lines[random.below(lines.size())]);
    const auto trace =
        read_as<Trace>(fmt::format("num_ranks 1\nrank 0 {{\n{}\n}}", fmt::join(lines, "\n")));
    const std::vector<Step>& steps = trace.scripts[trace.script_of_rank[0]].steps;
    for (const Step& step : steps) {
      for (const std::uint32_t earlier : step.after) {
        found.emplace(step.duration / 1_ns, steps[earlier].duration / 1_ns);
      }
    }
    EXPECT_EQ(found, written);
  }
}

TEST(FlowFile, AllDialectsGiveTheFlowsThatWereWritten) {
  RandomStream random(Seed{7});
  for (int round = 0; round < 60; ++round) {
    std::vector<workload::Flow> flows(1 + random.below(5));
    std::string text = fmt::format("{}  \n", flows.size());
    for (workload::Flow& flow : flows) {
      flow.source = static_cast<std::uint32_t>(random.below(8));
      flow.destination = static_cast<std::uint32_t>((flow.source + 1 + random.below(7)) % 8);
      flow.bytes = 1000 * random.below(50'000'000);
      flow.start = 2000_ms + 1_ns * random.below(1'000'000'000);
      const std::string start = fmt::format("2.{:09}", (flow.start - 2000_ms) / 1_ns);
      const std::string tails[] = {fmt::format("100 {} {}", flow.bytes, start),
                                   fmt::format("{} {}", flow.bytes, start),
                                   fmt::format("{} {} 9", flow.bytes / 1000, start)};
      text += fmt::format("{} {} 3 {}\n", flow.source, flow.destination, tails[round % 3]);
    }
    const auto work = read_as<Workload>(text, {.hosts = 8, .keeps_first_start = true});
    ASSERT_EQ(work.flows.size(), flows.size());
    for (std::size_t index = 0; index < flows.size(); ++index) {
      const workload::Flow &a = work.flows[index], &b = flows[index];
      EXPECT_EQ(std::tie(a.source, a.destination, a.bytes, a.start),
                std::tie(b.source, b.destination, b.bytes, b.start));
      EXPECT_EQ(a.line, index + 2);
    }
  }
}

TEST(FlowFile, FollowsTheOptions) {
  const auto work =
      read_as<Workload>(fixture("flows/hpcc.txt"), {.hosts = 4, .host_ids = {3, 2, 1, 0}});
  EXPECT_EQ(work.flows[0].source, 3U);
  EXPECT_EQ(work.flows[0].destination, 1U);
  EXPECT_EQ(work.flows[0].start, 0_ps);
  EXPECT_EQ(work.flows[1].start, 13500_ns);
  const readers::Options packets{
      .hosts = 8, .flow_columns = FlowColumns::Packets, .packet_bytes = 9};
  EXPECT_EQ(read_as<Workload>("1\n0 1 3 50 2 9\n", packets).flows[0].bytes, 450U);
  EXPECT_THAT(error_from([] {
                read(fixture("flows/hpcc.txt"), {.hosts = 2, .host_ids = {0, 1}});
              }),
              HasSubstr("f:2: node 2 is not a host"));
}

TEST(FlowFile, ChecksTheCount) {
  const std::string good = fixture("flows/hpcc.txt");
  EXPECT_THAT(read(replaced(good, "3", "2")).warnings, ElementsAre(HasSubstr("f:4: skipped")));
  std::string stale = "980\n";
  for (int row = 0; row < 98; ++row) stale += "0 1 3 100 5 2\n";
  EXPECT_THAT(read(stale).warnings, ElementsAre(HasSubstr("declares 980 flows, but holds 98")));
  expect_refusals({{replaced(good, "3", "30"), "f:1: the file declares 30 flows, but holds 3"},
                   {replaced(good, "3", "99999999999"), "f:1: more than the limit"},
                   {good.substr(2), "f:1: an ns-3 flow file starts with the count"},
                   {replaced(good, "1 2 3 100", "1 2 3"), "f:3: expected source"},
                   {"1\n0 1 3 5000 2 9.5\n", "f:1: columns 4 to 6 may be"},
                   {replaced(good, "1 2", "1 8"), "f:3: host 8 is out of range"},
                   {replaced(good, "1 2", "2 2"), "f:3: node 2 sends to itself"}});
}

TEST(Distribution, EveryFamilyHasTheMeanOfItsSegments) {
  for (const char* name : {"percent.txt", "commas.csv", "mean_first.txt"}) {
    const Reading reading = read(fixture(std::string("distribution/") + name));
    EXPECT_DOUBLE_EQ(std::get<SizeDistribution>(reading.content).mean(),
                     500 * 0.5 + 5000 * 0.25 + 54500 * 0.25);
    EXPECT_THAT(reading.warnings, IsEmpty());
  }
  const std::string packets = fixture("distribution/packets.txt");
  EXPECT_DOUBLE_EQ(read_as<SizeDistribution>(packets).mean(), (2 * 0.5 + 6 * 0.5) * 1460);
  EXPECT_THAT(read(packets).notes, ElementsAre(HasSubstr("packets of 1,460 bytes")));
  EXPECT_DOUBLE_EQ(read_as<SizeDistribution>("6\n2 0\n10 1", {.packet_bytes = 100}).mean(), 600);
  EXPECT_DOUBLE_EQ(read_as<SizeDistribution>("size;share\n10;0,5\n30;1").mean(), 15);
  EXPECT_THAT(read("60\n2 0\n10 1").warnings, ElementsAre(HasSubstr("f:1: the stated mean is 60")));
}

TEST(Distribution, ADrawAtAPointGivesItsSize) {
  RandomStream random(Seed{9});
  for (int round = 0; round < 40; ++round) {
    std::vector<std::uint64_t> sizes;
    std::string text;
    for (int point = 0; point <= 8; ++point) {
      sizes.push_back((sizes.empty() ? 1 : sizes.back()) + random.below(3) * random.below(100000));
      text += fmt::format("{}{}{}\n", sizes.back(), round % 2 == 0 ? " " : ",",
                          point / 8.0 * (round % 4 < 2 ? 1 : 100));
    }
    const auto distribution = read_as<SizeDistribution>(text);
    for (int point = 0; point < 8; ++point)
      EXPECT_EQ(distribution.size_at(point / 8.0), sizes[point]);
  }
}

TEST(Distribution, RefusesWithTheCause) {
  expect_refusals({{"5 0\n4 1", "f:2: the size falls from 5 to 4"},
                   {"4 0.6\n5 0.4", "f:2: the probability falls"},
                   {"4,\n5,1", "f:1: expected a size and"},
                   {"4;0\n5.000;1", "f:2: the size in '5.000;1' may have a mark"},
                   {"4 0\n5 0.9", "f:2: the last probability is 0.9"},
                   {"4 2 0\n5 1 1", "f:1: the middle one"},
                   {"4 0\n5 0.5\n6", "f:3: expected a size and"},
                   {"10K 0.5\n50000 1", "f:1: size: '10K'"},
                   {"4 0\n5 0.5\nnan 1", "f:3: size: 'nan'"},
                   {"4 0\n1e30 1", "f:2: the largest size is over the limit"}});
}

TEST(Formats, NeighboursAreNamed) {
  expect_refusals({{fixture("topology/small.topo"), "an htsim .topo file, which is a topology"},
                   {fixture("topology/records.out"), "ibnetdiscover"},
                   {fixture("topology/ports.out"), "ibnetdiscover"},
                   {fixture("topology/ns3.txt"), "an ns-3 topology"},
                   {fixture("topology/simai.txt"), "a SimAI topology"},
                   {fixture("topology/tree.conf"), "Slurm"},
                   {fixture("groups/pairs.json"), "a Chakra groups file"},
                   {fixture("scenario/anchors.yaml"), "a scenario"},
                   {"# nThread 1 nGpus 1 minBytes 8\n8 2 float sum", "an nccl-tests log"},
                   {"<system/>", "an MSCCL algorithm starts with 'algo'"},
                   {"# nothing\n", "the file is empty"},
                   {"hello", "f:1: 'hello' does not start a workload"}});
}

std::string essence(const Reading& reading) {
  std::string text = reading.format + reading.summary;
  if (const auto* trace = std::get_if<Trace>(&reading.content)) {
    for (std::uint32_t rank = 0; rank < trace->ranks(); ++rank) text += outline(*trace, rank);
  } else if (const auto* work = std::get_if<Workload>(&reading.content)) {
    for (const workload::Flow& flow : work->flows) {
      text += fmt::format(" {} {} {}", flow.source, flow.destination, flow.start.count());
    }
  }
  return text + fmt::format("{} {}", reading.notes, reading.warnings.size());
}

TEST(Formats, FilesAsPeopleSaveThemReadTheSame) {
  using boost::replace_all_copy;
  for (const std::string folder : {"simai", "goal", "flows", "distribution", "matrix", "msccl"}) {
    for (const auto& entry :
         std::filesystem::directory_iterator(source_path("tests/fixtures/" + folder))) {
      const std::string clean = read_file(entry.path());
      const std::string comment = folder == "msccl" ? "<!-- 1 2 -->\n" : "# 1 2\n";
      const std::string variants[] = {replace_all_copy(clean, "\n", "\r\n"),
                                      "\xef\xbb\xbf" + clean,
                                      replace_all_copy(clean, " ", "\t "),
                                      "\n" + replace_all_copy(clean, "\n", " \n\n"),
                                      boost::to_upper_copy(clean),
                                      boost::to_lower_copy(clean),
                                      replace_all_copy("\n" + clean, "\n", " " + comment),
                                      clean.substr(0, clean.size() - 1)};
      for (const std::string& variant : variants) {
        EXPECT_EQ(essence(read(variant)), essence(read(clean))) << variant;
      }
    }
  }
}

}  // namespace
}  // namespace weft::test
