"""Takes Weft's figure for each that was published, in the same unit."""

from collections.abc import Callable
from dataclasses import dataclass

from validation import balancing, dcqcn, sharp
from validation.osu import osu
from validation.rows import REPORTED, Figure, Row, Trend
from validation.runs import Results, nccl_tests, perftest, run

BYTES_PER_NS = {"Gb/s": 8, "GB/s": 1, "MB/s": 1000}
ONE_SWITCH = "topology={kind: star, hosts: 2}"
THREE_SWITCHES = ("topology={switches: [{name: a, hosts: 1}, {name: b, hosts: 1}, {name: spine}], "
                  "cables: [{between: [a, spine]}, {between: [b, spine]}]}")


def client(figure: Figure, *more: str) -> Results:
    return perftest(figure.program, (*figure.set, *more))


def rate(figure: Figure) -> float:
    sent = client(figure)
    if figure.unit == "Mmsg/s":
        return float(1e3 * sent["requests"] / sent["sending_ns"])
    return float(BYTES_PER_NS[figure.unit] * sent["bytes"] / sent["sending_ns"])


def latency(figure: Figure, *more: str) -> float:
    """As perftest gives it: half a round trip, but all of a read's."""
    round_trip = float(client(figure, *more)["between_posts_ns"]) / 1e3
    return round_trip if figure.program.startswith("ib_read") else round_trip / 2


def collective(figure: Figure, field: str) -> float:
    results = run(figure.set)
    ran, asked = results["collectives"][0], results["config"]["workload"]["algorithm"]
    if ran["algorithm"] != asked:
        raise ValueError(f"{figure.label}: {asked} fell back to {ran['algorithm']}")
    return float(ran[field])


def benchmarked(figure: Figure, field: str) -> float:
    row = nccl_tests(figure.program, figure.set)
    if "sharp" in figure.program and row["tree"] is None:
        raise ValueError(f"{figure.label}: sharp fell back to {row['algorithm']}")
    return float(row[field])


MEASURES: dict[str, Callable[[Figure], float]] = {
    "rate": rate,
    "osu": lambda figure: osu(figure.program, figure.set),
    "rate both ways": lambda figure: 2 * rate(figure),
    "latency": latency,
    "one switch": lambda figure: latency(figure, ONE_SWITCH),
    "three switches": lambda figure: latency(figure, THREE_SWITCHES),
    "hop": lambda figure: (latency(figure, THREE_SWITCHES) - latency(figure, ONE_SWITCH)) / 2,
    "time": lambda figure: collective(figure, "time_ns") / 1e3,
    "algbw": lambda figure: collective(figure, "algbw_GBps"),
    "nccl time": lambda figure: benchmarked(figure, "time_ns") / 1e3,
    "nccl algbw": lambda figure: benchmarked(figure, "algbw_GBps"),
    "nccl busbw": lambda figure: benchmarked(figure, "busbw_GBps"),
    "ring over sharp": lambda figure: (sharp.time_of(figure.set, "ring")
                                       / sharp.time_of(figure.set, "sharp")),
    "round trip": lambda figure: float(run(figure.set)["finish_ns"]) / 1e3,
    "loaded round trip": lambda figure: balancing.loaded_round_trip(),
    "incast queue": lambda figure: dcqcn.incast_queue(figure.senders),
}

EXPERIMENTS: dict[str, Callable[[], list[Trend]]] = {
    experiment.__name__: experiment for experiment in (
        sharp.at_scale, balancing.spraying_against_hashing, balancing.line_rate_and_failures,
        balancing.more_queue_pairs, balancing.traffic_engineering, balancing.flowlet_gap,
        balancing.clear_to_send, balancing.tight_thresholds, balancing.priority_for_control,
        dcqcn.full_link_and_short_queue, dcqcn.unfairness, dcqcn.victim, dcqcn.spine_pauses,
        dcqcn.go_back_n)}


@dataclass
class Outcome:
    row: Row
    values: list[tuple[Figure, float]]
    trends: list[tuple[list[str], Trend]]

    def misses(self) -> list[str]:
        """Of pass marks, and of trends' directions."""
        return ([figure.label for figure, value in self.values if not passes(figure, value)]
                + [claim[0] for claim, trend in self.trends if not trend.holds])


def passes(figure: Figure, value: float) -> bool:
    return figure.use == REPORTED or abs(figure.error(value)) <= figure.tolerance()


def simulate(row: Row) -> Outcome:
    trends = EXPERIMENTS[row.experiment]() if row.experiment else []
    return Outcome(row, [(figure, MEASURES[figure.measure](figure)) for figure in row.figures],
                   list(zip(row.claims, trends, strict=True)))
