"""What simulating the collective library costs."""

from benchmarks.bench import Bench, say


def nccl(bench: Bench) -> None:
    shapes = {"8 GPUs in a server": "topology={kind: rail, hosts: 64}",
              "1 GPU in a server": "topology={kind: fat-tree, hosts: 64}"}
    for name, topology in shapes.items():
        call = [topology, "workload={kind: allreduce, size: 64MiB}"]
        library, bound = bench.in_turn(bench.run(*call), bench.run(*call, "workload.library=none"))
        ratio = library.cpu_seconds / bound.cpu_seconds
        say(f"{name}: nccl {library.cpu_seconds:.2f} s, none {bound.cpu_seconds:.2f} s:",
            f"{ratio:.2f} times", bench.judge("1.5", ratio <= 1.5))
