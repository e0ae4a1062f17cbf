"""A scenario is a file, or a mapping of its keys. `set` overrides keys, as --set does."""

from collections.abc import Iterable, Mapping
from typing import Any

from weft.program import File, Scenario, Settings, call, folder, text_of
from weft.results import Results, RunFailed, Search, Sweep

Varied = Mapping[str, str | Iterable[Any]]
Seeds = int | Iterable[int] | None
Names = str | Iterable[str]


def _each(option: str, names: Names) -> list[tuple[str, object]]:
    return [(option, name) for name in ([names] if isinstance(names, str) else names)]


def _grid(vary: Varied, seeds: Seeds, jobs: int | None) -> list[tuple[str, object]]:
    axes = (f"{key}={values if isinstance(values, str) else ','.join(map(text_of, values))}"
            for key, values in vary.items())
    listed = ",".join(f"{seed}-{seed}" for seed in seeds) if isinstance(seeds, Iterable) else seeds
    return [*_each("vary", axes), ("seeds", listed), ("jobs", jobs)]


def run(scenario: Scenario, set: Settings | None = None, *, seed: int | None = None,
        out: File | None = None) -> Results:
    """Raises RunFailed unless the run is complete. `out` gets the report and the other files."""
    results = Results.of(call("run", scenario, set, [("seed", seed), ("out", out)]))
    if results.status != "complete":
        raise RunFailed(results)
    return results


def sweep(scenario: Scenario, vary: Varied, set: Settings | None = None, *, seeds: Seeds = None,
          jobs: int | None = None, out: File | None = None) -> Sweep:
    """Runs every combination of the values. With `out`, a second call resumes."""
    with folder(out) as kept:
        json = call("sweep", scenario, set, [*_grid(vary, seeds, jobs), ("out", kept)])
        return Sweep(json, (kept / "sweep.csv").read_bytes(), json["finding"],
                     (kept / "summary.csv").read_bytes())


def search(scenario: Scenario, vary: Varied, set: Settings | None = None, *, minimise: Names = (),
           maximise: Names = (), require: Names = (), seeds: Seeds = None,
           max_runs: int | None = None, jobs: int | None = None, out: File | None = None) -> Search:
    """A key's values may also be a range, such as "0..512KiB"."""
    with folder(out) as kept:
        json = call("search", scenario, set, [
            *_grid(vary, seeds, jobs), *_each("minimise", minimise), *_each("maximise", maximise),
            *_each("require", require), ("max-runs", max_runs), ("out", kept)])
        return Search(json, (kept / "sweep.csv").read_bytes(), json["best"], json["runs"])
