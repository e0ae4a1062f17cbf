"""DeepEP's published tables, as scenarios."""

import json
from pathlib import Path
from typing import Any

from validation import runs

EXPERTS, ACTIVE, GROUPS, ACTIVE_GROUPS, HIDDEN = 256, 8, 8, 4, 7168
H800_NVLINK = "1.6Tb/s"


def places_reached(places: int) -> float:
    """The mean ranks or servers that a token goes to, its own included, as DeepEP counts them."""
    open_places = places * ACTIVE_GROUPS / GROUPS if places >= GROUPS else places
    return float(open_places * (1 - (1 - 1 / open_places) ** ACTIVE))


def published_us(row: dict[str, Any]) -> float:
    if "latency_us" in row:
        return float(row["latency_us"])
    places = row["ep"] if row["bottleneck"] == "NVLink" else row["ep"] // 8
    token = HIDDEN * (1 + 4 / 128 if row["dtype"] == "fp8" else 2)
    return float(row["tokens_per_batch"] * places_reached(places) * token
                 / row["bandwidth_GBps"] / 1e3)


def simulated_us(row: dict[str, Any]) -> float:
    ranks = row["ep"]
    dispatcher = "deepep" if row["mode"] == "normal" else "deepep-low-latency"
    results = runs.run([
        "fabric=infiniband-ndr", f"topology={{kind: rail, hosts: {ranks}}}",
        f"gpu.chip={'b200' if row['gpu'] == 'SM100' else 'h100'}",
        *([f"server.rate={H800_NVLINK}"] if row["gpu"] == "H800" else []), "sim.detail=loose",
        f"workload={{kind: experts, model: deepseek-v3, precision: fp8, skew: 1, "
        f"dispatcher: {dispatcher}, sequence: {row['tokens_per_batch']}}}"])
    return float(results["collectives"][row["op"] == "combine"]["time_ns"]) / 1e3


def load(path: Path) -> list[dict[str, Any]]:
    return list(json.loads(path.read_text()))
