"""The blocks that rtl-formal, rtl-coverage and rtl-mutants sign off.

Each is a file of testbenches/blocks/, with these keys. Paths start at the repository's root.

sources            the list of the block's SystemVerilog files
coverage, mutants  the `targets` that are its testbenches, each with any arguments, and the CMake
                   `option` that adds them
formal.sources     patterns for the proofs' own files, and `replaced`, the files they stand in for
formal.quick, long the proofs, each a top module and its parameters
formal.induction   the steps of induction, for proofs that bring their own invariants
formal.faults      each has a `name`, and turns `right` into `wrong` in a `file`, after which
                   the `assertion` of its `proof` must fail
"""

import argparse
import dataclasses
import subprocess
import sys
import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[1]
FILES = {path.stem: path for path in sorted((ROOT / "testbenches" / "blocks").glob("*.toml"))}


@dataclasses.dataclass(frozen=True)
class Block:
    name: str
    keys: dict[str, Any]

    def sources(self) -> list[Path]:
        listing: Path = ROOT / self.keys["sources"]
        return [listing.parent / name for name in listing.read_text().split()]

    def build_testbenches(self, kind: str, build: Path, value: str) -> list[list[str]]:
        """Gives the commands for "coverage" or "mutants", built with their option as `value`."""
        commands = [target.split() for target in self.keys[kind]["targets"]]
        option = f"-D{self.keys[kind]['option']}={value}"
        for target, *_ in commands:
            subprocess.run([ROOT / "scripts/build", build, target, option],
                           check=True, stdout=sys.stderr)
        return [[str(build / "testbenches" / target), *words] for target, *words in commands]


def add_block_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--block", choices=FILES, help="only this block (default: all)")


def chosen_blocks(options: argparse.Namespace) -> Iterator[Block]:
    """Prints a heading before each."""
    for name in [options.block] if options.block else FILES:
        print(f"== {name}", flush=True)
        yield Block(name, tomllib.loads(FILES[name].read_text()))
