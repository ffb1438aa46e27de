"""Forecasts the new finds of one size or score, by extrapolating the campaign's own history.

A hunt meets more and more puzzles that it already has, so its total of finds grows roughly as the
square root of its work, which is its CPU time. The forecast continues the curve in that shape, from
the slope that the curve had in the last half of the work. So a hunt that has stopped finding is
forecast next to nothing, and a hunt that is still speeding up is forecast more than a square root
through all its finds would give. A hunt with only a handful of finds cannot tell a dry spell from
the end, so its slope is taken to be nearer to the usual one.

The range round the forecast allows for four things: the hunt's luck changes, the true curve has
another exponent, the slope may rest on few finds, and finds come in bursts. The range is meant to
hold the true count four times in five. docs/how-it-works/figures.md has the test on real hunts.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

_EXPONENT = 0.55  # In their first hour, real hunts grow a little faster than a square root.
# The last half of the work is cut into this many intervals, whose counts show how bursty finds are.
_STRETCHES = 12
LEAST_FINDS = 5  # With fewer new finds than this, there is no forecast.
# If more than this share of all finds came in the last half of the work, the curve is still taking
# off, and there is no forecast.
_MOST_RECENT_SHARE = 0.8
# The usual number of finds in a burst. It is assumed where there are too few finds to measure it.
_USUAL_BURST = 8
# Four fifths of a normal distribution lie within this many standard deviations of its mean.
_DEVIATIONS = 1.28
# The uncertainty from luck and from the exponent, each as the natural logarithm of a factor. The
# second is multiplied by the logarithm of the growth in work. Both were chosen on real hunts other
# than those on which the forecast is tested.
_LUCK_DOUBT, _EXPONENT_DOUBT = 0.8, 0.27


class Range(NamedTuple):
    """A forecast number of new finds: a lower bound, the likely count and an upper bound."""

    least: int
    likely: int
    most: int


@dataclass(frozen=True)
class Forecast:
    """How many new finds of one size or score more hunting will bring, as in `Status.forecast`.

    `hour` is for the next hour and `day` for the next day. Each is a named tuple
    `(least, likely, most)`, rounded to two significant digits. The true count is meant to lie
    between `least` and `most` four times in five.

    The forecast assumes that the hunt goes on using as many cores as in its last five minutes. It
    cannot foresee new seeds, other moves, a rich region that the hunt has yet to meet, or that a
    kind of puzzle runs out.
    """

    hour: Range
    day: Range


NO_FINDS = Forecast(Range(0, 0, 0), Range(0, 0, 0))


def interval_edges(untimed_work: float, work: float) -> list[float]:
    """Returns the edges, in CPU seconds, of the equal intervals to which a `Trend` is fitted.

    The intervals cover the last half of `work`, the campaign's total CPU time. They leave out the
    first `untimed_work` seconds, which were merged in or done before runs were recorded.
    """
    edges: list[float] = np.linspace(max(untimed_work, work / 2), work, _STRETCHES + 1).tolist()
    return edges


@dataclass(frozen=True)
class Trend:
    """The few figures about a curve of finds against CPU time that a forecast needs."""

    total: int  # The finds so far.
    work: float  # The CPU seconds so far.
    pace: float  # The CPU seconds that each further second of hunting will add.
    recent: int  # The finds in the fitted intervals, which `interval_edges` gives.
    recent_growth: float  # The factor by which the work grew over those intervals.
    # The size of a burst of finds: the variance of the intervals' counts over their mean.
    burst: float

    @classmethod
    def fit(
        cls, edges: Sequence[float], finds: Sequence[int], total: int, pace: float
    ) -> Self | None:
        """Returns the trend, or None if it is too early to forecast.

        `finds` has the count of new finds in each interval between `edges`. `total` and `pace`
        become the fields with those names.
        """
        recent, work = sum(finds), edges[-1]
        # If the intervals cover less than half of the work, proportionally more finds are needed.
        share_of_half = 2 * (1 - edges[0] / work)
        if round(total * share_of_half) < LEAST_FINDS or recent > _MOST_RECENT_SHARE * total:
            return None
        burst = max(float(np.var(finds)) * len(finds) / max(recent, 1), 1)
        return cls(total, work, pace, recent, work / edges[0], burst)

    def forecast(self) -> Forecast:
        return Forecast(*(Range(*map(_two_digits, self.finds_in(s))) for s in (3600, 86400)))

    def finds_in(self, seconds: float) -> Range:
        """Returns the range of new finds to expect in the next `seconds` of hunting."""
        growth = 1 + seconds * self.pace / self.work
        for_each_slope = self.total * (growth**_EXPONENT - 1) / _EXPONENT
        few_bursts = _DEVIATIONS * math.sqrt(self.burst / (self.recent + self.burst))
        doubt = math.hypot(_LUCK_DOUBT, _EXPONENT_DOUBT * math.log(growth), few_bursts)
        # `gloomy` takes the recent finds at face value, so the lower bound is 0 if there were none.
        # `hopeful` assumes one more find than `likely`, which might have been just about to come.
        missed = self._missed_by_bad_luck()
        gloomy, likely, hopeful = (for_each_slope * self._slope(n) for n in (0, missed, missed + 1))
        # For a long look ahead, the factor from `doubt` covers the bursts too. For a short one, the
        # counting noise from bursts is larger. So each bound takes the wider of the two.
        least = min(gloomy / math.exp(doubt), gloomy - self._noise(gloomy))
        most = max(likely * math.exp(doubt), hopeful + self._noise(hopeful))
        return Range(*map(round, (max(least, 0), likely, most)))

    def _slope(self, extra_finds: float) -> float:
        """Returns the recent slope of the curve on logarithmic axes. A square root has 0.5."""
        finds_growth = (self.total + extra_finds) / (self.total - self.recent)
        return math.log(finds_growth) / math.log(self.recent_growth)

    def _missed_by_bad_luck(self) -> float:
        """Estimates how many recent finds the hunt has missed by bad luck alone.

        That is the shortfall from the usual curve, times the chance that no burst comes where that
        many finds are due. So a shortfall of 3 finds counts as 2, and a shortfall of 100 as none.
        """
        due: float = (self.total - self.recent) * (self.recent_growth**_EXPONENT - 1)
        shortfall = max(due - self.recent, 0)
        return shortfall * math.exp(-shortfall / _USUAL_BURST)

    def _noise(self, finds: float) -> float:
        return _DEVIATIONS * math.sqrt(self.burst * finds)


def _two_digits(finds: int) -> int:
    """Keeps two significant digits, since more would only look exact."""
    return round(float(f"{finds:.2g}"))
