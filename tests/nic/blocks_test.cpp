#include "nic/nic_bench.h"

namespace weft {
namespace {

TEST_F(NicBench, TheBlocksOfTheDataSheetAreItsChildren) {
  build();
  std::vector<std::string> names;
  for (const sc_core::sc_object* const child : a->nic.get_child_objects())
    names.emplace_back(child->basename());
  EXPECT_THAT(names,
              testing::UnorderedElementsAre("wqe_fetch", "scheduler", "dma", "ingress", "contexts",
                                            "reorder", "placement", "cqe", "congestion", "port0"));
}

}  // namespace
}  // namespace weft
