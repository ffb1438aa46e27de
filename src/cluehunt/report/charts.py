"""Draws the page's charts with Matplotlib, as SVG.

The SVG goes into the page unescaped. That is safe because no text from the user reaches a chart.
"""

# mypy: allow-untyped-calls

import io
import math
from datetime import UTC, datetime
from typing import Any

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.dates import AutoDateLocator, ConciseDateFormatter, date2num
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator
from numpy.typing import ArrayLike

from cluehunt.core.batch import Indices
from cluehunt.report.curves import Curve, Curves
from cluehunt.report.layout import Positions

COLOURS = {
    "new": "#d9480f",
    "known": "#1c7ed6",
    "seed": "#868e96",
    "forecast": "#7048e8",
    "twins": "#0ca678",
    "minus:2": "#adb5bd",
}

_INCHES = 11  # The width of every chart.
_MOST_SCORE_LABELS = 10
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


def curves_chart(curves: Curves) -> str:
    """Returns SVG with a panel for the best score, if any, and one for each curve of new finds."""
    with matplotlib.rc_context(_STYLE):
        figure = Figure((_INCHES, 2.8), layout="constrained")
        count = len(curves.finds) + bool(curves.best_scores)
        panels = iter(figure.subplots(1, count, squeeze=False)[0])
        if curves.best_scores:
            _draw_best_scores(next(panels), curves)
        for axes, curve in zip(panels, curves.finds, strict=True):
            _draw_finds(axes, curve, curves.start, curves.end)
        return _as_svg(figure)


def _draw_best_scores(axes: Axes, curves: Curves) -> None:
    """Draws the best score over time as a staircase.

    Every rise has the same height, because scores of different depths have no common scale.
    """
    times, labels = zip(*curves.best_scores, strict=True)
    days, steps = _days([*times, curves.end]), list(range(len(times)))
    axes.step(days, [*steps, steps[-1]], where="post", color=COLOURS["new"], linewidth=1.6)
    axes.plot(days[:-1], steps, "o", color=COLOURS["new"], markersize=3, clip_on=False)
    # Counting down from the top ensures that the best score gets a label.
    labelled = sorted(steps[:: -math.ceil(len(steps) / _MOST_SCORE_LABELS)])
    axes.set_yticks(labelled, [labels[step] for step in labelled])
    axes.set_ylim(-0.5, len(steps) - 0.5)
    _finish_panel(axes, "Best score", curves.start, curves.end)


def _draw_finds(axes: Axes, curve: Curve, start: float, end: float) -> None:
    total, colour = curve.points[:, 1].max(initial=0), COLOURS["new"]
    seconds, counts = np.array([(start, 0), *curve.points, (end, total)]).T
    axes.step(_days(seconds), counts, where="post", color=colour, linewidth=1.6)
    axes.fill_between(_days(seconds), counts, step="post", color=colour, alpha=0.1, linewidth=0)
    if len(curve.forecast):
        seconds, least, likely, most = curve.forecast.T
        style: dict[str, Any] = {"color": COLOURS["forecast"]}
        axes.fill_between(_days(seconds), least, most, alpha=0.2, lw=0, gid="forecast", **style)
        axes.plot(_days(seconds), likely, "--", linewidth=1.2, **style)
        total, end = most[-1], seconds[-1]
    axes.set_ylim(0, max(total, 1) * 1.05)
    axes.yaxis.set(major_locator=MaxNLocator(4, integer=True), major_formatter="{x:,.0f}")
    _finish_panel(axes, curve.title, start, end)


def _finish_panel(axes: Axes, title: str, start: float, end: float) -> None:
    axes.set_title(title, loc="left", fontweight="bold")
    axes.set_xlim(*_days([start, end]))
    dates = AutoDateLocator(UTC, minticks=2, maxticks=6)
    axes.xaxis.set(major_locator=dates, major_formatter=ConciseDateFormatter(dates, UTC))
    axes.grid(axis="y")


def _days(unix_times: ArrayLike) -> Any:
    """Converts Unix times to Matplotlib's dates, which are counted in days."""
    return date2num(datetime.fromtimestamp(0, UTC)) + np.asarray(unix_times) / _SECONDS_PER_DAY


def graph_chart(positions: Positions, standings: list[str], links: dict[str, Indices]) -> str:
    """Returns SVG with a dot for each puzzle and a line for each link.

    `standings` has "seed", "known" or "new" for each puzzle, which decides its colour. `links` maps
    each kind of link to an array of pairs of indices into `positions`.
    """
    low = positions.min(axis=0) - 1
    width, height = np.maximum(positions.max(axis=0) + 1 - low, (50, 1))
    unit = 72 * _INCHES / width  # The typographic points in one unit of `positions`.
    with matplotlib.rc_context(_STYLE):
        figure = Figure((_INCHES, _INCHES * height / width))
        axes = figure.add_axes((0, 0, 1, 1))
        axes.set(xlim=(low[0], low[0] + width), ylim=(low[1] + height, low[1]))
        axes.set_axis_off()
        for kind, pairs in links.items():
            # All the links are plotted as one line, with a NaN after each link to break it.
            # Matplotlib writes that many times faster than a separate line for each link.
            ends = np.pad(positions[pairs], ((0, 0), (0, 1), (0, 0)), constant_values=np.nan)
            axes.plot(*ends.reshape(-1, 2).T, color=COLOURS[kind], linewidth=unit / 14, zorder=1)
        for standing in ("seed", "known", "new"):
            x, y = positions[np.array(standings) == standing].T
            dots = {"markersize": unit * 0.62, "markeredgewidth": unit / 25, "gid": standing}
            axes.plot(x, y, "o", color=COLOURS[standing], markeredgecolor="white", **dots)
        return _as_svg(figure)


def _as_svg(figure: Figure) -> str:
    """Returns the figure's `<svg>` element without the XML header, so that HTML can embed it."""
    text = io.StringIO()
    figure.savefig(
        text, format="svg", metadata=dict.fromkeys(["Creator", "Date", "Format", "Type"])
    )
    return "<svg" + text.getvalue().split("<svg", 1)[1]
