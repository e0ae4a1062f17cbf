#include "weft/scenario/keys/ethernet_settings.h"

#include "weft/core/parameters.h"

namespace weft::scenario {

void EthernetSettings::declare(Parameters& parameters) {
  const auto declare_headroom = [&](std::string_view key, std::uint64_t& bytes) {
    parameters
        .size(key, bytes, {0, 64_GiB},
              "Room for what arrives after a pause, for each port and lossless priority")
        .derived(
            "for each port, all that can be in flight, in the frames that waste most of their "
            "cells");
  };
  parameters.count("nic.priority", priority, {0, kPriorities - 1},
                   "The Ethernet priority of data and its ACKs");
  parameters
      .add(priorities_parameter("switch.pfc", at_switch.lossless,
                                "The priorities on which switches send and obey pauses"))
      .derived("those that carry data");
  parameters
      .add(priorities_parameter("nic.pfc", at_nic.lossless,
                                "The priorities on which NICs send and obey pauses"))
      .derived("the switches'");
  declare_headroom("switch.headroom", at_switch.headroom);
  declare_headroom("nic.headroom", at_nic.headroom);
  parameters
      .size("switch.reserved", reserved, {0, 16_GiB},
            "Buffer that each port's every priority has to itself")
      .derived("one packet");
  parameters
      .size("switch.lossy_reserved", lossy_reserved, {0, 16_GiB},
            "The same for a priority without PFC")
      .derived("switch.reserved");
  parameters
      .size("pfc.resume_offset", resume_offset, {0, 16_GiB},
            "How far below its threshold a priority must drain to resume")
      .derived("two packets");
  parameters.time("pfc.reach", reach, {1_ps, 1000_ms},
                  "A link of greater latency has no PFC, and so needs no headroom");
  parameters
      .flag("link.cbfc", has_credits,
            "Credit-based flow control, in place of PFC, on the priorities that carry data")
      .derived("true for in-network collectives, unless switch.pfc is given");
  parameters.number("cells.speedup", fabric_speedup, {0.1, 10},
                    "The rate of a scheduled fabric's own cables over link.rate");
}

}  // namespace weft::scenario
