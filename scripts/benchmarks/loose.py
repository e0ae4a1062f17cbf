"""Loose timing beside the cycle mode, as rows for docs/results/loose-timing.md."""

import dataclasses
import random
import statistics

from benchmarks.bench import ROOT, Bench, Usage, say

LOOSE, NO_BUDGET = "--set=sim.detail=loose", "--set=sim.packet_budget=0"

TREE = "topology={kind: fat-tree, hosts: 64, tiers: 2, radix: 16}"
SERVERS = "topology={kind: rail, hosts: 32}"


@dataclasses.dataclass(frozen=True)
class Row:
    name: str
    fabric: str
    settings: list[str]
    has_target: bool = True  # of speed: its bytes cross the fabric in large messages, alone


def collective(kind: str, size: str, algorithm: str = "", topology: str = TREE) -> list[str]:
    return [topology, f"workload={{kind: {kind}, size: {size}, library: none}}",
            *([f"workload.algorithm={algorithm}"] if algorithm else [])]


def contended(name: str, fabric: str, *settings: str) -> Row:
    return Row(name, fabric, [*settings], False)


TRAINING = [SERVERS, "workload={kind: training, layers: 2, vocabulary: 8192, tensor_parallel: 8}"]
PERMUTATION = collective("permutation", "16MiB")
TENANTS = ("workload={alone: false, jobs: [{kind: alltoall, size: 32MiB, hosts: '0-3,8-11,16-19'}, "
           "{kind: allreduce, size: 32MiB, hosts: '4-7,12-15,20-23'}]}")
ROWS = [
    *(Row("Ring all-reduce, 64 MiB", fabric, collective("allreduce", "64MiB", "ring"))
      for fabric in ("infiniband", "spectrum-x", "ultra-ethernet", "scheduled", "roce")),
    Row("All-gather, 256 MiB", "infiniband", collective("allgather", "256MiB")),
    Row("Halving-doubling, 64 MiB", "infiniband",
        collective("allreduce", "64MiB", "halving-doubling")),
    Row("SHARP all-reduce, 64 MiB", "infiniband", collective("allreduce", "64MiB", "sharp")),
    Row("Broadcast, 256 MiB", "infiniband", collective("broadcast", "256MiB")),
    *(Row("All-to-all, 256 MiB", fabric, collective("alltoall", "256MiB"))
      for fabric in ("infiniband", "spectrum-x", "ultra-ethernet")),
    Row("Ring on four servers, 1 GiB", "infiniband",
        collective("allreduce", "1GiB", "ring", SERVERS)),
    Row("Hierarchical on four servers, 1 GiB", "infiniband",
        collective("allreduce", "1GiB", "hierarchical", SERVERS), False),
    Row("Ring all-reduce, 1 MiB", "infiniband", collective("allreduce", "1MiB", "ring"), False),
    Row("Training, 2 layers of 8B on four servers", "infiniband-ndr", [*TRAINING], False),
    Row("The same with no library", "infiniband-ndr", [*TRAINING, "workload.library=none"], False),
    contended("Tree all-reduce, 256 MiB", "infiniband", *collective("allreduce", "256MiB", "tree")),
    contended("All-to-all, 64 MiB", "roce", *collective("alltoall", "64MiB")),
    *(contended("Permutation, 16 MiB", fabric, *PERMUTATION)
      for fabric in ("roce", "roce-pfc", "tcp")),
    contended("Permutation, 128 MiB", "roce", *collective("permutation", "128MiB")),
    contended("Incast, 4 MiB", "roce", *collective("incast", "4MiB")),
    *(contended("Permutation, with 0.1% loss", fabric, *PERMUTATION, "link.loss=0.1%")
      for fabric in ("roce", "spectrum-x")),
    contended("Permutation, with a link failure", "spectrum-x", *PERMUTATION,
              "faults=[{at: 50us, link: [leaf0, spine0], state: down}]"),
    *(contended("Two tenants, oversubscribed 4:1", fabric, TENANTS,
                "topology={kind: fat-tree, hosts: 32, radix: 10, oversubscription: 4}")
      for fabric in ("infiniband", "roce", "ultra-ethernet")),
    contended("Training across leaves", "roce", *TRAINING[1:], "server.gpus=8",
              "topology={kind: fat-tree, hosts: 32, radix: 16}"),
]


def error_of(usage: Usage, cycle: Usage) -> float:
    return float(usage.results()["finish_ns"] / cycle.results()["finish_ns"] - 1)


