#include "weft/switch/switch_config.h"

#include "weft/core/clock.h"
#include "weft/core/parameters.h"
#include "weft/link/link_config.h"
#include "weft/switch/crossbar/allocator.h"
#include "weft/switch/mmu/admission.h"
#include "weft/switch/routing.h"

namespace weft {
namespace {

void declare_grading(Parameters& parameters, GradeConfig& grading) {
  parameters.count("switch.grades", grading.grades, {2, 16},
                   "Grades of queue depth that adaptive routing tells apart");
  parameters
      .size("switch.grade_step", grading.step, {16, 1_GiB},
            "Queue depth at which grade 1 starts; each further grade starts at twice the last")
      .derived("what a port sends in one grade interval, and at least two packets");
  parameters.time("switch.grade_interval", grading.interval, {1_ns, 1_ms},
                  "Time between samples of queue depth; a sample takes effect one interval later");
}

void declare_marking(Parameters& parameters, MarkingConfig& marking) {
  parameters
      .flag("switch.ecn", marking.enabled,
            "Mark packets that leave a deep queue (ECN or FECN); on a lossy priority, drop "
            "those that cannot be marked (WRED)")
      .derived("true if nic.congestion acts on marks");
  parameters.size("switch.ecn_min", marking.least, {0, 64_GiB}, "Kmin: no mark up to this depth")
      .derived(
          "a quarter of what a link carries in a local round trip (a fifth on Ultra Ethernet), but "
          "below where pauses start");
  parameters
      .size("switch.ecn_max", marking.most, {0, 64_GiB}, "Kmax: above it every packet is marked")
      .derived("ten times switch.ecn_min; four times on Ultra Ethernet; the same for dctcp");
  parameters.number("switch.ecn_probability", marking.probability, {0, 1},
                    "Pmax: the chance of a mark rises in a line from 0 at Kmin to this at Kmax");
  parameters
      .add(priorities_parameter("switch.ecn_priorities", marking.lanes,
                                "The Ethernet priorities whose queues have that ramp"))
      .derived("all");
  parameters.flag("switch.ecn_last_hop", marking.at_last_hop, "Mark on ports to hosts as well")
      .derived("false with RCCC, which deals with the last hop");
}

void declare_trimming(Parameters& parameters, TrimConfig& trimming) {
  parameters
      .flag("switch.trimming", trimming.enabled,
            "A packet that its queue has no room for is cut to its headers, and goes on in another")
      .derived("true if Ultra Ethernet's data is lossy");
  parameters
      .size("switch.trim_size", trimming.bytes, {64, 1_KiB}, "What is left of a trimmed frame")
      .derived("the least that keeps the PDS header; SAI's default is 128");
  parameters.count("switch.trim_priority", trimming.lane, {0, 7},
                   "The priority of trimmed packets; link.ets_weights sets their share");
}

void declare_balancing(Parameters& parameters, BalancingConfig& config) {
  parameters.time("dlb.interval", config.interval, {10_ns, 1_ms},
                  "Time between samples of each port's load and queue");
  parameters
      .size("dlb.queue_scale", config.queue_scale, {64, 64_GiB},
            "The queue that counts for as much as a full load")
      .derived("what a link carries in half a local round trip");
  parameters.time("dlb.idle_time", config.idle_time, {0_ps, 1000_ms},
                  "The silence after which a flow may move to another port");
  parameters.count("dlb.table", config.table, {1, 1U << 16},
                   "Entries in each group's table of flows; flows that share one move together");
  parameters.flag(
      "dlb.global", config.is_global,
      "Switches without hosts tell their neighbours how good their way to each leaf is");
  parameters.time("dlb.report_interval", config.report_interval, {10_ns, 1000_ms},
                  "The least time between those reports");
}

void declare_pipeline(Parameters& parameters, SwitchConfig& config) {
  for (std::size_t index = 0; index < kStageNames.size(); ++index) {
    const std::string name(kStageNames[index]);
    parameters
        .count("switch.stages." + name + ".cycles", config.stages[index].cycles, {0, 1'000'000},
               "A packet's time in the " + name + " stage; switch.latency is the stages' sum")
        .derived("its usual share of switch.latency");
    parameters.number("switch.stages." + name + ".rate", config.stages[index].rate, {1.0 / 256, 1},
                      "Packets a clock that each pipe's " + name + " stage takes");
  }
  TableSizes& tables = config.tables;
  parameters.count("switch.tables.forwarding", tables.forwarding, {1, 1U << 30},
                   "Entries of the forwarding table: LIDs, or routes to leaves and to own hosts");
  parameters.count("switch.tables.groups", tables.groups, {0, 1U << 30},
                   "Groups of equally good ports, for ECMP or adaptive routing");
  parameters.count("switch.tables.group_members", tables.group_members, {0, 1U << 30},
                   "Ports in all those groups together");
}

void declare_architecture(Parameters& parameters, SwitchConfig& config) {
  static constexpr std::string_view kNames[] = {"shared-buffer", "crossbar", "tiled"};
  parameters.choice("switch.architecture", config.architecture, kNames,
                    "How packets get from the ingress ports to the egress ports");
  parameters.size("switch.read_ahead", config.read_ahead, {0, 1_MiB},
                  "Each port's transmit FIFO, which hides waits for a bank or an egress pipe");
  config.crossbar.declare(parameters);
  parameters
      .number("switch.multicast_rate", config.multicast_rate, {1.0 / 1024, 4096},
              "Copies a clock that the replication engine makes of what goes down a tree")
      .derived("one for each egress pipe");
}

}  // namespace

void CrossbarConfig::declare(Parameters& parameters) {
  static constexpr std::string_view kQueues[] = {"fifo", "voq"};
  parameters.choice("switch.crossbar.queues", queues, kQueues,
                    "On each lane, an input has one FIFO, or a virtual queue for each output");
  parameters.name("switch.crossbar.allocator", allocator, allocator_policies().names(),
                  "How inputs are matched with outputs");
  parameters.count("switch.crossbar.iterations", iterations, {1, 64},
                   "Rounds of request, grant and accept in each allocation");
  parameters.number("switch.crossbar.speedup", speedup, {1.0 / 64, 64},
                    "The rate of the crossbar's ports over that of the fastest link");
  parameters.size("switch.crossbar.cell", cell, {0, 16_KiB},
                  "What a connection moves between allocations; with 0, they come when a transfer "
                  "ends");
  parameters
      .size("switch.crossbar.output_buffer", output_buffer, {1, 16_GiB},
            "An output takes packets on a lane while it holds less than this")
      .derived("2 of the largest packets, or 32 with a speed-up");
  parameters
      .count("switch.tiled.radix", tile_radix, {1, 4096}, "The ports of each tile's subswitch")
      .derived("the square root of the most ports that a switch has");
  parameters
      .size("switch.tiled.row_buffer", row_buffer, {1, 16_GiB},
            "Each input of a subswitch takes packets on a lane while it holds less than this")
      .derived("4 of the largest packets");
  parameters
      .size("switch.tiled.column_buffer", column_buffer, {1, 16_GiB},
            "The same for each output of a subswitch")
      .derived("4 of the largest packets");
}

void CellConfig::declare(Parameters& parameters) {
  parameters.size("cells.payload", payload, {32, 1_KiB},
                  "The most of a packet that one cell carries");
  parameters.size("cells.header", header, {1, 64},
                  "What each cell adds; also the size of a request or a credit");
  parameters
      .count("cells.group", group, {1, 48},
             "Cells that are simulated as one, and so share a path; 1 is exact, and slow")
      .derived("a full packet's, up to 48");
  parameters.size("cells.credit", credit, {64, 1_MiB},
                  "What one credit lets a virtual output queue send");
  parameters.number("cells.credit_speedup", credit_speedup, {0.01, 4},
                    "The rate of a port's credits over its own");
  parameters
      .size("cells.window", window, {64, 16_GiB},
            "The most credit that a queue asks for ahead; also the egress queue at which credits "
            "stop")
      .derived("what a host's link carries in an unloaded round trip");
  parameters
      .time("cells.timeout", timeout, {0_ps, 1000_ms},
            "The wait for a missing cell, or for a credit before asking again; 0 is for ever")
      .derived(
          "two unloaded round trips if links lose frames, and otherwise 0; with faults, plus the "
          "deepest queue that cells can meet");
  parameters
      .size("cells.spill_threshold", spill_threshold, {0, 64_GiB},
            "What a virtual output queue keeps on the chip before it spills")
      .derived("twice cells.window");
  parameters.size("cells.deep_buffer", deep_buffer, {0, 1024_GiB},
                  "The memory that queues spill into");
  parameters.rate("cells.deep_rate", deep_rate, "Its bandwidth, for writes and reads together");
}

SwitchConfig SwitchConfig::on_chip(const SwitchConfig& chip) const {
  SwitchConfig config = *this;
  config.clock = chip.clock;
  config.latency = chip.latency;
  config.ports_per_pipe = chip.ports_per_pipe;
  config.cell = chip.cell;
  config.cells_per_clock = chip.cells_per_clock;
  config.buffer = chip.buffer;
  config.slices = chip.slices;
  config.banks = chip.banks;
  return config;
}

Stages SwitchConfig::timed_stages() const {
  const Clock edges(clock);
  return stages.scaled_to(edges.cycle_at(edges.round_up(latency)));
}

void SwitchConfig::declare_chip(Parameters& parameters, const std::string& section) {
  parameters.frequency(section + "clock", clock, {1_MHz, 20'000_MHz},
                       "Core clock; its period is rounded to a picosecond");
  parameters.time(section + "latency", latency, {0_ps, 1_ms},
                  "Unloaded, port to port, without serialisation; rounded up to whole cycles");
  parameters
      .count(section + "ports_per_pipe", ports_per_pipe, {1, 4096},
             "Ports that share an ingress pipe, which takes one packet a clock")
      .derived(
          "as many as fill one of the chip's pipes, so that its packet rate is the same at any "
          "link rate");
  parameters.size(section + "cell", cell, {16, 4_KiB},
                  "The unit in which the buffer holds packets");
  parameters
      .count(section + "cells_per_clock", cells_per_clock, {1, 1U << 30},
             "Cells that one pipe can write to the buffer in a clock")
      .derived("1.25 times what the pipe's ports deliver in full-sized packets");
  parameters.size(section + "buffer", buffer, {1_KiB, 1024_GiB},
                  "The packet memory: reserved space, headroom and the shared pool, or on "
                  "InfiniBand all the lane buffers");
  parameters.count(section + "slices", slices, {1, 64},
                   "Equal parts of a shared buffer, each for what its own pipes receive");
  parameters
      .count(section + "banks", banks, {1, 1U << 16},
             "Banks in each slice; one writes a cell and reads a cell in each clock")
      .derived("a power of two, for 2.5 times what a slice's ports carry in full-sized packets");
}

void SwitchConfig::declare(Parameters& parameters) {
  static constexpr std::string_view kForwarding[] = {"cut-through", "store-and-forward"};
  declare_chip(parameters, "switch.");
  declare_pipeline(parameters, *this);
  declare_architecture(parameters, *this);
  parameters.choice("switch.forwarding", forwarding, kForwarding,
                    "Whether a packet may leave before its last byte has arrived");
  parameters.name("switch.routing", routing, routing_policies().names(),
                  "How a packet's output port is chosen");
  declare_grading(parameters, grading);
  parameters.flag("switch.hash_queue_pair", hashes_queue_pair,
                  "ECMP hashes the destination queue pair as well as the five-tuple");
  declare_marking(parameters, marking);
  declare_trimming(parameters, trimming);
  declare_balancing(parameters, balancing);
  cells.declare(parameters);
  parameters.number("switch.alpha", lossless_alpha, {1.0 / 1024, 1024},
                    "A port's lossless priority pauses once it holds this times the free pool");
  declare_admission(*this, parameters);
  parameters.time(
      "pfc.watchdog", watchdog, {0_ps, 100'000_ms},
      "A queue that is paused for so long drops its packets for as long again; 0 is off");
}

}  // namespace weft
