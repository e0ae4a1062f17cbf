#include "weft/scenario/keys/program_settings.h"

#include "weft/core/parameters.h"

namespace weft::scenario {

void ProgramSettings::declare(Parameters& parameters) {
  parameters.time("program.receive_time", receive_time, {1_ns, 1_ms},
                  "A core's time to post receives or arm a completion queue, which needs no fence");
  parameters.time("program.poll_time", poll_time, {1_ns, 1_ms},
                  "A core's time to poll a completion queue");
  parameters.time("program.clock_time", clock_time, {1_ns, 1_ms},
                  "A core's time to read a clock or the time-stamp counter");
  parameters.time("program.syscall_time", syscall_time, {1_ns, 1_ms},
                  "A core's time for a system call, or for a command to the NIC");
  parameters.time("program.wake_time", wake_time, {0_ps, 1_ms},
                  "From the event that a thread sleeps on until it runs again");
  parameters.name("program.cpu_time", cpu_time, {"none", "measured"},
                  "What computing between calls costs: nothing, so that runs repeat; or the CPU "
                  "time that it takes on this machine");
}

}  // namespace weft::scenario
