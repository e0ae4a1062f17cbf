"""Writes outcomes as Markdown."""

import itertools
import math
import textwrap
from collections.abc import Iterable, Sequence

from validation.measures import Outcome, passes
from validation.rows import FITTED, HELD_OUT, REPORTED, Figure, Measurements, Row


def table(heading: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = ["| " + " | ".join(map(str, cells)) + " |\n" for cells in (heading, *rows)]
    return "".join([lines[0], "|---" * len(heading) + "|\n", *lines[1:]]) if lines[1:] else ""


def number(value: float) -> str:
    return f"{value:,.{0 if value >= 1000 else 1 if value >= 30 else 2}f}"


def published(figure: Figure) -> str:
    if not isinstance(figure.published, list):
        return f"{figure.published:,g} {figure.unit}"
    least, most = figure.published
    span = (f"under {most:g}" if least == 0 else f"over {least:g}" if most == math.inf
            else f"{least:g} to {most:g}")
    return f"{span} {figure.unit}"


def percent(error: float) -> str:
    return f"{error:+.1%}" if abs(error) < 0.2 else f"{error:+,.0%}"


def figure_cells(row: Row, figure: Figure, value: float) -> list[object]:
    error = figure.error(value)
    text = "within" if error == 0 and isinstance(figure.published, list) else percent(error)
    verdict = "" if figure.use == REPORTED else ": pass" if passes(figure, value) else ": **MISS**"
    return [row.name, figure.label, published(figure), number(value),
            f"**{text}**" if abs(error) > figure.tolerance() else text, row.grade,
            figure.use + verdict]


def note(row: Row) -> str:
    parts = [f"**{row.name}** [{', '.join(row.sources)}]", row.setup, row.method, row.cause,
             row.omitted and f"*Not simulated (grade {row.grade}):* {row.omitted}"]
    return textwrap.fill(" ".join(filter(None, parts)), 110, initial_indent="- ",
                         subsequent_indent="  ", break_long_words=False,
                         break_on_hyphens=False) + "\n"


def topics(outcomes: Sequence[Outcome]) -> list[str]:
    blocks = []
    for topic, members in itertools.groupby(outcomes, lambda outcome: outcome.row.topic):
        group = list(members)
        blocks += [
            f"## {topic}\n",
            table(["Row", "Figure", "Published", "Weft", "Error", "Grade", "Use"],
                  (figure_cells(each.row, *pair) for each in group for pair in each.values)),
            table(["Row", "Published trend", "Weft", "Check", "Grade", "Direction"],
                  ([each.row.name, claim, trend.text, check, each.row.grade,
                    "holds" if trend.holds else "**MISS**"]
                   for each in group for (claim, check), trend in each.trends)),
            "".join(note(each.row) for each in group)]
    return [block for block in blocks if block]


def score(outcomes: Sequence[Outcome]) -> str:
    def figures(use: str, title: str) -> list[object]:
        pairs = [(each.row.name, figure, value) for each in outcomes
                 for figure, value in each.values if figure.use == use]
        near = sum(abs(figure.error(value)) <= figure.tolerance() for _, figure, value in pairs)
        worst = max(pairs, key=lambda entry: abs(entry[1].error(entry[2])))
        return [title, f"{near} of {len(pairs)}",
                f"{percent(worst[1].error(worst[2]))}, in row {worst[0]}"]

    trends = [trend.holds for each in outcomes for _, trend in each.trends]
    return table(["Figures", "Within 5% for bandwidth or 15% for latency", "Largest error"],
                 [figures(FITTED, "Fitted"), figures(HELD_OUT, "Held out"),
                  figures(REPORTED, "Reported, with no pass mark"),
                  ["Trends", f"{sum(trends)} of {len(trends)} go the published way", ""]])


def whole_page(data: Measurements, outcomes: Sequence[Outcome]) -> str:
    return "\n".join([
        "# Published figures\n", data.text["opening"], score(outcomes), data.text["trust"],
        "## What was fitted\n", data.text["fitting"], "## Reading the tables\n", data.text["key"],
        *topics(outcomes), "## Sources\n", table(["Name", "Source"], data.sources.items())])
