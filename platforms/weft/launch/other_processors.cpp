// All of this layer that is built where its registers and system calls are not those of x86-64.
#ifndef __x86_64__

#include "weft/input/input_error.h"
#include "weft/launch/launcher.h"

namespace weft::launch {

void enter_namespaces() {}

results::Results run_programs(const plan::Scenario& /*scenario*/, const LaunchOptions& /*launch*/,
                              runtime::RunOptions /*options*/) {
  throw InputError({"launch"}, "programs can be given simulated time only on x86-64");
}

}  // namespace weft::launch

#endif
