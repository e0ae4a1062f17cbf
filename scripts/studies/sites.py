"""An all-reduce across two sites, with windows that know the distance and without."""

from collections.abc import Mapping

from studies.kit.picture import Axis, Lines, Picture
from studies.kit.study import Report
from studies.kit.sweeps import Points, Sweep
from studies.kit.table import table

KILOMETRES = [0.5, 2, 5, 10, 40]
# Enough chunks are under way to fill 40 km.
BOUND = ["workload={library: none, chunks_in_flight: 128}"]
LOCAL = ["telemetry.distance_aware=false"]
SCHEMES: dict[str, tuple[str, list[str]]] = {
    "aware": ("Distance-aware", []),
    "unaware": ("Local windows", LOCAL),
    "roce": ("RoCE with PFC and DCQCN", ["fabric=roce"]),
    "aware-bound": ("Bound, distance-aware", BOUND),
    "unaware-bound": ("Bound, local windows", [*BOUND, *LOCAL]),
}
KEY = "topology.site_distance"
SWEEPS = [Sweep(name, "sites.yaml", {KEY: [f"{each}km" for each in KILOMETRES]}, settings)
          for name, (_, settings) in SCHEMES.items()]


def report(sweeps: Mapping[str, Points]) -> Report:
    def bandwidth(scheme: str, kilometres: float) -> float:
        return sweeps[scheme].where({KEY: f"{kilometres}km"}).mean("busbw_GBps")

    lines = Lines("A ring all-reduce of 256 MiB across two sites",
                  Axis("Distance, km", log=True, ticks={each: str(each) for each in KILOMETRES}),
                  Axis("Bus bandwidth, GB/s"),
                  {label: [(each, bandwidth(name, each)) for each in KILOMETRES]
                   for name, (label, _) in SCHEMES.items()}, legend="bottom left")
    rows = [[str(each), *(f"{bandwidth(name, each):.1f}" for name in SCHEMES),
             *(f"{bandwidth('aware' + case, each) / bandwidth('unaware' + case, each):.2f}"
               for case in ("", "-bound"))]
            for each in KILOMETRES]
    return Report(Picture([lines], panel_height=400), {"bandwidths": table(
        ["km", *(label for label, _ in SCHEMES.values()), "Aware / local", "The same at the bound"],
        rows)})
