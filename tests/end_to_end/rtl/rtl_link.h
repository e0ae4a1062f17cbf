#pragma once

#include <gmock/gmock.h>

#include <boost/json/parse.hpp>

#include "end_to_end/flows.h"
#include "end_to_end/shell.h"

namespace weft::test {

/// Runs the example's scenario, which has a block between a switch and host 1, with 64 packets.
struct RtlOnALink : testing::Test {
  static std::string command(const std::string& program, const Words& settings) {
    std::string line = quoted_word(program) + " run --json " +
                       quoted_word(source_path("testbenches/link_example/fabric.yaml"));
    for (const std::string& setting : Words{flows_between({{0, 1}}, "256KiB")} + settings)
      line += " --set " + quoted_word(setting);
    return line;
  }

  Results results_of(const std::string& line, int status = 0) {
    last = shell(line);
    EXPECT_EQ(last.status, status) << line << "\n" << last.err;
    const std::size_t start = last.out.find("{\n");  // the RTL may print before it
    return {start == std::string::npos ? nullptr : boost::json::parse(last.out.substr(start))};
  }
  Results marker(const Words& settings, int status = 0) {
    return results_of(command(WEFT_MARKER_WEFT, settings), status);
  }
  Results meddler(const Words& settings, int status = 0) {
    return results_of(command(WEFT_MEDDLER_WEFT, settings), status);
  }

  // The meddler's actions.
  static inline const std::string kDrop = "meddler.action=1";
  static inline const std::string kDuplicate = "meddler.action=2";
  static inline const std::string kOvertake = "meddler.action=3";
  static inline const std::string kFlip = "meddler.action=4";

  static inline const std::vector<Words> kFabrics{
      {"fabric=infiniband"}, {"fabric=roce"},
      {"fabric=spectrum-x"}, {"fabric=ultra-ethernet"},
      {"fabric=tcp"},        {"fabric=ultra-ethernet", "link.cbfc=true", "link.credit_sync=1us"},
      {"fabric=scheduled"},  {"fabric=ultra-ethernet", "link.cbfc=true", "link.retry=true"}};

  Outcome last;
  ScratchFolder folder;
};

}  // namespace weft::test
