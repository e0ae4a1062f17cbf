#pragma once

#include <gmock/gmock.h>

#include "weft/testbench/testbench.h"

namespace weft {

/// `reduce_shared_engine` with three children, three trees, width 16, depth 2 and six beats a
/// buffer.
RtlDesign design_of_sliced();

namespace test {

struct Verdict {
  int status = 0;
  std::string out;
  std::string errors;
};

inline Verdict verdict_on(const RtlDesign& design, std::vector<std::string> arguments = {}) {
  arguments.insert(arguments.begin(), "bench");
  std::vector<char*> argv;
  argv.reserve(arguments.size());
  for (std::string& argument : arguments) argv.push_back(argument.data());
  testing::internal::CaptureStdout();
  testing::internal::CaptureStderr();
  const int status = run_testbench(design, int(argv.size()), argv.data());
  return {status, testing::internal::GetCapturedStdout(), testing::internal::GetCapturedStderr()};
}

inline void expect_verdict(const Verdict& verdict, int status, const std::string& error) {
  EXPECT_EQ(verdict.status, status);
  EXPECT_THAT(verdict.errors, testing::HasSubstr(error));
}

}  // namespace test
}  // namespace weft
