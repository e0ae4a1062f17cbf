"""The constants that are fitted, and the GPU presets that hold them."""

import dataclasses
import math
import re
import statistics
from collections.abc import Iterator, Mapping

from validation.runs import ROOT

PRESETS = ROOT / "platforms" / "presets" / "gpus"

# The GPUs of one generation share every constant. The generations are in their order.
GENERATIONS = {"Volta": ["v100"], "Ampere": ["a100"], "Hopper": ["h100", "h200"],
               "Blackwell": ["b200", "b300"], "Grace Blackwell": ["gb200", "gb300"]}


@dataclasses.dataclass(frozen=True)
class Constant:
    key: str
    unit: str
    usual: float  # what any generation is given where the sweeps say nothing
    spread: float  # of its logarithm among generations, about their trend
    since: str = "Volta"

    def text(self, logarithm: float) -> str:
        value = math.exp(logarithm)
        return f"{value:.0f}B" if self.unit == "B" else f"{float(f'{value:.3g}'):g}{self.unit}"


CONSTANTS = [
    Constant("server.latency", "ns", 500, 0.3),
    Constant("server.header", "B", 64, 0.1),
    Constant("gpu.kernel_time", "ns", 5000, 0.2),
    Constant("gpu.memory_wait", "ns", 400, 0.2),
    Constant("gpu.ll128_pass", "ns", 500, 0.2),
    Constant("gpu.ll128_setup", "ns", 7000, 0.2),
    Constant("gpu.simple_step", "ns", 1000, 0.2),
    Constant("gpu.fence_time", "ns", 3000, 0.2),
    Constant("gpu.host_fence_time", "ns", 5000, 0.1),  # mostly PCIe, which changes little
    Constant("gpu.warp_rate", "GB/s", 6, 0.3),
    Constant("gpu.warp_store_rate", "GB/s", 3, 0.2),
    Constant("gpu.warp_ll_rate", "GB/s", 7, 0.3),
    Constant("gpu.warp_multimem_rate", "GB/s", 2, 0.2, "Hopper"),
    Constant("cpu.enqueue_time", "ns", 4000, 0.1),
    Constant("cpu.proxy_time", "ns", 500, 0.15),
    Constant("cpu.proxy_latency", "ns", 1500, 0.15),
    Constant("cpu.flag_rate", "GB/s", 10, 0.15),
]

Unknown = tuple[str, Constant]  # with its generation
Values = Mapping[Unknown, float]  # logarithms

UNKNOWNS: list[Unknown] = [
    (generation, constant) for constant in CONSTANTS
    for generation in list(GENERATIONS)[list(GENERATIONS).index(constant.since):]]


def departures(constant: Constant) -> Iterator[tuple[float, dict[Unknown, float]]]:
    """Sums of a constant's logarithms that should be near zero, each with its spread.

    Rates grow by one factor a generation, and times have no trend.
    """
    own = [unknown for unknown in UNKNOWNS if unknown[1] == constant]
    if constant.key.startswith("gpu."):  # Grace Blackwell has Blackwell's die
        yield constant.spread / 10, {own.pop(): 1, own[-1]: -1}
    ages = [min(list(GENERATIONS).index(generation), 3) for generation, _ in own]
    offsets = [age - statistics.mean(ages) for age in ages]
    has_trend = constant.unit == "GB/s" and len(own) > 2
    slope = 1 / sum(offset ** 2 for offset in offsets) if has_trend else 0
    for unknown, offset in zip(own, offsets):
        yield constant.spread, {
            other: (other == unknown) - 1 / len(own) - slope * offset * others_offset
            for other, others_offset in zip(own, offsets)}


def generation_of(chip: str) -> str:
    return next(name for name, chips in GENERATIONS.items() if chip in chips)


def settings(values: Values, generation: str) -> dict[str, str]:
    return {constant.key: constant.text(value)
            for (own, constant), value in values.items() if own == generation}


def figure(constant: Constant) -> re.Pattern[str]:
    return re.compile(rf"^({re.escape(constant.key)}: {{value: )([\d.]+){constant.unit}", re.M)


def read_presets() -> Values:
    values = {}
    for generation, constant in UNKNOWNS:
        preset = PRESETS / f"{GENERATIONS[generation][0]}.yaml"
        match = figure(constant).search(preset.read_text())
        if match is None:
            raise SystemExit(f"{preset} has no {constant.key} in {constant.unit}")
        values[generation, constant] = math.log(float(match[2]))
    return values


def write_presets(values: Values) -> None:
    for (generation, constant), value in values.items():
        for chip in GENERATIONS[generation]:
            preset = PRESETS / f"{chip}.yaml"
            preset.write_text(
                figure(constant).sub(rf"\g<1>{constant.text(value)}", preset.read_text()))
