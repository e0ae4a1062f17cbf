"""How much of each resource a port needs to stay full, at 800G and at 1.6T."""

import dataclasses
from collections.abc import Mapping, Sequence

from studies.kit.picture import Axis, Lines, Picture
from studies.kit.study import Report
from studies.kit.sweeps import Points, Sweep
from studies.kit.table import table

RATES = ["800G", "1.6T"]
ENOUGH = 0.9


@dataclasses.dataclass(frozen=True)
class Resource:
    title: str
    key: str
    values: Sequence[int]
    unit: str = ""
    settings: Sequence[str] = ()

    def text(self, value: int) -> str:
        return f"{value}{self.unit}"


FLOW = "workload.flows=[{src: 0, dst: 1, size: 64MiB}]"
TREE = ["workload={kind: allreduce, algorithm: sharp, size: 32MiB, library: none}"]
RING = ["workload={kind: allreduce, algorithm: ring, size: 512MiB}"]
PCIE = [FLOW, "host.kind=pcie", "nic.chip=connectx-9"]
RESOURCES = [
    Resource("Credits", "switch.lane_buffer", [32, 64, 128, 192, 256, 384], "KiB", [FLOW]),
    Resource("Reorder window", "nic.window", [32, 64, 128, 256, 512, 1024], "",
             ["fabric=spectrum-x", "topology={kind: fat-tree, hosts: 32, radix: 8}",
              "workload={kind: permutation, size: 16MiB}"]),
    Resource("PCIe 6 lanes", "pcie.lanes", [8, 16, 24, 32, 48], "", [*PCIE, "pcie.generation=6"]),
    Resource("PCIe reads", "pcie.reads", [8, 16, 32, 64, 128], "",
             [*PCIE, "pcie.generation=6", "pcie.lanes=48"]),
    Resource("Reduction width", "reduction.width", [32, 64, 128, 256, 512], "B", TREE),
    Resource("Reduction slots", "reduction.slots", [1, 2, 4, 8, 16], "", TREE),
    Resource("NCCL's channels", "workload.nccl.channels", [2, 4, 8, 16, 32], "", RING),
]
BUFFERS = Sweep("headroom", "1600g.yaml", {"link.rate": RATES}, ["fabric=spectrum-x", FLOW])
SWEEPS = [*(Sweep(each.key, "1600g.yaml",
                  {"link.rate": RATES, each.key: list(map(each.text, each.values))}, each.settings)
            for each in RESOURCES), BUFFERS]


def report(sweeps: Mapping[str, Points]) -> Report:
    def curve(resource: Resource, rate: str) -> list[tuple[float, float]]:
        return list(zip(resource.values,
                        sweeps[resource.key].where({"link.rate": rate}).each("achieved")))

    def least(resource: Resource, rate: str) -> str:
        enough = [int(value) for value, share in curve(resource, rate) if share >= ENOUGH]
        return resource.text(enough[0]) if enough else "none is enough"

    def headroom(rate: str) -> str:
        config = sweeps[BUFFERS.name].where({"link.rate": rate}).only().results()["config"]
        return str(config["switch"]["headroom"])

    panels = [Lines(each.title, Axis(f"{each.key}{', ' if each.unit else ''}{each.unit}", log=True,
                                     ticks={value: str(value) if value.bit_count() == 1 else ""
                                            for value in each.values}),
                    Axis("Share of the ideal", most=1.05),
                    {rate: curve(each, rate) for rate in RATES}, legend="bottom right")
              for each in RESOURCES]
    rows = [[each.title, f"`{each.key}`", *(least(each, rate) for rate in RATES)]
            for each in RESOURCES]
    rows.append(["PFC headroom", "`switch.headroom`", *map(headroom, RATES)])
    return Report(Picture(panels, columns=2, panel_height=260),
                  {"needs": table(["Resource", "Key", *RATES], rows)})
