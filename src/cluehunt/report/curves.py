"""Computes the points of the page's curves: new finds over time, their forecast, the best score."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from cluehunt.campaign.store import Store
from cluehunt.campaign.timeline import rises_of_best_score
from cluehunt.hunt.activity import Activity
from cluehunt.hunt.status import Status
from cluehunt.objectives.objective import Objective, Tier

MOST_POINTS = 500  # The most points on each curve of finds.
_FORECAST_POINTS = 25
_LEAST_SECONDS = 10  # The shortest span of time that a chart shows.
_LONGEST_FORECAST_SECONDS = 86400


@dataclass(frozen=True)
class Curve:
    """The new finds of one size or score."""

    title: str
    points: NDArray[np.int64]  # Each row is a Unix time, and the number of finds up to then.
    # Each row is a Unix time, and the low, likely and high forecasts of the total finds by then.
    # The array has no rows if there is no forecast.
    forecast: NDArray[np.float64]


@dataclass(frozen=True)
class Curves:
    """The data for the chart of finds over time.

    The curves run from `start` to `end`, in Unix seconds, and any forecast goes on from `end`.
    """

    start: float
    end: float
    finds: list[Curve]
    # In a hard campaign, the Unix time and the label of each score that beat all the earlier
    # scores.
    best_scores: list[tuple[int, str]]

    @property
    def has_forecast(self) -> bool:
        return any(len(curve.forecast) for curve in self.finds)


def curves_of(store: Store, objective: Objective, status: Status) -> Curves | None:
    """Returns the campaign's curves, or None if there is no new find or best score to draw."""
    activity = Activity(store, objective, running=status.running)
    points = {tier: _points(activity, tier) for tier in activity.tiers}
    rises = rises_of_best_score(store)
    times = [time for rows in points.values() for time in rows[:, 0]] + [time for time, _ in rises]
    if not times:
        return None
    if activity.clock.end:
        times += [activity.clock.start, activity.clock.end]
    start = min(times)
    end = max(start + _LEAST_SECONDS, *times)
    # The forecast reaches as far ahead as the campaign has hunted, up to a day, so that the past
    # and the forecast are both wide enough to read. A hunt with no work left gets no forecast.
    ahead = 0 if status.is_spent else min(activity.clock.hunted, _LONGEST_FORECAST_SECONDS)
    finds = [
        Curve(_title(tier), rows, _forecast(activity, tier, end, ahead))
        for tier, rows in points.items()
    ]
    return Curves(start, end, finds, [(time, str(objective.shown(one))) for time, one in rises])


def _title(tier: Tier) -> str:
    return f"{tier.shown} clues" if isinstance(tier.shown, int) else tier.shown


def _points(activity: Activity, tier: Tier) -> NDArray[np.int64]:
    """Returns rows of a Unix time and the total of the new finds in `tier` up to that time.

    Every row is exact. If there are more than `MOST_POINTS`, an even sample of them is returned.
    """
    rows = np.fromiter(activity.timeline(tier).new_finds(), np.dtype((np.int64, 2)))
    rows[:, 1] = rows[:, 1].cumsum()
    chosen = np.linspace(0, len(rows) - 1, min(len(rows), MOST_POINTS))
    return np.take(rows, chosen.round().astype(int), axis=0)


def _forecast(activity: Activity, tier: Tier, end: float, ahead: float) -> NDArray[np.float64]:
    """Returns the rows of `Curve.forecast` for the `ahead` seconds after the Unix time `end`."""
    if not (ahead and (trend := activity.trend(tier))):
        return np.empty((0, 4))
    horizons = np.linspace(0, ahead, _FORECAST_POINTS)
    finds = np.array([trend.finds_in(seconds) for seconds in horizons])
    return np.column_stack([end + horizons, tier.new + finds])
