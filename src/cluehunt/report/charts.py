"""Draws the page's charts with Matplotlib, as SVG.

The SVG goes into the page unescaped. That is safe because no text from the user reaches a chart.
"""

# mypy: allow-untyped-calls

import io
from datetime import UTC, datetime
from typing import Any

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.dates import AutoDateLocator, ConciseDateFormatter, date2num
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from cluehunt.core.batch import Indices
from cluehunt.report.facts import Curve
from cluehunt.report.layout import Positions

COLOURS = {
    "new": "#d9480f",
    "known": "#1c7ed6",
    "seed": "#868e96",
    "twins": "#0ca678",
    "minus:2": "#adb5bd",
}

_INCHES = 11
_LEAST_SECONDS = 10
_SECONDS_PER_DAY = 86400
_STYLE: dict[Any, Any] = {
    "svg.fonttype": "none",
    "svg.hashsalt": "cluehunt",
    "font.family": "sans-serif",
    "font.size": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": "#adb5bd",
    "xtick.color": "#59636e",
    "ytick.color": "#59636e",
    "grid.color": "#e9ecef",
    "text.usetex": False,
}


def curves_chart(curves: dict[int, Curve]) -> str:
    """The puzzles stored over time: one panel for each size, all with the same time axis."""
    start = min(curve[0][0] for curve in curves.values())
    end = max(start + _LEAST_SECONDS, *(curve[-1][0] for curve in curves.values()))
    with matplotlib.rc_context(_STYLE):
        figure = Figure((_INCHES, 2.5), layout="constrained")
        panels = figure.subplots(1, len(curves), squeeze=False)[0]
        for axes, (clues, curve) in zip(panels, curves.items(), strict=True):
            axes.set_title(f"{clues} clues", loc="left", fontweight="bold")
            _draw_curve(axes, curve, start, end, COLOURS["new" if axes is panels[0] else "known"])
        return _as_svg(figure)


def _draw_curve(axes: Axes, curve: Curve, start: int, end: int, colour: str) -> None:
    seconds, counts = np.array([(start, 0), *curve, (end, curve[-1][1])]).T
    days = date2num(datetime.fromtimestamp(0, UTC)) + seconds / _SECONDS_PER_DAY
    axes.step(days, counts, where="post", color=colour, linewidth=1.6)
    axes.fill_between(days, counts, step="post", color=colour, alpha=0.1, linewidth=0)
    axes.set(xlim=(days[0], days[-1]), ylim=(0, counts[-1] * 1.05))
    dates = AutoDateLocator(UTC, minticks=2, maxticks=6)
    axes.xaxis.set(major_locator=dates, major_formatter=ConciseDateFormatter(dates, UTC))
    axes.yaxis.set(major_locator=MaxNLocator(4, integer=True), major_formatter="{x:,.0f}")
    axes.grid(axis="y")


def graph_chart(positions: Positions, standings: list[str], links: dict[str, Indices]) -> str:
    """A dot for each puzzle, coloured by its standing, and a line for each link, by its kind."""
    low = positions.min(axis=0) - 1
    width, height = np.maximum(positions.max(axis=0) + 1 - low, (50, 1))
    unit = 72 * _INCHES / width  # The room of one node, in points.
    with matplotlib.rc_context(_STYLE):
        figure = Figure((_INCHES, _INCHES * height / width))
        axes = figure.add_axes((0, 0, 1, 1))
        axes.set(xlim=(low[0], low[0] + width), ylim=(low[1] + height, low[1]))
        axes.set_axis_off()
        for kind, pairs in links.items():
            style = {"colors": COLOURS[kind], "linewidths": unit / 14, "zorder": 1}
            axes.add_collection(LineCollection(list(positions[pairs]), **style), autolim=False)
        for standing in ("seed", "known", "new"):
            x, y = positions[np.array(standings) == standing].T
            dots = {"markersize": unit * 0.62, "markeredgewidth": unit / 25, "gid": standing}
            axes.plot(x, y, "o", color=COLOURS[standing], markeredgecolor="white", **dots)
        return _as_svg(figure)


def _as_svg(figure: Figure) -> str:
    """The `<svg>` element alone, without the XML header, so that it can stand inside HTML."""
    text = io.StringIO()
    figure.savefig(
        text, format="svg", metadata=dict.fromkeys(["Creator", "Date", "Format", "Type"])
    )
    return "<svg" + text.getvalue().split("<svg", 1)[1]
