#include <gmock/gmock.h>

#include "end_to_end/shell.h"

namespace weft::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

/// With a program that adds `more` to each of the script's commands.
Outcome validate(const std::string& arguments, const std::string& more = {}) {
  const ScratchFolder folder;
  const std::filesystem::path program =
      folder.write("weft", "#!/bin/sh\nexec " + quoted_word(WEFT_PROGRAM) + " \"$@\" " + more);
  permissions(program, std::filesystem::perms::owner_all);
  return shell("PYTHONDONTWRITEBYTECODE=1 " + quoted_word(source_path("scripts/validate")) +
               " --weft " + quoted_word(program) + " " + arguments);
}

// Row 30's ring is too long for here; algorithms_test.cpp has it at a smaller size.
TEST(Validation, FittedAndHeldOutRowsMeetTheirMarks) {
  const Outcome outcome = validate("--marked 1 4 13 16 25 28");
  EXPECT_EQ(outcome.status, 0) << outcome.out << outcome.err;
  EXPECT_THAT(outcome.out, AllOf(HasSubstr("fitted: pass"), HasSubstr("held out: pass")));
}

TEST(Validation, AMissedMarkOrTrendFailsTheScript) {
  const Outcome slow = validate("25", "--set link.latency=1us");
  EXPECT_EQ(slow.status, 1);
  EXPECT_THAT(slow.err, HasSubstr("row 25 is missed: 8 B with SHARP"));
  EXPECT_THAT(slow.err, Not(HasSubstr("8 B without"))) << "it has no pass mark";

  const Outcome without_pauses = validate("48", "--set workload.size=64KiB");
  EXPECT_EQ(without_pauses.status, 1);
  EXPECT_THAT(without_pauses.err, HasSubstr("row 48 is missed"));
}

}  // namespace
}  // namespace weft::test
