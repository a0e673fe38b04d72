"""The overview's charts. Positions are percentages, so that a chart fits any width and its text keeps its size."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from itertools import pairwise
from typing import Literal

from kenner.web.console.reads.figures import Figures
from kenner.web.console.wording import Unit

_BAR_SHARE = 0.64


@dataclass(frozen=True)
class Point:
    day: date
    series: int
    value: float
    x: float
    y: float
    height: float


@dataclass(frozen=True)
class Plot:
    top: float
    bar_width: float
    points: Sequence[Point]

    @property
    def segments(self) -> list[tuple[Point, Point]]:
        return [(one, other) for one, other in pairwise(self.points) if one.series == other.series]


@dataclass(frozen=True)
class Chart:
    name: str
    shape: Literal["bars", "lines"]
    unit: Unit
    series: Sequence[str]
    summed: bool = False

    def headline(self, whole: Figures) -> float | None:
        return sum(whole[name] or 0 for name in self.series) if self.summed else whole[self.series[0]]

    def plot(self, days: Mapping[date, Figures]) -> Plot:
        """Bars are stacked."""
        stacked = dict.fromkeys(days, 0.0)
        levels = []
        for series, name in enumerate(self.series):
            for n, (day, figures) in enumerate(days.items()):
                if (value := figures[name]) is not None and (value or self.shape == "lines"):
                    stacked[day] = value + (stacked[day] if self.shape == "bars" else 0)
                    levels.append((day, series, value, (n + 0.5) * 100 / len(days), stacked[day]))
        highest = max((level for *_, level in levels), default=0)
        top = 1 if self.unit == "share" else _round_up(max(highest, 0.02 if self.unit == "usd" else 2))
        points = [
            Point(day, series, value, x, 100 - 100 * level / top, 100 * value / top)
            for day, series, value, x, level in levels
        ]
        return Plot(top, _BAR_SHARE * 100 / len(days), points)


CHARTS = (
    Chart("solved", "bars", "count", ("by_agent", "by_staff"), summed=True),
    Chart("handoffs", "bars", "count", ("handoffs",)),
    Chart("helpful", "lines", "share", ("helpful",)),
    Chart("latency", "lines", "ms", ("median", "slowest")),
    Chart("replies", "bars", "count", ("replies",)),
    Chart("tokens", "bars", "count", ("input", "output"), summed=True),
    Chart("cost", "bars", "usd", ("cost",)),
    Chart("memory", "lines", "count", ("customer", "solutions", "topics"), summed=True),
)


def _round_up(value: float) -> float:
    """To a figure whose half is round too, since the grid has a line there."""
    scale = 10 ** math.floor(math.log10(value))
    return float(next(step * scale for step in (1, 2, 4, 6, 8, 10) if step * scale >= value))
