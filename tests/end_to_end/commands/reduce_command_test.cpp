#include <gmock/gmock.h>

#include <sstream>

#include "end_to_end/program.h"
#include "weft/packet/reduction.h"

namespace weft::test {
namespace {

using testing::HasSubstr;

Outcome run_reduce(const std::string& type, const std::string& op, const std::string& engine,
                   const std::string& input) {
  return weft({"reduce", "--type", type, "--op", op, "--engine", engine}, input);
}

std::string repeated(const std::string& text, int times) {
  std::string all;
  while (times-- > 0) all += text;
  return all;
}

TEST(ReduceCommand, TakesLinesAsPeopleWriteThem) {
  const std::string input =
      "\xef\xbb\xbf# 1e8, 1, -1e8, 1\r\n4cbebc20 3f800000 ccbebc20 3f800000\r\n\r\n"
      "\t0X3F800000\t0x3f800000  // two\n1 000000002\rFFC00001\n" +
      repeated("80000000 ", 17) + "\n" + repeated("3f800000 ", 20);
  for (const char* engine : {"model", "rtl"}) {
    const Outcome outcome = run_reduce("fp32", "sum", engine, input);
    EXPECT_EQ(outcome.out, "3f800000\n40000000\n00000003\n7fc00000\n80000000\n41a00000\n");
    EXPECT_EQ(outcome.status, 0) << outcome.err;
  }
}

TEST(ReduceCommand, LinesMaySpanTheBlocksThatItReads) {
  const Outcome outcome =
      run_reduce("uint8", "sum", "rtl", repeated("1 2\r\nff 2 3\r\n", 70'000) + "?");
  EXPECT_TRUE(outcome.out == repeated("03\n04\n", 70'000));
  EXPECT_THAT(outcome.err, HasSubstr("standard input:140001: "));
}

TEST(ReduceCommand, NamesTheLineAndTheCause) {
  const std::pair<std::string, const char*> cases[] = {
      {"1 1.5", "'1.5' is not hexadecimal"},
      {"0x", "'0x' is not hexadecimal"},
      {"-1", "'-1' is not hexadecimal"},
      {"1 10000", "'10000' is wider than the 16 bits of int16"},
      {"10000000000000000", "'10000000000000000' is wider"},
      {"\xff\xfe", "the text is UTF-16"},
      {repeated("0 ", 4097), "4097 operands, but the RTL takes at most 4096"}};
  for (const auto& [line, cause] : cases) {
    const Outcome outcome = run_reduce("int16", "max", "rtl", "ffff 1\n\n" + line + "\n2\n");
    EXPECT_EQ(outcome.status, 2);
    EXPECT_EQ(outcome.out, "0001\n");
    EXPECT_THAT(outcome.err, HasSubstr(std::string("standard input:3: ") + cause));
  }
}

TEST(ReduceCommand, RefusesWhatNoEngineDoes) {
  const std::pair<Outcome, const char*> cases[] = {
      {run_reduce("fp4", "sum", "model", ""), "--type: 'fp4' is not fp64"},
      {run_reduce("fp32", "prod", "model", ""), "--op: 'prod' is not sum"},
      {run_reduce("bf16", "xor", "rtl", ""), "xor is for integers, not bf16"},
      {run_reduce("fp32", "sum", "fpga", ""), "--engine: 'fpga' is not model"},
      {weft({"vectors", "--type", "fp32", "--operands", "0"}), "--operands: '0' is outside"}};
  for (const auto& [outcome, cause] : cases) {
    EXPECT_EQ(outcome.status, 2);
    EXPECT_THAT(outcome.err, HasSubstr(cause));
  }
}

TEST(GoldenVectors, TheRtlAgreesOnEveryTypeAndOperation) {
  for (std::size_t code = 0; code < kDataTypeNames.size() * kReduceOpNames.size(); ++code) {
    const Reduction reduction{DataType(code / kReduceOpNames.size()),
                              ReduceOp(code % kReduceOpNames.size())};
    if (!reduction.is_defined()) continue;
    const std::string type(name_of(reduction.type));
    const std::string op(name_of(reduction.op));
    const char* const count = code % 5 == 0 ? "17" : "3";  // 17 is made up to 32
    std::istringstream lines(
        weft({"vectors", "--type", type, "--op", op, "--operands", count, "--count", "200"}).out);
    std::string operands;
    std::string results;
    for (std::string line; std::getline(lines, line);) {
      if (line.starts_with("//")) continue;
      operands += line.substr(0, line.rfind(' ')) + "\n";
      results += line.substr(line.rfind(' ') + 1) + "\n";
    }
    ASSERT_EQ(results.size(), 200 * (2 * size_of(reduction.type) + 1));
    EXPECT_EQ(run_reduce(type, op, "rtl", operands).out, results) << type << " " << op;
  }
}

TEST(GoldenVectors, FollowTheSeedAndReachTheCorners) {
  const auto body = [](const char* seed) {
    const std::string text =
        weft({"vectors", "--type", "fp32", "--count", "20000", "--seed", seed}).out;
    return text.substr(text.find('\n'));
  };
  const std::string vectors = body("1");
  EXPECT_EQ(vectors, body("1"));
  EXPECT_NE(vectors, body("2"));
  for (const char* result : {"00000000", "00000001", "7f7fffff", "ff800000", "7fc00000"}) {
    EXPECT_THAT(vectors, HasSubstr(std::string(" ") + result + "\n"));
  }
}

}  // namespace
}  // namespace weft::test
