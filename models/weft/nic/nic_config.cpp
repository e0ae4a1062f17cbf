#include "weft/nic/nic_config.h"

#include "weft/congestion/spraying.h"
#include "weft/core/clock.h"
#include "weft/core/parameters.h"
#include "weft/nic/placement.h"
#include "weft/packet/payload.h"

namespace weft {

NicStages NicConfig::stage_cycles() const {
  const Clock cycles(clock);
  NicStages all = NicStages{}.fitted_to(cycles.cycle_at(cycles.round_up(latency))).value_or(stages);
  for (std::size_t stage = 0; stage < NicStages::kCount; ++stage) {
    if (stages.is_set(stage)) all.cycles[stage] = stages.cycles[stage];
  }
  return all;
}

Time NicConfig::latency_of(NicPath path) const {
  const Time cipher = wire::format(protocol).security_header > 0 ? uet.security_latency : 0_ps;
  if (stages == NicStages{}) return latency + cipher;
  return Clock(clock).time_of(static_cast<std::int64_t>(stage_cycles().sum(path))) + cipher;
}

void NicConfig::declare(Parameters& parameters) {
  parameters.name("nic.transport", transport, transports().names(),
                  "How connections acknowledge and recover, and the format of their packets");
  parameters.frequency("nic.clock", clock, {1_MHz, 20'000_MHz},
                       "Core clock; the NIC sends and receives at most one packet a clock");
  parameters.time("nic.latency", latency, {0_ps, 1_ms},
                  "From a posted WQE to its DMA read, and again from a packet's last byte to "
                  "its DMA write; in whole cycles, it is the sum of nic.stages on each path");
  stages.declare(parameters);
  parameters.frequency("nic.message_rate", message_rate, {{1'000}, 20'000_MHz},
                       "WQEs that the NIC can take up in a second");
  parameters.size("nic.mtu", mtu, {8, Payload::kLargest}, "The most payload in one packet");
  parameters.name("nic.placement", placement, placement_policies().names(),
                  "What becomes of a packet that arrives ahead of an earlier one");
  parameters
      .size("nic.reorder_buffer", reorder_buffer, {0, 16_GiB},
            "Payload that a NIC can hold back for reordering, over all its queue pairs")
      .derived("two unloaded round trips at the link rate, for each port");
  parameters
      .count("nic.reorder_pool", reorder_pool, {0, NicConfig{}.reorder_pool},
             "Bits of bitmap that a NIC's connections share; each takes one for every packet from "
             "its gap to its furthest early packet")
      .derived(
          "nic.window for each of 1,024 connections, or of as many as hosts or flows can bring to "
          "one NIC");
  parameters
      .time("nic.reorder_spill_time", reorder_spill_time, {1_ns, 1_ms},
            "To note an early packet in host memory when that pool is full, one at a time")
      .derived("a read over PCIe: twice pcie.latency, and memory's latency of at least 90ns");
  parameters
      .size("nic.send_buffer", send_buffer, {1, 16_GiB},
            "Payload fetched ahead of the wire, for each port and lane")
      .derived(
          "two packets, and the time of a DMA read at the link rate; over PCIe 1.5 reads, or 3 "
          "with pages of up to 64KiB");
  parameters.count("nic.dma_reads", dma_reads, {1, 1U << 20},
                   "DMA reads in flight, of one packet each");
  parameters.count("nic.queue_depth", queue_depth, {1, 32768},
                   "WQEs that a queue pair's send or receive queue holds");
  parameters
      .count("nic.window", retry.window, {1, RetryConfig::kMaxWindow},
             "Packets that a queue pair may have unacknowledged; also the receiver's bitmap")
      .derived(
          "a power of two, at least 256, that covers four unloaded round trips (eight on Ultra "
          "Ethernet) and twice "
          "nic.reorder_time; no limit for in-order RoCE");
  parameters.count("nic.ack_interval", retry.ack_interval, {1, 1U << 16},
                   "Packets between requests for an ACK; a message's last packet always asks");
  parameters
      .time("nic.timeout", retry.timeout, {1_ns, RetryConfig::kMaxTimeout},
            "Wait for an ACK before resending")
      .derived(
          "200ms on TCP, as in Linux; NCCL's 4.3s if no packet can be lost; else 131us on a "
          "reliable connection, "
          "and on Ultra Ethernet a few round trips and the time that six full queues take to "
          "drain");
  parameters
      .flag("nic.adaptive_retransmission", retry.is_adaptive,
            "A reliable connection's timer grows from nic.timeout to 4.3s, and a timeout first "
            "resends one packet")
      .derived("true if packets can be lost, unless nic.timeout is given");
  parameters
      .time("nic.gap_timeout", gap_timeout, {0_ps, 100'000_ms},
            "Time without any data after which a receiver takes its gaps for losses; 0 is never")
      .derived("an unloaded round trip if packets can be lost, and otherwise 0");
  parameters
      .count("nic.retries", retry.retries, {0, 1000},
             "Timeouts in a row that a connection survives; with adaptive retransmission, as many "
             "of 4.3s")
      .derived("7; on Ultra Ethernet as many as last for 30s; more if a fault lasts longer");
  static constexpr std::string_view kRecoveries[] = {"go-back-n", "selective"};
  parameters.choice("nic.recovery", recovery, kRecoveries, "What is sent again after a loss")
      .derived("selective on Ethernet, if the placement keeps early packets");
  parameters
      .time("nic.reorder_time", retry.reorder_time, {0_ps, 10'000_ms},
            "The furthest behind a later packet that one may be before it is taken for lost, "
            "unless a round trip is longer; 0 is never")
      .derived(
          "0 if no packet can be lost; else a quarter of an unloaded round trip on one path, "
          "and on several a local round trip and twice telemetry.target; four times that with a "
          "dragonfly's detours");
  parameters.count("nic.tail_probes", retry.tail_probes, {0, 16},
                   "Times that a silent connection resends one packet, each after twice the wait "
                   "of the last, before its timeout");
  parameters.time("nic.tail_probe_delay", retry.tail_probe_delay, {0_ps, 1000_ms},
                  "Added to the two round trips of silence that come before the first of those");
  parameters
      .flag("nic.multiplane", multiplane,
            "The NIC balances each connection over its planes, packet by packet; otherwise "
            "software gives each plane an equal share")
      .derived("true with planes, selective retransmission, and telemetry or Ultra Ethernet");
  parameters
      .count("nic.control_priority", control_lane, {0, 7},
             "The Ethernet priority of CNPs, probes' replies, clear-to-send, and Ultra Ethernet's "
             "ACKs and credits")
      .derived("6");
  parameters
      .name("nic.spraying", uet.spraying, spraying_policies().names(),
            "How each packet's entropy value is chosen")
      .derived("reps; oblivious if switches do not hash, or no ACK returns a value; none for rod");
  parameters.count("nic.entropies", uet.entropies, {1, 16384},
                   "Entropy values that a connection sprays over; a power of two");
  uet.declare(parameters, retry);
  uet.csig.declare(parameters);
  stack.declare(parameters);
  congestion.declare(parameters);
}

}  // namespace weft
