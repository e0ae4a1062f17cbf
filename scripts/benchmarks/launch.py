"""What real programs cost: an all-reduce through Open MPI, from the start of mpirun to its end."""

import subprocess

from benchmarks.bench import MIB, ROOT, Bench, say

RANKS = 32


def launch(bench: Bench) -> None:
    program = bench.folder / "mpi-checks"
    source = ROOT / "tests" / "verbs" / "mpi_checks.c"
    subprocess.run(["mpicc", "-O2", str(source), "-o", str(program)], check=True)
    (usage,) = bench.in_turn([str(bench.weft), "launch", str(ROOT / "examples" / "cluster.yaml"),
                              "--json", f"--mpi={RANKS}", "--", str(program), "allreduce",
                              str(MIB)])
    say(f"1 MiB on {RANKS} ranks: {usage.wall_seconds:.1f} s of wall clock",
        bench.judge("30 s", usage.wall_seconds < 30))
