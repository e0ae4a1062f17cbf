#include "weft/scenario/keys/server_settings.h"

#include "weft/scenario/declarations.h"
#include "weft/scenario/presets.h"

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
  parameters.flag("server.mesh", is_mesh,
                  "A GPU has a link to each other one, and there is no switch");
  parameters.flag("server.reduces", reduces,
                  "The scale-up switch can sum and multicast, as NVLS needs");
  parameters
      .name("server.fabric", fabric, preset_names(PresetKind::ScaleUp),
            "The scale-up protocol, whose frames then cross links and switches one by one")
      .derived("none: data moves in bursts, which is far quicker to simulate");
  parameters
      .count("server.links", links, {1, kMaxScaleUpLinks},
             "A GPU's links, each to a switch of its own")
      .derived("as many of the protocol's as make up server.rate");
  parameters.size(
      "server.frame", link.frame, {0, 8_KiB},
      "Packets to one GPU, with their headers, are packed into frames of up to this; 0 packs none");
  parameters.size("server.frame_header", link.frame_header, {0, 1_KiB},
                  "What each frame adds on the wire");
  parameters.size("server.flit", link.flit, {0, 64_KiB},
                  "The link layer's flits, which frames fill end to end; 0 if it has none");
  parameters.size("server.flit_header", link.flit_header, {0, 1_KiB},
                  "What each flit keeps for itself");
  parameters
      .time("server.switch_latency", switch_latency, {0_ps, 1_ms},
            "The switch's part of server.latency")
      .derived("half");
  parameters.number("server.loss", loss, {0, 0.5},
                    "The probability that a scale-up link damages a frame, which it then replays");
  declare_list(parameters, kServerFaultsKey, "gpu, cable, at, state, rate, loss, for, every, count",
               "Faults of a GPU's scale-up link, written as in faults");
}

}  // namespace weft::scenario
