"""SHARP against collectives that the hosts run themselves."""

from validation.rows import Trend
from validation.runs import run


def time_of(settings: list[str], algorithm: str) -> float:
    collective = run([*settings, f"workload.algorithm={algorithm}"])["collectives"][0]
    if algorithm not in ("auto", collective["algorithm"]):
        raise ValueError(f"{algorithm} fell back to {collective['algorithm']}")
    return float(collective["time_ns"])


def at_scale() -> list[Trend]:
    cluster = ["fabric=infiniband-hdr", "workload.library=mpi",
               "topology={kind: fat-tree, hosts: 2048, tiers: 3, radix: 40}"]
    trends = []
    for workload in ("kind: allreduce, size: 8", "kind: reduce, size: 8", "kind: barrier"):
        settings = [*cluster, f"workload={{{workload}}}"]
        gain = time_of(settings, "auto") / time_of(settings, "sharp")
        trends.append(Trend(f"{gain:.1f} times", gain > 1))
    return trends
