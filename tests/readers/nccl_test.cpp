#include <fmt/format.h>

#include "readers/reading.h"
#include "weft/core/random.h"
#include "weft/core/text.h"
#include "weft/workload/readers/nccl/nccl_sweep.h"

namespace weft::test {
namespace {

using readers::NcclRequest;
using readers::NcclSweep;
using Times = std::vector<std::pair<std::uint64_t, double>>;

NcclSweep sweep(const std::string& text, const NcclRequest& request = {}) {
  return readers::read_nccl_sweep(TextFile("f", text), request);
}

std::string refusal(const std::string& text, const NcclRequest& request = {}) {
  return error_from([&] { sweep(text, request); });
}

Times times_of(const NcclSweep& read) {
  Times times;
  for (const NcclSweep::Point& point : read.points)
    times.emplace_back(point.bytes, point.nanoseconds);
  return times;
}

std::string two_servers() { return fixture("nccl/two_servers.log"); }
Times its_times() { return {{1024, 40e3}, {2048, 41e3}, {2097152, 200e3}, {4194304, 400e3}}; }

TEST(NcclLog, GivesSizesTimesAndPlaces) {
  const NcclSweep read = sweep(two_servers());
  EXPECT_EQ(times_of(read), its_times());
  EXPECT_DOUBLE_EQ(read.points[0].bus_bandwidth, 1024 / 40e3 * 1.5);
  EXPECT_THAT(read.placement.hosts, ElementsAre(0, 0, 1, 1));
  EXPECT_EQ(read.type, DataType::Fp16);
  EXPECT_EQ(read.op, "max");
  EXPECT_EQ(read.device, "Example GPU");
  EXPECT_THAT(read.warnings, IsEmpty());
}

TEST(NcclLog, EveryLayoutGivesTheSameTime) {
  const std::string twice = "time algbw busbw #wrong time algbw busbw #wrong";
  const std::string result = " 100.0 40.00 60.00 0";
  const std::string other = " 200.0 20.00 30.00 N/A";
  const std::pair<std::string, std::string> layouts[] = {
      {"", "sum -1" + result + other},
      {"", "sum" + result + other},
      {"size count type redop " + twice, "sum" + result + other},
      {"size count type redop root " + twice + " timestamp",
       "sum -1" + result + other + " 2026-01-02 03:04:05"},
      {"size count type redop root " + twice + " algo proto nchannels",
       "sum -1" + result + other + " RING LL128 16"},
      {"size count type redop root time algbw busbw #wrong i_min i_max i_p99 i_cv% time",
       "sum -1" + result + " 99.0 101.0 101.0 0.50" + other},
      {"size count type redop root time algbw busbw #wrong", "sum -1 1.0e+02 40 60 N/A"},
      {"bytes N type op time algbw busbw res", "sum 0.100 40.00 60.00 1e-07"}};
  for (const auto& [heading, row] : layouts) {
    const NcclSweep read = sweep(fmt::format("# {}\n4000000 1000000 float {}", heading, row));
    EXPECT_EQ(times_of(read), (Times{{4000000, 100e3}})) << row;
    if (row.ends_with(other)) {
      EXPECT_EQ(read.ranks, 4U) << "from busbw / algbw, which is 2 x 3 / 4";
    }
  }
  const NcclSweep gather = sweep(fixture("nccl/old_gather.log"), {workload::kAllGather});
  EXPECT_EQ(gather.ranks, 4U);
  EXPECT_DOUBLE_EQ(gather.points[1].bus_bandwidth, 40);
}

TEST(NcclLog, TheCpusTimesGiveWayToSizeOverAlgbw) {
  const NcclSweep read = sweep(
      "# size count type redop root cputime algbw busbw #wrong\n"
      "1000 250 float sum -1 5.00 0.03 0.04 0\n"
      "4000000 1000000 float sum -1 6.00 40.00 60.00 0\n"
      "# Out of bounds values : 0 OK\n");
  EXPECT_EQ(times_of(read), (Times{{4000000, 100e3}}));
  EXPECT_EQ(read.ranks, 4U);
  EXPECT_THAT(read.warnings, ElementsAre(HasSubstr("f:1: these times are the CPU's"),
                                         HasSubstr("f:2: left out 1 row")));
}

TEST(NcclLog, ReadsTheJsonOfARun) {
  const std::string json = fixture("nccl/two_servers.json");
  const NcclSweep read = sweep(json);
  EXPECT_EQ(times_of(read), (Times{{1024, 40e3}, {4194304, 400e3}}));
  EXPECT_THAT(read.placement.hosts, ElementsAre(0, 0, 1, 1));
  EXPECT_EQ(read.op, "max");
  EXPECT_THAT(read.warnings, IsEmpty());
  EXPECT_EQ(times_of(sweep(replaced(json, R"("time":400.0)", R"("cpu_time":4.0)"))),
            times_of(read));
  EXPECT_THAT(refusal(json, {workload::kBroadcast}), HasSubstr("it is from './all_reduce_perf'"));
}

TEST(NcclLog, RowsSurviveMessagesAndACutEnd) {
  const NcclSweep read = sweep(fixture("nccl/noisy.log"), {workload::kBroadcast});
  EXPECT_EQ(times_of(read), (Times{{1000, 10e3}, {4000000, 100e3}}));
  EXPECT_EQ(read.root, 2U);
  EXPECT_THAT(read.placement.hosts, ElementsAre(0, 1, 0));
  EXPECT_THAT(read.warnings, ElementsAre("f:12: left out 1 row with no time",
                                         "f:10: the table is cut short after this row"));
}

TEST(NcclLog, PrefixesAndMessagesChangeNothing) {
  const std::string clean = two_servers();
  const char* const prefixes[] = {
      "", " 0: ", "[1,0]<stdout>:", "alder: ", "Jan 5 03:04:05 job 7 ", "\x1b[32m"};
  RandomStream random(Seed{1});
  for (int round = 0; round < 300; ++round) {
    const std::string prefix = prefixes[random.below(std::size(prefixes))];
    std::string text;
    for (const std::string_view whole : split(clean, '\n')) {
      std::string line(whole);
      // nccl-tests prints a row in three parts, and another thread may write between them.
      if (const std::size_t root = line.find(" -1 "); root != line.npos && random.chance(0.5)) {
        line.insert(root + 3,
                    fmt::format("{}birch:601:640 [1] NCCL INFO Channel 00 : 0 1 2 3\n{}",
                                random.chance(0.5) ? "[2026-01-02 03:04:05] " : "", prefix));
      }
      text += fmt::format("{} {}{}", prefix, line, random.chance(0.5) ? "\r\n" : "\n");
      if (random.chance(0.2)) text += prefix + "alder:501:501 [0] NCCL INFO 8 2 float 1 2 3 4\n";
      if (random.chance(0.2)) text += "srun: Job step 12 is running on 2 nodes\n";
    }
    const NcclSweep read = sweep(text);
    ASSERT_EQ(times_of(read), its_times()) << text;
    ASSERT_THAT(read.placement.hosts, ElementsAre(0, 0, 1, 1)) << text;
    ASSERT_THAT(read.warnings, IsEmpty()) << text;
  }
}

TEST(NcclLog, ALogCutAnywhereGivesOnlyTrueTimes) {
  const std::string whole = two_servers();
  const Times all = its_times();
  std::size_t max = 0;
  for (std::size_t length = 0; length <= whole.size(); ++length) {
    try {
      const Times times = times_of(sweep(whole.substr(0, length)));
      ASSERT_EQ(times, Times(all.begin(), all.begin() + std::ssize(times))) << length;
      max = times.size();
    } catch (const InputError& error) {
      ASSERT_EQ(max, 0U) << error.what();
    }
  }
  EXPECT_EQ(max, all.size());
}

TEST(NcclLog, TheRequestChoosesAmongTablesAndRows) {
  const std::string three = two_servers() + fixture("nccl/old_gather.log") +
                            "1000000 250000 float sum -1 10.00 100.00 175.00 0\n"
                            "1000000 250000 float sum -1 40.00 25.00 43.75 0\n"
                            "1000000 250000 float sum -1 20.00 50.00 87.50 0\n"
                            "1000000 125000 double sum -1 50.00 20.00 35.00 0\n";
  EXPECT_EQ(times_of(sweep(three)), its_times());
  EXPECT_THAT(sweep(three).warnings, ElementsAre(HasSubstr("the first of 2 tables")));
  EXPECT_EQ(sweep(three, {workload::kAllGather}).points.size(), 2U);
  EXPECT_EQ(times_of(sweep(three, {.ranks = 8})), (Times{{1000000, 20e3}})) << "the median";
  const NcclSweep doubles = sweep(three, {.type = DataType::Fp64});
  EXPECT_EQ(times_of(doubles), (Times{{1000000, 50e3}}));
  EXPECT_THAT(doubles.warnings, ElementsAre(HasSubstr("left out 3 rows of another type")));
}

TEST(NcclLog, WarnsOfWhatMayMislead) {
  const auto warnings = [](const std::string& from, const std::string& to) {
    return sweep(replaced(two_servers(), from, to)).warnings;
  };
  EXPECT_THAT(warnings("0 OK", "3 FAILED"), ElementsAre("f:19: this run computed wrong values"));
  EXPECT_THAT(warnings("iters: 20", "iters: 20 agg iters: 4"), ElementsAre(HasSubstr("(-m)")));
  EXPECT_THAT(warnings("iters: 20", "iters: 20 agg iters: 1"), IsEmpty());
  EXPECT_THAT(warnings("# Using", "# Blocking Enabled: wait for completion and barrier after each"),
              ElementsAre(HasSubstr("includes a barrier")));
  EXPECT_THAT(warnings("Rank  1", "..."), ElementsAre(HasSubstr("only 3 of at least 4 ranks")));
  EXPECT_THAT(warnings("40.00", "N/A"), ElementsAre("f:15: left out 1 row with no time"));
  EXPECT_THAT(sweep(fixture("nccl/old_gather.log"), {workload::kReduceScatter}).warnings,
              ElementsAre(HasSubstr("no operation, so this may not be reducescatter")));
}

TEST(NcclLog, RefusesWithTheLineAndTheCause) {
  const std::string log = two_servers();
  const std::string unnamed = replaced(log, "Collective test", "");
  const std::pair<std::string, std::string> cases[] = {
      {refusal(""), "f:1: no row of an nccl-tests table"},
      {refusal(log, {workload::kBroadcast}),
       "f:15: this table cannot be set beside broadcast: it is from"},
      {refusal(unnamed, {workload::kReduce}),
       "busbw is 1.500 times size / time, where that of 4 ranks would"},
      {refusal(fixture("nccl/old_gather.log")), "its count is one of 4 parts"},
      {refusal(replaced(replaced(log, "3 Group  0", "3 Group  1"), "Rank  1", "")),
       "split into groups, and not all"},
      {refusal("# size count type redop root cputime\n8 2 float sum -1 4.0 0.00 0.00 0"),
       "no algbw has the digits"},
      {refusal(R"({"version":2,"results":[)"), "f: this is not valid JSON"},
      {refusal(R"({"version":2,"results":[{"size":"x"}]})"), "f: size: "},
      {refusal(R"({"results":[]})"), "this JSON has no results"},
      {refusal(replaced(log, "Rank  3", "Rank  2")), "f:9: rank 2 is listed twice"},
      {refusal(replaced(log, "Rank  3", "Rank 262144")), "f:9: more than the limit"},
      {refusal(replaced(log, "200.00", "20.00")), "f:17: 2097152 bytes in 20"},
      {refusal(replaced(log, "200.00", "2O0.00")), "f:17: time: '2o0.00' is not a number"},
      {refusal(replaced(log, "2097152  1", "2O97152  1")), "f:17: size: "},
      {refusal(replaced(log, "512    half", "512    fp4")), "f:15: 'fp4' is not a type"},
      {refusal("2199023255552 1 int8 sum -1 1 1 1 0"), "over the limit of 1 TiB"},
      {refusal("8 2 float sum -1 10.0 0.00 0.00 0"), "how many ranks ran; give --hosts"},
      {refusal("# Rank 0 on a device 0 [0] GPU\n8 2 float sum -1 10.0 0.00 0.00 0"), "one rank"}};
  for (const auto& [error, cause] : cases) EXPECT_THAT(error, HasSubstr(cause));
}

TEST(NcclLog, ReadsTheSamples) {
  WEFT_SKIP_WITHOUT_SAMPLES();
  const std::tuple<const char*, const workload::CollectiveKind*, std::uint32_t, std::size_t>
      samples[] = {{"a100x8_allreduce.log", workload::kAllReduce, 1, 32},
                   {"a100x8_allgather.log", workload::kAllGather, 1, 29},
                   {"a100x8_alltoall.log", workload::kAllToAll, 1, 29},
                   {"a100x8_broadcast.log", workload::kBroadcast, 1, 32},
                   {"k80x2_allreduce.txt", workload::kAllReduce, 2, 11}};
  for (const auto& [name, kind, servers, sizes] : samples) {
    const NcclSweep read =
        sweep(read_file(shared_path(std::string("samples/nccl-tests/") + name)), {kind});
    EXPECT_EQ(read.placement.host_count(), servers) << name;
    EXPECT_EQ(read.points.size(), sizes) << name;
    EXPECT_THAT(read.warnings, IsEmpty()) << name;
  }
}

}  // namespace
}  // namespace weft::test
