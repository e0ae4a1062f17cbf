"""Fits the constants of compute to rows, by least absolute error.

A step's time is nearly linear in each constant, or for a clock in its inverse. So the fit uses
slopes from one more run for each constant, on the smallest of the rows that are alike.
"""

import concurrent.futures
import os
import re
from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

from training.rows import Row
from validation.runs import ROOT

Constants = dict[str, float]  # a chip's sustained clock, or a time in microseconds
Item = TypeVar("Item")
Outcome = TypeVar("Outcome")

PRESETS = ROOT / "platforms" / "presets" / "gpus"
CLOCKS = ["a100", "h100", "gb200", "gb300"]
TIMES = ["cpu.sync_time", "cpu.launch_time"]
# A chip with no runs of a dense model follows another, by the root of their power limits.
FOLLOWERS = {"h200": ("h100", 1.0), "v100": ("a100", 1.0), "b200": ("gb200", (1000 / 1200) ** 0.5),
             "b300": ("gb300", (1100 / 1400) ** 0.5)}


def on_all_cores(work: Callable[[Item], Outcome], items: Iterable[Item]) -> list[Outcome]:
    with concurrent.futures.ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        return list(pool.map(work, items))


def value_pattern(key: str) -> str:
    return rf"(?m)(?<=^{key}: {{value: )[\d.]+"


def read_presets() -> Constants:
    def value(chip: str, key: str) -> float:
        return float(re.findall(value_pattern(key), (PRESETS / f"{chip}.yaml").read_text())[0])
    return {**{chip: value(chip, "gpu.sustained_clock") for chip in CLOCKS},
            **{key: value("h100", key) for key in TIMES}}


def clock_of(chip: str, constants: Constants) -> float:
    leader, share = FOLLOWERS.get(chip, (chip, 1.0))
    clock: float = constants[leader] * share
    return round(clock, 3)


def write_presets(constants: Constants) -> None:
    for chip in [*CLOCKS, *FOLLOWERS]:
        text = (PRESETS / f"{chip}.yaml").read_text()
        text = re.sub(value_pattern("gpu.sustained_clock"), f"{clock_of(chip, constants)}", text)
        for key in TIMES:
            text = re.sub(value_pattern(key), f"{constants[key]:.0f}", text)
        (PRESETS / f"{chip}.yaml").write_text(text)


def inputs_of(row: Row, constants: Constants) -> list[float]:
    """What its time is linear in."""
    waits = "expert_parallel" in row.settings[-1] and "cuda_graph" not in row.settings[-1]
    return [1 / clock_of(row.chip, constants), *(constants[key] for key in TIMES if waits)]


def simulate(row: Row, inputs: Sequence[float]) -> float:
    return row.simulate(f"gpu.sustained_clock={1 / inputs[0]:.4f}",
                        *(f"{key}={time:.1f}us" for key, time in zip(TIMES, inputs[1:])))


class Fit:
    def __init__(self, rows: Sequence[Row], start: Constants) -> None:
        self.start = start
        smallest = {row.kin: row for row in sorted(rows, key=lambda row: -row.gpus)}
        self.rows = list(smallest.values())
        self.lines = dict(zip(self.rows, on_all_cores(self.line_of, self.rows)))

    def line_of(self, row: Row) -> tuple[float, list[float]]:
        """Its time at the start, and the slope in each input."""
        inputs = inputs_of(row, self.start)
        time = simulate(row, inputs)
        slopes = []
        for index, value in enumerate(inputs):
            step = max(value, 1) / 10
            slopes.append((simulate(row, [*inputs[:index], value + step, *inputs[index + 1:]])
                           - time) / step)
        return time, slopes

    def error(self, row: Row, constants: Constants) -> float:
        time, slopes = self.lines[row]
        moves = zip(slopes, inputs_of(row, constants), inputs_of(row, self.start))
        return abs((time + sum(slope * (new - old) for slope, new, old in moves)) / row.seconds - 1)

    def without(self, family: str = "") -> Constants:
        """It starts from no fitted value. A chip that has no rows left gets the H100's clock."""
        rows = [row for row in self.rows if row.family != family]
        best = {**dict.fromkeys(CLOCKS, 0.8), **dict.fromkeys(TIMES, 100.0)}
        for step in [0.1] * 40 + [0.02] * 20 + [0.004] * 20:
            for name, value in best.items():
                best = min(({**best, name: value * factor} for factor in (1, 1 - step, 1 + step)
                            if name in TIMES or value * factor <= 1),
                           key=lambda tried: sum(self.error(row, tried) for row in rows))
        fitted = {FOLLOWERS.get(row.chip, (row.chip,))[0] for row in rows}
        return {**best, **{chip: best["h100"] for chip in CLOCKS if chip not in fitted}}
