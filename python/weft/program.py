"""Calls the program."""

import json
import os
import subprocess
import tempfile
import warnings
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

PROGRAM = Path(__file__).with_name("weft")

File = str | os.PathLike[str]
Settings = Mapping[str, Any]
Scenario = File | Settings


class WeftError(Exception):
    """The program gave no results."""


class InputError(WeftError):
    """It refused a scenario or an argument. The message has the place and the cause."""


def _plain(value: Any) -> Any:
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    return value.tolist() if hasattr(value, "tolist") else list(value)


def text_of(value: Any) -> str:
    """As JSON, which the program reads as YAML."""
    return json.dumps(value, default=_plain, ensure_ascii=False)


def _setting(value: Any) -> str:
    """--set takes a single value as it stands."""
    if value is None or isinstance(value, (str, os.PathLike)):
        return os.fspath(value or "")
    return text_of(value)


@contextmanager
def folder(path: File | None = None) -> Iterator[Path]:
    """That one, or else one that is removed afterwards."""
    with tempfile.TemporaryDirectory(prefix="weft-") as scratch:
        yield Path(scratch if path is None else path)


def call(command: str, scenario: Scenario, settings: Settings | None,
         options: Iterable[tuple[str, object]]) -> dict[str, Any]:
    """Leaves out the options that are None. The program's warnings become Python's."""
    with folder() as scratch:
        assignments = [*(settings or {}).items()]
        if isinstance(scenario, Mapping):
            # As options, so that its paths are relative to the working directory.
            assignments[:0] = scenario.items()
            scenario = scratch / "scenario"
            scenario.write_text("weft: 1\n")
        done = subprocess.run(
            [os.fspath(PROGRAM), command, "--json",
             *(f"--set={key}={_setting(value)}" for key, value in assignments),
             *(f"--{name}={value}" for name, value in options if value is not None),
             "--", os.fspath(scenario)],
            capture_output=True, encoding="utf-8", errors="replace", check=False)
    lines = [line for line in done.stderr.splitlines() if not line.startswith("progress: ")]
    if done.returncode == 2:
        raise InputError("\n".join(lines))
    if done.returncode not in (0, 1) or not done.stdout:
        raise WeftError("\n".join([f"weft {command} ended with status {done.returncode}", *lines]))
    for line in lines:
        if line.startswith("warning: "):
            warnings.warn(line.removeprefix("warning: "), stacklevel=3)
    return dict(json.loads(done.stdout))
