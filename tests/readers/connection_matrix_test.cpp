#include <gmock/gmock.h>

#include "support/files.h"
#include "weft/core/random.h"
#include "weft/workload/readers/formats.h"

namespace weft::readers::matrix_test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using workload::Flow;

constexpr std::string_view kMatrix =
    "Nodes 4\nConnections 4\nTriggers 2\n"
    "0->1 id 1 start 1.5 size 5000000000 send_done_trigger 7\n"
    "1->2 id 2 trigger 7 size 0 recv_done_trigger 7\n"
    "2->3 id 3 trigger 7 size 2e6 send_done_trigger 9\n"
    "3->0 trigger 9 size 10\n"
    "trigger id 7 multishot\ntrigger id 9 barrier count 2\n";

struct MatrixReading {
  workload::Workload workload;
  std::vector<std::string> warnings;
};

MatrixReading read_file(const TextFile& file, std::uint32_t hosts, Time unit) {
  const Reading reading = read_matrix(file, {.hosts = hosts, .start_unit = unit});
  return {std::get<workload::Workload>(reading.content), reading.warnings};
}

MatrixReading read(std::string_view text, Time unit = 1_us) {
  return read_file(TextFile("m.cm", std::string(text)), 4, unit);
}

std::string error_of(std::string_view text) {
  try {
    read(text);
  } catch (const InputError& error) {
    return error.what();
  }
  return "accepted";
}

TEST(ConnectionMatrix, ReadsFlowsAndTriggers) {
  const MatrixReading reading = read(kMatrix);
  const std::vector<Flow>& flows = reading.workload.flows;
  ASSERT_EQ(flows.size(), 4U);
  EXPECT_EQ(flows[0].bytes, 5'000'000'000U);
  EXPECT_EQ(flows[0].start, 1500_ns);
  EXPECT_EQ(flows[2].bytes, 2'000'000U);
  EXPECT_THAT(reading.workload.trigger_ids, ElementsAre(7, 9));
  EXPECT_EQ(flows[1].gate.value().signals, 1U);
  EXPECT_EQ(flows[2].gate.value().signals, 2U);
  EXPECT_EQ(flows[3].gate.value().signals, 2U);
  EXPECT_THAT(reading.warnings, ElementsAre(HasSubstr("m.cm:7: this flow can never start")));
}

TEST(ConnectionMatrix, AStartThatMayBePicosecondsNeedsItsUnit) {
  const auto starting = [](const std::string& start, Time unit = 0_ps) {
    return read("Connections 2\n0->1 start 0.9 size 1\n0->1 size 1 start " + start, unit);
  };
  EXPECT_EQ(starting("9999").workload.flows[0].start, 900_ns);
  EXPECT_THAT(starting("9999").warnings, testing::IsEmpty());
  EXPECT_EQ(starting("20000").workload.flows[1].start, 20_ms);
  EXPECT_THAT(starting("20000").warnings, ElementsAre(HasSubstr("is 0.02 us if it counts pico")));
  EXPECT_THAT([&] { starting("10000000"); },
              testing::ThrowsMessage<InputError>(testing::AllOf(
                  HasSubstr("m.cm:3: start '10000000' is 10 us if it counts picoseconds"),
                  HasSubstr("10 s if it counts microseconds"), HasSubstr("workload.start_unit"))));
  EXPECT_EQ(starting("10000000", 1_ps).workload.flows[1].start, 10_us);
  EXPECT_EQ(starting("10000000", 1_us).workload.flows[1].start, 10000_ms);
}

TEST(ConnectionMatrix, TheStartUnitIsAnOption) {
  EXPECT_EQ(read("Connections 1\n0->1 start 2500 size 1", 1_ps).workload.flows[0].start, 2500_ps);
}

TEST(ConnectionMatrix, ReadsAsPeopleSaveIt) {
  const Flow flow =
      read(
          "\xef\xbb\xbfNODES\t4\r\n\r\nconnections  1 # one\r\n 3 -> 2\tSIZE 77  Start 2 \r\n# end")
          .workload.flows.at(0);
  EXPECT_EQ(std::tie(flow.source, flow.destination, flow.bytes, flow.start),
            std::tuple(3, 2, 77, 2_us));
}

TEST(ConnectionMatrix, NamesTheLineAndTheCause) {
  const std::pair<const char*, const char*> cases[] = {
      {"Connections 2\n0->1 start 0 size 1",
       "m.cm:1: the header declares 2 connections, but the file holds 1"},
      {"Connections 1\n0->4 start 0 size 1", "m.cm:2: host 4 is out of range"},
      {"Nodes 2\nConnections 1\n0->3 start 0 size 1", "m.cm:3: host 3 is out of range: line 1"},
      {"Connections 1\n1->1 start 0 size 1", "m.cm:2: host 1 sends to itself"},
      {"Connections 1\n0->1 start 0 size", "m.cm:2: 'size' has no value"},
      {"Connections 1\n0->1 start 0", "m.cm:2: the flow has no size"},
      {"Connections 1\n0->1 size 1", "m.cm:2: the flow needs a start or a trigger"},
      {"Connections 1\n0->1 start -1 size 1", "m.cm:2: start '-1'"},
      {"Connections 1\n0->1 start 0 size 1e18", "m.cm:2: size '1e18' is over the limit"},
      {"Connections 1\n0->1 start 0 size 1 colour 2", "m.cm:2: 'colour' is not"},
      {"Connections 1\n0->1 trigger 3 size 1", "m.cm:2: trigger 3 is used but never defined"},
      {"Connections 0\ntrigger id 1 barrier", "m.cm:2: expected 'trigger id N'"},
      {"Connections 0\ntrigger id 1 oneshot\ntrigger id 1 oneshot",
       "m.cm:3: trigger 1 is defined twice"},
      {"num_ranks 2\nrank 0 {\n}", "m.cm:1: there is no 'Connections N' line"}};
  for (const auto& [text, message] : cases) EXPECT_THAT(error_of(text), HasSubstr(message));
}

TEST(ConnectionMatrix, DamagedTextIsReadSafelyOrRefusedWithALine) {
  RandomStream random(Seed{5});
  for (int trial = 0; trial < 3000; ++trial) {
    std::string text(
        kMatrix.substr(0, kMatrix.size() - random.below(2) * random.below(kMatrix.size())));
    text[random.below(text.size())] = "0123456789->#e. \nx"[random.below(18)];
    const std::string error = error_of(text);
    if (error != "accepted") {
      ASSERT_THAT(error, testing::ContainsRegex("^m.cm:[1-9]")) << text;
      continue;
    }
    for (const Flow& flow : read(text).workload.flows) {
      ASSERT_LT(std::max(flow.source, flow.destination), 4U) << text;
    }
  }
}

TEST(ConnectionMatrix, ReadsHtsimsOwnFiles) {
  WEFT_SKIP_WITHOUT_SAMPLES();
  const auto load = [](const std::string& name) {
    return read_file(TextFile::load(test::shared_path("samples/htsim/" + name), {}), 128, 1_us);
  };
  EXPECT_EQ(load("incast_128.cm").workload.flows.size(), 127U);
  EXPECT_EQ(load("alltoall_serial_16n.cm").workload.trigger_ids.size(), 224U);
  EXPECT_THAT([&] { load("a2a.cm"); }, testing::ThrowsMessage<InputError>(HasSubstr(
                                           "declares 3600 connections, but the file holds 240")));
}

}  // namespace
}  // namespace weft::readers::matrix_test
