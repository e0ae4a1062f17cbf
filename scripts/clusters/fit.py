"""Fits the constants to sweeps, by Gauss-Newton steps on the logarithms of times."""

import concurrent.futures
import dataclasses
import math
import os
import sys
from collections.abc import Iterable, Mapping, Sequence

from clusters.constants import (CONSTANTS, UNKNOWNS, Unknown, Values, departures, generation_of,
                                settings)
from clusters.sweeps import Point, Sweep

NUDGE = 0.1
NOISE = 0.1  # between healthy clusters of the same hardware
DOUBT = 1.0  # of a constant's usual value
# The points of a cluster err together, so however many it has, they count as at most this many.
WORTH_OF_A_CLUSTER = 24

Errors = Mapping[str, Sequence[float]]  # by sweep, the logarithms of predicted over measured


@dataclasses.dataclass(frozen=True)
class Row:
    """One point's error, and how that changes with each constant."""

    sweep: Sweep
    error: float
    slopes: Mapping[Unknown, float]

    def error_after(self, change: Values) -> float:
        return self.error + sum(slope * change[each] for each, slope in self.slopes.items())


def errors(cases: Iterable[tuple[Sweep, Sequence[Point], Values]]) -> list[list[float]]:
    def of(case: tuple[Sweep, Sequence[Point], Values]) -> list[float]:
        sweep, points, values = case
        times = sweep.predict(settings(values, generation_of(sweep.chip)), points)
        return [math.log(time / point.microseconds)
                for time, point in zip(times, points, strict=True)]

    with concurrent.futures.ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        return list(pool.map(of, cases))


def fitted_points(sweep: Sweep) -> Sequence[Point]:
    """Neighbouring sizes say much the same, so a long sweep gives every second one."""
    return sweep.points[::2] if len(sweep.points) > 4 else sweep.points


def is_quick(sweep: Sweep) -> bool:
    """The largest sweeps take too long to run many times, so they are only ever predicted."""
    return sweep.ranks <= (20 if sweep.kind == "alltoall" else 32)


def can_matter(unknown: Unknown, sweep: Sweep) -> bool:
    generation, constant = unknown
    if generation != generation_of(sweep.chip):
        return False
    if constant.key.startswith("server."):
        return sweep.ranks > sweep.domains
    if constant.key == "gpu.warp_multimem_rate":
        return sweep.kind == "allreduce"
    return sweep.domains > 1 or not constant.key.startswith(("cpu.proxy", "cpu.flag", "gpu.host"))


def linearise(sweeps: Sequence[Sweep], values: Values) -> list[Row]:
    rows = []
    for sweep in filter(is_quick, sweeps):
        points = fitted_points(sweep)
        unknowns = [each for each in UNKNOWNS if can_matter(each, sweep)]
        nudged = [{**values, each: values[each] + NUDGE} for each in unknowns]
        here, *there = errors((sweep, points, each) for each in [values, *nudged])
        rows += [Row(sweep, error, {unknown: (moved[index] - error) / NUDGE
                                    for unknown, moved in zip(unknowns, there)})
                 for index, error in enumerate(here) if not points[index].is_outlier]
    return rows


class NormalEquations:
    """Of a weighted sum of squares, each linear in the changes of the unknowns."""

    def __init__(self) -> None:
        self.place = {unknown: index for index, unknown in enumerate(UNKNOWNS)}
        self.rows = [[0.0] * (len(UNKNOWNS) + 1) for _ in UNKNOWNS]

    def add(self, weight: float, error: float, slopes: Mapping[Unknown, float]) -> None:
        terms = [(self.place[each], slope) for each, slope in slopes.items() if slope]
        for row, slope in terms:
            self.rows[row][-1] -= weight * slope * error
            for column, other in terms:
                self.rows[row][column] += weight * slope * other

    def solve(self) -> Values:
        """The matrix is positive definite, so elimination needs no pivoting."""
        for index, pivot in enumerate(self.rows):
            pivot[:] = [value / pivot[index] for value in pivot]
            for row in self.rows:
                if row is not pivot and (factor := row[index]):
                    row[:] = [value - factor * other for value, other in zip(row, pivot)]
        return {unknown: self.rows[index][-1] for unknown, index in self.place.items()}


def add_priors(equations: NormalEquations, values: Values) -> None:
    for unknown in UNKNOWNS:
        equations.add(DOUBT ** -2, values[unknown] - math.log(unknown[1].usual), {unknown: 1})
    for constant in CONSTANTS:
        for spread, weights in departures(constant):
            departure = sum(weight * values[each] for each, weight in weights.items())
            equations.add(spread ** -2, departure, weights)


def best(rows: Sequence[Row], values: Values) -> Values:
    """The best constants for rows that were linearised at `values`."""
    counts = {cluster: sum(row.sweep.cluster == cluster for row in rows)
              for cluster in {row.sweep.cluster for row in rows}}
    change: Values = dict.fromkeys(UNKNOWNS, 0.0)
    for _ in range(12):
        equations = NormalEquations()
        add_priors(equations, values)
        for row in rows:
            share = min(1.0, WORTH_OF_A_CLUSTER / counts[row.sweep.cluster])
            # Cauchy's weights, so that a point with a cause outside the model pulls little.
            equations.add(share / (NOISE ** 2 + row.error_after(change) ** 2),
                          row.error, row.slopes)
        change = equations.solve()
    return {each: values[each] + change[each] for each in UNKNOWNS}


def refit(sweeps: Sequence[Sweep], values: Values, steps: int) -> Values:
    for step in range(steps):
        target = best(linearise(sweeps, values), values)
        longest = max(abs(target[each] - values[each]) for each in UNKNOWNS)
        print(f"step {step + 1}: a constant moves by up to {longest:.0%}", file=sys.stderr)
        # The slopes hold only nearby.
        values = {each: value + max(-0.5, min(0.5, target[each] - value))
                  for each, value in values.items()}
    return values


def held_out(sweeps: Sequence[Sweep], values: Values) -> Errors:
    """Each sweep's errors under constants that were fitted without its cluster."""
    rows = linearise(sweeps, values)
    without = {cluster: best([row for row in rows if row.sweep.cluster != cluster], values)
               for cluster in {sweep.cluster for sweep in sweeps}}
    found = errors((sweep, sweep.points, without[sweep.cluster]) for sweep in sweeps)
    return {sweep.name: each for sweep, each in zip(sweeps, found)}
