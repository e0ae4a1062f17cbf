#include <fmt/format.h>
#include <gmock/gmock.h>

#include <boost/json/parse.hpp>
#include <iterator>
#include <sstream>
#include <string>
#include <utility>
#include <vector>

#include "end_to_end/program.h"
#include "support/files.h"

namespace weft::test {
namespace {

using testing::AllOf;
using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

Words words_in(const std::string& line) {
  std::istringstream stream(line);
  return {std::istream_iterator<std::string>(stream), {}};
}

Outcome run_bench(const std::string& line) { return weft(words_in("bench " + line)); }

Results bench_results(const std::string& line) {
  const Outcome outcome = run_bench(line + " --json");
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  return {boost::json::parse(outcome.out)};
}

/// Some columns of the table, joined for each row.
Words bench_columns(const std::string& line, const std::vector<int>& columns) {
  const Outcome outcome = run_bench(line);
  EXPECT_EQ(outcome.status, 0) << line << outcome.err;
  Words rows;
  std::istringstream lines(outcome.out);
  for (std::string row; std::getline(lines, row);) {
    if (row.starts_with('#')) continue;
    Words cells;
    for (const int column : columns) cells.push_back(words_in(row).at(column));
    rows.push_back(fmt::to_string(fmt::join(cells, " ")));
  }
  return rows;
}

TEST(Bench, ARanksPartIsWholeUnitsOf16Bytes) {
  for (const std::string program : {"all_gather_perf", "reduce_scatter_perf", "alltoall_perf"}) {
    EXPECT_THAT(bench_columns(program + " -b 128 -e 1K --hosts 24", {0, 1}),
                ElementsAre("0 0", "0 0", "384 4", "768 8"));
    EXPECT_THAT(bench_columns(program + " -b 1000 -e 1000 --hosts 3 -d double", {0, 1}),
                ElementsAre("960 40"));
  }
  EXPECT_THAT(bench_columns("./build/all_reduce_perf -b 1 -e 10 -f 3 --hosts 3", {0, 1, 6}),
              ElementsAre("0 0 0.00", "0 0 0.00", HasSubstr("8 2 ")));
}

TEST(Bench, SizesStepAsInNcclTests) {
  const auto sizes = [](const std::string& options) {
    return bench_columns("sendrecv --hosts 2 " + options, {0});
  };
  EXPECT_THAT(sizes("-b 1K -e 3.5K -i 1k"), ElementsAre("1024", "2048", "3072"));
  EXPECT_THAT(sizes("-b 1MB -e 2MiB -f 1"), ElementsAre("1048576", "2097152"));
  EXPECT_THAT(sizes("-b 0x10 -e 1e3 -f 8 -i 4"), ElementsAre("16", "128"));
  EXPECT_THAT(sizes("-b 4 --minbytes=0 -e8 -d int8"), ElementsAre("0", "1", "2", "4", "8"));
  EXPECT_THAT(sizes("-b 8 -e 16 -N 2"), ElementsAre("8", "16", "8", "16"));
}

TEST(Bench, AllRunsEachTypeOperationAndRootInOrder) {
  const Words rows =
      bench_columns("all_reduce_perf -b 4K -e 4K --hosts 3 --datatype all -o all -c 2", {2, 3, 8});
  ASSERT_EQ(rows.size(), 12U * 6);
  EXPECT_THAT(Words(rows.begin(), rows.begin() + 7),
              ElementsAre("int8 sum 0", "int8 prod 0", "int8 max 0", "int8 min 0", "int8 avg 0",
                          "int8 mulsum 0", "uint8 sum 0"));
  EXPECT_EQ(rows.back(), "f8e5m2 mulsum 0");
  EXPECT_THAT(rows, Each(testing::EndsWith(" 0")));
  EXPECT_THAT(bench_columns("broadcast -b 8 -e 8 --hosts 3 -r -1 -o max", {3, 4}),
              ElementsAre("none 0", "none 1", "none 2"));
  EXPECT_THAT(bench_columns("sendrecv -b 8 -e 8 --hosts 2 -c 1 -r 1", {3, 4, 8, 12}),
              ElementsAre("sum -1 0 N/A"));
}

TEST(Bench, TheGpusOfAProcessShareAServer) {
  const Results alone = bench_results("allreduce -b 1M -e 1M -t 2 -g 4");
  EXPECT_EQ(alone["/collectives/0/ranks"], 8);
  EXPECT_EQ(alone["/runs/0/totals/data_packets"], 0);
  const Results two = bench_results("allreduce -b 1M -e 1M --ngpus 4 --hosts 8");
  EXPECT_EQ(two["/runs/0/config/server/gpus"], 4);
  EXPECT_GT(two["/runs/0/totals/data_packets"], 0);
}

TEST(Bench, SaysWhichOptionsHaveNoEffect) {
  const std::string plain = "allgather -b 1K -e 1K --hosts 4";
  const std::string full = plain +
                           " -t 1 -g 1 -n 20 -m 1 -w 5 -N 1 -p 0 -c 0 -o sum -r 0 -z 0 -y 0 -T 60 "
                           "-G 0 -C 0 -a 1 -R 0 -x 0 "
                           "-D 0 -V 16 -S 1 -M 1 -u 0 -I 0 -K 0";
  EXPECT_EQ(bench_columns(full, {0, 5}), bench_columns(plain, {0, 5}));
  EXPECT_THAT(run_bench(plain).out, Not(HasSubstr("Ignored")));
  EXPECT_THAT(
      run_bench(full).out,
      AllOf(HasSubstr("-a, -w, -I, -K: every call takes"), HasSubstr("-p, -y, -x, -V, -u: "),
            HasSubstr("-T, -S, -M: "), HasSubstr("-o: allgather has no op")));
}

TEST(Bench, RefusesByNameWhatItCannotDo) {
  const std::pair<const char*, const char*> cases[] = {
      {"gather_perf", "Weft has no gather"},
      {"allreduce -m 4", "-m: Weft does not fuse"},
      {"allreduce --report_cputime 1", "-C: "},
      {"allreduce -a 2", "-a: "},
      {"allreduce -D 1", "-D: "},
      {"allreduce -J out.json", "-J: "},
      {"allreduce -R 1", "-R: "},
      {"allreduce -n 0", "-n: "},
      {"allreduce -N 0", "-N: "},
      {"allreduce -n many", "-n: 'many' is not a whole number"},
      {"allreduce -b 8Q", "-b: '8Q' is not a size"},
      {"allreduce -e inf", "-e: the limit is 1 TiB"},
      {"allreduce -i 0", "-i: steps of 0"},
      {"allreduce -i 8", "limit of 100,000 rows"},
      {"allreduce -d all -o all -N 1000", "limit of 100,000 rows"},
      {"allreduce -d all -o xor", "xor is for integers"},
      {"allreduce -g 0", "-g: a process has from 1"},
      {"allreduce -g 8 --hosts 4", "4 ranks cannot be split into processes of 8 GPUs"},
      {"allreduce -g 4 --hosts 8 --set server.gpus=2", "ranks 1 and 2 are of one process"}};
  for (const auto& [line, cause] : cases) {
    const Outcome outcome = run_bench(line);
    EXPECT_EQ(outcome.status, 2) << line;
    EXPECT_EQ(outcome.out, "") << line;
    EXPECT_THAT(outcome.err, HasSubstr(cause));
  }
}

}  // namespace
}  // namespace weft::test
