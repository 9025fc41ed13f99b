"""Lays out charts for the macros in templates/charts.html, which draw them as SVG.

Places are percentages of the plot, so that a chart fills any width and its text keeps its size.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from index.market.summary import round_step

Label = Callable[[float], str]
MAX_DOTS = 40


class Tick(NamedTuple):
    at: float
    label: str


class Dot(NamedTuple):
    x: float
    y: float
    label: str


class Bar(NamedTuple):
    label: str
    value: float
    text: str  # The value in words.
    href: str | None = None


@dataclass(frozen=True, slots=True)
class LineChart:
    path: str
    dots: list[Dot]
    x_ticks: list[Tick]
    y_ticks: list[Tick]


def line_chart(
    points: Sequence[tuple[float, float]], x_label: Label, y_label: Label, *, steps: bool = False
) -> LineChart:
    """A line through one or more points in order of x. With `steps`, each holds until the next."""
    first, last = points[0][0], points[-1][0]
    levels = _levels(min(y for _, y in points), max(y for _, y in points))

    def across(x: float) -> float:
        return round(100 * (x - first) / (last - first), 2) if last > first else 50

    def down(y: float) -> float:
        return round(100 * (levels[-1] - y) / (levels[-1] - levels[0]), 2)

    dots = [Dot(across(x), down(y), f"{x_label(x)}: {y_label(y)}") for x, y in points]
    moves = (f"H{dot.x}V{dot.y}" if steps else f"L{dot.x} {dot.y}" for dot in dots[1:])
    # Within one day, say, the ends would have the same label.
    marks = {x_label(x): across(x) for x in ((first + last) / 2, last, first)}
    return LineChart(
        path=f"M{dots[0].x} {dots[0].y}{''.join(moves)}",
        dots=dots if len(dots) <= MAX_DOTS else [],
        x_ticks=[Tick(at, label) for label, at in marks.items()],
        y_ticks=[Tick(down(level), y_label(level)) for level in levels],
    )


def _levels(low: float, high: float) -> list[float]:
    """Round, evenly spaced values that span a range."""
    if low == high:
        low, high = low * 0.8, high * 1.2 or 1
    step = round_step((high - low) / 4)
    return [n * step for n in range(math.floor(low / step), math.ceil(high / step) + 1)]
