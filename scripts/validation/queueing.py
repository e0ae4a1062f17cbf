"""One switch under uniform traffic, beside queueing theory."""

import dataclasses
from collections.abc import Sequence

from studies.kit.table import table
from validation import runs

FABRICS = ("infiniband", "roce")
FIFO_THROUGHPUT = {2: 0.75, 4: 0.6552, 8: 0.6184, 64: 0.590}
OUTPUT_QUEUE_PORTS = 16


@dataclasses.dataclass
class Check:
    """A figure of Weft's beside the one that it should match. Without a mark, it cannot miss."""

    expected: float
    measured: float
    mark: float | None

    def is_missed(self) -> bool:
        return self.mark is not None and abs(self.measured / self.expected - 1) > self.mark

    def text(self, digits: int) -> str:
        return (f"{self.measured:.{digits}f} ({self.measured / self.expected - 1:+.1%})"
                + (" **MISS**" if self.is_missed() else ""))


@dataclasses.dataclass
class Block:
    text: str
    checks: list[Check]


def on_each_fabric(ports: int, settings: Sequence[str]) -> list[runs.Results]:
    star = [f"topology={{kind: star, hosts: {ports}}}", "workload.kind=synthetic", *settings]
    return [each["synthetic"] for each in runs.run_all([f"fabric={name}", *star]
                                                       for name in FABRICS)]


def pim_throughput(ports: int) -> float:
    return 1 - (1 - 1 / ports) ** ports


def saturation() -> Block:
    fifo = ["switch.crossbar.queues=fifo"]
    pim, islip = ([f"switch.crossbar={{queues: voq, allocator: {name}, iterations: 1}}"]
                  for name in ("pim", "islip"))
    mark = 0.015
    cases = [*(("Input FIFOs", ports, fifo, theory, mark)
               for ports, theory in FIFO_THROUGHPUT.items()),
             ("Input FIFOs, 64 B", 8, [*fifo, "workload.size=64B"], FIFO_THROUGHPUT[8], mark),
             *(("PIM", ports, pim, pim_throughput(ports), mark) for ports in (8, 16, 64)),
             *(("iSLIP", ports, islip, 1, mark) for ports in (8, 16)),
             *(("iSLIP, short of buffer", ports, islip, 1, None) for ports in (32, 64)),
             ("iSLIP, 4 GiB of buffer", 64, [*islip, "switch.buffer=4GiB"], 1, mark)]
    rows, checks = [], []
    for name, ports, settings, theory, tolerance in cases:
        results = on_each_fabric(
            ports, ["switch.architecture=crossbar", "workload.load=1", *settings])
        pair = [Check(theory, each["accepted"], tolerance) for each in results]
        rows.append([name, str(ports), f"{theory:.4f}", *(check.text(4) for check in pair)])
        checks += pair
    return Block(table(["Crossbar", "Ports", "Theory", *FABRICS], rows), checks)


def output_queue() -> Block:
    cases = [*((load, "4 KiB", 0.03) for load in (0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9)),
             (0.3, "1 KiB", None), (0.3, "64 B", None)]
    rows, checks = [], []
    for load, size, mark in cases:
        theory = (1 - 1 / OUTPUT_QUEUE_PORTS) * load / (2 * (1 - load))
        results = on_each_fabric(OUTPUT_QUEUE_PORTS,
                                 [f"workload={{load: {load}, size: {size.replace(' ', '')}}}"])
        pair = [Check(theory, each["wait_ns"] / each["packet_time_ns"], mark) for each in results]
        rows.append([str(load), size, f"{theory:.3f}", *(check.text(3) for check in pair)])
        checks += pair
    return Block(table(["Load", "Payload", "Theory", *FABRICS], rows), checks)
