"""Writes measured sweeps out again as the logs that nccl-tests printed."""

import json
from pathlib import Path

from clusters.sweeps import Sweep

BYTES = {"fp64": 8, "fp32": 4, "fp16": 2, "uint8": 1}
NETWORK_KEYS = ("nic.chip=", "link.rate=", "server.nics=")


def bus_factor(kind: str, ranks: int) -> float:
    others = (ranks - 1) / ranks
    return {"allreduce": 2 * others, "sendrecv": 1.0}.get(kind, others)


def grade(folder: Path, sweep: Sweep) -> str:
    return str(json.loads((folder / f"{sweep.name}.json").read_text())["grade"])


def write_log(folder: Path, sweep: Sweep, out: Path) -> Path:
    record = json.loads((folder / f"{sweep.name}.json").read_text())
    gpus, software = record["hardware"]["gpus_per_node"], record["software"]
    lines = [f"# Collective test starting: {sweep.kind}_perf",
             f"# nThread 1 nGpus {software.get('gpus_per_thread') or 1} "
             f"warmup iters: 5 iters: {software.get('iters') or 20}"]
    lines += [f"#  Rank {rank} Group 0 Pid 1 on node{rank // gpus} device {rank % gpus} "
              f"[0x{rank % gpus:02x}] NVIDIA {record['hardware']['gpu']}"
              for rank in range(sweep.ranks)]
    lines.append("# size count type redop root time algbw busbw #wrong")
    parts = 1 if sweep.kind in ("allreduce", "sendrecv") else sweep.ranks
    for size, microseconds in record["points"]:
        rate = size / microseconds / 1e3
        lines.append(f"{size} {size // BYTES[record['dtype']] // parts} {record['dtype']} "
                     f"{'sum' if 'reduce' in sweep.kind else 'none'} -1 {microseconds} "
                     f"{rate:.2f} {rate * bus_factor(sweep.kind, sweep.ranks):.2f} 0")
    path = out / f"{sweep.name}.log"
    path.write_text("\n".join([*lines, "# Out of bounds values : 0 OK", ""]))
    return path


def network_options(sweep: Sweep) -> list[str]:
    """What a user adds to a log, which does not show the network."""
    pairs = zip(sweep.options[::2], sweep.options[1::2])
    return [word for option, value in pairs
            if option == "--fabric" or value.startswith(NETWORK_KEYS) for word in (option, value)]
