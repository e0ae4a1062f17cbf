"""Spectrum-X beside RoCE, as it comes and tuned, for several kinds of traffic."""

from collections.abc import Mapping

from studies.kit.picture import Axis, Bars, Picture
from studies.kit.study import Report
from studies.kit.sweeps import Points, Sweep
from studies.kit.table import table

RING = "{kind: allreduce, size: 64MiB, algorithm: ring, ranks: 64}"
TRAFFIC = {
    "Permutation,\n64 KiB": "{kind: permutation, size: 64KiB}",
    "Permutation,\n16 MiB": "{kind: permutation, size: 16MiB}",
    "Ring,\npacked": f"{{placement: packed, jobs: [{RING}]}}",
    "Ring,\nscattered": f"{{placement: scattered, jobs: [{RING}]}}",
    "Scattered,\nbound": f"{{placement: scattered, jobs: [{RING}], library: none}}",
    "All-to-all": "{kind: alltoall, size: 16MiB}",
    "All-to-all,\nbound": "{kind: alltoall, size: 16MiB, library: none}",
    "Incast": "{kind: incast, senders: 32, size: 2MiB}",
}
FABRICS = {
    "spectrum-x": ["fabric=spectrum-x"],
    "roce": ["fabric=roce"],
    "tuned": ["fabric=roce", "nic.queue_pairs=16", "switch.hash_queue_pair=true"],
}
BASELINES = {"roce": "RoCE, one queue pair", "tuned": "RoCE, 16 queue pairs"}
SWEEPS = [Sweep(name, "two-tiers.yaml", {"workload": list(TRAFFIC.values())}, settings, seeds=3)
          for name, settings in FABRICS.items()]


def report(sweeps: Mapping[str, Points]) -> Report:
    def points(fabric: str, traffic: str) -> Points:
        return sweeps[fabric].where({"workload": TRAFFIC[traffic]})

    def gain(baseline: str, traffic: str) -> tuple[float, float, float]:
        own = points("spectrum-x", traffic).mean("finish_ns")
        other = points(baseline, traffic)
        times = other.each("finish_ns")
        return other.mean("finish_ns") / own, min(times) / own, max(times) / own

    bars = Bars("How much faster Spectrum-X is", list(TRAFFIC),
                Axis("RoCE's time / Spectrum-X's"),
                {label: [gain(name, each) for each in TRAFFIC]
                 for name, label in BASELINES.items()}, {"claimed: 1.6": 1.6}, "top right")
    rows = [[each.replace("\n", " "), f"{points('spectrum-x', each).mean('finish_ns') / 1e3:,.1f}",
             *("{:.2f} ({:.2f} to {:.2f})".format(*gain(name, each)) for name in BASELINES)]
            for each in TRAFFIC]
    return Report(Picture([bars]), {"gains": table(
        ["Traffic", "Spectrum-X, us", *(f"{label}: times as long" for label in BASELINES.values())],
        rows)})
