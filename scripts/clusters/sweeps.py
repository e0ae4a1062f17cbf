"""Reads measured sweeps, and has Weft predict them from their hardware."""

import dataclasses
import json
import math
import re
import subprocess
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path

from validation import runs

# The fabric and the NIC of each rate, in Gb/s for each GPU.
INFINIBAND = {100: "infiniband-edr", 200: "infiniband-hdr", 400: "infiniband-ndr",
              800: "infiniband"}
NICS = {100: "connectx-5", 200: "connectx-6", 400: "connectx-7", 800: "connectx-8"}
TRAYS_IN_A_RACK = 18


@dataclasses.dataclass(frozen=True)
class Point:
    size: int  # as asked of nccl-tests, which rounds it down
    microseconds: float
    is_outlier: bool


@dataclasses.dataclass(frozen=True)
class Sweep:
    name: str
    cluster: str
    credit: str
    source: str
    kind: str
    chip: str
    ranks: int
    domains: int  # of NVLink
    nodes: int
    options: tuple[str, ...]  # of weft bench
    points: tuple[Point, ...]

    def predict(self, constants: Mapping[str, str], points: Sequence[Point]) -> list[float]:
        """In microseconds. The sizes rise by one factor."""
        factor = points[1].size // points[0].size if len(points) > 1 else 2
        command = [str(runs.program), "bench", self.kind, "--quick", "--json", *self.options,
                   "-b", str(points[0].size), "-e", str(points[-1].size), "-f", str(factor)]
        for key, value in constants.items():
            if self.ranks > self.domains or not key.startswith("server."):
                command += ["--set", f"{key}={value}"]
        done = subprocess.run(command, capture_output=True, text=True)
        if done.returncode != 0:
            sys.exit(f"{' '.join(command)} failed:\n{done.stderr}")
        return [row["time_ns"] / 1e3 for row in json.loads(done.stdout)["collectives"]]


def network_options(fabric: str, gbps: int) -> list[str]:
    if fabric == "infiniband":
        return ["--fabric", INFINIBAND[gbps]]
    return ["--fabric", "spectrum-x", "--set", f"nic.chip={NICS[gbps]}",
            "--set", f"link.rate={gbps}Gb/s"]


def read(path: Path) -> Sweep | None:
    """Nothing for a sweep of grade C. A rack's trays are taken to fill few NVLink domains."""
    record = json.loads(path.read_text())
    if record["grade"] not in "AB":
        return None
    hardware = record["hardware"]
    chip = hardware["gpu"].split("-")[0].lower()
    ranks, nodes, gpus = hardware["ranks"], hardware["nodes"], hardware["gpus_per_node"]
    domains = (1 if hardware["fabric"] == "none"
               else math.ceil(nodes / TRAYS_IN_A_RACK) if chip.startswith("gb") else nodes)
    options = ["--hosts", str(ranks), "--set", f"server.gpus={ranks // domains}",
               "--set", f"gpu.chip={chip}", "-d", record["dtype"],
               "-g", str(record["software"].get("gpus_per_thread") or 1)]
    if domains > 1:
        nics = hardware["nics_per_node"] or gpus
        usual = {"v100": 100, "a100": 200}.get(chip, 400)
        options += network_options(hardware["fabric"],
                                   (hardware["rate_gbps"] or usual) * max(nics // gpus, 1))
        if nics < gpus:
            options += ["--set", f"server.nics={nics}"]
    listed = re.search(r"next size at bytes \[(.*)\]", record["check"] or "")
    outliers = listed[1].split(", ") if listed else []
    points = tuple(Point(2 ** round(math.log2(size)), time, str(size) in outliers)
                   for size, time in record["points"] if size >= 8)
    return Sweep(path.stem, record["cluster"], record["credit"], record["source"], record["op"],
                 chip, ranks, domains, nodes, tuple(options), points)


def load(folder: Path) -> list[Sweep]:
    sweeps = [sweep for path in sorted(folder.glob("*.json")) if (sweep := read(path))]
    if not sweeps:
        sys.exit(f"{folder} has no sweeps of grade A or B")
    return sweeps
