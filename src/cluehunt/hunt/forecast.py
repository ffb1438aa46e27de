"""Forecasts the new finds of one size or score from the campaign's own curve of them.

A hunt meets ever more puzzles that it has already, so its total grows roughly as the square root of
its work. Only the height of that curve is fitted: once to all the finds so far, and once to those
of the last half of the work. The likely figure goes by the harmonic mean of the two heights, which
stays near the lower one. So it falls to nothing when a hunt has run dry, and one lucky burst does
not raise it much.

The range round it allows for four things: the hunt's luck changes, the true curve has another
exponent, the fit may rest on few finds, and finds come in bursts. It is meant to hold the truth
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
# The doubts about the height of the curve and about its exponent, as natural logarithms of factors.
_HEIGHT_DOUBT, _EXPONENT_DOUBT = 0.53, 0.27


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
    expected: float  # What the curve through `total` would have put in the stretches.
    burst: float  # How many finds come at once: the variance of the stretches over their mean.

    @classmethod
    def fit(
        cls, edges: Sequence[float], finds: Sequence[int], total: int, pace: float
    ) -> Self | None:
        """Takes the `finds` in each stretch between `edges`. Returns None if it is too early."""
        recent, work = sum(finds), edges[-1]
        if total < LEAST_FINDS or recent > _MOST_RECENT_SHARE * total:
            return None
        expected = total * (1 - (edges[0] / work) ** _EXPONENT)
        burst = max(float(np.var(finds)) * len(finds) / max(recent, 1), 1)
        return cls(total, work, pace, recent, expected, burst)

    def forecast(self) -> Forecast:
        return Forecast(*(Range(*map(_two_digits, self.finds_in(s))) for s in (3600, 86400)))

    def finds_in(self, seconds: float) -> Range:
        """Returns the new finds in the next `seconds` of hunting."""
        growth = 1 + seconds * self.pace / self.work
        by_total = self.total * (growth**_EXPONENT - 1)
        doubt = math.hypot(
            _HEIGHT_DOUBT,
            _EXPONENT_DOUBT * math.log(growth),
            _DEVIATIONS / math.sqrt(self.recent + self.expected + 1),
        )
        # Even with no recent find, the next might have been just about to come.
        likely, hopeful = by_total * self._height(0), by_total * self._height(1)
        # Over a long stretch the doubt covers the bursts too. Over a short one they matter more.
        least = min(likely / math.exp(doubt), likely - self._noise(likely))
        most = max(hopeful * math.exp(doubt), hopeful + self._noise(hopeful))
        return Range(*map(round, (max(least, 0), likely, most)))

    def _height(self, extra_finds: int) -> float:
        """Returns the harmonic mean of the two heights, as a multiple of that through `total`."""
        recent = self.recent + extra_finds
        return 2 * recent / (recent + self.expected)

    def _noise(self, finds: float) -> float:
        return _DEVIATIONS * math.sqrt(self.burst * finds)


def _two_digits(finds: int) -> int:
    """Keeps two significant digits, since more would only look exact."""
    return round(float(f"{finds:.2g}"))
