#include "weft/workload/libraries/mpi/config.h"

#include "weft/core/parameters.h"

namespace weft::libraries::mpi {

void Config::declare(Parameters& parameters) {
  parameters.choice("workload.mpi.version", version, kVersionNames,
                    "Whose rules pick an all-reduce: Open MPI 4.1 and later, or 4.0 and earlier");
  parameters.size("workload.mpi.inline_size", inline_size, {0, 192},
                  "A message of up to this size is short: it rides in the NIC's descriptor");
  parameters.size("workload.mpi.segment_size", segment_size, {256, 1_MiB},
                  "UCX_RC_SEG_SIZE: the buffers through which an eager message is copied");
  parameters.size("workload.mpi.rendezvous_threshold", rendezvous_threshold, {1, 1_GiB},
                  "UCX_RNDV_THRESH: from this size on, the receiver reads a message in place");
  parameters.choice("workload.mpi.benchmark", benchmark, kBenchmarkNames,
                    "Time what OSU does: a collective's mean over ranks, or a message of "
                    "osu_latency, osu_bw or osu_bibw in place of a sendrecv");
  parameters.count("workload.mpi.window", window, {1, 4096},
                   "The messages that osu_bw and osu_bibw send before they wait");
  parameters
      .flag("workload.mpi.tag_offload", offloads_tags,
            "Messages are tagged sends, which the NIC matches, and whose rendezvous it runs")
      .derived("true on Ultra Ethernet");
}

// Fitted to OSU sweeps of servers with ConnectX-6, as docs/models/mpi.md says. The presets of NICs
// give the values in which the CPUs of their generation differ.
Costs::Costs()
    : call_time(50_ns),
      send_time(160_ns),
      receive_time(50_ns),
      fifo_time(200_ns),
      cma_time(700_ns),
      sharp_time(1500_ns),
      copy_rate(128_Gbps),
      shared_copy_rate(48_Gbps),
      reduce_rate(48_Gbps),
      memory_rate(3200_Gbps) {}

void Costs::declare(Parameters& parameters) {
  constexpr Range<Time> kRange{0_ps, 10_ms};
  parameters.time("cpu.mpi.call_time", call_time, kRange,
                  "A core's time to enter a collective, pick its algorithm and set up buffers");
  parameters.time("cpu.mpi.send_time", send_time, kRange,
                  "Its time to post one message, the doorbell included");
  parameters.time("cpu.mpi.receive_time", receive_time, kRange,
                  "Its time to poll one message and match it with a receive");
  parameters.time("cpu.mpi.fifo_time", fifo_time, kRange,
                  "Its further time to claim a place in the shared-memory queue of another rank");
  parameters.time("cpu.mpi.cma_time", cma_time, kRange,
                  "The system call by which it reads the memory of another rank of its server");
  parameters.time("cpu.mpi.sharp_time", sharp_time, kRange,
                  "Its further time for a call that goes through SHARP's library");
  parameters.rate("cpu.mpi.copy_rate", copy_rate, "What a core copies within its own memory");
  parameters.rate("cpu.mpi.shared_copy_rate", shared_copy_rate,
                  "What it copies to or from memory that another core has just used");
  parameters.rate("cpu.mpi.reduce_rate", reduce_rate, "What it adds to a vector");
  parameters.rate("cpu.mpi.memory_rate", memory_rate,
                  "What a server's memory reads and writes for all its ranks together");
}

}  // namespace weft::libraries::mpi
