#include <set>

#include "readers/chakra_nodes.h"
#include "readers/replay.h"
#include "weft/core/random.h"
#include "weft/workload/readers/formats.h"

namespace weft::test {
namespace {

using readers::Reading;
using workload::CollectiveKind;
using workload::Step;
using workload::Trace;

TEST(Chakra, ALoneFileIsReplayedOnEveryRank) {
  for (const char* name : {"chakra/step.0.et", "chakra/packed.0.et.gz"}) {
    const Reading reading = read(fixture(name), {.hosts = 8, .ranks = 6});
    const auto& trace = std::get<Trace>(reading.content);
    EXPECT_EQ(trace.ranks(), 6U);
    const std::vector<Step>& steps = trace.scripts.at(0).steps;
    ASSERT_EQ(steps.size(), 5U);
    EXPECT_EQ(steps[0].duration, 3_us);
    EXPECT_EQ(steps[1].collective, workload::kAllGather);
    EXPECT_EQ(steps[1].bytes, 6 * 1024U);
    EXPECT_EQ(steps[2].duration, 1_us);  // 4e8 operations at 400e12 a second
    EXPECT_THAT(steps[2].after, ElementsAre(1));
    EXPECT_EQ(steps[3].bytes, 65536U);
    EXPECT_THAT(reading.notes, Contains(HasSubstr("each of 6 ranks replays")));
    EXPECT_THAT(reading.warnings, ElementsAre(HasSubstr("record 5: ignored 1 control dependency")));
  }
  EXPECT_EQ(read_as<Trace>('\0' + encode({collective(1, 0, 8)})).ranks(), 8U);
}

TEST(Chakra, OnlyAnAllGathersSizeIsOneRanksPiece) {
  const std::tuple<int, const CollectiveKind*, std::uint64_t> kinds[] = {
      {0, workload::kAllReduce, 800},     {1, workload::kReduce, 800},
      {2, workload::kAllGather, 6400},    {5, workload::kBroadcast, 800},
      {6, workload::kAllToAll, 800},      {7, workload::kReduceScatter, 800},
      {8, workload::kReduceScatter, 800}, {9, workload::kBarrier, 0}};
  for (const auto& [code, kind, bytes] : kinds) {
    const Step step = read_as<Trace>(encode({collective(0, code, 800)})).scripts[0].steps[0];
    EXPECT_EQ(std::pair(step.collective, step.bytes), std::pair(kind, bytes));
  }
}

TEST(Chakra, GroupsThatOverlapGoInDifferentFamilies) {
  const Nodes even{collective(0, 2, 100, 1), collective(1, 0, 8, 3)};
  const Nodes odd{collective(0, 2, 300, 2), collective(1, 0, 8, 3)};
  const Reading reading =
      read_ranks({even, odd, even, odd}, with_groups(fixture("groups/pairs.json")));
  const auto& trace = std::get<Trace>(reading.content);
  EXPECT_THAT(trace.families,
              ElementsAre(workload::Family{{0, 2}, {3, 1}}, workload::Family{{0, 1, 2, 3}}));
  EXPECT_THAT(trace.script_of_rank, ElementsAre(0, 1, 0, 1));
  EXPECT_EQ(trace.scripts[1].steps[0].bytes, 600U);
  // Holding a resource while waiting for other ranks could deadlock.
  EXPECT_EQ(trace.scripts[0].steps[0].resource, Step::kNoResource);
}

TEST(Chakra, MessagesAndWrappers) {
  const Node send{
      1, kSend, {{"comm_size", 64}, {"comm_dst", 0}, {"comm_tag", 5}, {"comm_type", 5}}};
  const Node receive{2, kReceive, {{"comm_size", 64}, {"comm_src", 2}, {"comm_tag", 5}}};
  const Node wrapper{3, kCollective, {{"is_cpu_op", 1}}, {}, {}, 7};
  const auto trace = std::get<Trace>(read_ranks({{receive}, {wrapper}, {send}}).content);
  const auto step = [&](std::uint32_t rank) { return trace.scripts[rank].steps[0]; };
  EXPECT_EQ(step(0).peer, 2U);
  EXPECT_EQ(step(0).resource, Step::kNoResource);
  EXPECT_EQ(step(1).kind, Step::Kind::Compute);
  EXPECT_TRUE(step(1).is_on_host);
  EXPECT_EQ(step(1).duration, 7_us);
  EXPECT_EQ(step(2).peer, 1U);
  EXPECT_EQ(step(2).tag, 5U);
  EXPECT_NE(step(2).resource, Step::kNoResource);
  EXPECT_THAT(error_from([&] {
                read_ranks({{receive}, {wrapper}, {wrapper}});
              }),
              HasSubstr("t.0.et, record 1: rank 0 would wait for ever"));
}

TEST(Chakra, RanksMustAgree) {
  const auto error = [](const std::vector<Nodes>& ranks, const std::string& groups = "{}") {
    return error_from([&] { read_ranks(ranks, with_groups(groups)); });
  };
  const Node first = collective(0, 0, 8), grouped = collective(0, 0, 8, 1);
  EXPECT_THAT(error({{first}, {collective(0, 0, 16)}}),
              HasSubstr("is allreduce of 16 bytes on rank 1, but allreduce of 8 bytes on rank 0"));
  EXPECT_THAT(error({{first}, {Node{}}}),
              HasSubstr("rank 1 has 0 collectives in the group of all"));
  EXPECT_THAT(error({{Node{}}, {first}}), HasSubstr("but rank 0 has none"));
  EXPECT_THAT(error({{grouped}, {grouped}}), HasSubstr("group '1', which nothing defines"));
  EXPECT_THAT(error({{grouped}, {grouped}}, R"({"1": [0]})"), HasSubstr("rank 1 is not in group"));
  EXPECT_THAT(error({{grouped}, {grouped}}, R"({"1": [0, 2]})"), HasSubstr("holds rank 2, but"));
  EXPECT_THAT(error({{first}}, R"({"1": [0, 0]})"), HasSubstr("holds rank 0 twice"));
  EXPECT_THAT(error({{first}}, "{\n\"1\": [0 1]}"),
              HasSubstr("g.json:2: the groups are not valid"));
  EXPECT_THAT(error({{first}}, std::string(100000, '[')), HasSubstr("limit of 32 levels"));
}

TEST(Chakra, AGatherAndAScatterAreMessagesWithTheFirstRank) {
  const auto lone = read_as<Trace>(encode({collective(0, 3, 90), collective(1, 4, 30)}),
                                   {.hosts = 8, .ranks = 3});
  EXPECT_EQ(sent_bytes(lone), (SentBytes{{{1, 0}, 90}, {{2, 0}, 90}, {{0, 1}, 10}, {{0, 2}, 10}}));
  const Node late{.id = 1, .microseconds = 5};
  Node gather = collective(2, 3, 8, 1);
  gather.data = {1};
  const Node next{.id = 3, .data = {2}, .microseconds = 1};
  const auto trace =
      std::get<Trace>(read_ranks({{late, gather}, {{1}, gather}, {{1}, gather, next}},
                                 with_groups(R"({"1": [2, 1, 0]})"))
                          .content);
  EXPECT_EQ(sent_bytes(trace), (SentBytes{{{0, 2}, 8}, {{1, 2}, 8}}));
  EXPECT_EQ(ideal_time(trace), 6_us);
}

TEST(Chakra, AListOfGroupsThatIsCutAnywhereKeepsItsWholeEntries) {
  const std::string first = R"([{"pg_name": "1", "ranks": [1, 0], "group_size": 2})";
  const std::string list = first + R"(, {"pg_name": "2", "ranks": [0, 1], "group_size": 2}])";
  for (std::size_t length = 12; length + 1 < list.size(); ++length) {
    for (const std::string mark : {"", "..."}) {
      const auto error = [&](std::int64_t group, const readers::Options& options) {
        const Node init{1,
                        kMetadata,
                        {},
                        {},
                        {},
                        0,
                        "## process_group:init ##",
                        "['" + list.substr(0, length) + mark + "']"};
        const Nodes nodes{init, collective(2, 0, 8, group)};
        return error_from([&] { read_ranks({nodes, nodes}, options); });
      };
      EXPECT_EQ(error(1, kEightHosts) == "accepted", length >= first.size());
      EXPECT_EQ(error(2, with_groups(R"({"2": [0, 1]})")), "accepted");
      EXPECT_THAT(error(2, kEightHosts),
                  testing::AllOf(HasSubstr("group '2'"), HasSubstr("PyTorch cut"),
                                 HasSubstr("workload.groups")));
    }
  }
}

TEST(Chakra, AnyRanksFileNamesTheSet) {
  const ScratchFolder folder;
  const std::string bytes = encode({collective(0, 0, 8)});
  folder.write("a.b.0.et", bytes);
  folder.write("b.2.et", bytes);
  const std::filesystem::path second = folder.write("a.b.1.et", bytes);
  const auto ranks = [&] {
    return std::get<Trace>(readers::read_workload(second, {"test"}, kEightHosts).content).ranks();
  };
  EXPECT_EQ(ranks(), 2U);
  folder.write("a.b.3.et", bytes);
  EXPECT_THAT(error_from(ranks), HasSubstr("a file for rank 3, but none for rank 2"));
}

TEST(Chakra, MisnamedRanksDrawAWarning) {
  const ScratchFolder folder;
  const std::string bytes = encode({collective(0, 0, 8)});
  const std::filesystem::path first = folder.write("t_0.et", bytes);
  const auto warnings = [&] {
    return readers::read_workload(first, {"test"}, kEightHosts).warnings;
  };
  EXPECT_THAT(warnings(), testing::IsEmpty());
  folder.write("t_1.et", bytes);
  EXPECT_THAT(warnings(), testing::ElementsAre(HasSubstr("'t_1.et' is not read")));
  EXPECT_THAT(error_from([&] { readers::read_workload(folder.path(), {"test"}, kEightHosts); }),
              HasSubstr("name one of its files"));
}

TEST(Chakra, RefusesWithTheCause) {
  using namespace std::string_literals;
  const std::string good = fixture("chakra/step.0.et");
  const std::string packed = fixture("chakra/packed.0.et.gz");
  expect_refusals({
      {encode({{1, kCompute, {}, {2}}, {2, kCompute, {}, {}, {1}}}),
       "cycle: node 1 waits for node 2, which waits for node 1"},
      {encode({{1, kCompute, {}, {4}}}), "node 1 needs data from node 4, which is absent"},
      {encode({{1}, {1}}), "record 2: node 1 is also in record 1"},
      {encode({{1, kSend, {{"comm_size", 8}}}}), "PyTorch converter leaves out the peers"},
      {encode({{1, kSend, {{"comm_size", 8}, {"comm_dst", 1}}}}), "cannot stand for every rank"},
      {encode({collective(0, 0, -8)}), "negative comm_size"},
      {encode({{1, kCollective}}), "has no comm_type"},
      {encode({{1, kCompute, {}, {}, {}, ~0ULL}}), "is over the limit"},
      {replaced(good, "\x03\x0a\x01\x01", "\x03\x0a\x01\x00"s), "only some dimensions"},
      {good.substr(0, good.size() - 1), "record 6: the record is incomplete"},
      {good + "\xff\xff\xff\xff\x0f", "record 7: the record is incomplete"},
      {"\x06\x08\x01\x18\x06\x68\x03", "the old flat schema"},
      {"\x06\x08\x01\x18\x06\x5a\x00"s, "the old schema of mid-2023"},
      {packed.substr(0, 40), "the compressed file is cut off"},
  });
  EXPECT_EQ(readers::gunzip(packed + packed, 2 * good.size(), {"f"}), good + good);
  EXPECT_THAT(error_from([&] { readers::gunzip(packed, 100, {"f"}); }),
              HasSubstr("unpacks to more than the limit of 100 B"));
}

TEST(Chakra, CallersThatMakeACycleGiveWayToData) {
  const Reading reading =
      read(encode({{1, kCompute, {{"rf_id", 1}}, {}, {2}}, {2, kCompute, {}, {1}}}));
  const std::vector<Step>& steps = std::get<Trace>(reading.content).scripts[0].steps;
  EXPECT_THAT(steps[0].after, IsEmpty());
  EXPECT_THAT(steps[1].after, ElementsAre(0));
  EXPECT_THAT(reading.warnings, ElementsAre(HasSubstr("make a cycle")));
}

TEST(Chakra, AnyIdsAndOrderOfRecordsGiveTheSameGraph) {
  RandomStream random(Seed{11});
  for (int round = 0; round < 50; ++round) {
    Nodes nodes;
    std::set<std::pair<std::uint64_t, std::uint64_t>> written, found;
    for (std::uint64_t time = 1; time <= 12; ++time) {
      Node node{.id = random.next(), .microseconds = time};
      for (const Node& earlier : nodes) {
        if (!random.chance(0.3)) continue;
        (random.chance(0.5) ? node.data : node.control).push_back(earlier.id);
        written.emplace(time, earlier.microseconds);
      }
      nodes.push_back(node);
    }
    for (Node& node : nodes) std::swap(node, nodes[random.below(nodes.size())]);
    const std::vector<Step> steps = read_as<Trace>(encode(nodes)).scripts[0].steps;
    for (const Step& step : steps) {
      for (const std::uint32_t earlier : step.after) {
        found.emplace(step.duration / 1_us, steps[earlier].duration / 1_us);
      }
    }
    EXPECT_EQ(found, written);
  }
}

}  // namespace
}  // namespace weft::test
