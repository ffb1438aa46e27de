"""The two ends that a campaign can hunt: many clues, or few."""

from collections.abc import Collection
from typing import NamedTuple

from cluehunt.errors import InputError


class Goal(NamedTuple):
    name: str
    step: int  # From a size to the next better one.
    frontier: int  # No better size has enough puzzles to feed a hunt.

    def merit(self, clues: int) -> int:
        """Higher is better: the clues in a high campaign, and the blanks in a low one."""
        return clues if self.step > 0 else 81 - clues

    def best_first(self, sizes: Collection[int]) -> list[int]:
        return sorted(sizes, key=self.merit, reverse=True)

    def top(self, sizes: Collection[int]) -> int:
        """The size that the hunt builds on."""
        return self.best_first([self.frontier, *self.best_first(sizes)[:1]])[-1]

    def down_to(self, worst: int) -> range:
        """That size and all better ones."""
        return range(worst, 82) if self.step > 0 else range(worst + 1)


HIGH, LOW = Goal("high", 1, 39), Goal("low", -1, 17)
GOALS = {goal.name: goal for goal in (HIGH, LOW)}


def named_goal(name: str) -> Goal:
    if name not in GOALS:
        raise InputError(f"there is no goal {name!r}; choose from: {', '.join(GOALS)}")
    return GOALS[name]
