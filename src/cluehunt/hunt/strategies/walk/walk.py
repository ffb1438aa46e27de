"""One walk: how high it stands, how much it still promises, and what it steps on next.

The walk keeps the results that are near its level, and the level follows the heights that it steps
on. That is what lets one walk climb from 26 clues to 39 without being told where it is.
"""

import numpy as np
from numpy.typing import NDArray

from cluehunt.compute.driver import BatchSizer
from cluehunt.core.batch import Indices
from cluehunt.hunt.strategies.walk.journal import Nodes, WalkState
from cluehunt.hunt.strategies.walk.rule import WalkRule
from cluehunt.hunt.strategies.walk.tree import WalkTree

# How far each step moves the level towards its own height. Sparse puzzles are slow to step on and
# easy to improve, so there the level hurries.
_SPARSE_BELOW = 33
_SPARSE_WEIGHT, _DENSE_WEIGHT = 0.2, 0.01


class Walk:
    """A walk that is under way. Its methods change only memory; `Walks` stores the changes."""

    def __init__(self, id_: int, state: WalkState, tree: WalkTree, rule: WalkRule) -> None:
        self.id = id_
        self.state = state
        self.tree = tree
        self.sizer = BatchSizer()
        self.in_flight = 0  # How many of its nodes are being stepped on.
        self.is_focused = False  # Whether it began, in this run, at puzzles of the user's focus.
        self._rule = rule

    @property
    def least_height(self) -> float:
        return self.state.level - self._rule.margin

    def ranks(self, merits: NDArray[np.float32], births: NDArray[np.int64]) -> NDArray[np.floating]:
        """Lowers each puzzle's merit by its age, so that the walk moves on.

        The longer a puzzle has waited, the more of its neighbours have been met from elsewhere. The
        loss is bounded, so that the walk can still turn back from poor ground.
        """
        ages = (self.state.steps - births).clip(max=self._rule.oldest)
        return merits - self._rule.ageing * ages.astype(np.float32)

    def take(self) -> Indices:
        """Returns the numbers of the nodes for the next batch."""
        # A young walk climbs, and a large batch would spend its steps on ground that it has left.
        most = min(self.sizer.size, 1 + self.state.steps // self._rule.steps_per_batch)
        numbers = self.tree.take(most, self.ranks)
        self.in_flight += len(numbers)
        return numbers

    def advance(self, stepped: Indices, added: Nodes, worth: float) -> Indices:
        """Takes in a batch whose finds are worth `worth`. Returns the `added` nodes' numbers."""
        state, count = self.state, len(stepped)
        self.in_flight -= count
        self.tree.finish(stepped)
        state.steps += count
        state.waiting += len(added) - count
        if count:
            weight = _SPARSE_WEIGHT if state.level < _SPARSE_BELOW else _DENSE_WEIGHT
            nodes = self.tree.nodes[stepped]
            heights = self._rule.heights.of(nodes["clues"], nodes["solutions"])
            level = _blend(state.level, float(heights.mean()), weight, count)
            state.level = min(level, self._rule.highest_level)
            state.promise = _blend(state.promise, worth / count, 1 / self._rule.window, count)
        return self.tree.add(added)

    def has_run_dry(self, average_promise: float) -> bool:
        """Whether a new walk, which may be expected to do as well as the average, is better."""
        is_grown = self.state.steps >= self._rule.youth
        return is_grown and self.state.promise <= self._rule.patience * average_promise


def _blend(mean: float, value: float, weight: float, times: int) -> float:
    """Updates an exponential moving average with `value`, repeated `times` times."""
    return value + (mean - value) * (1 - weight) ** times
