"""What the commands return. Each keeps the program's whole JSON as `json`."""

from dataclasses import dataclass, field, fields
from typing import Any

import pandas

from weft.program import WeftError


@dataclass(frozen=True)
class Totals:
    data_packets: int
    delivered_bytes: int
    drops: int
    retransmits: int
    trims: int
    ecn_marks: int
    pauses: int
    out_of_order: int


@dataclass(frozen=True, eq=False)
class Results:
    """Of one run. Each frame has a row for each entry of the list of that name."""

    status: str
    finish_ns: float
    totals: Totals
    flows: pandas.DataFrame = field(repr=False)
    collectives: pandas.DataFrame = field(repr=False)
    jobs: pandas.DataFrame = field(repr=False)
    json: dict[str, Any] = field(repr=False)

    @staticmethod
    def of(json: dict[str, Any]) -> "Results":
        flows, collectives, jobs = (pandas.json_normalize(json.get(name, []))
                                    for name in ("flows", "collectives", "jobs"))
        return Results(json["status"], json["finish_ns"],
                       Totals(*(json["totals"][total.name] for total in fields(Totals))),
                       flows, collectives, jobs, json)


class RunFailed(WeftError):
    """The run stalled or failed a check, so its `results` time no complete workload."""

    def __init__(self, results: Results) -> None:
        super().__init__("\n".join([f"the run {results.status}", *results.json["problems"]]))
        self.results = results


@dataclass(frozen=True, eq=False)
class Sweep:
    """`points` is sweep.csv, and `summary` is summary.csv. A point that failed has no times."""

    finding: str
    points: pandas.DataFrame = field(repr=False)
    summary: pandas.DataFrame = field(repr=False)
    json: dict[str, Any] = field(repr=False)


@dataclass(frozen=True, eq=False)
class Search:
    """`best` has the varied keys' values, as `set` takes them; None if no design is feasible."""

    best: dict[str, Any] | None
    runs: int
    points: pandas.DataFrame = field(repr=False)
    json: dict[str, Any] = field(repr=False)
