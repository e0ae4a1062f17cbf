"""The picture and the tables of the validation page."""

import dataclasses
import math
import statistics
from collections.abc import Callable, Mapping, Sequence

from clusters.constants import CONSTANTS, GENERATIONS, Values
from clusters.fit import Errors
from clusters.sweeps import Sweep
from studies.kit.picture import Axis, Dots, Picture
from studies.kit.table import table

BANDS = {"Small, to 64 KiB": 2 ** 16, "Middle, to 64 MiB": 2 ** 26, "Large": math.inf}
KINDS = {"allreduce": "All-reduce", "allgather": "All-gather", "reducescatter": "Reduce-scatter",
         "alltoall": "All-to-all", "sendrecv": "Send and receive"}
HEADINGS = ["Points", "Median error", "Within 25%", "Median bias"]


@dataclasses.dataclass(frozen=True)
class Miss:
    sweep: Sweep
    size: int
    error: float  # predicted over measured, less one

    @property
    def band(self) -> str:
        return next(name for name, largest in BANDS.items() if self.size <= largest)


def misses(sweeps: Sequence[Sweep], errors: Errors) -> list[Miss]:
    return [Miss(sweep, point.size, math.expm1(error))
            for sweep in sweeps for point, error in zip(sweep.points, errors[sweep.name])]


def median_error(some: Sequence[Miss]) -> float:
    return statistics.median(abs(miss.error) for miss in some)


def share_within(some: Sequence[Miss]) -> float:
    return statistics.mean(abs(miss.error) <= 0.25 for miss in some)


def figures(some: Sequence[Miss]) -> list[str]:
    return [f"{len(some):,}", f"{median_error(some):.1%}", f"{share_within(some):.1%}",
            f"{statistics.median(miss.error for miss in some):+.0%}"]


def grouped(every: Sequence[Miss], name_of: Callable[[Miss], str]) -> Mapping[str, list[Miss]]:
    groups: dict[str, list[Miss]] = {}
    for miss in every:
        groups.setdefault(name_of(miss), []).append(miss)
    return groups


def by_cluster(every: Sequence[Miss]) -> Mapping[str, list[Miss]]:
    chips = [chip for generation in GENERATIONS.values() for chip in generation]
    return grouped(sorted(every, key=lambda miss: chips.index(miss.sweep.chip)),
                   lambda miss: miss.sweep.cluster)


def by_case(every: Sequence[Miss]) -> Mapping[str, list[Miss]]:
    kinds = grouped(every, lambda miss: miss.sweep.kind)
    nodes = grouped(every, lambda miss: "One node" if miss.sweep.nodes == 1 else "Several nodes")
    bands = grouped(every, lambda miss: miss.band)
    return {**{name: kinds[kind] for kind, name in KINDS.items() if kind in kinds},
            **dict(sorted(nodes.items())),
            **{band: bands[band] for band in BANDS if band in bands}}


def cluster_table(every: Sequence[Miss]) -> str:
    rows = [["**All**", "", "", *(f"**{figure}**" for figure in figures(every))]]
    for name, some in by_cluster(every).items():
        first = some[0].sweep
        ranks = sorted({miss.sweep.ranks for miss in some})
        span = f"{ranks[0]:,}" + (f" to {ranks[-1]:,}" if len(ranks) > 1 else "")
        link = f"[{name}]({first.source})" if first.source.startswith("https:") else name
        rows.append([link, f"{span} {first.chip.upper()}", first.credit, *figures(some)])
    return table(["Cluster", "GPUs", "Measured by", *HEADINGS], rows)


def case_table(every: Sequence[Miss]) -> str:
    return table(["", *HEADINGS], [[name, *figures(some)] for name, some in by_case(every).items()])


def constant_table(values: Values) -> str:
    return table(["Key", *GENERATIONS],
                 [[f"`{constant.key}`",
                   *(constant.text(values[name, constant]) if (name, constant) in values else ""
                     for name in GENERATIONS)] for constant in CONSTANTS])


def picture(every: Sequence[Miss]) -> Picture:
    clusters = list(by_cluster(every))
    ratios = {0.25: "a quarter", 0.5: "half", 0.75: "-25%", 1: "right", 1.25: "+25%", 2: "twice"}
    series = {band: [(min(max(1 + miss.error, 0.2), 3),
                      -clusters.index(miss.sweep.cluster) + 0.25 * (1 - row))
                     for miss in every if miss.band == band] for row, band in enumerate(BANDS)}
    dots = Dots("Each cluster, predicted without its own measurements",
                Axis("Predicted time over measured time", True, 0.19, 3.1, ratios),
                Axis("", False, -len(clusters) + 0.3, 0.7,
                     {-row: name for row, name in enumerate(clusters)}),
                series, bounds=[0.75, 1.25])
    return Picture([dots], panel_height=140 + 22 * len(clusters))
