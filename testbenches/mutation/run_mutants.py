"""Runs the testbench on every mutant of the RTL; scripts/rtl-mutants is its command."""

import argparse
import collections
import concurrent.futures
import os
import re
import subprocess
import sys
from pathlib import Path

from rtl_blocks import ROOT, Block, add_block_option, chosen_blocks
from schemata import Mutant, write_schemata

LEAST_KILLED = 0.95


def failed_check(testbenches: list[list[str]], mutant: int) -> str | None:
    """The name of the first check that stops this mutant, or None if it survives."""
    for testbench in testbenches:
        run = subprocess.run(testbench, env={**os.environ, "WEFT_MUTANT": str(mutant)},
                             stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True)
        if failure := re.match(r"FAILED ([^:]+):", run.stderr):
            return failure[1]
        if run.returncode == 1 and testbench[0].endswith("_sweep"):
            return "sweep"
        if run.returncode != 0:  # a crash is no credit to the checks
            raise RuntimeError(f"mutant {mutant} ended with status {run.returncode}: {run.stderr}")
    return None


def report(verdicts: dict[Mutant, str | None]) -> float:
    """Prints the survivors and the totals, and returns the share that was killed."""
    for mutant, check in verdicts.items():
        if not check:
            print(f"survivor {mutant.number} at {mutant.place}: "
                  f"{mutant.original}  ==>  {mutant.changed}")
    made = collections.Counter(mutant.kind for mutant in verdicts)
    killed = collections.Counter(mutant.kind for mutant, check in verdicts.items() if check)
    print(f"\n{'mutation':<20}{'killed':>7}{'made':>7}")
    for kind, count in made.most_common():
        print(f"{kind:<20}{killed[kind]:>7}{count:>7}")
    share = killed.total() / made.total()
    print(f"{'all':<20}{killed.total():>7}{made.total():>7}  {share:.1%}")
    print(f"\n{'first check to fail':<20}{'kills':>7}")
    for name, count in collections.Counter(filter(None, verdicts.values())).most_common():
        print(f"{name:<20}{count:>7}")
    return share


def measure(block: Block, build: Path, jobs: int, testbench_options: list[str]) -> float:
    folder = build / "mutants" / block.name
    mutants = write_schemata(block.sources(), folder)
    testbenches = [command + (testbench_options if command[0].endswith("_testbench") else [])
                   for command in block.build_testbenches("mutants", build, str(folder))]
    if check := failed_check(testbenches, 0):
        raise RuntimeError(f"the RTL fails the check '{check}' without any mutation")

    with concurrent.futures.ThreadPoolExecutor(jobs) as pool:
        checks = pool.map(lambda mutant: failed_check(testbenches, mutant.number), mutants)
        return report(dict(zip(mutants, checks)))


def main() -> int:
    parser = argparse.ArgumentParser(
        prog="scripts/rtl-mutants", allow_abbrev=False,
        description="Builds every mutant of a block into its testbench, and runs it once for each.",
        epilog="Any other option goes to the testbench.")
    add_block_option(parser)
    parser.add_argument("--build", type=Path, default=ROOT / "build-verification",
                        help="the build folder (default: build-verification)")
    parser.add_argument("--jobs", type=int, default=os.cpu_count(), help="mutants to run at once")
    options, testbench_options = parser.parse_known_args()
    shares = [measure(block, options.build.resolve(), options.jobs, testbench_options)
              for block in chosen_blocks(options)]
    return 0 if min(shares) >= LEAST_KILLED else 1


if __name__ == "__main__":
    try:
        sys.exit(main())
    except (OSError, RuntimeError, ValueError, subprocess.CalledProcessError) as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(2)
