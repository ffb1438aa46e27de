"""Forecasts the new finds of one size or score from the campaign's own curve of them.

A hunt meets ever more puzzles that it has already, so its total grows roughly as the square root of
its work. The forecast carries the curve on in that shape, from the slope that it had in the last
half of the work. So a hunt that has run dry is promised nothing, and one that is still speeding up
is promised more than a square root through all its finds would give.

The range round it allows for four things: the hunt's luck changes, the true curve has another
exponent, the slope may rest on few finds, and finds come in bursts. It is meant to hold the truth
four times in five. docs/watching.md has the test on real hunts.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

_EXPONENT = 0.55  # In their first hour, real hunts grow a little faster than a square root.
_STRETCHES = 12  # The last half of the work is cut into this many, to measure the bursts.
LEAST_FINDS = 5
# With a larger share of all its finds in the last half of the work, a curve is still taking off.
_MOST_RECENT_SHARE = 0.8
_DEVIATIONS = 1.28  # Four fifths of a normal distribution lie within this many of its mean.
# These doubts are natural logarithms of factors, chosen on real hunts other than those of the test.
# The second is multiplied by the logarithm of the growth in work.
_LUCK_DOUBT, _EXPONENT_DOUBT = 0.8, 0.27


class Range(NamedTuple):
    """How many new finds some more hunting will bring."""

    least: int
    likely: int
    most: int


@dataclass(frozen=True)
class Forecast:
    """The new finds of one size or score in the next hour, and in the next day, of hunting."""

    hour: Range
    day: Range


NO_FINDS = Forecast(Range(0, 0, 0), Range(0, 0, 0))


def stretch_edges(untimed_work: float, work: float) -> list[float]:
    """Returns the CPU seconds at the ends of the stretches whose finds a `Trend` is fitted to.

    They cover the last half of the `work`, apart from any of its first `untimed_work`.
    """
    edges: list[float] = np.linspace(max(untimed_work, work / 2), work, _STRETCHES + 1).tolist()
    return edges


@dataclass(frozen=True)
class Trend:
    """A curve of finds, as far as a forecast needs it."""

    total: int  # The finds so far.
    work: float  # The CPU seconds so far.
    pace: float  # The CPU seconds that each further second of hunting will add.
    recent: int  # The finds in the stretches.
    recent_growth: float  # The factor by which the work grew in them.
    burst: float  # How many finds come at once: the variance of the stretches over their mean.

    @classmethod
    def fit(
        cls, edges: Sequence[float], finds: Sequence[int], total: int, pace: float
    ) -> Self | None:
        """Takes the `finds` in each stretch between `edges`. Returns None if it is too early."""
        recent, work = sum(finds), edges[-1]
        # The stretches may be less than half of the work, and must then be long enough for finds.
        share_of_half = 2 * (1 - edges[0] / work)
        if round(total * share_of_half) < LEAST_FINDS or recent > _MOST_RECENT_SHARE * total:
            return None
        burst = max(float(np.var(finds)) * len(finds) / max(recent, 1), 1)
        return cls(total, work, pace, recent, work / edges[0], burst)

    def forecast(self) -> Forecast:
        return Forecast(*(Range(*map(_two_digits, self.finds_in(s))) for s in (3600, 86400)))

    def finds_in(self, seconds: float) -> Range:
        """Returns the new finds in the next `seconds` of hunting."""
        growth = 1 + seconds * self.pace / self.work
        for_each_slope = self.total * (growth**_EXPONENT - 1) / _EXPONENT
        few_bursts = _DEVIATIONS * math.sqrt(self.burst / (self.recent + self.burst))
        doubt = math.hypot(_LUCK_DOUBT, _EXPONENT_DOUBT * math.log(growth), few_bursts)
        # Even with no recent find, the next might have been just about to come.
        likely, hopeful = for_each_slope * self._slope(0), for_each_slope * self._slope(1)
        # Over a long stretch the doubt covers the bursts too. Over a short one they matter more.
        least = min(likely / math.exp(doubt), likely - self._noise(likely))
        most = max(likely * math.exp(doubt), hopeful + self._noise(hopeful))
        return Range(*map(round, (max(least, 0), likely, most)))

    def _slope(self, extra_finds: int) -> float:
        """Returns the recent slope of the curve on logarithmic axes. A square root has 0.5."""
        finds_growth = (self.total + extra_finds) / (self.total - self.recent)
        return math.log(finds_growth) / math.log(self.recent_growth)

    def _noise(self, finds: float) -> float:
        return _DEVIATIONS * math.sqrt(self.burst * finds)


def _two_digits(finds: int) -> int:
    """Keeps two significant digits, since more would only look exact."""
    return round(float(f"{finds:.2g}"))
