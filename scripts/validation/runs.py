"""Runs Weft on scenarios made of settings, for the scripts that check it."""

import concurrent.futures
import functools
import json
import os
import random
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]

Results = dict[str, Any]
Pairs = Sequence[tuple[int, int]]

program = ROOT / "build" / "weft"


def weft(verb: str, settings: Sequence[str], scenario: Path | str | None,
         options: Sequence[str] = ()) -> Results:
    with tempfile.NamedTemporaryFile("w", suffix=".yaml") as blank:
        print("weft: 1", file=blank, flush=True)
        command = [str(program), verb, str(scenario or blank.name), "--json", *options]
        for setting in settings:
            command += ["--set", setting]
        done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode != 0:
        sys.exit(f"{' '.join(command)[:400]} failed:\n{done.stderr}")
    results: Results = json.loads(done.stdout)
    return results


remembered = functools.cache(weft)


def run(settings: Sequence[str], scenario: Path | None = None) -> Results:
    return remembered("run", tuple(settings), scenario)


def run_all(cases: Iterable[list[str]], scenario: Path | None = None) -> list[Results]:
    with concurrent.futures.ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        return list(pool.map(lambda settings: run(settings, scenario), cases))


@functools.cache
def perftest(command: str, settings: tuple[str, ...]) -> Results:
    """The client's figures, from a pair of perftest's programs on hosts 0 and 1."""
    if shutil.which(command.split()[0]) is None:
        sys.exit(f"{command.split()[0]} is missing; scripts/setup --test installs perftest")
    ranks = ["--rank", command, "--rank", f"{command} host0"]
    client: Results = weft("launch", settings, None, ranks)["programs"][1]
    return client


def nccl_tests(command: str, settings: Sequence[str]) -> Results:
    """The only row of `weft bench --quick`."""
    program, *options = command.split()
    (row,) = remembered("bench", tuple(settings), program, (*options, "--quick"))["collectives"]
    return dict(row)


def flows(*groups: tuple[Pairs, str]) -> str:
    """Each group has its pairs, and their size with any further fields."""
    entries = [f"{{src: {src}, dst: {dst}, size: {size}}}"
               for pairs, size in groups for src, dst in pairs]
    return f"workload.flows=[{', '.join(entries)}]"


def window(start_ms: float, end_ms: float) -> str:
    return f"sim={{measure_from: {start_ms}ms, measure_until: {end_ms}ms}}"


def window_rates(results: Results) -> list[float]:
    """Of each flow, in Gb/s."""
    span = results["window"]["until_ns"] - results["window"]["from_ns"]
    return [8 * size / span for size in results["window"]["flow_bytes"]]


def permutation(hosts: Sequence[int], seed: int) -> Pairs:
    generator = random.Random(seed)
    targets = list(hosts)
    while any(host == target for host, target in zip(hosts, targets)):
        generator.shuffle(targets)
    return list(zip(hosts, targets))
