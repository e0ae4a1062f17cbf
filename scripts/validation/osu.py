"""Runs the OSU micro-benchmarks, as `weft bench` has them."""

from collections.abc import Sequence

from validation import runs


def table(command: Sequence[str], settings: Sequence[str]) -> dict[int, float]:
    """By size, in us or MB/s."""
    results = runs.weft("bench", settings, command[0], command[1:])
    return {row["size"]: row["value"] for row in results["osu"]["rows"]}


def osu(command: str, settings: Sequence[str]) -> float:
    """The figure of a command that has one size."""
    (figure,) = table(command.split(), settings).values()
    return figure
