"""Judges each walk by its recent finds for each step, against those of the hunt as a whole.

A hunt's yield falls as it uses up the richest ground. So the comparison is with the recent average,
and a walk that was too poor an hour ago may be good enough now.
"""

from collections.abc import Sequence

from cluehunt.hunt.strategies.walk.journal import WalkState
from cluehunt.hunt.strategies.walk.rule import WalkRule


class Promises:
    """The hunt's `average` promise is not stored. A run takes it from the walks that it resumes."""

    def __init__(self, rule: WalkRule, top_size: int, resumed: Sequence[WalkState]) -> None:
        self._rule, self._top_size = rule, top_size
        self._steps = sum(min(state.steps, rule.window) for state in resumed)
        self.average = sum(state.promise for state in resumed) / max(len(resumed), 1)

    def learn(self, before: WalkState, sizes: Sequence[int], steps: int) -> float:
        """Takes in a stretch whose new finds have these `sizes`. Returns its walk's new promise."""
        each = sum(map(self._worth, sizes)) / max(steps, 1)
        self.average = _blend(self.average, self._steps, each, steps, self._rule.hunt_window)
        self._steps += steps
        return _blend(before.promise, before.steps, each, steps, self._rule.window)

    def has_run_dry(self, state: WalkState) -> bool:
        is_grown = state.steps >= self._rule.youth
        return is_grown and state.promise <= self._rule.patience * self.average

    def is_worth_reviving(self, state: WalkState) -> bool:
        return state.promise > self._rule.revival * self.average and not self.has_run_dry(state)

    def _worth(self, clues: int) -> float:
        """39s alone are too rare to judge a walk by, so 38s count too."""
        if clues >= self._top_size:
            return self._rule.rare_find
        return 1 if clues == self._top_size - 1 else 0


def _blend(mean: float, count: int, value: float, times: int, window: float) -> float:
    """Updates an exponential moving average of `count` values with `value`, repeated `times` times.

    While there are fewer values than the `window`, it is their plain mean.
    """
    weight = max(1 - (1 - 1 / window) ** times, times / max(count + times, 1))
    return mean + (value - mean) * weight
