"""The same networks in BookSim 2 and in Weft."""

import dataclasses
import re
import resource
import subprocess
import sys
import tempfile
from pathlib import Path

from studies.kit.table import table
from validation import runs
from validation.queueing import Block, Check

# A packet is 4,096 bytes of flits. InfiniBand's headers and padding bring this payload to 4,094.
PAYLOAD = 4068
PACKET_BYTES = 4096
PACKET_NS = 40.96
BUFFER_PACKETS = 16
LOADS = (0.1, 0.3, 0.5, 1.0)
SAMPLES = 5
MIN_SPEEDUP = 10


@dataclasses.dataclass(frozen=True)
class Network:
    name: str
    hosts: int
    flits: int
    packet_times: int  # that BookSim runs for
    booksim: str
    weft: tuple[str, ...]


CROSSBAR = "topology=fly; k=16; n=1; routing_function=dest_tag;", ("topology.kind=star",)
FAT_TREE = ("topology=fattree; k=4; n=3; routing_function=nca;",
            ("topology={kind: fat-tree, tiers: 3, radix: 8}", "switch.routing=ecmp",
             "workload={entropies: 16384, max_packets: 250000}"))
NETWORKS = (Network("Crossbar", 16, 16, 8000, *CROSSBAR),
            Network("Crossbar", 16, 64, 2500, *CROSSBAR),
            Network("Fat tree", 64, 16, 1000, *FAT_TREE))


@dataclasses.dataclass(frozen=True)
class Point:
    accepted: float
    latency_cycles: float
    packets_a_cpu_second: float


def run_booksim(program: Path, network: Network, load: float) -> Point:
    # Routing ahead and speculation leave no idle cycle between packets. The thresholds are off.
    config = f"""{network.booksim}
        num_vcs=1; vc_buf_size={BUFFER_PACKETS * network.flits}; routing_delay=0; speculative=1;
        packet_size={network.flits}; injection_rate={load:f}; injection_rate_uses_flits=1;
        sim_type={'throughput' if load == 1 else 'latency'}; warmup_periods=1;
        max_samples={SAMPLES}; sample_period={network.packet_times * network.flits // SAMPLES};
        latency_thres=-1.0; stopping_thres=0.0; acc_stopping_thres=0.0;"""
    before = resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime
    with tempfile.NamedTemporaryFile("w") as file:
        print(config, file=file, flush=True)
        # Its exit status is not 0 even if it succeeds.
        output = subprocess.run([program, file.name], capture_output=True, text=True).stdout
    seconds = resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime - before
    if "Overall Traffic Statistics" not in output:
        sys.exit(f"{program} gave no statistics:\n{output[-1000:]}")

    def last(label: str) -> float:
        return float(re.findall(rf"{label} ([\d.e+-]+)", output)[-1])

    accepted = last("Accepted flit rate average =")
    packets = accepted * network.hosts * last("Time taken is") / network.flits
    return Point(accepted, last("Packet latency average ="), packets / seconds)


def run_weft(network: Network, load: float) -> Point:
    cycle_ns = PACKET_NS / network.flits
    cycle = f"{cycle_ns * 1000:.0f}ps"
    results = runs.run([
        f"topology.hosts={network.hosts}", *network.weft, f"link.latency={cycle}",
        f"switch={{architecture: crossbar, clock: {1000 / cycle_ns}MHz, latency: {2 * cycle_ns}ns,"
        f" lane_buffer: {BUFFER_PACKETS * PACKET_BYTES}}}",
        f"switch.crossbar={{queues: fifo, cell: {PACKET_BYTES // network.flits},"
        " output_buffer: 1}",
        f"workload={{kind: synthetic, load: {load}, size: {PAYLOAD}, slot: {cycle}}}"])
    return Point(results["synthetic"]["accepted"], results["synthetic"]["latency_ns"] / cycle_ns,
                 results["totals"]["data_packets"] / results["run"]["cpu_s"])


def compare(program: Path) -> Block:
    rows, checks = [], []
    for network in NETWORKS:
        for load in LOADS:
            theirs, ours = run_booksim(program, network, load), run_weft(network, load)
            figure, digits, check = (
                ("throughput", 3, Check(theirs.accepted, ours.accepted, 0.03)) if load == 1 else
                ("latency", 1, Check(theirs.latency_cycles, ours.latency_cycles, 0.1)))
            speedup = ours.packets_a_cpu_second / theirs.packets_a_cpu_second
            speed = Check(MIN_SPEEDUP, min(speedup, MIN_SPEEDUP), 0)
            rows.append([network.name, str(network.flits), str(load), figure,
                         f"{check.expected:.{digits}f}", check.text(digits),
                         f"{theirs.packets_a_cpu_second:,.0f}",
                         f"{speedup:.0f}" + (" **MISS**" if speed.is_missed() else "")])
            checks += [check, speed]
    return Block(table(["Network", "Flits", "Load", "Figure", "BookSim", "Weft",
                        "BookSim's packets a second", "Times as fast"], rows), checks)
