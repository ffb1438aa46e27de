"""Judges each walk by its promise, which is the worth of its recent new finds per step.

A hunt's yield falls as it uses up the richest regions. So a walk is compared with the recent
average of all walks, and a walk that was too poor an hour ago may be good enough now.
"""

from collections.abc import Sequence

from cluehunt.hunt.strategies.walk.journal import WalkState
from cluehunt.hunt.strategies.walk.rule import WalkRule


class Promises:
    """Tracks the `average` promise of all walks, and compares single walks with it.

    The average is not stored. A run starts it at the mean promise of the `resumed` walks.
    """

    def __init__(self, rule: WalkRule, top_size: int, resumed: Sequence[WalkState]) -> None:
        self._rule, self._top_size = rule, top_size
        self._steps = sum(min(state.steps, rule.window) for state in resumed)
        self.average = sum(state.promise for state in resumed) / max(len(resumed), 1)

    def learn(self, before: WalkState, sizes: Sequence[int], steps: int) -> float:
        """Updates `average` with one stretch, and returns the new promise of that stretch's walk.

        `before` is the walk's state before the stretch, which took `steps` steps. `sizes` has the
        number of clues of each new find.
        """
        each = sum(map(self._worth, sizes)) / max(steps, 1)
        self.average = _blend(self.average, self._steps, each, steps, self._rule.hunt_window)
        self._steps += steps
        return _blend(before.promise, before.steps, each, steps, self._rule.window)

    def has_run_dry(self, state: WalkState) -> bool:
        is_grown = state.steps >= self._rule.least_steps
        return is_grown and state.promise <= self._rule.give_up_share * self.average

    def is_worth_reviving(self, state: WalkState) -> bool:
        is_promising = state.promise > self._rule.revival_share * self.average
        return is_promising and not self.has_run_dry(state)

    def _worth(self, clues: int) -> float:
        """Returns the worth of a find: `rare_find` for 39 clues or more, 1 for 38, and otherwise 0.

        39s alone are too rare to judge a walk by, which is why 38s count.
        """
        if clues >= self._top_size:
            return self._rule.rare_find
        return 1 if clues == self._top_size - 1 else 0


def _blend(mean: float, count: int, value: float, times: int, window: float) -> float:
    """Returns an exponential moving average, updated with `value` repeated `times` times.

    `mean` is the average of the `count` values so far. While there are fewer values than `window`,
    the result is their plain mean.
    """
    weight = max(1 - (1 - 1 / window) ** times, times / max(count + times, 1))
    return mean + (value - mean) * weight
