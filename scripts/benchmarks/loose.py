"""Loose timing beside the cycle mode, as rows for docs/results/loose-timing.md."""

import dataclasses

from benchmarks.bench import ROOT, Bench, say

TREE = "topology={kind: fat-tree, hosts: 64, tiers: 2, radix: 16}"
SERVERS = "topology={kind: rail, hosts: 32}"


@dataclasses.dataclass(frozen=True)
class Row:
    name: str
    fabric: str
    settings: list[str]
    has_target: bool = True  # a collective whose messages are 1 MiB or more, without a warning


def collective(kind: str, size: str, algorithm: str = "", topology: str = TREE) -> list[str]:
    return [topology, f"workload={{kind: {kind}, size: {size}, library: none}}",
            *([f"workload.algorithm={algorithm}"] if algorithm else [])]


ROWS = [
    *(Row("Ring all-reduce, 64 MiB", fabric, collective("allreduce", "64MiB", "ring"))
      for fabric in ("infiniband", "spectrum-x", "ultra-ethernet", "scheduled", "roce")),
    Row("All-gather, 256 MiB", "infiniband", collective("allgather", "256MiB")),
    Row("Halving-doubling, 64 MiB", "infiniband",
        collective("allreduce", "64MiB", "halving-doubling")),
    Row("Tree all-reduce, 256 MiB", "infiniband", collective("allreduce", "256MiB", "tree")),
    Row("SHARP all-reduce, 64 MiB", "infiniband", collective("allreduce", "64MiB", "sharp")),
    Row("Broadcast, 256 MiB", "infiniband", collective("broadcast", "256MiB")),
    *(Row("All-to-all, 256 MiB", fabric, collective("alltoall", "256MiB"))
      for fabric in ("infiniband", "spectrum-x", "ultra-ethernet")),
    Row("Ring on four servers, 1 GiB", "infiniband",
        collective("allreduce", "1GiB", "ring", SERVERS)),
    Row("Hierarchical on four servers, 1 GiB", "infiniband",
        collective("allreduce", "1GiB", "hierarchical", SERVERS)),
    Row("Ring all-reduce, 1 MiB", "infiniband", collective("allreduce", "1MiB", "ring"), False),
    Row("All-to-all, 64 MiB", "roce", collective("alltoall", "64MiB"), False),
    Row("Permutation, 16 MiB", "roce", collective("permutation", "16MiB"), False),
    Row("Permutation, 16 MiB", "roce-pfc", collective("permutation", "16MiB"), False),
    Row("Incast, 4 MiB", "roce", collective("incast", "4MiB"), False),
    Row("Training, 2 layers of 8B on four servers", "infiniband-ndr",
        [SERVERS, "workload={kind: training, layers: 2, vocabulary: 8192, tensor_parallel: 8}",
         "workload.library=none"], False),
]


def loose(bench: Bench) -> None:
    for row in ROWS:
        command = bench.run(f"fabric={row.fabric}", *row.settings)
        cycle = bench.once(command)
        usage, = bench.in_turn([*command, "--set=sim.detail=loose"])
        error = usage.results()["finish_ns"] / cycle.results()["finish_ns"] - 1
        speedup = cycle.inner_seconds() / usage.inner_seconds()
        warns = any("loose" in warning for warning in usage.results()["run"]["warnings"])
        verdicts = [bench.judge("5%", abs(error) <= 0.05),
                    bench.judge("100 times", speedup >= 100)] if row.has_target else []
        say(f"| {row.name} | `{row.fabric}` | {error:+.1%} | {speedup:,.0f} |",
            "yes |" if warns else "|", *verdicts)


def llama(bench: Bench) -> None:
    usage = bench.once(bench.run(scenario=ROOT / "platforms" / "examples" / "llama-70b.yaml"))
    say(f"a step of {usage.results()['finish_ns'] / 1e9:.2f} s on 1,024 GPUs:",
        f"{usage.wall_seconds:.1f} s, {usage.mebibytes:.0f} MiB",
        bench.judge("a minute", usage.wall_seconds <= 60))
