"""Finds the studies, and writes their pages."""

import dataclasses
import importlib
import pkgutil
import re
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Protocol, cast

import studies
from studies.kit.picture import Picture
from studies.kit.sweeps import Points, Sweep
from validation.runs import ROOT

PAGES = ROOT / "docs" / "results" / "studies"
BLOCK = re.compile(r"^(<!-- generated: (\S+) -->\n).*?^(<!-- end -->)$", re.DOTALL | re.MULTILINE)


@dataclasses.dataclass(frozen=True)
class Report:
    """Each of `blocks` goes between the page's `<!-- generated: NAME -->` and `<!-- end -->`."""

    picture: Picture
    blocks: Mapping[str, str]

    def write(self, name: str) -> None:
        write_blocks(PAGES / f"{name}.md", self.blocks)
        (PAGES / f"{name}.svg").write_text(self.picture.svg())


def write_blocks(page: Path, blocks: Mapping[str, str]) -> None:
    text = page.read_text()
    if {match[2] for match in BLOCK.finditer(text)} != set(blocks):
        sys.exit(f"{page} must mark these blocks and no others: {', '.join(blocks)}")
    page.write_text(BLOCK.sub(
        lambda match: f"{match[1]}{blocks[match[2]].strip()}\n\n{match[3]}", text))


class Study(Protocol):
    """What a study's module holds."""

    SWEEPS: Sequence[Sweep]

    def report(self, sweeps: Mapping[str, Points]) -> Report:
        """From each sweep's points, by its name."""


def names() -> list[str]:
    return [module.name.replace("_", "-") for module in pkgutil.iter_modules(studies.__path__)
            if not module.ispkg]


def load(name: str) -> Study:
    return cast(Study, importlib.import_module(f"studies.{name.replace('-', '_')}"))
