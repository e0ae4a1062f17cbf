#pragma once

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <boost/json/parse.hpp>

#include "end_to_end/program.h"
#include "support/files.h"

/// Logs of nccl-tests for the commands that read them.
namespace weft::test {

inline Results json_of(const Words& arguments) {
  const Outcome outcome = weft(arguments + Words{"--json"});
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  return {boost::json::parse(outcome.out)};
}

/// The lines that name an all-reduce and list its ranks.
inline std::string roster(int servers, int gpus, const std::string& device = "NVIDIA H100") {
  std::string lines = "# Collective test starting: all_reduce_perf\n";
  for (int rank = 0; rank < servers * gpus; ++rank) {
    lines += fmt::format("# Rank {} Group 0 Pid 1 on node{} device {} [0x01] {}\n", rank,
                         rank / gpus, rank % gpus, device);
  }
  return lines;
}

/// An all-reduce on H100s and NDR, with each simulated time multiplied by `slower`.
inline std::string simulated_log(int servers, int gpus, const Words& options, double slower = 1) {
  const int ranks = servers * gpus;
  const Results results = json_of(
      Words{"bench", "allreduce", "--hosts", std::to_string(ranks), "--fabric", "infiniband-ndr",
            "--set", fmt::format("server.gpus={}", gpus), "--set", "gpu.chip=h100"} +
      options);
  std::string log = roster(servers, gpus);
  for (const boost::json::value& row : results.json.at("collectives").as_array()) {
    const auto bytes = row.at("bytes").to_number<std::uint64_t>();
    const double time = slower * row.at("time_ns").as_double();
    const double rate = static_cast<double>(bytes) / time;
    log += fmt::format("{} {} float sum -1 {:.2f} {:.2f} {:.2f} 0\n", bytes, bytes / 4, time / 1e3,
                       rate, rate * 2 * (ranks - 1) / ranks);
  }
  return log;
}

}  // namespace weft::test
