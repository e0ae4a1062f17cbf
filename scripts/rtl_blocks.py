"""The blocks that rtl-formal, rtl-coverage and rtl-mutants sign off.

Each is a file of testbenches/blocks/, with these keys. Paths start at the repository's root.

sources            the list of the block's SystemVerilog files
coverage, mutants  the `target` that is its testbench, and the CMake `option` that adds that target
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

    def build_testbench(self, kind: str, build: Path, value: str) -> Path:
        """Builds the program for "coverage" or "mutants", with its option set to `value`."""
        target, option = self.keys[kind]["target"], self.keys[kind]["option"]
        subprocess.run([ROOT / "scripts/build", build, target, f"-D{option}={value}"],
                       check=True, stdout=sys.stderr)
        return build / f"testbenches/{target}"


def add_block_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--block", choices=FILES, help="only this block (default: all)")


def chosen_blocks(options: argparse.Namespace) -> Iterator[Block]:
    """Prints a heading before each."""
    for name in [options.block] if options.block else FILES:
        print(f"== {name}", flush=True)
        yield Block(name, tomllib.loads(FILES[name].read_text()))
