"""What carrying and checking real data costs."""

import os
import subprocess
from pathlib import Path

from benchmarks.bench import Bench, say


def payload(bench: Bench) -> None:
    loop = bench.folder / "plain-loop"
    source = Path(__file__).with_name("plain_loop.cpp")
    subprocess.run([os.environ.get("CXX", "c++"), "-O3", str(source), "-o", str(loop)], check=True)
    ring = ["topology={kind: fat-tree, hosts: 64, tiers: 2, radix: 16}",
            "workload={kind: allreduce, algorithm: ring, size: 16MiB, library: none}"]
    off, on, plain = bench.in_turn(bench.run(*ring), bench.run(*ring, "sim.payload=true"),
                                   [str(loop)])
    ratio = (on.cpu_seconds - off.cpu_seconds) / plain.cpu_seconds
    say(f"off {off.cpu_seconds:.2f} s, on {on.cpu_seconds:.2f} s and {on.mebibytes:.0f} MiB,",
        f"plain loop {plain.cpu_seconds:.2f} s: payload adds {ratio:.2f} times the loop",
        bench.judge("2", ratio <= 2))
