#include <gmock/gmock.h>

#include "end_to_end/program.h"
#include "support/files.h"

namespace weft::test {
namespace {

using testing::HasSubstr;

const std::string kTracedRing =
    "weft: 1\n"
    "topology: {kind: star, hosts: 3}\n"
    "workload: {kind: allreduce, size: 96KiB}\n"
    "faults: [{at: 1us, link: [host0, switch0], state: slow, rate: 400G}]\n";

TEST(TraceOption, HoldsOperationsCountersAndFaults) {
  const ScratchFolder folder;
  const Outcome outcome =
      weft({"run", folder.write("s.yaml", kTracedRing), "--trace", folder.path() / "trace"});
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  const std::string trace = read_file(folder.path() / "trace");
  for (const char* name :
       {"send to host2", "allreduce 96 KiB", "delivered", "busy", ": slow", "lookup", "rewrite"})
    EXPECT_NE(trace.find(name), std::string::npos) << name;
}

TEST(TraceOption, ABadPathCostsNoRun) {
  const ScratchFolder folder;
  const Words run{"run", folder.write("s.yaml", kTracedRing), "--trace"};
  const std::string file = folder.path() / "file";
  for (const Words& rest : {Words{file + "/trace"}, Words{file, "--pcap", file}}) {
    const Outcome outcome = weft(run + rest);
    EXPECT_EQ(outcome.status, 2);
    EXPECT_THAT(outcome.err, HasSubstr("--trace: "));
    EXPECT_EQ(outcome.out, "");
  }
}

}  // namespace
}  // namespace weft::test
