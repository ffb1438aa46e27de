"""Placeholder."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np


class Range(NamedTuple):
    """How many new finds some more hunting will bring."""

    least: int
    likely: int
    most: int


@dataclass(frozen=True)
class Forecast:
    """The new finds of one size or score in the next hour and the next day of hunting."""

    hour: Range
    day: Range


NO_FINDS = Forecast(Range(0, 0, 0), Range(0, 0, 0))


def work_edges(untimed_work: float, work: float) -> list[float]:
    return np.linspace(max(untimed_work, work / 4), work, 13).tolist()


@dataclass(frozen=True)
class Trend:
    """x"""

    rate: float

    @classmethod
    def of_no_work(cls) -> Self:
        return cls(0)

    @classmethod
    def of_curve(cls, edges: list[float], finds: list[int], total: int, pace: float) -> Self | None:
        return cls(sum(finds) / (edges[-1] - edges[0]))

    def finds_in(self, seconds: float) -> Range:
        return Range(*(int(self.rate * seconds * k) for k in (0.5, 1, 2)))

    def forecast(self) -> Forecast:
        return Forecast(self.finds_in(3600), self.finds_in(86400))
