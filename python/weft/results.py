"""What the commands return. Each keeps the program's whole JSON as `json`."""

from __future__ import annotations

import io
from dataclasses import dataclass, field, fields
from functools import cached_property
from typing import TYPE_CHECKING, Any

from weft.program import WeftError

if TYPE_CHECKING:
    from pandas import DataFrame


# Only the frames need pandas.
def _frame_of_list(entries: list[dict[str, Any]]) -> DataFrame:
    import pandas
    return pandas.json_normalize(entries)


def _frame_of_csv(data: bytes) -> DataFrame:
    import pandas
    return pandas.read_csv(io.BytesIO(data))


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
    json: dict[str, Any] = field(repr=False)

    @staticmethod
    def of(json: dict[str, Any]) -> Results:
        return Results(json["status"], json["finish_ns"],
                       Totals(*(json["totals"][total.name] for total in fields(Totals))), json)

    @cached_property
    def flows(self) -> DataFrame:
        return _frame_of_list(self.json["flows"])

    @cached_property
    def collectives(self) -> DataFrame:
        return _frame_of_list(self.json["collectives"])

    @cached_property
    def jobs(self) -> DataFrame:
        return _frame_of_list(self.json.get("jobs", []))


class RunFailed(WeftError):
    """The run stalled or failed a check, so its `results` time no complete workload."""

    def __init__(self, results: Results) -> None:
        super().__init__("\n".join([f"the run {results.status}", *results.json["problems"]]))
        self.results = results


@dataclass(frozen=True, eq=False)
class _Grid:
    json: dict[str, Any] = field(repr=False)
    _points: bytes = field(repr=False)

    @cached_property
    def points(self) -> DataFrame:
        """sweep.csv. A point that failed has no times."""
        return _frame_of_csv(self._points)


@dataclass(frozen=True, eq=False)
class Sweep(_Grid):
    finding: str
    _summary: bytes = field(repr=False)

    @cached_property
    def summary(self) -> DataFrame:
        """summary.csv."""
        return _frame_of_csv(self._summary)


@dataclass(frozen=True, eq=False)
class Search(_Grid):
    """`best` has the varied keys' values, as `set` takes them; None if no design is feasible."""

    best: dict[str, Any] | None
    runs: int
