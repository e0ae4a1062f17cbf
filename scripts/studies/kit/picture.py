"""Draws panels of lines or bars as one SVG, with gnuplot."""

import dataclasses
import math
import re
import shutil
import subprocess
import sys
from collections.abc import Iterable, Mapping, Sequence

# Okabe and Ito's, which colour-blind readers can tell apart.
COLOURS = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#555555"]
MARKERS = [7, 5, 9, 13, 11, 6, 4]
WIDTH = 880

# A value, or a mean with the least and the most.
Height = float | tuple[float, float, float]


@dataclasses.dataclass(frozen=True)
class Axis:
    """The label names the unit. A linear axis starts at 0 unless `least` says otherwise."""

    label: str
    log: bool = False
    least: float | None = None
    most: float | None = None
    ticks: Mapping[float, str] = dataclasses.field(default_factory=dict)

    def commands(self, name: str) -> list[str]:
        least = 0 if self.least is None and not self.log else self.least
        ends = ":".join("*" if end is None else f"{end:g}" for end in (least, self.most))
        return [f"set {name}label {quoted(self.label)}", f"set {name}range [{ends}]",
                f"{'set' if self.log else 'unset'} logscale {name}", ticks(name, self.ticks)]


@dataclasses.dataclass(frozen=True)
class Lines:
    """`marks` are labelled horizontal lines, such as a claim."""

    title: str
    x: Axis
    y: Axis
    series: Mapping[str, Sequence[tuple[float, float]]]
    marks: Mapping[str, float] = dataclasses.field(default_factory=dict)
    legend: str = "top left"

    def commands(self) -> list[str]:
        places = [x for points in self.series.values() for x, _ in points]
        # gnuplot would widen a logarithmic axis to whole decades.
        snug = dataclasses.replace(self.x, least=min(places) / 1.2, most=max(places) * 1.2)
        return (snug if self.x.log else self.x).commands("x")

    def plots(self) -> list[tuple[str, str]]:
        return [(f"with linespoints lw 2 pt {marker} ps 0.5 lc rgb '{colour}' title {quoted(name)}",
                 rows(points))
                for (name, points), colour, marker
                in zip(self.series.items(), COLOURS[:len(self.series)], MARKERS)]


@dataclasses.dataclass(frozen=True)
class Bars:
    """Each series has a height for each group. A group's name may have several lines."""

    title: str
    groups: Sequence[str]
    y: Axis
    series: Mapping[str, Sequence[Height]]
    marks: Mapping[str, float] = dataclasses.field(default_factory=dict)
    legend: str = "top left"

    def commands(self) -> list[str]:
        return ["unset xlabel", "unset logscale x", f"set xrange [-0.5:{len(self.groups) - 0.5}]",
                ticks("x", dict(enumerate(self.groups))), "set xtics scale 0",
                f"set bmargin {2 + max(group.count(chr(10)) for group in self.groups)}"]

    def plots(self) -> list[tuple[str, str]]:
        width = 0.8 / len(self.series)
        plots = []
        for index, (name, heights) in enumerate(self.series.items()):
            bars = [(group - 0.4 + (index + 0.5) * width,
                     *(height if isinstance(height, tuple) else [height] * 3))
                    for group, height in zip(range(len(self.groups)), heights, strict=True)]
            plots.append((f"using 1:2:({0.9 * width:g}) with boxes fs solid noborder "
                          f"lc rgb '{COLOURS[index]}' title {quoted(name)}", rows(bars)))
            if spread := [(x, low, 0, high - low) for x, _, low, high in bars if low != high]:
                plots.append(("with vectors heads size screen 0.005,90 lc rgb '#222222' notitle",
                              rows(spread)))
        return plots


@dataclasses.dataclass(frozen=True)
class Dots:
    """A scatter plot. `bounds` are vertical lines."""

    title: str
    x: Axis
    y: Axis
    series: Mapping[str, Sequence[tuple[float, float]]]
    bounds: Sequence[float] = ()
    marks: Mapping[str, float] = dataclasses.field(default_factory=dict)
    legend: str = "top right"

    def commands(self) -> list[str]:
        return [*self.x.commands("x"),
                *(f"set arrow from first {at:g}, graph 0 to first {at:g}, graph 1 nohead dt 2 "
                  "lc rgb '#222222'" for at in self.bounds)]

    def plots(self) -> list[tuple[str, str]]:
        return [(f"with points pt 7 ps 0.35 lc rgb '{colour}' title {quoted(name)}", rows(points))
                for (name, points), colour in zip(self.series.items(), COLOURS)]


Panel = Lines | Bars | Dots


@dataclasses.dataclass(frozen=True)
class Picture:
    panels: Sequence[Panel]
    columns: int = 1
    panel_height: int = 340

    def svg(self) -> str:
        if shutil.which("gnuplot") is None:
            sys.exit("gnuplot is missing; scripts/setup --study installs it")
        down = math.ceil(len(self.panels) / self.columns)
        # The background is opaque, so that the picture reads on a dark page too.
        script = [f"set terminal svg size {WIDTH},{down * self.panel_height} dynamic noenhanced "
                  "font 'sans-serif,13' background '#ffffff'",
                  "set encoding utf8", "set border 3 lc rgb '#555555'", "set tics nomirror out",
                  "set grid ytics lt 1 lc rgb '#e4e4e4'", "unset mxtics", "unset mytics",
                  f"set multiplot layout {down},{self.columns}"]
        for panel in self.panels:
            script += panel_commands(panel)
        drawn = subprocess.run(["gnuplot", "--default-settings"], input="\n".join(script) + "\n",
                               stdout=subprocess.PIPE, encoding="utf-8", check=True).stdout
        return compact(drawn)


def panel_commands(panel: Panel) -> list[str]:
    commands = [f"set title {quoted(panel.title)}", "unset arrow", "unset label", "unset bmargin",
                f"set key {panel.legend} Left reverse samplen 1.5" if panel.legend else "unset key",
                *panel.y.commands("y"), *panel.commands()]
    for label, level in panel.marks.items():
        commands += [f"set arrow from graph 0, first {level:g} to graph 1, first {level:g} "
                     "nohead dt 2 lc rgb '#222222' front",
                     f"set label {quoted(label)} at graph 1, first {level:g} right "
                     "offset 0,0.5 front"]
    plots = panel.plots()
    return [*commands, "plot " + ", ".join(f"'-' {style}" for style, _ in plots),
            *(f"{data}\ne" for _, data in plots)]


def quoted(text: str) -> str:
    return '"' + re.sub(r'([\\"`])', r"\\\1", text).replace("\n", r"\n") + '"'


def ticks(name: str, labels: Mapping[float, str]) -> str:
    # A label is a format to gnuplot.
    listed = ", ".join(f"{quoted(text.replace('%', '%%'))} {at:g}" for at, text in labels.items())
    return f"set {name}tics scale 0.6 {f'({listed})' if listed else 'autofreq'}"


def rows(points: Iterable[Sequence[float]]) -> str:
    return "\n".join(" ".join(f"{value:.6g}" for value in point) for point in points)


def compact(svg: str) -> str:
    """Without gnuplot's version, empty groups, tooltips and indentation."""
    svg = re.sub(r"<(desc|title)>.*?</\1>|<g [^>]*>\s*</g>", "", svg)
    return "".join(f"{line}\n" for line in map(str.strip, svg.splitlines()) if line)
