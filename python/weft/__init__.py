"""Runs Weft's commands, each in a process of its own, and gives their results as data frames."""

from weft.commands import run, search, sweep
from weft.program import InputError, WeftError
from weft.results import Results, RunFailed, Search, Sweep, Totals

__all__ = ["InputError", "Results", "RunFailed", "Search", "Sweep", "Totals", "WeftError", "run",
           "search", "sweep"]
