#pragma once

#include <gmock/gmock.h>

#include <boost/json/parse.hpp>
#include <regex>

#include "end_to_end/shell.h"

/// Runs `weft launch --json`, so the programs' output is on standard error.
namespace weft::test {

inline Outcome launch_with(const Words& options, const std::string& file = "examples/verbs.yaml") {
  return weft(Words{"launch", source_path(file), "--json"} + options);
}

inline Outcome launch(const Words& ranks, Words options = {},
                      const std::string& file = "examples/verbs.yaml") {
  for (const std::string& rank : ranks) options = options + Words{"--rank", rank};
  return launch_with(options, file);
}

/// A run that has succeeded.
struct Launched : Results {
  explicit Launched(const Outcome& outcome)
      : Results{boost::json::parse(outcome.out)}, output(outcome.err) {
    EXPECT_EQ(outcome.status, 0) << outcome.err;
  }

  /// The number in the first group of the last match.
  double printed(const std::string& pattern) const {
    const std::regex expression(pattern);
    std::string number = "nan";
    for (std::sregex_iterator match(output.begin(), output.end(), expression), end; match != end;
         ++match)
      number = (*match)[1];
    return std::stod(number);
  }

  std::string output;
};

/// A server on host 0, and its client on host 1.
inline Launched pair_of(const std::string& program, const Words& options = {}) {
  const Launched run(launch({program, program + " localhost"}, options));
  EXPECT_THAT(run.output, testing::Not(testing::HasSubstr("invalid data"))) << program;
  return run;
}

/// Runs a program of tests/verbs.
inline void expect_passes(const std::string& command, const Words& options = {}) {
  const Outcome outcome = launch({VERBS_PROGRAMS "/" + command}, options);
  EXPECT_EQ(outcome.status, 0) << command << testing::PrintToString(options) << outcome.err;
}

}  // namespace weft::test
