"""What SHARP saves of an all-reduce, by size: under NCCL, and at the fabric's bound."""

from collections.abc import Mapping

from studies.kit.picture import Axis, Lines, Picture
from studies.kit.study import Report
from studies.kit.sweeps import Points, Sweep
from studies.kit.table import table

SIZES = {"1KiB": 1 << 10, "16KiB": 1 << 14, "256KiB": 1 << 18, "4MiB": 1 << 22, "64MiB": 1 << 26}
LARGE = {**SIZES, "512MiB": 1 << 29, "2GiB": 1 << 31}
NCCL = ["workload.iterations=20"]
BOUND = ["workload.library=none"]
RAILS = "topology.kind=rail"
CASES: dict[str, tuple[str, dict[str, int], list[str], list[str]]] = {
    "hosts": ("A GPU to a server", SIZES, ["auto"], NCCL),
    "hosts-bound": ("Its fabric's bound", SIZES, ["ring", "halving-doubling"], BOUND),
    "servers": ("8 GPUs to a server", LARGE, ["auto"], [*NCCL, RAILS]),
    "servers-bound": ("Their fabric's bound", LARGE, ["ring", "hierarchical"], [*BOUND, RAILS]),
}
SWEEPS = [Sweep(name, "sharp.yaml",
                {"workload.size": list(sizes), "workload.algorithm": [*rivals, "sharp"]}, settings)
          for name, (_, sizes, rivals, settings) in CASES.items()]


def report(sweeps: Mapping[str, Points]) -> Report:
    def compared(case: str, size: str) -> tuple[float, float, str]:
        """SHARP's time, the share that it saves, and against what."""
        runs = {point.values["workload.algorithm"]: point.results()["collectives"][0]
                for point in sweeps[case].where({"workload.size": size})}
        sharp = runs.pop("sharp")
        if sharp["algorithm"] != "sharp":
            raise ValueError(f"{case}, {size}: sharp fell back to {sharp['algorithm']}")
        rival = min(runs.values(), key=lambda run: float(run["time_ns"]))
        return sharp["time_ns"], 100 * (1 - sharp["time_ns"] / rival["time_ns"]), rival["algorithm"]

    def cell(case: str, size: str) -> str:
        sharp, cut, rival = compared(case, size)
        return f"{sharp / 1e3:,.1f} us: {abs(cut):.0f}% {'off' if cut >= 0 else 'over'} {rival}"

    def cuts(case: str) -> list[tuple[float, float]]:
        return [(at, compared(case, size)[1]) for size, at in CASES[case][1].items()]

    least = min(0, *(cut for case in CASES for _, cut in cuts(case)))
    panels = [Lines(CASES[case][0],
                    Axis("Size", log=True, ticks={at: name for name, at in LARGE.items()
                                                  if name != "512MiB"}),
                    Axis("Time that SHARP saves, %", least=20 * (least // 20), most=110),
                    {"Under NCCL": cuts(case), "The fabric's bound": cuts(f"{case}-bound")},
                    {"claimed: 30%": 30, "to 60%": 60}, "top right")
              for case in ("hosts", "servers")]
    rows = [[size, *(cell(name, size) if size in case[1] else "" for name, case in CASES.items())]
            for size in LARGE]
    return Report(Picture(panels),
                  {"cuts": table(["Size", *(case[0] for case in CASES.values())], rows)})
