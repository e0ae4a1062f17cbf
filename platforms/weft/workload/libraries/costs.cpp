#include "weft/workload/libraries/costs.h"

#include "weft/core/parameters.h"

namespace weft::libraries {
namespace {

constexpr Range<Time> kAnyCost{0_ps, 10_ms};

}  // namespace

void GpuCosts::declare(Parameters& parameters) {
  parameters.time("gpu.kernel_time", kernel_time, kAnyCost,
                  "What an empty NCCL kernel takes, from the end of the kernel before it");
  parameters.time("gpu.memory_wait", memory_wait, kAnyCost,
                  "A warp's wait for memory, in each pass of LL and before each copy of Simple");
  parameters.time("gpu.ll128_pass", ll128_pass, kAnyCost,
                  "The same in each pass of LL128, with its shuffles");
  parameters.time("gpu.ll128_setup", ll128_setup, kAnyCost,
                  "What LL128's long, unrolled code adds to the start of a kernel");
  parameters.time("gpu.simple_step", simple_step, kAnyCost,
                  "The poll and the barriers of each step of the Simple protocol");
  parameters.time("gpu.fence_time", fence_time, kAnyCost,
                  "A system fence, between a step's stores and the flag that announces them");
  parameters.time("gpu.host_fence_time", host_fence_time, kAnyCost,
                  "The same before a NIC, where it also waits for a store to host memory");
  parameters.rate("gpu.warp_rate", warp_rate,
                  "What one warp reads or writes of its own GPU's memory");
  parameters.rate("gpu.warp_store_rate", warp_store_rate,
                  "What one warp writes to another GPU's memory");
  parameters.rate("gpu.warp_ll_rate", warp_ll_rate,
                  "What one warp reads or writes in the lines of LL and LL128");
  parameters.rate("gpu.warp_multimem_rate", warp_multimem_rate,
                  "What one warp loads as NVSwitch's sums, or stores by its multicast");
}

void CpuCosts::declare(Parameters& parameters) {
  parameters.time("cpu.enqueue_time", enqueue_time, kAnyCost,
                  "A thread's time to enqueue a call of NCCL on one GPU");
  parameters.time("cpu.proxy_time", proxy_time, kAnyCost,
                  "The proxy thread's time to post and complete one send or receive");
  parameters.time("cpu.proxy_latency", proxy_latency, kAnyCost,
                  "Until a GPU sees a counter that its proxy thread wrote, or the reverse");
  parameters.rate("cpu.flag_rate", flag_rate,
                  "The rate at which the proxy thread checks the flags of LL's lines");
}

}  // namespace weft::libraries
