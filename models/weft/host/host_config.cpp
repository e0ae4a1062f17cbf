#include "weft/host/host_config.h"

#include "weft/core/parameters.h"
#include "weft/packet/packet.h"
#include "weft/transport/sequence.h"

namespace weft {

void DriverConfig::declare(Parameters& parameters) {
  parameters.count("nic.first_psn", first_psn, {0, kPsnModulus - 1},
                   "The PSN at which each connection between hosts starts; one near the top makes "
                   "a short run wrap");
  parameters.count("nic.queue_pairs", queue_pairs, {1, kMaxStripes},
                   "Queue pairs, or TCP sockets, over which each transfer is spread");
  parameters.flag("nic.clear_to_send", clear_to_send,
                  "A sender writes only into slots that its receiver has offered");
  parameters.count("nic.slots", slots, {1, 1U << 20}, "Slots that a receiver offers each sender")
      .derived("16, or two unloaded round trips at the link rate if that is more");
  parameters.size("nic.slot_size", slot_bytes, {8, 1_GiB}, "The most that one slot holds");
  parameters.flag("host.gpudirect", staging.is_direct,
                  "NICs reach GPU memory themselves; otherwise data is staged through host memory");
  parameters.size("host.staging_chunk", staging.chunk, {4_KiB, 1_GiB},
                  "The most that is copied before it is sent");
  parameters.time("host.staging_latency", staging.latency, {0_ps, 10_ms},
                  "From asking a GPU for a copy to its start");
  parameters
      .rate("host.staging_rate", staging.rate,
            "The rate of those copies, for each NIC and direction")
      .derived("what writes achieve on a PCIe link like the NIC's");
}

void PcieConfig::declare(Parameters& parameters) {
  parameters.count("pcie.generation", generation, {3, 7},
                   "5 is 32 GT/s a lane, and each later one doubles that");
  parameters.count("pcie.lanes", lanes, {1, 64},
                   "Of each NIC; more than 16 stands for several links, evenly used");
  parameters.size("pcie.payload", payload, {128, 4096}, "The most data in one PCIe packet");
  parameters.size("pcie.read_request", read_request, {128, 4096},
                  "The most that one read asks for");
  parameters.count("pcie.reads", reads, {1, 16384},
                   "Reads that a NIC may have outstanding: its tags");
  parameters
      .size("pcie.write_buffer", write_buffer, {128, 1_GiB},
            "Posted writes that the host can hold for a NIC: its credits")
      .derived("twice what the link carries in a credit's round trip");
  parameters.time("pcie.latency", latency, {1_ns, 1_ms},
                  "One way, between a NIC and the memory or processor");
}

}  // namespace weft
