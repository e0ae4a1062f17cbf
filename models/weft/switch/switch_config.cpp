#include "weft/switch/switch_config.h"

#include "weft/core/parameters.h"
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

}  // namespace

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
  return config;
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
  parameters.size(
      section + "buffer", buffer, {1_KiB, 64_GiB},
      "An Ethernet switch's packet memory: reserved space, headroom and the shared pool");
}

void SwitchConfig::declare(Parameters& parameters) {
  static constexpr std::string_view kForwarding[] = {"cut-through", "store-and-forward"};
  declare_chip(parameters, "switch.");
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
