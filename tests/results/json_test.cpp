#include "weft/results/json.h"

#include <gmock/gmock.h>

#include <boost/json/parse.hpp>

#include "results/two_hosts.h"
#include "weft/core/random.h"
#include "weft/nic/nic_counters.h"

namespace weft::results {
namespace {

namespace json = boost::json;

json::value json_of(const Results& results) { return results_json(two_hosts(), results); }

TEST(ResultsJson, GivesTimesInNanosecondsAndNullForThoseThatNeverCame) {
  const json::value all =
      json_of({.status = Status::Stalled, .finish = 1500_ps, .flows = {{0, 1, 1000, 2_us}}});
  EXPECT_EQ(all.at("format"), 1);
  EXPECT_EQ(all.at("status"), "stalled");
  EXPECT_EQ(all.at("finish_ns"), 1.5);
  EXPECT_EQ((json::array{all.at("hosts"), all.at("switches"), all.at("links")}),
            (json::array{2, 1, 2}));
  EXPECT_EQ(all.at("flows"),
            json::parse(
                R"([{"src": 0, "dst": 1, "bytes": 1000, "start_ns": 2000.0, "finish_ns": null}])"));
  for (const char* absent : {"jobs", "fallbacks", "window", "csig", "programs", "limit", "faults"})
    EXPECT_FALSE(all.as_object().contains(absent)) << absent;
}

TEST(ResultsJson, ACollectiveHasBandwidthsOnlyOnceItHasFinished) {
  const json::value all = json_of(
      {.collectives = {{.bytes = 8000, .bus_factor = 1.5, .time = 200_ns}, {.bytes = 8000}}});
  EXPECT_EQ(all.at_pointer("/collectives/0/algbw_GBps"), 40.0);
  EXPECT_EQ(all.at_pointer("/collectives/0/busbw_GBps"), 60.0);
  EXPECT_TRUE(all.at_pointer("/collectives/0/wrong").is_null());
  EXPECT_TRUE(all.at_pointer("/collectives/1/busbw_GBps").is_null());
}

TEST(ResultsJson, AJobsSlowdownIsItsMeanOverItsMeanAlone) {
  const json::value all = json_of({.jobs = {{.hosts = {0, 1, 2, 5},
                                             .times = {{3_us, 2_us, 4_us, 5_us, 6_us}},
                                             .mean_alone = 2_us}}});
  const json::value& job = all.at("jobs").at(0);
  EXPECT_EQ(job.at("ranks"), 4);
  EXPECT_EQ(job.at("slowdown"), 1.5);
  EXPECT_EQ((json::array{job.at("p50_ns"), job.at("p99_ns"), job.at("p999_ns"), job.at("max_ns")}),
            (json::array{2e3, 4e3, 5e3, 6e3}));
}

TEST(ResultsJson, ChipsCountersAddUpToTheTotalsThatTheirRowsName) {
  const NicCounters nic{.data_packets = 100,
                        .retransmissions = 7,
                        .acknowledgements = 50,
                        .out_of_sequence = 1,
                        .duplicates = 2,
                        .damaged_drops = 4};
  const Totals totals = add_to_totals({.drops = 10, .pauses = 5}, nic, kNicCounters);
  EXPECT_EQ(json_of({.totals = totals}).at("totals"), json::parse(R"({
    "data_packets": 100, "delivered_bytes": 0, "drops": 14, "retransmits": 7, "trims": 0,
    "ecn_marks": 0, "pauses": 5, "out_of_order": 0, "discards": 3, "timeouts": 0, "replays": 0,
    "scale_up_bytes": 0})"));
}

TEST(FormatJson, IndentsAndKeepsIntegersApartFromDecimals) {
  const json::value value{{"a\n", {171.3, 2.0, ~std::uint64_t{0}}}, {"b", json::array()}};
  EXPECT_EQ(format_json(value), R"({
  "a\n": [
    171.3,
    2.0,
    18446744073709551615
  ],
  "b": []
}
)");
  EXPECT_EQ(format_json("caf\xe9"), "\"caf\xe9\"\n") << "a file's name need not be UTF-8";
  EXPECT_THROW(format_json(std::nan("")), std::logic_error);
}

TEST(FormatJson, EveryNumberReadsBackExactly) {
  RandomStream random(Seed{1});
  for (int count = 0; count < 20'000; ++count) {
    const auto digits = static_cast<double>(random.next() >> random.below(64));
    for (const double number :
         {digits / 1000, std::ldexp(digits, static_cast<int>(random.below(200)) - 150)})
      ASSERT_EQ(std::stod(format_json(number)), number);
  }
}

}  // namespace
}  // namespace weft::results
