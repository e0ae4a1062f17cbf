#include "weft/scenario/settings.h"

#include <fmt/format.h>

#include "weft/core/parameters.h"
#include "weft/core/text.h"
#include "weft/scenario/declarations.h"
#include "weft/scenario/presets.h"
#include "weft/switch/egress/scheduler.h"

namespace weft::scenario {
namespace {

constexpr std::uint64_t kAny = ~std::uint64_t{0};

void declare_switches(Parameters& parameters, Settings& settings) {
  parameters.name("switch.chip", settings.switch_chip, preset_names(PresetKind::Switch),
                  "The switch's preset");
  settings.switches.declare(parameters);
  parameters.size("switch.pool", settings.switches.pool, {0, 64_GiB},
                  "The part of the buffer that ports share; 0 is all that they do not set aside");
  parameters.size("switch.lossy_pool", settings.switches.lossy_pool, {0, 64_GiB},
                  "A second pool, for the priorities without PFC; 0 is none");
  parameters.size("switch.headroom_pool", settings.switches.headroom_pool, {0, 64_GiB},
                  "What all ports' headroom comes from; 0 sets each one's aside");
  parameters
      .add({.key = std::string(kSwitchConfigKey),
            .unit = "list",
            .range = "paths, relative to the scenario",
            .meaning = "SONiC's config_db.json, or its parts, and its pg_profile_lookup.ini",
            .read =
                [&settings](std::string_view text) {
                  settings.switch_files.clear();
                  for (const std::string_view path : split(text, ','))
                    settings.switch_files.emplace_back(path);
                },
            .value =
                [&settings] {
                  return Parameter::Value(fmt::format("{}", fmt::join(settings.switch_files, ",")));
                }})
      .without_default();
  parameters
      .size("switch.lane_buffer", settings.switch_lane_buffer, {16, 16_GiB},
            "Receive buffer, and so credits, of each port's virtual lane")
      .derived(
          "twice what the link delivers during one credit loop; but a share of switch.buffer "
          "before a crossbar with VOQs, or if that is given on InfiniBand");
  parameters
      .name("spine.chip", settings.spine_chip, preset_names(PresetKind::Switch),
            "The preset of Ethernet switches that have no hosts")
      .derived("switch.chip, with the other switches' figures");
  settings.spines.declare_chip(parameters, "spine.");
  for (const char* field : {"clock", "latency", "ports_per_pipe", "cell", "buffer", "slices"}) {
    parameters.at(std::string("spine.") + field)
        .derived(std::string("spine.chip's, or else switch.") + field);
  }
}

void declare_nic(Parameters& parameters, Settings& settings) {
  parameters.name("nic.chip", settings.nic_chip, preset_names(PresetKind::Nic), "The NIC's preset");
  settings.nic.declare(parameters);
  parameters
      .size("nic.lane_buffer", settings.nic_lane_buffer, {16, 16_GiB},
            "Receive buffer of each port's virtual lane or priority; for TCP, the receive rings")
      .derived(
          "twice what the link delivers during one credit loop, or on Ethernet during a DMA write; "
          "for TCP, 1,024 segments for each core");
  static constexpr std::string_view kTrackers[] = {"model", "rtl", "lockstep"};
  parameters.choice("nic.tracker", settings.tracker, kTrackers,
                    "The C++ reorder tracker, the SystemVerilog one through Verilator, or both, "
                    "compared");
  settings.driver.declare(parameters);
}

void declare_simulation(Parameters& parameters, Settings& settings) {
  auto& sim = settings.sim;
  parameters.count("sim.seed", sim.seed, {0, kAny}, "Every random choice follows from it");
  parameters.flag("sim.payload", settings.nic.carries_payload,
                  "Carry real bytes and check them; timing is the same either way");
  parameters.flag("sim.lookahead", sim.lookahead,
                  "Let chips run ahead of the kernel; results are the same either way");
  parameters.flag("sim.check_links", sim.check_links, "Put a protocol checker in every cable");
  parameters.name(
      "sim.detail", sim.detail, {"cycle", "loose"},
      "Move every packet through the chips, or only where transfers contend or are harmed");
  parameters.count("sim.packet_budget", sim.packet_budget, {0, kAny},
                   "Under loose timing, a contended run of up to so many packets moves them all; a "
                   "larger one moves samples");
  parameters
      .time("sim.control_latency", sim.control_latency, {1_ps, 1000_ms},
            "Time that a trigger, or word of how far a collective has come, takes to reach another "
            "host")
      .derived("the cable latency of the longest route");
  parameters.time("sim.measure_from", sim.measure_from, {0_ps, workload::kLatestStart},
                  "The start of the window that results measure apart, to leave out a warm-up");
  parameters
      .time("sim.measure_until", sim.measure_until, {1_ps, workload::kLatestStart},
            "The end of that window")
      .without_default();
}

}  // namespace

void Settings::declare(Parameters& parameters) {
  parameters.count("weft", version, {0, kAny >> 32}, "The scenario format's version")
      .without_default()
      .range = "1";
  parameters.name("fabric", fabric, preset_names(PresetKind::Fabric),
                  "The preset that picks the chips and their policies");
  topology.declare(parameters);
  server.declare(parameters);
  front_end.declare(parameters);
  link.declare(parameters);
  declare_scheduling(link, parameters);
  cable.declare(parameters, "link.");
  declare_list(parameters, kOverridesKey, "between, rate, latency, length, medium, loss",
               "Values for the cables between two chips, whose names may have * and ?; a later "
               "entry prevails");
  rtl_link.declare(parameters);
  declare_switches(parameters, *this);
  declare_nic(parameters, *this);
  ethernet.declare(parameters);
  host.declare(parameters);
  program.declare(parameters);
  aggregation.declare(parameters);
  engines.declare(parameters);
  workload.declare(parameters);
  software.declare(parameters);
  faults.declare(parameters);
  bill.declare(parameters);
  declare_simulation(parameters, *this);
  declare_own_keys(parameters, *this);
}

void FlowSettings::declare(Parameters& parameters) {
  parameters.count("src", source, {0, kAny}, "The host that sends");
  parameters.count("dst", destination, {0, kAny}, "The host that receives");
  parameters.size("size", size, {0, workload::kLargestTransfer}, "Payload");
  parameters.time("start", start, {0_ps, workload::kLatestStart}, "When it is posted");
  parameters.count("lane", lane, {0, kMaxLanes - 1}, "Its virtual lane, or Ethernet priority");
  parameters.flag("read", is_read,
                  "The host that receives fetches it, by loads over server.fabric");
}

}  // namespace weft::scenario
