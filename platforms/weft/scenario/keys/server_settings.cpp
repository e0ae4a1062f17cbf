#include "weft/scenario/keys/server_settings.h"

namespace weft::scenario {

void ServerSettings::declare(Parameters& parameters) {
  parameters
      .count("server.gpus", gpus, {1, 4096},
             "So many consecutive hosts, each a GPU with its NIC, share a scale-up domain")
      .derived("the topology's rails or its file's servers, or else 1");
  parameters
      .count("server.nics", nics, {1, 4096},
             "A server's NICs, spread evenly among its GPUs; the others send through them")
      .derived("one for each GPU");
  parameters
      .rate("server.rate", link.rate,
            "A GPU's scale-up links together, each way; 3.6Tb/s is NVLink 4's")
      .derived(
          "the topology file's, or else gpu.chip's; with neither a library nor gpu.chip, NVLink "
          "5's 7.2Tb/s");
  parameters
      .time("server.latency", link.latency, {1_ns, 1_ms}, "From one GPU to another of its server")
      .derived(
          "the topology file's, or else gpu.chip's; with neither a library nor gpu.chip, 500ns; "
          "under MPI, 200ns from one core to another");
  parameters.size("server.packet", link.packet, {16, 64_KiB}, "The payload of a scale-up packet");
  parameters.size("server.header", link.header, {0, 1_KiB}, "What each adds on the wire");
}

}  // namespace weft::scenario
