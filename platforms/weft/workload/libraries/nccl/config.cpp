#include "weft/workload/libraries/nccl/config.h"

#include "weft/core/parameters.h"

namespace weft::libraries::nccl {

void Config::declare(Parameters& parameters) {
  parameters.choice("workload.nccl.protocol", protocol, kProtocolNames,
                    "NCCL_PROTO; auto leaves it to the tuner");
  parameters
      .count("workload.nccl.channels", channels, {1, 64},
             "NCCL_MIN_NCHANNELS and NCCL_MAX_NCHANNELS: thread blocks, each with its ring or tree")
      .derived("workload.channels, or else NCCL's search over the NVLinks and NICs");
  parameters.count("workload.nccl.queue_pairs", queue_pairs, {1, 128},
                   "NCCL_IB_QPS_PER_CONNECTION; a connection's messages take them in turn");
  parameters.size("workload.nccl.buffer", buffer, {64_KiB, 1_GiB},
                  "NCCL_BUFFSIZE: the eight slots of a connection, in the Simple protocol");
  parameters.flag("workload.nccl.nvls", nvls, "NCCL_NVLS_ENABLE: NVSwitch may reduce");
  parameters.flag("workload.nccl.collnet", collnet,
                  "NCCL_COLLNET_ENABLE: the tuner may pick an algorithm that uses SHARP");
  parameters.flag("workload.nccl.pxn", pxn,
                  "A GPU sends through the NIC on its receiver's rail; false is NCCL_PXN_DISABLE");
  parameters
      .flag("workload.nccl.gpudirect", gpudirect,
            "NICs reach the GPUs' memory; otherwise the slots are in host memory")
      .derived("true, unless the transport runs on the host's cores");
  parameters.flag("workload.nccl.graph", graph,
                  "Calls are replayed from a CUDA graph, and so cost the CPU nothing");
  parameters.count("workload.nccl.gpus_per_thread", gpus_per_thread, {1, 4096},
                   "GPUs on which one thread launches each call in turn, as with nccl-tests' -g");
}

}  // namespace weft::libraries::nccl