def loose(bench: Bench) -> None:
    for row in ROWS:
        command = bench.run(f"fabric={row.fabric}", *row.settings)
        cycle = bench.once(command)
        usage, = bench.in_turn([*command, LOOSE])
        error, speedup = error_of(usage, cycle), cycle.inner_seconds() / usage.inner_seconds()
        sampled = ""
        if usage.results()["detail"]["simulated_packets"] > 0:
            status, samples, _ = bench.attempt([*command, LOOSE, NO_BUDGET])
            sampled = "refused" if status == 2 else f"{error_of(samples, cycle):+.1%}"
        say(f"| {row.name} | `{row.fabric}` | {error:+.1%} | {speedup:,.0f} | {sampled} |",
            bench.judge("3%", abs(error) <= 0.03),
            bench.judge("50 times", speedup >= 50) if row.has_target else "")


def random_workload(draw: random.Random, hosts: int) -> str:
    size = f"{draw.choice([256, 1024, 4096, 8192])}KiB"
    pairs = [draw.sample(range(hosts), 2) for _ in range(draw.randint(1, hosts))]
    flows = ", ".join(f"{{src: {src}, dst: {dst}, size: {size}, start: {draw.randrange(50)}us}}"
                      for src, dst in pairs)
    kind = draw.choice(["allreduce", "allgather", "reducescatter", "alltoall", "broadcast",
                        "reduce"])
    call = f"kind: {kind}, size: {draw.choice([1, 4, 16, 64])}MiB"
    return draw.choice([
        f"flows: [{flows}]", f"kind: permutation, size: {size}", f"kind: incast, size: {size}",
        call, call, f"{call}, library: none", f"{call}, library: none",
        f"kind: experts, model: qwen3-30b-a3b, sequence: {draw.choice([64, 512, 2048])}",
        "kind: training, layers: 2, hidden: 1024, feed_forward: 4096, vocabulary: 8192, "
        "sequence: 1024, "
        f"tensor_parallel: {draw.choice([1, 4])}, pipeline_parallel: {draw.choice([1, 2])}"])


def random_scenario(draw: random.Random) -> list[str]:
    hosts, down = draw.choice([(16, 4), (32, 8), (32, 16)])
    ratio = draw.choice([1, 1, 2, 4])
    fabric = draw.choice(["infiniband", "infiniband-hdr", "roce", "roce-pfc", "spectrum-x",
                          "ultra-ethernet", "scheduled"])
    return [f"fabric={fabric}", f"workload={{{random_workload(draw, hosts)}}}",
            f"sim.seed={draw.randrange(1000)}",
            f"topology={{kind: fat-tree, hosts: {hosts}, radix: {down + down // ratio}, "
            f"oversubscription: {ratio}}}",
            *draw.choice(["", "", "server.gpus=8", "host.kind=pcie"]).split()]


def loose_at_random(bench: Bench) -> None:
    draw = random.Random(1)
    errors: dict[str, list[float]] = {"bursts": [], "the cycle models": [], "no budget": []}
    for _ in range(200):
        command = bench.run(*random_scenario(draw))
        cycle, usage = bench.once(command), bench.once([*command, LOOSE])
        is_whole = usage.results()["finish_ns"] == cycle.results()["finish_ns"]
        errors["the cycle models" if is_whole else "bursts"].append(abs(error_of(usage, cycle)))
        if is_whole:
            sampled = bench.once([*command, LOOSE, NO_BUDGET])
            errors["no budget"].append(abs(error_of(sampled, cycle)))
    for way, some in errors.items():
        deciles = statistics.quantiles(some, n=10, method="inclusive")
        say(f"{len(some)} by {way}: median {statistics.median(some):.1%}, nine in ten within "
            f"{deciles[-1]:.1%}, worst {max(some):.1%}",
            bench.judge("5%", max(some) <= 0.05) if way != "no budget" else "")


def whole_steps(hosts: int, minutes: int, gibibytes: int, bench: Bench) -> None:
    for fabric in ("infiniband", "roce", "spectrum-x"):
        usage = bench.once(bench.run(
            f"fabric={fabric}", "link.rate=400G", f"topology.hosts={hosts}",
            f"workload={{data_parallel: {hosts // 128}, global_batch: {hosts // 8}}}",
            scenario=ROOT / "platforms" / "examples" / "llama-405b.yaml"))
        say(f"{fabric}: a step of {usage.results()['finish_ns'] / 1e9:.2f} s on {hosts:,} GPUs:",
            f"{usage.wall_seconds:.0f} s, {usage.mebibytes:,.0f} MiB",
            bench.judge(f"{minutes} minutes and {gibibytes} GiB",
                        usage.wall_seconds <= 60 * minutes and usage.mebibytes <= gibibytes << 10))


def loose_table(bench: Bench) -> None:
    usage = bench.once([str(bench.weft), "bench", "allreduce", "-b", "8", "-e", "8G", "-f", "2",
                        "--hosts", "1024", LOOSE])
    say(f"8 B to 8 GiB on 1,024 GPUs: {usage.wall_seconds:.0f} s",
        bench.judge("a minute", usage.wall_seconds <= 60))
